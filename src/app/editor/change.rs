//! What the editor's controls do to a draft.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::draft::{Draft, Line, rescale, typed};
use super::grid::{Grid, POLICIES};
use crate::input::{InputError, Result, limits};
use crate::mdp::json_number;
use crate::text::{quoted, round_to};

/// States and lines go by their positions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Select {
        state: usize,
    },
    Clear,
    AddState {
        at: Option<[f64; 2]>,
    },
    RenameState {
        state: usize,
        name: String,
    },
    DeleteState {
        state: usize,
    },
    Move {
        state: usize,
        to: [f64; 2],
    },
    Start {
        state: usize,
    },
    End {
        state: usize,
        on: bool,
    },
    /// Adds an outcome to the state's last action, or its first action.
    Join {
        state: usize,
        to: usize,
    },
    AddAction {
        state: usize,
    },
    /// These three are of the action that the line belongs to.
    RenameAction {
        line: usize,
        name: String,
    },
    DeleteAction {
        line: usize,
    },
    AddOutcome {
        line: usize,
    },
    DeleteOutcome {
        line: usize,
    },
    Next {
        line: usize,
        to: usize,
    },
    Done {
        line: usize,
        on: bool,
    },
    Reward {
        line: usize,
        text: String,
    },
    Probability {
        line: usize,
        text: String,
    },
    /// Sets a probability, and rescales the rest of its row.
    Slide {
        line: usize,
        text: String,
    },
    /// Text with tabs or line breaks fills the cells to the right and below.
    Cells {
        grid: Grid,
        state: usize,
        column: usize,
        text: String,
    },
    Width {
        grid: Grid,
        width: usize,
    },
}

const BY_STATE: &[&str] = &[
    "policy",
    "behavior",
    "features",
    "square_features",
    "start",
    "positions",
];

fn rename(map: &mut Map<String, Value>, old: &str, new: &str) {
    if let Some(value) = map.shift_remove(old) {
        map.insert(new.into(), value);
    }
}

fn unused(prefix: &str, first: usize, is_used: impl Fn(&str) -> bool) -> String {
    (first..)
        .map(|number| format!("{prefix}{number}"))
        .find(|name| !is_used(name))
        .unwrap_or_default()
}

fn checked_name(name: &str, kind: &str, is_used: impl Fn(&str) -> bool) -> Result<String> {
    match name.trim() {
        "" => Err(InputError::new(kind, "it needs a name")),
        name if is_used(name) => Err(InputError::new(
            kind,
            format!("another is already called {}", quoted(name)),
        )),
        name => Ok(name.into()),
    }
}

impl Draft {
    /// Gives the state to show next, if that changes.
    pub fn apply(&mut self, change: Change) -> Result<Option<usize>> {
        self.check(&change)?;
        match change {
            Change::Select { state } => return Ok(Some(state)),
            Change::Clear => *self = Self::blank(),
            Change::AddState { at } => return self.add_state(at).map(Some),
            Change::RenameState { state, name } => self.rename_state(state, &name)?,
            Change::DeleteState { state } => self.delete_state(state)?,
            Change::Move { state, to } => {
                self.tree["model"]["positions"][&self.states[state]] = to.map(json_number).into();
                return Ok(Some(state));
            }
            Change::Start { state } => {
                self.tree["model"]["start"] = self.states[state].as_str().into()
            }
            Change::End { state, on: true } => self.lines.retain(|line| line.state != state),
            Change::End { state, on: false } | Change::AddAction { state } => {
                self.add_action(state, (state + 1) % self.states.len())
            }
            Change::Join { state, to } => {
                match self.lines.iter().rposition(|line| line.state == state) {
                    Some(line) => self.add_outcome(line, to),
                    None => self.add_action(state, to),
                }
            }
            Change::RenameAction { line, name } => self.rename_action(line, &name)?,
            Change::DeleteAction { line } => self
                .siblings(line)
                .into_iter()
                .rev()
                .for_each(|line| drop(self.lines.remove(line))),
            Change::AddOutcome { line } => self.add_outcome(line, self.lines[line].state),
            Change::DeleteOutcome { line } => {
                self.slide(line, 0.0);
                self.lines.remove(line);
            }
            Change::Next { line, to } => self.lines[line].next = to,
            Change::Done { line, on } => self.lines[line].done = on,
            Change::Reward { line, text } => self.lines[line].reward = typed(&text),
            Change::Probability { line, text } => self.lines[line].probability = typed(&text),
            Change::Slide { line, text } => {
                self.slide(line, typed(&text).as_f64().unwrap_or(0.0).clamp(0.0, 1.0))
            }
            Change::Cells {
                grid,
                state,
                column,
                text,
            } => {
                let table = self.fill(grid, self.table(grid), (state, column), &text)?;
                self.set_table(grid, table);
                return Ok(None);
            }
            Change::Width { grid, width } => {
                let mut table = self.table(grid);
                table
                    .values_mut()
                    .filter_map(Value::as_array_mut)
                    .for_each(|row| {
                        row.resize(width.clamp(1, limits::INDICATOR_FEATURES), 0.into())
                    });
                self.set_table(grid, table);
            }
        }
        self.mend_tables();
        Ok(None)
    }

