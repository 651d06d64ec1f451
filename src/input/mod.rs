//! What users give us, and how it is checked: errors, limits and declared parameters.

mod edit;
mod error;
mod fields;
pub mod limits;
mod param;

pub use edit::Edit;
pub use error::{InputError, Remedy, Result};
pub use fields::{Field, Fields, number_name};
pub use param::{Choice, Control, Input, Label, Number, Pick};
