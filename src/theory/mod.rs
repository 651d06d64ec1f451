//! What the papers promise: their constants, assumptions and bounds, and the exact error to hold them against.

mod constants;
mod matrices;

pub use constants::{Curvature, Sizes};
pub use matrices::Matrices;
