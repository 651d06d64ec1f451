//! What one learner's file tells the shared code.

use std::sync::Arc;

use super::EvaluationTask;
use crate::learn::engine::{Method, Rule, SecondHead, compile};
use crate::linalg::Sparse;

pub(crate) struct Description {
    pub name: String,
    pub method: Arc<dyn Method>,
    /// The step size of the value's weights. A method that solves outright has none.
    pub step: Option<f64>,
    /// Whether it learns the second moment too.
    pub second_moment: bool,
    /// Whether it is stable under any distribution of samples, given small enough steps.
    pub stable_off_policy: bool,
    /// Its parameters, if the papers have theorems about it.
    pub published: Option<Published>,
    /// Where it converges, if that is not TD's fixed point.
    pub fixed_point: Option<Vec<f64>>,
    /// A in the mean update θ += η (b − Aθ), for a method that is no [`Rule`] and may be unstable.
    pub mean_update: Option<Sparse>,
    /// What a user should know about it.
    pub note: Option<String>,
}

impl Description {
    pub(crate) fn new(name: impl Into<String>, method: Arc<dyn Method>, step: Option<f64>) -> Self {
        Self {
            name: name.into(),
            method,
            step,
            second_moment: false,
            stable_off_policy: false,
            published: None,
            fixed_point: None,
            mean_update: None,
            note: None,
        }
    }

    /// Compiles an update that looks at one sample.
    pub(crate) fn of_rule<R: Rule>(
        name: impl Into<String>,
        rule: R,
        step: impl Into<Option<f64>>,
        task: &EvaluationTask,
    ) -> Self {
        Self {
            second_moment: R::SECOND_HEAD == SecondHead::SecondMoment,
            ..Self::new(name, compile(rule, task), step.into())
        }
    }

    /// ζ, by which the fixed point of all weights is regularised.
    pub(crate) fn regularization(&self) -> f64 {
        match self.published {
            Some(Published::MvTd(parameters)) => parameters.regularization,
            _ => 0.0,
        }
    }
}

/// The updates that the papers' theorems speak of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Published {
    Td { step: f64 },
    Tdc { alpha: f64, beta: f64 },
    MvTd(MvTdParameters),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MvTdParameters {
    /// β.
    pub step: f64,
    /// ζ, or 0 for none.
    pub regularization: f64,
    /// H, if the weights are projected.
    pub radius: Option<f64>,
}
