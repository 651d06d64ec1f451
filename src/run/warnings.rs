//! What has gone wrong in a run. The page and the results both say it from here.

use serde::{Deserialize, Serialize};

use super::{BestKnown, Frame, Plan, Run, Standing};
use crate::learn::actor_critic::Objective;
use crate::learn::{Curve, Goal, Learner};
use crate::mdp::Policy;
use crate::text::{count, plural, short, significant};
use crate::theory::{Stability, stability};

/// A variance this far below zero, next to the squared value, is the rounding of U − V².
const ROUNDING: f64 = 1e-12;
/// A trial ends short if it leaves more than this share of the way from the uniform policy to the best.
const SHORT_SHARE: f64 = 0.03;
/// An actor keeps a margin, so it is held against the best policy within this share of its limit.
const LIMIT_SHARE: f64 = 0.9;
/// Scores that differ by less than this share of their size may differ only by rounding.
const SCORE_ROUNDING: f64 = 1e-9;

/// What the warnings need to know of a run, apart from its results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Watch {
    label: String,
    goal: Goal,
    steps: u64,
    trials: usize,
    /// An actor's.
    aim: Option<Aim>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Aim {
    objective: Objective,
    /// Of the uniform policy, which every actor starts with.
    first: Standing,
}

impl Watch {
    pub(crate) fn new(plan: &Plan, run: &Run) -> Self {
        let aim = run.learner.recipe().map(|recipe| Aim {
            objective: recipe.objective,
            first: Standing::of(&Policy::uniform(&plan.model.mdp), &plan.model.mdp),
        });
        Self {
            label: run.label.clone(),
            goal: plan.experiment.goal,
            steps: plan.steps(),
            trials: plan.experiment.trials,
            aim,
        }
    }

    /// As of `frame`. `best_known` can be slow, and is asked only of an actor that has finished.
    pub(crate) fn warnings(
        &self,
        frame: &Frame,
        best_known: impl FnOnce(Objective) -> BestKnown,
    ) -> Vec<String> {
        let found = if frame.diverged > 0 {
            vec![self.divergence(frame)]
        } else if frame.step == self.steps {
            let mut found = vec![self.negative_variance(frame)];
            if let Some(aim) = self.aim {
                let best = best_known(aim.objective);
                found.push(self.missed_limit(frame, aim.objective, &best));
                found.push(self.shortfall(frame, aim, &best));
            }
            found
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
        let square_of_largest = frame
            .estimate
            .value
            .iter()
            .map(|value| value * value)
            .fold(0.0, f64::max);
        let place = if negative > 0 {
            plural(negative, "state")
        } else if frame.statistics_of(Curve::CriticVariance)?.mean < -ROUNDING * square_of_largest {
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
        objective: Objective,
        best: &BestKnown,
    ) -> Option<String> {
        let Objective::Limit(limit) = objective else {
            return None;
        };
        let standings = frame.standings();
        let variances = standings.iter().map(|standing| standing.variance);
        let missed = variances
            .clone()
            .filter(|&variance| variance > limit)
            .count();
        if missed == 0 {
            return None;
        }
        if let Some(least) = best.least_variance().filter(|&least| least > limit) {
            let limit = short(limit);
            let least = short(least);
            return Some(format!(
                "no policy found meets the limit of {limit}. The least variance found is {least}."
            ));
        }
        let worst = variances.fold(0.0, f64::max);
        Some(format!(
            "ends above its limit of {} in {missed} of {}, by at most {}%. The median trial's variance is {}.",
            short(limit),
            plural(self.trials, "trial"),
            significant(100.0 * (worst / limit - 1.0), 2),
            short(frame.median_standing()?.variance),
        ))
    }

    fn shortfall(&self, frame: &Frame, aim: Aim, best: &BestKnown) -> Option<String> {
        let Aim { objective, first } = aim;
        // The best mean under a limit can be below the uniform policy's, so there the way ends at the best of all.
        let (held_to, far_end, name) = match objective {
            Objective::Penalty(_) => (objective, objective, "objective".into()),
            Objective::Limit(limit) => (
                Objective::Limit(LIMIT_SHARE * limit),
                Objective::Penalty(0.0),
                format!("mean within {}% of its limit", short(100.0 * LIMIT_SHARE)),
            ),
        };
        let target = best.score(held_to)?;
        let way = best.score(far_end)? - first.score(objective);
        let allowance = (SHORT_SHARE * way).max(SCORE_ROUNDING * target.abs());
        let is_short = |standing: &Standing| standing.score(objective) < target - allowance;
        let short_trials = frame.standings().into_iter().filter(is_short).count();
        if short_trials == 0 {
            return None;
        }
        Some(format!(
            "ends short of the best known {name}, {}, in {short_trials} of {}. The median trial reaches {}.",
            short(target),
            plural(self.trials, "trial"),
            short(frame.median_standing()?.score(objective)),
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
