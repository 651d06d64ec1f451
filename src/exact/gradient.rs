//! A softmax policy's mean and variance of the return, and their gradients in its logits.

use super::moments::{Moments, Resolvents};
use crate::mdp::{Choice, Mdp, Policy};

pub(crate) struct Performance {
    pub moments: Moments,
    /// J, from the start distribution.
    pub mean: f64,
    pub variance: f64,
    mean_gradient: Vec<f64>,
    variance_gradient: Vec<f64>,
}

impl Performance {
    pub(crate) fn new(mdp: &Mdp, policy: &Policy) -> Self {
        let resolvents = Resolvents::new(mdp, policy);
        let moments = Moments::solved(mdp, policy, &resolvents);
        let (mean, variance) = moments.at(&mdp.start);
        let second_moment = moments.second_moment();

        // How much each state's value, and its second moment, count towards the start's.
        let value_weights = resolvents.once.solve_transposed(&mdp.start);
        let square_weights = resolvents.twice.solve_transposed(&mdp.start);
        // A change of value also reaches U, through the cross term 2γ r V′. The paper's (17) lacks this factor r.
        let cross_term = mdp.matrix(policy, |outcome| 2.0 * mdp.gamma * outcome.reward);
        let cross_weights = resolvents
            .once
            .solve_transposed(&cross_term.apply_transposed(&square_weights));

        let mut mean_gradient = Vec::new();
        let mut variance_gradient = Vec::new();
        for (choice, chance) in mdp.choices.iter().zip(policy.chances()) {
            let state = choice.state;
            let (action_value, action_square) =
                action_moments(mdp, choice, &moments.value, &second_moment);
            let advantage = action_value - moments.value[state];
            let square_advantage = action_square - second_moment[state];
            let of_mean = chance * value_weights[state] * advantage;
            let of_square = chance
                * (square_weights[state] * square_advantage + cross_weights[state] * advantage);
            mean_gradient.push(of_mean);
            variance_gradient.push(of_square - 2.0 * mean * of_mean);
        }
        Self {
            moments,
            mean,
            variance,
            mean_gradient,
            variance_gradient,
        }
    }

    /// f = J − λ·variance.
    pub(crate) fn objective(&self, lambda: f64) -> f64 {
        self.mean - lambda * self.variance
    }

    pub(crate) fn gradient(&self, lambda: f64) -> Vec<f64> {
        self.mean_gradient
            .iter()
            .zip(&self.variance_gradient)
            .map(|(mean, variance)| mean - lambda * variance)
            .collect()
    }
}

/// The mean and the second moment of the return, given the first action.
fn action_moments(mdp: &Mdp, choice: &Choice, value: &[f64], second_moment: &[f64]) -> (f64, f64) {
    let mut mean = 0.0;
    let mut square = 0.0;
    for outcome in mdp.outcomes_of(choice) {
        let r = outcome.reward;
        let g = mdp.discount(outcome);
        let later = value[outcome.next];
        mean += outcome.probability * (r + g * later);
        square += outcome.probability
            * (r * r + 2.0 * g * r * later + g * g * second_moment[outcome.next]);
    }
    (mean, square)
}
