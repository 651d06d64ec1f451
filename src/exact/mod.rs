//! The exact answers that learners are measured against.

mod basis;
mod chain;
mod gradient;
mod model;
mod moments;
mod optimal;
mod projected;
mod stationary;

pub(crate) use basis::Basis;
pub(crate) use chain::{
    Chain, check_ends, discounted_length, endless_state, horizon, nanoseconds_to_solve,
};
pub(crate) use gradient::Performance;
pub(crate) use model::Model;
pub use moments::Moments;
pub(crate) use optimal::optimal_policy;
pub(crate) use projected::Projected;
pub(crate) use stationary::LongRun;
