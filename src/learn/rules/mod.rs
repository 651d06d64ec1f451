//! The learners of a fixed policy's value, a file each.

pub mod gtd2;
pub mod lstd;
pub mod monte_carlo;
pub mod mv_td;
mod scale;
pub mod td;
pub mod tdc;
pub mod tdrc;
mod trace;

pub use scale::FeatureScale;

use crate::input::{Fields, Label, Number, Result};
use crate::mdp::Model;

pub const PE: &str = "Sharp high-probability sample complexities for policy evaluation with linear function approximation";
pub const MV: &str = "A Finite-Sample Analysis of an Actor-Critic Algorithm for Mean-Variance Optimization in a Discounted MDP";

/// A step size. Large ones are allowed, since watching them diverge is a lesson too.
pub(super) const fn step_size(label: Label) -> Number {
    Number::new(label, 1e-100, 1e100).log_slider(1e-4, 1.0)
}

/// The gradient methods' two step sizes.
const ALPHA: Number = step_size(Label::new("alpha", "Step size", "α"));
const BETA: Number = step_size(Label::new("beta", "Helper's step", "β"));

/// The default step sizes, for features of ordinary size.
const USUAL_STEP: f64 = 0.01;
const USUAL_ALPHA: f64 = 0.02;
const USUAL_BETA: f64 = 0.002;

/// Reads α and β.
fn read_gradient_steps(run: &mut Fields, model: &Model) -> Result<(f64, f64)> {
    let scale = FeatureScale::of_value(run, model, USUAL_ALPHA);
    Ok((
        scale.read_step(run, ALPHA, USUAL_ALPHA)?,
        scale.read_step(run, BETA, USUAL_BETA)?,
    ))
}

const TD_ERROR: (&str, &str) = (
    "δ = r + g θ^⊤ φ′ − θ^⊤ φ",
    "δ = ⟨r⟩ + ⟨g⟩ × ⟨v′⟩ − ⟨v⟩ = ⟨δ⟩",
);
