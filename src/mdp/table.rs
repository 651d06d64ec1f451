//! Checks rows and turns them into an [`Mdp`].

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{Choice, Mdp, Outcome, Repair, Row};
use crate::input::{Field, InputError, Result, limits};
use crate::text::{exact, list, quoted, significant};

const PLACE: &str = "model.transitions";

/// The rows of one state and action, each with its next state.
type Group<'a> = Vec<(usize, &'a Row)>;

/// `order` is the model's `states`, which may be `null`. `has_features` tells a looping state from an end state.
pub fn index(
    rows: &[Row],
    order: &Field,
    gamma: f64,
    has_features: impl Fn(&str) -> bool,
) -> Result<Mdp> {
    limits::check(PLACE, "transitions", rows.len(), limits::TRANSITIONS)?;
    let states = state_order(rows, order)?;
    let mut actions = IndexSet::<&str>::new();
    let mut grouped = vec![IndexMap::<usize, Group>::new(); states.len()];
    for (number, row) in rows.iter().enumerate() {
        let place = || {
            format!(
                "{PLACE}[{number}] ({}, {})",
                quoted(&row.state),
                quoted(&row.action)
            )
        };
        check_numbers(row).map_err(|cause| InputError::new(place(), cause))?;
        let find = |name: &str| {
            let unknown =
                || InputError::unknown(&place(), "state", name, states.iter().map(String::as_str));
            states.get_index_of(name).ok_or_else(unknown)
        };
        let action = actions.insert_full(&row.action).0;
        grouped[find(&row.state)?]
            .entry(action)
            .or_default()
            .push((find(&row.next)?, row));
    }
    check_sums(grouped.iter().flat_map(IndexMap::values))?;

    let is_end = |(state, choices): (usize, &IndexMap<usize, Group>)| {
        let idle = |&(next, row): &(usize, &Row)| {
            row.probability == 0.0 || (next == state && row.reward == 0.0)
        };
        choices.is_empty()
            || (choices.values().flatten().all(idle) && !has_features(&states[state]))
    };
    let ends: Vec<bool> = grouped.iter().enumerate().map(is_end).collect();
    let first_live = ends.iter().position(|end| !end).ok_or_else(|| {
        InputError::new(
            PLACE,
            "every state is an end state (it has no rows, or only loops without reward), so nothing happens",
        )
    })?;

    let (mut choices, mut outcomes, mut first_choice) = (Vec::new(), Vec::new(), vec![0]);
    for (state, offered) in grouped.iter().enumerate() {
        for (&action, group) in offered.iter().filter(|_| !ends[state]) {
            let (first, total) = (outcomes.len(), total(group));
            outcomes.extend(group.iter().filter(|(_, row)| row.probability > 0.0).map(
                |&(next, row)| Outcome {
                    state,
                    choice: choices.len(),
                    next,
                    probability: row.probability / total,
                    reward: row.reward,
                    goes_on: !row.done && !ends[next],
                },
            ));
            choices.push(Choice {
                state,
                action,
                outcomes: first..outcomes.len(),
            });
        }
        first_choice.push(choices.len());
    }
    let start = (0..states.len())
        .map(|state| f64::from(state == first_live))
        .collect();
    let actions = actions.into_iter().map(String::from).collect();
    Ok(Mdp {
        gamma,
        states,
        actions,
        choices,
        outcomes,
        start,
        first_choice,
    })
}

fn state_order(rows: &[Row], order: &Field) -> Result<IndexSet<String>> {
    if rows.is_empty() {
        return Err(InputError::new(
            PLACE,
            "there are no rows yet; give a state an action",
        ));
    }
    if order.value.is_null() {
        let names: IndexSet<&String> = rows
            .iter()
            .map(|row| &row.state)
            .chain(rows.iter().map(|row| &row.next))
            .collect();
        limits::check(PLACE, "states", names.len(), limits::STATES)?;
        return Ok(names.into_iter().cloned().collect());
    }
    let mut states = IndexSet::new();
    limits::check(&order.place, "states", order.items()?.len(), limits::STATES)?;
    for item in order.items()? {
        if !states.insert(item.name()?) {
            return Err(item.error(format!("{} is listed twice", quoted(&item.name()?))));
        }
    }
    Ok(states)
}

/// The error is the cause.
pub fn check_numbers(row: &Row) -> std::result::Result<(), String> {
    match (row.probability, row.reward) {
        (p, _) if p < 0.0 => Err(format!("the probability {} is negative", exact(p))),
        (p, _) if p > 1.0 + limits::ROUNDING => {
            Err(format!("the probability {} is above 1", exact(p)))
        }
        (_, r) if r.abs() > limits::MAGNITUDE => Err(format!(
            "the reward {} is past the limit of ±{}",
            exact(r),
            exact(limits::MAGNITUDE)
        )),
        _ => Ok(()),
    }
}

fn total(group: &Group) -> f64 {
    group.iter().map(|(_, row)| row.probability).sum()
}

fn check_sums<'a>(groups: impl Iterator<Item = &'a Group<'a>>) -> Result<()> {
    let faulty: Vec<_> = groups
        .filter(|group| (total(group) - 1.0).abs() > limits::ROUNDING)
        .collect();
    if faulty.is_empty() {
        return Ok(());
    }
    let describe = |group: &&Group| {
        let row = group[0].1;
        format!(
            "{} for state {} and action {}",
            significant(total(group), 9),
            quoted(&row.state),
            quoted(&row.action)
        )
    };
    let sums = list(faulty.iter().map(describe), 25);
    let totals = || faulty.iter().map(|group| total(group));
    let repairs = [
        (Repair::Rescale, totals().any(|sum| sum > 0.0)),
        (Repair::Stay, totals().any(|sum| sum < 1.0)),
    ];
    let remedies = repairs
        .into_iter()
        .filter(|repair| repair.1)
        .map(|repair| repair.0.remedy());
    Err(InputError::new(
        PLACE,
        format!("probabilities must sum to 1, but they sum to {sums}"),
    )
    .with_remedies(remedies))
}

/// Reads `start`: a state, or a map from states to probabilities.
pub fn read_start(mdp: &Mdp, field: &Field) -> Result<Vec<f64>> {
    let mut start = vec![0.0; mdp.states.len()];
    if let Value::Object(_) = field.value {
        for (name, chance) in field.entries()? {
            start[mdp.state_named(name, field)?] = read_probability(&chance)?;
        }
    } else {
        start[mdp.state_named(&field.name()?, field)?] = 1.0;
    }
    if let Some(end) = (0..start.len()).find(|&s| start[s] > 0.0 && mdp.is_end(s)) {
        return Err(field.error(format!(
            "{} is an end state, so nothing can start there",
            quoted(&mdp.states[end])
        )));
    }
    normalize(&mut start, field)?;
    Ok(start)
}

pub(super) fn read_probability(field: &Field) -> Result<f64> {
    match field.number_within((f64::MIN, 1.0 + limits::ROUNDING))? {
        p if p < 0.0 => Err(field.error(format!("the probability {} is negative", exact(p)))),
        p => Ok(p),
    }
}

/// Removes rounding from probabilities that should sum to 1, and refuses anything more.
pub(super) fn normalize(chances: &mut [f64], field: &Field) -> Result<()> {
    let total: f64 = chances.iter().sum();
    if (total - 1.0).abs() > limits::ROUNDING {
        return Err(field.error(format!(
            "probabilities must sum to 1, but they sum to {}",
            significant(total, 9)
        )));
    }
    chances.iter_mut().for_each(|chance| *chance /= total);
    Ok(())
}
