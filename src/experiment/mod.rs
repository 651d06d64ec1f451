//! Experiments: their format and checks, their links, running their trials and summing them up.

mod advice;
mod collector;
mod document;
pub mod lessons;
pub mod link;
mod plan;
mod price;
mod readable;
mod results;
mod shard;
mod share;
mod solution;
pub mod starter;
mod statistics;
mod sweep;
mod view;
mod warnings;

pub use advice::{Advice, advice};
pub use collector::{Collector, Frame, column};
pub use document::Document;
pub use plan::{KEYS, Plan, Run, read_model};
pub use results::{curves_csv, results};
pub use shard::{Record, Shard};
pub use share::{Harvest, Share};
pub use solution::solution;
pub use statistics::Statistics;
pub use sweep::{Axis, Cell, Score, Sweep};
pub use view::{Band, Center, Shade, Speed, Tab, View};
pub use warnings::Watch;

/// The version of the format of experiments and links.
pub const VERSION: u64 = 1;
