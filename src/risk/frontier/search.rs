//! The ways of looking for policies on the frontier.

use super::FrontierPoint;
use super::adam::Adam;
use super::pareto::{ParetoSet, Score};
use crate::exact::{Moments, Performance, endless_state};
use crate::mdp::{Mdp, Policy};
use crate::random::{self, Generator};

/// The gradient steps in one ascent.
pub(crate) const ASCENT_STEPS: usize = 100;
/// Logits stay within this of zero, so that no action's gradient vanishes.
const LARGEST_LOGIT: f64 = 9.0;
/// Added to each chance when an ascent starts from a known policy, whose chances may be zero.
/// Much more would start it far from that policy, where one wrong action loses everything.
const SOFTENING: f64 = 0.001;
/// The standard deviation of the logits when an ascent starts from a random policy.
const RANDOM_LOGIT_DEVIATION: f64 = 1.5;

/// Adam's first step size.
const FIRST_RATE: f64 = 0.5;
/// The least λ tried, in units of one over the typical standard deviation of the return.
const LEAST_LAMBDA: f64 = 0.03;
/// The ratio of the top of λ's range to its bottom.
const LAMBDA_RANGE: f64 = 1e3;
/// Keeps λ finite where the return does not vary.
const LEAST_DEVIATION: f64 = 1e-150;

/// Under a limit, ln λ rises this many times as fast as the variance's relative excess.
const LIMIT_STIFFNESS: f64 = 30.0;
/// Under a limit, ln λ stays within this of its value at the limit.
const LARGEST_LOG_FACTOR: f64 = 1.5;
/// The frontier's slope at a limit is taken over this share of its extent to each side.
const SLOPE_REACH: f64 = 0.05;

/// The most states whose action is switched at once. A detour often takes more than one.
const MOST_SWITCHES: usize = 3;

/// The policies that are mixed lie about this share of the frontier's extent apart, or more.
const MIXING_RESOLUTION: f64 = 0.05;

/// The side of its limit on which an ascent starts. The two often lead to different maxima.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Safer,
    Riskier,
}

pub(crate) const SIDES: [Side; 2] = [Side::Riskier, Side::Safer];

/// A search in progress. Every policy that it evaluates is offered to `best`.
pub(crate) struct Search<'a> {
    mdp: &'a Mdp,
    draws: Generator,
    pub best: ParetoSet,
}

impl<'a> Search<'a> {
    pub(crate) fn new(mdp: &'a Mdp) -> Self {
        Self {
            mdp,
            draws: random::stream(0, 0),
            best: ParetoSet::default(),
        }
    }

    /// Evaluates a policy. `None` if it has no return, because some undiscounted episode never
    /// ends.
    pub(crate) fn try_policy(&mut self, policy: &Policy) -> Option<Score> {
        if endless_state(self.mdp, policy).is_some() {
            return None;
        }
        Some(self.record(policy, Moments::new(self.mdp, policy)))
    }

    fn record(&mut self, policy: &Policy, moments: Moments) -> Score {
        let (mean, variance) = moments.at(&self.mdp.start);
        let score = Score { mean, variance };
        self.best.offer(policy, score, moments);
        score
    }

    /// Evaluates every deterministic policy, or none if there are more than `most`.
    pub(crate) fn try_deterministic_policies(&mut self, most: f64) -> Vec<Score> {
        let mdp = self.mdp;
        // The count is a float, since it soon overflows any integer.
        let count: f64 = mdp
            .live_states()
            .map(|state| mdp.choices_of(state).len() as f64)
            .product();
        if count > most {
            return Vec::new();
        }
        (0..count as usize)
            .filter_map(|number| self.try_policy(&nth_deterministic_policy(mdp, number)))
            .collect()
    }

    /// Maximises mean − λ·variance for log-spaced values of λ. The ascents start in turn from the
    /// uniform policy, a random one, and the best so far.
    pub(crate) fn ascend_with_penalties(&mut self, ascents: usize, typical_variance: f64) {
        let typical_deviation = typical_variance.sqrt().max(LEAST_DEVIATION);
        let choices = self.mdp.choices.len();
        for ascent in 0..ascents {
            let progress = ascent as f64 / ascents as f64;
            let lambda = LEAST_LAMBDA * libm::pow(LAMBDA_RANGE, progress) / typical_deviation;
            let logits = match ascent % 3 {
                0 => vec![0.0; choices],
                1 => (0..choices)
                    .map(|_| RANDOM_LOGIT_DEVIATION * random::normal(&mut self.draws))
                    .collect(),
                _ => logits_near(self.best.best_with_penalty(lambda)),
            };
            self.ascend(logits, |_| lambda);
        }
    }

