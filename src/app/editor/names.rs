//! Naming and renaming states and actions.

use serde_json::{Map, Value};

use crate::input::{InputError, Result};
use crate::text::quoted;

/// The prefix followed by the first number from `first` that makes a new name.
pub(crate) fn unused_name(prefix: &str, first: usize, is_used: impl Fn(&str) -> bool) -> String {
    (first..)
        .map(|number| format!("{prefix}{number}"))
        .find(|name| !is_used(name))
        .expect("only finitely many names are used")
}

/// A typed name, trimmed, unless it is empty or taken. `kind` is "state" or "action".
pub(crate) fn checked_name(
    name: &str,
    kind: &str,
    is_taken: impl Fn(&str) -> bool,
) -> Result<String> {
    let name = name.trim();
    if name.is_empty() {
        return Err(InputError::new(kind, "it needs a name"));
    }
    if is_taken(name) {
        let cause = format!("another is already called {}", quoted(name));
        return Err(InputError::new(kind, cause));
    }
    Ok(name.into())
}

/// Moves the entry for `old`, if there is one, to the key `new`.
pub(crate) fn rename_key(map: &mut Map<String, Value>, old: &str, new: &str) {
    if let Some(value) = map.shift_remove(old) {
        map.insert(new.into(), value);
    }
}