    /// A change made from a sheet that is out of date may name what is gone.
    fn check(&self, change: &Change) -> Result<()> {
        use Change::*;
        let (state, line) = match *change {
            Clear | AddState { .. } | Width { .. } => (0, None),
            Select { state }
            | RenameState { state, .. }
            | DeleteState { state }
            | Move { state, .. }
            | Start { state }
            | End { state, .. }
            | AddAction { state }
            | Cells { state, .. } => (state, None),
            Join { state, to } => (state.max(to), None),
            Next { line, to } => (to, Some(line)),
            RenameAction { line, .. }
            | DeleteAction { line }
            | AddOutcome { line }
            | DeleteOutcome { line }
            | Done { line, .. }
            | Reward { line, .. }
            | Probability { line, .. }
            | Slide { line, .. } => (0, Some(line)),
        };
        let exists = state < self.states.len() && line.is_none_or(|line| line < self.lines.len());
        if exists {
            Ok(())
        } else {
            Err(InputError::new("editor", "that part of the model is gone"))
        }
    }

    /// The lines of the same state and action.
    pub fn siblings(&self, line: usize) -> Vec<usize> {
        let Line { state, action, .. } = &self.lines[line];
        (0..self.lines.len())
            .filter(|&other| {
                self.lines[other].state == *state && self.lines[other].action == *action
            })
            .collect()
    }

    fn slide(&mut self, line: usize, probability: f64) {
        let Line { state, action, .. } = self.lines[line].clone();
        let others = self.lines.iter_mut().enumerate().filter(|(index, other)| {
            *index != line && other.state == state && other.action == action
        });
        let others: Vec<&mut Value> = others.map(|(_, other)| &mut other.probability).collect();
        let probability = if others.is_empty() { 1.0 } else { probability };
        rescale(others, 1.0 - probability);
        self.lines[line].probability = json_number(probability);
    }

    fn add_outcome(&mut self, line: usize, next: usize) {
        let siblings = self.siblings(line);
        let place = siblings[siblings.len() - 1] + 1;
        self.lines.insert(
            place,
            Line {
                next,
                reward: 0.into(),
                done: false,
                ..self.lines[line].clone()
            },
        );
        self.slide(place, round_to(1.0 / (siblings.len() + 1) as f64, 12));
    }

    /// A loop with no reward would leave the state an end state, so a new loop pays 1.
    fn add_action(&mut self, state: usize, next: usize) {
        let own = self.actions_of(state);
        let familiar = self
            .lines
            .iter()
            .map(|line| &line.action)
            .find(|action| !own.contains(&action.as_str()));
        let action = familiar
            .cloned()
            .unwrap_or_else(|| unused("a", 1, |name| own.contains(&name)));
        let place = self
            .lines
            .iter()
            .rposition(|line| line.state <= state)
            .map_or(0, |last| last + 1);
        let reward = u8::from(next == state).into();
        self.lines.insert(
            place,
            Line {
                state,
                action,
                next,
                probability: 1.into(),
                reward,
                done: false,
            },
        );
    }

