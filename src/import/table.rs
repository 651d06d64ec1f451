//! A CSV or TSV of transitions, or of logged steps, which have no probabilities.

mod steps;

use csv::{ReaderBuilder, StringRecord};

use super::columns::{Column, Columns};
use super::numbers::Notation;
use super::summary::MOST_NAMED;
use super::{Imported, check_rows, log, spelling};
use crate::input::{InputError, Result};
use crate::mdp::{Row, check_numbers};
use crate::text::{list, quoted};

/// How many lines of titles and notes may stand above the header.
const MOST_PREAMBLE: usize = 50;
/// The action's name in a table that has none.
const ONLY_ACTION: &str = "go";

/// The next state of a row that is done and names none.
pub const NO_NEXT: &str = "(end)";

/// Names a row's line. That takes counting, so it waits until there is an error.
type Place<'a> = &'a dyn Fn() -> String;

struct Table<'a> {
    /// From the header on.
    text: &'a str,
    delimiter: u8,
    /// The header's line, from 1.
    first_line: usize,
    columns: Columns,
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// A space before a quote hides it from the reader.
fn tidy(cell: &str) -> &str {
    let trimmed = cell.trim();
    trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|_| cell.starts_with(' '))
        .unwrap_or(trimmed)
}

impl<'a> Table<'a> {
    /// The header is the first line that names a state and a next state, under any of the usual separators.
    fn find(text: &'a str) -> Result<Self> {
        let (mut offset, mut first_line, mut seen) = (0, 1, 0);
        for line in text.split_inclusive(['\n', '\r']) {
            for delimiter in [b',', b';', b'\t', b'|']
                .into_iter()
                .filter(|delimiter| line.as_bytes().contains(delimiter))
            {
                // A header cell may hold a line break, so the reader gets more than the line.
                let (text, mut record) = (&text[offset..], StringRecord::new());
                let near = &text[..(0..=text.len().min(20_000))
                    .rfind(|&end| text.is_char_boundary(end))
                    .unwrap_or(0)];
                let cells = reader(near, delimiter)
                    .read_record(&mut record)
                    .map(|_| record.iter().map(|cell| tidy(cell).into()).collect());
                if let Some(columns) = cells.ok().and_then(Columns::new) {
                    columns.check(&format!("line {first_line}"))?;
                    return Ok(Self {
                        text,
                        delimiter,
                        first_line,
                        columns,
                    });
                }
            }
            offset += line.len();
            first_line += usize::from(!text[offset..].starts_with('\n') || line.ends_with('\n'));
            seen += usize::from(!line.trim().is_empty());
            if seen > MOST_PREAMBLE {
                break;
            }
        }
        Err(InputError::new(
            "file",
            "it is not JSON, and no header names a state and a next state, as in state,action,next_state,probability,reward",
        ))
    }

    /// Calls `visit` with each row that has anything in it.
    fn for_each(&self, visit: &mut dyn FnMut(&[&str], Place) -> Result<()>) -> Result<()> {
        let (mut reader, mut record, mut is_header) =
            (reader(self.text, self.delimiter), StringRecord::new(), true);
        while reader
            .read_record(&mut record)
            .map_err(|error| InputError::new("file", error.to_string()))?
        {
            let cells: Vec<&str> = record.iter().map(tidy).collect();
            let is_remark = |position: usize| {
                self.columns
                    .meanings
                    .get(position)
                    .copied()
                    .flatten()
                    .is_some_and(Column::is_annotation)
            };
            let filled = cells
                .iter()
                .enumerate()
                .filter(|(position, cell)| !cell.is_empty() && !is_remark(*position))
                .count();
            let is_comment = cells[0].starts_with("# ") || cells[0].starts_with('#') && filled == 1;
            if std::mem::take(&mut is_header) || filled == 0 || is_comment {
                continue;
            }
            let place = || {
                // A record's position lies before any blank lines that lead up to it.
                let rest = self
                    .text
                    .get(
                        record
                            .position()
                            .map_or(0, |position| position.byte() as usize)..,
                    )
                    .unwrap_or_default();
                let before =
                    &self.text[..self.text.len() - rest.trim_start_matches(['\r', '\n']).len()];
                format!(
                    "line {}",
                    self.first_line
                        + before
                            .matches('\n')
                            .count()
                            .max(before.matches('\r').count())
                )
            };
            visit(&cells, &place)?;
        }
        Ok(())
    }

