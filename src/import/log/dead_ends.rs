//! A dead end is a state that a log enters and never leaves, though no episode is done there: the
//! recording just stopped. As an end state it would be worth 0, which the log gives no reason to
//! believe.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::Log;
use crate::import::summary::MOST_NAMED;
use crate::input::{InputError, Result};
use crate::mdp::Row;
use crate::text::{exact, list, quoted};

const ADVICE: &str = "mark those steps as true in a column \"done\"";

/// The states in which the log shows an episode to end.
pub(crate) fn real_ends(log: &Log) -> HashSet<String> {
    if log.has_done_column {
        let rows = log.steps.iter().map(|step| log.row_of(step));
        rows.filter(|row| row.done)
            .map(|row| row.next.clone())
            .collect()
    } else {
        unmarked_ends(log)
    }
}

/// Without a column "done", an episode ends in a state that is never left, unless it is marked as
/// cut off there.
fn unmarked_ends(log: &Log) -> HashSet<String> {
    let row_at = |index: usize| log.row_of(&log.steps[index]);
    let indices = 0..log.steps.len();
    let left: HashSet<&String> = indices.clone().map(|index| &row_at(index).state).collect();
    let ending_steps: Vec<usize> = indices
        .filter(|&index| !log.steps[index].is_last && !left.contains(&row_at(index).next))
        .collect();
    // One long path has to stop somewhere, which does not make that state an end.
    let is_one_path = log.episode_column.is_none() && ending_steps == [log.steps.len() - 1];
    if is_one_path {
        return HashSet::new();
    }
    ending_steps
        .into_iter()
        .map(|index| row_at(index).next.clone())
        .collect()
}

/// Removes the steps into dead ends, and gives a sentence that says so if there were any.
pub(crate) fn leave_out(
    rows: &mut Vec<Row>,
    real_ends: &HashSet<String>,
) -> Result<Option<String>> {
    let dead_ends = find(rows, real_ends);
    if dead_ends.is_empty() {
        return Ok(None);
    }
    let names = list(dead_ends.iter().map(|state| quoted(state)), MOST_NAMED);
    let dead_ends: HashSet<String> = dead_ends.into_iter().map(String::from).collect();
    let is_lost = |row: &Row| !row.done && dead_ends.contains(&row.next);
    let steps: f64 = rows
        .iter()
        .filter(|row| is_lost(row))
        .map(|row| row.probability)
        .sum();
    rows.retain(|row| !is_lost(row));
    if rows.is_empty() {
        let cause = format!(
            "every step leads to a state from which the log does not show what follows ({names}), \
             so nothing is left; where episodes really end, {ADVICE}"
        );
        return Err(InputError::new("file", cause));
    }
    let noun = if steps == 1.0 { "step" } else { "steps" };
    Ok(Some(format!(
        "Left out: {} {noun} into {names}, since the log does not show what follows. If episodes \
         really end there, {ADVICE}.",
        exact(steps)
    )))
}

/// The dead ends, followed by the states whose every step leads to one.
fn find<'a>(rows: &'a [Row], real_ends: &HashSet<String>) -> Vec<&'a str> {
    let mut ways_out = HashMap::<&str, usize>::new();
    let mut entered_from = IndexMap::<&str, Vec<&str>>::new();
    for row in rows {
        *ways_out.entry(&row.state).or_default() += 1;
        if !row.done {
            entered_from.entry(&row.next).or_default().push(&row.state);
        }
    }

    let is_dead_end = |state: &&str| !ways_out.contains_key(state) && !real_ends.contains(*state);
    let mut dead_ends: Vec<&str> = entered_from.keys().copied().filter(is_dead_end).collect();
    let mut handled = 0;
    while let Some(&dead_end) = dead_ends.get(handled) {
        handled += 1;
        for &source in entered_from.get(dead_end).into_iter().flatten() {
            let remaining = ways_out.get_mut(source).expect("each row was counted");
            *remaining -= 1;
            if *remaining == 0 {
                dead_ends.push(source);
            }
        }
    }
    // A state that no step enters simply drops out with its rows.
    dead_ends.retain(|state| entered_from.contains_key(state));
    dead_ends
}
