//! Every outcome of a task, packed for one representation of features.
//!
//! This is where unchecked access becomes safe. Only a [`Table`] makes a [`Visit`], and it always pairs rows from its
//! own arrangement with a slab of that arrangement's size.

#![allow(unsafe_code)]

use std::mem;

use wide::f64x2;

use super::rows::{Arrangement, Layout, Rows};
use super::slab::{CLOCK, HEADER, Place, SCALE, SQUARE_NORM, Slab, Slot};
use super::{FeatureRow, Sample, Stepper};
use crate::learn::Block;

/// How many of the latest [`Factors`] are searched for a match. Nearby outcomes tend to share theirs.
const FACTORS_SEARCHED: usize = 8;

/// A [`Sample`] as the inner loop reads it.
#[derive(Clone, Copy)]
struct Packed<R> {
    here: R,
    next: R,
    /// A position in [`Table::factors`].
    factors: u32,
    reward: f64,
}

// With tabular features a sample takes 16 bytes, so that a large model stays in the cache.
const _: () = assert!(size_of::<Packed<Slot<u16>>>() == 16);

/// The part of a sample that many have in common. On-policy there are only two of these.
#[derive(Clone, Copy, PartialEq)]
struct Factors {
    discount: f64,
    rho: f64,
}

/// A slot that holds a lag, with one of the states whose features it multiplies.
pub(crate) struct Lag {
    pub slot: usize,
    pub state: usize,
}

pub(crate) struct Table<F: Rows> {
    features: F,
    layout: Layout,
    /// By outcome.
    samples: Vec<Packed<F::FeatureRow>>,
    factors: Vec<Factors>,
    lags: Vec<Lag>,
    /// By the slot of a row's lag: each head's ‖φ‖².
    square_norms: Vec<f64x2>,
}

impl<F: Rows> Table<F> {
    pub(crate) fn new(stepper: &Stepper) -> Self {
        let Arrangement {
            features,
            rows,
            layout,
        } = F::arrange(&stepper.heads);
        let lag_slots: Vec<usize> = rows.iter().map(|&row| features.lag(row).index()).collect();
        // `Visit` relies on these two.
        assert!(layout.slots >= HEADER);
        assert!(lag_slots.iter().all(|&slot| slot < layout.slots));

        let (samples, factors) = pack(&stepper.samples, &rows);
        let lags = distinct_lags(stepper, &lag_slots, layout.slots);
        Self {
            square_norms: square_norms(stepper, &lags, layout.slots),
            features,
            layout,
            samples,
            factors,
            lags,
        }
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Each lag, once.
    pub(crate) fn lags(&self) -> &[Lag] {
        &self.lags
    }

    /// Each lane's visit at one step. `slabs` has a slab for each block, end to end.
    #[inline(always)]
    pub(crate) fn visits<'a>(
        &'a self,
        mut slabs: &'a mut [f64x2],
        blocks: &'a [Block],
        step: usize,
    ) -> impl ExactSizeIterator<Item = Visit<'a, F>> {
        let slots = self.layout.slots;
        assert!(blocks.len().checked_mul(slots) == Some(slabs.len()));
        // Zipping the blocks with `chunks_exact_mut` would add a counter to the inner loop.
        blocks.iter().map(move |block| {
            debug_assert!(slots <= slabs.len());
            // SAFETY: This runs at most once for each block, and the assertion above found a slab for each.
            let (slab, later) = unsafe { mem::take(&mut slabs).split_at_mut_unchecked(slots) };
            slabs = later;
            Visit {
                table: self,
                slab: Slab::new(slab),
                packed: self.samples[block[step] as usize],
            }
        })
    }
}

fn pack<R: Copy>(samples: &[Sample], rows: &[R]) -> (Vec<Packed<R>>, Vec<Factors>) {
    let mut factors = Vec::new();
    let packed = samples.iter().map(|sample| {
        let (here, next) = sample.states();
        Packed {
            here: rows[here],
            next: rows[next],
            factors: find_or_push(&mut factors, sample),
            reward: sample.reward,
        }
    });
    (packed.collect(), factors)
}

/// The position of the sample's factors in `list`.
fn find_or_push(list: &mut Vec<Factors>, sample: &Sample) -> u32 {
    let factors = Factors {
        discount: sample.discount,
        rho: sample.rho,
    };
    let mut latest = list.len().saturating_sub(FACTORS_SEARCHED)..list.len();
    let position = latest.find(|&i| list[i] == factors).unwrap_or_else(|| {
        list.push(factors);
        list.len() - 1
    });
    u32::try_from(position).expect("a model has fewer than 2³² outcomes")
}

