//! What all learners of a fixed policy's value share. Each brings only its [`Description`].

mod averaging;
mod description;
mod evaluator;
mod schedule;
mod score;
mod task;
mod trials;
mod walker;

pub use averaging::Average;
pub(crate) use averaging::{AVERAGE, mean_between};
pub(crate) use description::{Description, MvTdParameters, Published};
pub(crate) use evaluator::{Evaluator, EvaluatorOptions, Initial};
pub(crate) use schedule::{EXPONENT, OFFSET, SCHEDULE, Schedule};
pub(crate) use score::Scorer;
pub(crate) use task::{EvaluationTask, SAMPLING, TaskSettings};
pub(crate) use walker::{Update, Walker};

/// The most trials that advance in lockstep. With nine, the usual 100 make twelve groups, which share out evenly.
const LANES: usize = 9;
/// Weights have diverged once they are this many times larger than both their start and their fixed point.
pub(crate) const DIVERGENCE_FACTOR: f64 = 1e6;
