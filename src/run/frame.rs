//! One run at one checkpoint.

use serde::{Deserialize, Serialize};

use super::{Standing, Statistics};
use crate::learn::{Curve, Estimate};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub run: usize,
    pub step: u64,
    /// For each of the learner's curves.
    pub measured: Vec<Measured>,
    pub diverged: usize,
    pub first_diverged_by: Option<u64>,
    /// Empty until a trial has.
    pub why_diverged: String,
    /// An evaluator's mean over trials. A mean of policies is one that no trial learned, so an actor's is its median
    /// trial's.
    pub estimate: Estimate,
    /// Which trial that is, for an actor.
    pub median_trial: Option<usize>,
    /// The first few trials' own. In the last frame, these and `estimate` are of what the algorithm returns.
    pub watched: Vec<Estimate>,
    /// The last iterate's, over trials. Only the last frame has them.
    pub mean_weights: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Measured {
    pub curve: Curve,
    pub statistics: Statistics,
    /// By trial.
    pub values: Vec<f64>,
    /// The same for the algorithm's output, in the last frame, where that is not the last iterate.
    pub outputs: Vec<f64>,
}

impl Frame {
    /// Over trials. `None` if the run does not measure this curve.
    pub(crate) fn statistics_of(&self, curve: Curve) -> Option<&Statistics> {
        Some(&self.of(curve)?.statistics)
    }

    /// By trial. `None` if the run does not measure this curve.
    pub(crate) fn values_of(&self, curve: Curve) -> Option<&[f64]> {
        Some(&self.of(curve)?.values)
    }

    /// Whether its policies are the algorithm's output, where that is not the last iterate.
    pub(crate) fn has_outputs(&self) -> bool {
        self.measured
            .iter()
            .any(|measured| !measured.outputs.is_empty())
    }

    /// By trial, of the policy that it has or, at the end, returns. Empty for an evaluator.
    pub(crate) fn standings(&self) -> Vec<Standing> {
        standings(&self.measured)
    }

    /// Of an actor's median trial.
    pub(crate) fn median_standing(&self) -> Option<Standing> {
        self.standings().get(self.median_trial?).copied()
    }

    fn of(&self, curve: Curve) -> Option<&Measured> {
        self.measured
            .iter()
            .find(|measured| measured.curve == curve)
    }
}

/// See [`Frame::standings`].
pub(super) fn standings(measured: &[Measured]) -> Vec<Standing> {
    let by_trial = |curve: Curve| match measured.iter().find(|found| found.curve == curve) {
        Some(found) if found.outputs.is_empty() => found.values.as_slice(),
        Some(found) => found.outputs.as_slice(),
        None => &[],
    };
    let pairs = by_trial(Curve::ReturnMean)
        .iter()
        .zip(by_trial(Curve::ReturnVariance));
    pairs
        .map(|(&mean, &variance)| Standing { mean, variance })
        .collect()
}
