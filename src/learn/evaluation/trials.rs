//! A few trials of an evaluator, from their first weights to their last checkpoint.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Average, Evaluator, Walker};
use crate::learn::{Observation, Trials};
use crate::linalg::norm;
use crate::random::Generator;

pub struct Group {
    walker: Walker,
    /// More than the lanes where updates are expected ones, since one lane then stands for every trial.
    trials: usize,
    /// Steps between settlings. Settling often keeps the lazy total's rounding small, and catches divergence early.
    period: u64,
    /// The checkpoint whose tail is the next to begin.
    next_tail: usize,
    /// Each lane's total where a tail began, for the checkpoints still to come.
    tails: VecDeque<Vec<Vec<f64>>>,
    diverged_by: Vec<Option<u64>>,
}

impl Group {
    pub fn new(evaluator: Arc<Evaluator>, mut streams: Vec<Generator>) -> Self {
        let trials = streams.len();
        streams.truncate(if evaluator.expected { 1 } else { trials });
        let mut group = Self {
            period: (256 * evaluator.task.model.mdp.states.len() as u64).max(8192),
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

    fn begin_tails(&mut self) {
        while self.next_tail_start() == Some(self.walker.step) {
            self.tails.push_back(
                (0..self.walker.lanes())
                    .map(|lane| self.walker.total(lane))
                    .collect(),
            );
            self.next_tail += 1;
        }
    }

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
            let periodic = (self.walker.step + 1).next_multiple_of(self.period);
            let mark = periodic.min(self.next_tail_start().unwrap_or(u64::MAX));
            self.walker.walk_to(mark.min(end));
            if self.walker.step == mark {
                self.flush();
                self.begin_tails();
            }
        }
    }

    fn observe(&mut self) -> Vec<Observation> {
        self.flush();
        let (walker, tails) = (&self.walker, self.tails.pop_front());
        let reported =
            |lane: usize| walker.reported(lane, tails.as_ref().map(|tails| &tails[lane][..]));
        let states: Vec<Vec<f64>> = (0..walker.lanes()).map(reported).collect();
        let mut observations = Vec::new();
        for ((values, state), &diverged_by) in walker
            .evaluator
            .scorer
            .score(&states)
            .into_iter()
            .zip(states)
            .zip(&self.diverged_by)
        {
            observations.push(Observation {
                values,
                state,
                diverged_by,
                output: Vec::new(),
            });
        }
        while observations.len() < self.trials {
            observations.push(observations[0].clone());
        }
        observations
    }
}
