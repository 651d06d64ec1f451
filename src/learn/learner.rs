//! What running and drawing need of any learner.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Curve;
use super::actor_critic::{Actor, Recipe};
use super::evaluation::{EvaluationTask, Evaluator, Walker};
use crate::random::Generator;

/// An algorithm with its parameters, set up for one model.
pub(crate) trait Learner: Send + Sync {
    /// What to call it when the user gave no label.
    fn label(&self) -> String;
    fn curves(&self) -> &[Curve];
    /// The curve's value at the fixed point, where that is not zero by definition.
    fn floor(&self, curve: Curve) -> Option<f64>;
    /// What a user should know about this run, in whole sentences.
    fn notes(&self) -> Vec<String>;
    fn cost(&self) -> Cost;
    /// Starts a trial for each stream.
    fn start(self: Arc<Self>, streams: Vec<Generator>) -> Box<dyn Trials>;
    /// Starts one trial whose steps can be followed one by one.
    fn single_steps(self: Arc<Self>, stream: Generator) -> SingleSteps;
    /// What it believes before its first step.
    fn first_estimate(&self) -> Estimate;
    /// Makes sense of an [`Observation::state`], or of the mean of several.
    fn estimate(&self, state: &[f64]) -> Estimate;
    /// How it samples and with which features. For a learner that changes the policy, this is under its first.
    fn task(&self) -> &EvaluationTask;

    /// Its weights' start and fixed point, if it evaluates a fixed policy. Predictions and bounds need those.
    fn evaluation(&self) -> Option<&Evaluator> {
        None
    }

    /// What it maximises and how, if it improves the policy.
    fn recipe(&self) -> Option<&Recipe> {
        None
    }
}

/// A trial that explains each of its steps.
pub(crate) enum SingleSteps {
    /// Each step is one sample's update.
    Updates(Walker),
    /// Each step is one change of policy.
    Iterations(Box<Actor>),
}

/// Rough figures, for limits and for slicing work. They never affect results.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub samples_per_step: u64,
    pub nanoseconds_per_step: f64,
    pub nanoseconds_per_observation: f64,
    pub bytes_per_trial: f64,
    /// Of one [`Estimate`]. Each checkpoint keeps a few.
    pub bytes_per_estimate: f64,
    /// How many trials gain from advancing in lockstep. `None` where all trials are alike, so that one serves for all.
    pub lanes: Option<usize>,
}

impl Cost {
    /// How many of these trials have to be computed.
    pub(crate) fn working(&self, trials: usize) -> f64 {
        self.lanes.map_or(1.0, |_| trials as f64)
    }
}

/// A few trials of one run that advance together. How the steps are cut into calls must not change the results.
pub(crate) trait Trials: Send {
    fn advance(&mut self, steps: u64);
    /// Measures each trial. Called once at each checkpoint.
    fn observe(&mut self) -> Vec<Observation>;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Observation {
    /// One for each of the learner's curves.
    pub values: Vec<f64>,
    /// The same for the iterate that the algorithm returns, at the end, where that is not the last one.
    pub output: Vec<f64>,
    /// That iterate's `state`.
    pub output_state: Option<Vec<f64>>,
    /// The weights, and whatever else the learner needs to draw the trial.
    pub state: Vec<f64>,
    /// The step by which the trial was seen to have diverged.
    pub diverged_by: Option<u64>,
}

/// What a learner believes at one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Estimate {
    /// The weights of the value and then of any second moment, or an actor's logits.
    pub weights: Vec<f64>,
    /// By state.
    pub value: Vec<f64>,
    /// By state. Empty if the learner does not estimate it.
    pub variance: Vec<f64>,
    /// By choice. Empty if the learner leaves the policy alone.
    pub policy: Vec<f64>,
}
