//! The inner loop. Three devices keep an update's cost to its non-zero features:
//!
//! - **A running scale.** The weights are w = scale · x, so shrinking or projecting them changes one number.
//! - **A lazy total.** With clock_t = scale₁ + … + scale_t, w₁ + … + w_t = clock_t · x_t − Σ clock_{i−1} Δx_i. Each
//!   Δx_i is a multiple of one feature row, so that sum is kept as one number for each row: its lag.
//! - **Lanes.** Each update waits for the last, so several trials take turns and their waits overlap.

use std::ops::Range;
use std::sync::Arc;

use wide::f64x2;

use super::rows::{Layout, Rows, View};
use super::slab::{CLOCK, SCALE, SQUARE_NORM, Slab};
use super::{Row, Rule, Sample, Weights};
use crate::learn::{BLOCK, Block};
use crate::model::Features;

/// Below this scale the lazy total would cancel its own digits, so the lane has to settle.
pub const LEAST_SCALE: f64 = 1e-4;

/// A [`Sample`] in half the bytes, since a large model's must stay in the cache.
#[derive(Clone, Copy)]
pub struct Packed {
    pub here: u16,
    pub next: u16,
    /// Which of [`Work::factors`] is its discount and ρ.
    pub factors: u32,
    pub reward: f64,
}

pub struct Work<'a> {
    /// A slab for each block, end to end.
    pub slabs: &'a mut [f64x2],
    pub blocks: &'a [Block],
    pub steps: Range<usize>,
    /// By outcome.
    pub samples: &'a [Packed],
    pub factors: &'a [[f64; 2]],
    /// By row: each head's ‖φ‖².
    pub square_norms: &'a [f64x2],
}

/// A rule compiled for one representation of features.
///
/// # Safety
/// The work's slabs, samples and norms must fit the kernel's layout, and each sample's factors must exist.
pub trait Kernel: Send + Sync {
    fn layout(&self, heads: &[Arc<Features>]) -> Layout;
    /// For weights that are never shrunk, so that a clock just counts steps. It leaves the slabs' clocks alone.
    unsafe fn learn_unscaled(&self, work: Work, clock: f64, averaged: bool);
    /// Stops after a step that takes a scale too low, and gives the number of the next.
    unsafe fn learn_scaled(&self, work: Work, rates: &[f64; BLOCK]) -> usize;
}

#[inline(always)]
unsafe fn sample(samples: &[Packed], factors: &[[f64; 2]], outcome: u32) -> Sample {
    let Packed { here, next, factors: index, reward } = samples[outcome as usize];
    let [discount, rho] = unsafe { *factors.get_unchecked(index as usize) };
    Sample { here: Row(here.into()), next: Row(next.into()), reward, discount, rho }
}

impl<R: Rule, F: Rows> Kernel for (R, F) {
    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        self.1.layout(heads)
    }

    unsafe fn learn_unscaled(&self, work: Work, mut clock: f64, averaged: bool) {
        let Work { slabs, blocks, steps, samples, factors, .. } = work;
        let (rule, rows, stride) = (self.0, self.1.view(), slabs.len() / blocks.len());
        let first = Slab::new(slabs);
        for step in steps.start..steps.end.min(BLOCK) {
            let mut slab = first;
            for block in blocks {
                rule.update(&mut Unscaled { rows, slab, clock, averaged }, &unsafe {
                    sample(samples, factors, block[step])
                });
                slab = slab.offset(stride);
            }
            clock += 1.0;
        }
    }

    unsafe fn learn_scaled(&self, work: Work, rates: &[f64; BLOCK]) -> usize {
        let Work { slabs, blocks, steps, samples, factors, square_norms } = work;
        let (rule, rows, stride) = (self.0, self.1.view(), slabs.len() / blocks.len());
        let (first, radius) = (Slab::new(slabs), rule.radius());
        for step in steps.start..steps.end.min(BLOCK) {
            let (mut slab, mut least) = (first, f64x2::ONE);
            for block in blocks {
                let scale = unsafe { slab.get(SCALE) };
                let square_norms = radius.and(Some(square_norms));
                let mut weights = Scaled { rows, slab, scale, rate: rates[step], square_norms };
                rule.update(&mut weights, &unsafe { sample(samples, factors, block[step]) });
                let scale = radius.map_or(weights.scale, |radius| weights.projected_scale(radius));
                unsafe {
                    slab.set(SCALE, scale);
                    slab.add(CLOCK, scale);
                }
                (slab, least) = (slab.offset(stride), scale.fast_min(least));
            }
            if least.simd_lt(f64x2::splat(LEAST_SCALE)).any() {
                return step + 1;
            }
        }
        steps.end
    }
}

// In both kinds of weights below, rows come from the work's samples and the slab is one of its own.

struct Unscaled<'a, V> {
    rows: V,
    slab: Slab<'a>,
    clock: f64,
    averaged: bool,
}

impl<V: View> Weights for Unscaled<'_, V> {
    #[inline(always)]
    fn read(&self, sample: &Sample) -> ([f64; 2], [f64; 2]) {
        let (here, next) = unsafe { self.rows.dots(self.slab, sample.here.0 as usize, sample.next.0 as usize) };
        (here.to_array(), next.to_array())
    }

    #[inline(always)]
    fn add(&mut self, Row(row): Row, amounts: [f64; 2]) {
        let (row, amounts) = (row as usize, f64x2::from_array(amounts));
        unsafe { self.rows.add(self.slab, row, amounts) };
        if self.averaged {
            unsafe { self.slab.add(self.rows.lag(row), amounts * self.clock) };
        }
    }

    #[inline(always)]
    fn shrink(&mut self, fractions: [f64; 2]) {
        debug_assert_eq!(fractions, [0.0; 2], "a rule that shrinks must say so");
    }
}

struct Scaled<'a, V> {
    rows: V,
    slab: Slab<'a>,
    scale: f64x2,
    /// Multiplies the step size.
    rate: f64,
    /// Given only where ‖x‖² has to be kept up.
    square_norms: Option<&'a [f64x2]>,
}

impl<V> Scaled<'_, V> {
    #[inline(always)]
    fn projected_scale(&self, radius: f64) -> f64x2 {
        let [first, second] = (self.scale * self.scale * unsafe { self.slab.get(SQUARE_NORM) }).to_array();
        if first + second > radius * radius { self.scale * (radius / (first + second).sqrt()) } else { self.scale }
    }
}

impl<V: View> Weights for Scaled<'_, V> {
    #[inline(always)]
    fn read(&self, sample: &Sample) -> ([f64; 2], [f64; 2]) {
        let (here, next) = unsafe { self.rows.dots(self.slab, sample.here.0 as usize, sample.next.0 as usize) };
        ((here * self.scale).to_array(), (next * self.scale).to_array())
    }

    #[inline(always)]
    fn add(&mut self, Row(row): Row, amounts: [f64; 2]) {
        let (rows, slab, row) = (self.rows, self.slab, row as usize);
        let amounts = f64x2::from_array(amounts) * (f64x2::splat(self.rate) / self.scale);
        unsafe {
            if let Some(square_norms) = self.square_norms {
                let along = rows.dots(slab, row, row).0;
                slab.add(SQUARE_NORM, amounts * (along + along + amounts * square_norms[row]));
            }
            rows.add(slab, row, amounts);
            slab.add(rows.lag(row), amounts * slab.get(CLOCK));
        }
    }

    #[inline(always)]
    fn shrink(&mut self, fractions: [f64; 2]) {
        self.scale *= f64x2::ONE - f64x2::from_array(fractions) * self.rate;
    }
}
