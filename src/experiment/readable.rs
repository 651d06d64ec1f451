//! The readable form of a link: `preset=minimax&minimax.features=9&run=td&step=0.2&average=all&seed=1`.
//!
//! Keys before the first `run` belong to the model, and keys after one to that run. The experiment's own keys may
//! stand anywhere. Dots go into objects, and commas make lists.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::presets::PRESETS;
use crate::input::{Edit, InputError, Result, limits};
use crate::run::plan::KEYS;

/// Everything that a chat program might read as markup or as the end of a link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const FREE_TEXT: [&str; 3] = ["title", "notes", "label"];

pub fn write(experiment: &Value) -> String {
    let mut pairs = Vec::new();
    let (model, preset) = (&experiment["model"], &experiment["model"]["preset"]);
    match preset.as_object().and_then(|named| named.iter().next()) {
        Some((name, parameters)) => {
            flatten("preset", &name.as_str().into(), &mut pairs);
            flatten(name, parameters, &mut pairs);
        }
        None => flatten("preset", preset, &mut pairs),
    }
    flatten_others(model, &["preset"], &mut pairs);
    for run in experiment["runs"].as_array().into_iter().flatten() {
        flatten("run", &run["algorithm"], &mut pairs);
        flatten_others(run, &["algorithm"], &mut pairs);
    }
    flatten_others(experiment, &["model", "runs", "version"], &mut pairs);
    pairs.join("&")
}

/// What turns `old` into `new`, as pairs such as `runs.0.step=0.1`.
pub fn changes(key: &str, old: &Value, new: &Value, pairs: &mut Vec<String>) {
    let inner = |name: &str| {
        if key.is_empty() {
            name.to_string()
        } else {
            format!("{key}.{name}")
        }
    };
    match (old, new) {
        _ if old == new => {}
        (Value::Object(before), Value::Object(after)) => {
            for name in after
                .keys()
                .chain(before.keys().filter(|name| !after.contains_key(*name)))
            {
                changes(&inner(name), &old[name], &new[name], pairs);
            }
        }
        (Value::Array(before), Value::Array(after)) if key == "runs" => {
            for index in (0..after.len()).chain((after.len()..before.len()).rev()) {
                changes(&inner(&index.to_string()), &old[index], &new[index], pairs);
            }
        }
        _ => flatten(key, new, pairs),
    }
}

fn flatten_others(object: &Value, written: &[&str], pairs: &mut Vec<String>) {
    for (key, value) in object
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !written.contains(&key.as_str()))
    {
        flatten(key, value, pairs);
    }
}

fn flatten(key: &str, value: &Value, pairs: &mut Vec<String>) {
    let escape = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
    let word = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string().replace('+', ""), escape)
    };
    match value {
        Value::Object(keys) => keys
            .iter()
            .for_each(|(inner, value)| flatten(&format!("{key}.{inner}"), value, pairs)),
        Value::Array(items) => {
            let comma = if items.len() == 1 { "," } else { "" };
            pairs.push(format!(
                "{}={}{comma}",
                escape(key),
                items.iter().map(word).collect::<Vec<_>>().join(",")
            ));
        }
        _ => pairs.push(format!("{}={}", escape(key), word(value))),
    }
}

/// Applies the pairs on top of `experiment`.
pub fn read<'a>(
    pairs: impl Iterator<Item = (&'a str, &'a str)>,
    experiment: &mut Value,
) -> Result<()> {
    let mut owner = "/model".to_string();
    for (key, text) in pairs {
        let key = unescape(key)?;
        let head = key.split('.').next().unwrap_or_default();
        let inner = key.replace('~', "~0").replace('/', "~1").replace('.', "/");
        let path = match head {
            "v" => "/version".into(),
            "run" => {
                let runs = experiment["runs"].as_array().map_or(0, Vec::len);
                limits::check("link", "runs", runs + 1, limits::RUNS)?;
                if runs == 0 {
                    experiment["runs"] = Value::Array(Vec::new());
                }
                owner = format!("/runs/{runs}");
                Edit::set(&owner, serde_json::json!({})).apply(experiment)?;
                format!("{owner}/algorithm")
            }
            _ if KEYS.contains(&head) => format!("/{inner}"),
            _ if PRESETS.iter().any(|preset| preset.key == head) => {
                format!("/model/preset/{inner}")
            }
            // No run has these keys, so they are the model's even when typed at the end.
            "gamma" | "policy" | "start" | "preset" | "reward_scale" | "standardize" => {
                format!("/model/{inner}")
            }
            _ => format!("{owner}/{inner}"),
        };
        let value = match text.contains(',') {
            _ if text != "null"
                && FREE_TEXT.contains(&key.rsplit('.').next().unwrap_or_default()) =>
            {
                unescape(text)?.into()
            }
            true => text
                .split_terminator(',')
                .map(scalar)
                .collect::<Result<_>>()?,
            false => scalar(text)?,
        };
        Edit::set(path, value).apply(experiment)?;
    }
    Ok(())
}

fn scalar(text: &str) -> Result<Value> {
    let text = unescape(text)?;
    Ok(match serde_json::from_str(&text) {
        Ok(value @ (Value::Number(_) | Value::Bool(_) | Value::Null)) => value,
        _ => text.into(),
    })
}

fn unescape(text: &str) -> Result<String> {
    let decoded = percent_decode_str(text).decode_utf8();
    decoded.map(String::from).map_err(|_| {
        InputError::new(
            "link",
            format!("{} is not whole text", crate::text::quoted(text)),
        )
    })
}