    /// Maximises the mean, with the variance limited to what it is at a position along the
    /// frontier. This reaches the hollows, where no fixed λ has its maximum.
    pub(crate) fn ascend_under_limit(&mut self, position: f64, side: Side) {
        let limit = self.best.score_at(position).variance;
        let below = self.best.score_at(position - SLOPE_REACH);
        let above = self.best.score_at(position + SLOPE_REACH);
        let slope = (above.mean - below.mean) / (above.variance - below.variance);
        if !slope.is_finite() {
            // One policy is both the safest and the best.
            return;
        }
        // At the limit, λ is the frontier's slope. Past it, λ rises steeply.
        let lambda_at = |variance: f64| {
            let log_factor = LIMIT_STIFFNESS * (variance / limit - 1.0);
            slope * libm::exp(log_factor.clamp(-LARGEST_LOG_FACTOR, LARGEST_LOG_FACTOR))
        };
        let [safer, riskier] = self.best.around(position);
        let first = match side {
            Side::Safer => safer,
            Side::Riskier => riskier,
        };
        self.ascend(logits_near(first), lambda_at);
    }

    /// Tries policies of the frontier with a few states' actions switched outright. An ascent cannot
    /// get to those, since hesitating between two routes has more variance than taking either.
    pub(crate) fn switch_actions(&mut self, tries: usize) {
        let mdp = self.mdp;
        for _ in 0..tries {
            let neighbours = self.best.around(random::unit(&mut self.draws));
            let point = neighbours[random::below(&mut self.draws, neighbours.len())];
            let mut chances = point.exact.policy.clone();
            for _ in 0..=random::below(&mut self.draws, MOST_SWITCHES) {
                let choice = random::below(&mut self.draws, chances.len());
                chances[mdp.choices_of(mdp.choices[choice].state)].fill(0.0);
                chances[choice] = 1.0;
            }
            self.try_policy(&Policy::from_chances(chances));
        }
    }

    /// Follows the exact gradient of mean − λ·variance, where λ may depend on the current variance.
    /// The step size falls linearly to zero.
    fn ascend(&mut self, mut logits: Vec<f64>, lambda_at: impl Fn(f64) -> f64) {
        let mut optimisers = vec![Adam::default(); logits.len()];
        for step in 0..ASCENT_STEPS {
            let policy = Policy::softmax(self.mdp, &logits);
            let performance = Performance::new(self.mdp, &policy);
            let gradient = performance.gradient(lambda_at(performance.variance));
            let rate = FIRST_RATE * (1.0 - step as f64 / ASCENT_STEPS as f64);
            for (choice, slope) in gradient.into_iter().enumerate() {
                let moved = logits[choice] + optimisers[choice].step(slope, rate);
                logits[choice] = moved.clamp(-LARGEST_LOGIT, LARGEST_LOGIT);
            }
            self.record(&policy, performance.moments);
        }
        // A softmax only approaches a deterministic policy, which is often the maximum.
        self.try_policy(&greedy_policy(self.mdp, &logits));
    }

    /// Tries about this many mixtures of neighbouring policies, evenly spaced between each pair.
    pub(crate) fn fill_gaps(&mut self, tries: usize) {
        let anchors = self.best.thinned(MIXING_RESOLUTION, |_| false);
        let parts = 1 + tries.div_ceil(anchors.len());
        for (safer, riskier) in anchors.iter().zip(&anchors[1..]) {
            for part in 1..parts {
                let share = part as f64 / parts as f64;
                self.try_policy(&mixture(safer, riskier, share));
            }
        }
    }
}

/// Reads `number` as one digit for each state, which picks that state's action.
fn nth_deterministic_policy(mdp: &Mdp, mut number: usize) -> Policy {
    let mut picked = Vec::new();
    for state in mdp.live_states() {
        let choices = mdp.choices_of(state);
        picked.push(choices.start + number % choices.len());
        number /= choices.len();
    }
    Policy::deterministic(mdp, picked)
}

/// In each state, takes the first action with the largest logit.
fn greedy_policy(mdp: &Mdp, logits: &[f64]) -> Policy {
    let likelier = |one: usize, other: usize| {
        if logits[other] > logits[one] {
            other
        } else {
            one
        }
    };
    let likeliest = |state| mdp.choices_of(state).reduce(likelier);
    Policy::deterministic(mdp, mdp.live_states().filter_map(likeliest))
}

/// The logits of a policy that is like the point's, but takes every action sometimes.
fn logits_near(point: &FrontierPoint) -> Vec<f64> {
    let chances = point.exact.policy.iter();
    chances
        .map(|chance| libm::log(chance + SOFTENING))
        .collect()
}

/// The policy that lies `share` of the way from one point's to another's.
fn mixture(from: &FrontierPoint, to: &FrontierPoint, share: f64) -> Policy {
    let pairs = from.exact.policy.iter().zip(&to.exact.policy);
    Policy::from_chances(pairs.map(|(from, to)| from + (to - from) * share).collect())
}
