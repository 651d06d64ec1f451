//! The range of an axis, linear or logarithmic, and its ticks.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::linalg::extent;
use crate::text::significant;

/// Relative differences below this are rounding.
const ROUNDING: f64 = 1e-9;
/// Ranges are held within these sizes, so that arithmetic on them cannot overflow.
const LOG_LEAST: f64 = 1e-300;
const LOG_MOST: f64 = 1e300;
const LINEAR_MOST: f64 = 1e150;
/// Numbers below this size are all shown as zero.
const LINEAR_LEAST: f64 = 1e-100;
/// The share of the data's range that is added at each end.
const MARGIN: f64 = 0.07;
/// A little more than the largest ratio between neighbours among 1, 2, 5, 10, ….
const ROUND_NUMBER_RATIO: f64 = 2.501;
/// Two decades, with room for rounding. A log axis that spans more has ticks at powers of ten only.
const TWO_DECADES: f64 = 101.0;
/// No value is placed further from the axis than this many times its length.
const FAR_OUTSIDE: f64 = 50.0;

/// Maps values onto an axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    pub from: f64,
    pub to: f64,
    pub logarithmic: bool,
}

/// The text at a tick.
pub(super) struct TickLabel {
    pub text: String,
    /// To be raised after the text, which then ends in "10".
    pub exponent: Option<String>,
}

impl Scale {
    /// An empty range becomes one decade.
    pub(crate) fn log(from: f64, to: f64) -> Self {
        Self {
            from,
            to: if to > from { to } else { from * 10.0 },
            logarithmic: true,
        }
    }

    /// An empty range becomes one unit.
    pub(crate) fn linear(from: f64, to: f64) -> Self {
        Self {
            from,
            to: if to > from { to } else { from + 1.0 },
            logarithmic: false,
        }
    }

    /// Logarithmic: half decades around a wide range, and the nearest 1, 2 or 5 around a narrow one.
    pub(crate) fn decades(least: f64, most: f64) -> Self {
        let least = least.clamp(LOG_LEAST, LOG_MOST);
        let most = most.clamp(LOG_LEAST, LOG_MOST);
        if most > 100.0 * least {
            let lowest_exponent = (2.0 * libm::log10(least)).floor() / 2.0;
            let highest_exponent = (2.0 * libm::log10(most)).ceil() / 2.0;
            return Self::log(ten_to(lowest_exponent), ten_to(highest_exponent));
        }
        let round = round_numbers(least / ROUND_NUMBER_RATIO, most * ROUND_NUMBER_RATIO);
        let from = *round.iter().rfind(|&&x| x <= least).unwrap_or(&least);
        let to = *round
            .iter()
            .find(|&&x| x >= most && x > from)
            .unwrap_or(&most);
        Self::log(from, to)
    }

    /// Linear, with a margin around the values that are finite.
    pub(crate) fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = extent(values).unwrap_or((0.0, 1.0));
        let least = least.max(-LINEAR_MOST);
        let most = most.min(LINEAR_MOST);
        let size = least.abs().max(most.abs());
        let has_spread = most - least > ROUNDING * size && size > LINEAR_LEAST;
        let margin = if has_spread {
            MARGIN * (most - least)
        } else {
            (0.1 * size).max(0.5)
        };
        Self::linear(least - margin, most + margin)
    }

    /// 0 at `from` and 1 at `to`. Zero on a log scale, and anything that overflowed, lie far outside but are finite.
    pub(crate) fn fraction(&self, x: f64) -> f64 {
        if !x.is_finite() {
            return FAR_OUTSIDE;
        }
        let fraction = (self.warp(x) - self.warp(self.from)) / self.warped_length();
        fraction.clamp(-FAR_OUTSIDE, FAR_OUTSIDE)
    }

    /// The inverse of [`Self::fraction`].
    pub(crate) fn value_at(&self, fraction: f64) -> f64 {
        let warped = self.warp(self.from) + fraction * self.warped_length();
        if self.logarithmic {
            ten_to(warped)
        } else {
            warped
        }
    }

    /// The coordinate in which the axis is evenly spaced.
    fn warp(&self, x: f64) -> f64 {
        if self.logarithmic {
            libm::log10(x.max(0.0))
        } else {
            x
        }
    }

    fn warped_length(&self) -> f64 {
        self.warp(self.to) - self.warp(self.from)
    }

    /// Round values within the range, about `most` at most.
    pub(super) fn ticks(&self, most: usize) -> Vec<f64> {
        if !self.logarithmic {
            return RangedCoordf64::from(self.from..self.to).key_points(most.max(3));
        }
        let powers = self.powers_of_ten(most.max(2));
        let finer = round_numbers(self.from, self.to);
        let is_wide = self.to > TWO_DECADES * self.from;
        if powers.len() > 1 && (is_wide || finer.len() > most + 1) {
            powers
        } else if (2..8).contains(&finer.len()) {
            finer
        } else {
            vec![self.from, self.to]
        }
    }

    /// Evenly thinned to `most`.
    fn powers_of_ten(&self, most: usize) -> Vec<f64> {
        let first = (self.warp(self.from) - ROUNDING).ceil() as i32;
        let last = (self.warp(self.to) + ROUNDING).floor() as i32;
        let count = (last - first + 1).max(1) as usize;
        let stride = count.div_ceil(most) as i32;
        (first..=last)
            .filter(|exponent| exponent % stride == 0)
            .map(|exponent| ten_to(exponent.into()))
            .collect()
    }

    pub(super) fn tick_label(&self, tick: f64) -> TickLabel {
        let plain = |text| TickLabel {
            text,
            exponent: None,
        };
        if !self.logarithmic {
            let is_nonzero = tick.abs() > ROUNDING * (self.to - self.from);
            return plain(significant(if is_nonzero { tick } else { 0.0 }, 5));
        }
        let is_near_one = self.from > 0.09 && self.to < 110.0;
        if is_near_one && self.to < TWO_DECADES * self.from {
            return plain(significant(tick, 2));
        }
        let exponent = (self.warp(tick) + ROUNDING).floor();
        let factor = tick / ten_to(exponent);
        let text = if crate::text::round_to(factor, 2) == 1.0 {
            "10".into()
        } else {
            format!("{}×10", significant(factor, 2))
        };
        TickLabel {
            text,
            exponent: Some(significant(exponent, 3)),
        }
    }
}

fn ten_to(exponent: f64) -> f64 {
    libm::pow(10.0, exponent)
}

/// 1, 2 and 5 times each power of ten, within a range.
fn round_numbers(from: f64, to: f64) -> Vec<f64> {
    let exponents = libm::log10(from).floor() as i32..=libm::log10(to).ceil() as i32;
    let range = from * (1.0 - ROUNDING)..to * (1.0 + ROUNDING);
    exponents
        .flat_map(|exponent| [1.0, 2.0, 5.0].map(|factor| factor * ten_to(exponent.into())))
        .filter(|x| range.contains(x))
        .collect()
}
