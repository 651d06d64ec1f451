//! Puts typed or pasted text into a grid: one cell, or a block from a spreadsheet.

use serde_json::{Value, json};

use super::draft::{Draft, typed};
use super::grid::{Grid, resize_features};
use crate::input::{InputError, Result, limits};

/// Where errors say the fault is.
const PLACE: &str = "pasted cells";

/// Pasted text, less the header and the column of states' names that it often comes with.
struct Block<'a> {
    /// The header over the rows' cells. Empty if there is none.
    header: Vec<&'a str>,
    /// The state of each row, if the rows start with their names.
    states: Option<Vec<&'a str>>,
    rows: Vec<Vec<&'a str>>,
}

impl<'a> Block<'a> {
    fn parse(text: &'a str, known_states: &[String]) -> Self {
        let mut rows: Vec<Vec<&str>> = text
            .trim_end_matches(['\r', '\n'])
            .split('\n')
            .map(|line| line.split('\t').map(str::trim).collect())
            .collect();
        let is_one_cell = rows.len() == 1 && rows[0].len() == 1;

        // The first cell may be a state's name, so only a later word shows a header.
        let mut header = Vec::new();
        if rows.len() > 1 && rows[0].iter().skip(1).any(|cell| is_word(cell)) {
            header = rows.remove(0);
        }
        let mut states = None;
        if !is_one_cell && start_with_states(&rows, known_states) {
            states = Some(rows.iter_mut().map(|row| row.remove(0)).collect());
            header = header.into_iter().skip(1).collect();
        }
        Self {
            header,
            states,
            rows,
        }
    }
}

/// States may be called 0 and 1, so a column of nothing but numbers is taken for values.
fn start_with_states(rows: &[Vec<&str>], known_states: &[String]) -> bool {
    let is_state = |cell: &str| known_states.iter().any(|state| state == cell);
    rows.iter().all(|row| is_state(row[0])) && rows.iter().any(|row| is_word(row[0]))
}

fn is_word(cell: &str) -> bool {
    !cell.is_empty() && !typed(cell).is_number()
}

impl Draft {
    /// Fills the grid to the right of and below one cell. A block that names its states or its
    /// actions goes where those are.
    pub(super) fn paste(
        &mut self,
        grid: Grid,
        state: usize,
        column: usize,
        text: &str,
    ) -> Result<()> {
        let block = Block::parse(text, &self.states);
        let (states, first_column) = match block.states {
            Some(named) => (named, 0),
            None => (self.live_states_from(state), column),
        };
        let actions = self.all_actions();
        let empty_row = if grid.is_policy() {
            json!({})
        } else {
            json!([])
        };

        let mut table = self.table(grid);
        for (index, cells) in block.rows.iter().enumerate() {
            let Some(&state) = states.get(index) else {
                return Err(too_many_rows(block.rows.len(), states.len()));
            };
            match table.entry(state).or_insert(empty_row.clone()) {
                Value::Array(features) => set_features(features, first_column, cells)?,
                chances => set_chances(chances, first_column, cells, &block.header, &actions)?,
            }
        }
        let lengths = table.values().filter_map(Value::as_array).map(Vec::len);
        if let Some(longest) = lengths.max() {
            resize_features(&mut table, longest);
        }
        self.set_table(grid, table);
        Ok(())
    }

    /// The names of the grid's rows from this state's on, or all of them if it has no row.
    fn live_states_from(&self, state: usize) -> Vec<&str> {
        let live_states = self.live_states();
        let first = live_states.iter().position(|&other| other == state);
        live_states[first.unwrap_or(0)..]
            .iter()
            .map(|&state| self.states[state].as_str())
            .collect()
    }
}

fn too_many_rows(rows: usize, states: usize) -> InputError {
    let cause = format!("there are {rows} rows, but only {states} states from here on");
    InputError::new(PLACE, cause)
}

/// An empty cell is 0.
fn cell_value(cell: &str) -> Value {
    if cell.is_empty() {
        0.into()
    } else {
        typed(cell)
    }
}

/// Sets a row's features from `first_column` on, lengthening it as needed.
fn set_features(features: &mut Vec<Value>, first_column: usize, cells: &[&str]) -> Result<()> {
    for (offset, cell) in cells.iter().enumerate() {
        let column = first_column + offset;
        limits::check(PLACE, "features", column + 1, limits::INDICATOR_FEATURES)?;
        if column >= features.len() {
            features.resize(column + 1, 0.into());
        }
        features[column] = cell_value(cell);
    }
    Ok(())
}

/// Gives each cell to the action that its header names, or else to that of its column.
fn set_chances(
    chances: &mut Value,
    first_column: usize,
    cells: &[&str],
    header: &[&str],
    actions: &[&str],
) -> Result<()> {
    for (offset, cell) in cells.iter().enumerate() {
        let named = header.get(offset).filter(|name| actions.contains(name));
        let Some(action) = named.or(actions.get(first_column + offset)) else {
            let cause = format!("there are only {} actions", actions.len());
            return Err(InputError::new(PLACE, cause));
        };
        // A block has zeros for the actions that a state lacks, and those must not be added.
        let chance = cell_value(cell);
        if chance != 0 || !chances[action].is_null() {
            chances[action] = chance;
        }
    }
    Ok(())
}
