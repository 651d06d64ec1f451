//! The mean and the variance of the return, from every state.
//!
//! Rewards that cancel over a long episode, or a large mean beside a small variance, cost a plain solve its digits. So
//! each solve comes with a generous estimate of its rounding. Where that is too large, we solve again with shaped rewards
//! r + g h(s′) − h(s). For any potential h they lower the return from s by exactly h(s) and leave its variance alone,
//! and a good h takes the cancelling out of the sums.

use twofloat::TwoFloat;

use crate::linalg::Resolvent;
use crate::mdp::{Mdp, Outcome, Policy};

/// The relative rounding of one solve, with room for its many operations.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// With a relative error below this, no other potential is tried.
const ACCURATE: f64 = 1e-11;
/// With a relative error that may be above this, an answer is not given.
const RESOLVED: f64 = 1e-6;
/// How often the values so far serve as the potential. Each round gains up to sixteen digits.
const REFINEMENTS: usize = 3;
/// How many states' values are tried as a potential that is the same everywhere.
const LEVELS: usize = 6;

/// (I − γP)⁻¹ and (I − γ²P)⁻¹.
pub(super) struct Resolvents {
    pub once: Resolvent,
    pub twice: Resolvent,
}

impl Resolvents {
    pub(crate) fn new(mdp: &Mdp, policy: &Policy) -> Self {
        Self {
            once: Resolvent::new(mdp.discounted(policy)),
            twice: Resolvent::new(mdp.twice_discounted(policy)),
        }
    }
}

/// The exact mean and variance of a policy's return, by state. An answer that doubles cannot resolve is NaN.
#[derive(Clone, Debug)]
pub struct Moments {
    /// The mean.
    pub value: Vec<f64>,
    /// The variance.
    pub variance: Vec<f64>,
}

impl Moments {
    pub(crate) fn new(mdp: &Mdp, policy: &Policy) -> Self {
        Self::solved(mdp, policy, &Resolvents::new(mdp, policy))
    }

    pub(super) fn solved(mdp: &Mdp, policy: &Policy, resolvents: &Resolvents) -> Self {
        let solver = Solver {
            mdp,
            policy,
            resolvents,
        };
        let mut best = Best::new(&solver);
        for _ in 0..REFINEMENTS {
            if best.least_accurate().is_some() {
                best.try_potential(&solver, &best.values());
            }
        }
        let mut tried = Vec::new();
        while let Some(state) = best
            .least_accurate()
            .filter(|state| tried.len() < LEVELS && !tried.contains(state))
        {
            best.try_potential(&solver, &vec![best.values()[state]; mdp.states.len()]);
            tried.push(state);
        }
        best.finish(resolvents.once.is_out_of_range())
    }

    /// The mean of the return's square, by state.
    pub fn second_moment(&self) -> Vec<f64> {
        self.value
            .iter()
            .zip(&self.variance)
            .map(|(value, variance)| variance + value * value)
            .collect()
    }

    /// The mean and the variance of the return when the first state is drawn from `start`.
    pub(crate) fn at(&self, start: &[f64]) -> (f64, f64) {
        let starts = || {
            start
                .iter()
                .enumerate()
                .filter(|&(_, &chance)| chance > 0.0)
        };
        let mean = starts().fold(0.0, |sum, (state, chance)| sum + chance * self.value[state]);
        let spread = |state: usize| self.variance[state] + (self.value[state] - mean).powi(2);
        (
            mean,
            starts().map(|(state, chance)| chance * spread(state)).sum(),
        )
    }
}

/// A number, and how far rounding may have moved it.
#[derive(Clone, Copy)]
struct Bounded {
    number: f64,
    error: f64,
}

impl Bounded {
    const UNKNOWN: Self = Self {
        number: 0.0,
        error: f64::INFINITY,
    };

    fn keep_better(&mut self, other: Self) {
        if other.error < self.error && other.number.is_finite() {
            *self = other;
        }
    }

