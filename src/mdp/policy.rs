//! Policies: the chance of each action in each state.

use serde_json::{Map, Value, json};

use super::table::{normalize, read_probability};
use super::{Mdp, Outcome, json_number};
use crate::exact::optimal_policy;
use crate::input::{Field, InputError, Label, Number, Result};
use crate::text::quoted;

pub const EPSILON: Number =
    Number::new(Label::new("epsilon_greedy", "Exploration", "ε"), 0.0, 1.0).slider(0.0, 1.0);

/// Parallel to [`Mdp::choices`].
#[derive(Clone, Debug, PartialEq)]
pub struct Policy(Vec<f64>);

impl Policy {
    pub fn uniform(mdp: &Mdp) -> Self {
        Self(
            mdp.choices
                .iter()
                .map(|choice| 1.0 / mdp.choices_of(choice.state).len() as f64)
                .collect(),
        )
    }

    /// Always takes the `picked` choices, one for each state.
    pub fn deterministic(mdp: &Mdp, picked: impl IntoIterator<Item = usize>) -> Self {
        let mut chances = vec![0.0; mdp.choices.len()];
        picked.into_iter().for_each(|choice| chances[choice] = 1.0);
        Self(chances)
    }

    pub fn softmax(mdp: &Mdp, logits: &[f64]) -> Self {
        let mut chances = logits.to_vec();
        for state in mdp.live_states() {
            let row = &mut chances[mdp.choices_of(state)];
            let highest = row
                .iter()
                .fold(f64::MIN, |highest, &logit| highest.max(logit));
            // No action's chance may underflow to zero, or the chain could fall apart into new classes.
            row.iter_mut()
                .for_each(|logit| *logit = libm::exp((*logit - highest).max(-60.0)));
            let total: f64 = row.iter().sum();
            row.iter_mut().for_each(|chance| *chance /= total);
        }
        Self(chances)
    }

    /// Chances that already sum to 1 in each state, such as the mean of several policies.
    pub fn from_chances(chances: Vec<f64>) -> Self {
        Self(chances)
    }

    pub fn chances(&self) -> &[f64] {
        &self.0
    }

    /// The chance of an outcome, given its state.
    #[inline]
    pub fn chance_of(&self, outcome: &Outcome) -> f64 {
        self.0[outcome.choice] * outcome.probability
    }

    pub fn read(mdp: &Mdp, field: &Field) -> Result<Self> {
        let (kind, argument) =
            field.variant("policy", &["uniform", "optimal", "epsilon_greedy", "table"])?;
        let epsilon = match kind {
            "table" => return Self::read_table(mdp, &argument),
            "epsilon_greedy" => argument.number(&EPSILON)?,
            _ if !argument.value.is_null() => {
                return Err(argument.error("this policy takes no parameter"));
            }
            "uniform" => return Ok(Self::uniform(mdp)),
            _ => 0.0,
        };
        let optimal = optimal_policy(mdp).map_err(|state| {
            let name = quoted(&mdp.states[state]);
            field.error(format!(
                "with γ = 1 no policy is optimal, since from {name} the best episodes never end"
            ))
        })?;
        let mixed = optimal
            .0
            .iter()
            .zip(Self::uniform(mdp).0)
            .map(|(best, any)| (1.0 - epsilon) * best + epsilon * any);
        Ok(Self(mixed.collect()))
    }

    fn read_table(mdp: &Mdp, table: &Field) -> Result<Self> {
        let mut chances = vec![0.0; mdp.choices.len()];
        for (name, row) in table.entries()? {
            let choices = mdp.choices_of(mdp.state_named(name, table)?);
            if choices.is_empty() {
                continue;
            }
            let offered: indexmap::IndexSet<&str> = choices
                .clone()
                .map(|choice| mdp.action_name(choice))
                .collect();
            for (action, chance) in row.entries()? {
                let unknown =
                    || InputError::unknown(&row.place, "action", action, offered.iter().copied());
                chances[choices.start + offered.get_index_of(action).ok_or_else(unknown)?] =
                    read_probability(&chance)?;
            }
            normalize(&mut chances[choices], &row)?;
        }
        for state in mdp
            .live_states()
            .filter(|&state| table.value.get(&mdp.states[state]).is_none())
        {
            match &mut chances[mdp.choices_of(state)] {
                [only] => *only = 1.0,
                _ => {
                    return Err(
                        table.error(format!("state {} has no row", quoted(&mdp.states[state])))
                    );
                }
            }
        }
        Ok(Self(chances))
    }

    /// As files write it.
    pub fn to_table(&self, mdp: &Mdp) -> Value {
        let row = |state: usize| {
            let taken = mdp.choices_of(state).filter(|&choice| self.0[choice] > 0.0);
            let chances =
                taken.map(|choice| (mdp.action_name(choice).into(), json_number(self.0[choice])));
            (mdp.states[state].clone(), Value::Object(chances.collect()))
        };
        json!({ "table": mdp.live_states().map(row).collect::<Map<_, _>>() })
    }

    /// Importance sampling needs the behaviour policy to take every action that the target does.
    pub fn check_covers(&self, target: &Self, mdp: &Mdp, field: &Field) -> Result<()> {
        match (0..self.0.len()).find(|&choice| target.0[choice] > 0.0 && self.0[choice] == 0.0) {
            Some(choice) => Err(field.error(format!(
                "the behaviour policy never takes action {} in state {}, but the target policy does",
                quoted(mdp.action_name(choice)),
                quoted(&mdp.states[mdp.choices[choice].state]),
            ))),
            None => Ok(()),
        }
    }
}
