//! Features of which at most two are non-zero in any state, as with Baird's or with interpolation.
//!
//! A slab has a slot of weights for each column, a spare slot, and then a lag for each state. A row carries its
//! entries itself, padded to two.

use std::marker::PhantomData;
use std::sync::Arc;

use wide::f64x2;

use super::{Arrangement, Layout, Rows, weight_positions};
use crate::learn::engine::slab::{HEADER, Offset, Place, Slab, Slot};
use crate::mdp::Features;

const NANOSECONDS: f64 = 5.0;

pub(crate) struct Narrow<O>(PhantomData<O>);

/// The fields are separate because an array of two slots is loaded as one integer, which then has to be taken apart.
#[derive(Clone, Copy)]
pub(crate) struct TwoEntries<O> {
    first_value: f64,
    second_value: f64,
    first_slot: Slot<O>,
    second_slot: Slot<O>,
    lag: Slot<O>,
}

pub(crate) fn fits(features: &Features) -> bool {
    features.table.rows().all(|row| row.len() <= 2)
}

/// The size of a slab for these features.
pub(crate) fn slots(features: &Features) -> usize {
    first_lag(features) + features.table.height()
}

fn first_lag(features: &Features) -> usize {
    HEADER + features.width() + 1
}

impl<O: Offset> TwoEntries<O> {
    fn of_state(features: &Features, state: usize) -> Self {
        // Padding points at the spare slot, so that it never waits for a write to a real weight.
        let padding = (features.width(), 0.0);
        let row = features.table.row(state);
        let (first_column, first_value) = row.first().copied().unwrap_or(padding);
        let (second_column, second_value) = row.get(1).copied().unwrap_or(padding);
        Self {
            first_value,
            second_value,
            first_slot: Slot::new(HEADER + first_column),
            second_slot: Slot::new(HEADER + second_column),
            lag: Slot::new(first_lag(features) + state),
        }
    }

    /// # Safety
    /// The slab must have the layout that this row was made for.
    #[inline(always)]
    unsafe fn dot(self, slab: &mut Slab) -> f64x2 {
        // SAFETY: The caller promises a slab that has this row's slots.
        unsafe {
            *slab.at(self.first_slot.place()) * f64x2::splat(self.first_value)
                + *slab.at(self.second_slot.place()) * f64x2::splat(self.second_value)
        }
    }
}

// SAFETY: The methods touch only a row's two slots. Those are at most `HEADER + width`, which is before the first lag.
unsafe impl<O: Offset> Rows for Narrow<O> {
    type FeatureRow = TwoEntries<O>;

    fn arrange(heads: &[Arc<Features>]) -> Arrangement<Self> {
        let features = &heads[0];
        Arrangement {
            features: Self(PhantomData),
            rows: (0..features.table.height())
                .map(|state| TwoEntries::of_state(features, state))
                .collect(),
            layout: Layout {
                weights: weight_positions(heads, |head, column| 2 * column + head),
                slots: slots(features),
                nanoseconds: NANOSECONDS,
            },
        }
    }

    #[inline(always)]
    fn lag(&self, row: Self::FeatureRow) -> Place {
        row.lag.place()
    }

    #[inline(always)]
    unsafe fn dots(
        &self,
        slab: &mut Slab,
        here: Self::FeatureRow,
        next: Self::FeatureRow,
    ) -> (f64x2, f64x2) {
        // SAFETY: The caller gives a slab of the layout that both rows were made for.
        unsafe { (here.dot(slab), next.dot(slab)) }
    }

    #[inline(always)]
    unsafe fn add(&self, slab: &mut Slab, row: Self::FeatureRow, amounts: f64x2) {
        // SAFETY: The caller gives a slab of the layout that the row was made for.
        unsafe {
            *slab.at(row.first_slot.place()) += amounts * f64x2::splat(row.first_value);
            *slab.at(row.second_slot.place()) += amounts * f64x2::splat(row.second_value);
        }
    }
}
