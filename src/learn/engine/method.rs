//! What the rest of the crate sees of any learner of weights, however it is computed.

use std::sync::Arc;

use super::Stepper;
use crate::learn::{BLOCK, Block};
use crate::random::Generator;

/// Named quantities of one update, for students who follow it.
pub(crate) type Notes = Vec<(&'static str, f64)>;

/// A way of learning weights from samples.
pub(crate) trait Method: Send + Sync {
    /// Starts a lane for each stream. `averaged` says whether [`Estimator::total`] will be asked for.
    fn start(self: Arc<Self>, streams: &[Generator], averaged: bool) -> Box<dyn Estimator>;
    /// What one step of one trial costs, roughly.
    fn nanoseconds_per_step(&self) -> f64;
    /// How many numbers are kept for each trial.
    fn numbers(&self) -> usize;
    /// The update in plain form, where it looks at one sample and keeps nothing else.
    fn stepper(&self) -> Option<&Arc<Stepper>>;
}

/// The weights of several trials that advance in lockstep, called lanes. Vectors hold the heads end to end.
pub(crate) trait Estimator: Send {
    /// Sets a lane's weights, with zeros for any not given, and clears its total. Restart every lane before learning.
    fn restart(&mut self, lane: usize, weights: &[f64]);
    /// Learns from the first `count` outcomes of each lane's block. If the step size decays, every call gives `rates`,
    /// which scale each step's size.
    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64; BLOCK]>);
    /// Brings `weights` and `total` up to date. It rounds, so results repeat only if it is called at fixed steps.
    fn flush(&mut self);
    /// A lane's weights, as of the last flush.
    fn weights(&self, lane: usize) -> &[f64];
    /// The sum of a lane's iterates w₁ + … + w_t, as of the last flush.
    fn total(&self, lane: usize) -> &[f64];
    /// The quantities of the last step, for a method that has no [`Stepper`] to give them.
    fn notes(&self, _lane: usize) -> Notes {
        Notes::new()
    }
}
