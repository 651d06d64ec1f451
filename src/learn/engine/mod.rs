//! Runs an update rule fast.
//!
//! A [`Rule`] is written once, against [`Weights`]. It never touches real weights: the engine records the change that
//! it asks for (`change`), and then makes that change in one of two ways, which agree up to rounding.
//!
//! - The [`Stepper`] (`plain`) works on ordinary vectors. Theory, expected updates and single steps use it.
//! - A kernel (`kernel`, `lanes`) advances several trials at once, at a cost that depends only on the non-zero
//!   features. [`compile()`] picks the representation of features (`rows`) that suits the task.
//!
//! Learners that keep more than weights, such as a trace, implement [`Stepwise`] instead of [`Rule`].
//!
//! Unchecked memory access is confined to `slab`, `rows` and `table`. What `table` offers the rest is safe.

mod affinity;
mod change;
mod compile;
mod kernel;
mod lanes;
mod method;
mod plain;
mod rows;
mod rule;
mod slab;
mod stepwise;
mod table;

pub(crate) use affinity::FAR_WEIGHT;
pub(crate) use compile::{Inputs, compile};
pub(crate) use method::{Estimator, Method, Notes};

pub(crate) use plain::Stepper;
pub use rule::{FeatureRow, Rule, Sample, SecondHead, Weights};
pub(crate) use stepwise::{ByStep, Stepwise};
