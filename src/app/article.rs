//! Text that Rust writes and the shell lays out.

use serde::Serialize;

use super::typeset::typeset;
use crate::input::Remedy;
use crate::text::significant;

/// The significant digits of a number in a table.
const TABLE_DIGITS: usize = 4;

/// Numbers as text, for those who cannot see a figure or want to copy from it.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub caption: String,
}

impl Table {
    /// A table with no rows yet.
    pub(crate) fn new(caption: &str, header: &[&str]) -> Self {
        Self {
            header: header.iter().map(|name| name.to_string()).collect(),
            rows: Vec::new(),
            caption: caption.into(),
        }
    }

    /// Adds a row of numbers, headed by `name`.
    pub(crate) fn push(&mut self, name: &str, numbers: &[f64]) {
        let mut row = vec![name.to_string()];
        for &number in numbers {
            row.push(significant(number, TABLE_DIGITS));
        }
        self.rows.push(row);
    }
}

/// One paragraph, formula or table of a [`Section`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Block {
    Heading {
        text: String,
    },
    Text {
        text: String,
    },
    /// Made from our own formulas and numbers, and never from a user's text.
    Formula {
        html: String,
    },
    /// A formula, and beside it the same with one step's numbers put in. Both are HTML, as in `Formula`.
    WorkedFormula {
        formula: String,
        worked: String,
    },
    /// A condition, whether it is met, and how to meet it.
    Check {
        met: bool,
        text: String,
        remedies: Vec<Remedy>,
    },
    Table {
        table: Table,
    },
    /// `copy` has every digit, separated by tabs.
    Matrix {
        name: String,
        table: Table,
        copy: String,
    },
}

/// A titled part of the Theory tab, or of a step that is written out.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
}

impl Section {
    /// A section with nothing in it yet.
    pub(crate) fn new(title: &str) -> Self {
        Self {
            title: title.into(),
            blocks: Vec::new(),
        }
    }

    /// Adds a paragraph, unless it is empty.
    pub(crate) fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.blocks.push(Block::Text { text: text.into() });
        }
    }

    /// Adds a formula, written in TeX.
    pub(crate) fn formula(&mut self, formula: &str) {
        self.blocks.push(Block::Formula {
            html: typeset(formula),
        });
    }

    /// Adds a formula beside its `worked` form, which has numbers in place of symbols. Both are written in TeX.
    pub(crate) fn worked_formula(&mut self, formula: &str, worked: &str) {
        self.blocks.push(Block::WorkedFormula {
            formula: typeset(formula),
            worked: typeset(worked),
        });
    }

    /// Adds a condition, with a tick or a cross.
    pub(crate) fn check(&mut self, met: bool, text: String, remedy: Option<Remedy>) {
        self.blocks.push(Block::Check {
            met,
            text,
            remedies: remedy.into_iter().collect(),
        });
    }

    /// Adds a table.
    pub(crate) fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table { table });
    }
}

/// Sections travel as JSON, which the shell reads as it is.
pub(crate) fn to_json(sections: &[Section]) -> String {
    serde_json::to_string(sections).expect("sections are plain data")
}
