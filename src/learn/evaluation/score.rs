//! Measures weights against the fixed point and against the truth.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use wide::f64x4;

use super::EvaluationTask;
use crate::learn::Curve;
use crate::linalg::{Sparse, add_scaled, difference, norm};

/// A residual this small, next to the equation's right-hand side, is rounding.
const NEGLIGIBLE_RESIDUAL: f64 = 1e-9;
/// How many trials share each pass through the matrices, side by side in an `f64x4`.
const TRIALS_AT_ONCE: usize = 4;

/// Turns a trial's weights into the values of its curves.
pub(crate) struct Scorer {
    /// What is measured.
    pub curves: Vec<Curve>,
    /// v̄, and then ū if the second moment is learned.
    pub fixed_point: Vec<f64>,
    /// w̄_reg, if there is regularisation.
    pub regularized: Option<Vec<f64>>,
    task: Arc<EvaluationTask>,
    /// A square root of the features' covariance Σ, so that ‖z‖_Σ = ‖root · z‖.
    root: Sparse,
    /// W A, where W whitens the features and A is TD's matrix.
    whitened: Sparse,
    /// W (b − Aθ*), which is zero where the fixed point solves TD's equation.
    residual: Vec<f64>,
    /// The states whose values are compared with the truth.
    value_states: Vec<usize>,
    /// The states whose variances are.
    variance_states: Vec<usize>,
}

impl Scorer {
    /// `own_point` is where the value's weights converge, if that is not TD's fixed point.
    pub(crate) fn new(
        task: Arc<EvaluationTask>,
        own_point: Option<Vec<f64>>,
        second_moment: bool,
        regularization: f64,
    ) -> Self {
        let fixed_point = match own_point {
            Some(point) => point,
            None if second_moment => task.joint_fixed_point(0.0),
            None => task.fixed_point.clone(),
        };
        let whitened = task.equation.whitened_matrix();
        let reachable = task.model.mdp.reachable_states();
        let mut scorer = Self {
            curves: Vec::new(),
            regularized: (regularization > 0.0).then(|| task.joint_fixed_point(regularization)),
            root: task.equation.basis.root(),
            residual: residual(&task, &whitened, &fixed_point),
            value_states: with_known_truth(&reachable, &task.model.truth.value),
            variance_states: with_known_truth(&reachable, &task.model.truth.variance),
            fixed_point,
            whitened,
            task,
        };
        scorer.curves = scorer.measurable_curves(second_moment);
        scorer
    }

    fn measurable_curves(&self, second_moment: bool) -> Vec<Curve> {
        let mut curves = vec![Curve::Error];
        if !self.value_states.is_empty() {
            curves.push(Curve::ValueError);
        }
        curves.push(Curve::Mspbe);
        if second_moment {
            curves.push(Curve::SquaredError);
            if !self.variance_states.is_empty() {
                curves.push(Curve::VarianceError);
            }
            curves.push(Curve::ReturnVariance);
        }
        if self.regularized.is_some() {
            curves.push(Curve::RegularizedError);
        }
        curves
    }

    /// R and y such that the curve is ‖R w − y‖, or its square, for a curve of that form.
    pub(crate) fn quadratic(&self, curve: Curve) -> Option<(Sparse, Vec<f64>)> {
        Some(match curve {
            Curve::Error => distance_from(&self.fixed_point, self.root.clone()),
            Curve::SquaredError => distance_from(&self.fixed_point, self.joint_span()),
            Curve::RegularizedError => distance_from(self.regularized.as_ref()?, self.joint_span()),
            Curve::Mspbe => self.mspbe_quadratic(),
            Curve::ValueError => self.value_error_quadratic(),
            _ => return None,
        })
    }

    /// Orthonormal rows that span the parts of v and u that samples can move.
    fn joint_span(&self) -> Sparse {
        let of_v = &self.task.equation.basis.span;
        let of_u = &self.task.square().equation.basis.span;
        let first_of_u = self.task.features.width();
        let mut rows: Vec<Vec<(usize, f64)>> = of_v.rows().map(<[_]>::to_vec).collect();
        for row in of_u.rows() {
            rows.push(
                row.iter()
                    .map(|&(column, x)| (first_of_u + column, x))
                    .collect(),
            );
        }
        Sparse::from_rows(self.fixed_point.len(), rows)
    }

    /// The MSPBE is half a squared distance, so both parts are divided by √2.
    fn mspbe_quadratic(&self) -> (Sparse, Vec<f64>) {
        let matrix = self.whitened.scale_rows(|_| FRAC_1_SQRT_2);
        let mut offset = matrix.apply(&self.fixed_point);
        add_scaled(&mut offset, FRAC_1_SQRT_2, &self.residual);
        (matrix, offset)
    }

    fn value_error_quadratic(&self) -> (Sparse, Vec<f64>) {
        let task = &self.task;
        let share = 1.0 / (self.value_states.len() as f64).sqrt();
        let mut shares = vec![0.0; task.distribution.len()];
        let mut offset = vec![0.0; task.distribution.len()];
        for &state in &self.value_states {
            shares[state] = share;
            offset[state] = share * task.model.truth.value[state];
        }
        (
            task.features.table.scale_rows(|state| shares[state]),
            offset,
        )
    }

    /// The work of scoring one trial, roughly.
    pub(crate) fn multiplications(&self) -> usize {
        self.whitened.nonzeros() / 2
            + self.curves.len() * (self.task.features.table.nonzeros() + self.root.nonzeros())
    }

