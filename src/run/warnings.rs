//! What has gone wrong in a run. The page and the results both say it from here.

use serde::{Deserialize, Serialize};

use super::{Frame, Plan, Run};
use crate::learn::actor_critic::Objective;
use crate::learn::{Curve, Goal, Learner};
use crate::text::{count, plural, short, significant};
use crate::theory::{Stability, stability};

/// A variance this far below zero, next to the squared value, is the rounding of U − V².
const ROUNDING: f64 = 1e-12;

/// What the warnings need to know of a run, apart from its results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Watch {
    label: String,
    goal: Goal,
    steps: u64,
    trials: usize,
    variance_limit: Option<f64>,
}

impl Watch {
    pub(crate) fn new(plan: &Plan, run: &Run) -> Self {
        let variance_limit = match run.learner.recipe().map(|recipe| recipe.objective) {
            Some(Objective::Limit(limit)) => Some(limit),
            _ => None,
        };
        Self {
            label: run.label.clone(),
            goal: plan.experiment.goal,
            steps: plan.steps(),
            trials: plan.experiment.trials,
            variance_limit,
        }
    }

    /// As of `frame`. `least_variance` is that of the safest policy known, and is asked for only if it matters.
    pub(crate) fn warnings(
        &self,
        frame: &Frame,
        least_variance: impl FnOnce() -> Option<f64>,
    ) -> Vec<String> {
        let found = if frame.diverged > 0 {
            vec![self.divergence(frame)]
        } else if frame.step == self.steps {
            vec![
                self.negative_variance(frame),
                self.missed_limit(frame, least_variance),
            ]
        } else {
            Vec::new()
        };
        found
            .into_iter()
            .flatten()
            .map(|text| format!("{}: {text}", self.label))
            .collect()
    }

    fn divergence(&self, frame: &Frame) -> Option<String> {
        Some(format!(
            "diverged in {} of {}, the first by {} {}. {}",
            count(frame.diverged as u64),
            plural(self.trials, "trial"),
            self.goal.unit(),
            count(frame.first_diverged_by?),
            frame.why_diverged,
        ))
    }

    fn negative_variance(&self, frame: &Frame) -> Option<String> {
        let by_state = frame.estimate.variance.iter().zip(&frame.estimate.value);
        let negative = by_state
            .filter(|&(&variance, value)| variance < -ROUNDING * value * value)
            .count();
        let place = if negative > 0 {
            plural(negative, "state")
        } else if frame.statistics_of(Curve::CriticVariance)?.mean < 0.0 {
            "its critics".into()
        } else {
            return None;
        };
        Some(format!(
            "ends with a variance below zero in {place}. That is an approximation error: U and V² are learned apart."
        ))
    }

    fn missed_limit(
        &self,
        frame: &Frame,
        least_variance: impl FnOnce() -> Option<f64>,
    ) -> Option<String> {
        let limit = self.variance_limit?;
        let variances = frame.values_of(Curve::ReturnVariance)?;
        let missed = variances
            .iter()
            .filter(|&&variance| variance > limit)
            .count();
        if missed == 0 {
            return None;
        }
        if missed == self.trials
            && let Some(least) = least_variance().filter(|&least| least > limit)
        {
            let limit = short(limit);
            let least = short(least);
            return Some(format!(
                "no policy found meets the limit of {limit}. The least variance found is {least}."
            ));
        }
        let worst = variances.iter().copied().fold(0.0, f64::max);
        Some(format!(
            "ends above its limit of {} in {missed} of {}, by at most {}%.",
            short(limit),
            plural(self.trials, "trial"),
            significant(100.0 * (worst / limit - 1.0), 2),
        ))
    }
}

/// Why a run's weights grew without bound. It can take a tenth of a second, so it is asked only once they have.
pub(super) fn why_diverged(learner: &dyn Learner) -> &'static str {
    let Some(evaluator) = learner.evaluation() else {
        return "The critics' weights ran away: their step is too large, or states are sampled off-policy with shared \
                features.";
    };
    match stability(evaluator) {
        Stability::Stable => {
            "Steps this large can overshoot by more than they correct. A smaller step size is the cure."
        }
        Stability::Unstable if evaluator.description.stable_off_policy => {
            "The mean update is unstable at this ratio of step sizes. A smaller α, next to the helper's β, is the cure."
        }
        Stability::Unstable => {
            "Bootstrapping, shared features and off-policy samples together make the mean update unstable here, however \
             small the step."
        }
        Stability::NotAffine => {
            "The step may be too large, or the rule itself may be unstable. Its update is not known to be affine, so \
             no eigenvalues can tell which."
        }
        Stability::Unknown => {
            "The step may be too large, or off-policy samples may make the mean update unstable. There are too many \
             weights to tell which."
        }
    }
}
