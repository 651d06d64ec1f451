//! An actor's controls: their groups, which of them apply, and which move together.

use super::{Control, settings};
use crate::experiment::{Chosen, Setting};
use crate::learn::actor_critic::{Credit, Objective, Recipe};
use crate::parameter::InForce;
use crate::run::Plan;

/// The headings under More, each with its keys in order. Any other key goes at the end of the last.
const GROUPS: [(&str, &[&str]); 4] = [
    (
        "Critic",
        &[
            "critic",
            "batch",
            "critic_step",
            "critic_start",
            "sampling",
            "randomness",
            "features",
            "square_features",
        ],
    ),
    (
        "Gradient",
        &["gradient", "credit", "perturbation", "scaling"],
    ),
    ("Step", &["step", "decay", "clip", "pull"]),
    ("Search", &["refine", "restarts", "mixing", "output"]),
];

/// Those that would change nothing are left out. Files, links and sweeps may still name them.
pub(crate) fn controls(plan: &Plan, run: usize, recipe: &Recipe) -> Vec<Control> {
    let all = &plan.runs[run].settings;
    let mut shown: Vec<&Setting> = all
        .iter()
        .filter(|setting| applies(key(setting), recipe))
        .collect();
    shown.sort_by_key(|setting| rank(setting));
    let compared = compared_runs(plan, run, recipe.objective);
    let control = |setting: &Setting| {
        let mut control = settings::control(setting, &plan.model.mdp);
        control.group = rank(setting).map_or("", |(group, _)| GROUPS[group].0);
        if sets_objective(setting, recipe.objective) {
            let others = compared
                .iter()
                .filter_map(|&other| find(&plan.runs[other].settings, key(setting)));
            for other in others {
                control.join(settings::control(other, &plan.model.mdp));
            }
        }
        control
    };
    shown.into_iter().map(control).collect()
}

/// A count of features has the key of their kind.
fn key(setting: &Setting) -> &'static str {
    setting.address.label.key
}

fn find<'a>(settings: &'a [Setting], wanted: &str) -> Option<&'a Setting> {
    settings.iter().find(|setting| key(setting) == wanted)
}

/// Its group, and its place in that. `None` for one that is not folded.
fn rank(setting: &Setting) -> Option<(usize, usize)> {
    let listed = GROUPS.iter().enumerate().find_map(|(group, (_, keys))| {
        let place = keys.iter().position(|&other| other == key(setting))?;
        Some((group, place))
    });
    let last = (GROUPS.len() - 1, usize::MAX);
    setting.label().folded.then(|| listed.unwrap_or(last))
}

fn applies(key: &str, recipe: &Recipe) -> bool {
    let is_limited = matches!(recipe.objective, Objective::Limit(_));
    let minds_variance = recipe.objective != Objective::Penalty(0.0);
    match key {
        "batch" | "critic_step" | "critic_start" | "sampling" | "randomness" | "features"
        | "square_features" => !recipe.exact_critic,
        "mixing" => is_limited,
        "restarts" => minds_variance,
        // With the credit at the start, the first climb is already of the penalised objective itself.
        "refine" => is_limited || (minds_variance && recipe.credit == Credit::EachState),
        _ => true,
    }
}

/// Whether it is the kind of objective, or its number.
fn sets_objective(setting: &Setting, objective: Objective) -> bool {
    let (number, _) = objective.argument();
    matches!(setting.value, Chosen::Objective { .. }) || key(setting) == number.label.key
}

/// The runs that go for the same objective in another way. Moving it in one alone would spoil the comparison.
///
/// A mere copy is not among them, since a copy is how a second objective is added.
fn compared_runs(plan: &Plan, run: usize, objective: Objective) -> Vec<usize> {
    let is_compared = |&other: &usize| {
        let recipe = plan.runs[other].learner.recipe();
        recipe.is_some_and(|recipe| recipe.objective == objective) && !are_copies(plan, run, other)
    };
    (0..plan.runs.len()).filter(is_compared).collect()
}

/// It goes by the values in force, since a default may or may not be written out.
fn are_copies(plan: &Plan, one: usize, other: usize) -> bool {
    let values = |run: usize| plan.runs[run].settings.iter().map(plain_value);
    let features = |run: usize| &plan.experiment.runs[run].overrides;
    values(one).eq(values(other)) && features(one) == features(other)
}

/// A number, a word or a switch, in a form that can be compared.
fn plain_value(setting: &Setting) -> Option<f64> {
    match setting.value {
        Chosen::Plain(InForce::Number { value, .. }) => value,
        Chosen::Plain(InForce::Choice { selected, .. }) => Some(selected as f64),
        Chosen::Plain(InForce::Toggle { on, .. }) => Some(f64::from(on)),
        _ => None,
    }
}
