//! One trial's numbers, called a slab. It is a run of slots, and a slot holds a number for each head.
//!
//! Release builds access slots without bounds checks, which would be a third of the inner loop's instructions. Debug
//! builds check every access.

#![allow(unsafe_code)]

use std::slice;

use wide::f64x2;

/// The slot of each head's running scale. It and the next two are explained in `kernel`.
pub(crate) const SCALE: usize = 0;
/// The slot of each head's clock.
pub(crate) const CLOCK: usize = 1;
/// The slot of each head's ‖x‖².
pub(crate) const SQUARE_NORM: usize = 2;
/// The slots before the first weight or lag: the three above, and one that fills up their cache line.
pub(crate) const HEADER: usize = 4;

const SLOT_BYTES: usize = size_of::<f64x2>();

/// An integer type that a [`Slot`] can be kept in.
///
/// # Safety
/// `to_usize` must give back the number that `try_from` was given.
pub(crate) unsafe trait Offset:
    Copy + Send + Sync + TryFrom<usize> + 'static
{
    fn to_usize(self) -> usize;
}

// SAFETY: `try_from` keeps the value, and so does widening.
unsafe impl Offset for u16 {
    #[inline(always)]
    fn to_usize(self) -> usize {
        usize::from(self)
    }
}

// SAFETY: `try_from` keeps the value, which came from a `usize` and so fits in one.
unsafe impl Offset for u32 {
    #[inline(always)]
    fn to_usize(self) -> usize {
        self as usize
    }
}

/// A place in a slab, kept in bytes so that the inner loop need not multiply.
///
/// `u32` reaches 4 GB. `u16` reaches 64 kB, and is used where that is enough because it makes samples smaller.
#[derive(Clone, Copy)]
pub(crate) struct Slot<O = u32>(O);

impl<O: Offset> Slot<O> {
    /// Whether this type can name every slot of a slab that has this many.
    pub(crate) fn can_address(slots: usize) -> bool {
        Self::try_new(slots.saturating_sub(1)).is_some()
    }

    /// # Panics
    /// If the slot is out of this type's reach.
    pub(crate) fn new(index: usize) -> Self {
        Self::try_new(index).expect("one trial's weights take less than 4 GB")
    }

    fn try_new(index: usize) -> Option<Self> {
        let bytes = index.checked_mul(SLOT_BYTES)?;
        O::try_from(bytes).ok().map(Self)
    }

    #[inline(always)]
    pub(crate) fn place(self) -> Place {
        Place {
            bytes: self.0.to_usize(),
        }
    }
}

/// A [`Slot`] that has been loaded for use. It is always a whole number of slots into the slab.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    bytes: usize,
}

impl Place {
    #[inline(always)]
    pub(crate) fn of(index: usize) -> Self {
        Self {
            bytes: index * SLOT_BYTES,
        }
    }

    #[inline(always)]
    pub(crate) fn following(self) -> Self {
        Self {
            bytes: self.bytes + SLOT_BYTES,
        }
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.bytes / SLOT_BYTES
    }
}

pub(crate) struct Slab<'a>(&'a mut [f64x2]);

impl<'a> Slab<'a> {
    #[inline(always)]
    pub(crate) fn new(slots: &'a mut [f64x2]) -> Self {
        Self(slots)
    }

    /// # Safety
    /// `place` must lie in the slab.
    #[inline(always)]
    pub(crate) unsafe fn at(&mut self, place: Place) -> &mut f64x2 {
        debug_assert!(place.index() < self.0.len());
        // SAFETY: A place is a whole number of slots, and the caller promises that the slab has that slot.
        unsafe { &mut *self.0.as_mut_ptr().byte_add(place.bytes) }
    }

    /// The slots after the header, as `count` groups of `HEADS` pairs.
    ///
    /// # Safety
    /// The slab must have at least `HEADER + count * HEADS * 2` slots.
    #[inline(always)]
    pub(crate) unsafe fn groups<const HEADS: usize>(
        &mut self,
        count: usize,
    ) -> &mut [[[f64x2; 2]; HEADS]] {
        debug_assert!(HEADER + count * HEADS * 2 <= self.0.len());
        // SAFETY: Nested arrays of slots are laid out as the slots are, and the caller promises that there are enough.
        unsafe { slice::from_raw_parts_mut(self.0.as_mut_ptr().add(HEADER).cast(), count) }
    }
}
