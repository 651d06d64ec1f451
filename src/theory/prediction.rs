//! What a run's error will be, worked out without sampling.

use nalgebra::DMatrix;

use super::linearized::{Linearized, NotLinearized};
use super::{fixed_noise, second_moments};
use crate::learn::Curve;
use crate::learn::engine::Stepper;
use crate::learn::evaluation::{Average, Evaluator, Schedule};
use crate::linalg::{Sparse, difference};
use crate::mdp::Sampling;

/// The most weights for an exact curve, which costs n⁶ for n of them.
const MOST_EXACT: usize = 20;
/// The most [`Linearized::pairs`] for an exact curve.
const MOST_PAIRS: f64 = 2e8;

/// How far a prediction can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Accuracy {
    /// The true mean over all trials, up to rounding.
    Exact,
    /// The exact bias, with the noise that updates have in the limit, at the fixed point.
    Limit,
}

/// A run whose error can be predicted.
pub(crate) struct Prediction<'a> {
    pub accuracy: Accuracy,
    update: Linearized<'a>,
    evaluator: &'a Evaluator,
}

impl<'a> Prediction<'a> {
    /// The error is why there is none, as a clause.
    pub(crate) fn new(evaluator: &'a Evaluator) -> Result<Self, String> {
        let stepper = predictable_stepper(evaluator)?;
        let n = stepper.width();
        let is_averaged = evaluator.average != Average::None;
        if n > MOST_EXACT && !is_averaged {
            return Err(format!(
                "the last iterate's takes too long past {MOST_EXACT} weights, and there are {n}"
            ));
        }
        let too_costly = || format!("it would take too long with {n} weights on this model");
        let update = Linearized::new(evaluator, stepper).map_err(|reason| match reason {
            NotLinearized::TooCostly => too_costly(),
            NotLinearized::NotAffine => {
                "the rule is declared affine in the weights, but fails a numerical test of that"
                    .into()
            }
        })?;
        let accuracy = if n <= MOST_EXACT && update.pairs <= MOST_PAIRS {
            Accuracy::Exact
        } else if is_averaged && is_known_to_be_stable(evaluator) {
            Accuracy::Limit
        } else {
            return Err(too_costly());
        };
        Ok(Self {
            accuracy,
            update,
            evaluator,
        })
    }

    /// Each curve that is a distance, with its root mean square, or a squared distance, with its mean.
    pub(crate) fn curves(&self) -> Vec<(Curve, Vec<f64>)> {
        let scorer = &self.evaluator.scorer;
        let mut curves = Vec::new();
        let mut forms = Vec::new();
        for &curve in &scorer.curves {
            if let Some((matrix, offset)) = scorer.quadratic(curve) {
                let bias = difference(&matrix.apply(&self.update.center), &offset);
                curves.push(curve);
                forms.push(self.form(&matrix, &bias));
            }
        }
        let squares = self.mean_squares(&forms);
        let series = |(index, curve): (usize, Curve)| {
            let values = squares
                .iter()
                .map(|by_form| on_scale_of(curve, by_form[index]));
            (curve, values.collect())
        };
        curves.into_iter().enumerate().map(series).collect()
    }

    /// The mean of xᵀ Q x, by checkpoint and then by form.
    fn mean_squares(&self, forms: &[DMatrix<f64>]) -> Vec<Vec<f64>> {
        let evaluator = self.evaluator;
        let mut initial = evaluator.initial.clone();
        initial.resize(self.update.weights(), 0.0);
        let mut first = difference(&initial, &self.update.center);
        first.push(1.0);
        let evolve = match self.accuracy {
            Accuracy::Exact => second_moments::mean_squares,
            Accuracy::Limit => fixed_noise::mean_squares,
        };
        evolve(
            &self.update,
            forms,
            &first,
            evaluator.average,
            &evaluator.checkpoints,
        )
    }

    /// Q with xᵀ Q x = ‖matrix · z + bias‖².
    fn form(&self, matrix: &Sparse, bias: &[f64]) -> DMatrix<f64> {
        let n = self.update.weights();
        let rows = matrix
            .rows()
            .zip(bias)
            .map(|(row, &bias)| [row, &[(n, bias)]].concat());
        let affine = Sparse::from_rows(n + 1, rows.collect::<Vec<_>>());
        affine.transposed().times(&affine).to_dense()
    }
}

/// The run's stepper, if its steps are independent draws of one affine map. The error is why they are not.
fn predictable_stepper(evaluator: &Evaluator) -> Result<&Stepper, &'static str> {
    if evaluator.expected {
        return Err("expected updates have no noise, so the curve is exact already");
    }
    let Some(stepper) = evaluator.description.method.stepper() else {
        return Err("it covers only learners that update from one sample at a time");
    };
    if !stepper.is_declared_affine {
        return Err("the rule is not declared affine in the weights");
    }
    if evaluator.task.sampling == Sampling::Trajectory {
        return Err("samples on one trajectory are not independent");
    }
    if stepper.radius.is_some() {
        return Err("projection is not linear");
    }
    if evaluator.schedule != Schedule::Constant {
        return Err("it needs a constant step size");
    }
    Ok(stepper)
}

/// Whether small steps converge, as far as can be told without eigenvalues.
fn is_known_to_be_stable(evaluator: &Evaluator) -> bool {
    let task = &evaluator.task;
    task.is_on_policy() || evaluator.description.stable_off_policy || task.features.are_indicators()
}

/// A mean square in the curve's own units. One that overflowed is +∞.
fn on_scale_of(curve: Curve, mean_square: f64) -> f64 {
    if mean_square.is_nan() {
        return f64::INFINITY;
    }
    // Rounding can take an error that is all but zero below it.
    let mean_square = mean_square.max(0.0);
    if curve.is_squared() {
        mean_square
    } else {
        mean_square.sqrt()
    }
}
