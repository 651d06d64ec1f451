//! Edits to a draft's actions and their outcomes.

use indexmap::IndexMap;
use serde_json::Value;

use super::draft::{Draft, Line, rescale};
use super::grid::POLICY_KEYS;
use super::names::{checked_name, rename_key, unused_name};
use crate::input::Result;
use crate::input::json_number;
use crate::text::round_to;

/// The significant digits of a probability that the editor works out.
const PROBABILITY_DIGITS: usize = 12;

/// One state's actions in the order that they first appear, each with the indices of its lines.
pub(crate) type Actions<'a> = IndexMap<&'a str, Vec<usize>>;

/// The probability nearest to what was typed. Text that is no number counts as 0.
pub(crate) fn as_probability(typed: &Value) -> f64 {
    typed.as_f64().unwrap_or(0.0).clamp(0.0, 1.0)
}

fn is_same_action(one: &Line, other: &Line) -> bool {
    one.state == other.state && one.action == other.action
}

impl Draft {
    /// Each state's actions. An end state has none.
    pub(super) fn actions_by_state(&self) -> Vec<Actions<'_>> {
        let mut by_state = vec![Actions::new(); self.states.len()];
        for (index, line) in self.lines.iter().enumerate() {
            let lines = by_state[line.state].entry(&line.action).or_default();
            lines.push(index);
        }
        by_state
    }

    /// The lines of the same state and action as this one, itself included.
    fn siblings(&self, line: usize) -> Vec<usize> {
        (0..self.lines.len())
            .filter(|&other| is_same_action(&self.lines[line], &self.lines[other]))
            .collect()
    }

    /// Adds an action that always leads to `next`.
    pub(super) fn add_action(&mut self, state: usize, next: usize) {
        // A loop with no reward would leave the state an end state, so a new loop pays 1.
        let reward = if next == state { 1 } else { 0 };
        let line = Line {
            state,
            action: self.new_action_name(state),
            next,
            probability: 1.into(),
            reward: reward.into(),
            done: false,
        };
        let previous = self.lines.iter().rposition(|line| line.state <= state);
        self.lines
            .insert(previous.map_or(0, |index| index + 1), line);
    }

    /// The name of an action that only other states have, or else a new one.
    fn new_action_name(&self, state: usize) -> String {
        let own = self.actions_of(state);
        let is_own = |name: &str| own.contains(&name);
        match self.lines.iter().find(|line| !is_own(&line.action)) {
            Some(line) => line.action.clone(),
            None => unused_name("a", 1, is_own),
        }
    }

    pub(super) fn rename_action(&mut self, line: usize, name: &str) -> Result<()> {
        let state = self.lines[line].state;
        let old = self.lines[line].action.clone();
        let is_taken = |name: &str| name != old && self.actions_of(state).contains(&name);
        let new = checked_name(name, "action", is_taken)?;
        for sibling in self.siblings(line) {
            self.lines[sibling].action.clone_from(&new);
        }
        let state_name = self.states[state].clone();
        for policy in self.tables(POLICY_KEYS) {
            if let Some(Value::Object(chances)) = policy.get_mut(&state_name) {
                rename_key(chances, &old, &new);
            }
        }
        Ok(())
    }

    pub(super) fn delete_action(&mut self, line: usize) {
        let deleted = self.lines[line].clone();
        self.lines.retain(|other| !is_same_action(other, &deleted));
    }

    pub(super) fn delete_actions_of(&mut self, state: usize) {
        self.lines.retain(|line| line.state != state);
    }

    /// Makes `next` an outcome of the state's last action, or of a first one if it has none.
    pub(super) fn join(&mut self, state: usize, next: usize) {
        match self.lines.iter().rposition(|line| line.state == state) {
            Some(line) => self.add_outcome(line, next),
            None => self.add_action(state, next),
        }
    }

    /// Adds an outcome to the line's action. As one of n outcomes, it has probability 1/n.
    pub(super) fn add_outcome(&mut self, line: usize, next: usize) {
        let siblings = self.siblings(line);
        let index = siblings[siblings.len() - 1] + 1;
        let outcome = Line {
            next,
            reward: 0.into(),
            done: false,
            ..self.lines[line].clone()
        };
        self.lines.insert(index, outcome);
        let even_share = 1.0 / (siblings.len() + 1) as f64;
        self.slide(index, round_to(even_share, PROBABILITY_DIGITS));
    }

    /// The outcome's probability is shared out among the action's others.
    pub(super) fn delete_outcome(&mut self, line: usize) {
        self.slide(line, 0.0);
        self.lines.remove(line);
    }

    /// Sets a line's probability, and rescales its siblings' to keep the sum at 1.
    pub(super) fn slide(&mut self, line: usize, probability: f64) {
        let moved = self.lines[line].clone();
        let mut others = Vec::new();
        for (index, other) in self.lines.iter_mut().enumerate() {
            if index != line && is_same_action(other, &moved) {
                others.push(&mut other.probability);
            }
        }
        let probability = if others.is_empty() { 1.0 } else { probability };
        rescale(others, 1.0 - probability);
        self.lines[line].probability = json_number(probability);
    }
}
