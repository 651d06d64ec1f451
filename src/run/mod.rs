//! Running an experiment.
//!
//! A [`Plan`] has its model solved and its learners set up. [`WorkerJob`]s share out its trials and its sweep, a
//! [`Collector`] sums their records up into [`Frame`]s, and those become its [`Results`].

mod advice;
mod collector;
mod curves_csv;
mod frame;
mod job;
mod overlay;
mod partition;
mod plan;
mod price;
mod remedies;
pub mod results;
mod solution;
pub mod spreadsheet;
mod statistics;
mod sweep;
pub mod sweep_results;
mod warnings;

pub use advice::{Advice, advice};
pub use collector::Collector;
pub use curves_csv::curves_csv;
pub use frame::Frame;
pub use job::{ResultBatch, WorkerJob};
pub use overlay::{Kind, Overlay, overlays, theorem_checks};
pub use partition::{Record, TrialPartition};
pub use plan::{Plan, Run, checkpoints};
pub use remedies::remedy;
pub use results::Results;
pub use solution::Solution;
pub use statistics::Statistics;
pub use sweep::{Axis, AxisSettings, Cell, Direction, Score, Sweep};
pub use warnings::Watch;
