//! The curves as a tidy table.

use super::spreadsheet::Table;
use super::{Collector, Statistics};

/// A row for each run, curve and step, and for each trial too if `every_trial`.
pub(crate) fn curves_csv(collector: &Collector, every_trial: bool) -> String {
    let columns: &[&str] = if every_trial {
        &["trial", "value"]
    } else {
        &["mean", "median", "rms", "low", "high", "quantile"]
    };
    let mut table = Table::new(
        ["run", "curve", "step", "samples"]
            .iter()
            .chain(columns)
            .copied(),
    );
    for (run, frames) in collector.plan.runs.iter().zip(&collector.frames) {
        let samples_per_step = run.learner.cost().samples_per_step;
        for (position, curve) in run.learner.curves().iter().enumerate() {
            let names = [run.label.as_str(), curve.key()];
            for frame in frames {
                let when = [frame.step as f64, (frame.step * samples_per_step) as f64];
                let measured = &frame.measured[position];
                if every_trial {
                    for (&value, trial) in measured.values.iter().zip(1..) {
                        table.row(&names, when.into_iter().chain([f64::from(trial), value]));
                    }
                } else {
                    let Statistics {
                        mean,
                        median,
                        rms,
                        low,
                        high,
                        quantile,
                        ..
                    } = measured.statistics;
                    table.row(
                        &names,
                        when.into_iter()
                            .chain([mean, median, rms, low, high, quantile]),
                    );
                }
            }
        }
    }
    table.finish()
}
