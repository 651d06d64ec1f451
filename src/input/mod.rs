//! What users give us as JSON: reading it, naming its places, refusing it and editing it.

mod edit;
mod error;
mod field;
mod fields;
mod json;
pub mod limits;
mod place;

pub use edit::Edit;
pub use error::{InputError, Remedy, Result};
pub use field::Field;
pub use fields::Fields;
pub use json::{json_number, number_name};
pub use place::Place;
