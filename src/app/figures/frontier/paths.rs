//! Each trial's way through the plane of mean against standard deviation.

use super::from_moments;
use crate::app::ViewState;
use crate::app::figures::returns::ReturnEstimate;
use crate::learn::Curve;
use crate::plot::{Axes, Datum, Figure, Pen};

const MOST_TRIALS: usize = 100;
const PATH_WIDTH: f64 = 1.25;
const END_RADIUS: f64 = 4.0;
/// A run's paths share this much opacity, within the limits for each.
const TOTAL_OPACITY: f64 = 2.0;
const LEAST_OPACITY: f64 = 0.06;
const MOST_OPACITY: f64 = 0.6;

/// The first policy, and then the policy at each checkpoint on show.
pub(crate) struct Path(Vec<Datum>);

impl Path {
    pub(crate) fn start(&self) -> Datum {
        self.0[0]
    }

    pub(crate) fn end(&self) -> Datum {
        self.0[self.0.len() - 1]
    }
}

/// A path for each trial. Before the first checkpoint there is one, which holds only the start.
pub(crate) fn of_run(view_state: &ViewState, run: usize) -> Vec<Path> {
    let summary = &view_state.summary;
    // Exact values that doubles cannot resolve are NaN, and must not count where no episode starts.
    let chances = summary.start.iter().copied().enumerate();
    let starts = chances.filter(|&(_, chance)| chance > 0.0);
    let first = ReturnEstimate::from_starts(&summary.runs[run].first, starts);
    let start = from_moments(first.mean, first.variance.unwrap_or(0.0));
    let mut paths = vec![Path(vec![start])];
    for frame in view_state.shown_frames(run) {
        let means = frame.values_of(Curve::ReturnMean).unwrap_or_default();
        let variances = frame.values_of(Curve::ReturnVariance).unwrap_or_default();
        for (trial, (&mean, &variance)) in means.iter().zip(variances).take(MOST_TRIALS).enumerate()
        {
            if trial == paths.len() {
                paths.push(Path(vec![start]));
            }
            paths[trial].0.push(from_moments(mean, variance));
        }
    }
    paths
}

/// Draws a run's paths, with a marker where each stands.
pub(crate) fn draw(
    view_state: &ViewState,
    figure: &mut Figure,
    axes: &Axes,
    run: usize,
    paths: &[Path],
) {
    let view = &view_state.summary.view;
    let color = figure.theme.learner(run);
    let faint =
        color.faded((TOTAL_OPACITY / paths.len() as f64).clamp(LEAST_OPACITY, MOST_OPACITY));
    for (trial, path) in paths.iter().enumerate() {
        let is_picked = run == view.run && view.trial == Some(trial);
        axes.line(
            figure,
            &path.0,
            Pen::new(if is_picked { color } else { faint }, PATH_WIDTH),
        );
    }
    for path in paths {
        if let Some(spot) = axes.place_if_visible(path.end()) {
            figure.marker(spot, END_RADIUS, color);
        }
    }
}
