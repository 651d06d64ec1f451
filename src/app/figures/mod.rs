//! The page's figures, a file each.

pub mod convergence;
pub mod frontier;
pub mod graph;
pub mod returns;
pub mod spectrum;
pub mod sweep;
mod theory_lines;
pub mod values;
pub mod weights;

use super::ExperimentSummary;
use crate::plot::Theme;
use crate::plot::figure::Pen;

/// A run's key in a legend.
pub fn run_key(summary: &ExperimentSummary, theme: Theme, run: usize) -> (Pen, String) {
    (
        Pen::new(theme.learner(run), 2.5),
        summary.runs[run].label.clone(),
    )
}
