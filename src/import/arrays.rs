//! pymdptoolbox's arrays: `P[action][state][next]`, and R by state, by state and action, or shaped as P is.

use serde_json::Value;

use super::summary::Origin;
use super::{Imported, check_rows};
use crate::input::{Field, InputError, Result, limits};
use crate::mdp::{GAMMA, Row};
use crate::text::quoted;

/// Each by its usual name, and by its argument's in the toolbox.
const KEYS: [&str; 6] = ["P", "transitions", "R", "reward", "gamma", "discount"];

/// The entry whose key is one of these, in either case.
fn entry<'a>(value: &'a Value, keys: &[&str]) -> Option<Field<'a>> {
    let (key, found) = value
        .as_object()?
        .iter()
        .find(|(key, _)| keys.iter().any(|other| other.eq_ignore_ascii_case(key)))?;
    Some(Field::root(value).child(key, found))
}

/// Refuses a setting that is there under two of its names, since only one would be read.
fn check_given_once(value: &Value, names: &[&str]) -> Result<()> {
    let keys = Field::root(value).object()?.keys();
    let mut given = keys.filter(|key| names.iter().any(|name| name.eq_ignore_ascii_case(key)));
    if let (Some(one), Some(other)) = (given.next(), given.next()) {
        let cause = format!(
            "the keys {} and {} mean the same; keep one",
            quoted(one),
            quoted(other)
        );
        return Err(InputError::new("file", cause));
    }
    Ok(())
}

pub fn fits(value: &Value) -> bool {
    let is_cube = |field: Field| field.value[0][0].is_array() && !field.value[0][0][0].is_array();
    entry(value, &KEYS[..2]).is_some_and(is_cube)
        || entry(value, &KEYS[..1])
            .is_some_and(|field| field.value[0].is_number() || field.value[0][0].is_number())
}

/// The numbers of an array of this shape, last index fastest.
fn flatten(field: &Field, shape: &[(usize, &str)], numbers: &mut Vec<f64>) -> Result<()> {
    let ((length, what), found) = (shape[0], field.items()?.len());
    if found != length {
        return Err(field.error(format!("{found} entries, but there are {length} {what}")));
    }
    match shape.len() {
        1 => numbers.extend(field.numbers()?),
        _ => field
            .items()?
            .try_for_each(|item| flatten(&item, &shape[1..], numbers))?,
    }
    Ok(())
}

pub fn read(value: &Value) -> Result<Imported> {
    let is_known = |key: &&String| KEYS.iter().any(|other| other.eq_ignore_ascii_case(key));
    if let Some(key) = Field::root(value)
        .object()?
        .keys()
        .find(|key| !is_known(key))
    {
        return Err(InputError::unknown("file", "key", key, KEYS));
    }
    check_given_once(value, &KEYS[..2])?;
    check_given_once(value, &KEYS[2..4])?;
    let missing = || InputError::new("file", "it needs both \"P\" and \"R\"");
    let (p, r) = (
        entry(value, &KEYS[..2]).ok_or_else(missing)?,
        entry(value, &KEYS[2..4]).ok_or_else(missing)?,
    );
    let (actions, states) = (p.items()?.len(), p.value[0].as_array().map_or(0, Vec::len));
    limits::check(&p.place, "states", states, limits::STATES)?;
    let (by_action, by_state) = ((actions, "actions"), (states, "states"));
    let (mut chances, mut rewards) = (Vec::new(), Vec::new());
    flatten(&p, &[by_action, by_state, by_state], &mut chances)?;
    let shape = match (r.value[0].is_array(), r.value[0][0].is_array()) {
        (false, _) => vec![by_state],
        (true, false) => vec![by_state, by_action],
        (true, true) => vec![by_action, by_state, by_state],
    };
    flatten(&r, &shape, &mut rewards)?;

    let names: Vec<String> = (0..states.max(actions))
        .map(|index| index.to_string())
        .collect();
    let mut rows = Vec::new();
    for (state, action) in
        (0..states).flat_map(|state| (0..actions).map(move |action| (state, action)))
    {
        let first = (action * states + state) * states;
        let is_empty = chances[first..first + states]
            .iter()
            .all(|&chance| chance == 0.0);
        // A row of zeros keeps one outcome, so that the check of sums names it.
        for next in
            (0..states).filter(|&next| chances[first + next] != 0.0 || (is_empty && next == state))
        {
            let reward = rewards[[state, state * actions + action, first + next][shape.len() - 1]];
            rows.push(Row::new(
                &names[state],
                &names[action],
                &names[next],
                chances[first + next],
                reward,
            ));
        }
        check_rows(rows.len())?;
    }
    let imported = Imported::foreign(
        "pymdptoolbox's P and R",
        rows,
        Some(names[..states].to_vec()),
    );
    with_discount(imported, value)
}

/// Takes γ from beside P, if it is there.
pub fn with_discount(mut imported: Imported, value: &Value) -> Result<Imported> {
    check_given_once(value, &KEYS[4..])?;
    if let Some(gamma) = entry(value, &KEYS[4..]) {
        imported.document.tree["model"]["gamma"] = gamma.number(&GAMMA)?.into();
        imported.origins.gamma = Origin::File;
    }
    Ok(imported)
}
