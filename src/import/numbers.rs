//! Numbers as spreadsheets write them: with a decimal point or comma, in groups of three, as fractions or percentages.

use crate::text::{parse_number, quoted};

/// Which mark a file uses for decimals, as far as its cells have shown.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    point: bool,
    comma: bool,
    /// Semicolons between cells go with a point between thousands.
    pub may_be_continental: bool,
}

/// Whether `mark` could be separating thousands, as in 1,250 but not 0,250 or 1,25.
fn could_group(text: &str, mark: char) -> bool {
    let mut groups = text
        .trim_start_matches(['-', '+'])
        .trim_end_matches('%')
        .split(mark);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = groups.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && !first.starts_with('0') && is_digits(first)
    });
    leads && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Without spaces, currency signs or an accountant's brackets.
fn bare(cell: &str) -> String {
    let text: String = cell
        .chars()
        .filter(|c| !c.is_whitespace() && !"'’$€£¥".contains(*c))
        .map(|c| if "−–".contains(c) { '-' } else { c })
        .collect();
    match text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .or(text.strip_suffix('-'))
    {
        Some(size) => format!("-{size}"),
        None => text,
    }
}

impl Notation {
    /// Learns from a cell whose mark can only be a decimal one.
    pub fn observe(&mut self, cell: &str) {
        if let Some(mark) = cell
            .chars()
            .rfind(|c| matches!(c, '.' | ','))
            .filter(|_| !(self.point && self.comma))
        {
            let known = if mark == '.' {
                &mut self.point
            } else {
                &mut self.comma
            };
            *known = *known || !could_group(&bare(cell), mark);
        }
    }

    /// The error is the cause.
    pub fn read(self, cell: &str) -> Result<f64, String> {
        if let Some(plain) = cell
            .parse::<f64>()
            .ok()
            .filter(|x| x.is_finite() && !self.comma && (self.point || !self.may_be_continental))
        {
            return Ok(plain);
        }
        let text = bare(cell);
        let parsed = match text.chars().rfind(|c| matches!(c, '.' | ',')) {
            None => parse_number(&text),
            Some(mark) if could_group(&text, mark) => {
                let (is_decimal, other_is) = if mark == '.' {
                    (
                        self.point || !(self.comma || self.may_be_continental),
                        self.comma,
                    )
                } else {
                    (self.comma, self.point)
                };
                match (is_decimal, other_is) {
                    _ if text.matches(mark).count() > 1 => parse_number(&text.replace(mark, "")),
                    (true, false) => parse_number(&text.replace(mark, ".")),
                    (false, true) => parse_number(&text.replace(mark, "")),
                    _ => {
                        return Err(format!(
                            "{} could have decimals or thousands; write it without a separator for thousands",
                            quoted(cell)
                        ));
                    }
                }
            }
            Some(mark) => {
                let (whole, other) = (
                    text.split(mark).next().unwrap_or_default(),
                    if mark == '.' { ',' } else { '.' },
                );
                let is_sound =
                    !text.contains(other) || (whole.contains(other) && could_group(whole, other));
                parse_number(&text.replace(other, "").replace(mark, ".")).filter(|_| is_sound)
            }
        };
        parsed.ok_or_else(|| {
            if cell.is_empty() {
                "it is empty, and needs a number".into()
            } else {
                format!("{} is not a number", quoted(cell))
            }
        })
    }
}
