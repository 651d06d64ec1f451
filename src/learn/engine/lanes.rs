//! The weights of a few trials, kept the way a [`Kernel`] wants them.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::cast_slice_mut;
use wide::f64x2;

use super::kernel::{Kernel, LEAST_SCALE, Stop};
use super::slab::{CLOCK, SCALE, SQUARE_NORM};
use super::{Estimator, Method, Stepper};
use crate::learn::{BLOCK, Block};
use crate::linalg::add_scaled;
use crate::random::Generator;

/// What a running scale adds to the cost of a step, roughly.
const NANOSECONDS_TO_RESCALE: f64 = 3.0;
/// The rates of a step size that does not decay.
static CONSTANT_RATES: [f64; BLOCK] = [1.0; BLOCK];

/// A rule with its kernel.
pub(crate) struct Compiled {
    kernel: Box<dyn Kernel>,
    stepper: Arc<Stepper>,
    /// Whether the rule is expected to shrink or project the weights.
    rescales: bool,
}

impl Compiled {
    pub(crate) fn new(kernel: Box<dyn Kernel>, stepper: Arc<Stepper>, rescales: bool) -> Self {
        Self {
            kernel,
            stepper,
            rescales,
        }
    }

    fn slots(&self) -> usize {
        self.kernel.layout().slots
    }

    /// Moves a slab's lags into the total and its scale into the weights, and resets its clock.
    fn flush(&self, slab: &mut [f64x2], flushed: &mut Flushed) {
        let mut first = 0;
        for (head, features) in self.stepper.heads.iter().enumerate() {
            let weights = &mut flushed.weights[first..];
            let total = &mut flushed.total[first..];
            self.flush_weights(head, slab, weights, total);
            for lag in self.kernel.lags() {
                let amount = &mut slab[lag.slot].as_mut_array()[head];
                if *amount != 0.0 {
                    features.table.add_row(lag.state, -*amount, total);
                    *amount = 0.0;
                }
            }
            first += features.width();
        }
        slab[CLOCK] = f64x2::ZERO;
        slab[SCALE] = f64x2::ONE;
    }

    /// Adds clock · x to one head's total, and multiplies its x by the scale.
    fn flush_weights(
        &self,
        head: usize,
        slab: &mut [f64x2],
        weights: &mut [f64],
        total: &mut [f64],
    ) {
        let clock = slab[CLOCK].to_array()[head];
        let scale = slab[SCALE].to_array()[head];
        let numbers: &mut [f64] = cast_slice_mut(slab);
        let positions = &self.kernel.layout().weights[head];
        let mut square_norm = 0.0;
        for ((&position, weight), total) in positions.iter().zip(weights).zip(total) {
            let x = &mut numbers[position];
            *total += clock * *x;
            *x *= scale;
            *weight = *x;
            square_norm += *x * *x;
        }
        slab[SQUARE_NORM].as_mut_array()[head] = square_norm;
    }
}

impl Method for Compiled {
    fn start(self: Arc<Self>, streams: &[Generator], averaged: bool) -> Box<dyn Estimator> {
        let zeros = Flushed {
            weights: vec![0.0; self.stepper.width()],
            total: vec![0.0; self.stepper.width()],
        };
        Box::new(Lanes {
            slabs: vec![f64x2::ZERO; streams.len() * self.slots()],
            flushed: vec![zeros; streams.len()],
            compiled: self,
            averaged,
        })
    }

    fn nanoseconds_per_step(&self) -> f64 {
        let unscaled = self.kernel.layout().nanoseconds;
        if self.rescales {
            unscaled + NANOSECONDS_TO_RESCALE
        } else {
            unscaled
        }
    }

    fn numbers(&self) -> usize {
        2 * (self.slots() + self.stepper.width())
    }

    fn stepper(&self) -> Option<&Arc<Stepper>> {
        Some(&self.stepper)
    }
}

/// A lane's vectors as of its last flush.
#[derive(Clone)]
struct Flushed {
    weights: Vec<f64>,
    total: Vec<f64>,
}

struct Lanes {
    compiled: Arc<Compiled>,
    /// A slab for each lane, end to end.
    slabs: Vec<f64x2>,
    /// By lane.
    flushed: Vec<Flushed>,
    averaged: bool,
}

impl Lanes {
    fn count(&self) -> usize {
        self.flushed.len()
    }

