//! Policies: the chance of each action in each state.

use super::{Mdp, ModelError, Outcome};
use crate::limits;

/// No logit counts as further below the highest than this. A chance that underflowed to zero could make the chain
/// fall apart into new classes.
const LOWEST_RELATIVE_LOGIT: f64 = -60.0;

/// The chance of each action in each state of one [`Mdp`]. It must be used only with that one.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// Parallel to the model's choices.
    chances: Vec<f64>,
}

impl Policy {
    /// Takes each of a state's actions equally often.
    pub fn uniform(mdp: &Mdp) -> Self {
        let chance = |state: usize| 1.0 / mdp.choices_of(state).len() as f64;
        Self::from_chances(
            mdp.choices
                .iter()
                .map(|choice| chance(choice.state))
                .collect(),
        )
    }

    /// Asks `chance` for each state and action, by their names. Each state's chances must sum to 1.
    ///
    /// ```
    /// use tdlab::{Mdp, Policy, Row};
    ///
    /// let mdp = Mdp::new(&[Row::new("s", "rest", "s", 1.0, 1.0), Row::new("s", "work", "s", 1.0, 2.0)], 0.5)?;
    /// let keen = Policy::new(&mdp, |_, action| if action == "work" { 0.9 } else { 0.1 })?;
    /// assert_ne!(keen, Policy::uniform(&mdp));
    /// # Ok::<(), tdlab::ModelError>(())
    /// ```
    pub fn new(mdp: &Mdp, chance: impl Fn(&str, &str) -> f64) -> Result<Self, ModelError> {
        let of_choice = |choice: usize| {
            chance(
                &mdp.states[mdp.choices[choice].state],
                mdp.action_name(choice),
            )
        };
        let mut chances: Vec<f64> = (0..mdp.choices.len()).map(of_choice).collect();
        for state in mdp.live_states() {
            normalize(&mut chances[mdp.choices_of(state)])?;
        }
        Ok(Self { chances })
    }

    /// Always takes the `picked` choices, one for each state.
    pub(crate) fn deterministic(mdp: &Mdp, picked: impl IntoIterator<Item = usize>) -> Self {
        let mut chances = vec![0.0; mdp.choices.len()];
        for choice in picked {
            chances[choice] = 1.0;
        }
        Self { chances }
    }

    pub(crate) fn softmax(mdp: &Mdp, logits: &[f64]) -> Self {
        let mut chances = logits.to_vec();
        for state in mdp.live_states() {
            let row = &mut chances[mdp.choices_of(state)];
            let highest = row.iter().copied().fold(f64::MIN, f64::max);
            for logit in row.iter_mut() {
                *logit = libm::exp((*logit - highest).max(LOWEST_RELATIVE_LOGIT));
            }
            let total: f64 = row.iter().sum();
            for chance in row {
                *chance /= total;
            }
        }
        Self { chances }
    }

    /// Chances that already sum to 1 in each state.
    pub(crate) fn from_chances(chances: Vec<f64>) -> Self {
        Self { chances }
    }

    /// Follows `other` with chance `share`, and this policy otherwise.
    #[must_use]
    pub(crate) fn mixed_with(&self, other: &Self, share: f64) -> Self {
        let mix = |(own, other): (&f64, &f64)| (1.0 - share) * own + share * other;
        Self::from_chances(self.chances.iter().zip(&other.chances).map(mix).collect())
    }

    pub(crate) fn chances(&self) -> &[f64] {
        &self.chances
    }

    /// The chance of an outcome, given its state.
    #[inline]
    pub(crate) fn chance_of(&self, outcome: &Outcome) -> f64 {
        self.chances[outcome.choice] * outcome.probability
    }

    /// Importance sampling needs the behaviour policy to take every action that the target does.
    pub(crate) fn check_covers(&self, target: &Self, mdp: &Mdp) -> Result<(), ModelError> {
        let is_missed =
            |&choice: &usize| target.chances[choice] > 0.0 && self.chances[choice] == 0.0;
        let Some(choice) = (0..self.chances.len()).find(is_missed) else {
            return Ok(());
        };
        Err(ModelError::NotCovered {
            state: mdp.states[mdp.choices[choice].state].clone(),
            action: mdp.action_name(choice).into(),
        })
    }
}

/// Removes rounding from probabilities that should sum to 1, and refuses anything more.
pub(crate) fn normalize(chances: &mut [f64]) -> Result<(), ModelError> {
    if let Some(&negative) = chances.iter().find(|&&chance| chance < 0.0) {
        return Err(ModelError::NegativeProbability(negative));
    }
    let total: f64 = chances.iter().sum();
    if total.is_nan() || (total - 1.0).abs() > limits::ROUNDING {
        return Err(ModelError::BadSum(total));
    }
    for chance in chances {
        *chance /= total;
    }
    Ok(())
}
