//! A few trials of an evaluator, from their first weights to their last checkpoint.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Average, Evaluator, mean_between};
use crate::exact::sparse::norm;
use crate::learn::engine::Estimator;
use crate::learn::{BLOCK, Cursor, Observation, Trials};
use crate::random::Generator;

pub struct Group {
    evaluator: Arc<Evaluator>,
    estimator: Box<dyn Estimator>,
    cursors: Vec<Cursor>,
    step: u64,
    /// Steps between settlings. Settling often keeps the lazy total's rounding small, and catches divergence early.
    period: u64,
    /// The checkpoint whose tail is the next to begin.
    next_tail: usize,
    /// Each trial's total where a tail began, for the checkpoints still to come.
    tails: VecDeque<Vec<Vec<f64>>>,
    diverged_by: Vec<Option<u64>>,
}

impl Group {
    pub fn new(evaluator: Arc<Evaluator>, streams: Vec<Generator>) -> Self {
        let mut estimator =
            evaluator.description.method.clone().start(streams.len(), evaluator.average != Average::None);
        (0..streams.len()).for_each(|lane| estimator.restart(lane, &evaluator.initial));
        let mut group = Self {
            period: (128 * evaluator.problem.model.mdp.states.len() as u64).max(8192),
            diverged_by: vec![None; streams.len()],
            cursors: streams.into_iter().map(Cursor::new).collect(),
            evaluator,
            estimator,
            step: 0,
            next_tail: 0,
            tails: VecDeque::new(),
        };
        group.begin_tails();
        group
    }

    fn per_trial(&self, read: fn(&dyn Estimator, usize) -> Vec<f64>) -> Vec<Vec<f64>> {
        let reported = |lane| {
            let mut weights = read(&*self.estimator, lane);
            weights.truncate(self.evaluator.initial.len());
            weights
        };
        (0..self.cursors.len()).map(reported).collect()
    }

    fn next_tail_start(&self) -> Option<u64> {
        let checkpoint = self.evaluator.checkpoints.get(self.next_tail)?;
        (self.evaluator.average == Average::Tail).then(|| Average::Tail.skipped(*checkpoint))
    }

    fn begin_tails(&mut self) {
        while self.next_tail_start() == Some(self.step) {
            self.tails.push_back(self.per_trial(|estimator, lane| estimator.total(lane)));
            self.next_tail += 1;
        }
    }

    /// Settles, and gives each trial's iterate.
    fn settle(&mut self) -> Vec<Vec<f64>> {
        self.estimator.settle();
        let iterates = self.per_trial(|estimator, lane| estimator.weights(lane));
        for (diverged_by, iterate) in self.diverged_by.iter_mut().zip(&iterates) {
            let size = norm(iterate);
            if size > self.evaluator.divergence_threshold || size.is_nan() {
                diverged_by.get_or_insert(self.step);
            }
        }
        iterates
    }
}

impl Trials for Group {
    fn advance(&mut self, steps: u64) {
        let (end, mut blocks) = (self.step + steps, [[0; BLOCK]; super::LANES]);
        let blocks = &mut blocks[..self.cursors.len()];
        while self.step < end {
            let mark = (self.step + 1).next_multiple_of(self.period).min(self.next_tail_start().unwrap_or(u64::MAX));
            while self.step < mark.min(end) {
                let count = (mark.min(end) - self.step).min(BLOCK as u64) as usize;
                self.evaluator.problem.sampler.fill(&mut self.cursors, blocks, count);
                self.estimator.learn(blocks, count, None);
                self.step += count as u64;
            }
            if self.step == mark {
                self.settle();
                self.begin_tails();
            }
        }
    }

    fn observe(&mut self) -> Vec<Observation> {
        let (mut estimates, average) = (self.settle(), self.evaluator.average);
        if average != Average::None {
            let totals = self.per_trial(|estimator, lane| estimator.total(lane));
            let earlier = self.tails.pop_front().unwrap_or_else(|| vec![vec![0.0; totals[0].len()]; totals.len()]);
            let count = self.step - average.skipped(self.step);
            estimates =
                earlier.iter().zip(&totals).map(|(earlier, total)| mean_between(earlier, total, count)).collect();
        }
        let scores = self.evaluator.scorer.score(&estimates);
        let trials = scores.into_iter().zip(estimates).zip(&self.diverged_by);
        trials
            .map(|((values, state), &diverged_by)| Observation { values, state, diverged_by, output: Vec::new() })
            .collect()
    }
}
