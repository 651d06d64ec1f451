//! What the editor shows of a draft: the picked state's outcomes, one grid, and a mark on whatever is unfinished.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Draft, Grid};
use crate::app::figures::graph::{Edge, Graph, Node};
use crate::input::limits;
use crate::text::{clipped, round_to, significant};

/// Of a larger model, the editor shows the part around the picked state.
const MOST_LINES: usize = 300;
const MOST_GRID_ROWS: usize = 30;
const MOST_COLUMNS: usize = 24;
const MOST_EDGES: usize = 3000;

/// A box, and what is wrong with it if anything is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Entry {
    pub text: String,
    pub mark: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OutcomeRow {
    pub line: usize,
    pub next: usize,
    pub probability: Entry,
    pub share: f64,
    pub reward: Entry,
    pub done: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ActionRows {
    pub name: Entry,
    pub outcomes: Vec<OutcomeRow>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct GridRow {
    pub state: usize,
    pub mark: String,
    /// `None` for an action that the state does not have.
    pub cells: Vec<Option<Entry>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Worksheet {
    /// Each one's name, marked if something in it is unfinished.
    pub states: Vec<Entry>,
    pub selected: usize,
    pub position: (f64, f64),
    pub is_start: bool,
    pub actions: Vec<ActionRows>,
    pub columns: Vec<String>,
    pub width: usize,
    pub rows: Vec<GridRow>,
    /// Says what is left out, if anything is.
    pub remark: String,
}

/// The draft as the editor's graph draws it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sketch {
    pub graph: Graph,
    /// By choice.
    pub policy: Vec<f64>,
    pub selected: usize,
}

fn flaw(value: &Value, is_chance: bool) -> &'static str {
    match value.as_f64() {
        None if value == "" => "It needs a number",
        None => "Not a number. Try 0.25, 1/3 or 25%",
        Some(x) if is_chance && !(0.0..=1.0 + limits::ROUNDING).contains(&x) => {
            "A probability lies from 0 to 1"
        }
        Some(x) if x.abs() > limits::MAGNITUDE => "Past the limit of ±1e30",
        Some(_) => "",
    }
}

fn entry(value: &Value, is_chance: bool) -> Entry {
    let number = |x: f64| crate::mdp::json_number(round_to(x, 7)).to_string();
    Entry {
        text: value
            .as_f64()
            .map_or_else(|| value.as_str().unwrap_or("").into(), number),
        mark: flaw(value, is_chance).into(),
    }
}

fn sum_mark<'a>(chances: impl Iterator<Item = &'a Value>) -> String {
    let sum: f64 = chances.filter_map(Value::as_f64).sum();
    if (sum - 1.0).abs() > limits::ROUNDING {
        format!("These sum to {}, not 1", significant(sum, 7))
    } else {
        String::new()
    }
}