    /// A number below `least_size` is judged against that, so that zero can be accurate too.
    fn relative_error(self, least_size: f64) -> f64 {
        if self.error == 0.0 {
            0.0
        } else {
            self.error / self.number.abs().max(least_size)
        }
    }
}

struct Solver<'a> {
    mdp: &'a Mdp,
    policy: &'a Policy,
    resolvents: &'a Resolvents,
}

/// The value of some rewards.
struct Valued {
    /// By outcome.
    rewards: Vec<f64>,
    value: Vec<f64>,
    /// The value of the rewards' sizes, which rounding is relative to.
    size: Vec<f64>,
}

impl Solver<'_> {
    /// The sum of `term` over the steps to come, discounted as `resolvent` is. `term` gets an outcome and its position.
    fn total(&self, resolvent: &Resolvent, term: impl Fn(usize, &Outcome) -> f64) -> Vec<f64> {
        let mut means = vec![0.0; self.mdp.states.len()];
        for (index, outcome) in self.mdp.outcomes.iter().enumerate() {
            let chance = self.policy.chance_of(outcome);
            if chance > 0.0 {
                means[outcome.state] += chance * term(index, outcome);
            }
        }
        resolvent.solve(&means)
    }

    fn value_of(&self, rewards: Vec<f64>) -> Valued {
        let value = self.total(&self.resolvents.once, |index, _| rewards[index]);
        let has_one_sign = rewards.iter().all(|&r| r >= 0.0) || rewards.iter().all(|&r| r <= 0.0);
        let size = if has_one_sign {
            value.iter().map(|value| value.abs()).collect()
        } else {
            self.total(&self.resolvents.once, |index, _| rewards[index].abs())
        };
        Valued {
            rewards,
            value,
            size,
        }
    }

    /// Twice the usual digits keep what is left after the cancelling exact.
    fn shaped_rewards(&self, potential: &[f64]) -> Vec<f64> {
        let shape = |outcome: &Outcome| {
            let later = TwoFloat::new_mul(self.mdp.discount(outcome), potential[outcome.next]);
            f64::from(later - potential[outcome.state] + outcome.reward)
        };
        self.mdp.outcomes.iter().map(shape).collect()
    }

    /// The variance as (I − γ²P)⁻¹ E[δ²]. A large mean costs it nothing, but a long episode adds up δ's rounding.
    fn variance_from_td_errors(&self, valued: &Valued) -> Vec<Bounded> {
        let Valued {
            rewards,
            value,
            size,
        } = valued;
        let delta = |index: usize, outcome: &Outcome| {
            rewards[index] + self.mdp.discount(outcome) * value[outcome.next] - value[outcome.state]
        };
        let variance = self.total(&self.resolvents.twice, |index, outcome| {
            delta(index, outcome).powi(2)
        });
        let errors = self.total(&self.resolvents.twice, |index, outcome| {
            let discount = self.mdp.discount(outcome);
            let terms = rewards[index].abs()
                + discount * value[outcome.next].abs()
                + value[outcome.state].abs();
            // The error that neighbouring values share cancels in δ, and only its change from one to the next is left.
            let inherited = (discount * size[outcome.next] - size[outcome.state]).abs()
                + ROUNDING * size[outcome.state];
            let rounding = ROUNDING * (terms + inherited);
            rounding * (2.0 * delta(index, outcome).abs() + rounding)
        });
        let bounded = |state: usize| {
            // Far parts of a model share none of it.
            let between_parts = ROUNDING * size[state];
            let error = errors[state]
                + between_parts * (2.0 * variance[state].abs().sqrt() + between_parts);
            Bounded {
                number: variance[state],
                error,
            }
        };
        (0..value.len()).map(bounded).collect()
    }

    /// The variance as U − V². A long episode costs it nothing, but a large mean cancels its digits.
    fn variance_from_second_moment(&self, valued: &Valued) -> Vec<Bounded> {
        let Valued {
            rewards,
            value,
            size,
        } = valued;
        let square_target = |reward: f64, outcome: &Outcome, value: &[f64]| {
            reward * (reward + 2.0 * self.mdp.discount(outcome) * value[outcome.next])
        };
        let second = self.total(&self.resolvents.twice, |index, outcome| {
            square_target(rewards[index], outcome, value)
        });
        let second_size = self.total(&self.resolvents.twice, |index, outcome| {
            square_target(rewards[index].abs(), outcome, size)
        });
        let variance = |state: usize| Bounded {
            number: second[state] - value[state] * value[state],
            error: ROUNDING * (second_size[state] + 2.0 * size[state] * size[state]),
        };
        (0..value.len()).map(variance).collect()
    }
}

