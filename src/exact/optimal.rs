//! The policy with the highest value in every state.
//!
//! Plain policy iteration carries news of a far reward one state further in each round, so a long chain takes as many
//! exact solves as it has states. Sweeps of value iteration between the solves carry it all the way.

use std::collections::VecDeque;

use super::chain::{discounted_length, endless_state};
use crate::linalg::{Resolvent, Sparse};
use crate::mdp::{Mdp, ModelError, Outcome, Policy};

/// An action replaces another only if it gains more than this, relative to the size of their terms.
const LEAST_GAIN: f64 = 1e-14;
/// Actions this close to the best count as equally good.
const TIE: f64 = 1e-12;
/// A change of value below this share may be rounding.
const NEGLIGIBLE: f64 = 1e-9;
/// How much the least gain grows after a round that may have followed nothing but rounding.
const CAUTION: f64 = 4.0;
/// The sweeps of one round look at about this many outcomes at most, which takes as long as a large solve.
const SWEEP_BUDGET: usize = 10_000_000;
/// Among equally good actions, episodes longer than this are only loitering.
const LOITERING: f64 = 1e9;

/// A deterministic optimal policy. With γ = 1 it is the best of those that end every episode; there is none if that is
/// impossible from some state, or if never ending pays more.
pub(crate) fn optimal_policy(mdp: &Mdp) -> Result<Policy, ModelError> {
    let every_choice = vec![true; mdp.choices.len()];
    let search = Search {
        mdp,
        allowed: &every_choice,
        reward: |outcome| outcome.reward,
    };
    let (policy, optimum) = search
        .run()
        .map_err(|state| ModelError::NoOptimalPolicy(mdp.states[state].clone()))?;
    let ties = search.best_choices(&optimum, TIE);

    // Over a long episode the tiny losses of near ties can add up, so a way of breaking them has to be checked.
    let loses_nothing = |other: &Policy| {
        *other == policy
            || (endless_state(mdp, other).is_none() && !optimum.beats(&search.evaluate(other)))
    };
    let direct = towards_an_end(mdp, &ties);
    if loses_nothing(&direct) && (mdp.gamma < 1.0 || discounted_length(mdp, &direct) < LOITERING) {
        return Ok(direct);
    }
    let allowed: Vec<bool> = ties
        .iter()
        .zip(policy.chances())
        .map(|(&tie, &chance)| tie || chance > 0.0)
        .collect();
    let quickest = Search {
        mdp,
        allowed: &allowed,
        reward: |_| -1.0,
    }
    .run()
    .map(|(quickest, _)| quickest);
    Ok(quickest.ok().filter(loses_nothing).unwrap_or(policy))
}

/// By state.
#[derive(Clone)]
struct Values {
    value: Vec<f64>,
    /// The value of the rewards' sizes. Rounding goes with a state's own terms, so a huge penalty elsewhere does not
    /// blur its choice.
    size: Vec<f64>,
}

impl Values {
    /// Whether some state is clearly better off here.
    fn beats(&self, other: &Self) -> bool {
        let is_better = |s: usize| {
            self.value[s] - other.value[s] > NEGLIGIBLE * self.size[s].min(other.size[s])
        };
        (0..self.value.len()).any(is_better)
    }
}

/// The value of a choice, and the size of its terms.
#[derive(Clone, Copy)]
struct Worth {
    value: f64,
    size: f64,
}

struct Search<'a> {
    mdp: &'a Mdp,
    /// By choice.
    allowed: &'a [bool],
    reward: fn(&Outcome) -> f64,
}

