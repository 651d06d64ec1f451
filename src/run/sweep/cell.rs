//! What a sweep keeps of each of its settings.

use serde::{Deserialize, Serialize};

use crate::learn::Curve;
use crate::linalg::add_scaled;
use crate::run::{Collector, Frame, Standing, Statistics};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub index: usize,
    /// By run, or why this setting cannot be run.
    pub runs: Result<Vec<Score>, String>,
}

/// How one run did at one setting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Score {
    curves: Vec<CurveScore>,
    pub diverged: usize,
    /// Where an actor's median trial ends.
    pub end: Option<Standing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct CurveScore {
    curve: Curve,
    last: Statistics,
    /// Of each trial's mean over all steps.
    area: Statistics,
}

impl Cell {
    /// Sums up a cell's finished experiment.
    pub(crate) fn new(index: usize, collector: &Collector) -> Self {
        let delta = collector.plan.experiment.delta;
        Self {
            index,
            runs: Ok(collector
                .frames
                .iter()
                .map(|frames| Score::new(frames, delta))
                .collect()),
        }
    }
}

impl Score {
    fn new(frames: &[Frame], delta: f64) -> Self {
        let last = &frames[frames.len() - 1];
        let curves = last
            .measured
            .iter()
            .enumerate()
            .map(|(position, measured)| CurveScore {
                curve: measured.curve,
                last: measured.statistics,
                area: Statistics::new(means_over_time(frames, position), delta),
            });
        Self {
            curves: curves.collect(),
            diverged: last.diverged,
            end: last.median_standing(),
        }
    }

    /// Of the curve's `area`, or else of its last value.
    pub(crate) fn of(&self, curve: Curve, area: bool) -> Option<&Statistics> {
        let score = self.curves.iter().find(|score| score.curve == curve)?;
        Some(if area { &score.area } else { &score.last })
    }
}

/// Each trial's mean of one curve over all steps, by the trapezoid rule.
fn means_over_time(frames: &[Frame], position: usize) -> Vec<f64> {
    let mut areas = frames[0].measured[position].values.clone();
    for pair in frames.windows(2) {
        let width = (pair[1].step - pair[0].step) as f64;
        for frame in pair {
            add_scaled(&mut areas, width / 2.0, &frame.measured[position].values);
        }
    }
    let steps = frames[frames.len() - 1].step as f64;
    areas.iter().map(|area| area / steps).collect()
}
