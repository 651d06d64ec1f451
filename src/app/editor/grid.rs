//! A draft's policies and features, as tables with a row for each state.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::draft::{Draft, rescale, typed};
use crate::experiment::Document;
use crate::input::{InputError, Result, limits};
use crate::mdp::json_number;
use crate::run::read_model;

pub const POLICIES: &[&str] = &["policy", "behavior"];
const FEATURES: &[&str] = &["features", "square_features"];

/// A table with a row for each state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Grid {
    Policy,
    Behavior,
    Features,
    SquareFeatures,
}

impl Grid {
    pub fn key(self) -> &'static str {
        ["policy", "behavior", "features", "square_features"][self as usize]
    }

    pub fn is_policy(self) -> bool {
        matches!(self, Self::Policy | Self::Behavior)
    }
}

impl Draft {
    /// A grid's rows by state. One that is given by its kind is written out.
    pub fn table(&self, grid: Grid) -> Map<String, Value> {
        let keys = &self.tree["model"];
        let inherited = if grid.is_policy() {
            Grid::Policy
        } else {
            Grid::Features
        };
        let setting = Some(&keys[grid.key()])
            .filter(|own| !own.is_null())
            .unwrap_or(&keys[inherited.key()]);
        let mut table = setting["table"].as_object().cloned();
        if table.is_none()
            && let Ok(model) =
                Document::from_json(&self.write()).and_then(|document| read_model(&document))
        {
            let features = model
                .square_features
                .as_ref()
                .filter(|_| grid == Grid::SquareFeatures)
                .unwrap_or(&model.features);
            let row = |state: usize| {
                let mut row = vec![0.0; features.width()];
                features.table.add_row(state, 1.0, &mut row);
                (
                    model.mdp.states[state].clone(),
                    row.into_iter().map(json_number).collect(),
                )
            };
            table = match grid {
                Grid::Policy => model.policy.to_table(&model.mdp)["table"]
                    .as_object()
                    .cloned(),
                Grid::Behavior => model.behavior.to_table(&model.mdp)["table"]
                    .as_object()
                    .cloned(),
                _ => Some(model.mdp.live_states().map(row).collect()),
            };
        }
        // While the model is refused, a kind cannot be worked out, and the default one stands in.
        table.unwrap_or_else(|| {
            let live = self.live_states();
            let row = |(index, &state): (usize, &usize)| {
                let actions = if grid.is_policy() {
                    self.actions_of(state)
                } else {
                    Vec::new()
                };
                let row = match grid.is_policy() {
                    true => actions
                        .iter()
                        .map(|&action| (action, json_number(1.0 / actions.len() as f64)))
                        .collect(),
                    false => (0..live.len())
                        .map(|column| u8::from(column == index))
                        .collect(),
                };
                (self.states[state].clone(), row)
            };
            live.iter().enumerate().map(row).collect()
        })
    }

    /// Keeps the tables in step with the states and actions: new states get a row, and lost actions go.
    pub(super) fn mend_tables(&mut self) {
        let mut offered = vec![Vec::<String>::new(); self.states.len()];
        for line in &self.lines {
            let actions = &mut offered[line.state];
            if actions.last() != Some(&line.action) && !actions.contains(&line.action) {
                actions.push(line.action.clone());
            }
        }
        let live: Vec<_> = self
            .states
            .iter()
            .cloned()
            .zip(offered)
            .filter(|(_, actions)| !actions.is_empty())
            .collect();
        for table in self.tables(POLICIES) {
            for (state, actions) in &live {
                let Some(row) = table.entry(state).or_insert(json!({})).as_object_mut() else {
                    continue;
                };
                let before = row.len();
                row.retain(|action, _| actions.contains(action));
                if row.is_empty() {
                    row.extend(actions.iter().map(|action| (action.clone(), 1.into())));
                } else if row.len() == before {
                    continue;
                }
                rescale(row.values_mut().collect(), 1.0);
            }
        }
        for table in self.tables(FEATURES) {
            let width = table.values().find_map(Value::as_array).map_or(1, Vec::len);
            for (state, _) in &live {
                table.entry(state).or_insert(vec![0; width].into());
            }
        }
    }

