//! One step of trial 1, written out with its numbers. It is replayed from the run's own code and draws.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::article::{Section, Table, to_json};
use super::summary::weight_names;
use crate::input::{InputError, Result};
use crate::learn::actor_critic::{Actor, ActorCritic, Iteration};
use crate::learn::evaluation::{Average, Evaluator, Update, Walker};
use crate::learn::{Estimate, Learner};
use crate::random;
use crate::run::{Plan, Run};
use crate::text::{count, significant};

/// Of the weights that change.
const MOST_ROWS: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walkthrough {
    pub step: u64,
    /// The choice that was taken, and the next state.
    pub transition: Option<(usize, usize)>,
    /// After the step.
    pub estimate: Estimate,
    /// Sections, as JSON.
    pub article: String,
}

impl Walkthrough {
    pub fn new(plan: &Plan, step: u64) -> Self {
        let (run, stream) = (&plan.runs[plan.view.run], random::stream(plan.seed, 0));
        match run.learner_as::<Evaluator>() {
            Some(evaluator) => of_evaluator(run, Walker::new(evaluator, vec![stream]), step),
            None => {
                let learner: Arc<ActorCritic> =
                    run.learner_as().expect("a learner evaluates or improves");
                of_actor(run, &learner, Actor::new(learner.clone(), stream), step)
            }
        }
    }
}

/// Each formula whose quantities are all known, with its worked form.
fn work_out(section: &mut Section, formulas: &[(&str, &str)], notes: &[(&str, f64)]) {
    for (formula, worked) in formulas {
        let mut filled = worked.to_string();
        for &(name, value) in notes {
            let number = significant(value, 4);
            let bracketed = if value < 0.0 || number.contains('×') {
                format!("({number})")
            } else {
                number.clone()
            };
            filled = filled
                .replace(&format!("⟨{name}⟩^"), &format!("{bracketed}^"))
                .replace(&format!("= ⟨{name}⟩"), &format!("= {number}"))
                .replace(&format!("⟨{name}⟩"), &bracketed);
        }
        if !filled.contains('⟨') {
            section.worked_formula(formula, &filled.replace("(1 − 0) ", ""));
        }
    }
}

fn of_evaluator(run: &Run, mut walker: Walker, step: u64) -> Walkthrough {
    let evaluator = walker.evaluator.clone();
    walker.walk_to(evaluator.average.skipped(step));
    walker.estimator.flush();
    let skipped = walker.total(0);
    walker.walk_to(step - 1);
    let Update {
        outcome,
        notes,
        before,
        after,
    } = walker.explain_next();
    let (task, mdp) = (&evaluator.task, &evaluator.task.model.mdp);
    let outcome = &mdp.outcomes[outcome];

    let mut update = Section::new(&format!("{}, trial 1, step {}", run.label, count(step)));
    if evaluator.expected {
        update.text("An expected update adds every outcome's update, each weighted by its chance.");
        run.algorithm
            .formulas
            .iter()
            .for_each(|(formula, _)| update.formula(formula));
    } else {
        let action = if mdp.actions.len() > 1 {
            format!(" by {}", mdp.action_name(outcome.choice))
        } else {
            String::new()
        };
        let (from, to, end) = (
            &mdp.states[outcome.state],
            &mdp.states[outcome.next],
            if outcome.goes_on {
                ""
            } else {
                " The return ends, so g = 0."
            },
        );
        let raw = if evaluator.average == Average::None {
            ""
        } else {
            " This moves the iterate; the graph shows its average."
        };
        update.text(&format!(
            "From {from}{action} to {to}, with reward {}.{end}{raw}",
            significant(outcome.reward, 4)
        ));
        work_out(&mut update, run.algorithm.formulas, &notes);
    }
    let mut moved = Section::new("Weights");
    let names = weight_names(
        task.features.width(),
        after.len(),
        evaluator.description.second_moment,
    );
    let mut table = Table::new("", &["Weight", "Before", "Change", "After"]);
    let changed: Vec<usize> = (0..after.len())
        .filter(|&i| (after[i] - before[i]).abs() > 1e-13 * after[i].abs() || !after[i].is_finite())
        .collect();
    changed
        .iter()
        .take(MOST_ROWS)
        .for_each(|&i| table.push(&names[i], &[before[i], after[i] - before[i], after[i]]));
    match changed.len() {
        0 => moved.text("No weight changes in this step."),
        more @ 17.. => table.caption = format!("The first {MOST_ROWS} of {more} that change."),
        _ => {}
    }
    moved
        .blocks
        .extend((!changed.is_empty()).then_some(super::article::Block::Table { table }));
    Walkthrough {
        step,
        transition: (!evaluator.expected).then_some((outcome.choice, outcome.next)),
        estimate: evaluator.estimate(&walker.reported(0, Some(&skipped))),
        article: to_json(&[update, moved]),
    }
}

