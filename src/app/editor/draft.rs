//! A model written out in full, with whatever the user typed left where they typed it.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::app::figures::graph::Graph;
use crate::input::{Edit, Field, InputError, Result};
use crate::learn::Sampling;
use crate::mdp::{Model, json_number};
use crate::run::Plan;
use crate::text::{parse_number, round_to};

/// A row whose numbers may still be text.
#[derive(Clone, Debug)]
pub struct Line {
    pub state: usize,
    pub action: String,
    pub next: usize,
    pub probability: Value,
    pub reward: Value,
    pub done: bool,
}

pub struct Draft {
    /// The experiment, less the model's states and transitions.
    pub tree: Value,
    pub states: Vec<String>,
    pub lines: Vec<Line>,
}

/// A number if the text is one, and otherwise the text, which the checks will refuse.
pub fn typed(text: &str) -> Value {
    let with_point = if text.contains('.') {
        None
    } else {
        parse_number(&text.replacen(',', ".", 1))
    };
    let is_ambiguous = text.split_once(',').is_some_and(|(whole, rest)| {
        rest.len() == 3 && !whole.trim_start_matches('-').starts_with('0')
    });
    parse_number(text)
        .or(with_point.filter(|_| !is_ambiguous))
        .map_or_else(|| text.trim().into(), json_number)
}

/// An experiment's text, finished or not, with what the page's other controls have changed since it was written.
pub fn rebased(text: &str, edits: &[Edit]) -> Result<String> {
    let mut tree = read_tree(text)?;
    // A model that is written out has no preset to change, and may lack a run that an edit names.
    edits
        .iter()
        .filter(|edit| !edit.path.starts_with("/model/preset"))
        .for_each(|edit| drop(edit.apply(&mut tree)));
    Ok(tree.to_string())
}

fn read_tree(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|error| InputError::new("draft", error.to_string()))
}

/// Scales chances to sum to `total`, evenly if they are all zero.
pub fn rescale(mut chances: Vec<&mut Value>, total: f64) {
    let number = |value: &Value| value.as_f64().unwrap_or(0.0).max(0.0);
    let (sum, count): (f64, _) = (
        chances.iter().map(|chance| number(chance)).sum(),
        chances.len() as f64,
    );
    for chance in &mut chances {
        **chance = json_number(round_to(
            total
                * if sum > 0.0 {
                    number(chance) / sum
                } else {
                    1.0 / count
                },
            12,
        ));
    }
}

impl Draft {
    /// One state and nothing else.
    pub fn blank() -> Self {
        let model = json!({ "gamma": 0.9, "start": "s1", "positions": { "s1": [0, 0] } });
        let tree = json!({ "model": model, "runs": [{ "algorithm": "mv-td", "step": 0.05, "average": "tail" }], "view": { "tab": "edit" } });
        Self {
            tree,
            states: vec!["s1".into()],
            lines: Vec::new(),
        }
    }

    /// Writes out all that a preset or a default left unsaid, so that an edit changes nothing else.
    pub fn of(plan: &Plan) -> Self {
        let (model, mdp, mut tree) = (&*plan.model, &plan.model.mdp, plan.document.tree.clone());
        let mut keys = tree["model"].as_object().cloned().unwrap_or_default();
        keys.retain(|key, value| {
            !matches!(key.as_str(), "preset" | "states" | "reward_scale") && !value.is_null()
        });
        for (key, value) in model.blueprint.keys.as_object().into_iter().flatten() {
            keys.entry(key).or_insert(value.clone());
        }
        keys.insert("gamma".into(), json_number(mdp.gamma));
        keys.entry("start").or_insert(
            mdp.states[mdp
                .start
                .iter()
                .position(|&chance| chance > 0.0)
                .unwrap_or(0)]
            .as_str()
            .into(),
        );
        let place = |(name, node): (&String, crate::app::figures::graph::Node)| {
            (
                name.clone(),
                node.position
                    .map(|x| json_number(round_to((x * 1e6).round() / 1e6, 4)))
                    .into(),
            )
        };
        keys.insert(
            "positions".into(),
            Value::Object(
                mdp.states
                    .iter()
                    .zip(Graph::new(model).nodes)
                    .map(place)
                    .collect(),
            ),
        );
        tree["model"] = keys.into();
        inherit_from_preset(&mut tree, plan, model);
        let line = |outcome: &crate::mdp::Outcome| Line {
            state: outcome.state,
            action: mdp.action_name(outcome.choice).into(),
            next: outcome.next,
            probability: json_number(outcome.probability),
            reward: json_number(outcome.reward),
            done: !outcome.goes_on && !mdp.is_end(outcome.next),
        };
        let index = |name: &String| mdp.states.get_index_of(name).unwrap_or(0);
        // A user's own rows stay as they are, those with no chance among them.
        let own = |row: &crate::mdp::Row| Line {
            state: index(&row.state),
            action: row.action.clone(),
            next: index(&row.next),
            probability: json_number(row.probability),
            reward: json_number(row.reward * model.reward_scale),
            done: row.done,
        };
        let lines = plan.document.rows.as_ref().map_or_else(
            || mdp.outcomes.iter().map(line).collect(),
            |rows| rows.iter().map(own).collect(),
        );
        Self {
            tree,
            states: mdp.states.iter().cloned().collect(),
            lines,
        }
    }

