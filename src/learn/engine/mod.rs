//! Runs an update rule fast. A rule is written once against [`Weights`], and compiled for each shape of features.

mod kernel;
mod lanes;
mod plain;
mod rows;
mod slab;
mod stepwise;

use std::sync::Arc;

pub use plain::{Plain, Stepper};
pub use stepwise::{ByStep, Stepwise};

use self::kernel::{Kernel, Table};
use self::lanes::Compiled;
use self::rows::{Dense, Narrow, OneHot, Scattered};
use super::evaluation::EvaluationTask;
use super::{BLOCK, Block};
use crate::mdp::Features;
use crate::random::Generator;

/// Named quantities of one update, for students who follow it.
pub type Notes = Vec<(&'static str, f64)>;

/// One sampled step.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The rows of φ and φ′.
    pub here: Row,
    pub next: Row,
    pub reward: f64,
    /// g: γ, or 0 where the return ends.
    pub discount: f64,
    /// ρ = π(a|s) / behaviour(a|s).
    pub rho: f64,
}

/// A row of features. Only the engine makes one, so a rule cannot name a row that does not exist.
#[derive(Clone, Copy, Debug)]
pub struct Row(u32);

/// One or two weight vectors, called heads, that are updated together. With one, the second entries are ignored.
pub trait Weights {
    /// Each head's wᵀφ, and its wᵀφ′.
    fn read(&self, sample: &Sample) -> ([f64; 2], [f64; 2]);
    /// w += amount · φ(row), for each head.
    fn add(&mut self, row: Row, amounts: [f64; 2]);
    /// w −= fraction · w, for each head. It comes before any `add`, and needs [`Rule::shrinkage`].
    fn shrink(&mut self, fractions: [f64; 2]);
    /// Names an intermediate quantity, for students who follow a single step.
    #[inline(always)]
    fn note(&mut self, _name: &'static str, _value: f64) {}
    /// The same for a step size, which may have decayed.
    #[inline(always)]
    fn note_step(&mut self, _name: &'static str, _size: f64) {}
}

/// What follows the value's weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SecondHead {
    None,
    /// Weights on the same features, which only the rule itself uses.
    Helper,
    /// The second moment's weights, on its own features.
    SecondMoment,
}

/// An update that looks at one sample.
pub trait Rule: Copy + Send + Sync + 'static {
    const SECOND_HEAD: SecondHead;

    fn update(&self, weights: &mut impl Weights, sample: &Sample);

    /// The largest fraction that `update` shrinks weights by.
    fn shrinkage(&self) -> f64 {
        0.0
    }

    /// The ball that the weights are scaled back into after each update.
    fn radius(&self) -> Option<f64> {
        None
    }
}

/// A way of learning weights from samples.
pub trait Method: Send + Sync {
    /// Starts a lane for each stream. `averaged` says whether [`Estimator::total`] will be asked for.
    fn start(self: Arc<Self>, streams: &[Generator], averaged: bool) -> Box<dyn Estimator>;
    fn nanoseconds_per_step(&self) -> f64;
    /// Numbers kept for each trial.
    fn numbers(&self) -> usize;
    /// The update in plain form, where it looks at one sample and keeps nothing else.
    fn stepper(&self) -> Option<&Arc<Stepper>>;
}

/// The weights of several trials, called lanes. Vectors hold the heads end to end.
pub trait Estimator: Send {
    /// Sets a lane's weights, with zeros for any not given, and clears its total.
    fn restart(&mut self, lane: usize, weights: &[f64]);
    /// Learns from the first `count` outcomes of each lane's block. `rates` scales each step's size, if it decays.
    fn learn(&mut self, blocks: &[Block], count: usize, rates: Option<&[f64; BLOCK]>);
    /// Brings `weights` and `total` up to date. It rounds, so call it at fixed steps.
    fn flush(&mut self);
    fn weights(&self, lane: usize) -> &[f64];
    /// w₁ + … + w_t.
    fn total(&self, lane: usize) -> &[f64];
    /// The quantities of the last step, for a method that has no [`Stepper`] to give them.
    fn notes(&self, _lane: usize) -> Notes {
        Notes::new()
    }
}

/// Compiles `rule` for the cheapest representation that holds the problem's features.
pub fn compile<R: Rule>(rule: R, task: &EvaluationTask) -> Arc<dyn Method> {
    let stepper = Arc::new(Stepper::new(rule, task));
    // A running scale cannot follow weights that each step all but erases.
    if rule.shrinkage() > 0.5 {
        return stepper.into_method(None);
    }
    let heads = &stepper.heads[..];
    let (first, shared) = (
        &heads[0],
        heads.iter().all(|features| *features == heads[0]),
    );
    let dense = heads.iter().all(is_dense);
    let kernel: Box<dyn Kernel> = if shared && first.are_indicators() {
        Box::new((rule, Table::new(OneHot, &stepper)))
    } else if shared && Narrow::fits(first) {
        Box::new((rule, Table::new(Narrow, &stepper)))
    } else if dense && const { matches!(R::SECOND_HEAD, SecondHead::None) } {
        Box::new((rule, Table::new(Dense::<1, 1>::new(heads), &stepper)))
    } else if dense && shared && const { !matches!(R::SECOND_HEAD, SecondHead::None) } {
        Box::new((rule, Table::new(Dense::<2, 1>::new(heads), &stepper)))
    } else if dense && const { matches!(R::SECOND_HEAD, SecondHead::SecondMoment) } {
        Box::new((rule, Table::new(Dense::<2, 2>::new(heads), &stepper)))
    } else {
        Box::new((rule, Table::new(Scattered::new(heads), &stepper)))
    };
    Arc::new(Compiled::new(
        kernel,
        stepper,
        rule.shrinkage() > 0.0 || rule.radius().is_some(),
    ))
}

fn is_dense(features: &Arc<Features>) -> bool {
    5 * features.table.nonzeros() > features.table.height() * features.width()
}
