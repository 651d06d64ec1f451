//! Chooses the y axis. It fits the runs that converge; one that diverges may climb a little, and then leaves the plot.

use super::series::{Series, StandIn};
use super::theory_lines::TheoryLines;
use crate::app::ViewState;
use crate::learn::Curve;
use crate::linalg::extent;
use crate::plot::Scale;
use crate::run::Statistics;

/// The axis follows a run that diverges up to this many times its first value.
const LOG_DIVERGENCE_REACH: f64 = 1e3;
const LINEAR_DIVERGENCE_REACH: f64 = 10.0;
/// A log axis follows a band down to its centre over this, since a band's low edge may be near zero.
const BAND_DEPTH: f64 = 5.0;
/// A floor is left out if it is below this share of the least value.
const LOWEST_FLOOR: f64 = 1e-3;
/// The axis reaches down to this share of a floor, and up to this multiple of a bound.
const FLOOR_CLEARANCE: f64 = 0.8;
const BOUND_CLEARANCE: f64 = 2.0;
/// A log axis starts no lower than this share of the greatest value.
const LEAST_SHARE: f64 = 1e-12;
/// A bound within this factor of the data is always in view.
const LEAST_BOUND_REACH: f64 = 30.0;
/// A limit on the variance is left out if it is this many times the greatest value, which it would flatten.
const LIMIT_REACH: f64 = 10.0;

pub(crate) fn fit(
    view_state: &ViewState,
    all: &[Series],
    stand_ins: &[StandIn],
    theory: &TheoryLines,
) -> Scale {
    let mut values: Vec<f64> = stand_ins
        .iter()
        .flat_map(|stand_in| &stand_in.center)
        .map(|at| at.y)
        .collect();
    for series in all {
        values.extend(values_to_fit(view_state, series));
    }
    let mut levels: Vec<f64> = all
        .iter()
        .filter_map(|series| Some(series.level.as_ref()?.y))
        .collect();
    if view_state.summary.view.curve == Curve::ReturnVariance {
        let most = values.iter().copied().fold(0.0, f64::max);
        levels.retain(|&limit| limit <= LIMIT_REACH * most);
    }
    if view_state.summary.view.curve.is_logarithmic() {
        log_scale(values, &levels, theory)
    } else {
        Scale::around(values.into_iter().chain(levels))
    }
}

/// Every computed frame counts, on show or not, so that the axis holds still while time is scrubbed.
fn values_to_fit(view_state: &ViewState, series: &Series) -> Vec<f64> {
    let view = &view_state.summary.view;
    let frames = &view_state.frames[series.run];
    let history: Vec<&Statistics> = frames
        .iter()
        .filter_map(|frame| frame.statistics_of(view.curve))
        .collect();
    let mut centers = history
        .iter()
        .map(|statistics| statistics.center(view.center));
    let first_size = centers
        .find(|&center| center != 0.0 && center.is_finite())
        .unwrap_or(1.0)
        .abs();
    let reach = if frames.last().is_none_or(|frame| frame.diverged == 0) {
        f64::MAX
    } else if view.curve.is_logarithmic() {
        LOG_DIVERGENCE_REACH * first_size
    } else {
        LINEAR_DIVERGENCE_REACH
            * first_size.max(series.level.as_ref().map_or(0.0, |level| level.y.abs()))
    };
    let mut values = Vec::new();
    for statistics in history {
        let center = statistics.center(view.center);
        let [mut low, high] = statistics.band(view.band).unwrap_or([center; 2]);
        if view.curve.is_logarithmic() {
            low = low.max(center / BAND_DEPTH);
        }
        values.extend([low, center, high].map(|y| y.clamp(-reach, reach)));
    }
    values.retain(|y| y.abs() < f64::MAX);
    values
}

fn log_scale(values: Vec<f64>, floors: &[f64], theory: &TheoryLines) -> Scale {
    let (mut least, mut most) =
        extent(values.into_iter().filter(|&y| y > 0.0)).unwrap_or((1e-3, 1.0));
    let lowest_floor = least * LOWEST_FLOOR;
    for &floor in floors.iter().filter(|&&floor| floor > lowest_floor) {
        least = least.min(floor * FLOOR_CLEARANCE);
        most = most.max(floor);
    }
    least = least.max(most * LEAST_SHARE);
    // A bound may add half as many decades as the data spans. One further off is shown only by its ratio to the data.
    let reach = most * (most / least).sqrt().max(LEAST_BOUND_REACH);
    for end in theory.theorem_ends().filter(|&end| end <= reach) {
        most = most.max(BOUND_CLEARANCE * end);
    }
    Scale::decades(least, most)
}