impl Draft {
    pub fn show(&self, selected: usize, grid: Grid) -> (Worksheet, Sketch) {
        let selected = selected.min(self.states.len() - 1);
        let mut groups = vec![IndexMap::<&str, Vec<usize>>::new(); self.states.len()];
        self.lines.iter().enumerate().for_each(|(index, line)| {
            groups[line.state]
                .entry(&line.action)
                .or_default()
                .push(index)
        });
        let sum_of =
            |lines: &[usize]| sum_mark(lines.iter().map(|&line| &self.lines[line].probability));
        let start = self.start_name();
        let is_start = |state: usize| {
            start.as_ref() == Some(&self.states[state])
                || self.tree["model"]["start"][&self.states[state]].as_f64() > Some(0.0)
        };
        let is_flawed = |lines: &Vec<usize>| {
            let has_typo = |&line: &usize| {
                !flaw(&self.lines[line].probability, true).is_empty()
                    || !flaw(&self.lines[line].reward, false).is_empty()
            };
            lines.iter().any(has_typo) || !sum_of(lines).is_empty()
        };
        let state = |state: usize| {
            let mark = match groups[state].is_empty() {
                true if is_start(state) => "The start needs an action",
                _ if groups[state].values().any(is_flawed) => "An action here is unfinished",
                _ => "",
            };
            Entry {
                text: self.states[state].clone(),
                mark: mark.into(),
            }
        };
        let states: Vec<Entry> = (0..self.states.len()).map(state).collect();

        let outcome = |&index: &usize| {
            let line = &self.lines[index];
            let share = line.probability.as_f64().unwrap_or(0.0).clamp(0.0, 1.0);
            OutcomeRow {
                line: index,
                next: line.next,
                probability: entry(&line.probability, true),
                share,
                reward: entry(&line.reward, false),
                done: line.done,
            }
        };
        let each = (MOST_LINES / groups[selected].len().max(1)).max(1);
        let action = |(name, lines): (&&str, &Vec<usize>)| ActionRows {
            name: Entry {
                text: name.to_string(),
                mark: sum_of(lines),
            },
            outcomes: lines.iter().take(each).map(outcome).collect(),
        };

        let (table, names, live) = (self.table(grid), self.all_actions(), self.live_states());
        let width = if grid.is_policy() {
            names.len()
        } else {
            table.values().find_map(Value::as_array).map_or(0, Vec::len)
        };
        let column = |index: usize| {
            if grid.is_policy() {
                names[index].into()
            } else {
                format!("φ{}", index + 1)
            }
        };
        let row = |&state: &usize| {
            let (row, zero) = (
                table.get(&self.states[state]).unwrap_or(&Value::Null),
                Value::from(0),
            );
            let cell = |index: usize| {
                let value = if grid.is_policy() {
                    &row[names[index]]
                } else {
                    &row[index]
                };
                let is_offered = !grid.is_policy()
                    || groups[state].contains_key(names[index])
                    || !value.is_null();
                is_offered.then(|| {
                    entry(
                        if value.is_null() { &zero } else { value },
                        grid.is_policy(),
                    )
                })
            };
            let mark = row
                .as_object()
                .map(|chances| sum_mark(chances.values()))
                .unwrap_or_default();
            GridRow {
                state,
                mark,
                cells: (0..width.min(MOST_COLUMNS)).map(cell).collect(),
            }
        };
        let page = live
            .partition_point(|&state| state < selected)
            .min(live.len().saturating_sub(1))
            / MOST_GRID_ROWS;
        let is_cut = live.len() > MOST_GRID_ROWS
            || width > MOST_COLUMNS
            || groups[selected].len() > MOST_LINES
            || groups[selected].values().any(|lines| lines.len() > each);

        let node = |state: usize| Node {
            name: clipped(&self.states[state], 200),
            position: self.position(state),
            is_end: groups[state].is_empty(),
            is_start: is_start(state),
            is_flawed: !states[state].mark.is_empty(),
        };
        let sketch = self.sketch((0..states.len()).map(node).collect(), &groups, selected);
        let sheet = Worksheet {
            selected,
            position: self.position(selected).into(),
            is_start: is_start(selected),
            actions: groups[selected]
                .iter()
                .take(MOST_LINES)
                .map(action)
                .collect(),
            columns: (0..width.min(MOST_COLUMNS)).map(column).collect(),
            rows: live
                .iter()
                .skip(page * MOST_GRID_ROWS)
                .take(MOST_GRID_ROWS)
                .map(row)
                .collect(),
            remark: if is_cut {
                "Only the part near the picked state is shown. A pasted block may be of any size."
            } else {
                ""
            }
            .into(),
            states,
            width,
        };
        (sheet, sketch)
    }

    fn sketch(
        &self,
        nodes: Vec<Node>,
        groups: &[IndexMap<&str, Vec<usize>>],
        selected: usize,
    ) -> Sketch {
        let (mut actions, mut choices, mut policy, mut edges) =
            (IndexSet::new(), Vec::new(), Vec::new(), Vec::<Edge>::new());
        let is_drawn = |state: usize| state == selected || self.lines.len() <= MOST_EDGES;
        for (state, offered) in groups.iter().enumerate().filter(|entry| is_drawn(entry.0)) {
            for (&action, lines) in offered.iter().take(MOST_LINES) {
                let first = edges.len();
                for line in lines.iter().take(MOST_LINES).map(|&line| &self.lines[line]) {
                    let (probability, reward) = (
                        line.probability.as_f64().unwrap_or(0.0).clamp(0.0, 1.0),
                        line.reward.as_f64().unwrap_or(0.0),
                    );
                    match edges[first..].iter_mut().find(|edge| edge.to == line.next) {
                        Some(edge) => {
                            (edge.probability, edge.rewards) = (
                                edge.probability + probability,
                                [edge.rewards[0].min(reward), edge.rewards[1].max(reward)],
                            )
                        }
                        None => edges.push(Edge {
                            from: state,
                            to: line.next,
                            choice: choices.len(),
                            probability,
                            rewards: [reward; 2],
                        }),
                    }
                }
                choices.push((state, actions.insert_full(action).0));
                policy.push(1.0 / offered.len() as f64);
            }
        }
        let actions = actions.into_iter().map(String::from).collect();
        Sketch {
            graph: Graph {
                nodes,
                edges,
                actions,
                choices,
                tiled: false,
                headings: Vec::new(),
            },
            policy,
            selected,
        }
    }
}
