//! Chooses how a rule is run: with which kernel, or with the plain stepper.

use std::sync::Arc;

use super::change::{Change, Estimates};
use super::kernel::{Kernel, MOST_SHRINKAGE, RuleKernel};
use super::lanes::Compiled;
use super::rows::{Dense, Narrow, OneHot, Rows, Scattered, narrow, one_hot};
use super::slab::Slot;
use super::{Method, Rule, Sample, SecondHead, Stepper};
use crate::mdp::Features;

/// Full rows are faster than lists of entries once more than one feature in this many is non-zero.
const DENSE_FROM_ONE_IN: usize = 5;

/// What the engine needs to know of a task.
pub(crate) trait Inputs {
    /// The value's features, with a row for each state.
    fn features(&self) -> &Arc<Features>;
    /// The second moment's features.
    fn square_features(&self) -> &Arc<Features>;
    /// A sample for each outcome. A [`Block`](crate::learn::Block) holds positions in this list.
    fn samples(&self) -> &Arc<[Sample]>;
}

impl<T: Inputs> Inputs for Arc<T> {
    fn features(&self) -> &Arc<Features> {
        T::features(self)
    }

    fn square_features(&self) -> &Arc<Features> {
        T::square_features(self)
    }

    fn samples(&self) -> &Arc<[Sample]> {
        T::samples(self)
    }
}

/// Compiles `rule` for the cheapest representation that holds the task's features.
///
/// # Panics
/// If the rule's radius is negative.
pub(crate) fn compile<R: Rule>(rule: R, task: &impl Inputs) -> Arc<dyn Method> {
    let stepper = Arc::new(Stepper::new(rule, task));
    let shrinks_by_at_most = |most| is_expected_to_shrink_by_at_most(most, &rule, task.samples());
    if !shrinks_by_at_most(MOST_SHRINKAGE) {
        return stepper.into_method(None);
    }
    let rescales = !shrinks_by_at_most(0.0) || stepper.radius.is_some();
    let kernel = cheapest_kernel(rule, &stepper);
    Arc::new(Compiled::new(kernel, stepper, rescales))
}

/// Goes by the rule's hint, and by what it does at zero weights. A wrong answer costs only time, since a kernel hands
/// any step that it cannot take to the plain stepper.
fn is_expected_to_shrink_by_at_most(most: f64, rule: &impl Rule, samples: &[Sample]) -> bool {
    let at_zero = |sample| Change::of(rule, Estimates::default(), sample, None);
    rule.shrinkage() <= most
        && samples
            .iter()
            .all(|sample| at_zero(sample).shrinks_by_at_most(most))
}

fn cheapest_kernel<R: Rule>(rule: R, stepper: &Stepper) -> Box<dyn Kernel> {
    let first = &stepper.heads[0];
    let are_shared = stepper.heads.iter().all(|features| features == first);
    if are_shared && first.are_indicators() {
        if Slot::<u16>::can_address(one_hot::slots(first)) {
            kernel::<R, OneHot<u16>>(rule, stepper)
        } else {
            kernel::<R, OneHot<u32>>(rule, stepper)
        }
    } else if are_shared && narrow::fits(first) {
        if Slot::<u16>::can_address(narrow::slots(first)) {
            kernel::<R, Narrow<u16>>(rule, stepper)
        } else {
            kernel::<R, Narrow<u32>>(rule, stepper)
        }
    } else if stepper.heads.iter().all(|features| is_dense(features)) {
        dense_kernel(rule, stepper, are_shared)
    } else {
        kernel::<R, Scattered>(rule, stepper)
    }
}

/// The `const` blocks keep kernels that a rule can never use from being compiled.
fn dense_kernel<R: Rule>(rule: R, stepper: &Stepper, are_shared: bool) -> Box<dyn Kernel> {
    if const { matches!(R::SECOND_HEAD, SecondHead::None) } {
        kernel::<R, Dense<1, 1>>(rule, stepper)
    } else if const { matches!(R::SECOND_HEAD, SecondHead::Helper) } || are_shared {
        kernel::<R, Dense<2, 1>>(rule, stepper)
    } else {
        kernel::<R, Dense<2, 2>>(rule, stepper)
    }
}

fn kernel<R: Rule, F: Rows>(rule: R, stepper: &Stepper) -> Box<dyn Kernel> {
    Box::new(RuleKernel::<R, F>::new(rule, stepper))
}

fn is_dense(features: &Features) -> bool {
    DENSE_FROM_ONE_IN * features.table.nonzeros() > features.table.height() * features.width()
}
