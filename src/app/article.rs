//! Text that Rust writes and the shell lays out.

use serde::Serialize;

use super::typeset::typeset;
use crate::input::Remedy;

/// Numbers as text, for those who cannot see a figure or want to copy from it.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub caption: String,
}

impl Table {
    pub fn new(caption: &str, header: &[&str]) -> Self {
        Self {
            header: header.iter().map(|name| name.to_string()).collect(),
            rows: Vec::new(),
            caption: caption.into(),
        }
    }

    pub fn push(&mut self, name: &str, numbers: &[f64]) {
        self.rows.push(
            [name.into()]
                .into_iter()
                .chain(numbers.iter().map(|&x| crate::text::significant(x, 4)))
                .collect(),
        );
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Block {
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

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
}

impl Section {
    pub fn new(title: &str) -> Self {
        Self {
            title: title.into(),
            blocks: Vec::new(),
        }
    }

    pub fn text(&mut self, text: &str) {
        self.blocks
            .extend((!text.is_empty()).then(|| Block::Text { text: text.into() }));
    }

    pub fn formula(&mut self, formula: &str) {
        self.blocks.push(Block::Formula {
            html: typeset(formula),
        });
    }

    pub fn check(&mut self, met: bool, text: String, remedy: Option<Remedy>) {
        self.blocks.push(Block::Check {
            met,
            text,
            remedies: remedy.into_iter().collect(),
        });
    }

    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table { table });
    }
}

/// Sections travel as JSON, which the shell reads as it is.
pub fn to_json(sections: &[Section]) -> String {
    serde_json::to_string(sections).expect("sections are plain data")
}
