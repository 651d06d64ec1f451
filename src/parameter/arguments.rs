//! The values that were given for some parameters.

use std::collections::BTreeMap;

use super::{Choice, Label, Number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Argument {
    Number(f64),
    /// An optional number is switched off.
    Off,
    /// A theorem is asked for the number.
    Theory,
    /// By its position among the options.
    Choice(usize),
    Toggle(bool),
}

/// Checked values, by their parameters' keys. A parameter that is not here takes its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Arguments(BTreeMap<&'static str, Argument>);

impl Arguments {
    pub(crate) fn set(&mut self, label: Label, argument: Argument) {
        self.0.insert(label.key, argument);
    }

    pub(crate) fn get(&self, label: Label) -> Option<Argument> {
        self.0.get(label.key).copied()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().copied()
    }

    /// `None` unless a plain number was given.
    pub(crate) fn number(&self, parameter: &Number) -> Option<f64> {
        match self.get(parameter.label)? {
            Argument::Number(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn choice<T: Copy>(&self, parameter: &Choice<T>) -> Option<T> {
        match self.get(parameter.label)? {
            Argument::Choice(position) => Some(parameter.options[position].meaning),
            _ => None,
        }
    }

    pub(crate) fn asks_theory(&self, parameter: &Number) -> bool {
        self.get(parameter.label) == Some(Argument::Theory)
    }
}
