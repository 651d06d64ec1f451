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
pub use moments::{Chain, Moments, endless_state, horizon};
pub use optimal::optimal_policy;
pub use projected::Projected;
pub use sparse::Sparse;
pub use stationary::LongRun;
