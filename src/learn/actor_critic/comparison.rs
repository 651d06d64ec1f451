//! Scores two policies side by side, with critics that run on through many iterations while the actor waits.

use super::ActorCritic;
use super::candidate::{Candidate, Score};
use super::critic::{CriticEstimate, Critics};
use crate::mdp::Policy;
use crate::random::Generator;

/// The critics get this share of the iterations to forget where they started.
const BURN_IN: f64 = 0.25;
/// Neighbouring iterations are correlated, so the standard error comes from the means of this many long stretches.
const STRETCHES: usize = 8;

pub(super) struct Comparison {
    /// The two, by their positions among the candidates.
    pub pair: [usize; 2],
    policies: [Policy; 2],
    weights: [Vec<f64>; 2],
    /// By policy, then by iteration.
    estimates: [Vec<CriticEstimate>; 2],
}

impl Comparison {
    pub(super) fn new(learner: &ActorCritic, candidates: &[Candidate], pair: [usize; 2]) -> Self {
        Self {
            pair,
            policies: pair.map(|index| Policy::softmax(learner.mdp(), &candidates[index].logits)),
            weights: pair.map(|index| candidates[index].weights.clone()),
            estimates: Default::default(),
        }
    }

    /// Gives this iteration's own estimates.
    pub(super) fn iterate(
        &mut self,
        learner: &ActorCritic,
        critics: &mut Critics,
        random: &mut Generator,
    ) -> [CriticEstimate; 2] {
        let newest = critics.follow(learner, &self.policies, &mut self.weights, random);
        for (estimates, newest) in self.estimates.iter_mut().zip(newest) {
            estimates.push(newest);
        }
        newest
    }

    pub(super) fn record(self, candidates: &mut [Candidate]) {
        // On shared draws, a policy that stands beside itself gives the same numbers twice.
        let distinct = if self.pair[0] == self.pair[1] { 1 } else { 2 };
        for ((index, weights), estimates) in self
            .pair
            .into_iter()
            .zip(self.weights)
            .zip(&self.estimates)
            .take(distinct)
        {
            let candidate = &mut candidates[index];
            let new = score(estimates);
            candidate.weights = weights;
            candidate.score = Some(candidate.score.map_or(new, |old| old.pooled_with(new)));
        }
    }
}

fn score(estimates: &[CriticEstimate]) -> Score {
    let settled = &estimates[(BURN_IN * estimates.len() as f64) as usize..];
    let whole = mean_of(settled);
    let stretches = settled.chunks_exact((settled.len() / STRETCHES).max(1));
    let count = stretches.len() as f64;
    let squares: f64 = stretches
        .map(|stretch| (mean_of(stretch).variance() - whole.variance()).powi(2))
        .sum();
    Score {
        iterations: settled.len() as f64,
        mean: whole.mean,
        variance: whole.variance(),
        variance_error: (squares / (count * (count - 1.0).max(1.0))).sqrt(),
    }
}

/// J and U are averaged before J is squared, since the square of a noisy J would make the variance too low.
fn mean_of(estimates: &[CriticEstimate]) -> CriticEstimate {
    let mean = |part: fn(&CriticEstimate) -> f64| {
        estimates.iter().map(part).sum::<f64>() / estimates.len() as f64
    };
    CriticEstimate {
        mean: mean(|estimate| estimate.mean),
        second_moment: mean(|estimate| estimate.second_moment),
    }
}
