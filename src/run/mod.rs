//! Running an experiment.
//!
//! A [`Plan`] has its model solved and its learners set up. [`WorkerJob`]s share out its trials and its sweep, a
//! [`Collector`] sums their records up into [`Frame`]s, and those become its [`Results`].

mod advice;
mod collector;
#[cfg(any(feature = "cli", target_arch = "wasm32"))]
mod curves_csv;
mod frame;
mod job;
mod overlay;
mod partition;
mod plan;
mod price;
mod remedies;
pub(crate) mod results;
#[cfg(feature = "cli")]
mod solution;
pub(crate) mod spreadsheet;
mod standing;
mod statistics;
mod sweep;
pub(crate) mod sweep_results;
mod warnings;

pub(crate) use advice::{Advice, advice};
pub(crate) use collector::Collector;
#[cfg(any(feature = "cli", target_arch = "wasm32"))]
pub(crate) use curves_csv::curves_csv;
pub(crate) use frame::Frame;
pub(crate) use job::{ResultBatch, WorkerJob};
pub(crate) use overlay::{Kind, Overlay, overlays, theorem_checks};
pub(crate) use partition::{Record, TrialPartition};
pub(crate) use plan::{Plan, Run, checkpoints};
pub(crate) use remedies::remedy;
pub(crate) use results::Results;
#[cfg(feature = "cli")]
pub(crate) use solution::Solution;
pub(crate) use standing::{BestKnown, Standing, needs_frontier};
pub(crate) use statistics::Statistics;
pub(crate) use sweep::{Axis, AxisSettings, Cell, Direction, Score, Sweep};
pub(crate) use warnings::Watch;
