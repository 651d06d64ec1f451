//! Writes CSV that a spreadsheet opens safely.

use crate::mdp::json_number;

pub struct Table(csv::Writer<Vec<u8>>);

impl Table {
    pub fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        let mut table = Self(csv::Writer::from_writer(Vec::new()));
        table.row(&header.into_iter().collect::<Vec<_>>(), []);
        table
    }

    /// Texts, then numbers. A number that is not finite leaves its cell empty.
    pub fn row(&mut self, texts: &[&str], numbers: impl IntoIterator<Item = f64>) {
        let numbers = numbers.into_iter().map(|x| {
            if x.is_finite() {
                json_number(x).to_string()
            } else {
                String::new()
            }
        });
        let cells = texts.iter().map(|text| as_text(text)).chain(numbers);
        self.0
            .write_record(cells)
            .expect("every row has the header's length");
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect("writing to memory cannot fail"))
            .expect("only text was written")
    }
}

/// A leading apostrophe keeps a spreadsheet from running a user's text as a formula.
fn as_text(text: &str) -> String {
    let formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if formula || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.into()
    }
}
