//! The policy with the highest value in every state, by policy iteration.

use super::linear::Resolvent;
use super::moments::endless_state;
use super::sparse::Sparse;
use crate::model::{Choice, Mdp, Policy};

/// A deterministic optimal policy. With γ = 1 it is the best of those that end every episode; the error is a state
/// from which that is impossible, or from which never ending pays more.
pub fn optimal_policy(mdp: &Mdp) -> Result<Policy, usize> {
    let mut policy = Policy::uniform(mdp);
    let mut settled = false;
    loop {
        if let Some(state) = endless_state(mdp, &policy) {
            return Err(state);
        }
        if settled {
            return Ok(policy);
        }
        let value = Resolvent::new(mdp.matrix(&policy, |_| mdp.gamma)).solve(&mdp.expect(&policy, |o| o.reward));
        let worth = |choice: &Choice| -> f64 {
            mdp.outcomes_of(choice).iter().map(|o| o.probability * (o.reward + mdp.discount(o) * value[o.next])).sum()
        };
        let q: Vec<f64> = mdp.choices.iter().map(worth).collect();
        let slack = 1e-12 * q.iter().fold(0.0, |largest: f64, q| largest.max(q.abs()));
        let best: Vec<f64> =
            (0..value.len()).map(|s| q[mdp.choices_of(s)].iter().fold(f64::MIN, |best, &q| best.max(q))).collect();
        settled = mdp.live_states().all(|s| best[s] <= value[s] + 10.0 * slack);
        policy = greedy(mdp, |c| q[c] >= best[mdp.choices[c].state] - slack);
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
