//! Reads one JSON value, and names its place if it is not what was expected.

use serde_json::{Map, Value};

use super::place::name_of_key;
use super::{InputError, Result, limits, number_name};
use crate::parameter::{Argument, Label, Number, Parameter, Range, Words};
use crate::text::quoted;

/// The words that a number may be replaced by, where its parameter allows.
const OFF: &str = "none";
const THEORY: &str = "theory";

#[derive(Clone, Debug)]
pub(crate) struct Field<'a> {
    pub value: &'a Value,
    /// As messages name it: `runs[0].step`.
    pub place: String,
}

impl<'a> Field<'a> {
    pub(crate) fn root(value: &'a Value) -> Self {
        Self {
            value,
            place: String::new(),
        }
    }

    pub(crate) fn child(&self, key: &str, value: &'a Value) -> Self {
        Self {
            value,
            place: name_of_key(&self.place, key),
        }
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(self.named_place(), cause)
    }

    pub(super) fn named_place(&self) -> &str {
        if self.place.is_empty() {
            "experiment"
        } else {
            &self.place
        }
    }

    pub(crate) fn expected(&self, what: &str) -> InputError {
        let found = match self.value {
            Value::Array(_) => "a list".into(),
            Value::Object(_) => "an object".into(),
            Value::String(text) => format!("the text {}", quoted(text)),
            Value::Null => "nothing".into(),
            other => other.to_string(),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    pub(crate) fn object(&self) -> Result<&'a Map<String, Value>> {
        self.value
            .as_object()
            .ok_or_else(|| self.expected("an object"))
    }

    pub(crate) fn entries(&self) -> Result<impl Iterator<Item = (&'a str, Field<'a>)>> {
        Ok(self
            .object()?
            .iter()
            .map(|(key, value)| (key.as_str(), self.child(key, value))))
    }

    pub(crate) fn items(&self) -> Result<impl ExactSizeIterator<Item = Field<'a>>> {
        let items = self
            .value
            .as_array()
            .ok_or_else(|| self.expected("a list"))?;
        Ok(items.iter().enumerate().map(|(index, value)| Field {
            value,
            place: format!("{}[{index}]", self.place),
        }))
    }

    pub(crate) fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text"))
    }

    /// The name of a state or an action. A number means its text.
    pub(crate) fn name(&self) -> Result<String> {
        match self.value {
            Value::Number(number) => Ok(number_name(number)),
            Value::String(text) => Ok(text.clone()),
            _ => Err(self.expected("a name")),
        }
    }

    pub(crate) fn flag(&self) -> Result<bool> {
        self.value
            .as_bool()
            .ok_or_else(|| self.expected("true or false"))
    }

    pub(crate) fn number_within(&self, (least, most): Range) -> Result<f64> {
        self.number(&Number::new(Label::new("", "", ""), least, most))
    }

    pub(crate) fn number(&self, parameter: &Number) -> Result<f64> {
        let value = self
            .value
            .as_f64()
            .ok_or_else(|| self.expected("a number"))?;
        parameter
            .check(value)
            .map_err(|error| self.error(error.cause()))?;
        if parameter.whole && value.fract() != 0.0 {
            return Err(self.expected("a whole number"));
        }
        Ok(value)
    }

    /// A list of weights or features.
    pub(crate) fn numbers(&self) -> Result<Vec<f64>> {
        // Tables hold up to half a million numbers, so places are spelled out only once one is bad.
        let fitting = |value: &Value| value.as_f64().filter(|x| x.abs() <= limits::MAGNITUDE);
        if let Some(numbers) = self
            .value
            .as_array()
            .and_then(|items| items.iter().map(fitting).collect())
        {
            return Ok(numbers);
        }
        self.items()?
            .map(|item| item.number_within((-limits::MAGNITUDE, limits::MAGNITUDE)))
            .collect()
    }

    /// The position of its word among the choice's.
    pub(crate) fn choice(&self, parameter: &dyn Words) -> Result<usize> {
        let word = self.text()?;
        let words: Vec<&str> = parameter.words().iter().map(|option| option.word).collect();
        let position = words.iter().position(|&other| other == word);
        position.ok_or_else(|| InputError::unknown(&self.place, "value", word, words))
    }

    pub(crate) fn argument(&self, parameter: &Parameter) -> Result<Argument> {
        match parameter {
            Parameter::Choice(choice) => self.choice(*choice).map(Argument::Choice),
            Parameter::Toggle(_) => self.flag().map(Argument::Toggle),
            Parameter::Number(number) => match self.value.as_str() {
                Some(OFF) if number.optional => Ok(Argument::Off),
                Some(THEORY) if number.has_theory => Ok(Argument::Theory),
                Some(_) if number.has_theory => Err(self.expected("a number or \"theory\"")),
                _ => self.number(number).map(Argument::Number),
            },
        }
    }

    /// Splits `"word"` or `{"word": argument}`. A bare word's argument is `null`.
    pub(crate) fn variant(&self, kind: &str, words: &[&str]) -> Result<(&'a str, Field<'a>)> {
        let (word, argument) = match self.value {
            Value::String(word) => (word, &Value::Null),
            Value::Object(map) if map.len() == 1 => map.iter().next().expect("it has one key"),
            _ => return Err(self.expected(&format!("a {kind}: a word, or an object with one key"))),
        };
        if !words.contains(&word.as_str()) {
            return Err(InputError::unknown(
                &self.place,
                kind,
                word,
                words.iter().copied(),
            ));
        }
        Ok((word, self.child(word, argument)))
    }
}
