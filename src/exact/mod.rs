//! The exact answers that learners are measured against.

mod basis;
mod chain;
mod gradient;
mod model;
mod moments;
mod optimal;
mod projected;
mod stationary;

pub use basis::Basis;
pub use chain::{
    Chain, check_ends, discounted_length, endless_state, horizon, nanoseconds_to_solve,
};
pub use gradient::Performance;
pub use model::Model;
pub use moments::Moments;
pub use optimal::optimal_policy;
pub use projected::Projected;
pub use stationary::LongRun;
