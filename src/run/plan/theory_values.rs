//! Works out the numbers for which a run of MV-TD says `"theory"`.

use std::cell::LazyCell;

use crate::experiment::spec::ModelSpec;
use crate::input::{InputError, Place, Remedy, Result};
use crate::learn::evaluation::EvaluationTask;
use crate::learn::rules::mv_td::{RADIUS, REGULARIZATION, STEP};
use crate::parameter::{Number, Settings};
use crate::run::remedies;
use crate::text::{lowered, short};
use crate::theory::{Curvature, MOST_FOR_MU, Sizes, theorem_regularization};

/// The radius has to exceed ‖ξ‖/μ, and is set this many times larger.
const RADIUS_MARGIN: f64 = 1.1;
/// Where ξ = 0, as without rewards, any radius but zero exceeds that.
const RADIUS_WITHOUT_REWARDS: f64 = 1.0;

pub(crate) struct TheoryValues<'a> {
    pub task: &'a EvaluationTask,
    pub model: &'a ModelSpec,
    pub steps: u64,
    pub run: &'a Place,
}

impl TheoryValues<'_> {
    pub(crate) fn supply(&self, settings: &mut Settings) -> Result<()> {
        let given = settings.given();
        let curvature = LazyCell::new(|| Curvature::new(self.task));
        let mut zeta = given.number(&REGULARIZATION).unwrap_or(0.0);
        if given.asks_theory(&REGULARIZATION) {
            zeta = theorem_regularization(self.steps);
            settings.set_theory(&REGULARIZATION, zeta);
        }
        // The radius comes first, since the step's refusal offers regularising, which would not mend the radius's.
        if given.asks_theory(&RADIUS) {
            let least = self.positive(curvature.as_ref(), RADIUS)?.least_radius();
            let radius = if least > 0.0 {
                RADIUS_MARGIN * least
            } else {
                RADIUS_WITHOUT_REWARDS
            };
            settings.set_theory(&RADIUS, radius);
        }
        if given.asks_theory(&STEP) {
            let sizes = Sizes::new(self.task);
            let step = if zeta > 0.0 {
                sizes.largest_regularized_step(zeta)
            } else {
                self.positive(curvature.as_ref(), STEP)?.mu / sizes.c()
            };
            settings.set_theory(&STEP, step);
        }
        Ok(())
    }

    /// The theorem's value of `parameter` needs μ > 0.
    fn positive<'c>(
        &self,
        known: Option<&'c Curvature>,
        parameter: Number,
    ) -> Result<&'c Curvature> {
        known
            .filter(|curvature| curvature.is_positive())
            .ok_or_else(|| self.refusal(known, parameter))
    }

    fn refusal(&self, known: Option<&Curvature>, parameter: Number) -> InputError {
        let reason = match known {
            Some(curvature) => {
                format!("needs μ > 0, but here μ = {}", short(curvature.mu.min(0.0)))
            }
            None => format!("needs μ, which is not computed for more than {MOST_FOR_MU} weights"),
        };
        let mut offers: Vec<Remedy> = Vec::new();
        let mut ways = Vec::new();
        if let Some(factor) = known.and_then(Curvature::safe_reward_factor) {
            let scaling = remedies::scale_rewards(self.model, factor);
            ways.push(format!("{} (reward_scale)", lowered(&scaling.label)));
            offers.push(scaling);
        }
        if parameter.label.key == STEP.label.key {
            ways.push("regularise (\"regularization\": \"theory\")".into());
            offers.push(remedies::regularize(self.run));
        }
        ways.push("give a number".into());
        self.run
            .key(parameter.label.key)
            .error(format!("\"theory\" {reason}; {}", ways.join(", or ")))
            .with_remedies(offers)
    }
}