    fn cell<'b>(&self, cells: &[&'b str], column: Column) -> Option<&'b str> {
        self.columns
            .find(column)
            .map(|position| cells.get(position).copied().unwrap_or_default())
    }

    /// A cell that is true or false. An empty one is false.
    fn flag(&self, cells: &[&str], position: usize, place: Place) -> Result<bool> {
        match cells
            .get(position)
            .copied()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .as_str()
        {
            "" | "0" | "0.0" | "false" | "f" | "no" | "n" => Ok(false),
            "1" | "1.0" | "true" | "t" | "yes" | "y" | "x" => Ok(true),
            other => {
                let place = format!(
                    "{}, column {}",
                    place(),
                    quoted(&self.columns.headers[position])
                );
                Err(InputError::new(
                    place,
                    format!("{} is neither true nor false", quoted(other)),
                ))
            }
        }
    }

    /// Refuses whatever a row has that could change the meaning unnoticed.
    fn check_row(
        &self,
        cells: &[&str],
        place: Place,
        index: usize,
        model: &mut Option<String>,
    ) -> Result<()> {
        let columns = &self.columns;
        if self
            .cell(cells, Column::State)
            .zip(self.cell(cells, Column::Next))
            .is_some_and(|names| {
                let header = |column| {
                    columns
                        .find(column)
                        .map(|position| columns.headers[position].as_str())
                };
                (Some(names.0), Some(names.1)) == (header(Column::State), header(Column::Next))
            })
        {
            return Err(InputError::new(
                place(),
                "a second header starts another table; keep one model in a file",
            ));
        }
        for (position, cell) in cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
        {
            // pandas and R write the rows' numbers first, under no header.
            let is_index = position == 0 && columns.headers[0].is_empty();
            if columns.meanings.get(position).is_none_or(Option::is_none) && !is_index {
                let has_header = columns
                    .headers
                    .get(position)
                    .is_some_and(|header| !header.is_empty());
                return Err(columns.unknown(
                    position,
                    &if has_header {
                        format!("line {}", self.first_line)
                    } else {
                        place()
                    },
                ));
            }
            if cell.contains('\n') && cell.matches(char::from(self.delimiter)).count() >= 2 {
                return Err(InputError::new(
                    place(),
                    "a quote opens here and takes in the rows below; close it or remove it",
                ));
            }
            let is_chance = || {
                Notation::default()
                    .read(cell)
                    .is_ok_and(|x| x > 0.0 && x < 1.0)
            };
            if columns
                .headers
                .get(position)
                .is_some_and(|header| header.eq_ignore_ascii_case("t"))
                && columns.find(Column::Probability).is_none()
                && is_chance()
            {
                return Err(InputError::new(
                    place(),
                    "the column \"T\" could be a time or a probability; call it one of those",
                ));
            }
            if columns.meanings[position] == Some(Column::Model)
                && model.get_or_insert_with(|| cell.to_string()) != cell
            {
                let cause = format!(
                    "the column {} has more than one value, so the file holds several models; keep one",
                    quoted(&columns.headers[position])
                );
                return Err(InputError::new(place(), cause));
            }
        }
        if columns.find(Column::Probability).is_some() {
            check_rows(index + 1)
        } else {
            Ok(())
        }
    }

    /// In a log, the probability is how many times the step was seen.
    fn row(&self, cells: &[&str], place: Place, notation: Notation) -> Result<Row> {
        let error = |column: Column, cause: String| {
            let header = self
                .columns
                .find(column)
                .map_or("", |position| &self.columns.headers[position]);
            InputError::new(format!("{}, column {}", place(), quoted(header)), cause)
        };
        let name = |column: Column| match self.cell(cells, column) {
            Some("") => Err(error(column, "it is empty, and needs a name".into())),
            cell => Ok(cell.unwrap_or(ONLY_ACTION)),
        };
        let number = |column: Column| {
            self.cell(cells, column)
                .map(|cell| notation.read(cell).map_err(|cause| error(column, cause)))
                .transpose()
        };
        let done = match self.columns.find(Column::Done) {
            Some(position) => self.flag(cells, position, place)?,
            None => false,
        };
        let (state, action) = (name(Column::State)?, name(Column::Action)?);
        let next =
            name(Column::Next).or_else(|empty| if done { Ok(NO_NEXT) } else { Err(empty) })?;
        let reward = number(Column::Reward)?
            .or(number(Column::Cost)?.map(|cost| -cost))
            .unwrap_or(0.0)
            + 0.0;
        let in_percent = self.columns.find(Column::Probability).is_some_and(|at| {
            self.columns.headers[at].contains('%')
                && !cells.get(at).is_some_and(|cell| cell.ends_with('%'))
        });
        let probability =
            number(Column::Probability)?.map_or(1.0, |p| if in_percent { p / 100.0 } else { p });
        let row = Row {
            done,
            ..Row::new(state, action, next, probability, reward)
        };
        check_numbers(&row).map_err(|cause| InputError::new(place(), cause))?;
        match number(Column::Count)? {
            Some(..0.0) => Err(error(Column::Count, "a count cannot be negative".into())),
            count => Ok(Row {
                probability: count.unwrap_or(probability),
                ..row
            }),
        }
    }
}

