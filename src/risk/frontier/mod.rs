//! The best mean for each variance. The problem is not convex, so this is the best found, by three searches: every
//! deterministic policy where they are few, exact ascent on J − λ·variance, and exact ascent under a limit.

use serde::{Deserialize, Serialize};

use crate::exact::{Moments, Performance, endless_state, nanoseconds_to_solve, optimal_policy};
use crate::learn::Estimate;
use crate::mdp::{Mdp, Policy};
use crate::random;

const BUDGET_NANOSECONDS: f64 = 3e9;
const MOST_DETERMINISTIC: f64 = 4096.0;
const ASCENT_STEPS: usize = 100;
/// Points closer than this share of the frontier's extent look the same.
const RESOLUTION: f64 = 0.008;

/// A policy on the frontier.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrontierPoint {
    pub mean: f64,
    pub variance: f64,
    pub exact: Estimate,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frontier {
    /// By rising variance and mean. Empty if the model is too large to search.
    pub points: Vec<FrontierPoint>,
    /// The mean and the variance of every deterministic policy, where they are few.
    pub deterministic: Vec<[f64; 2]>,
}

struct Search<'a> {
    mdp: &'a Mdp,
    /// The policies that no other so far beats in both respects.
    points: Vec<FrontierPoint>,
}

impl Search<'_> {
    fn offer(&mut self, policy: &Policy, moments: Moments) -> [f64; 2] {
        let (mean, variance) = moments.at(&self.mdp.start);
        let place = self
            .points
            .partition_point(|point| point.variance <= variance);
        if self.points[..place]
            .last()
            .is_none_or(|safer| safer.mean < mean)
            && (mean + variance).is_finite()
        {
            let beaten = self.points[place..].partition_point(|point| point.mean <= mean);
            let Moments {
                value,
                variance: by_state,
            } = moments;
            let exact = Estimate {
                weights: Vec::new(),
                value,
                variance: by_state,
                policy: policy.chances().to_vec(),
            };
            let first = self
                .points
                .partition_point(|point| point.variance < variance);
            self.points.drain(first..place + beaten);
            self.points.insert(
                first,
                FrontierPoint {
                    mean,
                    variance,
                    exact,
                },
            );
        }
        [mean, variance]
    }

    fn try_policy(&mut self, policy: &Policy) -> Option<[f64; 2]> {
        endless_state(self.mdp, policy)
            .is_none()
            .then(|| self.offer(policy, Moments::new(self.mdp, policy)))
    }

    /// Adam, since it moves rarely visited states as readily as others. `lambda` may follow the variance.
    fn ascend(&mut self, mut logits: Vec<f64>, rate: f64, lambda: &dyn Fn(f64) -> f64) {
        let (mdp, mut moments) = (self.mdp, vec![(0.0, 0.0); logits.len()]);
        for step in 0..ASCENT_STEPS {
            let policy = Policy::softmax(mdp, &logits);
            let exact = Performance::new(mdp, &policy);
            let rate = rate * (1.0 - step as f64 / ASCENT_STEPS as f64);
            for ((logit, (mean, square)), slope) in logits
                .iter_mut()
                .zip(&mut moments)
                .zip(exact.gradient(lambda(exact.variance)))
            {
                (*mean, *square) = (
                    0.6 * *mean + 0.4 * slope,
                    0.9 * *square + 0.1 * slope * slope,
                );
                *logit = (*logit
                    + if *square > 0.0 {
                        rate * *mean / f64::sqrt(*square)
                    } else {
                        0.0
                    })
                .clamp(-9.0, 9.0);
            }
            self.offer(&policy, exact.moments);
        }
        let likeliest = |state| {
            mdp.choices_of(state)
                .reduce(|a, b| if logits[b] > logits[a] { b } else { a })
        };
        self.try_policy(&Policy::deterministic(
            mdp,
            mdp.live_states().filter_map(likeliest),
        ));
    }

    /// Mixes two policies, which fills the gap between their points.
    fn blend(&mut self, from: &[f64], to: &[f64], steps: usize) {
        for share in (1..steps).map(|step| step as f64 / steps as f64) {
            self.try_policy(&Policy::from_chances(
                from.iter()
                    .zip(to)
                    .map(|(a, b)| a + (b - a) * share)
                    .collect(),
            ));
        }
    }

    /// Leaves the ends, and points that are this share of the extent apart or that `kept` asks for.
    fn thinned(&self, resolution: f64, kept: &dyn Fn(usize) -> bool) -> Vec<FrontierPoint> {
        let (first, last) = (&self.points[0], &self.points[self.points.len() - 1]);
        let apart = |a: &FrontierPoint, b: &FrontierPoint| {
            (b.mean - a.mean) / (last.mean - first.mean)
                + (b.variance.sqrt() - a.variance.sqrt())
                    / (last.variance.sqrt() - first.variance.sqrt())
        };
        let mut thinned = vec![first.clone()];
        for (index, point) in self.points.iter().enumerate().skip(1) {
            if index == self.points.len() - 1
                || kept(index)
                || apart(&thinned[thinned.len() - 1], point) > 2.0 * resolution
            {
                thinned.push(point.clone());
            }
        }
        thinned
    }
}

