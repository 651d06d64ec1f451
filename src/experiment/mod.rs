//! Experiments: their format, presets, lessons and links.
//!
//! A [`Document`] is an experiment as it is stored and edited. Reading one gives an [`Experiment`], which is typed and
//! checked as far as it can be without solving anything. A [`ModelSetup`] is its model, built and solved.

mod document;
pub mod lessons;
pub mod link;
pub mod presets;
mod readable;
mod refusal;
mod repair;
mod setting;
mod setup;
pub mod spec;
pub mod starter;
pub mod view;

pub use document::Document;
pub use refusal::{refuse_learner, refuse_model};
pub use repair::Repair;
pub use setting::{Address, Chosen, Owner, Setting};
pub use setup::ModelSetup;
pub use spec::Experiment;
pub use view::{Band, Center, Shade, Speed, Tab, View};

/// The version of the format of experiments and links.
pub const VERSION: u64 = 1;
