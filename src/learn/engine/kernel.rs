//! The inner loop. Three devices keep an update's cost to its non-zero features:
//!
//! - **A running scale.** The weights are w = scale · x, so shrinking or projecting them changes one number. To
//!   project, ‖x‖² is kept up as x changes.
//! - **A lazy total.** With clock_t = scale₁ + … + scale_t, w₁ + … + w_t = clock_t · x_t − Σ clock_{i−1} Δx_i. Each
//!   Δx_i is a multiple of one feature row, so that sum is kept as one number for each row: its lag.
//! - **Lanes.** Each update waits for the last, so several trials take turns and their waits overlap.

use std::ops::Range;

use wide::f64x2;

use super::change::{Change, Estimates, PerHead};
use super::rows::{Layout, Rows};
use super::table::{Lag, Table, Visit};
use super::{FeatureRow, Rule, Stepper};
use crate::learn::{BLOCK, Block};

/// Below this scale the lazy total would cancel its own digits, so the lane has to be flushed.
pub(crate) const LEAST_SCALE: f64 = 1e-4;
/// The largest fraction that a running scale can shrink by. It cannot follow weights that a step all but erases.
pub(crate) const MOST_SHRINKAGE: f64 = 0.5;

/// Where a kernel stopped.
pub(crate) enum Stop {
    /// Every lane has taken the steps before this one.
    Before { step: usize },
    /// At this step the rule asked to shrink this lane in a way that the kernel cannot follow. Only the lanes before
    /// it have taken the step.
    Refused { step: usize, lane: usize },
}

impl Stop {
    /// Working the lane out from how many come after it spares the inner loop a counter.
    fn refused(step: usize, lanes: usize, later_lanes: usize) -> Self {
        let lane = lanes - later_lanes - 1;
        Self::Refused { step, lane }
    }
}

/// A rule compiled for one representation of features. `slabs` has a slab for each block, end to end.
pub(crate) trait Kernel: Send + Sync {
    fn layout(&self) -> &Layout;

    fn lags(&self) -> &[Lag];

    /// For weights whose scale stays 1, so that a clock just counts steps. It takes the lanes' common `clock`, and
    /// leaves those in the slabs alone.
    fn learn_unscaled(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: Range<usize>,
        clock: f64,
        averaged: bool,
    ) -> Stop;

    /// It stops early after a step that takes a scale below [`LEAST_SCALE`].
    fn learn_scaled(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: Range<usize>,
        rates: &[f64; BLOCK],
    ) -> Stop;
}

pub(crate) struct RuleKernel<R, F: Rows> {
    rule: R,
    radius: Option<f64>,
    table: Table<F>,
}

impl<R: Rule, F: Rows> RuleKernel<R, F> {
    pub(crate) fn new(rule: R, stepper: &Stepper) -> Self {
        Self {
            rule,
            radius: stepper.radius,
            table: Table::new(stepper),
        }
    }

    /// Compiling it with and without `AVERAGED` keeps a test and a register out of the inner loop.
    fn unscaled_steps<const AVERAGED: bool>(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: Range<usize>,
        clock: f64,
    ) -> Stop {
        assert!(steps.end <= BLOCK);
        let rule = self.rule;
        let mut clock = f64x2::splat(clock);
        for step in steps.clone() {
            let mut visits = self.table.visits(slabs, blocks, step);
            while let Some(mut visit) = visits.next() {
                let (here, next) = visit.dots();
                let change = Change::of(&rule, estimates(here, next), &visit.sample(), None);
                if !change.shrinks_by_at_most(0.0) {
                    return Stop::refused(step, blocks.len(), visits.len());
                }
                let clock = AVERAGED.then_some(clock);
                add_unscaled(&mut visit, FeatureRow::HERE, change.here, clock);
                add_unscaled(&mut visit, FeatureRow::NEXT, change.next, clock);
            }
            clock += f64x2::ONE;
        }
        Stop::Before { step: steps.end }
    }

