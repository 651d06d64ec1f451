//! A model with the policy that is to be evaluated, and that policy's exact answers.

use std::sync::Arc;

use super::{Chain, Moments, check_ends, discounted_length};
use crate::mdp::{Mdp, ModelError, Policy};

pub(crate) struct Model {
    pub mdp: Mdp,
    pub policy: Policy,
    pub chain: Arc<Chain>,
    pub truth: Moments,
    /// How many steps the longest return is expected to last, with each step discounted.
    pub return_length: f64,
}

impl Model {
    pub(crate) fn new(mdp: Mdp, policy: Policy) -> Result<Self, ModelError> {
        check_ends(&mdp, &policy, "the target policy")?;
        Ok(Self {
            chain: Arc::new(Chain::new(&mdp, &policy)),
            truth: Moments::new(&mdp, &policy),
            return_length: discounted_length(&mdp, &policy),
            mdp,
            policy,
        })
    }

    /// Names the states whose exact answers doubles cannot resolve, if there are any.
    pub(crate) fn unresolved_note(&self) -> Option<String> {
        let what = match (
            self.unresolved(&self.truth.value),
            self.unresolved(&self.truth.variance),
        ) {
            (None, None) => return None,
            (Some(values), None) => format!("the exact value of {values}"),
            (None, Some(variances)) => format!("the exact variance of {variances}"),
            (Some(values), Some(variances)) if values == variances => {
                format!("the exact value of {values}, or their variance")
            }
            (Some(values), Some(variances)) => {
                format!("the exact value of {values}, or the variance of {variances}")
            }
        };
        Some(format!(
            "Double precision cannot resolve {what}: episodes are too long. No number is given, and errors against the \
             truth leave such states out."
        ))
    }

    fn unresolved(&self, answers: &[f64]) -> Option<String> {
        let states: Vec<usize> = self
            .mdp
            .live_states()
            .filter(|&state| answers[state].is_nan())
            .collect();
        (!states.is_empty()).then(|| self.mdp.name_states(&states))
    }
}
