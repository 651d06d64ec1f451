//! Each trial's way through the plane of mean against standard deviation.

use super::from_moments;
use crate::app::ViewState;
use crate::app::figures::returns::ReturnEstimate;
use crate::learn::{Curve, Estimate};
use crate::plot::{Axes, Datum, Figure, Pen};

const MOST_TRIALS: usize = 100;
const PATH_WIDTH: f64 = 1.25;
const END_RADIUS: f64 = 4.0;
/// Of the ring around the policy on show.
const SHOWN_RADIUS: f64 = 8.0;
const SHOWN_WIDTH: f64 = 1.5;
/// A run's paths share this much opacity, within the limits for each.
const TOTAL_OPACITY: f64 = 2.0;
const LEAST_OPACITY: f64 = 0.06;
const MOST_OPACITY: f64 = 0.6;

pub(crate) struct Path {
    /// The first policy, and then the policy at each checkpoint on show.
    iterates: Vec<Datum>,
    /// The policy that the trial has returned, where that is not the last.
    output: Option<Datum>,
}

impl Path {
    fn new(start: Datum) -> Self {
        Self {
            iterates: vec![start],
            output: None,
        }
    }

    pub(crate) fn start(&self) -> Datum {
        self.iterates[0]
    }

    pub(crate) fn end(&self) -> Datum {
        self.output
            .unwrap_or(self.iterates[self.iterates.len() - 1])
    }
}

fn from_estimate(view_state: &ViewState, estimate: &Estimate) -> Datum {
    // Exact values that doubles cannot resolve are NaN, and must not count where no episode starts.
    let chances = view_state.summary.start.iter().copied().enumerate();
    let starts = chances.filter(|&(_, chance)| chance > 0.0);
    let from_start = ReturnEstimate::from_starts(estimate, starts);
    from_moments(from_start.mean, from_start.variance.unwrap_or(0.0))
}

/// Where a run's policy on show stands.
pub(crate) fn shown(view_state: &ViewState, run: usize) -> Datum {
    from_estimate(view_state, view_state.estimate(run))
}

/// A path for each trial. Before the first checkpoint there is one, which holds only the start.
pub(crate) fn of_run(view_state: &ViewState, run: usize) -> Vec<Path> {
    let start = from_estimate(view_state, &view_state.summary.runs[run].first);
    let mut paths = vec![Path::new(start)];
    for frame in view_state.shown_frames(run) {
        let means = frame.values_of(Curve::ReturnMean).unwrap_or_default();
        let variances = frame.values_of(Curve::ReturnVariance).unwrap_or_default();
        for (trial, (&mean, &variance)) in means.iter().zip(variances).take(MOST_TRIALS).enumerate()
        {
            if trial == paths.len() {
                paths.push(Path::new(start));
            }
            paths[trial].iterates.push(from_moments(mean, variance));
        }
        if frame.has_outputs() {
            for (path, output) in paths.iter_mut().zip(frame.standings()) {
                path.output = Some(from_moments(output.mean, output.variance));
            }
        }
    }
    paths
}

/// Draws a run's paths, with a marker where each stands and a ring around the policy on show.
pub(crate) fn draw(
    view_state: &ViewState,
    figure: &mut Figure,
    axes: &Axes,
    run: usize,
    paths: &[Path],
) {
    let median_trial = || view_state.shown_frames(run).last()?.median_trial;
    let shown_trial = view_state.trial().or_else(median_trial);
    let color = figure.theme.learner(run);
    let faint =
        color.faded((TOTAL_OPACITY / paths.len() as f64).clamp(LEAST_OPACITY, MOST_OPACITY));
    for (trial, path) in paths.iter().enumerate() {
        let is_picked = run == view_state.summary.view.run && shown_trial == Some(trial);
        axes.line(
            figure,
            &path.iterates,
            Pen::new(if is_picked { color } else { faint }, PATH_WIDTH),
        );
    }
    for path in paths {
        if let Some(spot) = axes.place_if_visible(path.end()) {
            figure.marker(spot, END_RADIUS, color);
        }
    }
    if let Some(spot) = axes.place_if_visible(shown(view_state, run)) {
        figure.ring(spot, SHOWN_RADIUS, Pen::new(color, SHOWN_WIDTH));
    }
}
