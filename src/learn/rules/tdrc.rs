//! TD with regularised corrections: TDC, with the helper pulled towards zero by h −= β ζ h.

use std::sync::Arc;

use super::tdc::{CORRECTED, Tdc};
use super::{FeatureScale, TD_ERROR, USUAL_ALPHA, read_gradient_steps};
use crate::input::{Fields, Label, Number, Result};
use crate::learn::engine::{Rule, Sample, SecondHead, Weights, compile};
use crate::learn::evaluation::{Description, EvaluationTask};
use crate::learn::{Algorithm, Goal, Learner, Setup};

pub static TDRC: Algorithm = Algorithm {
    key: "tdrc",
    name: "TDRC",
    goal: Goal::Evaluate,
    source: "Gradient Temporal-Difference Learning with Regularized Corrections",
    formulas: &[
        TD_ERROR,
        CORRECTED,
        (
            "h ← (1 − β ζ) h + β (ρ δ − φ^⊤ h) φ",
            "h ← (1 − ⟨βζ⟩) h + ⟨β⟩ × (⟨ρ⟩ × ⟨δ⟩ − ⟨u⟩) φ",
        ),
    ],
    build,
};

const REGULARIZATION: Number = Number::new(
    Label::folded("regularization", "Regularisation", "ζ"),
    0.0,
    1e100,
)
.log_slider(0.01, 10.0);

#[derive(Clone, Copy)]
struct Tdrc {
    tdc: Tdc,
    regularization: f64,
}

impl Rule for Tdrc {
    const SECOND_HEAD: SecondHead = SecondHead::Helper;
    const IS_AFFINE: bool = true;

    #[inline(always)]
    fn update(&self, weights: &mut impl Weights, sample: &Sample) {
        let read = weights.read(sample);
        weights.note_step("βζ", self.shrinkage());
        weights.shrink([0.0, self.shrinkage()]);
        self.tdc.correct(weights, sample, read);
    }

    fn shrinkage(&self) -> f64 {
        self.tdc.beta * self.regularization
    }
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let (alpha, beta) = read_gradient_steps(run, &setup.model)?;
    let scale = FeatureScale::of_value(run, &setup.model, USUAL_ALPHA);
    let regularization = scale.read_regularization(run, REGULARIZATION, 1.0)?;
    let rule = Tdrc {
        tdc: Tdc {
            alpha,
            beta,
            textbook: false,
        },
        regularization,
    };
    let task = EvaluationTask::read(run, setup, None)?;
    let description = Description::new(TDRC.name, compile(rule, &task), Some(alpha));
    Description {
        stable_off_policy: true,
        ..description
    }
    .into_learner(task, run, setup)
}
