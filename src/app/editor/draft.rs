//! A model written out in full, with whatever the user typed left where they typed it.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::input::{Edit, Field, InputError, Result, json_number};
use crate::text::{parse_number, round_to};

/// Enough to keep a sum within rounding of its total, and few enough to hide that rounding.
const CHANCE_DIGITS: usize = 12;

/// A row whose numbers may still be text.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub state: usize,
    pub action: String,
    pub next: usize,
    pub probability: Value,
    pub reward: Value,
    pub done: bool,
}

pub(crate) struct Draft {
    /// The experiment, less the model's states and transitions.
    pub tree: Value,
    pub states: Vec<String>,
    pub lines: Vec<Line>,
}

/// A number if the text is one, and otherwise the text, which the checks will refuse.
pub(crate) fn typed(text: &str) -> Value {
    let number = parse_number(text).or_else(|| with_decimal_comma(text));
    number.map_or_else(|| text.trim().into(), json_number)
}

/// `None` for `1,250`, whose comma could as well separate thousands.
fn with_decimal_comma(text: &str) -> Option<f64> {
    let (whole, fraction) = text.split_once(',')?;
    let could_be_thousands = fraction.len() == 3 && !whole.trim_start_matches('-').starts_with('0');
    if could_be_thousands || text.contains('.') {
        return None;
    }
    parse_number(&format!("{whole}.{fraction}"))
}

/// An experiment's text, finished or not, with what the page's other controls have changed since it was written.
pub(crate) fn rebased(text: &str, edits: &[Edit]) -> Result<String> {
    let mut tree = read_tree(text)?;
    // A model that is written out has no preset to change, and may lack a run that an edit names.
    for edit in edits
        .iter()
        .filter(|edit| !edit.path.starts_with("/model/preset"))
    {
        edit.apply(&mut tree).ok();
    }
    Ok(tree.to_string())
}

fn read_tree(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|error| InputError::new("draft", error.to_string()))
}

/// Scales chances to sum to `total`, evenly if they are all zero.
pub(crate) fn rescale(mut chances: Vec<&mut Value>, total: f64) {
    let number = |value: &Value| value.as_f64().unwrap_or(0.0).max(0.0);
    let sum: f64 = chances.iter().map(|chance| number(chance)).sum();
    let even_share = 1.0 / chances.len() as f64;
    for chance in &mut chances {
        let share = if sum > 0.0 {
            number(chance) / sum
        } else {
            even_share
        };
        **chance = json_number(round_to(total * share, CHANCE_DIGITS));
    }
}

impl Line {
    fn read(row: &Value, states: &IndexSet<String>) -> Option<Self> {
        let [state, action, next, probability, reward, rest @ ..] = row.as_array()?.as_slice()
        else {
            return None;
        };
        Some(Self {
            state: states.get_index_of(state.as_str()?)?,
            action: action.as_str()?.into(),
            next: states.get_index_of(next.as_str()?)?,
            probability: probability.clone(),
            reward: reward.clone(),
            done: rest.first() == Some(&Value::Bool(true)),
        })
    }

    fn write(&self, states: &[String]) -> Value {
        let names = [&states[self.state], &self.action, &states[self.next]];
        let mut cells: Vec<Value> = names.map(|name| name.as_str().into()).into();
        cells.extend([self.probability.clone(), self.reward.clone()]);
        if self.done {
            cells.push(true.into());
        }
        cells.into()
    }
}

impl Draft {
    /// One state and nothing else.
    pub(crate) fn blank() -> Self {
        let model = json!({ "gamma": 0.9, "start": "s1", "positions": { "s1": [0, 0] } });
        let tree = json!({ "model": model, "runs": [{ "algorithm": "mv-td", "step": 0.05, "average": "tail" }], "view": { "tab": "edit" } });
        Self {
            tree,
            states: vec!["s1".into()],
            lines: Vec::new(),
        }
    }

    /// Reads what [`Draft::write`] wrote.
    pub(crate) fn read(text: &str) -> Result<Self> {
        let mut tree = read_tree(text)?;
        let mut take = |key: &str| tree.get_mut("model")?.as_object_mut()?.shift_remove(key);
        let names = take("states").unwrap_or_default();
        let rows = take("transitions").unwrap_or_default();
        let states: IndexSet<String> = Field::root(&names)
            .items()?
            .map(|name| name.name())
            .collect::<Result<_>>()?;
        let lines = rows
            .as_array()
            .and_then(|rows| rows.iter().map(|row| Line::read(row, &states)).collect());
        match lines {
            Some(lines) if !states.is_empty() => Ok(Self {
                tree,
                states: states.into_iter().collect(),
                lines,
            }),
            _ => Err(InputError::new("draft", "its rows are damaged")),
        }
    }

    /// An experiment's text.
    pub(crate) fn write(&self) -> String {
        let mut tree = self.tree.clone();
        tree["model"]["states"] = self.states.clone().into();
        tree["model"]["transitions"] = self
            .lines
            .iter()
            .map(|line| line.write(&self.states))
            .collect();
        tree.to_string()
    }

    /// In the order they first appear.
    pub(crate) fn actions_of(&self, state: usize) -> Vec<&str> {
        let names: IndexSet<&str> = self
            .lines
            .iter()
            .filter(|line| line.state == state)
            .map(|line| line.action.as_str())
            .collect();
        names.into_iter().collect()
    }

    /// The states that have rows.
    pub(crate) fn live_states(&self) -> Vec<usize> {
        let mut has_rows = vec![false; self.states.len()];
        self.lines
            .iter()
            .for_each(|line| has_rows[line.state] = true);
        (0..has_rows.len())
            .filter(|&state| has_rows[state])
            .collect()
    }

    pub(crate) fn all_actions(&self) -> Vec<&str> {
        self.lines
            .iter()
            .map(|line| line.action.as_str())
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect()
    }

    /// Every table of one of these kinds, in the model and in the runs.
    pub(crate) fn tables(&mut self, keys: &[&str]) -> Vec<&mut Map<String, Value>> {
        let mut tables = Vec::new();
        for (part, value) in self.tree.as_object_mut().into_iter().flatten() {
            let owners = match (part.as_str(), value) {
                ("runs", Value::Array(runs)) => &mut runs[..],
                ("model", model) => std::slice::from_mut(model),
                _ => continue,
            };
            for (key, value) in owners.iter_mut().filter_map(Value::as_object_mut).flatten() {
                if keys.contains(&key.as_str()) {
                    tables.extend(table_in(key, value));
                }
            }
        }
        tables
    }
}

/// The start and the positions are tables by state. Policies and features have theirs under `"table"`.
fn table_in<'a>(key: &str, value: &'a mut Value) -> Option<&'a mut Map<String, Value>> {
    match key {
        "start" | "positions" => value.as_object_mut(),
        _ => value.get_mut("table")?.as_object_mut(),
    }
}
