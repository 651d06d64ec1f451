//! Measures weights against the fixed point and against the truth.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use wide::f64x4;

use super::EvaluationTask;
use crate::learn::Curve;
use crate::linalg::{Sparse, add_scaled, difference, norm};
use crate::simd::all_four;

pub struct Scorer {
    pub curves: Vec<Curve>,
    /// v̄, and then ū if the second moment is learned.
    pub fixed_point: Vec<f64>,
    /// w̄_reg, if there is regularisation.
    pub regularized: Option<Vec<f64>>,
    task: Arc<EvaluationTask>,
    root: Sparse,
    whitened: Sparse,
    /// W (b − Aθ*), which is zero where the fixed point solves TD's equation.
    residual: Vec<f64>,
    /// The states over which values, and variances, are held against the truth: the reachable ones that have one.
    value_states: Vec<usize>,
    variance_states: Vec<usize>,
}

impl Scorer {
    /// `own_point` is where the value's weights converge, if that is not TD's fixed point.
    pub fn new(
        task: Arc<EvaluationTask>,
        own_point: Option<Vec<f64>>,
        second_moment: bool,
        regularization: f64,
    ) -> Self {
        let of_td = || {
            if second_moment {
                task.joint_fixed_point(0.0)
            } else {
                task.fixed_point.clone()
            }
        };
        let fixed_point = own_point.unwrap_or_else(of_td);
        let mut curves = vec![Curve::Error, Curve::ValueError, Curve::Mspbe];
        if second_moment {
            curves.extend([
                Curve::SquaredError,
                Curve::VarianceError,
                Curve::ReturnVariance,
            ]);
        }
        let reachable = task.model.mdp.reachable_states();
        let resolved = |truth: &[f64]| {
            reachable
                .iter()
                .copied()
                .filter(|&s| !truth[s].is_nan())
                .collect::<Vec<_>>()
        };
        let value_states = resolved(&task.model.truth.value);
        let variance_states = resolved(&task.model.truth.variance);
        curves.retain(|curve| match curve {
            Curve::ValueError => !value_states.is_empty(),
            Curve::VarianceError => !variance_states.is_empty(),
            _ => true,
        });
        let regularized = (regularization > 0.0).then(|| task.joint_fixed_point(regularization));
        curves.extend(regularized.as_ref().map(|_| Curve::RegularizedError));
        let (whitened, target) = (
            task.equation.whitened_matrix(),
            task.equation.whitened_target(&task.chain.reward),
        );
        let mut residual = difference(&target, &whitened.apply(&fixed_point));
        if norm(&residual) <= 1e-9 * norm(&target) {
            residual.fill(0.0);
        }
        Self {
            fixed_point,
            root: task.equation.basis.root(),
            value_states,
            variance_states,
            curves,
            regularized,
            whitened,
            residual,
            task,
        }
    }

    /// R and y such that the curve is ‖R w − y‖, or its square, for a curve of that form.
    pub fn quadratic(&self, curve: Curve) -> Option<(Sparse, Vec<f64>)> {
        let (task, width) = (&self.task, self.task.features.width());
        let around = |matrix: Sparse, point: &[f64]| {
            let offset = matrix.apply(point);
            (matrix, offset)
        };
        let span = || {
            let (of_v, of_u) = (
                &task.equation.basis.span,
                &task.square().equation.basis.span,
            );
            let shifted = |row: &[(usize, f64)], by: usize| {
                row.iter().map(|&(j, x)| (j + by, x)).collect::<Vec<_>>()
            };
            let rows = of_v
                .rows()
                .map(|row| shifted(row, 0))
                .chain(of_u.rows().map(|row| shifted(row, width)));
            Sparse::from_rows(self.fixed_point.len(), rows.collect::<Vec<_>>())
        };
        Some(match curve {
            Curve::Error => around(self.root.clone(), &self.fixed_point),
            Curve::SquaredError => around(span(), &self.fixed_point),
            Curve::RegularizedError => around(span(), self.regularized.as_ref()?),
            Curve::Mspbe => {
                let (matrix, mut offset) = around(
                    self.whitened.scale_rows(|_| FRAC_1_SQRT_2),
                    &self.fixed_point,
                );
                add_scaled(&mut offset, FRAC_1_SQRT_2, &self.residual);
                (matrix, offset)
            }
            Curve::ValueError => {
                let mut shares = vec![0.0; task.distribution.len()];
                let mut offset = shares.clone();
                for &state in &self.value_states {
                    shares[state] = 1.0 / (self.value_states.len() as f64).sqrt();
                    offset[state] = shares[state] * task.model.truth.value[state];
                }
                (
                    task.features.table.scale_rows(|state| shares[state]),
                    offset,
                )
            }
            _ => return None,
        })
    }

