//! TD(0), on- or off-policy: v += η ρ δ φ. With a `trace` it becomes TD(λ).

use std::sync::Arc;

use super::{FeatureScale, PE, TD_ERROR, USUAL_STEP, step_size, trace};
use crate::input::{Fields, Label, Number, Result};
use crate::learn::engine::{Rule, Sample, SecondHead, Weights, compile};
use crate::learn::evaluation::{Description, EvaluationTask, Published};
use crate::learn::{Algorithm, Goal, Learner, Setup};

pub static TD: Algorithm = Algorithm {
    key: "td",
    name: "TD",
    goal: Goal::Evaluate,
    source: PE,
    formulas: &[
        TD_ERROR,
        ("θ ← θ + η ρ δ φ", "θ ← θ + ⟨η⟩ × ⟨ρ⟩ × ⟨δ⟩ φ"),
        (
            "e ← ρ (γ λ e + φ), \\quad θ ← θ + η δ e \\text{ with a trace}",
            "θ ← θ + ⟨η of trace⟩ × ⟨δ⟩ e",
        ),
    ],
    build,
};

const STEP: Number = step_size(Label::new("step", "Step size", "η"));

#[derive(Clone, Copy)]
struct Td {
    step: f64,
}

impl Rule for Td {
    const SECOND_HEAD: SecondHead = SecondHead::None;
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
        let ([v, _], [v_next, _]) = weights.read(sample);
        let delta = r + g * v_next - v;
        weights.note("δ", delta);
        weights.note_step("η", self.step);
        weights.add(here, [self.step * rho * delta, 0.0]);
    }
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let step =
        FeatureScale::of_value(run, &setup.model, USUAL_STEP).read_step(run, STEP, USUAL_STEP)?;
    if let Some(decay) = run
        .optional_number(&trace::TRACE, None)?
        .filter(|&decay| decay > 0.0)
    {
        return trace::build(step, decay, run, setup);
    }
    let task = EvaluationTask::read(run, setup, None)?;
    let description = Description::new(TD.name, compile(Td { step }, &task), Some(step));
    Description {
        published: Some(Published::Td { step }),
        ..description
    }
    .into_learner(task, run, setup)
}
