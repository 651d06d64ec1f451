//! What a run's error will be, worked out without sampling.

use nalgebra::DMatrix;

use super::fixed_noise;
use super::linearized::Linearized;
use super::second_moments::mean_squares;
use crate::learn::evaluation::{Average, Evaluator, Schedule};
use crate::learn::{Curve, Sampling};
use crate::linalg::{Sparse, difference};

/// The exact curve costs n⁶ for n weights.
const MOST_EXACT: usize = 20;
const MOST_PAIRS: f64 = 2e8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Accuracy {
    Exact,
    /// The exact bias, with the noise that updates have in the limit, at the fixed point.
    Limit,
}

pub struct Prediction<'a> {
    pub accuracy: Accuracy,
    update: Linearized<'a>,
    evaluator: &'a Evaluator,
}

impl<'a> Prediction<'a> {
    /// The error is why there is none, as a clause.
    pub fn new(evaluator: &'a Evaluator) -> Result<Self, String> {
        let (task, description) = (&evaluator.task, &evaluator.description);
        let stepper = match description.method.stepper() {
            _ if evaluator.expected => {
                Err("expected updates have no noise, so the curve is exact already")
            }
            None => Err("it covers only learners that update from one sample at a time"),
            _ if task.sampling == Sampling::Trajectory => {
                Err("samples on one trajectory are not independent")
            }
            Some(stepper) if stepper.radius.is_some() => Err("projection is not linear"),
            _ if evaluator.schedule != Schedule::Constant => Err("it needs a constant step size"),
            Some(stepper) => Ok(stepper),
        }?;
        let n = stepper.width();
        let costly = || format!("it would take too long with {n} weights on this model");
        if n > MOST_EXACT && evaluator.average == Average::None {
            return Err(format!(
                "the last iterate's takes too long past {MOST_EXACT} weights, and there are {n}"
            ));
        }
        let update = Linearized::new(evaluator, stepper).ok_or_else(costly)?;
        let stable =
            task.is_on_policy() || description.stable_off_policy || task.features.are_indicators();
        let accuracy = match (
            n <= MOST_EXACT && update.pairs <= MOST_PAIRS,
            evaluator.average,
        ) {
            (true, _) => Accuracy::Exact,
            (false, Average::All | Average::Tail) if stable => Accuracy::Limit,
            _ => return Err(costly()),
        };
        Ok(Self {
            accuracy,
            update,
            evaluator,
        })
    }

    /// Each curve that is a distance, with its root mean square, or a squared distance, with its mean.
    pub fn curves(&self) -> Vec<(Curve, Vec<f64>)> {
        let (evaluator, scorer) = (self.evaluator, &self.evaluator.scorer);
        let (mut curves, mut measures) = (Vec::new(), Vec::new());
        for &curve in &scorer.curves {
            if let Some((matrix, offset)) = scorer.quadratic(curve) {
                let bias = difference(&matrix.apply(&self.update.center), &offset);
                curves.push(curve);
                measures.push(self.form(&matrix, &bias));
            }
        }
        let mut first = evaluator.initial.clone();
        first.resize(self.update.weights(), 0.0);
        let first = [difference(&first, &self.update.center), vec![1.0]].concat();
        let evolve = match self.accuracy {
            Accuracy::Exact => mean_squares,
            Accuracy::Limit => fixed_noise::mean_squares,
        };
        let squares = evolve(
            &self.update,
            &measures,
            &first,
            evaluator.average,
            &evaluator.checkpoints,
        );
        let series = |(index, curve): (usize, Curve)| {
            // Rounding can take an error that is all but zero below it.
            let square = |values: &Vec<f64>| {
                if values[index].is_nan() {
                    f64::INFINITY
                } else {
                    values[index].max(0.0)
                }
            };
            (
                curve,
                squares
                    .iter()
                    .map(square)
                    .map(|x| if curve.is_squared() { x } else { x.sqrt() })
                    .collect(),
            )
        };
        curves.into_iter().enumerate().map(series).collect()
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
