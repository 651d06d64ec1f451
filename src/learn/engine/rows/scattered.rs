//! Any other sparse features. A state lists the columns that either head uses, with both heads' values.
//!
//! A slab has a slot of weights for each column, and then a lag for each state.

use std::sync::Arc;

use wide::f64x2;

use super::{Arrangement, Layout, Rows, state_numbers, weight_positions};
use crate::learn::engine::slab::{HEADER, Place, Slab, Slot};
use crate::mdp::Features;

const FIXED_NANOSECONDS: f64 = 6.0;
const NANOSECONDS_PER_ENTRY: f64 = 1.5;

pub(crate) struct Scattered {
    /// By state.
    entries: Vec<Vec<Entry>>,
    first_lag: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    slot: Slot,
    values: f64x2,
}

/// The columns of the first head's row, and then those that only the second head's has.
fn merged(first: &[(usize, f64)], second: &[(usize, f64)]) -> Vec<Entry> {
    let only_in_second = second
        .iter()
        .filter(|&&(column, _)| value_at(first, column) == 0.0);
    let entry = |&(column, _): &(usize, f64)| Entry {
        slot: Slot::new(HEADER + column),
        values: f64x2::from_array([value_at(first, column), value_at(second, column)]),
    };
    first.iter().chain(only_in_second).map(entry).collect()
}

fn value_at(row: &[(usize, f64)], column: usize) -> f64 {
    row.binary_search_by_key(&column, |&(column, _)| column)
        .map_or(0.0, |index| row[index].1)
}

impl Scattered {
    /// # Safety
    /// The slab must have the layout that `self` was made with.
    #[inline(always)]
    unsafe fn dot(&self, slab: &mut Slab, state: u32) -> f64x2 {
        let mut sum = f64x2::ZERO;
        for entry in &self.entries[state as usize] {
            // SAFETY: The caller promises a slab that has a slot for each column.
            sum += unsafe { *slab.at(entry.slot.place()) } * entry.values;
        }
        sum
    }
}

// SAFETY: The methods touch only the entries' slots. A column is below its table's width, so its slot is before the
// first lag.
unsafe impl Rows for Scattered {
    /// The state.
    type FeatureRow = u32;

    fn arrange(heads: &[Arc<Features>]) -> Arrangement<Self> {
        let first = &heads[0].table;
        let second = &heads[heads.len() - 1].table;
        let states = first.height();
        let entries: Vec<Vec<Entry>> = (0..states)
            .map(|state| merged(first.row(state), second.row(state)))
            .collect();
        let entries_per_row = entries.iter().map(Vec::len).sum::<usize>() as f64 / states as f64;
        let first_lag = HEADER + first.width().max(second.width());
        Arrangement {
            features: Self { entries, first_lag },
            rows: state_numbers(states),
            layout: Layout {
                weights: weight_positions(heads, |head, column| 2 * column + head),
                slots: first_lag + states,
                nanoseconds: FIXED_NANOSECONDS + NANOSECONDS_PER_ENTRY * entries_per_row,
            },
        }
    }

    #[inline(always)]
    fn lag(&self, state: u32) -> Place {
        Place::of(self.first_lag + state as usize)
    }

    #[inline(always)]
    unsafe fn dots(&self, slab: &mut Slab, here: u32, next: u32) -> (f64x2, f64x2) {
        // SAFETY: The caller gives a slab of this layout.
        unsafe { (self.dot(slab, here), self.dot(slab, next)) }
    }

    #[inline(always)]
    unsafe fn add(&self, slab: &mut Slab, state: u32, amounts: f64x2) {
        for entry in &self.entries[state as usize] {
            // SAFETY: The caller gives a slab of this layout, which has a slot for each column.
            unsafe { *slab.at(entry.slot.place()) += amounts * entry.values };
        }
    }
}
