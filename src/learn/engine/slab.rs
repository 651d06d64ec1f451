//! One trial's numbers, without bounds checks. Those would be a third of the inner loop's instructions.
//!
//! The `unsafe` in this folder rests on each representation making rows that name only the slots
//! of its own layout, and on a slab having all of those.

use std::marker::PhantomData;

use wide::f64x2;

/// A place in a slab, kept in bytes so that the inner loop need not multiply.
#[derive(Clone, Copy, Default)]
pub struct Slot(u16);

impl Slot {
    pub const fn new(index: usize) -> Self {
        assert!(
            index < 4096,
            "the limits on states and features keep a slab this small"
        );
        Self((index * size_of::<f64x2>()) as u16)
    }

    pub fn index(self) -> usize {
        usize::from(self.0) / size_of::<f64x2>()
    }
}

/// The first slots of every slab: each head's running scale, clock and ‖x‖².
pub const SCALE: usize = 0;
pub const CLOCK: usize = 1;
pub const SQUARE_NORM: usize = 2;
pub const HEADER: usize = 4;

#[derive(Clone, Copy)]
pub struct Slab<'a> {
    first: *mut f64x2,
    slots: PhantomData<&'a mut [f64x2]>,
}

impl<'a> Slab<'a> {
    pub fn new(slots: &'a mut [f64x2]) -> Self {
        Self {
            first: slots.as_mut_ptr(),
            slots: PhantomData,
        }
    }

    /// The slab that starts this many slots on.
    #[inline(always)]
    pub fn offset(self, slots: usize) -> Self {
        Self {
            first: self.first.wrapping_add(slots),
            ..self
        }
    }

    /// The slab that starts at this slot.
    #[inline(always)]
    pub fn at(self, Slot(bytes): Slot) -> Self {
        Self {
            first: self.first.wrapping_byte_add(bytes.into()),
            ..self
        }
    }

    /// # Safety
    /// `slot` must lie in the slice that the slab was made from.
    #[inline(always)]
    pub unsafe fn get(self, slot: usize) -> f64x2 {
        unsafe { *self.first.add(slot) }
    }

    /// # Safety
    /// As for `get`.
    #[inline(always)]
    pub unsafe fn set(self, slot: usize, value: f64x2) {
        unsafe { *self.first.add(slot) = value }
    }

    /// # Safety
    /// As for `get`.
    #[inline(always)]
    pub unsafe fn add(self, slot: usize, amount: f64x2) {
        unsafe { self.set(slot, self.get(slot) + amount) }
    }
}
