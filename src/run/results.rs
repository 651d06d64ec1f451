//! Results in their published formats. They hold no timings, so equal experiments give equal results.

use std::cell::LazyCell;

use serde_json::{Map, Value, json};

use super::collector::column;
use super::{Collector, Frame, Plan, Run, Statistics, Watch, advice};
use crate::learn::{Estimate, Goal};
use crate::mdp::Policy;
use crate::risk::Frontier;
use crate::theory::{Kind, Overlay, overlays};

pub(super) type Statistic = (&'static str, fn(&Statistics) -> f64);
pub(super) const STATISTICS: [Statistic; 6] = [
    ("mean", |s| s.mean),
    ("median", |s| s.median),
    ("rms", |s| s.rms),
    ("low", |s| s.low),
    ("high", |s| s.high),
    ("quantile", |s| s.quantile),
];

/// The results of a finished experiment. A number that is not finite becomes `null`.
pub fn results(collector: &Collector) -> Value {
    let (plan, overlays) = (&collector.plan, overlays(&collector.plan));
    let mut runs: Vec<Value> = plan
        .runs
        .iter()
        .zip(&collector.frames)
        .map(|(run, frames)| run_results(plan, run, frames))
        .collect();
    let frontier = LazyCell::new(|| Frontier::new(&plan.model.mdp));
    for (index, frames) in collector.frames.iter().enumerate() {
        let watch = Watch::new(plan, &plan.runs[index]);
        let warnings = watch.warnings(&frames[frames.len() - 1], || frontier.least_variance());
        runs[index]["notes"] = advice(plan, index)
            .into_iter()
            .map(|advice| advice.text)
            .chain(warnings)
            .collect();
    }
    for Overlay {
        run,
        curve,
        kind,
        theorem,
        statistic,
        values,
    } in overlays
        .into_iter()
        .filter(|line| line.stands(&collector.frames))
    {
        let curve = &mut runs[run]["curves"][curve.key()];
        if let Kind::Prediction | Kind::Limit = kind {
            curve["prediction"] = values.into();
            curve["prediction_kind"] = if kind == Kind::Limit {
                "limit"
            } else {
                "exact"
            }
            .into();
        } else {
            let list = &mut curve[if kind == Kind::Bound {
                "bounds"
            } else {
                "guides"
            }];
            let mut entries = list.as_array().cloned().unwrap_or_default();
            entries.push(
                json!({ "theorem": theorem, "statistic": statistic.key(), "values": values }),
            );
            *list = entries.into();
        }
    }
    let mut results = json!({ "runs": runs });
    if let Some(sweep) = &plan.sweep {
        results["sweep"] = sweep.results(plan, &collector.cells);
    }
    results
}

fn run_results(plan: &Plan, run: &Run, frames: &[Frame]) -> Value {
    let (curves, last) = (run.learner.curves(), &frames[frames.len() - 1]);
    let (mut by_curve, mut output) = (Map::new(), Map::new());
    for (index, curve) in curves.iter().enumerate() {
        let series = |(name, read): &Statistic| {
            (
                name.to_string(),
                frames.iter().map(|f| read(&f.statistics[index])).collect(),
            )
        };
        let mut entry: Map<String, Value> = STATISTICS.iter().map(series).collect();
        entry.insert(
            "final".into(),
            column(&last.values, index, curves.len()).into(),
        );
        entry.extend(
            run.learner
                .floor(*curve)
                .map(|floor| ("floor".into(), floor.into())),
        );
        by_curve.insert(curve.key().into(), entry.into());
        if !last.outputs.is_empty() {
            let values = column(&last.outputs, index, curves.len());
            let mean = Statistics::new(values.clone(), plan.delta).mean;
            output.insert(curve.key().into(), json!({ "mean": mean, "final": values }));
        }
    }
    let Estimate {
        weights, policy, ..
    } = &last.estimate;
    let mut result = json!({
        "label": run.label,
        "steps": &plan.checkpoints[..],
        "curves": by_curve,
        "weights": weights,
        "diverged": last.diverged,
    });
    if let Some(step) = last.first_diverged_by {
        result["first_diverged_by"] = step.into();
    }
    if plan.goal == Goal::Improve {
        result["samples"] = plan
            .checkpoints
            .iter()
            .map(|step| step * run.learner.cost().samples_per_step)
            .collect();
        result["policy"] = Policy::from_chances(policy.clone()).to_table(&plan.model.mdp);
    }
    if !output.is_empty() {
        result["output"] = output.into();
    }
    result
}

/// A tidy table: a row for each run, curve and step, and for each trial too if `every_trial`.
pub fn curves_csv(collector: &Collector, every_trial: bool) -> String {
    let names = if every_trial {
        vec!["trial", "value"]
    } else {
        STATISTICS.map(|statistic| statistic.0).to_vec()
    };
    let mut table = crate::run::spreadsheet::Table::new(
        ["run", "curve", "step", "samples"].into_iter().chain(names),
    );
    for (run, frames) in collector.plan.runs.iter().zip(&collector.frames) {
        let (curves, per_step) = (run.learner.curves(), run.learner.cost().samples_per_step);
        for (index, curve) in curves.iter().enumerate() {
            for frame in frames {
                let mut write = |numbers: &[f64]| {
                    let when = [frame.step as f64, (frame.step * per_step) as f64];
                    table.row(
                        &[&run.label, curve.key()],
                        when.iter().chain(numbers).copied(),
                    );
                };
                if every_trial {
                    let values = column(&frame.values, index, curves.len());
                    values
                        .into_iter()
                        .zip(1..)
                        .for_each(|(value, trial)| write(&[f64::from(trial), value]));
                } else {
                    write(&STATISTICS.map(|(_, read)| read(&frame.statistics[index])));
                }
            }
        }
    }
    table.finish()
}
