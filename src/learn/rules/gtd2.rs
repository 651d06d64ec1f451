//! GTD2: θ += α ρ (φᵀh) (φ − g φ′) and h += β (ρ δ − φᵀh) φ, both from the old values.

use std::sync::Arc;

use super::{ALPHA, BETA, TD_ERROR, gradient_steps};
use crate::learn::Formula;
use crate::learn::engine::{Rule, Sample, SecondHead, Weights};
use crate::learn::evaluation::{Description, EvaluationTask};
use crate::learn::{Algorithm, Kind, LearnError, Style};
use crate::parameter::{OutOfRange, Parameter, Settings};

pub(crate) static GTD2: Algorithm = Algorithm {
    key: "gtd2",
    name: "GTD2",
    source: "Fast Gradient-Descent Methods for Temporal-Difference Learning with Linear Function Approximation",
    formulas: &[
        TD_ERROR,
        Formula::new(
            "θ ← θ + α ρ (φ^⊤ h) (φ − g φ′)",
            "θ ← θ + ⟨α⟩ × ⟨ρ⟩ × ⟨u⟩ (φ − ⟨g⟩ φ′)",
        ),
        Formula::new(
            "h ← h + β (ρ δ − φ^⊤ h) φ",
            "h ← h + ⟨β⟩ × (⟨ρ⟩ × ⟨δ⟩ − ⟨u⟩) φ",
        ),
    ],
    parameters: &[Parameter::Number(ALPHA), Parameter::Number(BETA)],
    kind: Kind::Evaluator {
        style: |_| Style::OneSample,
        build,
    },
};

/// GTD2, which follows the gradient of the projected Bellman error.
#[derive(Clone, Copy, Debug)]
pub struct Gtd2 {
    alpha: f64,
    beta: f64,
}

impl Gtd2 {
    /// With step sizes α for the value's weights and β for the helper's.
    pub fn new(alpha: f64, beta: f64) -> Result<Self, OutOfRange> {
        Ok(Self {
            alpha: ALPHA.check(alpha)?,
            beta: BETA.check(beta)?,
        })
    }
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

fn build(
    settings: &mut Settings,
    task: &Arc<EvaluationTask>,
    _steps: u64,
) -> Result<Description, LearnError> {
    let (alpha, beta) = gradient_steps(settings, task);
    let description = Description::of_rule(GTD2.name, Gtd2 { alpha, beta }, alpha, task);
    Ok(Description {
        stable_off_policy: true,
        ..description
    })
}
