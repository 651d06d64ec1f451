//! Settings that the user gives in place of those that were read or assumed.

use serde_json::json;

use super::Imported;
use super::summary::Origin;
use crate::input::{Edit, InputError, Result};

/// A policy that one word can ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum NamedPolicy {
    /// Each of a state's actions equally often
    Uniform,
    /// The highest value in every state
    Optimal,
    /// Each action as often as a log of steps took it
    Logged,
}

impl NamedPolicy {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Optimal => "optimal",
            Self::Logged => "logged",
        }
    }
}

impl Imported {
    /// Sets the discount. Its range is checked with the rest of the model.
    pub(crate) fn set_gamma(&mut self, gamma: f64) -> Result<()> {
        // JSON writes NaN and ∞ as `null`, which as an edit would remove the discount.
        if !gamma.is_finite() {
            return Err(InputError::new(
                "model.gamma",
                "expected a number from 0 to 1",
            ));
        }
        self.origins.gamma = Origin::User;
        self.document.edit(&Edit::set("/model/gamma", gamma))
    }

    /// Makes every episode start in this state.
    pub(crate) fn set_start(&mut self, state: &str) -> Result<()> {
        self.origins.start = Origin::User;
        self.start_remarks.clear();
        self.document.edit(&Edit::set("/model/start", state))
    }

    /// Sets the policy to evaluate. Any behaviour policy stays.
    pub(crate) fn set_policy(&mut self, policy: NamedPolicy) -> Result<()> {
        let setting = match (policy, &self.logged_policy) {
            (NamedPolicy::Logged, Some(table)) => json!({ "table": table }),
            (NamedPolicy::Logged, None) => {
                let cause = format!(
                    "only a log of steps has a logged policy, and this was read as {}",
                    self.format
                );
                return Err(InputError::new("model.policy", cause));
            }
            _ => policy.word().into(),
        };
        self.origins.chosen_policy = Some(policy);
        self.document.edit(&Edit::set("/model/policy", setting))
    }
}
