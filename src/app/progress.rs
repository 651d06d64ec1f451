//! How far the run is, and what has gone wrong in it.

use serde::Serialize;

use super::ViewState;
use crate::experiment::Speed;
use crate::text::{count, plural};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Progress {
    /// How many checkpoints there are, how many are computed, and how many are on show.
    pub total: usize,
    pub computed: usize,
    pub shown: usize,
    /// Whether the moment on show is before the end, and held back by the playhead.
    pub held_back: bool,
    /// Whether the playhead is ahead of the trials.
    pub starved: bool,
    /// Whether time passes slower than flat out.
    pub paced: bool,
    pub walking: bool,
    pub moment: String,
    pub ensemble: String,
    /// How many of the sweep's settings are done, of how many.
    pub swept: (usize, usize),
    pub warnings: Vec<String>,
    pub has_contours: bool,
    pub is_pinned: bool,
}

impl ViewState {
    /// The step of this many checkpoints.
    pub fn step_after(&self, checkpoints: usize) -> u64 {
        self.summary
            .checkpoints
            .iter()
            .take(checkpoints)
            .next_back()
            .copied()
            .unwrap_or(0)
    }

    pub fn shown_step(&self) -> u64 {
        self.playhead
            .step()
            .unwrap_or_else(|| self.step_after(self.computed()))
    }

    pub fn progress(&self) -> Progress {
        let (summary, step) = (&self.summary, self.shown_step());
        Progress {
            total: summary.checkpoints.len(),
            computed: self.computed(),
            shown: summary
                .checkpoints
                .partition_point(|&checkpoint| checkpoint <= step),
            held_back: self
                .playhead
                .step()
                .is_some_and(|step| step < summary.steps()),
            starved: step > self.step_after(self.computed()),
            paced: summary.view.speed != Speed::FlatOut,
            walking: self.playhead.walking,
            moment: format!("{} {}", summary.goal.unit(), count(step)),
            ensemble: plural(summary.trials, "trial"),
            swept: (
                self.cells.len(),
                summary.sweep.as_ref().map_or(0, |sweep| sweep.cells()),
            ),
            warnings: (0..summary.runs.len())
                .flat_map(|run| self.warnings(run))
                .collect(),
            has_contours: summary.runs[summary.view.run].mspbe_quadratic.is_some(),
            is_pinned: self.pinned().is_some(),
        }
    }

    fn warnings(&self, run: usize) -> Vec<String> {
        let Some(frame) = self.shown_frames(run).last() else {
            return Vec::new();
        };
        self.summary.runs[run]
            .watch
            .warnings(frame, || self.analysis.frontier.as_ref()?.least_variance())
    }
}
