//! The policy with the highest value in every state, by policy iteration.

use super::linear::Resolvent;
use super::moments::endless_state;
use super::sparse::Sparse;
use crate::model::{Mdp, Outcome, Policy};

/// A deterministic optimal policy. With γ = 1 it is the best of those that end every episode; the error is a state
/// from which that is impossible, or from which never ending pays more.
pub fn optimal_policy(mdp: &Mdp) -> Result<Policy, usize> {
    let mut policy = Policy::uniform(mdp);
    let (mut settled, mut round) = (false, 0);
    loop {
        if let Some(state) = endless_state(mdp, &policy) {
            return Err(state);
        }
        if settled {
            return Ok(policy);
        }
        let resolvent = Resolvent::new(mdp.matrix(&policy, |_| mdp.gamma));
        let worth = |size: fn(f64) -> f64| {
            let value = resolvent.solve(&mdp.expect(&policy, |outcome| size(outcome.reward)));
            let term = |o: &Outcome| o.probability * (size(o.reward) + mdp.discount(o) * value[o.next]);
            (
                mdp.choices.iter().map(|choice| mdp.outcomes_of(choice).iter().map(term).sum()).collect::<Vec<f64>>(),
                value,
            )
        };
        // Rounding goes with the size of a state's own terms, so a huge penalty elsewhere must not blur its choice.
        let ((q, value), (q_size, value_size)) = (worth(|x| x), worth(f64::abs));
        // Should rounding alone keep the policy turning, a growing tolerance ends that.
        round += 1;
        let tolerance = 1e-12 * libm::pow(2.0, (f64::from(round) - 5000.0).max(0.0));
        let mut least = vec![0.0; value.len()];
        settled = true;
        for state in mdp.live_states() {
            let best = mdp.choices_of(state).reduce(|a, b| if q[b] > q[a] { b } else { a }).expect("it has a choice");
            least[state] = q[best] - tolerance * q_size[best];
            settled &= q[best] <= value[state] + 10.0 * tolerance * (q_size[best] + value_size[state]);
        }
        policy = greedy(mdp, |c| q[c] >= least[mdp.choices[c].state]);
    }
}

/// Among equally good actions, takes one that leads towards an end, so that a tie never makes an episode endless.
fn greedy(mdp: &Mdp, is_best: impl Fn(usize) -> bool) -> Policy {
    let end = mdp.states.len();
    let targets = |c: usize| {
        let outcomes = if is_best(c) { mdp.outcomes_of(&mdp.choices[c]) } else { &[] };
        outcomes.iter().map(|outcome| (if outcome.goes_on { outcome.next } else { end }, 1.0))
    };
    let leading_to = Sparse::from_rows(end + 1, (0..mdp.choices.len()).map(targets)).transposed();
    let mut picked = vec![None; end];
    let mut frontier = std::collections::VecDeque::from([end]);
    while let Some(node) = frontier.pop_front() {
        for &(choice, _) in leading_to.row(node) {
            let state = mdp.choices[choice].state;
            if picked[state].is_none() {
                picked[state] = Some(choice);
                frontier.push_back(state);
            }
        }
    }
    Policy::deterministic(mdp, mdp.live_states().filter_map(|s| picked[s].or(mdp.choices_of(s).find(|&c| is_best(c)))))
}