/// Each state's most accurate answers so far.
struct Best {
    value: Vec<Bounded>,
    variance: Vec<Bounded>,
    /// The size of the rewards that a state can expect. A value far below it is as good as zero.
    reward_size: Vec<f64>,
}

impl Best {
    /// Starts from the model's own rewards.
    fn new(solver: &Solver) -> Self {
        let mdp = solver.mdp;
        let valued = solver.value_of(mdp.outcomes.iter().map(|outcome| outcome.reward).collect());
        let taken = mdp
            .outcomes
            .iter()
            .filter(|outcome| solver.policy.chance_of(outcome) > 0.0);
        let largest_reward = taken
            .map(|outcome| outcome.reward.abs())
            .fold(0.0, f64::max);
        let mut best = Self {
            value: vec![Bounded::UNKNOWN; mdp.states.len()],
            variance: vec![Bounded::UNKNOWN; mdp.states.len()],
            reward_size: valued
                .size
                .iter()
                .map(|size| size.min(largest_reward))
                .collect(),
        };
        best.consider(solver, &valued, &vec![0.0; mdp.states.len()]);
        best
    }

    fn try_potential(&mut self, solver: &Solver, potential: &[f64]) {
        self.consider(
            solver,
            &solver.value_of(solver.shaped_rewards(potential)),
            potential,
        );
    }

    /// `valued` is of the rewards as `potential` shapes them.
    fn consider(&mut self, solver: &Solver, valued: &Valued, potential: &[f64]) {
        for (state, &height) in potential.iter().enumerate() {
            let shift = if solver.mdp.is_end(state) {
                0.0
            } else {
                height
            };
            let found = Bounded {
                number: shift + valued.value[state],
                error: ROUNDING * valued.size[state],
            };
            self.value[state].keep_better(found);
        }
        self.keep_better_variances(solver.variance_from_td_errors(valued));
        if self.least_accurate().is_some() {
            self.keep_better_variances(solver.variance_from_second_moment(valued));
        }
    }

    fn keep_better_variances(&mut self, found: Vec<Bounded>) {
        for (best, found) in self.variance.iter_mut().zip(found) {
            best.keep_better(found);
        }
    }

    fn values(&self) -> Vec<f64> {
        self.value.iter().map(|value| value.number).collect()
    }

    fn value_error(&self, state: usize) -> f64 {
        self.value[state].relative_error(self.reward_size[state])
    }

    fn variance_error(&self, state: usize) -> f64 {
        self.variance[state].relative_error(f64::EPSILON * self.reward_size[state].powi(2))
    }

    /// The state with the widest bounds, unless even those are narrow.
    fn least_accurate(&self) -> Option<usize> {
        let error = |state: usize| self.value_error(state).max(self.variance_error(state));
        let inaccurate = (0..self.value.len()).filter(|&state| error(state) > ACCURATE);
        inaccurate.max_by(|&a, &b| error(a).total_cmp(&error(b)))
    }

    fn finish(self, is_out_of_range: bool) -> Moments {
        let resolved = |number: f64, error: f64| {
            if error <= RESOLVED && !is_out_of_range {
                number
            } else {
                f64::NAN
            }
        };
        let states = 0..self.value.len();
        Moments {
            value: states
                .clone()
                .map(|s| resolved(self.value[s].number, self.value_error(s)))
                .collect(),
            variance: states
                .map(|s| resolved(self.variance[s].number.max(0.0), self.variance_error(s)))
                .collect(),
        }
    }
}
