//! The learners of a fixed policy's value, a file each.

pub mod mv_td;
pub mod td;
pub mod tdc;

use crate::input::{Label, Number};

const PE: &str = "Sharp high-probability sample complexities for policy evaluation with linear function approximation";
pub(super) const MV: &str =
    "A Finite-Sample Analysis of an Actor-Critic Algorithm for Mean-Variance Optimization in a Discounted MDP";

/// A step size. Large ones are allowed, since watching them diverge is a lesson too.
pub(super) const fn step_size(label: Label) -> Number {
    Number::new(label, 1e-100, 1e6).log_slider(1e-4, 1.0)
}
