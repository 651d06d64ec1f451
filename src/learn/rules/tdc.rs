//! TD with gradient correction: θ += α ρ (δ φ − g (φᵀh) φ′) and h += β (ρ δ − φᵀh) φ, both from the old values.

use std::sync::Arc;

use super::{PE, step_size};
use crate::input::{Fields, Label, Number, Result};
use crate::learn::engine::{Rule, Sample, SecondHead, Weights, compile};
use crate::learn::evaluation::{Description, Problem, Published};
use crate::learn::{Algorithm, Goal, Learner, Setup};

pub static TDC: Algorithm = Algorithm {
    key: "tdc",
    name: "TDC",
    goal: Goal::Evaluate,
    source: PE,
    formulas: &["δ = r + g θ^⊤ φ′ − θ^⊤ φ", "θ ← θ + α ρ (δ φ − g (φ^⊤ h) φ′)", "h ← h + β (ρ δ − φ^⊤ h) φ"],
    build,
};

const ALPHA: Number = step_size(Label::new("alpha", "Step size", "α"));
const BETA: Number = step_size(Label::new("beta", "Helper's step", "β"));

#[derive(Clone, Copy)]
struct Tdc {
    alpha: f64,
    beta: f64,
}

impl Rule for Tdc {
    const SECOND_HEAD: SecondHead = SecondHead::Helper;

    #[inline(always)]
    fn update(&self, weights: &mut impl Weights, sample: &Sample) {
        let &Sample { here, next, reward: r, discount: g, rho } = sample;
        let ([v, guess], [v_next, _]) = weights.read(sample);
        let delta = r + g * v_next - v;
        weights.note("δ", delta);
        weights.note("φᵀh", guess);
        weights.add(here, [self.alpha * rho * delta, self.beta * (rho * delta - guess)]);
        weights.add(next, [-(self.alpha * rho) * g * guess, 0.0]);
    }
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let (alpha, beta) = (run.number(&ALPHA, 0.02)?, run.number(&BETA, 0.002)?);
    let problem = Problem::read(run, setup, None)?;
    let description = Description::new(TDC.name, compile(Tdc { alpha, beta }, &problem));
    Description { published: Some(Published::Tdc { alpha, beta }), stable_off_policy: true, ..description }
        .into_learner(problem, run, setup)
}
