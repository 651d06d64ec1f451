//! A softmax policy's mean and variance of the return, and their gradients in its logits.

use super::moments::{Moments, Resolvents};
use crate::mdp::{Mdp, Policy};

pub struct Performance {
    pub moments: Moments,
    /// J, from the start distribution.
    pub mean: f64,
    pub variance: f64,
    mean_gradient: Vec<f64>,
    variance_gradient: Vec<f64>,
}

impl Performance {
    pub fn new(mdp: &Mdp, policy: &Policy) -> Self {
        let solvers = Resolvents::new(mdp, policy);
        let moments = Moments::solved(mdp, policy, &solvers);
        let (mean, variance) = moments.at(&mdp.start);
        let (v, u) = (&moments.value, moments.second_moment());

        let d1 = solvers.once.solve_transposed(&mdp.start);
        let d2 = solvers.twice.solve_transposed(&mdp.start);
        // A change of value reaches U through the cross term 2γ r V′. The paper's (17) lacks this factor r.
        let cross = mdp.matrix(policy, |outcome| 2.0 * mdp.gamma * outcome.reward);
        let y = solvers.once.solve_transposed(&cross.apply_transposed(&d2));

        let gradients = mdp
            .choices
            .iter()
            .zip(policy.chances())
            .map(|(choice, chance)| {
                let (s, mut q, mut w) = (choice.state, 0.0, 0.0);
                for outcome in mdp.outcomes_of(choice) {
                    let (r, g, next) = (outcome.reward, mdp.discount(outcome), outcome.next);
                    q += outcome.probability * (r + g * v[next]);
                    w += outcome.probability * (r * r + 2.0 * g * r * v[next] + g * g * u[next]);
                }
                let of_mean = chance * d1[s] * (q - v[s]);
                let of_square = chance * (d2[s] * (w - u[s]) + y[s] * (q - v[s]));
                (of_mean, of_square - 2.0 * mean * of_mean)
            });
        let (mean_gradient, variance_gradient) = gradients.unzip();
        Self {
            moments,
            mean,
            variance,
            mean_gradient,
            variance_gradient,
        }
    }

    /// f = J − λ·variance.
    pub fn objective(&self, lambda: f64) -> f64 {
        self.mean - lambda * self.variance
    }

    pub fn gradient(&self, lambda: f64) -> Vec<f64> {
        self.mean_gradient
            .iter()
            .zip(&self.variance_gradient)
            .map(|(mean, variance)| mean - lambda * variance)
            .collect()
    }
}
