//! The learners of a fixed policy's value, a file each.

pub mod gtd2;
pub mod lstd;
pub mod monte_carlo;
pub mod mv_td;
pub mod td;
pub mod tdc;
pub mod tdrc;
mod trace;

use crate::input::{Label, Number};

pub const PE: &str =
    "Sharp high-probability sample complexities for policy evaluation with linear function approximation";
pub const MV: &str =
    "A Finite-Sample Analysis of an Actor-Critic Algorithm for Mean-Variance Optimization in a Discounted MDP";

/// A step size. Large ones are allowed, since watching them diverge is a lesson too.
pub(super) const fn step_size(label: Label) -> Number {
    Number::new(label, 1e-100, 1e6).log_slider(1e-4, 1.0)
}

/// The gradient methods' two step sizes.
const ALPHA: Number = step_size(Label::new("alpha", "Step size", "α"));
const BETA: Number = step_size(Label::new("beta", "Helper's step", "β"));

const TD_ERROR: (&str, &str) = ("δ = r + g θ^⊤ φ′ − θ^⊤ φ", "δ = ⟨r⟩ + ⟨g⟩ × ⟨v′⟩ − ⟨v⟩ = ⟨δ⟩");
