//! What a theorem needs of a run, and what would meet that need.

use crate::learn::evaluation::{EvaluationTask, Evaluator, Schedule};
use crate::mdp::Sampling;
use crate::text::short;

/// A change of settings that would meet a condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fix {
    SampleIndependently,
    SampleOnPolicy,
    UsePlainUpdates,
    /// Multiply the rewards by this much.
    ScaleRewards(f64),
    /// Ask for the theorem's step by name.
    UseTheoremStep,
    /// Use this step, where asking by name would give another theorem's.
    UseStep(f64),
    UseLastIterate,
    AverageTail,
    Regularize,
    StopRegularizing,
    UseTheoremRadius,
    StopProjecting,
    UseAlgorithm2,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// The two halves of "it needs …, but …".
    pub need: String,
    pub found: String,
    pub met: bool,
    pub fix: Option<Fix>,
}

impl Condition {
    pub(crate) fn new(met: bool, need: &str, found: &str) -> Self {
        Self {
            need: need.into(),
            found: found.into(),
            met,
            fix: None,
        }
    }

    pub(crate) fn at_most(need: &str, value: f64, most: f64) -> Self {
        Self::new(
            value <= most,
            need,
            &format!("{} against {}", short(value), short(most)),
        )
    }

    #[must_use]
    pub(crate) fn fixed_by(self, fix: impl Into<Option<Fix>>) -> Self {
        Self {
            fix: fix.into(),
            ..self
        }
    }

    pub(crate) fn independent(task: &EvaluationTask) -> Self {
        let found = match task.sampling {
            Sampling::Iid => "each state is drawn afresh from it",
            Sampling::Trajectory => "they follow one trajectory",
            Sampling::Uniform => "states are drawn uniformly",
        };
        let need = "independent samples from the long-run distribution";
        Self::new(task.sampling == Sampling::Iid, need, found).fixed_by(Fix::SampleIndependently)
    }

    pub(crate) fn on_policy(task: &EvaluationTask) -> Self {
        let found = format!("the largest ρ is {}", short(task.largest_rho()));
        Self::new(task.behavior == task.target, "behaviour = policy", &found)
            .fixed_by(Fix::SampleOnPolicy)
    }

    pub(crate) fn every_state_visited(task: &EvaluationTask) -> Self {
        let least = task
            .model
            .mdp
            .live_states()
            .map(|state| task.distribution[state])
            .fold(1.0, f64::min);
        Self::new(
            least > 0.0,
            "every state visited",
            &format!("the least χ is {}", short(least)),
        )
    }

    pub(crate) fn constant_step(evaluator: &Evaluator) -> Self {
        let is_constant = evaluator.schedule == Schedule::Constant;
        let found = match (evaluator.expected, is_constant) {
            (true, _) => "they are expected ones",
            (false, true) => "they are",
            (false, false) => "the step decays",
        };
        Self::new(
            is_constant && !evaluator.expected,
            "sampled updates with a constant step",
            found,
        )
        .fixed_by(Fix::UsePlainUpdates)
    }
}
