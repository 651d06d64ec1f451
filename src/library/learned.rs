//! What an [`Evaluation`](super::Evaluation)'s trials gave.

use std::sync::Arc;

use crate::learn::evaluation::Evaluator;
use crate::learn::{Curve, Estimate, Learner, Observation};
use crate::linalg::add_scaled;
use crate::random;
use crate::theory::{Accuracy, Prediction};

/// The outcome of [`Evaluation::learn`](super::Evaluation::learn).
pub struct Learned {
    evaluator: Arc<Evaluator>,
    /// By trial, then by checkpoint, then by curve.
    measured: Vec<Vec<Vec<f64>>>,
    /// The sum over trials of their last weights.
    weight_sum: Vec<f64>,
    diverged: usize,
}

impl Learned {
    pub(super) fn by_running(evaluator: Arc<Evaluator>, trials: usize, seed: u64) -> Self {
        let lanes = evaluator.cost().lanes.unwrap_or(1);
        let mut learned = Self {
            evaluator,
            measured: Vec::new(),
            weight_sum: Vec::new(),
            diverged: 0,
        };
        for first in (0..trials).step_by(lanes) {
            let group = first..trials.min(first + lanes);
            learned.run_group(group.map(|trial| random::stream(seed, trial)).collect());
        }
        learned
    }

    fn run_group(&mut self, streams: Vec<random::Generator>) {
        let mut measured = vec![Vec::new(); streams.len()];
        let mut trials = self.evaluator.clone().start(streams);
        let mut observations = Vec::new();
        let mut step = 0;
        for &checkpoint in self.evaluator.checkpoints.iter() {
            trials.advance(checkpoint - step);
            step = checkpoint;
            observations = trials.observe();
            for (history, observation) in measured.iter_mut().zip(&observations) {
                history.push(observation.values.clone());
            }
        }
        self.measured.extend(measured);
        for Observation {
            state, diverged_by, ..
        } in observations
        {
            self.weight_sum.resize(state.len(), 0.0);
            add_scaled(&mut self.weight_sum, 1.0, &state);
            self.diverged += usize::from(diverged_by.is_some());
        }
    }

    /// The steps at which the trials were measured. They are roughly log-spaced.
    pub fn steps(&self) -> &[u64] {
        &self.evaluator.checkpoints
    }

    /// What the mean of the trials' last weights says.
    pub fn estimate(&self) -> Estimate {
        let trials = self.measured.len() as f64;
        let mean: Vec<f64> = self.weight_sum.iter().map(|sum| sum / trials).collect();
        self.evaluator.estimate(&mean)
    }

    /// How many trials diverged. Their errors count as infinite from then on.
    pub fn diverged(&self) -> usize {
        self.diverged
    }

    /// Each trial's curve, with an entry for each of the [`steps`](Self::steps). `None` if it was not measured, as the
    /// variance's error is not for a rule without a second moment.
    pub fn curve(&self, curve: Curve) -> Option<Vec<Vec<f64>>> {
        let position = self
            .evaluator
            .curves()
            .iter()
            .position(|&other| other == curve)?;
        let of_trial =
            |history: &Vec<Vec<f64>>| history.iter().map(|values| values[position]).collect();
        Some(self.measured.iter().map(of_trial).collect())
    }

    /// The curve over all possible trials: its root mean square, or its mean if it is a squared error.
    ///
    /// `None` unless that can be worked out exactly, which takes an [affine](crate::Rule::IS_AFFINE) rule with few
    /// weights.
    pub fn prediction(&self, curve: Curve) -> Option<Vec<f64>> {
        let prediction = Prediction::new(&self.evaluator)
            .ok()
            .filter(|found| found.accuracy == Accuracy::Exact)?;
        let (_, values) = prediction
            .curves()
            .into_iter()
            .find(|&(other, _)| other == curve)?;
        Some(values)
    }
}
