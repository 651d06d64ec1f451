//! The model editor. It works on a draft: an experiment's text that may not pass the checks yet.
//!
//! It keeps nothing between calls, so undoing a change or reloading the page is only going back to a text.

mod change;
mod draft;
mod grid;
mod sheet;

pub use change::Change;
pub use draft::{Draft, rebased, typed};
pub use grid::Grid;
pub use sheet::{Sketch, Worksheet};