    /// The work of scoring one trial, roughly.
    pub fn multiplications(&self) -> usize {
        self.whitened.nonzeros() / 2
            + self.curves.len() * (self.task.features.table.nonzeros() + self.root.nonzeros())
    }

    /// Every curve's value, for each trial's weights. A value that overflowed is +∞.
    pub fn score(&self, trials: &[Vec<f64>]) -> Vec<Vec<f64>> {
        // Four trials side by side share each pass through the matrices.
        let score_four = |four: &[Vec<f64>]| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|lane| &four[lane % four.len()][..]);
            let column = |i: usize| f64x4::from_array([a[i], b[i], c[i], d[i]]);
            let values =
                self.score_lanes(&(0..self.fixed_point.len()).map(column).collect::<Vec<_>>());
            let finite = |x: f64| if x.is_finite() { x } else { f64::INFINITY };
            (0..four.len()).map(move |lane| {
                values
                    .iter()
                    .map(|value| finite(value.to_array()[lane]))
                    .collect()
            })
        };
        trials.chunks(4).flat_map(score_four).collect()
    }

    fn score_lanes(&self, weights: &[f64x4]) -> Vec<f64x4> {
        let (task, model) = (&self.task, &self.task.model);
        let width = task.features.width();
        let minus = |a: &[f64x4], b: &[f64]| {
            a.iter()
                .zip(b)
                .map(|(&a, &b)| a - all_four(b))
                .collect::<Vec<_>>()
        };
        let square = |x: &[f64x4]| x.iter().fold(f64x4::ZERO, |sum, &x| sum + x * x);
        let over_states = |states: &[usize], error: &dyn Fn(usize) -> f64x4| {
            (square(&states.iter().map(|&s| error(s)).collect::<Vec<_>>()) / states.len() as f64)
                .sqrt()
        };
        let within_span = |z: &[f64x4]| {
            square(&task.equation.basis.span.apply(&z[..width]))
                + square(&task.square().equation.basis.span.apply(&z[width..]))
        };
        let at_start = |x: &[f64x4]| {
            x.iter()
                .zip(&model.mdp.start)
                .fold(f64x4::ZERO, |sum, (&x, &e)| sum + x * all_four(e))
        };

        let z = minus(weights, &self.fixed_point);
        let value = task.features.table.apply(weights);
        let second = if weights.len() > width {
            task.square_features.table.apply(&weights[width..])
        } else {
            Vec::new()
        };
        let measure = |curve: &Curve| match curve {
            Curve::Error => square(&self.root.apply(&z)).sqrt(),
            Curve::ValueError => over_states(&self.value_states, &|s| {
                value[s] - all_four(model.truth.value[s])
            }),
            Curve::Mspbe => square(&minus(&self.whitened.apply(&z), &self.residual)) * 0.5,
            Curve::SquaredError => within_span(&z),
            Curve::VarianceError => over_states(&self.variance_states, &|s| {
                second[s] - value[s] * value[s] - all_four(model.truth.variance[s])
            }),
            Curve::ReturnVariance => at_start(&second) - square(&[at_start(&value)]),
            Curve::RegularizedError => within_span(&minus(
                weights,
                self.regularized.as_deref().unwrap_or_default(),
            )),
            _ => unreachable!("only the actor-critic has this curve"),
        };
        self.curves.iter().map(measure).collect()
    }
}
