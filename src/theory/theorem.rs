//! A theorem as it stands for one run: what it needs, and what it then promises.

use serde::{Deserialize, Serialize};

use crate::input::{Edit, Remedy};
use crate::learn::evaluation::{EvaluationTask, Evaluator, Schedule};
use crate::learn::{Curve, Sampling};

/// Which summary over trials a line of theory speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Statistic {
    Mean,
    Rms,
    /// The 1 − δ quantile.
    Quantile,
}

impl Statistic {
    pub fn key(self) -> &'static str {
        ["mean", "rms", "quantile"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Condition {
    /// The two halves of "it needs …, but …".
    pub need: String,
    pub found: String,
    pub met: bool,
    pub remedy: Option<Remedy>,
}

impl Condition {
    pub fn new(met: bool, need: &str, found: &str) -> Self {
        Self {
            need: need.into(),
            found: found.into(),
            met,
            remedy: None,
        }
    }

    /// Offers to set one key of the run at `path`.
    #[must_use]
    pub fn mended_by(self, label: &str, path: &str, key: &str, value: serde_json::Value) -> Self {
        Self {
            remedy: Some(Remedy::new(
                label,
                [Edit::set(format!("{path}/{key}"), value)],
            )),
            ..self
        }
    }

    pub fn independent(task: &EvaluationTask, path: &str) -> Self {
        let found = match task.sampling {
            Sampling::Iid => "each state is drawn afresh from it",
            Sampling::Trajectory => "they follow one trajectory",
            Sampling::Uniform => "states are drawn uniformly",
        };
        let need = "independent samples from the long-run distribution";
        Self::new(task.sampling == Sampling::Iid, need, found).mended_by(
            "Sample independently",
            path,
            "sampling",
            "iid".into(),
        )
    }

    pub fn on_policy(task: &EvaluationTask, path: &str) -> Self {
        let found = format!(
            "the largest ρ is {}",
            crate::text::short(task.largest_rho())
        );
        let condition = Self::new(task.behavior == task.target, "behaviour = policy", &found);
        condition.mended_by(
            "Sample on-policy",
            path,
            "behavior",
            task.target.to_table(&task.model.mdp),
        )
    }

    pub fn constant_step(evaluator: &Evaluator, path: &str) -> Self {
        let (constant, need) = (
            evaluator.schedule == Schedule::Constant,
            "sampled updates with a constant step",
        );
        let found = if evaluator.expected {
            "they are expected ones"
        } else if constant {
            "they are"
        } else {
            "the step decays"
        };
        let edits = ["expected", "schedule", "offset", "exponent"]
            .map(|key| Edit::remove(format!("{path}/{key}")));
        let remedy = Some(Remedy::new("Use plain updates", edits));
        Self {
            remedy,
            ..Self::new(constant && !evaluator.expected, need, found)
        }
    }
}

#[derive(Clone, Debug)]
pub struct Theorem {
    pub number: &'static str,
    pub title: &'static str,
    pub formula: &'static str,
    /// How it departs from the printed form, or what its proof leaves open.
    pub remark: &'static str,
    pub curve: Curve,
    pub statistic: Statistic,
    /// Whether its constant is unknown, which makes it a guide and no bound.
    pub up_to_constant: bool,
    /// The first of those without which nothing is drawn that is not met.
    pub obstacle: Option<Condition>,
    /// Those that a guide only lists.
    pub caveats: Vec<Condition>,
    /// By checkpoint, in the curve's units. Empty where there is an obstacle.
    pub values: Vec<f64>,
}

impl Theorem {
    /// `words` are its number, title, formula and remark. `value` is asked only if every condition is met.
    pub fn new(
        [number, title, formula, remark]: [&'static str; 4],
        (curve, statistic): (Curve, Statistic),
        conditions: &[&Condition],
        checkpoints: &[u64],
        value: &dyn Fn(u64) -> f64,
    ) -> Self {
        let obstacle = conditions
            .iter()
            .find(|condition| !condition.met)
            .map(|&condition| condition.clone());
        let values = if obstacle.is_none() {
            checkpoints.iter().map(|&step| value(step)).collect()
        } else {
            Vec::new()
        };
        Self {
            number,
            title,
            formula,
            remark,
            curve,
            statistic,
            up_to_constant: false,
            obstacle,
            caveats: Vec::new(),
            values,
        }
    }
}

/// What one paper has to say of one run.
#[derive(Default)]
pub struct TheoremChecks {
    pub assumptions: Vec<Condition>,
    /// Each one's symbol, meaning and value.
    pub constants: Vec<(&'static str, &'static str, f64)>,
    pub theorems: Vec<Theorem>,
}
