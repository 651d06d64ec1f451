//! TD with gradient correction: θ += α ρ (δ φ − g (φᵀh) φ′) and h += β (ρ δ − φᵀh) φ, both from the old values.

use std::sync::Arc;

use super::{PE, TD_ERROR, read_gradient_steps};
use crate::input::{Choice, Fields, Label, Result};
use crate::learn::engine::{Rule, Sample, SecondHead, Weights, compile};
use crate::learn::evaluation::{Description, EvaluationTask, Published};
use crate::learn::{Algorithm, Goal, Learner, Setup};

pub static TDC: Algorithm = Algorithm {
    key: "tdc",
    name: "TDC",
    goal: Goal::Evaluate,
    source: PE,
    formulas: &[
        TD_ERROR,
        CORRECTED,
        (
            "h ← h + β (ρ δ − φ^⊤ h) φ",
            "h ← h + ⟨β⟩ × (⟨ρ⟩ × ⟨δ⟩ − ⟨u⟩) φ",
        ),
        (
            "h ← h + β ρ (δ − φ^⊤ h) φ \\text{ in the textbook}",
            "h ← h + ⟨textbook β⟩ × ⟨ρ⟩ × (⟨δ⟩ − ⟨u⟩) φ",
        ),
    ],
    build,
};

pub(super) const CORRECTED: (&str, &str) = (
    "θ ← θ + α ρ (δ φ − g (φ^⊤ h) φ′)",
    "θ ← θ + ⟨α⟩ × ⟨ρ⟩ × (⟨δ⟩ φ − ⟨g⟩ × ⟨u⟩ φ′)",
);

const RHO: Choice<bool> = Choice {
    label: Label::folded("rho", "Helper weighs", "ρ"),
    options: &[
        ("paper", "δ alone (paper)", false),
        ("textbook", "All (textbook)", true),
    ],
};

#[derive(Clone, Copy)]
pub(super) struct Tdc {
    pub alpha: f64,
    pub beta: f64,
    /// Whether ρ weighs the helper's whole error. The mean is the same, and the noise is less.
    pub textbook: bool,
}

impl Rule for Tdc {
    const SECOND_HEAD: SecondHead = SecondHead::Helper;
    const IS_AFFINE: bool = true;

    #[inline(always)]
    fn update(&self, weights: &mut impl Weights, sample: &Sample) {
        let read = weights.read(sample);
        self.correct(weights, sample, read);
    }
}

impl Tdc {
    /// The update, given what was read from the old weights.
    #[inline(always)]
    pub fn correct(&self, weights: &mut impl Weights, sample: &Sample, read: ([f64; 2], [f64; 2])) {
        let &Sample {
            here,
            next,
            reward: r,
            discount: g,
            rho,
        } = sample;
        let ([v, guess], [v_next, _]) = read;
        let delta = r + g * v_next - v;
        let weighted_guess = if self.textbook { rho * guess } else { guess };
        weights.note("δ", delta);
        weights.note_step("α", self.alpha);
        weights.note_step(if self.textbook { "textbook β" } else { "β" }, self.beta);
        weights.add(
            here,
            [
                self.alpha * rho * delta,
                self.beta * (rho * delta - weighted_guess),
            ],
        );
        weights.add(next, [-(self.alpha * rho) * g * guess, 0.0]);
    }
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let (alpha, beta) = read_gradient_steps(run, &setup.model)?;
    let textbook = run.choice(&RHO, false)?;
    let task = EvaluationTask::read(run, setup, None)?;
    let name = if textbook { "TDC, textbook" } else { TDC.name };
    let description = Description::new(
        name,
        compile(
            Tdc {
                alpha,
                beta,
                textbook,
            },
            &task,
        ),
        Some(alpha),
    );
    let published = (!textbook).then_some(Published::Tdc { alpha, beta });
    Description {
        published,
        stable_off_policy: true,
        ..description
    }
    .into_learner(task, run, setup)
}
