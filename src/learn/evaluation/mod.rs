//! What all learners of a fixed policy's value share. Each brings only its [`Description`].

mod averaging;
mod description;
mod evaluator;
mod schedule;
mod score;
mod task;
mod trials;
mod walker;

pub use averaging::{AVERAGE, Average, mean_between};
pub use description::{Description, MvTdParameters, Published};
pub use evaluator::{Evaluator, EvaluatorOptions, Initial};
pub use schedule::{EXPONENT, OFFSET, SCHEDULE, Schedule};
pub use score::Scorer;
pub use task::{EvaluationTask, SAMPLING, TaskSettings};
pub use walker::{Update, Walker};

/// The most trials that advance in lockstep. With nine, the usual 100 make twelve groups, which share out evenly.
const LANES: usize = 9;
/// Weights have diverged once they are this many times larger than both their start and their fixed point.
pub const DIVERGENCE_FACTOR: f64 = 1e6;
