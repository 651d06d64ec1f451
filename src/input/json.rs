//! Numbers as JSON.

use serde_json::Value;

/// Up to here, a double holds every whole number.
const LARGEST_EXACT: f64 = 9_007_199_254_740_992.0;

/// Without the `.0` that would lengthen files and links.
pub(crate) fn json_number(x: f64) -> Value {
    if x.fract() == 0.0 && x.abs() <= LARGEST_EXACT {
        (x as i64).into()
    } else {
        x.into()
    }
}

/// The name of a state or an action that is written as a number. 3.0 names what 3 does.
pub(crate) fn number_name(number: &serde_json::Number) -> String {
    number.to_string().trim_end_matches(".0").into()
}
