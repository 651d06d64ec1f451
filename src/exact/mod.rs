//! The exact answers that learners are measured against.

mod basis;
mod elimination;
mod gradient;
mod linear;
mod moments;
mod optimal;
mod projected;
pub mod sparse;
mod stationary;

pub use basis::Basis;
pub use gradient::Performance;
pub use moments::{Chain, Moments, discounted_length, endless_state, horizon, nanoseconds_to_solve};
pub use optimal::optimal_policy;
pub use projected::{Projected, least_squares};
pub use sparse::Sparse;
pub use stationary::LongRun;
