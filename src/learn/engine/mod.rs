//! Runs an update rule fast. A rule is written once against [`Weights`], and compiled for each shape of features.

mod lanes;
mod plain;
mod rows;

use std::sync::Arc;

pub use plain::Plain;

use self::lanes::Compiled;
use self::rows::{Dense, Narrow, OneHot, Rows, Scattered};
use super::Block;
use super::evaluation::Problem;
use crate::model::Features;

/// One sampled step.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The rows of φ and φ′.
    pub here: u32,
    pub next: u32,
    pub reward: f64,
    /// g: γ, or 0 where the return ends.
    pub discount: f64,
    /// ρ = π(a|s) / behaviour(a|s).
    pub rho: f64,
}

/// `N` weight vectors, called heads, that are updated together.
pub trait Weights<const N: usize> {
    /// Each head's wᵀφ, and its wᵀφ′.
    fn read(&self, sample: &Sample) -> ([f64; N], [f64; N]);
    /// w += amount · φ(row), for each head.
    fn add(&mut self, row: u32, amounts: [f64; N]);
    /// w −= fraction · w, for each head. It comes before any `add`, and needs [`Rule::shrinks`].
    fn shrink(&mut self, fractions: [f64; N]);
    /// Names an intermediate quantity, for students who follow a single step.
    #[inline(always)]
    fn note(&mut self, _name: &'static str, _value: f64) {}
}

/// An update that looks at one sample.
pub trait Rule<const N: usize>: Copy + Send + Sync + 'static {
    /// Whether the second head estimates the second moment, with its own features. Otherwise it is a helper.
    const SECOND_MOMENT: bool = false;

    fn update(&self, weights: &mut impl Weights<N>, sample: &Sample);

    fn shrinks(&self) -> bool {
        false
    }

    /// The ball that the weights are scaled back into after each update.
    fn radius(&self) -> Option<f64> {
        None
    }
}

/// A way of learning weights from samples.
pub trait Method: Send + Sync {
    /// `averaged` says whether [`Estimator::total`] will be asked for.
    fn start(self: Arc<Self>, lanes: usize, averaged: bool) -> Box<dyn Estimator>;
    fn nanoseconds_per_step(&self) -> f64;
    /// Numbers kept for each trial, beyond a few copies of the weights.
    fn extra_numbers(&self) -> usize {
        0
    }
    fn one_step(&self) -> Option<&dyn OneStep> {
        None
    }
}

/// A rule in slow motion, for expected updates, exact predictions and explanations.
pub trait OneStep {
    /// Each head's features.
    fn heads(&self) -> &[Arc<Features>];
    fn radius(&self) -> Option<f64>;
    /// Adds the update that this outcome causes, before any projection, to [`Plain::change`].
    fn apply(&self, outcome: usize, weights: &mut Plain);
}

/// The weights of several trials, called lanes. Vectors hold the heads end to end.
pub trait Estimator: Send {
    /// Sets a lane's weights, with zeros for any not given, and clears its total.
    fn restart(&mut self, lane: usize, weights: &[f64]);
    /// Learns from the first `count` outcomes of each lane's block. `rates` scales each step's size, if it decays.
    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64]>);
    /// Brings `weights` and `total` up to date. It rounds, so call it at fixed steps.
    fn settle(&mut self);
    fn weights(&self, lane: usize) -> Vec<f64>;
    /// w₁ + … + w_t.
    fn total(&self, lane: usize) -> Vec<f64>;
}

/// Compiles `rule` for the cheapest representation that holds the problem's features.
pub fn compile<const N: usize, R: Rule<N>>(rule: R, problem: &Problem) -> Arc<dyn Method> {
    let second = if R::SECOND_MOMENT { &problem.square_features } else { &problem.features };
    let heads: [Arc<Features>; N] =
        std::array::from_fn(|head| if head == 0 { &problem.features } else { second }.clone());
    let (first, shared) = (&heads[0], heads.iter().all(|features| *features == heads[0]));
    let widest_row = first.table.rows().map(<[_]>::len).max().unwrap_or(0);
    let is_dense =
        |features: &Arc<Features>| 5 * features.table.nonzeros() > features.table.height() * features.width();

    fn with<const N: usize>(
        rule: impl Rule<N>,
        rows: impl Rows<N>,
        heads: &[Arc<Features>],
        problem: &Problem,
    ) -> Arc<dyn Method> {
        Arc::new(Compiled::new(rule, rows, heads, problem))
    }
    if shared && first.are_indicators() {
        with(rule, OneHot::new(first), &heads, problem)
    } else if shared && widest_row <= Narrow::WIDTH {
        with(rule, Narrow::new(first), &heads, problem)
    } else if shared && is_dense(first) {
        with(rule, Dense::<1>::new([first]), &heads, problem)
    } else if R::SECOND_MOMENT && heads.iter().all(is_dense) {
        with(rule, Dense::<N>::new(heads.each_ref()), &heads, problem)
    } else {
        with(rule, Scattered::new(&heads), &heads, problem)
    }
}
