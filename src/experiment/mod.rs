//! Experiments: their format and checks, their links, running their trials and summing them up.

mod collector;
mod document;
pub mod link;
mod plan;
mod readable;
mod results;
mod shard;
mod solution;
mod statistics;
mod view;

pub use collector::{Collector, Frame, column};
pub use document::Document;
pub use plan::{Plan, Run};
pub use results::{curves_csv, results};
pub use shard::{Record, Shard};
pub use solution::solution;
pub use statistics::Statistics;
pub use view::{Band, Center, Shade, View};

/// The version of the format of experiments and links.
pub const VERSION: u64 = 1;
