//! The inner loop. Three devices keep an update's cost to its non-zero features:
//!
//! - **A running scale.** The weights are w = scale · x, so shrinking or projecting them changes one number.
//! - **A lazy total.** With clock_t = scale₁ + … + scale_t, w₁ + … + w_t = clock_t · x_t − Σ clock_{i−1} Δx_i. Each
//!   Δx_i is a multiple of one feature row, so that sum is kept as one number for each row: its lag.
//! - **Lanes.** Each update waits for the last, so several trials take turns and their waits overlap.

use std::array::from_fn;
use std::sync::Arc;

use super::rows::Rows;
use super::{Estimator, Method, OneStep, Plain, Rule, Sample, Weights};
use crate::learn::evaluation::Problem;
use crate::learn::{BLOCK, Block};
use crate::model::Features;

/// Outside this range of scales the lazy total would cancel its own digits, so the lane settles first.
const SAFE_SCALES: std::ops::Range<f64> = 1e-4..1e4;

pub struct Compiled<const N: usize, R, F> {
    rule: R,
    rows: F,
    heads: Vec<Arc<Features>>,
    /// By outcome, with states as rows.
    by_state: Arc<[Sample]>,
    /// By outcome, with the rows of `rows`.
    samples: Vec<Sample>,
    /// ‖φ‖², by row and head.
    square_norms: Vec<[f64; N]>,
}

impl<const N: usize, R: Rule<N>, F: Rows<N>> Compiled<N, R, F> {
    pub fn new(rule: R, rows: F, heads: &[Arc<Features>], problem: &Problem) -> Self {
        let row = |state: u32| rows.row_of(state as usize) as u32;
        let samples = problem.samples.iter().map(|s| Sample { here: row(s.here), next: row(s.next), ..*s }).collect();
        let live = problem.model.mdp.live_states();
        let mut square_norms = vec![[0.0; N]; live.clone().map(|state| rows.row_of(state) + 1).max().unwrap_or(0)];
        live.for_each(|state| square_norms[rows.row_of(state)] = from_fn(|head| heads[head].square_norm(state)));
        Self { rule, rows, heads: heads.to_vec(), by_state: problem.samples.clone(), samples, square_norms }
    }

    /// Each weight's head and column, in the order that vectors list them.
    fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.heads
            .iter()
            .enumerate()
            .flat_map(|(head, features)| (0..features.width()).map(move |column| (head, column)))
    }

    fn new_lane(&self) -> Lane<N, F::Cell> {
        let (cells, lags) = (self.rows.zeros(), vec![[0.0; N]; self.square_norms.len()]);
        Lane { total: cells.clone(), cells, lags, scale: [1.0; N], clock: [0.0; N], square_norm: [0.0; N] }
    }

    fn unpack(&self, cells: &[F::Cell]) -> Vec<f64> {
        let mut cells = cells.to_vec();
        self.positions().map(|(head, column)| *F::weight(&mut cells, head, column)).collect()
    }

    /// Moves the lags into the total, and the scale into the cells.
    #[cold]
    #[inline(never)]
    fn settle(&self, lane: &mut Lane<N, F::Cell>) {
        for (row, lag) in lane.lags.iter_mut().enumerate().filter(|(_, lag)| **lag != [0.0; N]) {
            self.rows.add(&mut lane.total, row, std::mem::replace(lag, [0.0; N]).map(|lag| -lag));
        }
        for (head, features) in self.heads.iter().enumerate() {
            let (clock, scale, mut square_norm) = (lane.clock[head], lane.scale[head], 0.0);
            for column in 0..features.width() {
                let x = F::weight(&mut lane.cells, head, column);
                *F::weight(&mut lane.total, head, column) += clock * *x;
                *x *= scale;
                square_norm += *x * *x;
            }
            (lane.clock[head], lane.scale[head], lane.square_norm[head]) = (0.0, 1.0, square_norm);
        }
    }
}