    /// `radius` is used only if `PROJECTED`.
    fn scaled_steps<const PROJECTED: bool>(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: Range<usize>,
        rates: &[f64; BLOCK],
        radius: f64,
    ) -> Stop {
        assert!(steps.end <= BLOCK);
        let rule = self.rule;
        let radius = PROJECTED.then_some(radius);
        for step in steps.clone() {
            let rate = f64x2::splat(rates[step]);
            let mut least_scale = f64x2::ONE;
            let mut visits = self.table.visits(slabs, blocks, step);
            while let Some(mut visit) = visits.next() {
                let scale = *visit.scale();
                let (here, next) = visit.dots();
                let estimates = estimates(here * scale, next * scale);
                let change = Change::of(&rule, estimates, &visit.sample(), None);
                if !change.shrinks_by_at_most(MOST_SHRINKAGE) {
                    return Stop::refused(step, blocks.len(), visits.len());
                }
                least_scale = apply_scaled(&mut visit, change, rate, radius).fast_min(least_scale);
            }
            if least_scale.simd_lt(f64x2::splat(LEAST_SCALE)).any() {
                return Stop::Before { step: step + 1 };
            }
        }
        Stop::Before { step: steps.end }
    }
}

impl<R: Rule, F: Rows> Kernel for RuleKernel<R, F> {
    fn layout(&self) -> &Layout {
        self.table.layout()
    }

    fn lags(&self) -> &[Lag] {
        self.table.lags()
    }

    fn learn_unscaled(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: Range<usize>,
        clock: f64,
        averaged: bool,
    ) -> Stop {
        if averaged {
            self.unscaled_steps::<true>(slabs, blocks, steps, clock)
        } else {
            self.unscaled_steps::<false>(slabs, blocks, steps, clock)
        }
    }

    fn learn_scaled(
        &self,
        slabs: &mut [f64x2],
        blocks: &[Block],
        steps: Range<usize>,
        rates: &[f64; BLOCK],
    ) -> Stop {
        match self.radius {
            Some(radius) => self.scaled_steps::<true>(slabs, blocks, steps, rates, radius),
            None => self.scaled_steps::<false>(slabs, blocks, steps, rates, f64::INFINITY),
        }
    }
}

#[inline(always)]
fn estimates(here: f64x2, next: f64x2) -> Estimates {
    Estimates {
        here: here.to_array(),
        next: next.to_array(),
    }
}

/// Without a `clock`, the lazy total is not kept.
#[inline(always)]
fn add_unscaled<F: Rows>(
    visit: &mut Visit<F>,
    row: FeatureRow,
    amounts: Option<PerHead>,
    clock: Option<f64x2>,
) {
    let Some(amounts) = amounts.map(f64x2::from_array) else {
        return;
    };
    visit.add(row, amounts);
    if let Some(clock) = clock {
        *visit.lag(row) += amounts * clock;
    }
}

/// Makes `rate` times the change, projects onto the ball if there is one, and gives the new scale.
#[inline(always)]
fn apply_scaled<F: Rows>(
    visit: &mut Visit<F>,
    change: Change,
    rate: f64x2,
    radius: Option<f64>,
) -> f64x2 {
    let mut scale = *visit.scale();
    if let Some(fractions) = change.shrink {
        scale *= f64x2::ONE - f64x2::from_array(fractions) * rate;
    }
    let factor = rate / scale;
    add_scaled(
        visit,
        FeatureRow::HERE,
        change.here,
        factor,
        radius.is_some(),
    );
    add_scaled(
        visit,
        FeatureRow::NEXT,
        change.next,
        factor,
        radius.is_some(),
    );
    if let Some(radius) = radius {
        let [first, second] = (scale * scale * *visit.square_norm()).to_array();
        let norm = (first + second).abs().sqrt();
        // At the rim a branch would go either way by chance, which costs more than dividing every time.
        scale *= f64x2::splat(radius / norm).fast_min(f64x2::ONE);
    }
    *visit.scale() = scale;
    *visit.clock() += scale;
    scale
}

/// x += factor · amount · φ(row), keeping up the row's lag and, if asked to, ‖x‖².
#[inline(always)]
fn add_scaled<F: Rows>(
    visit: &mut Visit<F>,
    row: FeatureRow,
    amounts: Option<PerHead>,
    factor: f64x2,
    keeps_norm: bool,
) {
    let Some(amounts) = amounts else {
        return;
    };
    let amounts = f64x2::from_array(amounts) * factor;
    if keeps_norm {
        // ‖x + aφ‖² − ‖x‖² = a (2 xᵀφ + a ‖φ‖²).
        let along = visit.dot(row);
        let growth = amounts * (along + along + amounts * visit.row_square_norm(row));
        *visit.square_norm() += growth;
    }
    visit.add(row, amounts);
    let clock = *visit.clock();
    *visit.lag(row) += amounts * clock;
}
