use serde::Serialize;

use super::Edit;
use crate::text::quoted;

pub type Result<T> = std::result::Result<T, InputError>;

/// Bad input: where it is, why it is bad and, where we know, how to mend it.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[error("{place}: {cause}")]
pub struct InputError {
    pub place: String,
    pub cause: String,
    pub remedies: Vec<Remedy>,
}

/// A change to the experiment that the page offers as one click.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Remedy {
    pub label: String,
    pub edits: Vec<Edit>,
}

impl Remedy {
    pub fn new(label: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        Self {
            label: label.into(),
            edits: edits.into(),
        }
    }
}

impl InputError {
    pub fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self {
            place: place.into(),
            cause: cause.into(),
            remedies: Vec::new(),
        }
    }

    /// `name` is none of the `known` ones. Suggests the nearest, or else lists the first few.
    pub fn unknown<'a>(
        place: &str,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::none_of(place, kind, name, &known.into_iter().collect::<Vec<_>>())
    }

    fn none_of(place: &str, kind: &str, name: &str, known: &[&str]) -> Self {
        const LISTED: usize = 20;
        let clip = |text: &str| {
            text.chars()
                .take(64)
                .collect::<String>()
                .to_ascii_lowercase()
        };
        let typed = clip(name);
        let nearest = known
            .iter()
            .map(|other| (strsim::osa_distance(&typed, &clip(other)), other))
            .min();
        let hint = match nearest {
            Some((distance, other)) if distance * 3 <= typed.len() => {
                format!("; did you mean {}?", quoted(other))
            }
            Some(_) => {
                let names: Vec<String> = known
                    .iter()
                    .take(LISTED)
                    .map(|other| quoted(other))
                    .collect();
                format!(
                    "; expected one of {}{}",
                    names.join(", "),
                    if known.len() > LISTED { ", …" } else { "" }
                )
            }
            None => "; none is expected here".into(),
        };
        Self::new(place, format!("unknown {kind} {}{hint}", quoted(name)))
    }

    #[must_use]
    pub fn with_remedies(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }
}
