//! Numbers and names as people read and type them.

/// `1,234,567`.
pub fn count(n: u64) -> String {
    match n {
        0..1000 => n.to_string(),
        _ => format!("{},{:03}", count(n / 1000), n % 1000),
    }
}

/// `3 trials`, `1 trial`.
pub fn plural(n: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(n as u64),
        if n == 1 { "" } else { "s" }
    )
}

/// To three significant digits.
pub fn short(x: f64) -> String {
    significant(x, 3)
}

/// `0.0123`, `−4.5`, `1.2×10⁻⁵`, `∞`.
pub fn significant(x: f64, digits: usize) -> String {
    if x < 0.0 {
        return format!("−{}", significant(-x, digits));
    }
    if !x.is_finite() {
        return "∞".into();
    }
    let scientific = format!("{:.*e}", digits - 1, x.abs());
    let (mantissa, exponent) = scientific
        .split_once('e')
        .expect("scientific notation has an exponent");
    let parse = |text: &str| {
        text.parse::<f64>()
            .expect("Rust reads the numbers it prints")
    };
    match parse(exponent) as i32 {
        exponent @ 0..=5 if exponent as usize + 1 >= digits => count(x.round() as u64),
        -3..=5 => parse(&scientific).to_string(),
        exponent if parse(mantissa) == 1.0 => power_of_ten(exponent),
        exponent => format!("{}×{}", parse(mantissa), power_of_ten(exponent)),
    }
}

/// As given, for messages that quote a value back.
pub fn exact(x: f64) -> String {
    match x {
        _ if x.fract() == 0.0 && (0.0..1e16).contains(&x) => count(x as u64),
        _ if (1e-6..1e16).contains(&x.abs()) => x.to_string(),
        _ => format!("{x:e}"),
    }
}

/// The number nearest `x` that has this many significant digits.
pub fn round_to(x: f64, digits: usize) -> f64 {
    format!("{x:.*e}", digits - 1).parse().unwrap_or(x)
}

pub const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

pub fn power_of_ten(exponent: i32) -> String {
    let raise = |c: char| {
        c.to_digit(10)
            .map_or('⁻', |digit| SUPERSCRIPTS[digit as usize])
    };
    format!(
        "10{}",
        exponent.to_string().chars().map(raise).collect::<String>()
    )
}

/// A name as it stands inside a sentence. One that starts with an abbreviation stays as it is.
pub fn lowered(name: &str) -> String {
    let mut name = name.to_string();
    if name
        .as_bytes()
        .get(1)
        .is_some_and(|second| !second.is_ascii_uppercase())
    {
        name.get_mut(..1)
            .into_iter()
            .for_each(str::make_ascii_lowercase);
    }
    name
}

/// At most `longest` characters, with an ellipsis where it was cut.
pub fn clipped(text: &str, longest: usize) -> String {
    match text.chars().nth(longest) {
        Some(_) => text
            .chars()
            .take(longest.saturating_sub(1))
            .chain(['…'])
            .collect(),
        None => text.into(),
    }
}

/// A user's name or word inside a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clipped(text, 60).replace(char::is_control, "�"))
}

/// `a, b, c and 4 more`.
pub fn list(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 {
        shown
    } else {
        format!("{shown} and {} more", count(more as u64))
    }
}

/// Reads `0.25`, `1e-3`, `1/3` or `25%`.
pub fn parse_number(text: &str) -> Option<f64> {
    let plain = |text: &str| text.trim().replace('−', "-").parse::<f64>().ok();
    let value = match (text.trim().strip_suffix('%'), text.split_once('/')) {
        (Some(percent), _) => plain(percent)? / 100.0,
        (_, Some((above, below))) => plain(above)? / plain(below)?,
        _ => plain(text)?,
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
        ];
        for (x, text) in
            cases
                .into_iter()
                .chain([(31622.8, "31,623"), (99.99, "100"), (f64::NAN, "∞")])
        {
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