fn distinct_lags(stepper: &Stepper, slot_by_state: &[usize], slots: usize) -> Vec<Lag> {
    let mut lags = Vec::new();
    let mut is_listed = vec![false; slots];
    for (state, &slot) in slot_by_state.iter().enumerate() {
        if stepper.has_features(state) && !is_listed[slot] {
            is_listed[slot] = true;
            lags.push(Lag { slot, state });
        }
    }
    lags
}

fn square_norms(stepper: &Stepper, lags: &[Lag], slots: usize) -> Vec<f64x2> {
    let mut norms = vec![f64x2::ZERO; slots];
    for lag in lags {
        for (head, features) in stepper.heads.iter().enumerate() {
            norms[lag.slot].as_mut_array()[head] = features.square_norm(lag.state);
        }
    }
    norms
}

/// One lane's slab, with the sample that it is about to learn from. The slab holds x, the weights without their scale.
pub(crate) struct Visit<'a, F: Rows> {
    table: &'a Table<F>,
    slab: Slab<'a>,
    packed: Packed<F::FeatureRow>,
}

impl<F: Rows> Visit<'_, F> {
    #[inline(always)]
    pub(crate) fn sample(&self) -> Sample {
        let position = self.packed.factors as usize;
        debug_assert!(position < self.table.factors.len());
        // SAFETY: `pack` took the position from this list, which has not changed since.
        let factors = unsafe { self.table.factors.get_unchecked(position) };
        Sample {
            here: FeatureRow::HERE,
            next: FeatureRow::NEXT,
            reward: self.packed.reward,
            discount: factors.discount,
            rho: factors.rho,
        }
    }

    /// Each head's xᵀφ, and its xᵀφ′.
    #[inline(always)]
    pub(crate) fn dots(&mut self) -> (f64x2, f64x2) {
        let Packed { here, next, .. } = self.packed;
        // SAFETY: The rows are the table's own, and `visits` cut the slab to its layout.
        unsafe { self.table.features.dots(&mut self.slab, here, next) }
    }

    /// Each head's xᵀφ(row).
    #[inline(always)]
    pub(crate) fn dot(&mut self, row: FeatureRow) -> f64x2 {
        let row = self.resolve(row);
        // SAFETY: The row is the table's own, and `visits` cut the slab to its layout.
        let (dot, _) = unsafe { self.table.features.dots(&mut self.slab, row, row) };
        dot
    }

    /// x += amount · φ(row), for each head.
    #[inline(always)]
    pub(crate) fn add(&mut self, row: FeatureRow, amounts: f64x2) {
        let row = self.resolve(row);
        // SAFETY: The row is the table's own, and `visits` cut the slab to its layout.
        unsafe { self.table.features.add(&mut self.slab, row, amounts) }
    }

    /// Each head's ‖φ(row)‖².
    #[inline(always)]
    pub(crate) fn row_square_norm(&self, row: FeatureRow) -> f64x2 {
        self.table.square_norms[self.table.features.lag(self.resolve(row)).index()]
    }

    #[inline(always)]
    pub(crate) fn lag(&mut self, row: FeatureRow) -> &mut f64x2 {
        let place = self.table.features.lag(self.resolve(row));
        // SAFETY: `Table::new` checked that every row's lag lies within the layout, which the slab was cut to.
        unsafe { self.slab.at(place) }
    }

    #[inline(always)]
    pub(crate) fn scale(&mut self) -> &mut f64x2 {
        self.header::<SCALE>()
    }

    #[inline(always)]
    pub(crate) fn clock(&mut self) -> &mut f64x2 {
        self.header::<CLOCK>()
    }

    /// Each head's ‖x‖².
    #[inline(always)]
    pub(crate) fn square_norm(&mut self) -> &mut f64x2 {
        self.header::<SQUARE_NORM>()
    }

    #[inline(always)]
    fn header<const SLOT: usize>(&mut self) -> &mut f64x2 {
        const { assert!(SLOT < HEADER) };
        // SAFETY: `Table::new` checked that the layout, which the slab was cut to, has a whole header.
        unsafe { self.slab.at(Place::of(SLOT)) }
    }

    #[inline(always)]
    fn resolve(&self, row: FeatureRow) -> F::FeatureRow {
        if row.is_here() {
            self.packed.here
        } else {
            self.packed.next
        }
    }
}
