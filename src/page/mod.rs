//! Everything the page shows and does, short of the DOM. It builds natively too, so Rust tests cover it.
//!
//! In workers, a [`Lab`] checks experiments, runs trials and sums them up. On the main thread, a [`Stage`] keeps what
//! the lab sent and draws it.

mod form;
mod lab;
mod scene;
mod stage;

pub use form::Form;
pub use lab::{Lab, Opened};
pub use scene::Scene;
pub use stage::{Action, Panel, Progress, Stage, Table};
