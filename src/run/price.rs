//! How long an experiment would take on one core, roughly. A link that asks for too much opens paused.

use super::{Axis, Plan};
use crate::exact::nanoseconds_to_solve;

const SECONDS_PER_NANOSECOND: f64 = 1e-9;
/// Setting a model up solves for its moments, its long-run distribution and its fixed points.
const SOLVES: f64 = 3.0;

impl Plan {
    /// With every setting of its sweep, each at its own price.
    pub(crate) fn seconds(&self) -> f64 {
        let base = self.seconds_without_sweep();
        let Some(sweep) = &self.sweep else {
            return base;
        };
        // Costs along two axes multiply, as steps and batch sizes do.
        let multiple: f64 = sweep
            .axes
            .iter()
            .map(|axis| self.seconds_along(axis) / base)
            .product();
        base * (1.0 + multiple)
    }

    fn seconds_without_sweep(&self) -> f64 {
        let mut nanoseconds = SOLVES * nanoseconds_to_solve(&self.model.mdp);
        for cost in self.runs.iter().map(|run| run.learner.cost()) {
            let learning = self.steps() as f64 * cost.nanoseconds_per_step;
            let observing = self.checkpoints.len() as f64 * cost.nanoseconds_per_observation;
            nanoseconds += cost.working(self.experiment.trials) * (learning + observing);
        }
        nanoseconds * SECONDS_PER_NANOSECOND
    }

    /// The sum over an axis's values. Checking each would take long, so prices follow a line between the two ends.
    fn seconds_along(&self, axis: &Axis) -> f64 {
        let descending: Vec<f64> = axis.values.iter().rev().copied().collect();
        let ends = (
            self.first_that_runs(axis, &axis.values),
            self.first_that_runs(axis, &descending),
        );
        let ((from, at_from), (to, at_to)) = match ends {
            (Some(first), Some(last)) if first.0 < last.0 => (first, last),
            (Some((_, seconds)), _) | (_, Some((_, seconds))) => {
                return seconds * axis.values.len() as f64;
            }
            (None, None) => return self.seconds_without_sweep() * axis.values.len() as f64,
        };
        let price = |value: &f64| {
            at_from + (at_to - at_from) * ((value - from) / (to - from)).clamp(0.0, 1.0)
        };
        axis.values.iter().map(price).sum()
    }

    /// The first of `values` that is not refused, with its price.
    fn first_that_runs(&self, axis: &Axis, values: &[f64]) -> Option<(f64, f64)> {
        let priced = |&value: &f64| Some((value, self.seconds_at(axis, value)?));
        priced(values.first()?).or_else(|| {
            // Settings are refused beyond some limit, so the first that is not can be found by bisection.
            priced(values.get(values.partition_point(|value| priced(value).is_none()))?)
        })
    }

    fn seconds_at(&self, axis: &Axis, value: f64) -> Option<f64> {
        Some(
            self.varied(axis.applied(self.experiment.clone(), value))
                .ok()?
                .seconds_without_sweep(),
        )
    }
}
