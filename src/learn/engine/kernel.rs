//! The inner loop. Three devices keep an update's cost to its non-zero features:
//!
//! - **A running scale.** The weights are w = scale · x, so shrinking or projecting them changes one number.
//! - **A lazy total.** With clock_t = scale₁ + … + scale_t, w₁ + … + w_t = clock_t · x_t − Σ clock_{i−1} Δx_i. Each
//!   Δx_i is a multiple of one feature row, so that sum is kept as one number for each row: its lag.
//! - **Lanes.** Each update waits for the last, so several trials take turns and their waits overlap.

use std::ops::Range;

use wide::f64x2;

use super::rows::{Layout, Rows};
use super::slab::{CLOCK, SCALE, SQUARE_NORM, Slab, Slot};
use super::{Row, Rule, Sample, Stepper, Weights};
use crate::learn::{BLOCK, Block};
use crate::simd::both;

/// Below this scale the lazy total would cancel its own digits, so the lane has to settle.
pub const LEAST_SCALE: f64 = 1e-4;

/// A [`Sample`] as the inner loop reads it. With tabular features it takes 16 bytes, so a large model stays in the cache.
#[derive(Clone, Copy)]
struct Packed<R> {
    /// Of φ and φ′.
    rows: [R; 2],
    /// Which of [`Table::factors`] is its discount and ρ.
    factors: u32,
    reward: f64,
}

/// Every outcome, ready for one representation of features.
pub struct Table<F: Rows> {
    features: F,
    layout: Layout,
    samples: Box<[Packed<F::Row>]>,
    factors: Vec<[f64; 2]>,
    /// By the slot of a row's lag: each head's ‖φ‖².
    square_norms: Vec<f64x2>,
}

/// The distinct pairs of discount and ρ, and which one each sample has. On-policy there are only two.
fn factors(samples: &[Sample]) -> (Vec<[f64; 2]>, Vec<u32>) {
    let mut pairs = Vec::new();
    let index = |sample: &Sample| {
        let pair = [sample.discount, sample.rho];
        (pairs.len().saturating_sub(8)..pairs.len())
            .find(|&i| pairs[i] == pair)
            .unwrap_or_else(|| {
                pairs.push(pair);
                pairs.len() - 1
            }) as u32
    };
    let indices = samples.iter().map(index).collect();
    (pairs, indices)
}

fn square_norms(stepper: &Stepper, layout: &Layout) -> Vec<f64x2> {
    let mut norms = vec![f64x2::ZERO; layout.slots];
    for state in (0..layout.lags.len()).filter(|&state| stepper.has_features(state)) {
        let of = |head: usize| {
            stepper
                .heads
                .get(head)
                .map_or(0.0, |features| features.square_norm(state))
        };
        norms[layout.lags[state]] = f64x2::from_array([of(0), of(1)]);
    }
    norms
}

impl<F: Rows> Table<F> {
    pub fn new(features: F, stepper: &Stepper) -> Self {
        let (layout, (factors, indices)) =
            (features.layout(&stepper.heads), factors(&stepper.samples));
        assert!(layout.lags.iter().all(|&slot| slot < layout.slots));
        let row = |Row(state): Row| {
            features.row(
                &stepper.heads,
                state as usize,
                Slot::new(layout.lags[state as usize]),
            )
        };
        let mut samples = Vec::with_capacity(indices.len());
        for (sample, &factors) in stepper.samples.iter().zip(&indices) {
            samples.push(Packed {
                rows: [row(sample.here), row(sample.next)],
                factors,
                reward: sample.reward,
            });
        }
        Self {
            square_norms: square_norms(stepper, &layout),
            features,
            layout,
            samples: samples.into(),
            factors,
        }
    }

    /// The rule sees its two rows as numbers 0 and 1, which the compiler resolves.
    #[inline(always)]
    fn sample(&self, outcome: u32) -> (Sample, [F::Row; 2]) {
        let Packed {
            rows,
            factors,
            reward,
        } = self.samples[outcome as usize];
        // Safety: `new` made the index from this list.
        let [discount, rho] = unsafe { *self.factors.get_unchecked(factors as usize) };
        (
            Sample {
                here: Row(0),
                next: Row(1),
                reward,
                discount,
                rho,
            },
            rows,
        )
    }

    /// The first lane's slab, and the distance to the next. Each has every slot of the layout.
    fn lanes<'a>(&self, slabs: &'a mut [f64x2], blocks: &[Block]) -> (Slab<'a>, usize) {
        assert!(slabs.len() == blocks.len() * self.layout.slots);
        (Slab::new(slabs), self.layout.slots)
    }
}

/// A rule compiled for one representation of features. `slabs` has a slab for each block, end to end.
pub trait Kernel: Send + Sync {
    fn layout(&self) -> &Layout;
    /// For weights that are never shrunk, so that a clock just counts steps. It leaves the slabs' clocks alone.
    fn learn_unscaled(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: usize,
        clock: f64,
        averaged: bool,
    );
    /// Stops after a step that takes a scale too low, and gives the number of the next.
    fn learn_scaled(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: Range<usize>,
        rates: &[f64; BLOCK],
    ) -> usize;
}

impl<R: Rule, F: Rows> Kernel for (R, Table<F>) {
    fn layout(&self) -> &Layout {
        &self.1.layout
    }