    /// Reads what [`Draft::write`] wrote.
    pub fn read(text: &str) -> Result<Self> {
        let mut tree = read_tree(text)?;
        let mut take = |key: &str| {
            tree.get_mut("model")
                .and_then(Value::as_object_mut)
                .and_then(|model| model.shift_remove(key))
                .unwrap_or_default()
        };
        let (names, rows) = (take("states"), take("transitions"));
        let states: IndexSet<String> = Field::root(&names)
            .items()?
            .map(|name| name.name())
            .collect::<Result<_>>()?;
        let line = |row: &Value| {
            let state = |column: usize| states.get_index_of(row[column].as_str()?);
            let (action, done) = (row[1].as_str()?.into(), row[5] == true);
            Some(Line {
                state: state(0)?,
                action,
                next: state(2)?,
                probability: row[3].clone(),
                reward: row[4].clone(),
                done,
            })
        };
        let lines = rows
            .as_array()
            .and_then(|rows| rows.iter().map(line).collect())
            .filter(|_| !states.is_empty());
        Ok(Self {
            lines: lines.ok_or_else(|| InputError::new("draft", "its rows are damaged"))?,
            states: states.into_iter().collect(),
            tree,
        })
    }

    /// An experiment's text.
    pub fn write(&self) -> String {
        let row = |line: &Line| {
            let cells = [
                self.states[line.state].as_str().into(),
                line.action.as_str().into(),
                self.states[line.next].as_str().into(),
                line.probability.clone(),
                line.reward.clone(),
            ];
            Value::Array(
                cells
                    .into_iter()
                    .chain(line.done.then_some(true.into()))
                    .collect(),
            )
        };
        let mut tree = self.tree.clone();
        tree["model"]["states"] = self.states.clone().into();
        tree["model"]["transitions"] = self.lines.iter().map(row).collect();
        tree.to_string()
    }

    /// In the order they first appear.
    pub fn actions_of(&self, state: usize) -> Vec<&str> {
        let names: IndexSet<&str> = self
            .lines
            .iter()
            .filter(|line| line.state == state)
            .map(|line| line.action.as_str())
            .collect();
        names.into_iter().collect()
    }

    /// The states that have rows.
    pub fn live_states(&self) -> Vec<usize> {
        let mut has_rows = vec![false; self.states.len()];
        self.lines
            .iter()
            .for_each(|line| has_rows[line.state] = true);
        (0..has_rows.len())
            .filter(|&state| has_rows[state])
            .collect()
    }

    pub fn all_actions(&self) -> Vec<&str> {
        self.lines
            .iter()
            .map(|line| line.action.as_str())
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect()
    }

    /// Every table of one of these kinds, in the model and in the runs.
    pub fn tables(&mut self, keys: &[&str]) -> Vec<&mut Map<String, Value>> {
        let mut tables = Vec::new();
        for (part, value) in self.tree.as_object_mut().into_iter().flatten() {
            let owners = match (part.as_str(), value) {
                ("runs", Value::Array(runs)) => &mut runs[..],
                ("model", model) => std::slice::from_mut(model),
                _ => continue,
            };
            for (key, value) in owners
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .flatten()
                .filter(|entry| keys.contains(&entry.0.as_str()))
            {
                let is_bare = matches!(key.as_str(), "start" | "positions");
                tables.extend(
                    if is_bare {
                        Some(value)
                    } else {
                        value.get_mut("table")
                    }
                    .and_then(Value::as_object_mut),
                );
            }
        }
        tables
    }
}

/// A preset also brings its sampling and first weights, which now have to be the runs' own.
fn inherit_from_preset(tree: &mut Value, plan: &Plan, model: &Model) {
    for (index, run) in plan.runs.iter().enumerate() {
        let (Some(evaluator), keys) = (
            run.learner_as::<crate::learn::evaluation::Evaluator>(),
            &mut tree["runs"][index],
        ) else {
            continue;
        };
        if keys["sampling"].is_null() && evaluator.task.sampling == Sampling::Uniform {
            keys["sampling"] = "uniform".into();
        }
        if keys["initial"].is_null()
            && model.blueprint.initial.is_some()
            && evaluator.initial.iter().any(|&x| x != 0.0)
        {
            keys["initial"] = evaluator.initial.iter().copied().map(json_number).collect();
        }
    }
    let is_of_preset = |axis: &crate::run::Axis| axis.key.starts_with("model.preset");
    if plan
        .sweep
        .iter()
        .flat_map(|sweep| &sweep.axes)
        .any(is_of_preset)
    {
        tree.as_object_mut().map(|keys| keys.shift_remove("sweep"));
    }
}
