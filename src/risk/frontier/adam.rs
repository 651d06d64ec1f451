//! Adam's steps, without its correction for bias.
//!
//! Adam scales each logit's step by the size of its own gradient, so it moves the logits of rarely
//! visited states as readily as the others.

/// The weight of the newest slope in its running mean: 1 − β₁.
const MEAN_WEIGHT: f64 = 0.4;
/// The weight of the newest slope in its running mean square: 1 − β₂.
const SQUARE_WEIGHT: f64 = 0.1;

/// The running moments of one parameter's slope.
#[derive(Clone, Default)]
pub(crate) struct Adam {
    mean: f64,
    mean_square: f64,
}

impl Adam {
    /// Takes in the newest slope, and gives what to add to the parameter.
    pub(crate) fn step(&mut self, slope: f64, rate: f64) -> f64 {
        self.mean = (1.0 - MEAN_WEIGHT) * self.mean + MEAN_WEIGHT * slope;
        self.mean_square = (1.0 - SQUARE_WEIGHT) * self.mean_square + SQUARE_WEIGHT * slope * slope;
        if self.mean_square > 0.0 {
            rate * self.mean / self.mean_square.sqrt()
        } else {
            0.0
        }
    }
}
