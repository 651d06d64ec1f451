//! The Markov chain that a policy makes of a model, and how long its episodes last.

use crate::linalg::{Resolvent, Sparse, add_scaled};
use crate::mdp::{Mdp, ModelError, Policy};

/// What a policy makes of a model.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub gamma: f64,
    /// P(s, s′) = E[1{s′}], over the outcomes that go on.
    pub p: Sparse,
    /// C(s, s′) = E[r·1{s′}], over the same.
    pub c: Sparse,
    /// E[r].
    pub reward: Vec<f64>,
    /// E[r²].
    pub square_reward: Vec<f64>,
}

impl Chain {
    pub(crate) fn new(mdp: &Mdp, policy: &Policy) -> Self {
        Self {
            gamma: mdp.gamma,
            p: mdp.matrix(policy, |_| 1.0),
            c: mdp.matrix(policy, |outcome| outcome.reward),
            reward: mdp.expect(policy, |outcome| outcome.reward),
            square_reward: mdp.expect(policy, |outcome| outcome.reward * outcome.reward),
        }
    }

    /// r₂ + 2γ C V, which stands to the second moment as the reward does to the value.
    pub(crate) fn square_target(&self, value: &[f64]) -> Vec<f64> {
        let mut target = self.square_reward.clone();
        add_scaled(&mut target, 2.0 * self.gamma, &self.c.apply(value));
        target
    }
}

/// A state from which no episode ends, if γ = 1 and there is one. The return is then undefined.
pub(crate) fn endless_state(mdp: &Mdp, policy: &Policy) -> Option<usize> {
    if mdp.gamma < 1.0 {
        return None;
    }
    let ending = mdp.expect(policy, |outcome| f64::from(!outcome.goes_on));
    let can_end = mdp
        .matrix(policy, |_| 1.0)
        .transposed()
        .reachable(mdp.live_states().filter(|&s| ending[s] > 0.0));
    mdp.live_states().find(|&s| !can_end[s])
}

/// With γ = 1 the return is defined only if every episode ends. `name` is what a message calls the policy.
pub(crate) fn check_ends(mdp: &Mdp, policy: &Policy, name: &'static str) -> Result<(), ModelError> {
    match endless_state(mdp, policy) {
        Some(state) => Err(ModelError::EndlessEpisodes {
            policy: name,
            state: mdp.states[state].clone(),
        }),
        None => Ok(()),
    }
}

/// How many steps a return lasts: 1/(1 − γ), or for γ = 1 the longest expected episode.
pub(crate) fn horizon(mdp: &Mdp, policy: &Policy) -> f64 {
    if mdp.gamma < 1.0 {
        return 1.0 / (1.0 - mdp.gamma);
    }
    discounted_length(mdp, policy)
}

/// The longest expected episode, with each step discounted.
pub(crate) fn discounted_length(mdp: &Mdp, policy: &Policy) -> f64 {
    Resolvent::new(mdp.discounted(policy))
        .solve(&mdp.expect(policy, |_| 1.0))
        .into_iter()
        .fold(1.0, f64::max)
}

/// What finding one policy's moments costs, roughly.
pub(crate) fn nanoseconds_to_solve(mdp: &Mdp) -> f64 {
    const OVERHEAD: f64 = 2000.0;
    const BUILDING_PER_OUTCOME: f64 = 60.0;
    const ITERATING_PER_OUTCOME: f64 = 3000.0;
    let outcomes = mdp.outcomes.len() as f64;
    let eliminating = (mdp.states.len() as f64).powi(3) / 4.0;
    OVERHEAD + BUILDING_PER_OUTCOME * outcomes + eliminating.min(ITERATING_PER_OUTCOME * outcomes)
}
