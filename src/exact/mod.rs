//! The exact answers that learners are measured against.

mod basis;
mod chain;
mod elimination;
mod gmres;
mod gradient;
mod linear;
mod moments;
mod optimal;
mod projected;
mod singular;
pub mod sparse;
mod stationary;
mod transitions;

pub use basis::Basis;
pub use chain::{Chain, discounted_length, endless_state, horizon, nanoseconds_to_solve};
pub use gradient::Performance;
pub use moments::Moments;
pub use optimal::optimal_policy;
pub use projected::Projected;
pub use singular::orthonormal_columns;
pub use sparse::Sparse;
pub use stationary::LongRun;
pub use transitions::Transitions;
