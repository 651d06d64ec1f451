//! Everything the page shows and does, short of the DOM. It builds natively too, so Rust tests cover it.
//!
//! In workers, a [`WorkerState`] checks experiments, runs trials, sums them up and answers [`AnalysisRequest`]s.
//! On the main thread, a [`ViewState`] keeps what the workers sent, and the [`figures`] draw it.

mod analysis;
mod article;
pub mod editor;
pub mod figures;
mod form;
pub mod gallery;
mod playhead;
mod progress;
mod report;
mod summary;
mod typeset;
mod view_state;
mod walkthrough;
mod worker;

pub use analysis::{Analysis, AnalysisRequest};
pub use article::Table;
pub use figures::{Action, Panel};
pub use form::{Form, evaluating};
pub use playhead::Playhead;
pub use progress::Progress;
pub use summary::{ExperimentSummary, weight_names};
pub use view_state::{Focus, ResultUpdate, ViewState};
pub use walkthrough::{Walkthrough, steps_csv};
pub use worker::{Opened, WorkerState};