    /// Where a lane's slab lies in `slabs`.
    fn slots_of(&self, lane: usize) -> Range<usize> {
        let slots = self.compiled.slots();
        lane * slots..(lane + 1) * slots
    }

    fn flush_lane(&mut self, lane: usize) {
        let slots = self.slots_of(lane);
        self.compiled
            .flush(&mut self.slabs[slots], &mut self.flushed[lane]);
    }

    /// Replaces a lane's slab by one that holds these weights, with zeros for any not given.
    fn set_weights(&mut self, lane: usize, weights: &[f64]) {
        let slots = self.slots_of(lane);
        let slab = &mut self.slabs[slots];
        slab.fill(f64x2::ZERO);
        slab[SCALE] = f64x2::ONE;
        let numbers: &mut [f64] = cast_slice_mut(slab);
        let positions = self.compiled.kernel.layout().weights.iter().flatten();
        for (&position, &weight) in positions.zip(weights) {
            numbers[position] = weight;
        }
        self.flush_lane(lane);
    }

    fn learn_unscaled(&mut self, blocks: &[Block], steps: Range<usize>) -> Stop {
        let first_step = steps.start;
        let [clock, _] = self.slabs[CLOCK].to_array();
        let kernel = &self.compiled.kernel;
        let stop = kernel.learn_unscaled(&mut self.slabs, blocks, steps, clock, self.averaged);
        let slabs = self.slabs.chunks_exact_mut(self.compiled.slots());
        for (index, slab) in slabs.enumerate() {
            let next_step = match stop {
                Stop::Refused { step, lane } if index < lane => step + 1,
                Stop::Refused { step, .. } | Stop::Before { step } => step,
            };
            slab[CLOCK] = f64x2::splat(clock + (next_step - first_step) as f64);
        }
        stop
    }

    fn learn_scaled(
        &mut self,
        blocks: &[Block],
        steps: Range<usize>,
        rates: &[f64; BLOCK],
    ) -> Stop {
        let kernel = &self.compiled.kernel;
        let stop = kernel.learn_scaled(&mut self.slabs, blocks, steps, rates);
        for lane in 0..self.count() {
            let scale = self.slabs[self.slots_of(lane)][SCALE];
            if scale.simd_lt(f64x2::splat(LEAST_SCALE)).any() {
                self.flush_lane(lane);
            }
        }
        stop
    }

    /// Has the plain stepper take a step that the kernel refused, for `first_lane` and those after it.
    #[cold]
    fn finish_step_plainly(&mut self, blocks: &[Block], step: usize, first_lane: usize, rate: f64) {
        self.flush();
        let stepper = self.compiled.stepper.clone();
        for (lane, block) in blocks.iter().enumerate().skip(first_lane) {
            let mut plain = stepper.plain(&self.flushed[lane].weights);
            stepper.apply(block[step] as usize, rate, &mut plain);
            stepper.commit(&mut plain);
            add_scaled(&mut self.flushed[lane].total, 1.0, &plain.weights);
            self.set_weights(lane, &plain.weights);
        }
    }
}

impl Estimator for Lanes {
    fn restart(&mut self, lane: usize, weights: &[f64]) {
        self.flushed[lane].total.fill(0.0);
        self.set_weights(lane, weights);
    }

    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64; BLOCK]>) {
        assert_eq!(blocks.len(), self.count(), "each lane needs a block");
        let is_scaled = self.compiled.rescales || rates.is_some();
        let rates = rates.unwrap_or(&CONSTANT_RATES);
        let mut next_step = 0;
        while next_step < count {
            let stop = if is_scaled {
                self.learn_scaled(blocks, next_step..count, rates)
            } else {
                self.learn_unscaled(blocks, next_step..count)
            };
            next_step = match stop {
                Stop::Before { step } => step,
                Stop::Refused { step, lane } => {
                    self.finish_step_plainly(blocks, step, lane, rates[step]);
                    step + 1
                }
            };
        }
    }

    fn flush(&mut self) {
        for lane in 0..self.count() {
            self.flush_lane(lane);
        }
    }

    fn weights(&self, lane: usize) -> &[f64] {
        &self.flushed[lane].weights
    }

    fn total(&self, lane: usize) -> &[f64] {
        &self.flushed[lane].total
    }
}
