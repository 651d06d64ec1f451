//! A row of the outcome table.

use crate::limits;
use crate::text::exact;

/// One thing that may happen when an action is taken in a state.
///
/// Rows may share a state, an action and a next state, and differ in reward. They stay apart, since merging them
/// would change the variance.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Where the action is taken.
    pub state: String,
    /// The action.
    pub action: String,
    /// Where it leads.
    pub next: String,
    /// Given the state and the action.
    pub probability: f64,
    /// What the step pays.
    pub reward: f64,
    /// Whether the episode ends here, even if `next` is no end state.
    pub done: bool,
}

impl Row {
    /// A row that is not `done`.
    pub fn new(state: &str, action: &str, next: &str, probability: f64, reward: f64) -> Self {
        Self {
            state: state.into(),
            action: action.into(),
            next: next.into(),
            probability,
            reward,
            done: false,
        }
    }
}

/// The error is the cause.
pub(crate) fn check_numbers(row: &Row) -> Result<(), String> {
    if row.probability.is_nan() || row.reward.is_nan() {
        Err("the probability or the reward is not a number".into())
    } else if row.probability < 0.0 {
        Err(format!(
            "the probability {} is negative",
            exact(row.probability)
        ))
    } else if row.probability > 1.0 + limits::ROUNDING {
        Err(format!(
            "the probability {} is above 1",
            exact(row.probability)
        ))
    } else if row.reward.abs() > limits::MAGNITUDE {
        Err(format!(
            "the reward {} is past the limit of ±{}",
            exact(row.reward),
            exact(limits::MAGNITUDE)
        ))
    } else {
        Ok(())
    }
}
