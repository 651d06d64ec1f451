//! A few trials of an evaluator, from their first weights to their last checkpoint.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Average, Evaluator, Walker};
use crate::learn::{Observation, Trials};
use crate::linalg::norm;
use crate::random::Generator;

/// A flush visits every state, so this many steps for each state lie between two, which makes its cost negligible.
const FLUSH_STEPS_PER_STATE: u64 = 256;
/// The fewest steps between two regular flushes, however small the model is.
const LEAST_FLUSH_PERIOD: u64 = 8192;

/// Trials that advance together.
pub(crate) struct Group {
    walker: Walker,
    /// More than the lanes where updates are expected ones, since one lane then stands for every trial.
    trials: usize,
    /// Steps between regular flushes. Flushing often keeps the lazy total's rounding small, and catches divergence early.
    flush_period: u64,
    /// The checkpoint whose tail is the next to begin.
    next_tail: usize,
    /// Each lane's total where a tail began, for the checkpoints still to come.
    tails: VecDeque<Vec<Vec<f64>>>,
    /// By lane: the step at which it was first seen to have diverged.
    diverged_by: Vec<Option<u64>>,
}

impl Group {
    /// Starts a trial for each stream.
    pub(crate) fn new(evaluator: Arc<Evaluator>, mut streams: Vec<Generator>) -> Self {
        let trials = streams.len();
        if evaluator.expected {
            streams.truncate(1);
        }
        let states = evaluator.task.model.mdp.states.len() as u64;
        let mut group = Self {
            flush_period: (FLUSH_STEPS_PER_STATE * states).max(LEAST_FLUSH_PERIOD),
            diverged_by: vec![None; streams.len()],
            walker: Walker::new(evaluator, streams),
            trials,
            next_tail: 0,
            tails: VecDeque::new(),
        };
        group.begin_tails();
        group
    }

    fn next_tail_start(&self) -> Option<u64> {
        let evaluator = &self.walker.evaluator;
        let checkpoint = evaluator.checkpoints.get(self.next_tail)?;
        (evaluator.average == Average::Tail).then(|| Average::Tail.skipped(*checkpoint))
    }

    /// Keeps the totals for every tail that begins at this step.
    fn begin_tails(&mut self) {
        while self.next_tail_start() == Some(self.walker.step) {
            let totals = (0..self.walker.lanes()).map(|lane| self.walker.total(lane));
            self.tails.push_back(totals.collect());
            self.next_tail += 1;
        }
    }

    /// Brings the weights up to date, and looks for divergence.
    fn flush(&mut self) {
        self.walker.estimator.flush();
        for (lane, diverged_by) in self.diverged_by.iter_mut().enumerate() {
            let size = norm(self.walker.weights(lane));
            if size > self.walker.evaluator.divergence_threshold || size.is_nan() {
                diverged_by.get_or_insert(self.walker.step);
            }
        }
    }
}

impl Trials for Group {
    fn advance(&mut self, steps: u64) {
        let end = self.walker.step + steps;
        while self.walker.step < end {
            let periodic = (self.walker.step + 1).next_multiple_of(self.flush_period);
            let next_flush = periodic.min(self.next_tail_start().unwrap_or(u64::MAX));
            self.walker.walk_to(next_flush.min(end));
            if self.walker.step == next_flush {
                self.flush();
                self.begin_tails();
            }
        }
    }

    fn observe(&mut self) -> Vec<Observation> {
        self.flush();
        let walker = &self.walker;
        let tail_starts = self.tails.pop_front();
        let reported = |lane: usize| {
            let skipped = tail_starts.as_ref().map(|totals| totals[lane].as_slice());
            walker.reported(lane, skipped)
        };
        let weights: Vec<Vec<f64>> = (0..walker.lanes()).map(reported).collect();
        let scores = walker.evaluator.scorer.score(&weights);
        let mut observations = Vec::new();
        for (lane, (values, state)) in scores.into_iter().zip(weights).enumerate() {
            observations.push(Observation {
                values,
                state,
                diverged_by: self.diverged_by[lane],
                output: Vec::new(),
                output_state: None,
            });
        }
        while observations.len() < self.trials {
            observations.push(observations[0].clone());
        }
        observations
    }
}
