//! Experiments: their format and checks, their links, presets and lessons.

mod document;
pub mod lessons;
pub mod link;
pub mod presets;
mod readable;
pub mod starter;
mod view;

pub use document::Document;
pub use view::{Band, Center, Shade, Speed, Tab, View};

/// The version of the format of experiments and links.
pub const VERSION: u64 = 1;
