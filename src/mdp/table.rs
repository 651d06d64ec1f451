//! Checks rows and turns them into an [`Mdp`].

use indexmap::{IndexMap, IndexSet};

use super::{BadSum, Choice, Mdp, ModelError, Outcome, Row, check_numbers};
use crate::limits;

/// A row, with its next state's position.
struct Indexed<'a> {
    row: &'a Row,
    next: usize,
}

/// One state's rows, by their action's position.
type ByAction<'a> = IndexMap<usize, Vec<Indexed<'a>>>;

/// The states as they first appear as a source, and then those that are only ever reached.
pub(crate) fn states_in_order(rows: &[Row]) -> IndexSet<String> {
    let sources = rows.iter().map(|row| &row.state);
    let names: IndexSet<&String> = sources.chain(rows.iter().map(|row| &row.next)).collect();
    names.into_iter().cloned().collect()
}

impl Mdp {
    /// Makes a model from its outcomes and its discount γ.
    ///
    /// States go in the order in which they first appear as a source, followed by the rest. One that has no rows, or
    /// only loops without reward, is an end state. Episodes start in the first state that is not.
    ///
    /// ```
    /// use tdlab::{Mdp, Row};
    ///
    /// let rows = [Row::new("tee", "swing", "hole", 0.25, -1.0), Row::new("tee", "swing", "tee", 0.75, -1.0)];
    /// let golf = Mdp::new(&rows, 1.0)?;
    /// assert!(golf.state_names().eq(["tee", "hole"]));
    /// assert!(Mdp::new(&rows[..1], 1.0).is_err());
    /// # Ok::<(), tdlab::ModelError>(())
    /// ```
    pub fn new(rows: &[Row], gamma: f64) -> Result<Self, ModelError> {
        Self::with_states(rows, gamma, states_in_order(rows), |_| false)
    }

    /// `has_features` says whether a state is given features of its own, which keeps one that only loops alive.
    pub(crate) fn with_states(
        rows: &[Row],
        gamma: f64,
        states: IndexSet<String>,
        has_features: impl Fn(&str) -> bool,
    ) -> Result<Self, ModelError> {
        if !(0.0..=1.0).contains(&gamma) {
            return Err(ModelError::BadDiscount(gamma));
        }
        if rows.is_empty() {
            return Err(ModelError::NoRows);
        }
        let actions: IndexSet<&str> = rows.iter().map(|row| row.action.as_str()).collect();
        let by_state = group(rows, &states, &actions)?;
        check_sums(&by_state)?;
        let is_end = |state: usize| {
            let rows = &by_state[state];
            rows.is_empty() || (only_idles(state, rows) && !has_features(&states[state]))
        };
        let ends: Vec<bool> = (0..states.len()).map(is_end).collect();
        let first_live = ends
            .iter()
            .position(|end| !end)
            .ok_or(ModelError::OnlyEndStates)?;

        let mut mdp = Self {
            gamma,
            start: (0..states.len())
                .map(|state| f64::from(state == first_live))
                .collect(),
            states,
            actions: actions.into_iter().map(String::from).collect(),
            choices: Vec::new(),
            outcomes: Vec::new(),
            first_choice: vec![0],
        };
        for (state, by_action) in by_state.iter().enumerate() {
            for (&action, rows) in by_action.iter().filter(|_| !ends[state]) {
                mdp.push_choice(state, action, rows, &ends);
            }
            mdp.first_choice.push(mdp.choices.len());
        }
        Ok(mdp)
    }

    fn push_choice(&mut self, state: usize, action: usize, rows: &[Indexed], ends: &[bool]) {
        let first = self.outcomes.len();
        let total = total_probability(rows);
        for &Indexed { row, next } in rows.iter().filter(|indexed| indexed.row.probability > 0.0) {
            self.outcomes.push(Outcome {
                state,
                choice: self.choices.len(),
                next,
                probability: row.probability / total,
                reward: row.reward,
                goes_on: !row.done && !ends[next],
            });
        }
        self.choices.push(Choice {
            state,
            action,
            outcomes: first..self.outcomes.len(),
        });
    }
}

fn group<'a>(
    rows: &'a [Row],
    states: &IndexSet<String>,
    actions: &IndexSet<&str>,
) -> Result<Vec<ByAction<'a>>, ModelError> {
    let mut by_state: Vec<ByAction> = states.iter().map(|_| ByAction::new()).collect();
    for (index, row) in rows.iter().enumerate() {
        check_numbers(row).map_err(|cause| ModelError::BadRow { index, cause })?;
        let position = |name: &String| {
            states
                .get_index_of(name)
                .ok_or_else(|| ModelError::UnlistedState {
                    index,
                    state: name.clone(),
                })
        };
        let state = position(&row.state)?;
        let next = position(&row.next)?;
        let action = actions
            .get_index_of(row.action.as_str())
            .expect("the actions are those of the rows");
        by_state[state]
            .entry(action)
            .or_default()
            .push(Indexed { row, next });
    }
    Ok(by_state)
}

fn only_idles(state: usize, by_action: &ByAction) -> bool {
    let is_idle = |&Indexed { row, next }: &Indexed| {
        row.probability == 0.0 || (next == state && row.reward == 0.0)
    };
    by_action.values().flatten().all(is_idle)
}

fn total_probability(rows: &[Indexed]) -> f64 {
    rows.iter().map(|indexed| indexed.row.probability).sum()
}

fn check_sums(by_state: &[ByAction]) -> Result<(), ModelError> {
    let mut bad_sums = Vec::new();
    for rows in by_state.iter().flat_map(IndexMap::values) {
        let sum = total_probability(rows);
        if (sum - 1.0).abs() > limits::ROUNDING {
            let Row { state, action, .. } = rows[0].row.clone();
            bad_sums.push(BadSum { state, action, sum });
        }
    }
    if bad_sums.is_empty() {
        Ok(())
    } else {
        Err(ModelError::BadRowSums(bad_sums))
    }
}
