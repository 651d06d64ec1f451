use serde::Serialize;
use serde_json::{Map, Value};

use super::{InputError, Result};

/// Sets one value of an experiment. Controls, remedies and links all change experiments this way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Edit {
    /// A JSON pointer, such as `/runs/0/step`. A list's length as an index appends.
    pub path: String,
    /// `null` removes the value.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "unknown"))]
    pub value: Value,
}

impl Edit {
    pub fn set(path: impl Into<String>, value: impl Into<Value>) -> Self {
        Self {
            path: path.into(),
            value: value.into(),
        }
    }

    pub fn remove(path: impl Into<String>) -> Self {
        Self::set(path, Value::Null)
    }

    pub fn apply(&self, root: &mut Value) -> Result<()> {
        // Removing what is not there leaves no empty objects behind.
        if self.value.is_null() && self.path.starts_with('/') && root.pointer(&self.path).is_none()
        {
            return Ok(());
        }
        let nowhere = || InputError::new(&self.path, "the experiment has no such place");
        let keys: Vec<String> = self
            .path
            .split('/')
            .skip(1)
            .map(|key| key.replace("~1", "/").replace("~0", "~"))
            .collect();
        let (last, parents) = keys
            .split_last()
            .filter(|_| keys.len() <= 16)
            .ok_or_else(nowhere)?;
        let mut parent = root;
        for key in parents {
            parent = match parent {
                Value::Array(items) => {
                    let index: usize = key.parse().map_err(|_| nowhere())?;
                    items.extend((index == items.len()).then_some(Value::Null));
                    items.get_mut(index).ok_or_else(nowhere)?
                }
                other => as_object(other).entry(key).or_insert(Value::Null),
            };
        }
        match (parent, self.value.clone()) {
            (Value::Array(items), value) => {
                match (last.parse::<usize>().map_err(|_| nowhere())?, value) {
                    (index, Value::Null) if index < items.len() => drop(items.remove(index)),
                    (index, value) if index < items.len() => items[index] = value,
                    (index, value) if index == items.len() && !value.is_null() => items.push(value),
                    _ => return Err(nowhere()),
                }
            }
            (other, Value::Null) => drop(as_object(other).shift_remove(last)),
            (other, value) => drop(as_object(other).insert(last.clone(), value)),
        }
        Ok(())
    }
}

/// Going through a word, as in `"preset": "minimax"`, opens it into an object that takes parameters.
fn as_object(value: &mut Value) -> &mut Map<String, Value> {
    if !value.is_object() {
        *value = Value::Object(Map::new());
    }
    value.as_object_mut().expect("it was just made an object")
}
