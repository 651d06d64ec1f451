//! TD(λ) with accumulating traces: e = ρ (γ λ e + φ) and θ += η δ e. An episode's end clears the trace.

use std::sync::Arc;

use wide::f64x4;

use crate::exact::Projected;
use crate::input::{Edit, Fields, Label, Number, Remedy, Result, limits};
use crate::learn::engine::{ByStep, Notes, Stepwise};
use crate::learn::evaluation::{Description, EvaluationTask};
use crate::learn::{Learner, SAMPLING, Sampling, Setup};
use crate::simd::all_four;
use crate::text::short;

pub const TRACE: Number =
    Number::new(Label::folded("trace", "Eligibility trace", "λ"), 0.0, 1.0).slider(0.0, 1.0);

struct Trial {
    task: Arc<EvaluationTask>,
    step: f64,
    decay: f64,
    /// These two are padded to a multiple of four. The trace is kept as γλe, ready for the next step.
    weights: Vec<f64>,
    trace: Vec<f64>,
    /// The last step's θᵀφ, θᵀφ′, δ and η.
    last: [f64; 4],
}

impl Stepwise for Trial {
    fn learn(&mut self, outcome: usize, rate: f64) {
        let (sample, features) = (&self.task.samples[outcome], &self.task.features.table);
        let (here, next) = sample.states();
        let (v, v_next) = (
            features.dot_row(here, &self.weights),
            features.dot_row(next, &self.weights),
        );
        let delta = sample.reward + sample.discount * v_next - v;
        features.add_row(here, 1.0, &mut self.trace);
        let (rho, amount, decay) = (
            all_four(sample.rho),
            all_four(self.step * rate * delta),
            all_four(sample.discount * self.decay),
        );
        for (weights, trace) in self
            .weights
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(self.trace.as_chunks_mut().0)
        {
            let e = rho * f64x4::from_array(*trace);
            *weights = (f64x4::from_array(*weights) + amount * e).to_array();
            // Dropping what is all but zero keeps subnormal numbers, which are slow, out of the trace.
            *trace = ((decay * e) & !e.abs().simd_lt(all_four(1e-200))).to_array();
        }
        self.last = [v, v_next, delta, self.step * rate];
    }

    fn weights(&self) -> &[f64] {
        &self.weights[..self.task.features.width()]
    }

    fn notes(&self) -> Notes {
        ["v", "v′", "δ", "η of trace"]
            .into_iter()
            .zip(self.last)
            .collect()
    }
}

pub fn build(
    step: f64,
    decay: f64,
    run: &mut Fields,
    setup: &mut Setup,
) -> Result<Arc<dyn Learner>> {
    let task = EvaluationTask::read(run, setup, Some(Sampling::Trajectory))?;
    if task.sampling != Sampling::Trajectory {
        let field = run.at(SAMPLING.label.key);
        let remedy = Remedy::new(
            "Follow one trajectory",
            [Edit::set(&field.path, "trajectory")],
        );
        return Err(field
            .error("a trace remembers the path, so it needs \"trajectory\"")
            .with_remedies([remedy]));
    }
    let (features, width) = (&task.features, task.features.width());
    // With a weight for each state, every λ has TD's fixed point.
    let traced = if features.are_tabular() {
        None
    } else {
        limits::check(
            &run.at(TRACE.label.key).place,
            "shared features with a trace",
            width,
            limits::OTHER_FEATURES,
        )?;
        Some(Projected::traced(
            features,
            &task.distribution,
            &task.model.mdp,
            &task.target,
            decay,
        ))
    };
    let fixed_point = traced
        .as_ref()
        .map(|(equation, target)| equation.solve(target, 0.0));
    let mean_update = traced.map(|(equation, _)| equation.matrix());
    let shared = task.clone();
    let begin = move |mut weights: Vec<f64>, _| -> Box<dyn Stepwise> {
        weights.resize(width.next_multiple_of(4), 0.0);
        let (task, trace) = (shared.clone(), vec![0.0; weights.len()]);
        Box::new(Trial {
            task,
            step,
            decay,
            weights,
            trace,
            last: [0.0; 4],
        })
    };
    let method = ByStep {
        begin: Box::new(begin),
        width,
        nanoseconds: 12.0 + 0.5 * width as f64,
        numbers: width,
        stepper: None,
    };
    let description = Description::new(
        format!("TD({})", short(decay)),
        Arc::new(method),
        Some(step),
    );
    Description {
        fixed_point,
        mean_update,
        ..description
    }
    .into_learner(task, run, setup)
}
