//! The learners, and what they share: sampling, fast weights, averaging and scoring.
//!
//! The [`engine`] runs an update fast. [`evaluation`] turns one into a learner of a fixed policy's value, and [`rules`]
//! has the updates themselves, a file each. The [`actor_critic`] builds on all three.

pub mod actor_critic;
mod algorithm;
mod alias;
mod curve;
pub mod engine;
mod error;
pub mod evaluation;
mod learner;
pub mod rules;
mod sampling;

pub use algorithm::{Algorithm, Build, Formula, Goal, Kind, Style};
pub use curve::Curve;
pub use error::LearnError;
pub use learner::{Cost, Estimate, Learner, Observation, SingleSteps, Trials};
pub use sampling::{BLOCK, Block, Cursor, Sampler};

/// Every algorithm. The checks, the form, links and the Theory tab follow from this list.
pub fn algorithms() -> impl Iterator<Item = &'static Algorithm> + Clone {
    rules::EVALUATORS
        .iter()
        .copied()
        .chain([&actor_critic::ACTOR_CRITIC])
}
