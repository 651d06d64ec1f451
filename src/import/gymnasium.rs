//! Gymnasium's `env.unwrapped.P`: by state and action, a list of `[probability, next state, reward, done]`.

use serde_json::Value;

use super::{Imported, check_rows};
use crate::input::{Field, Result, limits};
use crate::model::Row;

fn first_part(value: &Value) -> &Value {
    value.as_object().and_then(|keys| keys.values().next()).unwrap_or(&value[0])
}

pub fn fits(value: &Value) -> bool {
    let outcome = &first_part(first_part(value))[0];
    outcome[0].is_number() && outcome.as_array().is_some_and(|cells| cells.len() == 4 && !cells[1].is_array())
}

/// An object's entries, or a list's by number. Keys that are all numbers go in the numbers' order.
fn named<'a>(field: &Field<'a>) -> Result<Vec<(String, Field<'a>)>> {
    if field.value.is_array() {
        return Ok(field.items()?.enumerate().map(|(index, item)| (index.to_string(), item)).collect());
    }
    let entries: Vec<(String, Field)> = field.entries()?.map(|(name, part)| (name.to_string(), part)).collect();
    let numbers: Option<Vec<f64>> = entries.iter().map(|entry| entry.0.parse::<u32>().ok().map(f64::from)).collect();
    Ok(numbers
        .map(|numbers| crate::order::order(numbers).into_iter().map(|index| entries[index].clone()).collect())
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
                    return Err(outcome.error("expected a probability, a next state, a reward and done"));
                };
                let number = |field: &Field| field.number_within((f64::MIN, f64::MAX));
                // NumPy's flags often reach JSON as floats.
                let flag =
                    done.value.as_bool().or(done.value.as_f64().filter(|&x| x == 0.0 || x == 1.0).map(|x| x == 1.0));
                let done = flag.ok_or_else(|| done.expected("true or false"))?;
                rows.push(Row {
                    done,
                    ..Row::new(state, &action, &next.name()?, number(probability)?, number(reward)?)
                });
                check_rows(rows.len())?;
            }
        }
    }
    let mut imported =
        Imported::foreign("Gymnasium's P", rows, Some(by_state.into_iter().map(|entry| entry.0).collect()));
    imported.remarks.push("P does not say where episodes start; the editor sets that.".into());
    imported.sampling = "uniform";
    Ok(imported)
}
