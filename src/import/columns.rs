//! What a table's columns mean, by their headers.

use crate::input::{InputError, Result};
use crate::text::quoted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    State,
    Action,
    Next,
    Probability,
    Reward,
    Done,
    /// A reward with its sign turned.
    Cost,
    /// How many times a logged step was seen.
    Count,
    /// Tells models apart, so it must have one value.
    Model,
    /// Numbers or annotates the rows, and changes nothing.
    Remark,
    /// Names a logged step's episode.
    Episode,
    /// Numbers the logged steps, perhaps afresh in each episode.
    Step,
    /// Marks a logged step after which the episode was cut off.
    Truncated,
}

impl Column {
    /// Whether it says nothing of the transition itself. A table may have several such columns of one meaning.
    pub fn is_annotation(self) -> bool {
        matches!(
            self,
            Self::Remark | Self::Episode | Self::Step | Self::Truncated
        )
    }
}

/// In lower case, with only letters, digits and primes.
const NAMES: [(Column, &str); 13] = [
    (
        Column::State,
        "state states observations s from fromstate statefrom idstatefrom source src sourcestate currentstate current start startstate origin obs observation st s0",
    ),
    (Column::Action, "action actions a idaction act at"),
    (
        Column::Next,
        "nextstate nextstates nextobservations next s' state' sprime sp snext nexts statenext to tostate stateto idstateto target targetstate destination dest dst successor newstate endstate nextobs nextobservation st1 s1 s2",
    ),
    (
        Column::Probability,
        "probability p prob pr proba probabilities probs transitionprobability transitionprob chance",
    ),
    (
        Column::Reward,
        "reward r rewards rew payoff immediatereward rt rt1",
    ),
    (
        Column::Done,
        "done terminal terminated isterminal isdone dones terminals",
    ),
    (Column::Cost, "cost costs"),
    (Column::Count, "count counts frequency"),
    (
        Column::Model,
        "idoutcome model idmodel modelid mdp scenario",
    ),
    (
        Column::Remark,
        "id index row unnamed0 time timestamp date note notes comment comments description remark remarks info",
    ),
    (
        Column::Episode,
        "episode episodes episodeid episodeindex ep trajectory trajectoryid",
    ),
    (
        Column::Step,
        "step steps t timestep stepid stepindex episodestep",
    ),
    (
        Column::Truncated,
        "truncated truncation truncations timeout timeouts",
    ),
];

/// Leaves out a unit in brackets, as in "Reward (€)", but heeds "S(t+1)", "s_" and "T(s, a, s′)".
pub fn meaning(header: &str) -> Option<Column> {
    let (stem, bracketed) = header.split_once(['(', '[']).unwrap_or((header, ""));
    let stem = stem.trim().replace(['′', '’'], "'");
    let is_later = stem.ends_with('_') || bracketed.replace(' ', "").starts_with("t+1");
    let word: String = stem
        .chars()
        .filter(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || *c == '\'')
        .collect::<String>()
        .to_ascii_lowercase();
    match NAMES
        .iter()
        .find(|(_, names)| names.split(' ').any(|name| name == word))?
        .0
    {
        Column::State if is_later => Some(Column::Next),
        Column::Step if word == "t" && bracketed.contains([',', '|']) => Some(Column::Probability),
        column => Some(column),
    }
}

pub struct Columns {
    /// By position. A column without a header has no meaning.
    pub meanings: Vec<Option<Column>>,
    pub headers: Vec<String>,
}

impl Columns {
    /// `None` if these cells are no header, which takes a state and a next state.
    pub fn new(headers: Vec<String>) -> Option<Self> {
        let mut columns = Self {
            meanings: headers.iter().map(|header| meaning(header)).collect(),
            headers,
        };
        // Beside "s2", "s1" is the first state. Beside "terminated", Gymnasium's "done" counts time limits too.
        for (name, beside, column) in [
            ("s1", "s2", Column::State),
            ("done", "terminated", Column::Truncated),
        ] {
            let position = |name: &str| {
                columns
                    .headers
                    .iter()
                    .position(|header| header.eq_ignore_ascii_case(name))
            };
            if let Some(position) = position(beside).and(position(name)) {
                columns.meanings[position] = Some(column);
            }
        }
        columns
            .find(Column::State)
            .and(columns.find(Column::Next))
            .map(|_| columns)
    }

    pub fn find(&self, column: Column) -> Option<usize> {
        self.find_all(column).next()
    }

    pub fn find_all(&self, column: Column) -> impl Iterator<Item = usize> {
        (0..self.meanings.len()).filter(move |&position| self.meanings[position] == Some(column))
    }

    pub fn check(&self, place: &str) -> Result<()> {
        let name = |position: usize| quoted(&self.headers[position]);
        for (position, &meaning) in self.meanings.iter().enumerate() {
            if let Some(first) = meaning
                .filter(|&column| !column.is_annotation())
                .and_then(|column| self.find(column))
                .filter(|&first| first != position)
            {
                return Err(InputError::new(
                    place,
                    format!(
                        "the columns {} and {} mean the same; keep one",
                        name(first),
                        name(position)
                    ),
                ));
            }
        }
        for (one, other) in [
            (Column::Reward, Column::Cost),
            (Column::Probability, Column::Count),
        ] {
            if let Some((one, other)) = self.find(one).zip(self.find(other)) {
                return Err(InputError::new(
                    place,
                    format!("give the column {} or {}, not both", name(one), name(other)),
                ));
            }
        }
        Ok(())
    }

    /// For a column with values that we cannot tell the meaning of.
    pub fn unknown(&self, position: usize, place: &str) -> InputError {
        match self
            .headers
            .get(position)
            .filter(|header| !header.is_empty())
        {
            Some(header) => {
                let known = [
                    "state",
                    "action",
                    "next_state",
                    "probability",
                    "reward",
                    "done",
                    "note",
                ];
                let mut error = InputError::unknown(place, "column", header, known);
                error.cause += " It might change the meaning, so rename it or remove it";
                InputError {
                    cause: error.cause.replacen("\" It", "\". It", 1),
                    ..error
                }
            }
            None => InputError::new(
                place,
                format!(
                    "cell {} has no header; a decimal comma needs quotes, or semicolons between cells",
                    position + 1
                ),
            ),
        }
    }
}