impl Frontier {
    /// That of the safest policy found.
    pub fn least_variance(&self) -> Option<f64> {
        self.points.first().map(|point| point.variance)
    }

    pub fn new(mdp: &Mdp) -> Self {
        let affordable = BUDGET_NANOSECONDS / (3.0 * nanoseconds_to_solve(mdp));
        let ascents = (affordable / ASCENT_STEPS as f64).min(80.0) as usize;
        let mut search = Search {
            mdp,
            points: Vec::new(),
        };
        let Some([_, typical]) = search
            .try_policy(&Policy::uniform(mdp))
            .filter(|_| ascents >= 6)
        else {
            return Self::default();
        };
        if let Ok(policy) = optimal_policy(mdp) {
            search.try_policy(&policy);
        }

        let count: f64 = mdp
            .live_states()
            .map(|state| mdp.choices_of(state).len() as f64)
            .product();
        let numbered = |mut number: usize| {
            let pick = |state| {
                let choices = mdp.choices_of(state);
                let choice = choices.start + number % choices.len();
                number /= choices.len();
                choice
            };
            Policy::deterministic(mdp, mdp.live_states().map(pick))
        };
        let count = if count <= MOST_DETERMINISTIC.min(affordable) {
            count as usize
        } else {
            0
        };
        let deterministic = (0..count)
            .filter_map(|number| search.try_policy(&numbered(number)))
            .collect();

        let (mut draws, penalised) = (random::stream(0, 0), 2 * ascents / 3);
        let softened = |point: &FrontierPoint| {
            point
                .exact
                .policy
                .iter()
                .map(|chance| libm::log(chance + 0.01))
                .collect()
        };
        for ascent in 0..penalised {
            let lambda = 0.03 * libm::pow(1e3, ascent as f64 / penalised as f64)
                / typical.sqrt().max(1e-150);
            let objective = |point: &&FrontierPoint| point.mean - lambda * point.variance;
            let best = search
                .points
                .iter()
                .reduce(|a, b| if objective(&b) > objective(&a) { b } else { a });
            let start = match ascent % 3 {
                0 => vec![0.0; mdp.choices.len()],
                1 => mdp
                    .choices
                    .iter()
                    .map(|_| 1.5 * random::normal(&mut draws))
                    .collect(),
                _ => best.map(softened).unwrap_or_default(),
            };
            search.ascend(start, 0.5, &|_| lambda);
        }
        let fill = |search: &mut Search| {
            for pair in search.thinned(0.05, &|_| false).windows(2) {
                search.blend(&pair[0].exact.policy, &pair[1].exact.policy, ascents / 2);
            }
        };
        fill(&mut search);
        for ascent in 0..ascents - penalised {
            let (first, last) = (&search.points[0], &search.points[search.points.len() - 1]);
            let share = (ascent as f64 + 0.5) / (ascents - penalised) as f64;
            let deviation =
                first.variance.sqrt() + share * (last.variance.sqrt() - first.variance.sqrt());
            let (limit, slope) = (
                deviation * deviation,
                (last.mean - first.mean) / (last.variance - first.variance),
            );
            let start = softened(
                &search.points[search
                    .points
                    .partition_point(|point| point.variance <= limit)
                    .max(1)
                    - 1],
            );
            search.ascend(start, 0.25, &|variance| {
                slope * libm::exp((30.0 * (variance / limit - 1.0)).clamp(-8.0, 8.0))
            });
        }
        fill(&mut search);
        let is_corner = |index: usize| {
            search.points[index]
                .exact
                .policy
                .iter()
                .all(|chance| chance.fract() == 0.0)
        };
        Self {
            points: search.thinned(RESOLUTION, &is_corner),
            deterministic,
        }
    }
}