fn of_actor(run: &Run, learner: &ActorCritic, mut actor: Actor, step: u64) -> Walkthrough {
    (1..step).for_each(|_| drop(actor.iterate()));
    let (before, mdp, recipe) = (
        actor.logits.clone(),
        &learner.start.model.mdp,
        &learner.recipe,
    );
    let Iteration {
        direction,
        estimates,
        slope,
        lambda,
        step: size,
        scale,
    } = actor.iterate();
    let objectives = estimates.map(|estimate| estimate.mean - lambda * estimate.variance());

    let mut update = Section::new(&format!(
        "{}, trial 1, iteration {}",
        run.label,
        count(step)
    ));
    let mut critics = Table::new(
        "",
        &["Critic", "Mean J", "Variance", "f = J − λ · variance"],
    );
    for ((name, estimate), objective) in [
        "at θ + pΔ",
        if recipe.two_sided {
            "at θ − pΔ"
        } else {
            "at θ"
        },
    ]
    .iter()
    .zip(estimates)
    .zip(objectives)
    {
        critics.push(name, &[estimate.mean, estimate.variance(), objective]);
    }
    update.table(critics);
    if estimates.iter().any(|estimate| estimate.variance() < 0.0) {
        update.text("A variance below zero is the critic's approximation error.");
    }
    let kind = if recipe.two_sided {
        "two-sided"
    } else {
        "one-sided"
    };
    let notes = [
        (kind, slope),
        ("λ", lambda),
        ("p", recipe.perturbation),
        ("f+", objectives[0]),
        ("f−", objectives[1]),
        ("x", slope),
        (if recipe.scaling { "scaled α" } else { "α" }, size),
        ("√s", scale),
    ];
    // The first formula is in the table's header.
    work_out(&mut update, &run.algorithm.formulas[1..], &notes);

    let mut moved = Section::new("Logits");
    let mut table = Table::new("", &["State and action", "Δ", "Before", "After"]);
    for choice in (0..direction.len())
        .filter(|&choice| direction[choice] != 0.0)
        .take(4 * MOST_ROWS)
    {
        let name = format!(
            "{}, {}",
            mdp.states[mdp.choices[choice].state],
            mdp.action_name(choice)
        );
        table.push(
            &name,
            &[direction[choice], before[choice], actor.logits[choice]],
        );
    }
    moved.table(table);
    Walkthrough {
        step,
        transition: None,
        estimate: learner.estimate(&actor.observe().state),
        article: to_json(&[update, moved]),
    }
}

/// Trial 1's first samples, each with the weights after its update, for checking other code against.
pub fn steps_csv(plan: &Plan, run: usize, steps: u64) -> Result<String> {
    const MOST_CELLS: usize = 2_000_000;
    let evaluator = plan
        .runs
        .get(run)
        .and_then(|run| run.learner_as::<Evaluator>())
        .filter(|evaluator| !evaluator.expected);
    let evaluator = evaluator.ok_or_else(|| {
        InputError::new(
            format!("runs[{run}]"),
            "only a learner of values that samples has single steps to list",
        )
    })?;
    let (mdp, mut walker) = (
        &plan.model.mdp,
        Walker::new(evaluator.clone(), vec![random::stream(plan.seed, 0)]),
    );
    let first = walker.estimator.weights(0).to_vec();
    let names = weight_names(
        evaluator.task.features.width(),
        first.len(),
        evaluator.description.second_moment,
    );
    let names: Vec<String> = names
        .iter()
        .map(|name| name.replace('θ', "theta"))
        .collect();
    let header = [
        "step",
        "state",
        "action",
        "next_state",
        "reward",
        "discount",
        "rho",
        "delta",
        "epsilon",
    ];
    let mut table = crate::run::spreadsheet::Table::new(
        header.into_iter().chain(names.iter().map(String::as_str)),
    );
    table.row(&["0", "", "", ""], [f64::NAN; 5].into_iter().chain(first));
    for step in 1..=steps
        .min(plan.steps())
        .min((MOST_CELLS / names.len()) as u64)
    {
        let Update {
            outcome,
            notes,
            after,
            ..
        } = walker.explain_next();
        let (outcome, noted) = (&mdp.outcomes[outcome], |name| {
            notes
                .iter()
                .find(|note| note.0 == name)
                .map_or(f64::NAN, |note| note.1)
        });
        let texts = [
            &step.to_string(),
            &mdp.states[outcome.state],
            mdp.action_name(outcome.choice),
            &mdp.states[outcome.next],
        ];
        table.row(
            &texts,
            ["r", "g", "ρ", "δ", "ε"]
                .map(noted)
                .into_iter()
                .chain(after),
        );
    }
    Ok(table.finish())
}
