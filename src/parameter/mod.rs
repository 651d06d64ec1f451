//! Parameters are declared once, as constants. Checks, defaults, sweeps and the page's controls all follow from them.
//!
//! A [`Parameter`] says what may be given. [`Arguments`] hold what was given, once it is checked. [`Settings`] fill in
//! the defaults, and keep a list of the values in force.

mod arguments;
mod declaration;
mod settings;

pub(crate) use arguments::{Argument, Arguments};
pub use declaration::OutOfRange;
pub(crate) use declaration::{Alternative, Choice, Label, Number, Parameter, Range, Words};
pub(crate) use settings::{InForce, Settings};
