//! The results of a finished experiment. They hold no timings, so equal experiments give equal results.
//!
//! As JSON they are the published format, in which a number that is not finite becomes `null`.

use std::cell::LazyCell;

use indexmap::IndexMap;
use serde::Serialize;

use super::overlay::{Kind, Overlay, overlays};
use super::sweep_results::SweepResults;
use super::{
    BestKnown, Collector, Frame, Plan, Standing, Statistics, Watch, advice, needs_frontier,
};
use crate::experiment::spec::PolicySpec;
use crate::learn::Goal;
use crate::mdp::{Mdp, Policy};
use crate::risk::Frontier;

/// What an experiment gave. Serialised, it is what `tdlab run` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// In the experiment's order.
    pub runs: Vec<RunResults>,
    /// The same runs at each setting of the sweep, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<SweepResults>,
}

/// What one learner's trials gave.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunResults {
    /// Its name in a legend.
    pub label: String,
    /// The steps at which trials were measured.
    pub steps: Vec<u64>,
    /// By each curve's key, such as `value_error`.
    pub curves: IndexMap<&'static str, CurveResults>,
    /// The mean final weights over trials.
    pub weights: Vec<f64>,
    /// How many trials diverged.
    pub diverged: usize,
    /// The step by which the first had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_diverged_by: Option<u64>,
    /// For an actor: how many samples it had drawn at each of the `steps`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<Vec<u64>>,
    /// For an actor: the policy that its median trial returns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<PolicyTable>,
    /// For an actor: which trial that is, as an index into each curve's final values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_trial: Option<usize>,
    /// Each curve at the iterate that the algorithm returns, where that is not the last.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub output: IndexMap<&'static str, Output>,
    /// All that the page says of the run.
    pub notes: Vec<String>,
}

/// A policy written out, as an experiment can give one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PolicyTable {
    /// By state and then by action. Actions that are never taken are left out.
    pub table: IndexMap<String, IndexMap<String, f64>>,
}

/// Summaries over trials, each with an entry for every step or setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Series {
    /// The mean.
    pub mean: Vec<f64>,
    /// The median.
    pub median: Vec<f64>,
    /// The root mean square.
    pub rms: Vec<f64>,
    /// The 2.5% quantile.
    pub low: Vec<f64>,
    /// The 97.5% quantile.
    pub high: Vec<f64>,
    /// The 1 − δ quantile.
    pub quantile: Vec<f64>,
}

/// One curve of one run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CurveResults {
    /// Parallel to the run's steps.
    #[serde(flatten)]
    pub series: Series,
    /// Every trial's last value.
    #[serde(rename = "final")]
    pub last: Vec<f64>,
    /// The curve's value at the fixed point, where that is not zero by definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<f64>,
    /// Of the root mean square for a distance, and of the mean for a squared one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction: Option<Vec<f64>>,
    /// `exact` or `limit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prediction_kind: Option<&'static str>,
    /// The theorems that apply.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bounds: Vec<Bound>,
    /// Those that hold only up to a constant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guides: Vec<Bound>,
}

/// What a theorem promises of a curve.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bound {
    /// Its number in its paper.
    pub theorem: String,
    /// Which summary over trials it speaks of.
    pub statistic: &'static str,
    /// Parallel to the run's steps.
    pub values: Vec<f64>,
}

/// A curve at the iterate that the algorithm returns.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Output {
    /// Over trials.
    pub mean: f64,
    /// By trial.
    #[serde(rename = "final")]
    pub last: Vec<f64>,
}

impl Series {
    /// An entry that is missing is NaN.
    pub(super) fn new(entries: &[Option<&Statistics>]) -> Self {
        let of = |statistic: fn(&Statistics) -> f64| {
            entries
                .iter()
                .map(|entry| entry.map_or(f64::NAN, statistic))
                .collect()
        };
        Self {
            mean: of(|entry| entry.mean),
            median: of(|entry| entry.median),
            rms: of(|entry| entry.rms),
            low: of(|entry| entry.low),
            high: of(|entry| entry.high),
            quantile: of(|entry| entry.quantile),
        }
    }
}