impl Search<'_> {
    /// The error is a state from which the best episodes never end.
    fn run(&self) -> Result<(Policy, Values), usize> {
        let mut policy = self.first_policy()?;
        let mut values = self.evaluate(&policy);
        let mut least_gain = LEAST_GAIN;
        let mut sweeps = 1;
        while let Some(next) = self.improve(&policy, &values, least_gain, sweeps) {
            sweeps = (4 * sweeps).min(1 + SWEEP_BUDGET / self.mdp.outcomes.len());
            match endless_state(self.mdp, &next) {
                Some(state) if least_gain > NEGLIGIBLE => return Err(state),
                Some(_) => least_gain *= CAUTION,
                None => {
                    let next_values = self.evaluate(&next);
                    if !next_values.beats(&values) {
                        least_gain *= CAUTION;
                    }
                    policy = next;
                    values = next_values;
                }
            }
        }
        Ok((policy, values))
    }

    /// The greedy policy for the values of acting at random, which ends every episode if any policy does.
    fn first_policy(&self) -> Result<Policy, usize> {
        let mdp = self.mdp;
        let mut chances = vec![0.0; mdp.choices.len()];
        for state in mdp.live_states() {
            let share = 1.0 / self.choices_of(state).count() as f64;
            self.choices_of(state)
                .for_each(|choice| chances[choice] = share);
        }
        let random = Policy::from_chances(chances);
        if let Some(state) = endless_state(mdp, &random) {
            return Err(state);
        }
        let greedy = towards_an_end(mdp, &self.best_choices(&self.evaluate(&random), TIE));
        Ok(if endless_state(mdp, &greedy).is_none() {
            greedy
        } else {
            towards_an_end(mdp, self.allowed)
        })
    }

    fn choices_of(&self, state: usize) -> impl Iterator<Item = usize> {
        self.mdp
            .choices_of(state)
            .filter(|&choice| self.allowed[choice])
    }

    fn evaluate(&self, policy: &Policy) -> Values {
        let resolvent = Resolvent::new(self.mdp.discounted(policy));
        Values {
            value: resolvent.solve(&self.mdp.expect(policy, self.reward)),
            size: resolvent.solve(
                &self
                    .mdp
                    .expect(policy, |outcome| (self.reward)(outcome).abs()),
            ),
        }
    }

    fn worth(&self, choice: usize, values: &Values) -> Worth {
        let mut worth = Worth {
            value: 0.0,
            size: 0.0,
        };
        for outcome in self.mdp.outcomes_of(&self.mdp.choices[choice]) {
            let reward = (self.reward)(outcome);
            let discount = self.mdp.discount(outcome);
            worth.value += outcome.probability * (reward + discount * values.value[outcome.next]);
            worth.size +=
                outcome.probability * (reward.abs() + discount * values.size[outcome.next]);
        }
        worth
    }

    /// By choice: whether it is within `tolerance` of its state's best.
    fn best_choices(&self, values: &Values, tolerance: f64) -> Vec<bool> {
        let mut is_best = vec![false; self.mdp.choices.len()];
        for state in self.mdp.live_states() {
            let worths: Vec<_> = self
                .choices_of(state)
                .map(|choice| (choice, self.worth(choice, values)))
                .collect();
            let best = worths
                .iter()
                .map(|entry| entry.1)
                .reduce(|a, b| if b.value > a.value { b } else { a });
            let least = best.map_or(0.0, |best| best.value - tolerance * best.size);
            for (choice, worth) in worths {
                // A value that overflowed rules no choice out.
                is_best[choice] = worth.value >= least || least.is_nan();
            }
        }
        is_best
    }

    /// A better policy, after this many sweeps of value iteration from the `policy`'s own `values`, if there is one.
    fn improve(
        &self,
        policy: &Policy,
        values: &Values,
        least_gain: f64,
        sweeps: usize,
    ) -> Option<Policy> {
        let mut picked: Vec<usize> = (0..self.mdp.choices.len())
            .filter(|&c| policy.chances()[c] > 0.0)
            .collect();
        let mut values = values.clone();
        let mut has_changed = false;
        for _ in 0..sweeps {
            for choice in &mut picked {
                let better = self.back_up(*choice, &mut values, least_gain);
                has_changed |= better != *choice;
                *choice = better;
            }
            if !has_changed {
                return None;
            }
            // Going there and back carries news along a chain in either direction.
            picked.reverse();
        }
        Some(Policy::deterministic(self.mdp, picked))
    }

    /// Updates the value of the `current` choice's state, and gives its best choice. Only a clear gain replaces the
    /// current one, so that a tie never makes an episode endless.
    fn back_up(&self, current: usize, values: &mut Values, least_gain: f64) -> usize {
        let state = self.mdp.choices[current].state;
        let mut best = current;
        let mut best_worth = self.worth(current, values);
        for choice in self.choices_of(state).filter(|&choice| choice != current) {
            let worth = self.worth(choice, values);
            if worth.value - best_worth.value > least_gain * (worth.size + best_worth.size) {
                best = choice;
                best_worth = worth;
            }
        }
        values.value[state] = best_worth.value;
        values.size[state] = best_worth.size;
        best
    }
}

/// Of each state's `allowed` choices, takes one that leads towards an end, or else the first.
fn towards_an_end(mdp: &Mdp, allowed: &[bool]) -> Policy {
    let end = mdp.states.len();
    let targets = |choice: usize| {
        let outcomes = if allowed[choice] {
            mdp.outcomes_of(&mdp.choices[choice])
        } else {
            &[]
        };
        outcomes
            .iter()
            .map(|outcome| (if outcome.goes_on { outcome.next } else { end }, 1.0))
    };
    let leading_to = Sparse::from_rows(end + 1, (0..mdp.choices.len()).map(targets)).transposed();
    let mut picked = vec![None; end];
    let mut pending = VecDeque::from([end]);
    while let Some(node) = pending.pop_front() {
        for &(choice, _) in leading_to.row(node) {
            let state = mdp.choices[choice].state;
            if picked[state].is_none() {
                picked[state] = Some(choice);
                pending.push_back(state);
            }
        }
    }
    let first_allowed = |state: usize| mdp.choices_of(state).find(|&choice| allowed[choice]);
    Policy::deterministic(
        mdp,
        mdp.live_states()
            .filter_map(|state| picked[state].or_else(|| first_allowed(state))),
    )
}
