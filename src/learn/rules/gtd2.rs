//! GTD2: θ += α ρ (φᵀh) (φ − g φ′) and h += β (ρ δ − φᵀh) φ, both from the old values.

use std::sync::Arc;

use super::{TD_ERROR, read_gradient_steps};
use crate::input::{Fields, Result};
use crate::learn::engine::{Rule, Sample, SecondHead, Weights, compile};
use crate::learn::evaluation::{Description, EvaluationTask};
use crate::learn::{Algorithm, Goal, Learner, Setup};

pub static GTD2: Algorithm = Algorithm {
    key: "gtd2",
    name: "GTD2",
    goal: Goal::Evaluate,
    source: "Fast Gradient-Descent Methods for Temporal-Difference Learning with Linear Function Approximation",
    formulas: &[
        TD_ERROR,
        (
            "θ ← θ + α ρ (φ^⊤ h) (φ − g φ′)",
            "θ ← θ + ⟨α⟩ × ⟨ρ⟩ × ⟨u⟩ (φ − ⟨g⟩ φ′)",
        ),
        (
            "h ← h + β (ρ δ − φ^⊤ h) φ",
            "h ← h + ⟨β⟩ × (⟨ρ⟩ × ⟨δ⟩ − ⟨u⟩) φ",
        ),
    ],
    build,
};

#[derive(Clone, Copy)]
struct Gtd2 {
    alpha: f64,
    beta: f64,
}

impl Rule for Gtd2 {
    const SECOND_HEAD: SecondHead = SecondHead::Helper;
    const IS_AFFINE: bool = true;

    #[inline(always)]
    fn update(&self, weights: &mut impl Weights, sample: &Sample) {
        let &Sample {
            here,
            next,
            reward: r,
            discount: g,
            rho,
        } = sample;
        let ([v, guess], [v_next, _]) = weights.read(sample);
        let delta = r + g * v_next - v;
        weights.note("δ", delta);
        weights.note_step("α", self.alpha);
        weights.note_step("β", self.beta);
        weights.add(
            here,
            [self.alpha * rho * guess, self.beta * (rho * delta - guess)],
        );
        weights.add(next, [-(self.alpha * rho) * g * guess, 0.0]);
    }
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let (alpha, beta) = read_gradient_steps(run, &setup.model)?;
    let task = EvaluationTask::read(run, setup, None)?;
    let description =
        Description::new(GTD2.name, compile(Gtd2 { alpha, beta }, &task), Some(alpha));
    Description {
        stable_off_policy: true,
        ..description
    }
    .into_learner(task, run, setup)
}
