//! A row of the outcome table, as files write it: `[state, action, next, probability, reward, done?]`.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use crate::input::{json_number, limits, number_name};
use crate::mdp::Row;
use crate::text::count;

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            state,
            action,
            next,
            ..
        } = self;
        let probability = json_number(self.probability);
        let reward = json_number(self.reward);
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
            Value::Number(number) => Ok(Self(number_name(&number))),
            _ => Err(de::Error::custom("expected a name, as text or a number")),
        }
    }
}

impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Cells)
    }
}

struct Cells;

impl Cells {
    fn required<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
        cells: &mut A,
        index: usize,
    ) -> Result<T, A::Error> {
        cells
            .next_element()?
            .ok_or_else(|| de::Error::invalid_length(index, &Self))
    }

    /// The sixth cell, which may be left out and must be the last.
    fn done<'de, A: SeqAccess<'de>>(cells: &mut A) -> Result<bool, A::Error> {
        let done = match cells.next_element::<Value>()? {
            None => return Ok(false),
            Some(flag) if flag == true || flag == 1 => true,
            Some(flag) if flag == false || flag == 0 => false,
            Some(_) => return Err(de::Error::custom("expected true or false")),
        };
        if cells.next_element::<IgnoredAny>()?.is_some() {
            return Err(de::Error::custom("a row has at most six entries"));
        }
        Ok(done)
    }
}

impl<'de> Visitor<'de> for Cells {
    type Value = Row;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(
            "a row of state, action, next state, probability, reward and optionally done",
        )
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<Row, A::Error> {
        let Name(state) = Self::required(&mut cells, 0)?;
        let Name(action) = Self::required(&mut cells, 1)?;
        let Name(next) = Self::required(&mut cells, 2)?;
        let probability = Self::required(&mut cells, 3)?;
        let reward = Self::required(&mut cells, 4)?;
        let done = Self::done(&mut cells)?;
        Ok(Row {
            state,
            action,
            next,
            probability,
            reward,
            done,
        })
    }
}

/// Rows read from JSON. Reading stops at the limit, however long the file goes on.
pub(crate) struct Rows(pub Vec<Row>);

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