impl<const N: usize, R: Rule<N>, F: Rows<N>> Method for Compiled<N, R, F> {
    fn start(self: Arc<Self>, lanes: usize, averaged: bool) -> Box<dyn Estimator> {
        Box::new(Lanes { lanes: (0..lanes).map(|_| self.new_lane()).collect(), compiled: self, averaged })
    }

    fn nanoseconds_per_step(&self) -> f64 {
        3.0 + self.rows.cost() * N as f64
    }

    fn extra_numbers(&self) -> usize {
        self.square_norms.len() * N
    }

    fn one_step(&self) -> Option<&dyn OneStep> {
        Some(self)
    }
}

impl<const N: usize, R: Rule<N>, F: Rows<N>> OneStep for Compiled<N, R, F> {
    fn heads(&self) -> &[Arc<Features>] {
        &self.heads
    }

    fn radius(&self) -> Option<f64> {
        self.rule.radius()
    }

    fn apply(&self, outcome: usize, weights: &mut Plain) {
        weights.notes.clear();
        self.rule.update(weights, &self.by_state[outcome]);
    }
}

struct Lane<const N: usize, Cell> {
    cells: Vec<Cell>,
    lags: Vec<[f64; N]>,
    /// The sum of the iterates until the lane last settled.
    total: Vec<Cell>,
    scale: [f64; N],
    clock: [f64; N],
    /// ‖x‖², kept up only under projection.
    square_norm: [f64; N],
}

struct Lanes<const N: usize, R, F: Rows<N>> {
    compiled: Arc<Compiled<N, R, F>>,
    lanes: Vec<Lane<N, F::Cell>>,
    averaged: bool,
}

impl<const N: usize, R: Rule<N>, F: Rows<N>> Lanes<N, R, F> {
    #[inline(never)]
    fn learn_unscaled<const AVERAGED: bool>(&mut self, blocks: &[Block], count: usize) {
        let Compiled { rows, samples, .. } = &*self.compiled;
        let (rule, samples, mut clock) = (self.compiled.rule, &samples[..], self.lanes[0].clock[0]);
        for step in 0..count.min(BLOCK) {
            for (lane, block) in self.lanes.iter_mut().zip(blocks) {
                let mut weights =
                    Unscaled::<N, F, AVERAGED> { rows, cells: &mut lane.cells, lags: &mut lane.lags, clock };
                let sample = samples[block[step] as usize];
                rule.update(&mut weights, &sample);
            }
            clock += 1.0;
        }
        self.lanes.iter_mut().for_each(|lane| lane.clock = [clock; N]);
    }

    #[inline(never)]
    fn learn_scaled(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64]>) {
        let (compiled, rule) = (&*self.compiled, self.compiled.rule);
        for step in 0..count.min(BLOCK) {
            let rate = rates.map_or(1.0, |rates| rates[step]);
            for (lane, block) in self.lanes.iter_mut().zip(blocks) {
                let mut weights = Scaled { compiled, lane, rate, projected: rule.radius().is_some() };
                let sample = compiled.samples[block[step] as usize];
                rule.update(&mut weights, &sample);
                if let Some(radius) = rule.radius() {
                    weights.project(radius);
                }
                lane.clock = from_fn(|head| lane.clock[head] + lane.scale[head]);
            }
        }
    }
}

impl<const N: usize, R: Rule<N>, F: Rows<N>> Estimator for Lanes<N, R, F> {
    fn restart(&mut self, lane: usize, weights: &[f64]) {
        let mut fresh = self.compiled.new_lane();
        for ((head, column), &weight) in self.compiled.positions().zip(weights) {
            *F::weight(&mut fresh.cells, head, column) = weight;
            fresh.square_norm[head] += weight * weight;
        }
        self.lanes[lane] = fresh;
    }

    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64]>) {
        let rule = self.compiled.rule;
        if rates.is_some() || rule.shrinks() || rule.radius().is_some() {
            self.learn_scaled(blocks, count, rates);
        } else if self.averaged {
            self.learn_unscaled::<true>(blocks, count);
        } else {
            self.learn_unscaled::<false>(blocks, count);
        }
    }

    fn settle(&mut self) {
        self.lanes.iter_mut().for_each(|lane| self.compiled.settle(lane));
    }

    fn weights(&self, lane: usize) -> Vec<f64> {
        self.compiled.unpack(&self.lanes[lane].cells)
    }

    fn total(&self, lane: usize) -> Vec<f64> {
        self.compiled.unpack(&self.lanes[lane].total)
    }
}

