//! A theorem as it stands for one run: what it needs, and what it then promises.

use serde::{Deserialize, Serialize};

use super::Condition;
use crate::learn::Curve;

/// Which summary over trials a line of theory speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Statistic {
    Mean,
    Rms,
    /// The 1 − δ quantile.
    Quantile,
}

impl Statistic {
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Rms => "rms",
            Self::Quantile => "quantile",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Paper {
    MeanVariance,
    PolicyEvaluation,
}

/// A theorem as it is printed, or corrected.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    pub paper: Paper,
    pub number: &'static str,
    pub title: &'static str,
    pub formula: &'static str,
    /// How it departs from the printed form, or what its proof leaves open.
    pub remark: &'static str,
    /// What it bounds.
    pub curve: Curve,
    pub statistic: Statistic,
    /// Whether its constant is unknown, which makes it a guide and no bound.
    pub up_to_constant: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Theorem {
    pub statement: Statement,
    /// The first unmet condition. If there is one, the bound is not drawn.
    pub obstacle: Option<Condition>,
    /// Further conditions of a guide. It is drawn anyway, and those that are not met are listed.
    pub caveats: Vec<Condition>,
    /// By checkpoint, in the curve's units. Empty where there is an obstacle.
    pub values: Vec<f64>,
}

impl Theorem {
    /// `bound` gives its value at a step. It is asked only if every condition is met.
    pub(crate) fn new(
        statement: Statement,
        conditions: &[&Condition],
        checkpoints: &[u64],
        bound: impl Fn(u64) -> f64,
    ) -> Self {
        let obstacle = conditions
            .iter()
            .find(|condition| !condition.met)
            .map(|&condition| condition.clone());
        let values = match obstacle {
            Some(_) => Vec::new(),
            None => checkpoints.iter().map(|&step| bound(step)).collect(),
        };
        Self {
            statement,
            obstacle,
            caveats: Vec::new(),
            values,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Constant {
    pub symbol: &'static str,
    pub meaning: &'static str,
    pub value: f64,
}

/// What the papers have to say of one run.
#[derive(Default)]
pub(crate) struct TheoremChecks {
    pub assumptions: Vec<Condition>,
    pub constants: Vec<Constant>,
    pub theorems: Vec<Theorem>,
}

impl TheoremChecks {
    pub(crate) fn add_constant(&mut self, symbol: &'static str, meaning: &'static str, value: f64) {
        self.constants.push(Constant {
            symbol,
            meaning,
            value,
        });
    }

    pub(crate) fn append(&mut self, more: Self) {
        self.assumptions.extend(more.assumptions);
        self.constants.extend(more.constants);
        self.theorems.extend(more.theorems);
    }
}
