//! Sums up one curve at one checkpoint, over trials.

use serde::{Deserialize, Serialize};

use crate::experiment::{Band, Center};

/// A normal variable lies within this many deviations of its mean with chance 95%.
const NORMAL_95: f64 = 1.96;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Statistics {
    pub mean: f64,
    pub median: f64,
    pub rms: f64,
    /// The 2.5th and 97.5th percentiles.
    pub low: f64,
    pub high: f64,
    /// The 1 − δ quantile.
    pub quantile: f64,
    /// Of the mean.
    pub standard_error: f64,
}

impl Statistics {
    pub(crate) fn center(&self, center: Center) -> f64 {
        match center {
            Center::Mean => self.mean,
            Center::Median => self.median,
            Center::Rms => self.rms,
        }
    }

    pub(crate) fn band(&self, band: Band) -> Option<[f64; 2]> {
        match band {
            Band::Spread => Some([self.low, self.high]),
            Band::Confidence => {
                Some([-NORMAL_95, NORMAL_95].map(|z| self.mean + z * self.standard_error))
            }
            Band::None => None,
        }
    }

    /// A trial that overflowed counts as +∞.
    pub(crate) fn new(mut values: Vec<f64>, delta: f64) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        let count = values.len() as f64;
        let percentile = |share: f64| {
            let position = share * (count - 1.0);
            let below = values[position.floor() as usize];
            let above = values[position.ceil() as usize];
            // Two infinities have no difference to share out.
            if below == above {
                below
            } else {
                below + (above - below) * position.fract()
            }
        };
        let average = |f: &dyn Fn(f64) -> f64| values.iter().map(|&x| f(x)).sum::<f64>() / count;
        let mean = average(&|x| x);
        let spread = average(&|x| (x - mean) * (x - mean));
        Self {
            mean,
            median: percentile(0.5),
            rms: average(&|x| x * x).sqrt(),
            low: percentile(0.025),
            high: percentile(0.975),
            quantile: percentile(1.0 - delta),
            standard_error: if mean.is_finite() {
                (spread / (count - 1.0).max(1.0)).sqrt()
            } else {
                f64::INFINITY
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_interpolate_between_ranks() {
        let summary = Statistics::new((0..=100).rev().map(f64::from).collect(), 0.1);
        assert_eq!(
            [summary.low, summary.median, summary.high, summary.quantile],
            [2.5, 50.0, 97.5, 90.0]
        );
    }

    #[test]
    fn an_overflowed_trial_stays_in_the_percentiles() {
        let summary = Statistics::new(vec![1.0, f64::INFINITY, 2.0], 0.05);
        assert_eq!(
            [summary.median, summary.high, summary.mean],
            [2.0, f64::INFINITY, f64::INFINITY]
        );
    }
}
