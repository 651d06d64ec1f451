//! The learners, and what they share: sampling, fast weights, averaging and scoring.

pub mod actor_critic;
mod alias;
mod curve;
pub mod engine;
pub mod evaluation;
pub mod rules;
mod sampling;

use std::any::Any;
use std::sync::Arc;

pub use curve::Curve;
pub use sampling::{BLOCK, Block, Cursor, SAMPLING, Sampler, Sampling};
use serde::{Deserialize, Serialize};

use crate::input::{Fields, Result};
use crate::mdp::Model;
use crate::random::Generator;

/// Every learner. The checks, the form, links and the Theory tab follow from this list.
pub static ALGORITHMS: &[&Algorithm] = &[
    &rules::td::TD,
    &rules::tdc::TDC,
    &rules::mv_td::MV_TD,
    &rules::gtd2::GTD2,
    &rules::tdrc::TDRC,
    &rules::monte_carlo::MONTE_CARLO,
    &rules::lstd::LSTD,
    &actor_critic::ACTOR_CRITIC,
];

pub struct Algorithm {
    pub key: &'static str,
    pub name: &'static str,
    pub goal: Goal,
    /// Where the update was published.
    pub source: &'static str,
    /// The update in the notation of `theory::typeset`. Each formula comes with its worked form, in which a name in
    /// `⟨⟩` stands for a quantity that the update notes. A worked form is left out where one of them is missing.
    pub formulas: &'static [(&'static str, &'static str)],
    /// Reads a run's parameters.
    pub build: fn(&mut Fields, &mut Setup) -> Result<Arc<dyn Learner>>,
}

/// Learners with different goals count different steps, so they never share an experiment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    Evaluate,
    Improve,
}

impl Goal {
    /// What its steps are called.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Evaluate => "step",
            Self::Improve => "iteration",
        }
    }
}

/// What a learner is built for.
pub struct Setup {
    pub model: Arc<Model>,
    /// The steps at which trials are measured. The last ends the run.
    pub checkpoints: Arc<[u64]>,
    /// Kept so that runs with the same samples and features solve for their fixed point once.
    pub tasks: Vec<Arc<evaluation::EvaluationTask>>,
    /// Those of the last experiment on this model.
    pub earlier_tasks: Vec<Arc<evaluation::EvaluationTask>>,
}

impl Setup {
    pub fn steps(&self) -> u64 {
        self.checkpoints[self.checkpoints.len() - 1]
    }
}

pub trait Learner: Any + Send + Sync {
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
    /// What it believes before its first step.
    fn first_estimate(&self) -> Estimate;
    /// Makes sense of an [`Observation::state`], or of the mean of several.
    fn estimate(&self, state: &[f64]) -> Estimate;
}

/// Rough figures, for limits and for slicing work. They never affect results.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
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
    pub fn working(&self, trials: usize) -> f64 {
        self.lanes.map_or(1.0, |_| trials as f64)
    }
}

/// A few trials of one run that advance together. How the steps are cut into calls must not change the results.
pub trait Trials: Send {
    fn advance(&mut self, steps: u64);
    /// Measures each trial. Called once at each checkpoint.
    fn observe(&mut self) -> Vec<Observation>;
}

#[derive(Clone, Debug, Default)]
pub struct Observation {
    /// One for each of the learner's curves.
    pub values: Vec<f64>,
    /// The same for the iterate that the algorithm returns, at the end, where that is not the last one.
    pub output: Vec<f64>,
    /// The weights, and whatever else the learner needs to draw the trial.
    pub state: Vec<f64>,
    /// The step by which the trial was seen to have diverged.
    pub diverged_by: Option<u64>,
}

/// What a learner believes at one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Estimate {
    pub weights: Vec<f64>,
    /// By state.
    pub value: Vec<f64>,
    /// By state. Empty if the learner does not estimate it.
    pub variance: Vec<f64>,
    /// By choice. Empty if the learner leaves the policy alone.
    pub policy: Vec<f64>,
}
