//! A rule without any tricks: an update reads one vector and writes its change to another. Expected updates, exact
//! predictions and the single steps that students follow all use it.

use std::sync::Arc;

use super::{Estimator, Method, Row, Rule, Sample, SecondHead, Weights};
use crate::exact::sparse::{add_scaled, norm};
use crate::learn::evaluation::Problem;
use crate::learn::{BLOCK, Block};
use crate::model::{Features, Outcome};

type Update = dyn Fn(&mut Plain, &Sample) + Send + Sync;

pub struct Stepper {
    /// Each head's features.
    pub heads: Vec<Arc<Features>>,
    /// By outcome, with states as rows.
    pub samples: Arc<[Sample]>,
    pub radius: Option<f64>,
    update: Box<Update>,
}

impl Sample {
    pub fn new(outcome: &Outcome, discount: f64, rho: f64) -> Self {
        // Where the return ends φ′ is multiplied by zero, so any row will do.
        let next = if outcome.goes_on { outcome.next } else { outcome.state };
        Self { here: Row(outcome.state as u32), next: Row(next as u32), reward: outcome.reward, discount, rho }
    }
}

impl Stepper {
    pub fn new<R: Rule>(rule: R, problem: &Problem) -> Self {
        let second = match R::SECOND_HEAD {
            SecondHead::None => None,
            SecondHead::Helper => Some(&problem.features),
            SecondHead::SecondMoment => Some(&problem.square_features),
        };
        Self {
            heads: [&problem.features].into_iter().chain(second).cloned().collect(),
            samples: problem.samples.clone(),
            radius: rule.radius(),
            update: Box::new(move |weights, sample| rule.update(weights, sample)),
        }
    }

    /// The number of weights in all heads.
    pub fn width(&self) -> usize {
        self.heads.iter().map(|features| features.width()).sum()
    }

    /// Weights that are not given are zero.
    pub fn plain(&self, given: &[f64]) -> Plain {
        let mut weights = given.to_vec();
        weights.resize(self.width(), 0.0);
        Plain { heads: self.heads.clone(), change: vec![0.0; weights.len()], weights, factor: 1.0, notes: Vec::new() }
    }

    /// Adds `factor` times the update that this outcome causes to [`Plain::change`].
    pub fn apply(&self, outcome: usize, factor: f64, plain: &mut Plain) {
        plain.notes.clear();
        plain.factor = factor;
        (self.update)(plain, &self.samples[outcome]);
    }

    /// Moves the weights by their change, and then back into the ball if there is one.
    pub fn commit(&self, plain: &mut Plain) {
        add_scaled(&mut plain.weights, 1.0, &plain.change);
        plain.change.fill(0.0);
        if let Some((radius, size)) =
            self.radius.map(|radius| (radius, norm(&plain.weights))).filter(|(radius, size)| size > radius)
        {
            plain.weights.iter_mut().for_each(|weight| *weight *= radius / size);
        }
    }
}

pub struct Plain {
    heads: Vec<Arc<Features>>,
    factor: f64,
    pub weights: Vec<f64>,
    pub change: Vec<f64>,
    /// What the last update named.
    pub notes: Vec<(&'static str, f64)>,
}

impl Plain {
    fn offset(&self, head: usize) -> usize {
        head * self.heads[0].width()
    }
}

impl Weights for Plain {
    fn read(&self, sample: &Sample) -> ([f64; 2], [f64; 2]) {
        let value = |head: usize, Row(state): Row| {
            let row = self.heads.get(head).map_or(&[][..], |features| features.table.row(state as usize));
            row.iter().fold(0.0, |sum, &(column, x)| sum + self.weights[self.offset(head) + column] * x)
        };
        ([value(0, sample.here), value(1, sample.here)], [value(0, sample.next), value(1, sample.next)])
    }

    fn add(&mut self, Row(state): Row, amounts: [f64; 2]) {
        for (head, features) in self.heads.iter().enumerate() {
            let (offset, amount) = (self.offset(head), self.factor * amounts[head]);
            features
                .table
                .row(state as usize)
                .iter()
                .for_each(|&(column, x)| self.change[offset + column] += amount * x);
        }
    }

    fn shrink(&mut self, fractions: [f64; 2]) {
        for (head, features) in self.heads.iter().enumerate().filter(|(head, _)| fractions[*head] != 0.0) {
            let range = self.offset(head)..self.offset(head) + features.width();
            add_scaled(&mut self.change[range.clone()], -self.factor * fractions[head], &self.weights[range]);
        }
    }

    fn note(&mut self, name: &'static str, value: f64) {
        self.notes.push((name, value));
    }
}

impl Method for Stepper {
    fn start(self: Arc<Self>, lanes: usize, _: bool) -> Box<dyn Estimator> {
        let lanes = (0..lanes).map(|_| (self.plain(&[]), vec![0.0; self.width()])).collect();
        Box::new(PlainLanes { stepper: self, lanes })
    }

    fn nanoseconds_per_step(&self) -> f64 {
        40.0 + 3.0 * self.width() as f64
    }

    fn numbers(&self) -> usize {
        3 * self.width()
    }

    fn stepper(self: Arc<Self>) -> Option<Arc<Stepper>> {
        Some(self)
    }
}

struct PlainLanes {
    stepper: Arc<Stepper>,
    /// Each with its total.
    lanes: Vec<(Plain, Vec<f64>)>,
}

impl Estimator for PlainLanes {
    fn restart(&mut self, lane: usize, weights: &[f64]) {
        self.lanes[lane] = (self.stepper.plain(weights), vec![0.0; self.stepper.width()]);
    }

    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64; BLOCK]>) {
        for ((plain, total), block) in self.lanes.iter_mut().zip(blocks) {
            for (step, &outcome) in block[..count].iter().enumerate() {
                self.stepper.apply(outcome as usize, rates.map_or(1.0, |rates| rates[step]), plain);
                self.stepper.commit(plain);
                add_scaled(total, 1.0, &plain.weights);
            }
        }
    }

    fn settle(&mut self) {}

    fn weights(&self, lane: usize) -> &[f64] {
        &self.lanes[lane].0.weights
    }

    fn total(&self, lane: usize) -> &[f64] {
        &self.lanes[lane].1
    }
}
