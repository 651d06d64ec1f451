//! The efficient frontier: the best mean return for each variance.
//!
//! The problem is not convex, so this is the best found, by five searches: every deterministic
//! policy where they are few, exact ascent on J − λ·variance, switches of single actions, mixtures
//! of neighbours, and exact ascent under a limit on the variance.

mod adam;
mod pareto;
mod search;

use serde::{Deserialize, Serialize};

use crate::exact::{nanoseconds_to_solve, optimal_policy};
use crate::learn::Estimate;
use crate::mdp::{Mdp, Policy};
use search::{ASCENT_STEPS, SIDES, Search};

/// Roughly how long the whole search may take.
const BUDGET_NANOSECONDS: f64 = 3e9;
/// What evaluating a policy and its gradient costs, in linear solves.
const SOLVES_PER_EVALUATION: f64 = 3.0;
/// The work is counted in ascents, whichever search does it.
const MOST_ASCENTS: usize = 160;
/// The share of the work that goes to ascents under a fixed λ, which come first.
const PENALISED_SHARE: f64 = 1.0 / 3.0;
/// The other searches take turns, since each starts from what the others have found.
const ROUNDS: usize = 4;
/// The shares of the work for those searches, over all rounds.
const SWITCHING_SHARE: f64 = 1.0 / 4.0;
const MIXING_SHARE: f64 = 1.0 / 12.0;
const LIMITED_SHARE: f64 = 1.0 / 3.0;
/// A model that is too large for this many ascents gets no frontier.
const FEWEST_ASCENTS: usize = 6;
/// With more deterministic policies than this, they are not enumerated.
const MOST_DETERMINISTIC: f64 = 4096.0;
/// Points closer than this share of the frontier's extent look the same.
const RESOLUTION: f64 = 0.008;

/// A policy on the frontier.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FrontierPoint {
    /// The mean of the return from the start.
    pub mean: f64,
    /// The variance of the return from the start.
    pub variance: f64,
    /// The policy, with each state's exact value and variance.
    pub exact: Estimate,
}

impl FrontierPoint {
    fn deviation(&self) -> f64 {
        self.variance.sqrt()
    }

    fn is_deterministic(&self) -> bool {
        self.exact.policy.iter().all(|chance| chance.fract() == 0.0)
    }
}

/// The policies that no other found beats in both mean and variance.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Frontier {
    /// By rising variance and mean. Empty if the model is too large to search.
    pub points: Vec<FrontierPoint>,
    /// The mean and the variance of every deterministic policy, where they are few.
    pub deterministic: Vec<[f64; 2]>,
}

impl Frontier {
    /// Searches for the frontier. The same model always gives the same one.
    pub(crate) fn new(mdp: &Mdp) -> Self {
        let evaluations = BUDGET_NANOSECONDS / (SOLVES_PER_EVALUATION * nanoseconds_to_solve(mdp));
        let ascents = (evaluations / ASCENT_STEPS as f64).min(MOST_ASCENTS as f64) as usize;
        if ascents < FEWEST_ASCENTS {
            return Self::default();
        }
        let ascents_for = |share: f64| (share * ascents as f64).ceil() as usize;
        let tries_per_round = |share: f64| ascents_for(share) * ASCENT_STEPS / ROUNDS;

        let mut search = Search::new(mdp);
        let Some(uniform) = search.try_policy(&Policy::uniform(mdp)) else {
            return Self::default();
        };
        if let Ok(policy) = optimal_policy(mdp) {
            search.try_policy(&policy);
        }
        let deterministic = search.try_deterministic_policies(MOST_DETERMINISTIC.min(evaluations));
        search.ascend_with_penalties(ascents_for(PENALISED_SHARE), uniform.variance);
        let limited_ascents = ascents_for(LIMITED_SHARE);
        for round in 0..ROUNDS {
            search.switch_actions(tries_per_round(SWITCHING_SHARE));
            search.fill_gaps(tries_per_round(MIXING_SHARE));
            // Each round's limits lie between those of the others.
            for ascent in (round..limited_ascents).step_by(ROUNDS) {
                let position = (ascent as f64 + 0.5) / limited_ascents as f64;
                search.ascend_under_limit(position, SIDES[round % SIDES.len()]);
            }
        }
        search.fill_gaps(ROUNDS * tries_per_round(MIXING_SHARE));

        Self {
            points: search
                .best
                .thinned(RESOLUTION, FrontierPoint::is_deterministic),
            deterministic: deterministic
                .iter()
                .map(|score| [score.mean, score.variance])
                .collect(),
        }
    }
}
