//! Everything the page shows and does, short of the DOM. It builds natively too, so Rust tests cover it.
//!
//! In workers, a [`Lab`] checks experiments, runs trials, sums them up and answers [`Question`]s. On the main thread,
//! a [`Stage`] keeps what the labs sent and draws it.

mod article;
pub mod editor;
mod form;
pub mod gallery;
mod insight;
mod lab;
mod playhead;
mod progress;
mod report;
mod scene;
mod stage;
mod tables;
mod walkthrough;

pub use article::Table;
pub use form::{Form, evaluating};
pub use insight::{Insights, LEARNED, Question};
pub use lab::{Lab, Opened};
pub use playhead::Playhead;
pub use progress::Progress;
pub use scene::{Scene, weight_names};
pub use stage::{Action, News, Panel, Stage};
pub use walkthrough::{Walkthrough, steps_csv};
