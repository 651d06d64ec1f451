//! Least-squares TD, for the value and the second moment: it solves (Σ M_i + εI) w = Σ ξ_i outright.
//!
//! Those sums depend only on how often each outcome was seen. So a step counts, and solving waits until weights are
//! asked for.

use std::sync::Arc;

use crate::exact::Projected;
use crate::input::{Fields, Label, Number, Result};
use crate::learn::engine::{ByStep, Sample, Stepwise};
use crate::learn::evaluation::{Description, EvaluationTask};
use crate::learn::{Algorithm, Goal, Learner, Setup};
use crate::linalg::{Sparse, Transitions};
use crate::mdp::Features;

pub static LSTD: Algorithm = Algorithm {
    key: "lstd",
    name: "LSTD",
    goal: Goal::Evaluate,
    source: "Least-Squares Temporal Difference Learning",
    formulas: &[
        ("v = (ε I + ∑ ρ φ_v (φ_v − g φ′_v)^⊤)^{−1} ∑ ρ r φ_v", ""),
        (
            "u = (ε I + ∑ ρ φ_u (φ_u − g^2 φ′_u)^⊤)^{−1} ∑ ρ (r^2 + 2 g r v^⊤ φ′_v) φ_u",
            "",
        ),
    ],
    build,
};

/// It is off by default. However small, it shrinks V and U by different shares, which U − V² magnifies.
const REGULARIZATION: Number = Number::new(
    Label::new("regularization", "Regularisation", "ε"),
    0.0,
    1e9,
)
.log_slider(1e-3, 100.0);

/// A direction of the weights is left at zero while the samples tell this much less about it than a single one could.
const UNDETERMINED: f64 = 1e-3;

struct Trial {
    task: Arc<EvaluationTask>,
    regularization: f64,
    /// By outcome.
    counts: Box<[u32]>,
    is_solved: bool,
    weights: Vec<f64>,
}

impl Trial {
    /// Solves the equation in which each sample has this discount and this target.
    fn solve(
        &self,
        features: &Features,
        discount: fn(f64) -> f64,
        target: &dyn Fn(&Sample) -> f64,
    ) -> Vec<f64> {
        let (mdp, samples) = (&self.task.model.mdp, &self.task.samples);
        let (mut visits, mut targets, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        let mut stopping = Vec::new();
        for state in 0..mdp.states.len() {
            let seen = || {
                mdp.outcome_range(state)
                    .map(|k| (&samples[k], f64::from(self.counts[k]) * samples[k].rho))
            };
            let total: f64 = seen().map(|entry| entry.1).sum();
            let (mut mean, mut row) = (0.0, Vec::new());
            let mut stops = if total > 0.0 { 0.0 } else { 1.0 };
            for (sample, weight) in seen().filter(|entry| entry.1 > 0.0) {
                mean += weight / total * target(sample);
                stops += weight / total * (1.0 - discount(sample.discount));
                row.push((
                    sample.states().1,
                    weight / total * discount(sample.discount),
                ));
            }
            visits.push(total);
            targets.push(mean);
            rows.push(row);
            stopping.push(stops);
        }
        let seen = Transitions {
            onward: Sparse::from_rows(rows.len(), rows),
            stopping,
        };
        let samples: f64 = self.counts.iter().map(|&count| f64::from(count)).sum();
        let tolerance = if self.regularization == 0.0 {
            UNDETERMINED / samples
        } else {
            0.0
        };
        Projected::new(features, &visits, &seen)
            .with_tolerance(tolerance)
            .solve(&targets, self.regularization)
    }
}

impl Stepwise for Trial {
    fn learn(&mut self, outcome: usize, _: f64) {
        self.counts[outcome] += 1;
        self.is_solved = false;
    }

    fn flush(&mut self) {
        if std::mem::replace(&mut self.is_solved, true) {
            return;
        }
        let v = self.solve(&self.task.features, |g| g, &|sample| sample.reward);
        let value = self.task.features.table.apply(&v);
        let square = |sample: &Sample| {
            sample.reward * (sample.reward + 2.0 * sample.discount * value[sample.states().1])
        };
        self.weights = [
            v,
            self.solve(&self.task.square_features, |g| g * g, &square),
        ]
        .concat();
    }

    fn weights(&self) -> &[f64] {
        &self.weights
    }
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let regularization = run.optional_number(&REGULARIZATION, None)?.unwrap_or(0.0);
    let task = EvaluationTask::read(run, setup, None)?;
    let (shared, outcomes) = (task.clone(), task.samples.len());
    let begin = move |weights, _| -> Box<dyn Stepwise> {
        Box::new(Trial {
            task: shared.clone(),
            regularization,
            counts: vec![0; outcomes].into(),
            is_solved: true,
            weights,
        })
    };
    let width = task.features.width() + task.square_features.width();
    let method = ByStep {
        begin: Box::new(begin),
        width,
        nanoseconds: 6.0,
        numbers: outcomes / 2,
        stepper: None,
    };
    let description = Description::new(LSTD.name, Arc::new(method), None);
    Description {
        second_moment: true,
        stable_off_policy: true,
        ..description
    }
    .into_learner(task, run, setup)
}
