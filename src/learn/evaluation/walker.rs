//! Feeds an evaluator its samples. Whole runs and the single steps that students follow both go through here.

use std::sync::Arc;

use super::{Average, Evaluator, LANES, Schedule, mean_between};
use crate::learn::engine::{Estimator, Notes};
use crate::learn::{BLOCK, Block, Cursor};
use crate::random::Generator;

pub struct Walker {
    pub evaluator: Arc<Evaluator>,
    pub estimator: Box<dyn Estimator>,
    pub step: u64,
    cursors: Vec<Cursor>,
}

/// One update of one trial. Its vectors hold any helper's weights too.
pub struct Update {
    pub outcome: usize,
    pub notes: Notes,
    pub before: Vec<f64>,
    pub after: Vec<f64>,
}

impl Walker {
    pub fn new(evaluator: Arc<Evaluator>, streams: Vec<Generator>) -> Self {
        let mut estimator = evaluator
            .description
            .method
            .clone()
            .start(&streams, evaluator.average != Average::None);
        (0..streams.len()).for_each(|lane| estimator.restart(lane, &evaluator.initial));
        Self {
            evaluator,
            estimator,
            step: 0,
            cursors: streams.into_iter().map(Cursor::new).collect(),
        }
    }

    pub fn lanes(&self) -> usize {
        self.cursors.len()
    }

    /// Gives the first lane's last outcome.
    pub fn walk_to(&mut self, end: u64) -> usize {
        let (mut blocks, mut rates, mut last): ([Block; LANES], _, _) =
            ([[0; BLOCK]; LANES], [1.0; BLOCK], 0);
        let (blocks, schedule) = (&mut blocks[..self.cursors.len()], self.evaluator.schedule);
        while self.step < end {
            let count = (end - self.step).min(BLOCK as u64) as usize;
            self.evaluator
                .task
                .sampler
                .fill(&mut self.cursors, blocks, count);
            let decays = schedule != Schedule::Constant;
            if decays {
                rates[..count]
                    .iter_mut()
                    .zip(self.step..)
                    .for_each(|(rate, done)| *rate = schedule.rate(done));
            }
            self.estimator
                .learn(blocks, count, decays.then_some(&rates));
            (self.step, last) = (self.step + count as u64, blocks[0][count - 1]);
        }
        last as usize
    }

    /// A lane's weights as of when it last settled, less any helper's.
    pub fn weights(&self, lane: usize) -> &[f64] {
        &self.estimator.weights(lane)[..self.evaluator.initial.len()]
    }

    pub fn total(&self, lane: usize) -> Vec<f64> {
        self.estimator.total(lane)[..self.evaluator.initial.len()].to_vec()
    }

    /// The weights that a lane reports. `skipped` is its total where the average begins, unless that is at zero.
    pub fn reported(&self, lane: usize, skipped: Option<&[f64]>) -> Vec<f64> {
        let count = self.step - self.evaluator.average.skipped(self.step);
        match (self.evaluator.average, skipped) {
            (Average::None, _) => self.weights(lane).to_vec(),
            (_, Some(skipped)) => mean_between(skipped, &self.total(lane), count),
            (_, None) => self
                .total(lane)
                .iter()
                .map(|total| total / count as f64)
                .collect(),
        }
    }

    /// Takes one step, and tells what it did to the first lane.
    pub fn explain_next(&mut self) -> Update {
        self.estimator.flush();
        let (before, rate) = (
            self.estimator.weights(0).to_vec(),
            self.evaluator.schedule.rate(self.step),
        );
        let outcome = self.walk_to(self.step + 1);
        self.estimator.flush();
        let (sample, stepper) = (
            self.evaluator.task.samples[outcome],
            self.evaluator.description.method.stepper(),
        );
        let mut notes = stepper.map_or_else(
            || self.estimator.notes(0),
            |plain| plain.explain(outcome, rate, &before),
        );
        notes.extend([
            ("r", sample.reward),
            ("g", sample.discount),
            ("ρ", sample.rho),
        ]);
        Update {
            outcome,
            notes,
            before,
            after: self.estimator.weights(0).to_vec(),
        }
    }
}
