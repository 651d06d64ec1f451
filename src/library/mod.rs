//! The entry points for other Rust programs. `lib.rs` lists all that is public.

mod evaluation;
mod learned;

use std::sync::Arc;

pub use evaluation::Evaluation;
pub use learned::Learned;

use crate::import::import;
use crate::input::InputError;
use crate::run::{Collector, Plan, Results};

/// Runs an experiment on this thread, as `tdlab run` does. The text is an experiment's JSON, a link, or a model in any
/// format that the page imports.
///
/// ```
/// let results = tdlab::run_experiment("#preset=minimax&run=td&steps=1000&trials=4&v=1")?;
/// assert_eq!(results.runs[0].steps.last(), Some(&1000));
/// assert_eq!(results.runs[0].curves["error"].last.len(), 4);
/// # Ok::<(), tdlab::InputError>(())
/// ```
pub fn run_experiment(text: &str) -> Result<Results, InputError> {
    let mut imported = import(text)?;
    imported.add_learners()?;
    let plan = Plan::new(&imported.document)?;
    Ok(Results::new(&Collector::complete(Arc::new(plan))))
}