    fn add_state(&mut self, at: Option<[f64; 2]>) -> Result<usize> {
        limits::check("editor", "states", self.states.len() + 1, limits::STATES)?;
        let name = unused("s", self.states.len() + 1, |name| {
            self.states.iter().any(|other| other == name)
        });
        // Without a place given, it takes the free spot nearest the middle on a grid as fine as the states'.
        let taken: Vec<crate::plot::Point> = (0..self.states.len())
            .map(|state| self.position(state).into())
            .collect();
        let gap = taken[1..]
            .iter()
            .map(|other| (other - taken[0]).norm())
            .filter(|&gap| gap > 0.0)
            .reduce(f64::min)
            .unwrap_or(1.0);
        let turns = (0..).map(|i: u32| {
            let (ring, angle) = (
                f64::from(1 + i / 6),
                f64::from(i % 6) * std::f64::consts::FRAC_PI_3,
            );
            taken[0] + crate::plot::Point::new(libm::cos(angle), libm::sin(angle)) * ring * gap
        });
        let free = turns
            .into_iter()
            .find(|spot| taken.iter().all(|other| (other - spot).norm() > 0.9 * gap));
        let at = at
            .or(free.map(|spot| spot.map(|x| (x * 1e3).round() / 1e3).into()))
            .unwrap_or_default();
        self.tree["model"]["positions"][&name] = at.map(json_number).into();
        self.states.push(name);
        Ok(self.states.len() - 1)
    }

    pub fn position(&self, state: usize) -> [f64; 2] {
        [0, 1].map(|axis| {
            self.tree["model"]["positions"][&self.states[state]][axis]
                .as_f64()
                .unwrap_or(0.0)
        })
    }

    /// As text, whether it was written as that or as a number.
    pub fn start_name(&self) -> Option<String> {
        crate::input::Field::root(&self.tree["model"]["start"])
            .name()
            .ok()
    }

    fn rename_state(&mut self, state: usize, name: &str) -> Result<()> {
        let old = self.states[state].clone();
        let name = checked_name(name, "state", |name| {
            name != old && self.states.iter().any(|other| other == name)
        })?;
        self.tables(BY_STATE)
            .into_iter()
            .for_each(|table| rename(table, &old, &name));
        if self.start_name() == Some(old) {
            self.tree["model"]["start"] = name.as_str().into();
        }
        self.states[state] = name;
        Ok(())
    }

    fn rename_action(&mut self, line: usize, name: &str) -> Result<()> {
        let Line {
            state, action: old, ..
        } = self.lines[line].clone();
        let name = checked_name(name, "action", |name| {
            name != old && self.actions_of(state).contains(&name)
        })?;
        self.siblings(line)
            .into_iter()
            .for_each(|line| self.lines[line].action.clone_from(&name));
        let state = self.states[state].clone();
        for row in self
            .tables(POLICIES)
            .into_iter()
            .filter_map(|table| table.get_mut(&state)?.as_object_mut())
        {
            rename(row, &old, &name);
        }
        Ok(())
    }

    /// What led to the state is shared out among its row's other outcomes.
    fn delete_state(&mut self, state: usize) -> Result<()> {
        if self.states.len() == 1 {
            return Err(InputError::new("state", "a model needs at least one"));
        }
        self.lines.retain(|line| line.state != state);
        while let Some(line) = self.lines.iter().rposition(|line| line.next == state) {
            self.slide(line, 0.0);
            self.lines.remove(line);
        }
        for line in &mut self.lines {
            line.state -= usize::from(line.state > state);
            line.next -= usize::from(line.next > state);
        }
        let name = self.states.remove(state);
        let was_start = self.start_name().as_ref() == Some(&name)
            || !self.tree["model"]["start"][&name].is_null();
        self.tables(BY_STATE)
            .into_iter()
            .for_each(|table| drop(table.shift_remove(&name)));
        match &mut self.tree["model"]["start"] {
            Value::Object(chances) if was_start && !chances.is_empty() => {
                rescale(chances.values_mut().collect(), 1.0)
            }
            start if was_start => {
                *start = self.states[self.lines.first().map_or(0, |line| line.state)]
                    .as_str()
                    .into()
            }
            _ => {}
        }
        Ok(())
    }
}
