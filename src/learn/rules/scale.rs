//! Default step sizes follow the size of the features, since an update moves a value by the step times ‖φ‖².

use crate::parameter::{Number, Settings};
use crate::text::round_to;

/// With features smaller than this, the usual steps would all but stand still.
const LEAST_ORDINARY_NORM: f64 = 0.1;

/// Takes off the rounding of a division by a power of ten.
const DIGITS: usize = 12;

/// The square of the power of ten nearest the largest ‖φ‖, or 1 for features of ordinary size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FeatureScale(f64);

impl FeatureScale {
    /// Features are ordinary if they are not tiny, and a step of the `usual` size overshoots no state's target.
    pub(crate) fn new(largest_norm: f64, usual: f64) -> Self {
        if largest_norm >= LEAST_ORDINARY_NORM && usual * largest_norm * largest_norm <= 1.0 {
            return Self(1.0);
        }
        Self(libm::pow(100.0, libm::log10(largest_norm).round()))
    }

    /// What stands for a `usual` step size.
    pub(crate) fn step(self, usual: f64) -> f64 {
        round_to(usual / self.0, DIGITS)
    }

    /// The step size that was given, or else what stands for the `usual` one. Its slider moves as its default does.
    pub(crate) fn step_in_force(
        self,
        settings: &mut Settings,
        parameter: Number,
        usual: f64,
    ) -> f64 {
        let slider = parameter
            .slider
            .map(|(from, to)| (self.step(from), self.step(to)));
        settings.number(
            Number {
                slider,
                ..parameter
            },
            self.step(usual),
        )
    }

    /// A regularisation stands beside φφᵀ, so it scales the other way.
    pub(crate) fn regularization_in_force(
        self,
        settings: &mut Settings,
        parameter: Number,
        usual: f64,
    ) -> f64 {
        Self(1.0 / self.0).step_in_force(settings, parameter, usual)
    }
}
