//! What the figures' tables share.

use crate::app::{ExperimentSummary, Table};

/// A longer table is cut short, and says so. To have it say so, a figure need only make one row more.
pub(crate) const MOST_ROWS: usize = 100;

pub(crate) fn truncated(mut table: Table) -> Table {
    if table.rows.len() > MOST_ROWS {
        table.rows.truncate(MOST_ROWS);
        table.caption += &format!(" These are the first {MOST_ROWS} rows.");
    }
    table
}

/// An empty table with a column of row names, and then a column for each run.
pub(crate) fn by_run(summary: &ExperimentSummary, caption: &str, first_column: &str) -> Table {
    let mut header = vec![first_column];
    header.extend(summary.runs.iter().map(|run| run.label.as_str()));
    Table::new(caption, &header)
}

pub(crate) fn push_row(table: &mut Table, name: String, cells: impl IntoIterator<Item = String>) {
    let mut row = vec![name];
    row.extend(cells);
    table.rows.push(row);
}
