//! Turns a log of steps into the model that its frequencies describe.

mod dead_ends;
mod starts;

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::Imported;
use super::summary::MOST_NAMED;
use crate::input::{Edit, InputError, Remedy, Result};
use crate::mdp::{Row, json_number};
use crate::text::{exact, list, plural, quoted};
use starts::Starts;

pub struct Log {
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

/// A line of the log.
pub struct Step {
    /// Its place in [`Log::rows`].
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

pub fn read(mut log: Log) -> Result<Imported> {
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
    remarks.extend(dead_ends::leave_out(&mut rows, &ends)?);
    let live_states = live_states(&rows);
    let policy = to_frequencies(&mut rows);

    let mut imported = Imported::foreign("a log of steps", rows, None);
    imported.remarks = remarks;
    imported.offers = policy_offers(&policy);
    imported.logged_policy = Some(policy);
    set_starts(&mut imported, starts, &live_states);
    Ok(imported)
}

/// The states that the model will not take for end states, which only loop without reward.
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

/// Turns counts into probabilities, and gives each state's frequencies of actions.
fn to_frequencies(rows: &mut [Row]) -> Value {
    let mut counts = Map::new();
    for row in rows.iter() {
        let count = &mut counts.entry(&row.state).or_insert(Value::Null)[&row.action];
        *count = (count.as_f64().unwrap_or(0.0) + row.probability).into();
    }
    for row in rows {
        row.probability /= counts[&row.state][&row.action].as_f64().unwrap_or(1.0);
    }
    for actions in counts.values_mut().filter_map(Value::as_object_mut) {
        let total: f64 = actions.values().filter_map(Value::as_f64).sum();
        actions
            .values_mut()
            .for_each(|count| *count = json_number(count.as_f64().unwrap_or(0.0) / total));
    }
    counts.into()
}

/// Offers the logged frequencies of actions as the behaviour policy, and as the policy itself.
fn policy_offers(table: &Value) -> Vec<Remedy> {
    let mut by_state = table
        .as_object()
        .into_iter()
        .flat_map(Map::values)
        .filter_map(Value::as_object);
    let has_choice = by_state.any(|actions| actions.len() > 1);
    if !has_choice {
        return Vec::new();
    }
    let set = |key: &str| Edit::set(format!("/model/{key}"), json!({ "table": table }));
    vec![
        Remedy::new(
            "Use the logged actions as the behaviour policy",
            [set("behavior")],
        ),
        Remedy::new(
            "Evaluate the logged policy",
            [set("policy"), Edit::remove("/model/behavior")],
        ),
    ]
}
