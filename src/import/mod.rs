//! Reads the files that users already have, and says what it made of them.

mod arrays;
mod columns;
mod gymnasium;
mod log;
mod numbers;
mod overrides;
mod spelling;
mod summary;
mod table;

use std::sync::Arc;

use serde_json::{Value, json};

use crate::experiment::starter::Starter;
use crate::experiment::{Document, link};
use crate::input::{InputError, Remedy, Result, limits};
use crate::mdp::{Row, json_number};
use crate::run::read_model;
use crate::text::plural;
pub use overrides::NamedPolicy;
use summary::{Origin, Origins};

/// The discount for a file that has none.
const GAMMA: f64 = 0.9;

pub struct Imported {
    pub document: Document,
    /// What kind of file it was, as in "read as …".
    pub format: &'static str,
    /// Whether it is another program's, so that γ, the start and the policy may have to be assumed.
    pub is_foreign: bool,
    /// Whatever else was decided for the user, in whole sentences.
    pub remarks: Vec<String>,
    pub offers: Vec<Remedy>,
    origins: Origins,
    /// How the start was found. Kept apart from `remarks`, since it no longer applies once the user sets a start.
    start_remarks: Vec<String>,
    /// For a log: how often each state took each action.
    logged_policy: Option<Value>,
}

impl Imported {
    pub fn own(document: Document) -> Self {
        Self {
            document,
            format: "a TD Lab file",
            is_foreign: false,
            remarks: Vec::new(),
            offers: Vec::new(),
            origins: Origins::default(),
            start_remarks: Vec::new(),
            logged_policy: None,
        }
    }

    /// `states` is their order, where the format has one.
    fn foreign(format: &'static str, rows: Vec<Row>, states: Option<Vec<String>>) -> Self {
        let mut tree = json!({ "model": { "gamma": GAMMA } });
        states
            .into_iter()
            .for_each(|states| tree["model"]["states"] = states.into());
        Self {
            format,
            is_foreign: true,
            ..Self::own(Document {
                tree,
                rows: Some(Arc::new(rows)),
            })
        }
    }

    /// Episodes start in each state in proportion to its weight, which is positive.
    fn set_start_from_file(&mut self, weights: Vec<(String, f64)>) {
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        self.document.tree["model"]["start"] = match weights.as_slice() {
            [(only, _)] => only.as_str().into(),
            _ => weights
                .into_iter()
                .map(|(state, weight)| (state, json_number(weight / total)))
                .collect(),
        };
        self.origins.start = Origin::File;
    }

    /// A model with no learners gets two to show it off.
    pub fn add_learners(&mut self) -> Result<()> {
        let tree = &self.document.tree;
        if tree.get("model").is_none() || tree.get("runs").is_some() {
            return Ok(());
        }
        let model = read_model(&self.document)?;
        let mut edits =
            Starter::new(&model, &model.policy).edits(&[("mv-td", "none"), ("mv-td", "tail")]);
        edits.retain(|edit| tree.pointer(&edit.path).is_none());
        edits.iter().try_for_each(|edit| self.document.edit(edit))
    }
}

/// Reads a link, or a file's text in any format that we know. Bytes that were not text have become U+FFFD.
pub fn import(text: &str) -> Result<Imported> {
    if text.len() > limits::FILE_BYTES {
        return Err(limits::file_too_large("file"));
    }
    if let Some(position) = text.find(['\u{fffd}', '\0']) {
        let place = format!("line {}", 1 + text[..position].matches('\n').count());
        return Err(InputError::new(
            place,
            "this is not UTF-8 text; save the file as UTF-8, which spreadsheets call “CSV UTF-8”",
        ));
    }

    let text = unfenced(text.trim_start_matches('\u{feff}'));
    match text.trim() {
        "" => Err(InputError::new("file", "it is empty")),
        // A table may open with a comment, and a link has no columns.
        link if link::is_link(link)
            && (!link.starts_with('#')
                || link
                    .lines()
                    .next()
                    .is_some_and(|line| line.contains('=') && !line.contains(' '))) =>
        {
            link::decode(link).map(Imported::own)
        }
        json if json.starts_with('{') && is_own(json) => {
            Document::from_json(json)
                .map(Imported::own)
                .or_else(|error| {
                    // pymdptoolbox has a "transitions" too.
                    if json.contains("\"reward\"") {
                        from_json(json).map_err(|_| error)
                    } else {
                        Err(error)
                    }
                })
        }
        json if json.starts_with('{') || json.starts_with('[') && json.ends_with(']') => {
            from_json(json)
        }
        _ => table::read(text),
    }
}

/// What is copied from a chat or from notes often comes inside Markdown's fences. Its lines keep their numbers.
fn unfenced(text: &str) -> &str {
    let inside = text
        .trim()
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| {
        inside.trim_start_matches(|c: char| c.is_ascii_alphabetic())
    })
}

/// Our own files are read straight into rows, so this looks only at the first key.
fn is_own(json: &str) -> bool {
    let first = json[1..]
        .trim_start()
        .strip_prefix('"')
        .and_then(|rest| rest.split('"').next());
    first.is_none_or(|key| {
        crate::run::KEYS.contains(&key) || crate::mdp::KEYS.contains(&key) && key != "gamma"
    }) || json.contains("\"transitions\"")
        || json.contains("\"preset\"")
}

fn from_json(json: &str) -> Result<Imported> {
    let value: Value = Document::parse_json(json)?;
    let is_model = |value: &Value| {
        arrays::fits(value)
            || gymnasium::fits(value)
            || !value["transitions"].is_null()
            || !value["model"].is_null()
    };
    let parts = value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|keys| keys.values()));
    match parts.filter(|part| is_model(part)).count() {
        _ if arrays::fits(&value) => arrays::read(&value),
        _ if gymnasium::fits(&value) => gymnasium::read(&value),
        _ if gymnasium::fits(&value["P"]) => gymnasium::read_with_settings(&value),
        0 => Err(InputError::new(
            "file",
            "this JSON has no \"model\" or \"transitions\", and is not Gymnasium's P (lists of probability, next state, reward \
             and done, as numbers) or pymdptoolbox's P and R",
        )),
        1 => Err(InputError::new(
            "file",
            "the model is wrapped in a list or an object; save it on its own",
        )),
        models => Err(InputError::new(
            "file",
            format!("it holds {models} models; save each in a file of its own"),
        )),
    }
}

fn check_rows(rows: usize) -> Result<()> {
    match rows <= limits::TRANSITIONS {
        true => Ok(()),
        false => Err(InputError::new(
            "file",
            format!(
                "more than the limit of {}",
                plural(limits::TRANSITIONS, "transition")
            ),
        )),
    }
}
