//! Each run's part of the form, and the edits that add or replace learners.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Control, Pick, actor, hiding, settings};
use crate::experiment::spec::PolicySpec;
use crate::experiment::spec::run::{ALGORITHM, LABEL};
use crate::experiment::starter::Starter;
use crate::input::{Edit, Place, limits};
use crate::learn::{Algorithm, Goal, algorithms};
use crate::mdp::Policy;
use crate::plot::Theme;
use crate::run::Plan;

/// What means something else, or nothing, to the other kind of learner.
const OF_ONE_GOAL: [&str; 6] = ["/steps", "/trials", "/view", "/sweep", "/try", "/lesson"];
/// What a run keeps when its algorithm changes, since it says what is to be learned and from which samples.
const OF_THE_TASK: [&str; 3] = ["behavior", "features", "sampling"];

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct RunForm {
    pub label: String,
    /// For light pages and for dark.
    pub colors: (String, String),
    pub algorithm: Control,
    pub controls: Vec<Control>,
    /// Empty for the only run.
    pub remove: Vec<Edit>,
}

impl RunForm {
    pub(crate) fn new(plan: &Plan, index: usize) -> Self {
        let run = &plan.runs[index];
        let place = Place::run(index);
        let mut controls = match run.learner.recipe() {
            Some(recipe) => actor::controls(plan, index, recipe),
            None => run
                .settings
                .iter()
                .map(|setting| settings::control(setting, &plan.model.mdp))
                .collect(),
        };
        let label = plan.experiment.runs[index].label.as_deref();
        // It belongs to no group, so it comes before the first heading.
        let ungrouped = controls.partition_point(|control| control.group.is_empty());
        controls.insert(
            ungrouped,
            Control::text(LABEL, &place.key(LABEL.key), label, &run.learner.label()),
        );
        let options = algorithms()
            .map(|algorithm| Pick::new(algorithm.name, switching(plan, index, algorithm)))
            .collect();
        Self {
            label: run.label.clone(),
            colors: (
                Theme::LIGHT.learner(index).css(),
                Theme::DARK.learner(index).css(),
            ),
            algorithm: Control::pick_by_name(
                ALGORITHM,
                &place.key(ALGORITHM.key),
                options,
                run.algorithm.name,
            ),
            controls: hiding::visible(plan, controls),
            remove: if plan.runs.len() > 1 {
                vec![place.remove()]
            } else {
                Vec::new()
            },
        }
    }
}

/// Changes a run's algorithm. One with another goal replaces all the runs.
fn switching(plan: &Plan, index: usize, algorithm: &Algorithm) -> Vec<Edit> {
    let mut run = json!({ "algorithm": algorithm.key });
    if algorithm.goal() != plan.experiment.goal {
        let mut edits = vec![Place::top("runs").set(json!([run]))];
        edits.extend(OF_ONE_GOAL.map(Edit::remove));
        return edits;
    }
    if algorithm.goal() == Goal::Evaluate {
        let old = &plan.document.tree["runs"][index];
        for key in OF_THE_TASK.into_iter().filter(|key| !old[key].is_null()) {
            run[key] = old[key].clone();
        }
    }
    vec![Place::run(index).set(run)]
}

/// Adds a learner. `None` once there is no room for one.
pub(crate) fn adding(plan: &Plan) -> Option<Edit> {
    let count = plan.runs.len();
    (count < limits::RUNS).then(|| Place::run(count).set(another(plan)))
}

/// The first algorithm of this kind that is not yet in use, or else a copy of the last run.
fn another(plan: &Plan) -> Value {
    let last = &plan.document.tree["runs"][plan.runs.len() - 1];
    let is_unused = |algorithm: &Algorithm| plan.runs.iter().all(|run| run.algorithm != algorithm);
    let Some(algorithm) = algorithms()
        .find(|algorithm| algorithm.goal() == plan.experiment.goal && is_unused(algorithm))
    else {
        return last.clone();
    };
    let mut run = json!({ "algorithm": algorithm.key });
    // Uniform sampling is there to reach every state, which the new learner needs as much.
    if last["sampling"] == "uniform" {
        run["sampling"] = "uniform".into();
    }
    run
}

/// Makes the policy with these chances the model's own, and sets the TD learners on it.
pub(crate) fn evaluating(plan: &Plan, chances: Vec<f64>) -> Vec<Edit> {
    let policy = Policy::from_chances(chances);
    let table = PolicySpec::table_of(&policy, &plan.model.mdp).to_json();
    let mut edits = vec![
        Edit::set("/model/policy", table),
        Edit::remove("/model/behavior"),
    ];
    edits.extend(OF_ONE_GOAL.map(Edit::remove));
    edits.extend(Starter::new(&plan.setup, &policy).edits(&[("mv-td", "tail"), ("td", "none")]));
    edits
}
