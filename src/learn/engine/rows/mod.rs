//! Representations of features, a file each. They are laid out for the two things that an update does: a dot product
//! with a state's row, and adding a multiple of that row.

#![allow(unsafe_code)]

mod dense;
pub(crate) mod narrow;
pub(crate) mod one_hot;
mod scattered;

use std::sync::Arc;

pub(crate) use dense::Dense;
pub(crate) use narrow::Narrow;
pub(crate) use one_hot::OneHot;
pub(crate) use scattered::Scattered;
use wide::f64x2;

use super::slab::{HEADER, Place, Slab};
use crate::mdp::Features;

/// A representation of features.
///
/// # Safety
/// Given one of the rows that `arrange` returned, and a slab with as many slots as its layout says, `dots` and `add`
/// must stay within the slab.
pub(crate) unsafe trait Rows: Sized + Send + Sync + 'static {
    /// What a sample carries, so that an update finds a state's features with no further look-up.
    type FeatureRow: Copy + Send + Sync;

    fn arrange(heads: &[Arc<Features>]) -> Arrangement<Self>;

    /// The slot of a row's lag. States with the same features may share one.
    fn lag(&self, row: Self::FeatureRow) -> Place;

    /// Each head's dot product with one row, and with another.
    ///
    /// # Safety
    /// The rows must come from the same [`Arrangement`] as `self`, and the slab must have its layout's slots.
    unsafe fn dots(
        &self,
        slab: &mut Slab,
        here: Self::FeatureRow,
        next: Self::FeatureRow,
    ) -> (f64x2, f64x2);

    /// Adds a multiple of the row to each head.
    ///
    /// # Safety
    /// As for `dots`.
    unsafe fn add(&self, slab: &mut Slab, row: Self::FeatureRow, amounts: f64x2);
}

/// Features in one representation.
pub(crate) struct Arrangement<F: Rows> {
    pub features: F,
    /// By state.
    pub rows: Vec<F::FeatureRow>,
    pub layout: Layout,
}

/// Where a representation keeps the weights in a slab.
pub(crate) struct Layout {
    /// By head and column: the weight's position in the slab, counting two numbers to a slot.
    pub weights: Vec<Vec<usize>>,
    /// The size of a slab.
    pub slots: usize,
    /// What one update costs, roughly.
    pub nanoseconds: f64,
}

/// [`Layout::weights`], given the position after the header of each head and column.
fn weight_positions(
    heads: &[Arc<Features>],
    position: impl Fn(usize, usize) -> usize,
) -> Vec<Vec<usize>> {
    let of_head = |head: usize| {
        (0..heads[head].width())
            .map(|column| 2 * HEADER + position(head, column))
            .collect()
    };
    (0..heads.len()).map(of_head).collect()
}

/// The rows of a representation that looks features up by state.
fn state_numbers(states: usize) -> Vec<u32> {
    let states = u32::try_from(states).expect("a model has fewer than 2³² states");
    (0..states).collect()
}
