//! Learners that keep more than weights, such as a trace or a log of steps, take one sample at a time.

use std::sync::Arc;

use super::{Estimator, Method, Notes, Stepper};
use crate::learn::{BLOCK, Block};
use crate::linalg::add_scaled;
use crate::random::{Generator, fork};

/// One trial of such a learner.
pub(crate) trait Stepwise: Send {
    /// Learns from one outcome. `rate` scales the step size.
    fn learn(&mut self, outcome: usize, rate: f64);
    /// Brings the weights up to date, where `learn` does not.
    fn flush(&mut self) {}
    /// The weights, as of the last flush.
    fn weights(&self) -> &[f64];
    /// The quantities of the last step.
    fn notes(&self) -> Notes {
        Notes::new()
    }
}

/// Makes a trial from its first weights, and a stream for any draws of its own.
pub(crate) type Begin = Box<dyn Fn(Vec<f64>, Generator) -> Box<dyn Stepwise> + Send + Sync>;

/// The [`Method`] of a [`Stepwise`] learner.
pub(crate) struct ByStep {
    pub begin: Begin,
    /// The number of weights.
    pub width: usize,
    /// What one step costs, roughly.
    pub nanoseconds: f64,
    /// How many numbers a trial keeps besides its weights.
    pub numbers: usize,
    /// The update in plain form, if it has one.
    pub stepper: Option<Arc<Stepper>>,
}

impl Method for ByStep {
    fn start(self: Arc<Self>, streams: &[Generator], averaged: bool) -> Box<dyn Estimator> {
        let lane = |random: &Generator| Lane {
            trial: (self.begin)(vec![0.0; self.width], random.clone()),
            total: vec![0.0; self.width],
            random: random.clone(),
        };
        Box::new(Lanes {
            lanes: streams.iter().map(lane).collect(),
            method: self,
            averaged,
        })
    }

    fn nanoseconds_per_step(&self) -> f64 {
        self.nanoseconds
    }

    fn numbers(&self) -> usize {
        2 * self.width + self.numbers
    }

    fn stepper(&self) -> Option<&Arc<Stepper>> {
        self.stepper.as_ref()
    }
}

struct Lane {
    trial: Box<dyn Stepwise>,
    total: Vec<f64>,
    random: Generator,
}

struct Lanes {
    method: Arc<ByStep>,
    lanes: Vec<Lane>,
    averaged: bool,
}

impl Estimator for Lanes {
    fn restart(&mut self, lane: usize, weights: &[f64]) {
        let lane = &mut self.lanes[lane];
        let mut weights = weights.to_vec();
        weights.resize(self.method.width, 0.0);
        lane.trial = (self.method.begin)(weights, fork(&mut lane.random));
        lane.total.fill(0.0);
    }

    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64; BLOCK]>) {
        for (Lane { trial, total, .. }, block) in self.lanes.iter_mut().zip(blocks) {
            for (step, &outcome) in block[..count].iter().enumerate() {
                trial.learn(outcome as usize, rates.map_or(1.0, |rates| rates[step]));
                if self.averaged {
                    add_scaled(total, 1.0, trial.weights());
                }
            }
        }
    }

    fn flush(&mut self) {
        for lane in &mut self.lanes {
            lane.trial.flush();
        }
    }

    fn weights(&self, lane: usize) -> &[f64] {
        self.lanes[lane].trial.weights()
    }

    fn total(&self, lane: usize) -> &[f64] {
        &self.lanes[lane].total
    }

    fn notes(&self, lane: usize) -> Notes {
        self.lanes[lane].trial.notes()
    }
}
