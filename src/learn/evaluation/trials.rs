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

    /// A lane's weights or total, less any helper's.
    fn reported<'a>(&self, numbers: &'a [f64]) -> &'a [f64] {
        &numbers[..self.evaluator.initial.len()]
    }

    fn next_tail_start(&self) -> Option<u64> {
        let checkpoint = self.evaluator.checkpoints.get(self.next_tail)?;
        (self.evaluator.average == Average::Tail).then(|| Average::Tail.skipped(*checkpoint))
    }

    fn begin_tails(&mut self) {
        while self.next_tail_start() == Some(self.step) {
            let totals = (0..self.cursors.len()).map(|lane| self.reported(self.estimator.total(lane)).to_vec());
            self.tails.push_back(totals.collect());
            self.next_tail += 1;
        }
    }

    fn settle(&mut self) {
        self.estimator.settle();
        for lane in 0..self.cursors.len() {
            let size = norm(self.reported(self.estimator.weights(lane)));
            if size > self.evaluator.divergence_threshold || size.is_nan() {
                self.diverged_by[lane].get_or_insert(self.step);
            }
        }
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
        self.settle();
        let (average, tails) = (self.evaluator.average, self.tails.pop_front());
        let estimate = |lane: usize| {
            let (total, count) = (self.reported(self.estimator.total(lane)), self.step - average.skipped(self.step));
            match (average, &tails) {
                (Average::None, _) => self.reported(self.estimator.weights(lane)).to_vec(),
                (_, Some(tails)) => mean_between(&tails[lane], total, count),
                (_, None) => total.iter().map(|total| total / count as f64).collect(),
            }
        };
        let estimates: Vec<Vec<f64>> = (0..self.cursors.len()).map(estimate).collect();
        let scores = self.evaluator.scorer.score(&estimates);
        let trials = scores.into_iter().zip(estimates).zip(&self.diverged_by);
        trials
            .map(|((values, state), &diverged_by)| Observation { values, state, diverged_by, output: Vec::new() })
            .collect()
    }
}
