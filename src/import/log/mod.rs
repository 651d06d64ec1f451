//! Turns a log of steps into the model that its frequencies describe.

mod dead_ends;
mod starts;

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::Imported;
use super::summary::MOST_NAMED;
use crate::input::json_number;
use crate::input::{Edit, InputError, Remedy, Result};
use crate::mdp::Row;
use crate::text::{exact, list, plural, quoted};
use starts::Starts;

/// How many times each state took each action.
type ActionCounts = IndexMap<String, IndexMap<String, f64>>;

/// A record of steps that were taken, from any format that holds one.
pub(crate) struct Log {
    /// Each distinct transition, with how many times it was seen in place of its probability.
    pub rows: Vec<Row>,
    /// In the file's order.
    pub steps: Vec<Step>,
    pub has_done_column: bool,
    /// The header of the column that names each step's episode, if there is one.
    pub episode_column: Option<String>,
    /// The headers of the columns that may number an episode's steps.
    pub counter_columns: Vec<String>,
}

impl Log {
    fn row_of(&self, step: &Step) -> &Row {
        &self.rows[step.row]
    }
}

/// A line of the log.
pub(crate) struct Step {
    /// Its transition's index in [`Log::rows`].
    pub row: usize,
    /// How many times it was seen: 1, unless the log has a column of counts.
    pub count: f64,
    /// Whether it is done or truncated, so that no step follows on from it.
    pub is_last: bool,
    /// Episodes are numbered as they first appear.
    pub episode: usize,
    /// Parallel to [`Log::counter_columns`]. `None` where the cell is no number.
    pub counters: Vec<Option<f64>>,
}

/// The empirical model of a log, with its start and the policy that it followed.
pub(crate) fn read(mut log: Log) -> Result<Imported> {
    let mut remarks = vec![format!(
        "Probabilities are the frequencies in {}.",
        plural(log.steps.len(), "logged row")
    )];
    log.steps.retain(|step| step.count > 0.0);
    if log.steps.is_empty() {
        return Err(InputError::new(
            "file",
            "every count is 0, so the log has no steps",
        ));
    }
    let starts = starts::find(&log);

    let ends = dead_ends::real_ends(&log);
    let mut rows = log.rows;
    rows.retain(|row| row.probability > 0.0);
    if let Some(remark) = dead_ends::leave_out(&mut rows, &ends)? {
        remarks.push(remark);
    }
    let live_states = live_states(&rows);
    let counts = count_actions(&rows);
    divide_by_counts(&mut rows, &counts);

    let mut imported = Imported::foreign("a log of steps", rows, None);
    imported.remarks = remarks;
    set_logged_policy(&mut imported, &counts);
    set_starts(&mut imported, starts, &live_states);
    Ok(imported)
}

/// The states that do more than loop without reward. The model takes all others for end states.
fn live_states(rows: &[Row]) -> HashSet<String> {
    rows.iter()
        .filter(|row| row.next != row.state || row.reward != 0.0)
        .map(|row| row.state.clone())
        .collect()
}

fn set_starts(imported: &mut Imported, starts: Starts, live_states: &HashSet<String>) {
    imported.start_remarks = starts.remarks;
    let (usable, lost): (Vec<_>, Vec<_>) = starts
        .episodes
        .into_iter()
        .partition(|(state, _)| live_states.contains(state));
    if !lost.is_empty() {
        let episodes = exact(lost.iter().map(|(_, episodes)| episodes).sum());
        let names = list(lost.iter().map(|(state, _)| quoted(state)), MOST_NAMED);
        let remark = format!(
            "Not counted: {episodes} of the starts, in {names}, from where the model has no step."
        );
        imported.start_remarks.push(remark);
    }
    if !usable.is_empty() {
        imported.set_start_from_file(usable);
    }
}

fn count_actions(rows: &[Row]) -> ActionCounts {
    let mut counts = ActionCounts::new();
    for row in rows {
        let actions = counts.entry(row.state.clone()).or_default();
        *actions.entry(row.action.clone()).or_default() += row.probability;
    }
    counts
}

/// Turns each transition's count into its probability.
fn divide_by_counts(rows: &mut [Row], counts: &ActionCounts) {
    for row in rows {
        let total = counts[&row.state][&row.action];
        // Dividing by a total that overflowed could give NaN. Undivided, the row is refused later.
        if total.is_finite() {
            row.probability /= total;
        }
    }
}

fn set_logged_policy(imported: &mut Imported, counts: &ActionCounts) {
    let table: Value = counts
        .iter()
        .map(|(state, actions)| (state, frequencies(actions)))
        .collect();
    let has_choice = counts.values().any(|actions| actions.len() > 1);
    if has_choice {
        imported.offers = policy_offers(&table);
    }
    imported.logged_policy = Some(table);
}

/// One state's row of the policy's table.
fn frequencies(actions: &IndexMap<String, f64>) -> Value {
    let total: f64 = actions.values().sum();
    actions
        .iter()
        .map(|(action, count)| (action, json_number(count / total)))
        .collect()
}

/// Offers the logged frequencies of actions as the behaviour policy, and as the policy itself.
fn policy_offers(table: &Value) -> Vec<Remedy> {
    let set = |path: &str| Edit::set(path, json!({ "table": table }));
    vec![
        Remedy::new(
            "Use the logged actions as the behaviour policy",
            [set("/model/behavior")],
        ),
        Remedy::new(
            "Evaluate the logged policy",
            [set("/model/policy"), Edit::remove("/model/behavior")],
        ),
    ]
}
