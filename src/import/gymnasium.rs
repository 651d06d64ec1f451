//! Gymnasium's `env.unwrapped.P`: by state and action, a list of `[probability, next state, reward, done]`.

use serde_json::Value;

use super::{Imported, arrays, check_rows};
use crate::input::{Field, InputError, Result, limits};
use crate::mdp::Row;
use crate::text::{plural, significant};

/// The environment's attribute that holds each state's chance of being the first.
const START: &str = "initial_state_distrib";
/// Of an object that holds `P` and more.
const KEYS: [&str; 4] = ["P", START, "gamma", "discount"];

fn first_part(value: &Value) -> &Value {
    value
        .as_object()
        .and_then(|keys| keys.values().next())
        .unwrap_or(&value[0])
}

pub fn fits(value: &Value) -> bool {
    let outcome = &first_part(first_part(value))[0];
    outcome[0].is_number()
        && outcome
            .as_array()
            .is_some_and(|cells| cells.len() == 4 && !cells[1].is_array())
}

/// An object's entries, or a list's by number. Keys that are all numbers go in the numbers' order.
fn named<'a>(field: &Field<'a>) -> Result<Vec<(String, Field<'a>)>> {
    if field.value.is_array() {
        return Ok(field
            .items()?
            .enumerate()
            .map(|(index, item)| (index.to_string(), item))
            .collect());
    }
    let entries: Vec<(String, Field)> = field
        .entries()?
        .map(|(name, part)| (name.to_string(), part))
        .collect();
    let numbers: Option<Vec<f64>> = entries
        .iter()
        .map(|entry| entry.0.parse::<u32>().ok().map(f64::from))
        .collect();
    Ok(numbers
        .map(|numbers| {
            crate::order::order(numbers)
                .into_iter()
                .map(|index| entries[index].clone())
                .collect()
        })
        .unwrap_or(entries))
}

pub fn read(value: &Value) -> Result<Imported> {
    let root = Field::root(&Value::Null).child("P", value);
    let (by_state, mut rows) = (named(&root)?, Vec::new());
    limits::check("P", "states", by_state.len(), limits::STATES)?;
    for (state, actions) in &by_state {
        for (action, outcomes) in named(actions)? {
            for outcome in outcomes.items()? {
                let cells: Vec<Field> = outcome.items()?.collect();
                let [probability, next, reward, done] = &cells[..] else {
                    return Err(
                        outcome.error("expected a probability, a next state, a reward and done")
                    );
                };
                let number = |field: &Field| field.number_within((f64::MIN, f64::MAX));
                // NumPy's flags often reach JSON as floats.
                let flag = done.value.as_bool().or(done
                    .value
                    .as_f64()
                    .filter(|&x| x == 0.0 || x == 1.0)
                    .map(|x| x == 1.0));
                let done = flag.ok_or_else(|| done.expected("true or false"))?;
                rows.push(Row {
                    done,
                    ..Row::new(
                        state,
                        &action,
                        &next.name()?,
                        number(probability)?,
                        number(reward)?,
                    )
                });
                check_rows(rows.len())?;
            }
        }
    }
    let mut imported = Imported::foreign(
        "Gymnasium's P",
        rows,
        Some(by_state.into_iter().map(|entry| entry.0).collect()),
    );
    imported.start_remarks.push(format!(
        "P does not say where episodes start; save \"{START}\" beside it."
    ));
    Ok(imported)
}

/// Reads an object that has `P` beside its start or a discount.
pub fn read_with_settings(value: &Value) -> Result<Imported> {
    let root = Field::root(value);
    if let Some(key) = root
        .object()?
        .keys()
        .find(|key| !KEYS.contains(&key.as_str()))
    {
        return Err(InputError::unknown("file", "key", key, KEYS));
    }
    let mut imported = read(&value["P"])?;
    if !value[START].is_null() {
        let states = named(&root.child("P", &value["P"]))?
            .into_iter()
            .map(|(name, _)| name)
            .collect();
        imported.set_start_from_file(read_start(&root.child(START, &value[START]), states)?);
        imported.start_remarks.clear();
    }
    arrays::with_discount(imported, value)
}

/// The states in which an episode can start, each with its chance.
fn read_start(field: &Field, states: Vec<String>) -> Result<Vec<(String, f64)>> {
    let probability = |item: Field| item.number_within((0.0, 1.0 + limits::ROUNDING));
    let chances: Vec<f64> = field.items()?.map(probability).collect::<Result<_>>()?;
    if chances.len() != states.len() {
        let cause = format!(
            "it has {}, but P has {}",
            plural(chances.len(), "number"),
            plural(states.len(), "state")
        );
        return Err(field.error(cause));
    }
    let total: f64 = chances.iter().sum();
    if (total - 1.0).abs() > limits::ROUNDING {
        return Err(field.error(format!(
            "probabilities must sum to 1, but they sum to {}",
            significant(total, 9)
        )));
    }
    Ok(states
        .into_iter()
        .zip(chances)
        .filter(|&(_, chance)| chance > 0.0)
        .collect())
}