pub fn read(text: &str) -> Result<Imported> {
    let text = &spelling::composed(text);
    let (table, mut notation, mut model, mut index) =
        (Table::find(text)?, Notation::default(), None, 0);
    notation.may_be_continental = table.delimiter == b';';
    table.for_each(&mut |cells, place| {
        table.check_row(cells, place, index, &mut model)?;
        index += 1;
        [Column::Probability, Column::Reward, Column::Cost]
            .into_iter()
            .filter_map(|column| table.cell(cells, column))
            .for_each(|cell| notation.observe(cell));
        Ok(())
    })?;
    let (columns, header) = (&table.columns, format!("line {}", table.first_line));
    if columns
        .find(Column::Reward)
        .or(columns.find(Column::Cost))
        .is_none()
    {
        return Err(InputError::new(header, "no column is called \"reward\""));
    }
    if index == 0 {
        return Err(InputError::new(
            header,
            "there are no rows under the header",
        ));
    }
    if columns.find(Column::Probability).is_some() {
        read_transitions(&table, notation)
    } else {
        read_log(&table, notation)
    }
}

fn read_transitions(table: &Table, notation: Notation) -> Result<Imported> {
    let mut rows = Vec::new();
    table.for_each(&mut |cells, place| {
        rows.push(table.row(cells, place, notation)?);
        Ok(())
    })?;
    spelling::unify_numbers(&mut rows);
    spelling::check(&rows, false)?;
    let remarks = column_remarks(&table.columns, Column::is_annotation);
    Ok(Imported {
        remarks,
        ..Imported::foreign("a table of transitions", rows, None)
    })
}

fn read_log(table: &Table, notation: Notation) -> Result<Imported> {
    let mut log = table.log(notation)?;
    spelling::unify_numbers(&mut log.rows);
    spelling::check(&log.rows, true)?;
    let mut imported = log::read(log)?;
    imported
        .remarks
        .extend(column_remarks(&table.columns, |column| {
            column == Column::Remark
        }));
    Ok(imported)
}

/// Says which columns were not taken as they stand.
fn column_remarks(columns: &Columns, is_left_out: fn(Column) -> bool) -> Vec<String> {
    let mut remarks = Vec::new();
    if columns.find(Column::Cost).is_some() {
        remarks.push("Costs are taken as negative rewards.".into());
    }
    let headers = columns.headers.iter().zip(&columns.meanings);
    let left_out: Vec<String> = headers
        .filter(|(_, meaning)| meaning.is_some_and(is_left_out))
        .map(|(header, _)| quoted(header))
        .collect();
    if !left_out.is_empty() {
        let noun = if left_out.len() == 1 {
            "column"
        } else {
            "columns"
        };
        remarks.push(format!(
            "Left out: the {noun} {}.",
            list(left_out.into_iter(), MOST_NAMED)
        ));
    }
    remarks
}
