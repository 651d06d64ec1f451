//! Whether a smaller step would keep a run from diverging. The mean update decides that.

use nalgebra::DMatrix;

use super::{Linearized, MOST_EIGENVALUES, eigenvalues};
use crate::learn::evaluation::Evaluator;

/// What the mean update says of a run with small steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stability {
    /// Small enough steps converge.
    Stable,
    /// The weights grow along some direction, however small the steps are.
    Unstable,
    /// There are too many weights to tell.
    Unknown,
    /// The rule is not known to be affine, so no matrix describes its mean update.
    NotAffine,
}

/// J in the mean update z −= η J z, unless it is too costly or the learner has no such update.
pub(crate) fn mean_update(evaluator: &Evaluator) -> Option<DMatrix<f64>> {
    let description = &evaluator.description;
    if let Some(matrix) = &description.mean_update {
        return Some(matrix.to_dense());
    }
    let stepper = description.method.stepper()?;
    if stepper.width() > MOST_EIGENVALUES {
        return None;
    }
    let update = Linearized::new(evaluator, stepper).ok()?;
    Some(update.jacobian() / description.step?)
}

/// Whether small enough steps would make this run converge.
pub(crate) fn stability(evaluator: &Evaluator) -> Stability {
    let task = &evaluator.task;
    let description = &evaluator.description;
    let stepper = description.method.stepper();
    if stepper.is_some_and(|stepper| !stepper.is_affine()) {
        return Stability::NotAffine;
    }
    if task.is_on_policy() {
        return Stability::Stable;
    }
    let has_indicators = task.features.are_indicators() && task.square_features.are_indicators();
    match mean_update(evaluator).as_ref().and_then(eigenvalues) {
        Some(values) if values.iter().any(|&[real, _]| real < 0.0) => Stability::Unstable,
        Some(_) => Stability::Stable,
        None if description.stable_off_policy || has_indicators => Stability::Stable,
        None => Stability::Unknown,
    }
}
