//! The weights of a few trials, kept the way a [`Kernel`] wants them.

use std::sync::Arc;

use bytemuck::cast_slice_mut;
use wide::f64x2;

use super::kernel::{Kernel, LEAST_SCALE};
use super::slab::{CLOCK, SCALE, SQUARE_NORM};
use super::{Estimator, Method, Stepper};
use crate::learn::{BLOCK, Block};
use crate::random::Generator;
use crate::simd::both;

pub struct Compiled {
    kernel: Box<dyn Kernel>,
    stepper: Arc<Stepper>,
    rescales: bool,
    /// Each lag's slot, with one of the states that it serves.
    lags: Vec<(usize, usize)>,
}

impl Compiled {
    pub fn new(kernel: Box<dyn Kernel>, stepper: Arc<Stepper>, rescales: bool) -> Self {
        let (layout, mut lags) = (kernel.layout(), Vec::new());
        let mut is_listed = vec![false; layout.slots];
        for (state, &slot) in layout.lags.iter().enumerate() {
            if stepper.has_features(state) && !std::mem::replace(&mut is_listed[slot], true) {
                lags.push((slot, state));
            }
        }
        Self {
            kernel,
            stepper,
            rescales,
            lags,
        }
    }
}

impl Method for Compiled {
    fn start(self: Arc<Self>, streams: &[Generator], averaged: bool) -> Box<dyn Estimator> {
        let lanes = streams.len();
        let zeros = vec![vec![0.0; self.stepper.width()]; lanes];
        let slabs = vec![f64x2::ZERO; lanes * self.kernel.layout().slots];
        Box::new(Lanes {
            compiled: self,
            slabs,
            weights: zeros.clone(),
            totals: zeros,
            averaged,
        })
    }

    fn nanoseconds_per_step(&self) -> f64 {
        self.kernel.layout().nanoseconds + if self.rescales { 3.0 } else { 0.0 }
    }

    fn numbers(&self) -> usize {
        2 * (self.kernel.layout().slots + self.stepper.width())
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
        let slots = self.compiled.kernel.layout().slots;
        &mut self.slabs[lane * slots..][..slots]
    }

    /// Moves the lags into the total, and the scale into the weights.
    fn flush_lane(&mut self, lane: usize) {
        let Compiled {
            kernel,
            stepper,
            lags,
            ..
        } = &*self.compiled;
        let layout = kernel.layout();
        let slab: &mut [f64] =
            cast_slice_mut(&mut self.slabs[lane * layout.slots..][..layout.slots]);
        let mut first = 0;
        for (head, (features, positions)) in stepper.heads.iter().zip(&layout.weights).enumerate() {
            let (weights, total) = (
                &mut self.weights[lane][first..],
                &mut self.totals[lane][first..],
            );
            let (clock, scale, mut square_norm) =
                (slab[2 * CLOCK + head], slab[2 * SCALE + head], 0.0);
            for ((&position, weight), total) in positions.iter().zip(weights).zip(&mut *total) {
                *total += clock * slab[position];
                *weight = scale * slab[position];
                slab[position] = *weight;
                square_norm += *weight * *weight;
            }
            for &(slot, state) in lags {
                let lag = slab[2 * slot + head];
                if lag != 0.0 {
                    slab[2 * slot + head] = 0.0;
                    features.table.add_row(state, -lag, total);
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
            .kernel
            .layout()
            .weights
            .iter()
            .flatten()
            .zip(weights)
            .for_each(|(&position, &weight)| numbers[position] = weight);
        self.flush_lane(lane);
    }

    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64; BLOCK]>) {
        let (compiled, mut step) = (self.compiled.clone(), 0);
        if rates.is_none() && !compiled.rescales {
            let clock = self.slabs[CLOCK].to_array()[0];
            compiled
                .kernel
                .learn_unscaled(&mut self.slabs, blocks, count, clock, self.averaged);
            let slabs = self.slabs.chunks_exact_mut(compiled.kernel.layout().slots);
            return slabs.for_each(|slab| slab[CLOCK] = both(clock + count as f64));
        }
        while step < count {
            step = compiled.kernel.learn_scaled(
                &mut self.slabs,
                blocks,
                step..count,
                rates.unwrap_or(&[1.0; BLOCK]),
            );
            for lane in 0..blocks.len() {
                if self.slab(lane)[SCALE]
                    .to_array()
                    .iter()
                    .any(|&scale| scale < LEAST_SCALE)
                {
                    self.flush_lane(lane);
                }
            }
        }
    }

    fn flush(&mut self) {
        (0..self.weights.len()).for_each(|lane| self.flush_lane(lane));
    }

    fn weights(&self, lane: usize) -> &[f64] {
        &self.weights[lane]
    }

    fn total(&self, lane: usize) -> &[f64] {
        &self.totals[lane]
    }
}
