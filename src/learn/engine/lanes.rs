//! The weights of a few trials, kept the way a [`Kernel`] wants them.

use std::sync::Arc;

use bytemuck::cast_slice_mut;
use wide::f64x2;

use super::kernel::{Kernel, LEAST_SCALE, Packed, Work};
use super::rows::Layout;
use super::slab::{CLOCK, SCALE, SQUARE_NORM};
use super::{Estimator, Method, Row, Stepper};
use crate::learn::{BLOCK, Block};
use crate::random::Generator;

pub struct Compiled {
    kernel: Box<dyn Kernel>,
    layout: Layout,
    stepper: Arc<Stepper>,
    rescales: bool,
    samples: Vec<Packed>,
    factors: Vec<[f64; 2]>,
    /// By row: a state that has it, and each head's ‖φ‖².
    states: Vec<usize>,
    square_norms: Vec<f64x2>,
}

impl Compiled {
    pub fn new(kernel: Box<dyn Kernel>, stepper: Arc<Stepper>, rescales: bool) -> Self {
        let (layout, heads) = (kernel.layout(&stepper.heads), &stepper.heads);
        assert!(layout.rows.iter().all(|&row| row < layout.lags.len()) && layout.lags.len() <= usize::from(u16::MAX));
        assert!(layout.lags.iter().all(|&slot| slot < layout.slots));
        let mut states = vec![0; layout.lags.len()];
        let (mut samples, mut factors) = (Vec::with_capacity(stepper.samples.len()), Vec::new());
        for sample in stepper.samples.iter() {
            let row = |Row(state): Row| layout.rows[state as usize] as u16;
            states[usize::from(row(sample.here))] = sample.here.0 as usize;
            // On-policy there are only two pairs in all, and off-policy two for each action.
            let pair = [sample.discount, sample.rho];
            let index =
                (factors.len().saturating_sub(8)..factors.len()).find(|&i| factors[i] == pair).unwrap_or_else(|| {
                    factors.push(pair);
                    factors.len() - 1
                });
            samples.push(Packed {
                here: row(sample.here),
                next: row(sample.next),
                factors: index as u32,
                reward: sample.reward,
            });
        }
        let square_norm = |&state: &usize| {
            f64x2::from_array([0, 1].map(|head| heads.get(head).map_or(0.0, |f| f.square_norm(state))))
        };
        let square_norms = states.iter().map(square_norm).collect();
        Self { kernel, layout, stepper, rescales, samples, factors, states, square_norms }
    }
}

impl Method for Compiled {
    fn start(self: Arc<Self>, streams: &[Generator], averaged: bool) -> Box<dyn Estimator> {
        let lanes = streams.len();
        let zeros = vec![vec![0.0; self.stepper.width()]; lanes];
        let slabs = vec![f64x2::ZERO; lanes * self.layout.slots];
        Box::new(Lanes { compiled: self, slabs, weights: zeros.clone(), totals: zeros, averaged })
    }

    fn nanoseconds_per_step(&self) -> f64 {
        self.layout.nanoseconds + if self.rescales { 3.0 } else { 0.0 }
    }

    fn numbers(&self) -> usize {
        2 * (self.layout.slots + self.stepper.width())
    }

    fn stepper(&self) -> Option<&Arc<Stepper>> {
        Some(&self.stepper)
    }
}

struct Lanes {
    compiled: Arc<Compiled>,
    slabs: Vec<f64x2>,
    /// By lane, as of when it last settled.
    weights: Vec<Vec<f64>>,
    totals: Vec<Vec<f64>>,
    averaged: bool,
}

impl Lanes {
    fn slab(&mut self, lane: usize) -> &mut [f64x2] {
        let slots = self.compiled.layout.slots;
        &mut self.slabs[lane * slots..][..slots]
    }

    /// Moves the lags into the total, and the scale into the weights.
    fn settle_lane(&mut self, lane: usize) {
        let Compiled { layout, stepper, states, .. } = &*self.compiled;
        let slab: &mut [f64] = cast_slice_mut(&mut self.slabs[lane * layout.slots..][..layout.slots]);
        let mut first = 0;
        for (head, (features, positions)) in stepper.heads.iter().zip(&layout.weights).enumerate() {
            let (weights, total) = (&mut self.weights[lane][first..], &mut self.totals[lane][first..]);
            let (clock, scale, mut square_norm) = (slab[2 * CLOCK + head], slab[2 * SCALE + head], 0.0);
            for ((&position, weight), total) in positions.iter().zip(weights).zip(&mut *total) {
                *total += clock * slab[position];
                *weight = scale * slab[position];
                slab[position] = *weight;
                square_norm += *weight * *weight;
            }
            for (&slot, &state) in layout.lags.iter().zip(states) {
                let lag = slab[2 * slot + head];
                if lag != 0.0 {
                    slab[2 * slot + head] = 0.0;
                    features.table.row(state).iter().for_each(|&(column, x)| total[column] -= lag * x);
                }
            }
            slab[2 * SQUARE_NORM + head] = square_norm;
            first += positions.len();
        }
        let slab = self.slab(lane);
        (slab[CLOCK], slab[SCALE]) = (f64x2::ZERO, f64x2::ONE);
    }
}

impl Estimator for Lanes {
    fn restart(&mut self, lane: usize, weights: &[f64]) {
        let compiled = self.compiled.clone();
        self.totals[lane].fill(0.0);
        let slab = self.slab(lane);
        slab.fill(f64x2::ZERO);
        slab[SCALE] = f64x2::ONE;
        let numbers: &mut [f64] = cast_slice_mut(slab);
        compiled
            .layout
            .weights
            .iter()
            .flatten()
            .zip(weights)
            .for_each(|(&position, &weight)| numbers[position] = weight);
        self.settle_lane(lane);
    }

    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64; BLOCK]>) {
        assert!(blocks.len() == self.weights.len() && count <= BLOCK);
        let (compiled, lanes, mut step) = (self.compiled.clone(), 0..blocks.len(), 0);
        let Compiled { kernel, samples, factors, square_norms, rescales, .. } = &*compiled;
        while step < count {
            let clock = self.slabs[CLOCK].to_array()[0];
            let work = Work { slabs: &mut self.slabs, blocks, steps: step..count, samples, factors, square_norms };
            // Safety: `Compiled::new` made the tables for this kernel's layout, and there is a slab for each block.
            if rates.is_none() && !rescales {
                unsafe { kernel.learn_unscaled(work, clock, self.averaged) };
                return lanes.for_each(|lane| self.slab(lane)[CLOCK] = f64x2::splat(clock + count as f64));
            }
            step = unsafe { kernel.learn_scaled(work, rates.unwrap_or(&[1.0; BLOCK])) };
            for lane in lanes.clone() {
                if self.slab(lane)[SCALE].to_array().iter().any(|&scale| scale < LEAST_SCALE) {
                    self.settle_lane(lane);
                }
            }
        }
    }

    fn settle(&mut self) {
        (0..self.weights.len()).for_each(|lane| self.settle_lane(lane));
    }

    fn weights(&self, lane: usize) -> &[f64] {
        &self.weights[lane]
    }

    fn total(&self, lane: usize) -> &[f64] {
        &self.totals[lane]
    }
}