/// A lane whose scale stays 1, so that its clock just counts steps.
struct Unscaled<'a, const N: usize, F: Rows<N>, const AVERAGED: bool> {
    rows: &'a F,
    cells: &'a mut [F::Cell],
    lags: &'a mut [[f64; N]],
    clock: f64,
}

impl<const N: usize, F: Rows<N>, const AVERAGED: bool> Weights<N> for Unscaled<'_, N, F, AVERAGED> {
    #[inline(always)]
    fn read(&self, sample: &Sample) -> ([f64; N], [f64; N]) {
        self.rows.dot_both(self.cells, sample.here as usize, sample.next as usize)
    }

    #[inline(always)]
    fn add(&mut self, row: u32, amounts: [f64; N]) {
        self.rows.add(self.cells, row as usize, amounts);
        if AVERAGED {
            let lag = &mut self.lags[row as usize];
            *lag = from_fn(|head| lag[head] + self.clock * amounts[head]);
        }
    }

    #[inline(always)]
    fn shrink(&mut self, fractions: [f64; N]) {
        debug_assert_eq!(fractions, [0.0; N], "a rule that shrinks must say so");
    }
}

struct Scaled<'a, const N: usize, R, F: Rows<N>> {
    compiled: &'a Compiled<N, R, F>,
    lane: &'a mut Lane<N, F::Cell>,
    /// Multiplies the step size.
    rate: f64,
    projected: bool,
}

impl<const N: usize, R: Rule<N>, F: Rows<N>> Scaled<'_, N, R, F> {
    #[inline(always)]
    fn rescale(&mut self, factors: [f64; N]) {
        self.lane.scale = from_fn(|head| self.lane.scale[head] * factors[head]);
        if !self.lane.scale.iter().all(|scale| SAFE_SCALES.contains(scale)) {
            self.compiled.settle(self.lane);
        }
    }

    #[inline(always)]
    fn project(&mut self, radius: f64) {
        let Lane { scale, square_norm, .. } = &*self.lane;
        let square: f64 = (0..N).map(|head| scale[head] * scale[head] * square_norm[head]).sum();
        if square > radius * radius {
            self.rescale([radius / square.sqrt(); N]);
        }
    }
}

impl<const N: usize, R: Rule<N>, F: Rows<N>> Weights<N> for Scaled<'_, N, R, F> {
    #[inline(always)]
    fn read(&self, sample: &Sample) -> ([f64; N], [f64; N]) {
        let (here, next) = self.compiled.rows.dot_both(&self.lane.cells, sample.here as usize, sample.next as usize);
        (from_fn(|head| here[head] * self.lane.scale[head]), from_fn(|head| next[head] * self.lane.scale[head]))
    }

    #[inline(always)]
    fn add(&mut self, row: u32, amounts: [f64; N]) {
        let (rows, lane, row) = (&self.compiled.rows, &mut *self.lane, row as usize);
        let amounts: [f64; N] = from_fn(|head| amounts[head] * (self.rate / lane.scale[head]));
        if self.projected {
            let (along, square) = (rows.dot(&lane.cells, row), self.compiled.square_norms[row]);
            let growth = |head: usize| amounts[head] * (2.0 * along[head] + amounts[head] * square[head]);
            lane.square_norm = from_fn(|head| lane.square_norm[head] + growth(head));
        }
        rows.add(&mut lane.cells, row, amounts);
        lane.lags[row] = from_fn(|head| lane.lags[row][head] + lane.clock[head] * amounts[head]);
    }

    #[inline(always)]
    fn shrink(&mut self, fractions: [f64; N]) {
        self.rescale(from_fn(|head| 1.0 - self.rate * fractions[head]));
    }
}
