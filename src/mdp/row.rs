//! A row of the outcome table, as files write it: `[state, action, next, probability, reward, done?]`.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use crate::input::limits;
use crate::text::count;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub state: String,
    pub action: String,
    pub next: String,
    pub probability: f64,
    pub reward: f64,
    pub done: bool,
}

impl Row {
    pub fn new(state: &str, action: &str, next: &str, probability: f64, reward: f64) -> Self {
        Self {
            state: state.into(),
            action: action.into(),
            next: next.into(),
            probability,
            reward,
            done: false,
        }
    }
}

/// A number as JSON, without the `.0` that would lengthen files and links.
pub fn json_number(x: f64) -> Value {
    if x.fract() == 0.0 && x.abs() <= 9_007_199_254_740_992.0 {
        (x as i64).into()
    } else {
        x.into()
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            state,
            action,
            next,
            ..
        } = self;
        let (probability, reward) = (json_number(self.probability), json_number(self.reward));
        if self.done {
            (state, action, next, probability, reward, true).serialize(serializer)
        } else {
            (state, action, next, probability, reward).serialize(serializer)
        }
    }
}

struct Name(String);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Self(text)),
            Value::Number(number) => Ok(Self(crate::input::number_name(&number))),
            _ => Err(de::Error::custom("expected a name, as text or a number")),
        }
    }
}

impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Cells;
        impl<'de> Visitor<'de> for Cells {
            type Value = Row;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(
                    "a row of state, action, next state, probability, reward and optionally done",
                )
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<Row, A::Error> {
                let short = |found| de::Error::invalid_length(found, &self);
                let mut name = |index| {
                    cells
                        .next_element::<Name>()?
                        .map(|name| name.0)
                        .ok_or_else(|| short(index))
                };
                let (state, action, next) = (name(0)?, name(1)?, name(2)?);
                let mut number = |index| cells.next_element()?.ok_or_else(|| short(index));
                let (probability, reward) = (number(3)?, number(4)?);
                let done = match cells.next_element::<Value>()? {
                    Some(flag) if flag == true || flag == 1 => Some(true),
                    Some(flag) if flag != false && flag != 0 => {
                        return Err(de::Error::custom("expected true or false"));
                    }
                    flag => flag.map(|_| false),
                };
                if done.is_some() && cells.next_element::<IgnoredAny>()?.is_some() {
                    return Err(de::Error::custom("a row has at most six entries"));
                }
                Ok(Row {
                    state,
                    action,
                    next,
                    probability,
                    reward,
                    done: done.unwrap_or(false),
                })
            }
        }
        deserializer.deserialize_seq(Cells)
    }
}

/// Rows read from JSON. Reading stops at the limit, however long the file goes on.
pub struct Rows(pub Vec<Row>);

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Table;
        impl<'de> Visitor<'de> for Table {
            type Value = Rows;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a list of rows")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Rows, A::Error> {
                let mut rows = Vec::new();
                while let Some(row) = items.next_element()? {
                    if rows.len() == limits::TRANSITIONS {
                        let limit = count(limits::TRANSITIONS as u64);
                        return Err(de::Error::custom(format!(
                            "more than the limit of {limit} transitions"
                        )));
                    }
                    rows.push(row);
                }
                Ok(Rows(rows))
            }
        }
        deserializer.deserialize_seq(Table)
    }
}