    fn learn_unscaled(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: usize,
        clock: f64,
        averaged: bool,
    ) {
        if averaged {
            learn_unscaled::<R, F, true>(self, slabs, blocks, steps, both(clock));
        } else {
            learn_unscaled::<R, F, false>(self, slabs, blocks, steps, both(clock));
        }
    }

    fn learn_scaled(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: Range<usize>,
        rates: &[f64; BLOCK],
    ) -> usize {
        let (rule, table, radius) = (self.0, &self.1, self.0.radius());
        let ((first, stride), square_norms) = (
            table.lanes(slabs, blocks),
            radius.and(Some(&table.square_norms[..])),
        );
        for step in steps.start..steps.end.min(BLOCK) {
            let (mut slab, mut least) = (first, f64x2::ONE);
            for block in blocks {
                let ((sample, rows), scale) =
                    (table.sample(block[step]), unsafe { slab.get(SCALE) });
                let mut weights = Scaled {
                    features: &table.features,
                    rows,
                    slab,
                    scale,
                    rate: both(rates[step]),
                    square_norms,
                };
                rule.update(&mut weights, &sample);
                let scale = match radius {
                    Some(radius) => weights.projected_scale(radius),
                    None => weights.scale,
                };
                unsafe {
                    slab.set(SCALE, scale);
                    slab.add(CLOCK, scale);
                }
                (slab, least) = (slab.offset(stride), scale.fast_min(least));
            }
            if least.simd_lt(both(LEAST_SCALE)).any() {
                return step + 1;
            }
        }
        steps.end
    }
}

/// Compiling it twice keeps a test and a register out of the inner loop.
fn learn_unscaled<R: Rule, F: Rows, const AVERAGED: bool>(
    &(rule, ref table): &(R, Table<F>),
    slabs: &mut [f64x2],
    blocks: &[Block],
    steps: usize,
    mut clock: f64x2,
) {
    let (first, stride) = table.lanes(slabs, blocks);
    for step in 0..steps.min(BLOCK) {
        let mut slab = first;
        for block in blocks {
            let (sample, rows) = table.sample(block[step]);
            rule.update(
                &mut Unscaled {
                    features: &table.features,
                    rows,
                    slab,
                    clock,
                    averaged: AVERAGED,
                },
                &sample,
            );
            slab = slab.offset(stride);
        }
        clock += f64x2::ONE;
    }
}

// In both kinds of weights below, the rows are a table's own and the slab is one that it checked.

struct Unscaled<'a, F: Rows> {
    features: &'a F,
    rows: [F::Row; 2],
    slab: Slab<'a>,
    clock: f64x2,
    averaged: bool,
}

impl<F: Rows> Weights for Unscaled<'_, F> {
    #[inline(always)]
    fn read(&self, _: &Sample) -> ([f64; 2], [f64; 2]) {
        let (here, next) = unsafe { self.features.dots(self.slab, self.rows[0], self.rows[1]) };
        (here.to_array(), next.to_array())
    }

    #[inline(always)]
    fn add(&mut self, Row(row): Row, amounts: [f64; 2]) {
        let (row, amounts) = (self.rows[row as usize], f64x2::from_array(amounts));
        unsafe { self.features.add(self.slab, row, amounts) };
        if self.averaged {
            unsafe { self.slab.at(F::lag(row)).add(0, amounts * self.clock) };
        }
    }

    #[inline(always)]
    fn shrink(&mut self, fractions: [f64; 2]) {
        debug_assert_eq!(fractions, [0.0; 2], "a rule that shrinks must say so");
    }
}

struct Scaled<'a, F: Rows> {
    features: &'a F,
    rows: [F::Row; 2],
    slab: Slab<'a>,
    scale: f64x2,
    /// Multiplies the step size.
    rate: f64x2,
    /// Given only where ‖x‖² has to be kept up.
    square_norms: Option<&'a [f64x2]>,
}

impl<F: Rows> Scaled<'_, F> {
    #[inline(always)]
    fn projected_scale(&self, radius: f64) -> f64x2 {
        let [first, second] =
            (self.scale * self.scale * unsafe { self.slab.get(SQUARE_NORM) }).to_array();
        // At the rim a branch would go either way by chance, which costs more than dividing every time.
        self.scale * both(radius / (first + second).abs().sqrt()).fast_min(f64x2::ONE)
    }
}

impl<F: Rows> Weights for Scaled<'_, F> {
    #[inline(always)]
    fn read(&self, _: &Sample) -> ([f64; 2], [f64; 2]) {
        let (here, next) = unsafe { self.features.dots(self.slab, self.rows[0], self.rows[1]) };
        (
            (here * self.scale).to_array(),
            (next * self.scale).to_array(),
        )
    }

    #[inline(always)]
    fn add(&mut self, Row(row): Row, amounts: [f64; 2]) {
        let (features, slab, row) = (self.features, self.slab, self.rows[row as usize]);
        let amounts = f64x2::from_array(amounts) * (self.rate / self.scale);
        unsafe {
            if let Some(square_norms) = self.square_norms {
                let along = features.dots(slab, row, row).0;
                slab.add(
                    SQUARE_NORM,
                    amounts * (along + along + amounts * square_norms[F::lag(row).index()]),
                );
            }
            features.add(slab, row, amounts);
            slab.at(F::lag(row)).add(0, amounts * slab.get(CLOCK));
        }
    }

    #[inline(always)]
    fn shrink(&mut self, fractions: [f64; 2]) {
        self.scale *= f64x2::ONE - f64x2::from_array(fractions) * self.rate;
    }
}
