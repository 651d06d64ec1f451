//! Writes CSV that a spreadsheet opens safely.

use crate::input::json_number;

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A CSV file that is being written in memory.
pub(crate) struct Table {
    writer: csv::Writer<Vec<u8>>,
}

impl Table {
    /// Starts a table. Every row must have as many cells as this header.
    pub(crate) fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        let mut table = Self {
            writer: csv::Writer::from_writer(Vec::new()),
        };
        let header: Vec<&str> = header.into_iter().collect();
        table.row(&header, []);
        table
    }

    /// Adds a row of texts followed by numbers. A number that is not finite leaves its cell empty.
    pub(crate) fn row(&mut self, texts: &[&str], numbers: impl IntoIterator<Item = f64>) {
        let texts = texts.iter().map(|text| text_cell(text));
        let numbers = numbers.into_iter().map(number_cell);
        self.writer
            .write_record(texts.chain(numbers))
            .expect("every row has the header's length");
    }

    /// The file's text.
    pub(crate) fn finish(self) -> String {
        let bytes = self
            .writer
            .into_inner()
            .expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("only text was written")
    }
}

/// A leading apostrophe keeps a spreadsheet from running a user's text as a formula.
fn text_cell(text: &str) -> String {
    let is_number = text.parse::<f64>().is_ok();
    let is_formula = text.trim_start().starts_with(FORMULA_STARTS) && !is_number;
    if is_formula || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

fn number_cell(number: f64) -> String {
    if number.is_finite() {
        json_number(number).to_string()
    } else {
        String::new()
    }
}
