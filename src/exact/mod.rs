//! The exact answers that learners are measured against.

mod basis;
mod chain;
mod gradient;
mod moments;
mod optimal;
mod projected;
mod stationary;

pub use basis::Basis;
pub use chain::{Chain, discounted_length, endless_state, horizon, nanoseconds_to_solve};
pub use gradient::Performance;
pub use moments::Moments;
pub use optimal::optimal_policy;
pub use projected::Projected;
pub use stationary::LongRun;
