//! Tabular and group features, where each state has a single 1.
//!
//! Each column has two slots side by side, its lag and then its weights, so an update touches one cache line. A row is
//! just the first of those slots.

use std::marker::PhantomData;
use std::sync::Arc;

use wide::f64x2;

use super::{Arrangement, Layout, Rows, weight_positions};
use crate::learn::engine::slab::{HEADER, Offset, Place, Slab, Slot};
use crate::mdp::Features;

const NANOSECONDS: f64 = 3.0;

pub(crate) struct OneHot<O>(PhantomData<O>);

/// The size of a slab for these features.
pub(crate) fn slots(features: &Features) -> usize {
    HEADER + 2 * features.width().max(1)
}

// SAFETY: A row is the slot `HEADER + 2 * column`, and the methods touch only the slot after it. A column is below the
// table's width, or is 0, so `slots` counts both.
unsafe impl<O: Offset> Rows for OneHot<O> {
    type FeatureRow = Slot<O>;

    fn arrange(heads: &[Arc<Features>]) -> Arrangement<Self> {
        let features = &heads[0];
        let row = |entries: &[(usize, f64)]| {
            // An end state has no features, and no sample uses its row.
            let column = entries.first().map_or(0, |&(column, _)| column);
            Slot::new(HEADER + 2 * column)
        };
        Arrangement {
            features: Self(PhantomData),
            rows: features.table.rows().map(row).collect(),
            layout: Layout {
                weights: weight_positions(heads, |head, column| 2 * (2 * column + 1) + head),
                slots: slots(features),
                nanoseconds: NANOSECONDS,
            },
        }
    }

    #[inline(always)]
    fn lag(&self, row: Slot<O>) -> Place {
        row.place()
    }

    #[inline(always)]
    unsafe fn dots(&self, slab: &mut Slab, here: Slot<O>, next: Slot<O>) -> (f64x2, f64x2) {
        // SAFETY: The caller gives a slab of this layout, which has a slot of weights after each row's lag.
        unsafe {
            (
                *slab.at(here.place().following()),
                *slab.at(next.place().following()),
            )
        }
    }

    #[inline(always)]
    unsafe fn add(&self, slab: &mut Slab, row: Slot<O>, amounts: f64x2) {
        // SAFETY: The caller gives a slab of this layout, which has a slot of weights after each row's lag.
        unsafe { *slab.at(row.place().following()) += amounts }
    }
}
