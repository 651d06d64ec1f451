//! Each parameter's value in force: the one that was given, or else its default.

use super::{Alternative, Argument, Arguments, Choice, Label, Number, Words};

/// A parameter with its value.
#[derive(Clone, Debug)]
pub(crate) enum InForce {
    Number {
        parameter: Number,
        /// `None` where it is switched off.
        value: Option<f64>,
        is_theory: bool,
    },
    Choice {
        label: Label,
        options: Vec<Alternative<()>>,
        selected: usize,
    },
    Toggle {
        label: Label,
        on: bool,
    },
}

impl InForce {
    pub(crate) fn number(parameter: Number, value: f64) -> Self {
        Self::Number {
            parameter,
            value: Some(value),
            is_theory: false,
        }
    }

    pub(crate) fn choice<T: PartialEq + Sync>(parameter: &Choice<T>, meaning: &T) -> Self {
        let selected = parameter
            .options
            .iter()
            .position(|option| option.meaning == *meaning);
        Self::Choice {
            label: parameter.label,
            options: parameter.words(),
            selected: selected.expect("every meaning has its word"),
        }
    }

    pub(crate) fn label(&self) -> Label {
        match self {
            Self::Number { parameter, .. } => parameter.label,
            Self::Choice { label, .. } | Self::Toggle { label, .. } => *label,
        }
    }
}

/// Gives each parameter's value, and lists them in the order in which they were asked for.
///
/// Defaults are passed in, because they may depend on the model or on one another.
pub(crate) struct Settings<'a> {
    given: &'a Arguments,
    /// The numbers that stand for [`Argument::Theory`].
    by_theory: Arguments,
    in_force: Vec<InForce>,
}

impl<'a> Settings<'a> {
    pub(crate) fn new(given: &'a Arguments) -> Self {
        Self {
            given,
            by_theory: Arguments::default(),
            in_force: Vec::new(),
        }
    }

    pub(crate) fn given(&self) -> &'a Arguments {
        self.given
    }

    /// Supplies the theorem's value of a parameter, before it is asked for.
    pub(crate) fn set_theory(&mut self, parameter: &Number, value: f64) {
        self.by_theory.set(parameter.label, Argument::Number(value));
    }

    pub(crate) fn number(&mut self, parameter: Number, default: f64) -> f64 {
        self.optional_number(parameter, Some(default))
            .unwrap_or(default)
    }

    pub(crate) fn count(&mut self, parameter: Number, default: usize) -> usize {
        self.number(parameter, default as f64) as usize
    }

    /// `None` where it is switched off.
    pub(crate) fn optional_number(
        &mut self,
        parameter: Number,
        default: Option<f64>,
    ) -> Option<f64> {
        let value = match self.given.get(parameter.label) {
            None => default,
            Some(Argument::Theory) => self.by_theory.number(&parameter),
            Some(_) => self.given.number(&parameter),
        };
        let is_theory = self.given.asks_theory(&parameter);
        self.in_force.push(InForce::Number {
            parameter,
            value,
            is_theory,
        });
        value
    }

    pub(crate) fn choice<T: Copy + PartialEq + Sync>(
        &mut self,
        parameter: &Choice<T>,
        default: T,
    ) -> T {
        let meaning = self.given.choice(parameter).unwrap_or(default);
        self.in_force.push(InForce::choice(parameter, &meaning));
        meaning
    }

    pub(crate) fn toggle(&mut self, label: Label, default: bool) -> bool {
        let on = match self.given.get(label) {
            Some(Argument::Toggle(on)) => on,
            _ => default,
        };
        self.in_force.push(InForce::Toggle { label, on });
        on
    }

    pub(crate) fn into_list(self) -> Vec<InForce> {
        self.in_force
    }
}