    /// Weights that were given one by one follow the features, as those become more or fewer.
    pub(super) fn set_table(&mut self, grid: Grid, table: Map<String, Value>) {
        let width =
            |table: &Map<String, Value>| table.values().find_map(Value::as_array).map(Vec::len);
        let new = width(&table).filter(|&new| Some(new) != width(&self.table(grid)));
        if let Some((old, new)) =
            new.and_then(|new| Some((width(&self.table(Grid::Features))?, new)))
        {
            let runs = self.tree["runs"]
                .as_array_mut()
                .into_iter()
                .flatten()
                .filter(|run| run["features"].is_null());
            for weights in runs.filter_map(|run| run.get_mut("initial")?.as_array_mut()) {
                weights.truncate(old);
                weights.resize(if grid == Grid::Features { new } else { old }, 0.into());
            }
        }
        self.tree["model"][grid.key()] = json!({ "table": table });
    }

    pub(super) fn fill(
        &self,
        grid: Grid,
        mut table: Map<String, Value>,
        (state, column): (usize, usize),
        text: &str,
    ) -> Result<Map<String, Value>> {
        let (live, actions) = (self.live_states(), self.all_actions());
        let mut rows: Vec<Vec<&str>> = text
            .trim_end_matches(['\r', '\n'])
            .split('\n')
            .map(|line| line.split('\t').map(str::trim).collect())
            .collect();
        // A block from a spreadsheet often comes with its header and its states' names.
        let is_block = rows.len() > 1 || rows[0].len() > 1;
        let is_word = |cell: &&str| !cell.is_empty() && !typed(cell).is_number();
        let header =
            (rows.len() > 1 && rows[0].iter().skip(1).any(is_word)).then(|| rows.remove(0));
        let is_named = is_block
            && rows
                .iter()
                .all(|row| self.states.iter().any(|name| name == row[0]))
            && rows.iter().any(|row| is_word(&row[0]));
        let first = live.iter().position(|&other| other == state).unwrap_or(0);
        for (index, cells) in rows.iter().enumerate() {
            let beyond = || {
                InputError::new(
                    "pasted cells",
                    format!(
                        "there are {} rows, but only {} states from here on",
                        rows.len(),
                        live.len() - first
                    ),
                )
            };
            let name = if is_named {
                cells[0]
            } else {
                &self.states[*live.get(first + index).ok_or_else(beyond)?]
            };
            let row = table.entry(name).or_insert(if grid.is_policy() {
                json!({})
            } else {
                json!([])
            });
            for (position, cell) in cells.iter().enumerate().skip(usize::from(is_named)) {
                let (target, value) = (
                    if is_named {
                        position - 1
                    } else {
                        column + position
                    },
                    if cell.is_empty() {
                        0.into()
                    } else {
                        typed(cell)
                    },
                );
                match row {
                    Value::Array(features) => {
                        limits::check(
                            "pasted cells",
                            "features",
                            target + 1,
                            limits::INDICATOR_FEATURES,
                        )?;
                        features.resize(features.len().max(target + 1), 0.into());
                        features[target] = value;
                    }
                    _ => {
                        let named = header
                            .as_ref()
                            .and_then(|header| header.get(position))
                            .filter(|name| actions.contains(name));
                        let action = named.or(actions.get(target)).ok_or_else(|| {
                            InputError::new(
                                "pasted cells",
                                format!("there are only {} actions", actions.len()),
                            )
                        })?;
                        if value != 0 || !row[action].is_null() {
                            row[action] = value;
                        }
                    }
                }
            }
        }
        let width = table
            .values()
            .filter_map(Value::as_array)
            .map(Vec::len)
            .max()
            .unwrap_or(0);
        table
            .values_mut()
            .filter_map(Value::as_array_mut)
            .for_each(|row| row.resize(width, 0.into()));
        Ok(table)
    }
}
