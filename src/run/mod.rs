//! Running an experiment: its plan, its trials shared out among workers, and their results.

mod advice;
mod collector;
mod job;
mod partition;
pub mod plan;
mod price;
mod results;
mod solution;
pub mod spreadsheet;
mod statistics;
mod sweep;
mod warnings;

pub use advice::{Advice, advice};
pub use collector::{Collector, Frame, column};
pub use job::{ResultBatch, WorkerJob};
pub use partition::{Record, TrialPartition};
pub use plan::{KEYS, Plan, Run, read_model};
pub use results::{curves_csv, results};
pub use solution::solution;
pub use statistics::Statistics;
pub use sweep::{Axis, Cell, Score, Sweep};
pub use warnings::Watch;