    /// Every curve's value, for each trial's weights. A value that overflowed is +∞.
    pub(crate) fn score(&self, trials: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let mut scores = Vec::with_capacity(trials.len());
        for group in trials.chunks(TRIALS_AT_ONCE) {
            let batch = self.batch(group);
            let values: Vec<f64x4> = self
                .curves
                .iter()
                .map(|&curve| self.measure(curve, &batch))
                .collect();
            for lane in 0..group.len() {
                let of_lane = values
                    .iter()
                    .map(|value| finite_or_infinity(value.to_array()[lane]));
                scores.push(of_lane.collect());
            }
        }
        scores
    }

    /// A group of fewer than four trials is padded with repeats.
    fn batch(&self, group: &[Vec<f64>]) -> Batch {
        let task = &self.task;
        let lanes: [&[f64]; TRIALS_AT_ONCE] =
            std::array::from_fn(|lane| group[lane % group.len()].as_slice());
        let weights: Vec<f64x4> = (0..self.fixed_point.len())
            .map(|i| f64x4::from_array(lanes.map(|weights| weights[i])))
            .collect();
        let (v, u) = weights.split_at(task.features.width());
        let second_moment = if u.is_empty() {
            Vec::new()
        } else {
            task.square_features.table.apply(u)
        };
        Batch {
            error: minus(&weights, &self.fixed_point),
            value: task.features.table.apply(v),
            second_moment,
            weights,
        }
    }

    fn measure(&self, curve: Curve, batch: &Batch) -> f64x4 {
        let truth = &self.task.model.truth;
        let Batch {
            weights,
            error,
            value,
            second_moment,
        } = batch;
        match curve {
            Curve::Error => square_norm(&self.root.apply(error)).sqrt(),
            Curve::ValueError => rms_error(&self.value_states, &truth.value, |s| value[s]),
            Curve::Mspbe => square_norm(&minus(&self.whitened.apply(error), &self.residual)) * 0.5,
            Curve::SquaredError => self.square_norm_within_span(error),
            Curve::VarianceError => rms_error(&self.variance_states, &truth.variance, |s| {
                second_moment[s] - value[s] * value[s]
            }),
            Curve::ReturnVariance => {
                let mean = self.mean_at_start(value);
                self.mean_at_start(second_moment) - mean * mean
            }
            Curve::RegularizedError => {
                let point = self
                    .regularized
                    .as_ref()
                    .expect("the curve comes with its point");
                self.square_norm_within_span(&minus(weights, point))
            }
            _ => unreachable!("only the actor-critic has this curve"),
        }
    }

    /// Leaves out the parts of v and u that no sample can move.
    fn square_norm_within_span(&self, weights: &[f64x4]) -> f64x4 {
        let (v, u) = weights.split_at(self.task.features.width());
        square_norm(&self.task.equation.basis.span.apply(v))
            + square_norm(&self.task.square().equation.basis.span.apply(u))
    }

    fn mean_at_start(&self, by_state: &[f64x4]) -> f64x4 {
        let mut mean = f64x4::ZERO;
        for (&x, &chance) in by_state.iter().zip(&self.task.model.mdp.start) {
            mean += x * f64x4::splat(chance);
        }
        mean
    }
}

/// Four trials side by side, with what several curves need of them.
struct Batch {
    weights: Vec<f64x4>,
    /// The weights less the fixed point.
    error: Vec<f64x4>,
    /// By state.
    value: Vec<f64x4>,
    /// By state. Empty if it is not learned.
    second_moment: Vec<f64x4>,
}

/// [`Scorer::residual`], with rounding set to zero.
fn residual(task: &EvaluationTask, whitened: &Sparse, fixed_point: &[f64]) -> Vec<f64> {
    let target = task.equation.whitened_target(&task.chain.reward);
    let mut residual = difference(&target, &whitened.apply(fixed_point));
    if norm(&residual) <= NEGLIGIBLE_RESIDUAL * norm(&target) {
        residual.fill(0.0);
    }
    residual
}

/// The truth is NaN where doubles cannot resolve it.
fn with_known_truth(states: &[usize], truth: &[f64]) -> Vec<usize> {
    states
        .iter()
        .copied()
        .filter(|&state| !truth[state].is_nan())
        .collect()
}

/// R and y of the distance ‖R (w − point)‖.
fn distance_from(point: &[f64], matrix: Sparse) -> (Sparse, Vec<f64>) {
    let offset = matrix.apply(point);
    (matrix, offset)
}

fn minus(trials: &[f64x4], point: &[f64]) -> Vec<f64x4> {
    trials
        .iter()
        .zip(point)
        .map(|(&x, &y)| x - f64x4::splat(y))
        .collect()
}

fn square_norm(trials: &[f64x4]) -> f64x4 {
    trials.iter().fold(f64x4::ZERO, |sum, &x| sum + x * x)
}

/// The root mean square over `states` of the estimate less the truth.
fn rms_error(states: &[usize], truth: &[f64], estimate: impl Fn(usize) -> f64x4) -> f64x4 {
    let mut sum = f64x4::ZERO;
    for &state in states {
        let error = estimate(state) - f64x4::splat(truth[state]);
        sum += error * error;
    }
    (sum / states.len() as f64).sqrt()
}

fn finite_or_infinity(x: f64) -> f64 {
    if x.is_finite() { x } else { f64::INFINITY }
}
