//! The efficient frontier: the best mean return for each variance.
//!
//! The problem is not convex, so this is the best found, by four searches: every deterministic
//! policy where they are few, exact ascent on J − λ·variance, exact ascent under a limit on the
//! variance, and mixtures of neighbours.

mod adam;
mod pareto;
mod search;

use serde::{Deserialize, Serialize};

use crate::exact::{nanoseconds_to_solve, optimal_policy};
use crate::learn::Estimate;
use crate::mdp::{Mdp, Policy};
use search::{ASCENT_STEPS, Search};

/// Roughly how long the whole search may take.
const BUDGET_NANOSECONDS: f64 = 3e9;
/// What evaluating a policy and its gradient costs, in linear solves.
const SOLVES_PER_EVALUATION: f64 = 3.0;
const MOST_ASCENTS: usize = 80;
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
        let penalised_ascents = 2 * ascents / 3;
        let mixtures_per_gap = ascents / 2;

        let mut search = Search::new(mdp);
        let Some(uniform) = search.try_policy(&Policy::uniform(mdp)) else {
            return Self::default();
        };
        if let Ok(policy) = optimal_policy(mdp) {
            search.try_policy(&policy);
        }
        let deterministic = search.try_deterministic_policies(MOST_DETERMINISTIC.min(evaluations));
        search.ascend_with_penalties(penalised_ascents, uniform.variance);
        search.fill_gaps(mixtures_per_gap);
        search.ascend_under_limits(ascents - penalised_ascents);
        search.fill_gaps(mixtures_per_gap);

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
