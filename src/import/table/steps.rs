//! Reads a table without probabilities as a log: its transitions, and the columns that tell its episodes apart.

use indexmap::{IndexMap, IndexSet};

use super::{Place, Table};
use crate::import::check_rows;
use crate::import::columns::Column;
use crate::import::log::{Log, Step};
use crate::import::numbers::Notation;
use crate::input::Result;
use crate::mdp::Row;

impl Table<'_> {
    pub(super) fn log(&self, notation: Notation) -> Result<Log> {
        let counter_positions: Vec<usize> = self.columns.find_all(Column::Step).collect();
        let mut transitions = IndexMap::<String, Row>::new();
        let mut episodes = Episodes::default();
        let mut steps = Vec::new();
        self.for_each(&mut |cells, place| {
            let row = self.row(cells, place, notation)?;
            let number = |&position: &usize| notation.read(cells.get(position)?).ok();
            steps.push(Step {
                count: row.probability,
                is_last: self.is_truncated(cells, place)? || row.done,
                episode: episodes.number(self.cell(cells, Column::Episode).unwrap_or_default()),
                counters: counter_positions.iter().map(number).collect(),
                row: count_in(&mut transitions, row),
            });
            check_rows(transitions.len())
        })?;
        let header = |position: usize| self.columns.headers[position].clone();
        Ok(Log {
            rows: transitions.into_values().collect(),
            steps,
            has_done_column: self.columns.find(Column::Done).is_some(),
            episode_column: self.columns.find(Column::Episode).map(header),
            counter_columns: counter_positions.into_iter().map(header).collect(),
        })
    }

    fn is_truncated(&self, cells: &[&str], place: Place) -> Result<bool> {
        let mut is_truncated = false;
        for position in self.columns.find_all(Column::Truncated) {
            is_truncated |= self.flag(cells, position, place)?;
        }
        Ok(is_truncated)
    }
}

/// Adds the row's count to its transition's, and gives that transition's place.
fn count_in(transitions: &mut IndexMap<String, Row>, row: Row) -> usize {
    // Steps that differ in reward stay apart, since merging them would change the variance.
    let key = format!(
        "{}\0{}\0{}\0{:x}{}",
        row.state,
        row.action,
        row.next,
        row.reward.to_bits(),
        row.done
    );
    let count = row.probability;
    let entry = transitions.entry(key);
    let position = entry.index();
    entry
        .and_modify(|seen| seen.probability += count)
        .or_insert(row);
    position
}

/// Numbers the episodes as their names first appear.
#[derive(Default)]
struct Episodes {
    names: IndexSet<String>,
    current: usize,
}

impl Episodes {
    /// In a spreadsheet, often only an episode's first row names it.
    fn number(&mut self, name: &str) -> usize {
        if !name.is_empty() {
            self.current = self.names.insert_full(name.into()).0;
        }
        self.current
    }
}
