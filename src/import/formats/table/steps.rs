//! Reads a table without probabilities as a log: its transitions, and the columns that tell its
//! episodes apart.

use indexmap::{IndexMap, IndexSet};

use super::Table;
use super::columns::Column;
use crate::import::check_row_count;
use crate::import::log::{Log, Step};
use crate::import::numbers::Notation;
use crate::input::Result;
use crate::mdp::Row;

pub(super) fn read(table: &Table, notation: Notation) -> Result<Log> {
    let columns = &table.columns;
    let counter_positions: Vec<usize> = columns.positions(Column::Step).collect();
    let mut transitions = Transitions::default();
    let mut episodes = Episodes::default();
    let mut steps = Vec::new();
    table.for_each_record(|record| {
        let row = record.to_row(notation)?;
        let is_truncated = record.flag(Column::Truncated)?;
        let counter = |&position: &usize| notation.read(record.cell_at(position)).ok();
        steps.push(Step {
            count: row.probability,
            is_last: row.done || is_truncated,
            episode: episodes.number(record.cell(Column::Episode).unwrap_or_default()),
            counters: counter_positions.iter().map(counter).collect(),
            row: transitions.add(row),
        });
        check_row_count(transitions.rows.len())
    })?;
    let header = |position| columns.header_at(position).to_string();
    Ok(Log {
        rows: transitions.rows.into_values().collect(),
        steps,
        has_done_column: columns.has(Column::Done),
        episode_column: columns.header(Column::Episode).map(String::from),
        counter_columns: counter_positions.into_iter().map(header).collect(),
    })
}

/// What makes two steps the same transition.
#[derive(PartialEq, Eq, Hash)]
struct TransitionKey {
    state: String,
    action: String,
    next: String,
    /// Steps that differ in reward stay apart, since merging them would change the variance.
    reward_bits: u64,
    done: bool,
}

/// The distinct transitions so far, each with its count in place of its probability.
#[derive(Default)]
struct Transitions {
    rows: IndexMap<TransitionKey, Row>,
}

impl Transitions {
    /// Adds the row's count to its transition's, and gives that transition's index.
    fn add(&mut self, row: Row) -> usize {
        let entry = self.rows.entry(TransitionKey {
            state: row.state.clone(),
            action: row.action.clone(),
            next: row.next.clone(),
            reward_bits: row.reward.to_bits(),
            done: row.done,
        });
        let index = entry.index();
        entry
            .and_modify(|seen| seen.probability += row.probability)
            .or_insert(row);
        index
    }
}

/// Numbers the episodes as their names first appear.
#[derive(Default)]
struct Episodes {
    names: IndexSet<String>,
    current: usize,
}

impl Episodes {
    /// An empty name continues the episode above, since often only its first row names it.
    fn number(&mut self, name: &str) -> usize {
        if !name.is_empty() {
            (self.current, _) = self.names.insert_full(name.into());
        }
        self.current
    }
}
