//! Whether a smaller step would keep a run from diverging. The mean update decides that.

use nalgebra::DMatrix;

use super::{Linearized, MOST_EIGENVALUES, eigenvalues};
use crate::learn::evaluation::Evaluator;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stability {
    /// Small enough steps converge.
    Stable,
    /// The weights grow along some direction, however small the steps are.
    Unstable,
    /// There are too many weights to tell.
    Unknown,
}

/// J in the mean update z −= η J z, unless it is too costly or the learner has no such update.
pub fn mean_update(evaluator: &Evaluator) -> Option<DMatrix<f64>> {
    let description = &evaluator.description;
    if let Some(matrix) = &description.mean_update {
        return Some(matrix.to_dense());
    }
    let stepper = description
        .method
        .stepper()
        .filter(|stepper| stepper.width() <= MOST_EIGENVALUES)?;
    Some(Linearized::new(evaluator, stepper)?.jacobian() / description.step?)
}

pub fn stability(evaluator: &Evaluator) -> Stability {
    let task = &evaluator.task;
    if task.is_on_policy() {
        return Stability::Stable;
    }
    let has_indicators = task.features.are_indicators() && task.square_features.are_indicators();
    match mean_update(evaluator).as_ref().and_then(eigenvalues) {
        Some(values) if values.iter().any(|[real, _]| *real < 0.0) => Stability::Unstable,
        Some(_) => Stability::Stable,
        None if evaluator.description.stable_off_policy || has_indicators => Stability::Stable,
        None => Stability::Unknown,
    }
}
