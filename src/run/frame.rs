//! One run at one checkpoint.

use serde::{Deserialize, Serialize};

use super::Statistics;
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
    /// From the mean over trials.
    pub estimate: Estimate,
    /// The first few trials' own.
    pub watched: Vec<Estimate>,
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

    fn of(&self, curve: Curve) -> Option<&Measured> {
        self.measured
            .iter()
            .find(|measured| measured.curve == curve)
    }
}
