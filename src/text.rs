//! Numbers and names as people read and type them.

use std::ops::{Range, RangeInclusive};

/// The powers of ten at which [`significant`] writes a number out in full.
const PLAIN_EXPONENTS: RangeInclusive<i32> = -3..=5;
/// The sizes at which [`exact`] writes a number out in full.
const PLAIN_SIZES: Range<f64> = 1e-6..1e16;
/// The most characters of a user's text that a message quotes.
const LONGEST_QUOTE: usize = 60;

/// The digits 0 to 9, raised.
pub(crate) const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// A whole number with commas between thousands: `1,234,567`.
pub(crate) fn count(n: u64) -> String {
    match n {
        0..1000 => n.to_string(),
        _ => format!("{},{:03}", count(n / 1000), n % 1000),
    }
}

/// A count with its noun: `3 trials`, `1 trial`.
pub(crate) fn plural(n: usize, noun: &str) -> String {
    let ending = if n == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", count(n as u64))
}

/// A number to three significant digits.
pub(crate) fn short(x: f64) -> String {
    significant(x, 3)
}

/// A number as in print: `0.0123`, `−4.5`, `1.2×10⁻⁵`, `∞`.
///
/// One that is written out in full keeps all the digits before its point.
pub(crate) fn significant(x: f64, digits: usize) -> String {
    if x < 0.0 {
        return format!("−{}", significant(-x, digits));
    }
    if !x.is_finite() {
        return "∞".into();
    }
    // −0 is not below zero, but would print with a sign.
    let x = x.abs();
    let (mantissa, exponent) = scientific(x, digits);
    if PLAIN_EXPONENTS.contains(&exponent) {
        let whole_digits = exponent + 1;
        if whole_digits >= digits as i32 {
            count(x.round() as u64)
        } else {
            round_to(x, digits).to_string()
        }
    } else if mantissa == 1.0 {
        power_of_ten(exponent)
    } else {
        format!("{mantissa}×{}", power_of_ten(exponent))
    }
}

/// The mantissa and the power of ten of a finite number, once it is rounded to this many digits.
fn scientific(x: f64, digits: usize) -> (f64, i32) {
    let text = format!("{x:.*e}", digits - 1);
    let (mantissa, exponent) = text
        .split_once('e')
        .expect("scientific notation has an exponent");
    (
        mantissa.parse().expect("a mantissa is a number"),
        exponent.parse().expect("an exponent is a whole number"),
    )
}

/// A number with all its digits, for messages that quote a value back.
pub(crate) fn exact(x: f64) -> String {
    let is_count = x.fract() == 0.0 && (0.0..PLAIN_SIZES.end).contains(&x);
    if is_count {
        count(x as u64)
    } else if PLAIN_SIZES.contains(&x.abs()) {
        x.to_string()
    } else {
        format!("{x:e}")
    }
}

/// The number nearest `x` that has this many significant digits.
pub(crate) fn round_to(x: f64, digits: usize) -> f64 {
    format!("{x:.*e}", digits - 1).parse().unwrap_or(x)
}

/// Ten with a raised exponent: `10⁻⁵`.
pub(crate) fn power_of_ten(exponent: i32) -> String {
    let raise = |c: char| match c.to_digit(10) {
        Some(digit) => SUPERSCRIPTS[digit as usize],
        None => '⁻',
    };
    let raised: String = exponent.to_string().chars().map(raise).collect();
    format!("10{raised}")
}

/// A name as it stands inside a sentence. A single letter or an abbreviation keeps its capital.
pub(crate) fn lowered(name: &str) -> String {
    let mut chars = name.chars();
    let Some(first) = chars.next() else {
        return String::new();
    };
    let rest = chars.as_str();
    if rest.is_empty() || rest.starts_with(|second: char| second.is_ascii_uppercase()) {
        name.into()
    } else {
        format!("{}{rest}", first.to_ascii_lowercase())
    }
}

/// At most `longest` characters, with an ellipsis where it was cut.
pub(crate) fn clipped(text: &str, longest: usize) -> String {
    let fits = text.chars().nth(longest).is_none();
    if fits {
        return text.into();
    }
    let kept: String = text.chars().take(longest.saturating_sub(1)).collect();
    format!("{kept}…")
}

/// A user's name or word inside a message.
pub(crate) fn quoted(text: &str) -> String {
    let shown = clipped(text, LONGEST_QUOTE).replace(char::is_control, "�");
    format!("\"{shown}\"")
}

/// The first `most` items, and a count of the rest: `a, b, c and 4 more`.
pub(crate) fn list(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 {
        shown
    } else {
        format!("{shown} and {} more", count(more as u64))
    }
}

/// Reads a finite number that is written as `0.25`, `1e-3`, `1/3` or `25%`.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let plain = |text: &str| text.trim().replace('−', "-").parse::<f64>().ok();
    let value = if let Some(percent) = text.trim().strip_suffix('%') {
        plain(percent)? / 100.0
    } else if let Some((numerator, denominator)) = text.split_once('/') {
        plain(numerator)? / plain(denominator)?
    } else {
        plain(text)?
    };
    value.is_finite().then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_numbers_read_as_in_print() {
        let cases = [
            (0.0, "0"),
            (-0.0, "0"),
            (0.012345, "0.0123"),
            (-4.5, "−4.5"),
            (1.2e-5, "1.2×10⁻⁵"),
            (1e20, "10²⁰"),
            (31622.8, "31,623"),
            (99.99, "100"),
            (f64::NAN, "∞"),
        ];
        for (x, text) in cases {
            assert_eq!(short(x), text);
        }
    }

    #[test]
    fn typed_numbers_take_fractions_and_percentages() {
        assert_eq!(parse_number(" 1/4 "), Some(0.25));
        assert_eq!(parse_number("25 %"), Some(0.25));
        assert_eq!(parse_number("−1e-3"), Some(-0.001));
        for bad in ["", "1/0", "nan", "inf", "one"] {
            assert_eq!(parse_number(bad), None, "{bad}");
        }
    }
}
