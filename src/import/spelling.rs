//! Names that are typed in two ways would silently become two states or actions.

use indexmap::IndexMap;

use crate::input::{InputError, Result, limits};
use crate::mdp::Row;
use crate::text::quoted;

// The browser has Unicode's tables, so the page need not carry them.
#[cfg(target_arch = "wasm32")]
mod unicode {
    pub fn composed(text: &str) -> String {
        js_sys::JsString::from(text).normalize("NFC").into()
    }

    pub fn folded(text: &str) -> String {
        js_sys::JsString::from(text)
            .normalize("NFKC")
            .to_lower_case()
            .into()
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod unicode {
    use unicode_normalization::UnicodeNormalization;

    pub fn composed(text: &str) -> String {
        text.nfc().collect()
    }

    pub fn folded(text: &str) -> String {
        text.nfkc().collect::<String>().to_lowercase()
    }
}

pub use unicode::composed;

/// pandas and NumPy write 3 as 3.0 once its column holds floats. Where every state is a whole number, those are one
/// state, and so for actions.
pub fn unify_numbers(rows: &mut [Row]) {
    let whole = |name: &str| {
        let (whole, fraction) = name.split_once(['.', ',']).unwrap_or((name, ""));
        (name == super::table::NO_NEXT
            || (whole.parse::<i64>().is_ok() && fraction.bytes().all(|byte| byte == b'0')))
        .then_some(whole.len())
    };
    let states = rows
        .iter()
        .all(|row| whole(&row.state).and(whole(&row.next)).is_some());
    let actions = rows.iter().all(|row| whole(&row.action).is_some());
    for Row {
        state,
        action,
        next,
        ..
    } in rows
    {
        for (name, are_numbers) in [(state, states), (next, states), (action, actions)] {
            name.truncate(whole(name).filter(|_| are_numbers).unwrap_or(name.len()));
        }
    }
}

/// A name without its case, spaces, leading zeros, final full stop or a comment's mark.
fn outline(name: &str) -> String {
    unicode::folded(name)
        .replace(' ', "")
        .trim_start_matches(['#', '0'])
        .trim_end_matches('.')
        .into()
}

#[derive(Default)]
struct Usage {
    /// Of the rows that leave the state, or that take the action.
    probability: f64,
    is_reached: bool,
}

/// Refuses names that have the same outline, unless whole rows of probabilities show that
/// each is meant. A log has none to show it.
pub fn check(rows: &[Row], is_log: bool) -> Result<()> {
    let (mut states, mut actions) = (
        IndexMap::<&str, Usage>::new(),
        IndexMap::<&str, Usage>::new(),
    );
    for row in rows {
        states.entry(&row.state).or_default().probability += row.probability;
        states.entry(&row.next).or_default().is_reached = true;
        actions
            .entry(&row.action)
            .or_insert(Usage {
                probability: 0.0,
                is_reached: true,
            })
            .probability += row.probability;
    }
    limits::check("file", "states", states.len(), limits::STATES)?;
    let is_meant = |&Usage {
                        probability,
                        is_reached,
                    }: &Usage| {
        !is_log
            && is_reached
            && probability > 0.5
            && (probability - probability.round()).abs() < 1e-3
    };
    for (kind, names) in [("states", &states), ("actions", &actions)] {
        let mut seen = IndexMap::<String, usize>::new();
        for (index, (name, usage)) in names.iter().enumerate() {
            let first = *seen.entry(outline(name)).or_insert(index);
            let (other, its_usage) = names.get_index(first).expect("it was seen");
            if first != index && !(is_meant(usage) && is_meant(its_usage)) {
                let (one, other) = (quoted(other), quoted(name));
                let cause = format!(
                    "the {kind} {one} and {other} look like one; spell it one way, or name them apart"
                );
                return Err(InputError::new("file", cause));
            }
        }
    }
    Ok(())
}
