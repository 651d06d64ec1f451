//! What a table's columns mean, by their headers.

use crate::input::{InputError, Result};
use crate::text::quoted;

/// The meaning of a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Column {
    State,
    Action,
    Next,
    Probability,
    Reward,
    Done,
    /// The negative of a reward.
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
    /// Whether it says nothing of the transition itself. A table may have several such columns of
    /// one meaning.
    pub(crate) fn is_annotation(self) -> bool {
        matches!(
            self,
            Self::Remark | Self::Episode | Self::Step | Self::Truncated
        )
    }
}

/// The headers of each kind of column, between spaces, as [`normalised`] writes them.
const NAMES: [(Column, &str); 13] = [
    (
        Column::State,
        "state states observations s from fromstate statefrom idstatefrom source src \
         sourcestate currentstate current start startstate origin obs observation st s0",
    ),
    (Column::Action, "action actions a idaction act at"),
    (
        Column::Next,
        "nextstate nextstates nextobservations next s' state' sprime sp snext nexts statenext \
         to tostate stateto idstateto target targetstate destination dest dst successor \
         newstate endstate nextobs nextobservation st1 s1 s2",
    ),
    (
        Column::Probability,
        "probability p prob pr proba probabilities probs transitionprobability transitionprob \
         chance",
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
        "id index row unnamed0 time timestamp date note notes comment comments description \
         remark remarks info",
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

/// In lower case, with one kind of prime and no other punctuation or spaces.
fn normalised(name: &str) -> String {
    name.replace(['′', '’'], "'")
        .chars()
        .filter(|&c| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '\'')
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

/// Ignores a unit in brackets, as in "Reward (€)", but heeds "S(t+1)", "s_" and "T(s, a, s′)".
fn meaning(header: &str) -> Option<Column> {
    let (stem, bracketed) = header.split_once(['(', '[']).unwrap_or((header, ""));
    let stem = stem.trim();
    let word = normalised(stem);
    let &(column, _) = NAMES
        .iter()
        .find(|(_, names)| names.split(' ').any(|name| name == word))?;
    let is_one_step_later = stem.ends_with('_') || bracketed.replace(' ', "").starts_with("t+1");
    let has_arguments = bracketed.contains([',', '|']);
    match column {
        Column::State if is_one_step_later => Some(Column::Next),
        Column::Step if word == "t" && has_arguments => Some(Column::Probability),
        _ => Some(column),
    }
}

/// A table's header.
pub(crate) struct Columns {
    headers: Vec<String>,
    /// Parallel to `headers`. `None` for a header that is empty or unknown.
    meanings: Vec<Option<Column>>,
}

impl Columns {
    /// `None` unless the cells name a state and a next state, which is what makes them a header.
    pub(crate) fn new(headers: Vec<String>) -> Option<Self> {
        let meanings = headers.iter().map(|header| meaning(header)).collect();
        let mut columns = Self { headers, meanings };
        columns.reinterpret("s1", "s2", Column::State);
        // Where Gymnasium's users log both, "done" is also true at a time limit.
        columns.reinterpret("done", "terminated", Column::Truncated);
        (columns.has(Column::State) && columns.has(Column::Next)).then_some(columns)
    }

    /// Gives the column `name` another meaning if the table also has the column `beside`.
    fn reinterpret(&mut self, name: &str, beside: &str, meaning: Column) {
        let position_of = |name: &str| {
            self.headers
                .iter()
                .position(|header| header.eq_ignore_ascii_case(name))
        };
        if position_of(beside).is_some()
            && let Some(position) = position_of(name)
        {
            self.meanings[position] = Some(meaning);
        }
    }

    pub(crate) fn has(&self, column: Column) -> bool {
        self.position(column).is_some()
    }

    /// The position of the first column with this meaning.
    pub(crate) fn position(&self, column: Column) -> Option<usize> {
        self.positions(column).next()
    }

    /// The positions of all columns with this meaning.
    pub(crate) fn positions(&self, column: Column) -> impl Iterator<Item = usize> {
        self.positions_where(move |other| other == column)
    }

    /// The positions of all columns whose meaning passes the test.
    pub(crate) fn positions_where(
        &self,
        test: impl Fn(Column) -> bool,
    ) -> impl Iterator<Item = usize> {
        (0..self.meanings.len()).filter(move |&position| self.meanings[position].is_some_and(&test))
    }

    /// The header of the first column with this meaning.
    pub(crate) fn header(&self, column: Column) -> Option<&str> {
        Some(self.header_at(self.position(column)?))
    }

    /// Empty past the last column.
    pub(crate) fn header_at(&self, position: usize) -> &str {
        self.headers.get(position).map_or("", String::as_str)
    }

    /// `None` past the last column, and under a header that is empty or unknown.
    pub(crate) fn meaning_at(&self, position: usize) -> Option<Column> {
        self.meanings.get(position).copied().flatten()
    }

    /// Refuses two columns of which only one could be read. `place` names the header's line.
    pub(crate) fn check(&self, place: &str) -> Result<()> {
        if let Some((one, other)) = self.first_duplicate() {
            let cause = format!(
                "the columns {} and {} mean the same; keep one",
                quoted(one),
                quoted(other)
            );
            return Err(InputError::new(place, cause));
        }
        let alternatives = [
            (Column::Reward, Column::Cost),
            (Column::Probability, Column::Count),
        ];
        for (one, other) in alternatives {
            if let (Some(one), Some(other)) = (self.header(one), self.header(other)) {
                let cause = format!(
                    "give the column {} or {}, not both",
                    quoted(one),
                    quoted(other)
                );
                return Err(InputError::new(place, cause));
            }
        }
        Ok(())
    }

    /// The headers of the first two columns that mean the same, other than annotations.
    fn first_duplicate(&self) -> Option<(&str, &str)> {
        for position in self.positions_where(|column| !column.is_annotation()) {
            let first = self.position(self.meaning_at(position)?)?;
            if first != position {
                return Some((self.header_at(first), self.header_at(position)));
            }
        }
        None
    }
}
