//! Default step sizes follow the size of the features, since an update moves a value by the step times ‖φ‖².

use crate::input::{Fields, Label, Number, Result};
use crate::mdp::{FEATURES, Model, SQUARE_FEATURES};
use crate::text::round_to;

/// With features smaller than this, the usual steps would all but stand still.
const LEAST_ORDINARY_NORM: f64 = 0.1;

/// The square of the power of ten nearest the largest ‖φ‖, or 1 for features of ordinary size.
#[derive(Clone, Copy, Debug)]
pub struct FeatureScale(f64);

impl FeatureScale {
    /// Features are ordinary if they are not tiny, and a step of the `usual` size overshoots no state's target.
    pub fn new(largest_norm: f64, usual: f64) -> Self {
        if largest_norm >= LEAST_ORDINARY_NORM && usual * largest_norm * largest_norm <= 1.0 {
            return Self(1.0);
        }
        Self(libm::pow(100.0, libm::log10(largest_norm).round()))
    }

    /// Of the features with which a run learns values.
    pub fn of_value(run: &Fields, model: &Model, usual: f64) -> Self {
        Self::new(value_norm(run, model), usual)
    }

    /// Of the larger of those and the second moment's, which share a step size.
    pub fn of_both(run: &Fields, model: &Model, usual: f64) -> Self {
        let of_model = || {
            model
                .square_features
                .as_ref()
                .map(|features| features.largest_norm())
        };
        let of_square = own_norm(run, model, SQUARE_FEATURES).or_else(of_model);
        Self::new(value_norm(run, model).max(of_square.unwrap_or(0.0)), usual)
    }

    /// What stands for a `usual` step size.
    pub fn step(self, usual: f64) -> f64 {
        tidy(usual / self.0)
    }

    /// A step size's parameter, with its slider moved as its default is.
    pub fn step_parameter(self, parameter: Number) -> Number {
        Number {
            slider: parameter
                .slider
                .map(|(from, to)| (self.step(from), self.step(to))),
            ..parameter
        }
    }

    pub fn read_step(self, run: &mut Fields, parameter: Number, usual: f64) -> Result<f64> {
        run.number(&self.step_parameter(parameter), self.step(usual))
    }

    /// A regularisation stands beside φφᵀ, so it scales the other way.
    pub fn read_regularization(
        self,
        run: &mut Fields,
        parameter: Number,
        usual: f64,
    ) -> Result<f64> {
        Self(1.0 / self.0).read_step(run, parameter, usual)
    }
}

/// Takes off the rounding of a division by a power of ten.
fn tidy(x: f64) -> f64 {
    round_to(x, 12)
}

fn value_norm(run: &Fields, model: &Model) -> f64 {
    own_norm(run, model, FEATURES).unwrap_or_else(|| model.features.largest_norm())
}

/// Of the features that a run has in place of the model's. Faults in them are reported where they are read for use.
fn own_norm(run: &Fields, model: &Model, label: Label) -> Option<f64> {
    let field = run.field.child(label.key, run.field.value.get(label.key)?);
    model
        .read_features(&field)
        .ok()
        .map(|features| features.largest_norm())
}
