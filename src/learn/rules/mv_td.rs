//! Mean-variance TD: v += β ρ δ φv and u += β ρ ε φu, from the old values. It may also subtract β ζ w, and scale w
//! back into the ball of radius H.

use std::cell::LazyCell;
use std::sync::Arc;

use super::{FeatureScale, MV, TD_ERROR, USUAL_STEP, step_size};
use crate::input::{Field, Fields, Label, Number, Result};
use crate::learn::engine::{Rule, Sample, SecondHead, Weights, compile};
use crate::learn::evaluation::{Average, Description, EvaluationTask, Published};
use crate::learn::{Algorithm, Goal, Learner, Setup};
use crate::theory::{Curvature, Sizes};

pub static MV_TD: Algorithm = Algorithm {
    key: "mv-td",
    name: "MV-TD",
    goal: Goal::Evaluate,
    source: MV,
    formulas: &[
        ("δ = r + g v^⊤ φ′_v − v^⊤ φ_v", TD_ERROR.1),
        (
            "ε = r^2 + 2 g r v^⊤ φ′_v + g^2 u^⊤ φ′_u − u^⊤ φ_u",
            "ε = ⟨r⟩^2 + 2 × ⟨g⟩ × ⟨r⟩ × ⟨v′⟩ + ⟨g⟩^2 × ⟨u′⟩ − ⟨u⟩ = ⟨ε⟩",
        ),
        (
            "v ← (1 − β ζ) v + β ρ δ φ_v",
            "v ← (1 − ⟨βζ⟩) v + ⟨β⟩ × ⟨ρ⟩ × ⟨δ⟩ φ_v",
        ),
        (
            "u ← (1 − β ζ) u + β ρ ε φ_u",
            "u ← (1 − ⟨βζ⟩) u + ⟨β⟩ × ⟨ρ⟩ × ⟨ε⟩ φ_u",
        ),
    ],
    build,
};

const STEP: Number = step_size(Label::new("step", "Step size", "β"));
const REGULARIZATION: Number = Number::new(
    Label::folded("regularization", "Regularisation", "ζ"),
    0.0,
    1e6,
)
.log_slider(1e-5, 1.0);
const RADIUS: Number = Number::new(
    Label::folded("radius", "Projection radius", "H"),
    1e-30,
    1e100,
)
.log_slider(0.1, 1e4);

#[derive(Clone, Copy, Debug)]
pub struct MvTd {
    pub step: f64,
    pub regularization: f64,
    pub radius: Option<f64>,
}

impl Rule for MvTd {
    const SECOND_HEAD: SecondHead = SecondHead::SecondMoment;
    const IS_AFFINE: bool = true;

    #[inline(always)]
    fn update(&self, weights: &mut impl Weights, sample: &Sample) {
        let &Sample {
            here,
            reward: r,
            discount: g,
            rho,
            ..
        } = sample;
        let ([v, u], [v_next, u_next]) = weights.read(sample);
        let delta = r + g * v_next - v;
        let epsilon = r * r + 2.0 * r * (g * v_next) + g * (g * u_next) - u;
        weights.note("δ", delta);
        weights.note("ε", epsilon);
        weights.note_step("β", self.step);
        weights.note_step("βζ", self.shrinkage());
        weights.shrink([self.shrinkage(), self.shrinkage()]);
        weights.add(here, [self.step * rho * delta, self.step * rho * epsilon]);
    }

    fn shrinkage(&self) -> f64 {
        self.step * self.regularization
    }

    fn radius(&self) -> Option<f64> {
        self.radius
    }
}

/// ζ = 1/√N, where N is the length of the tail after `steps` steps.
pub fn theorem_regularization(steps: u64) -> f64 {
    1.0 / ((steps - Average::Tail.skipped(steps)) as f64).sqrt()
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let task = EvaluationTask::read(run, setup, None)?;
    let (sizes, curvature) = (Sizes::new(&task), LazyCell::new(|| Curvature::new(&task)));
    let run_path = run.field.path.clone();
    let positive =
        |field: &Field| Curvature::require_positive(curvature.as_ref(), &task, field, &run_path);

    let regularization = run
        .number_or_theory(&REGULARIZATION, None, |_| {
            Ok(theorem_regularization(setup.steps()))
        })?
        .unwrap_or(0.0);
    let largest_step = |field: &Field| match regularization {
        0.0 => Ok(positive(field)?.mu / sizes.c()),
        zeta => Ok(zeta / sizes.regularized_c(zeta)),
    };
    let scale = FeatureScale::of_both(run, &setup.model, USUAL_STEP);
    let step = run.number_or_theory(
        &scale.step_parameter(STEP),
        Some(scale.step(USUAL_STEP)),
        largest_step,
    )?;
    let step = step.expect("it has a default");
    let radius = run.number_or_theory(&RADIUS, None, |field| {
        Ok(1.1 * positive(field)?.least_radius())
    })?;

    let rule = MvTd {
        step,
        regularization,
        radius,
    };
    let variant = match (regularization > 0.0, radius.is_some()) {
        (false, false) => "",
        (true, false) => ", regularised",
        (false, true) => ", projected",
        (true, true) => ", regularised, projected",
    };
    let description = Description::new(
        format!("{}{variant}", MV_TD.name),
        compile(rule, &task),
        Some(step),
    );
    Description {
        second_moment: true,
        published: Some(Published::MvTd(rule)),
        ..description
    }
    .into_learner(task.clone(), run, setup)
}
