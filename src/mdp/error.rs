//! What can be wrong with a model, a policy or features.

use crate::text::{exact, list, plural, quoted, significant};

/// Enough digits to show a sum that is only just too far from 1.
const SUM_DIGITS: usize = 9;
const LISTED_SUMS: usize = 25;

/// Why a model, a policy or features cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each variant's message says what it and its fields mean"
)]
pub enum ModelError {
    #[error("γ is {}, but it must lie from 0 to 1", exact(*.0))]
    BadDiscount(f64),
    #[error("there are no rows yet; give a state an action")]
    NoRows,
    #[error("{cause}")]
    BadRow { index: usize, cause: String },
    #[error("unknown state {}", quoted(state))]
    UnlistedState { index: usize, state: String },
    #[error("probabilities must sum to 1, but they sum to {}", list(.0.iter().map(BadSum::describe), LISTED_SUMS))]
    BadRowSums(Vec<BadSum>),
    #[error(
        "every state is an end state (it has no rows, or only loops without reward), so nothing happens"
    )]
    OnlyEndStates,
    #[error("the probability {} is negative", exact(*.0))]
    NegativeProbability(f64),
    #[error("probabilities must sum to 1, but they sum to {}", significant(*.0, SUM_DIGITS))]
    BadSum(f64),
    #[error("{} is an end state, so nothing can start there", quoted(.0))]
    StartsAtEnd(String),
    #[error("{groups} groups for only {}", plural(*states, "state"))]
    TooManyGroups { groups: usize, states: usize },
    #[error("{}, but {} has {width}", plural(*found, "feature"), quoted(first))]
    UnevenFeatures {
        state: String,
        found: usize,
        first: String,
        width: usize,
    },
    #[error("every feature is zero, so there is nothing to learn")]
    ZeroFeatures,
    #[error("a feature of state {} is not a finite number", quoted(.0))]
    NonFiniteFeature(String),
    #[error(
        "the behaviour policy never takes action {} in state {}, but the target policy does",
        quoted(action),
        quoted(state)
    )]
    NotCovered { state: String, action: String },
    #[error(
        "γ = 1 needs every episode to end, but under {policy} those from {} never do",
        quoted(state)
    )]
    EndlessEpisodes { policy: &'static str, state: String },
    #[error("with γ = 1 no policy is optimal, since from {} the best episodes never end", quoted(.0))]
    NoOptimalPolicy(String),
    #[error("one trajectory would be trapped in just one of several closed classes (those of {0})")]
    SeveralClosedClasses(String),
    #[error("the {0} came from another model")]
    OfAnotherModel(&'static str),
}

/// An action whose outcomes' probabilities do not sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct BadSum {
    /// Where the action is taken.
    pub state: String,
    /// The action.
    pub action: String,
    /// What they sum to.
    pub sum: f64,
}

impl BadSum {
    fn describe(&self) -> String {
        let sum = significant(self.sum, SUM_DIGITS);
        format!(
            "{sum} for state {} and action {}",
            quoted(&self.state),
            quoted(&self.action)
        )
    }
}
