//! Refuses whatever a row has that could change the table's meaning unnoticed.

use super::columns::Column;
use super::record::Record;
use crate::import::numbers::Notation;
use crate::input::{InputError, Result};
use crate::text::quoted;

/// The headers that are suggested in place of an unknown one.
const USUAL_HEADERS: [&str; 7] = [
    "state",
    "action",
    "next_state",
    "probability",
    "reward",
    "done",
    "note",
];
/// A row has at least a state, a next state and a reward, and so this many delimiters.
const FEWEST_DELIMITERS_IN_A_ROW: usize = 2;

/// Checks a table's rows, one after another.
#[derive(Default)]
pub(crate) struct RecordChecker {
    /// The first value in the column that tells models apart.
    model: Option<String>,
}

impl RecordChecker {
    pub(crate) fn check(&mut self, record: &Record) -> Result<()> {
        check_is_not_header(record)?;
        for position in 0..record.cells.len() {
            if record.cell_at(position).is_empty() {
                continue;
            }
            check_has_meaning(record, position)?;
            check_quote_is_closed(record, position)?;
            check_time_is_not_probability(record, position)?;
            self.check_is_same_model(record, position)?;
        }
        Ok(())
    }

    fn check_is_same_model(&mut self, record: &Record, position: usize) -> Result<()> {
        let columns = &record.table.columns;
        if columns.meaning_at(position) != Some(Column::Model) {
            return Ok(());
        }
        let cell = record.cell_at(position);
        let first_model = self.model.get_or_insert_with(|| cell.into());
        if first_model == cell {
            return Ok(());
        }
        Err(record.error(format!(
            "the column {} has more than one value, so the file holds several models; keep one",
            quoted(columns.header_at(position))
        )))
    }
}

fn check_is_not_header(record: &Record) -> Result<()> {
    let repeats_header = |column| record.cell(column) == record.table.columns.header(column);
    if repeats_header(Column::State) && repeats_header(Column::Next) {
        return Err(record.error("a second header starts another table; keep one model in a file"));
    }
    Ok(())
}

fn check_has_meaning(record: &Record, position: usize) -> Result<()> {
    let table = record.table;
    if table.columns.meaning_at(position).is_some() {
        return Ok(());
    }
    match table.columns.header_at(position) {
        // pandas and R write the rows' numbers first, under no header.
        "" if position == 0 => Ok(()),
        "" => Err(record.error(format!(
            "cell {} has no header; a decimal comma needs quotes, or semicolons between cells",
            position + 1
        ))),
        header => Err(unknown_column(&table.header_place(), header)),
    }
}

fn unknown_column(place: &str, header: &str) -> InputError {
    let mut error = InputError::unknown(place, "column", header, USUAL_HEADERS);
    // A suggestion ends with its question mark, but a list of names needs a full stop.
    if !error.cause.ends_with('?') {
        error.cause.push('.');
    }
    error.cause += " It might change the meaning, so rename it or remove it";
    error
}

fn check_quote_is_closed(record: &Record, position: usize) -> Result<()> {
    let cell = record.cell_at(position);
    let delimiter = char::from(record.table.delimiter);
    if cell.contains('\n') && cell.matches(delimiter).count() >= FEWEST_DELIMITERS_IN_A_ROW {
        let cause = "a quote opens here and takes in the rows below; close it or remove it";
        return Err(record.error(cause));
    }
    Ok(())
}

/// A column `T` is read as a log's clock, but some write it for the transition probability.
fn check_time_is_not_probability(record: &Record, position: usize) -> Result<()> {
    let table = record.table;
    if !table.columns.header_at(position).eq_ignore_ascii_case("t") || !table.is_log() {
        return Ok(());
    }
    let number = Notation::default().read(record.cell_at(position));
    if number.is_ok_and(|number| number > 0.0 && number < 1.0) {
        let cause = "the column \"T\" could be a time or a probability; call it one of those";
        return Err(record.error(cause));
    }
    Ok(())
}