impl PolicyTable {
    pub(super) fn new(policy: &Policy, mdp: &Mdp) -> Self {
        Self {
            table: PolicySpec::rows_of(policy, mdp),
        }
    }
}

impl Results {
    pub(crate) fn new(collector: &Collector) -> Self {
        let plan = &collector.plan;
        let frontier = LazyCell::new(|| Frontier::new(&plan.model.mdp));
        let optimum = LazyCell::new(|| Standing::optimal(&plan.model.mdp));
        let best_known = |objective| {
            if needs_frontier(objective) {
                let last_frames = collector.frames.iter().filter_map(|frames| frames.last());
                BestKnown::of_frontier(&frontier, last_frames)
            } else {
                BestKnown::of_optimum(*optimum)
            }
        };
        let mut runs = Vec::new();
        for (index, frames) in collector.frames.iter().enumerate() {
            let mut run = RunResults::new(plan, index, frames);
            let watch = Watch::new(plan, &plan.runs[index]);
            run.notes
                .extend(watch.warnings(&frames[frames.len() - 1], best_known));
            runs.push(run);
        }
        for overlay in overlays(plan)
            .into_iter()
            .filter(|overlay| overlay.stands(&collector.frames))
        {
            runs[overlay.run].curves[overlay.curve.key()].add(overlay);
        }
        Self {
            runs,
            sweep: plan
                .sweep
                .as_ref()
                .map(|sweep| SweepResults::new(sweep, plan, &collector.cells)),
        }
    }

    /// As `tdlab run` prints them.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("results are plain data")
    }
}

impl RunResults {
    fn new(plan: &Plan, index: usize, frames: &[Frame]) -> Self {
        let run = &plan.runs[index];
        let last = &frames[frames.len() - 1];
        let mut curves = IndexMap::new();
        let mut output = IndexMap::new();
        for measured in &last.measured {
            let by_step: Vec<_> = frames
                .iter()
                .map(|frame| frame.statistics_of(measured.curve))
                .collect();
            let results = CurveResults::new(
                Series::new(&by_step),
                measured.values.clone(),
                run.learner.floor(measured.curve),
            );
            curves.insert(measured.curve.key(), results);
            if !measured.outputs.is_empty() {
                let mean = Statistics::new(measured.outputs.clone(), plan.experiment.delta).mean;
                output.insert(
                    measured.curve.key(),
                    Output {
                        mean,
                        last: measured.outputs.clone(),
                    },
                );
            }
        }
        let improves = plan.experiment.goal == Goal::Improve;
        let samples_per_step = run.learner.cost().samples_per_step;
        Self {
            label: run.label.clone(),
            steps: plan.checkpoints.to_vec(),
            curves,
            weights: last.mean_weights.clone(),
            diverged: last.diverged,
            first_diverged_by: last.first_diverged_by,
            samples: improves.then(|| {
                plan.checkpoints
                    .iter()
                    .map(|step| step * samples_per_step)
                    .collect()
            }),
            policy: improves.then(|| {
                PolicyTable::new(
                    &Policy::from_chances(last.estimate.policy.clone()),
                    &plan.model.mdp,
                )
            }),
            median_trial: last.median_trial,
            output,
            notes: advice(plan, index)
                .into_iter()
                .map(|advice| advice.text)
                .collect(),
        }
    }
}

impl CurveResults {
    fn new(series: Series, last: Vec<f64>, floor: Option<f64>) -> Self {
        Self {
            series,
            last,
            floor,
            prediction: None,
            prediction_kind: None,
            bounds: Vec::new(),
            guides: Vec::new(),
        }
    }

    fn add(&mut self, overlay: Overlay) {
        let Overlay {
            kind,
            theorem,
            statistic,
            values,
            ..
        } = overlay;
        match kind {
            Kind::Prediction | Kind::Limit => {
                self.prediction = Some(values);
                self.prediction_kind = Some(if kind == Kind::Limit {
                    "limit"
                } else {
                    "exact"
                });
            }
            Kind::Bound => self.bounds.push(Bound {
                theorem,
                statistic: statistic.key(),
                values,
            }),
            Kind::Guide => self.guides.push(Bound {
                theorem,
                statistic: statistic.key(),
                values,
            }),
        }
    }
}
