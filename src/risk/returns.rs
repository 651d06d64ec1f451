//! The distribution of the discounted return, by sampling.

use serde::{Deserialize, Serialize};

use crate::exact::{Moments, discounted_length, endless_state};
use crate::learn::Sampler;
use crate::mdp::{Mdp, Policy};
use crate::random;

const BINS: usize = 64;
const MOST_RETURNS: f64 = 20_000.0;
const LEAST_RETURNS: f64 = 200.0;
const BUDGET_STEPS: f64 = 6e6;
/// Once the rest of a return is discounted by this much, its exact mean stands in for it.
const NEGLIGIBLE: f64 = 1e-3;
/// The share of returns in the tail.
const TAIL: f64 = 0.05;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Histogram {
    pub name: String,
    /// The share of returns in each bin.
    pub shares: Vec<f64>,
    /// Exact.
    pub mean: f64,
    pub deviation: f64,
    /// The 5th percentile, and the mean of the worst 5%.
    pub tail: [f64; 2],
    pub samples: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Returns {
    /// What the bins cover. The rarest returns lie outside.
    pub range: (f64, f64),
    /// A policy whose episodes are too long to sample has none.
    pub histograms: Vec<Histogram>,
}

/// `value` is the policy's own.
pub fn sample_returns(
    mdp: &Mdp,
    policy: &Policy,
    start: &[f64],
    value: &[f64],
    count: usize,
) -> Vec<f64> {
    let (paths, mut random) = (Sampler::path(mdp, policy, start), random::stream(0, 0));
    let sample = |_| {
        let (mut total, mut discount, mut drawn) = (0.0, 1.0, paths.draw_after(None, &mut random));
        loop {
            let outcome = &mdp.outcomes[drawn];
            total += discount * outcome.reward;
            discount *= mdp.discount(outcome);
            if discount < NEGLIGIBLE {
                return total + discount * value[outcome.next];
            }
            drawn = paths.draw_after(Some(drawn), &mut random);
        }
    };
    (0..count).map(sample).collect()
}

impl Returns {
    pub fn new(mdp: &Mdp, start: &[f64], policies: &[(&str, Policy)]) -> Self {
        let (mut sampled, mut ends) = (Vec::new(), Vec::new());
        for (name, policy) in policies
            .iter()
            .filter(|(_, policy)| endless_state(mdp, policy).is_none())
        {
            let length = discounted_length(mdp, policy)
                * if mdp.gamma < 1.0 {
                    -libm::log(NEGLIGIBLE)
                } else {
                    1.0
                };
            let count = (BUDGET_STEPS / length).min(MOST_RETURNS);
            if count >= LEAST_RETURNS {
                let moments = Moments::new(mdp, policy);
                let mut returns =
                    sample_returns(mdp, policy, start, &moments.value, count as usize);
                crate::order::sort(&mut returns);
                let (mean, variance) = moments.at(start);
                let rare = returns.len() / 500;
                ends.extend([
                    returns[rare],
                    returns[returns.len() - 1 - rare],
                    mean - variance.sqrt(),
                    mean + variance.sqrt(),
                ]);
                sampled.push((name, returns, mean, variance.sqrt()));
            }
        }
        let (least, most) = crate::linalg::extent(ends).unwrap_or_default();
        let margin = if most - least > 1e-9 * most.abs() {
            0.03 * (most - least)
        } else {
            0.5 + 0.1 * most.abs()
        };
        let range = (least - margin, most + margin);
        let histogram = |(name, returns, mean, deviation): (&&str, Vec<f64>, f64, f64)| {
            let mut shares = vec![0.0; BINS];
            for sample in returns
                .iter()
                .filter(|&sample| (range.0..range.1).contains(sample))
            {
                let bin = (sample - range.0) / (range.1 - range.0) * BINS as f64;
                shares[(bin as usize).min(BINS - 1)] += 1.0 / returns.len() as f64;
            }
            let worst = &returns[..(TAIL * returns.len() as f64) as usize];
            let tail = [
                worst[worst.len() - 1],
                worst.iter().sum::<f64>() / worst.len() as f64,
            ];
            Histogram {
                name: name.to_string(),
                shares,
                mean,
                deviation,
                tail,
                samples: returns.len(),
            }
        };
        Self {
            range,
            histograms: sampled.into_iter().map(histogram).collect(),
        }
    }
}
