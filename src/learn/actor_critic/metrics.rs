//! What is measured of an actor at a checkpoint.

use crate::exact::Performance;
use crate::learn::Curve;
use crate::linalg::dot;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metrics {
    pub objective: f64,
    pub mean: f64,
    pub variance: f64,
    pub squared_gradient: f64,
    pub mean_squared_gradient: f64,
    pub critic_variance: f64,
    pub lambda: f64,
}

impl Metrics {
    /// Of one policy alone. The two that need a trial's history start as this policy's exact ones.
    pub(crate) fn new(exact: &Performance, lambda: f64) -> Self {
        let gradient = exact.gradient(lambda);
        let squared_gradient = dot(&gradient, &gradient);
        Self {
            objective: exact.objective(lambda),
            mean: exact.mean,
            variance: exact.variance,
            squared_gradient,
            mean_squared_gradient: squared_gradient,
            critic_variance: exact.variance,
            lambda,
        }
    }

    pub(crate) fn values(&self, curves: &[Curve]) -> Vec<f64> {
        let value = |curve: &Curve| match curve {
            Curve::Objective => self.objective,
            Curve::ReturnMean => self.mean,
            Curve::ReturnVariance => self.variance,
            Curve::SquaredGradient => self.squared_gradient,
            Curve::AverageSquaredGradient => self.mean_squared_gradient,
            Curve::CriticVariance => self.critic_variance,
            Curve::Lambda => self.lambda,
            _ => unreachable!("only evaluators have this curve"),
        };
        curves.iter().map(value).collect()
    }
}

/// The mean of the squared gradient over all iterates. An exact gradient at each would cost more than learning does,
/// so those between two checkpoints are interpolated.
#[derive(Default)]
pub(crate) struct GradientAverage {
    /// The last iteration that was measured, and its squared gradient.
    iteration: u64,
    last: f64,
    /// Over the iterates up to that one.
    sum: f64,
}

impl GradientAverage {
    /// Takes in the next measurement, and gives the mean so far.
    pub(crate) fn add(&mut self, iteration: u64, squared_gradient: f64) -> f64 {
        let gap = (iteration - self.iteration) as f64;
        let earlier = if self.iteration == 0 {
            squared_gradient
        } else {
            self.last
        };
        self.sum = self.sum + (gap + 1.0) / 2.0 * squared_gradient + (gap - 1.0) / 2.0 * earlier;
        self.iteration = iteration;
        self.last = squared_gradient;
        self.sum / iteration as f64
    }
}
