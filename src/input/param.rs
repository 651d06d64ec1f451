//! Parameters are declared once, as constants. Checks and form controls both follow from them.

use serde::Serialize;
use serde_json::Value;

use super::Edit;
use crate::text::{lowered, short};

/// What a parameter is called in files and on the page.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Label {
    pub key: &'static str,
    pub name: &'static str,
    pub symbol: &'static str,
    /// Shown only once the user unfolds the rarer settings.
    pub folded: bool,
}

impl Label {
    pub const fn new(key: &'static str, name: &'static str, symbol: &'static str) -> Self {
        Self {
            key,
            name,
            symbol,
            folded: false,
        }
    }

    pub const fn folded(key: &'static str, name: &'static str, symbol: &'static str) -> Self {
        Self {
            key,
            name,
            symbol,
            folded: true,
        }
    }
}

/// A numeric parameter.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub label: Label,
    /// The values that pass the check, ends included.
    pub allowed: (f64, f64),
    /// The part of them that a slider covers.
    pub slider: Option<(f64, f64)>,
    pub logarithmic: bool,
    pub whole: bool,
}

impl Number {
    pub const fn new(label: Label, least: f64, most: f64) -> Self {
        Self {
            label,
            allowed: (least, most),
            slider: None,
            logarithmic: false,
            whole: false,
        }
    }

    pub const fn slider(self, from: f64, to: f64) -> Self {
        Self {
            slider: Some((from, to)),
            ..self
        }
    }

    pub const fn log_slider(self, from: f64, to: f64) -> Self {
        Self {
            logarithmic: true,
            ..self.slider(from, to)
        }
    }

    pub const fn whole(self) -> Self {
        Self {
            whole: true,
            ..self
        }
    }
}

/// A parameter that takes one of a few words. Each option is its word, its name on the page and its meaning.
#[derive(Clone, Copy, Debug)]
pub struct Choice<T: 'static> {
    pub label: Label,
    pub options: &'static [(&'static str, &'static str, T)],
}

/// One control of the form, showing the value in force.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Control {
    pub label: Label,
    /// Where an [`Edit`] sets it.
    pub path: String,
    pub input: Input,
}

impl Control {
    /// The setting in a few words, for a legend: `η = 0.1`.
    pub fn describe(&self) -> Option<String> {
        let name = lowered(self.label.name);
        Some(match &self.input {
            Input::Number { value: None, .. } | Input::Toggle { on: false } => {
                format!("{} off", self.label.key)
            }
            Input::Number {
                value: Some(value), ..
            } => {
                format!(
                    "{} = {}",
                    if self.label.symbol.is_empty() {
                        &name
                    } else {
                        self.label.symbol
                    },
                    short(*value)
                )
            }
            Input::Toggle { on: true } => format!("{} on", self.label.key),
            Input::Pick { options, selected } => match &options[*selected].name {
                option if option.starts_with("The model") => {
                    format!("the model's {}", self.label.key.replace('_', " "))
                }
                option if self.label.key == "square_features" => {
                    format!("{} second moment", lowered(option))
                }
                option => lowered(option),
            },
            Input::Text { .. } => return None,
        })
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Input {
    Number {
        /// `None` where the parameter is switched off.
        value: Option<f64>,
        #[serde(skip)]
        allowed: (f64, f64),
        slider: Option<(f64, f64)>,
        logarithmic: bool,
        whole: bool,
        /// Whether an empty box is a setting of its own.
        optional: bool,
        /// Whether the value is the theorem's, where it may be.
        theory: Option<bool>,
    },
    Pick {
        options: Vec<Pick>,
        selected: usize,
    },
    Toggle {
        on: bool,
    },
    Text {
        text: String,
        placeholder: String,
    },
}

/// An option in a list, with what choosing it changes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Pick {
    pub name: String,
    pub edits: Vec<Edit>,
}

impl Pick {
    pub fn setting(name: &str, path: &str, value: impl Into<Value>) -> Self {
        Self {
            name: name.into(),
            edits: vec![Edit::set(path, value)],
        }
    }
}
