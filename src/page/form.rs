//! The form: every control of an experiment, with the edits that each one makes.

use serde::Serialize;
use serde_json::{Value, json};

use crate::draw::Theme;
use crate::experiment::Plan;
use crate::input::{Control, Edit, Input, Label, Pick, limits};
use crate::learn::{ALGORITHMS, Algorithm, Goal};
use crate::model::presets::PRESETS;
use crate::text::plural;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Form {
    pub title: String,
    pub about: String,
    /// Which published variant a preset is.
    pub source: String,
    /// What the user should know about these runs.
    pub notes: Vec<String>,
    pub model: Vec<Control>,
    pub runs: Vec<RunForm>,
    /// Adds a learner, while there is room for one.
    pub add: Vec<Edit>,
    pub settings: Vec<Control>,
    pub view: Vec<Control>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RunForm {
    pub label: String,
    /// For light pages and for dark.
    pub colors: (String, String),
    pub algorithm: Control,
    pub controls: Vec<Control>,
    /// Empty for the only run.
    pub remove: Vec<Edit>,
}

impl Form {
    pub fn new(plan: &Plan) -> Self {
        let (preset, mdp, runs) = (plan.model.preset, &plan.model.mdp, &plan.document.tree["runs"]);
        let size = format!("{}, {}.", plural(mdp.states.len(), "state"), plural(mdp.outcomes.len(), "transition"));
        // A preset's words about what to watch hold only for the learners that it opens with.
        let algorithms = |runs: &Value| {
            runs.as_array().map(|runs| runs.iter().map(|run| run["algorithm"].clone()).collect::<Vec<_>>())
        };
        let opening = preset.filter(|preset| algorithms(&preset.opening()["runs"]) == algorithms(runs));
        let mut notes: Vec<String> = Vec::new();
        for note in plan.runs.iter().flat_map(|run| run.learner.notes()) {
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        let count = plan.runs.len();
        let add = (count < limits::RUNS).then(|| Edit::set(format!("/runs/{count}"), another(plan)));
        Self {
            title: plan.title.clone().unwrap_or_else(|| preset.map_or("Your model", |preset| preset.name).into()),
            about: plan.notes.clone().or(opening.map(|preset| preset.about.into())).unwrap_or(size),
            source: preset.map_or("", |preset| preset.source).into(),
            model: [preset_control(plan)].into_iter().chain(plan.model.controls.iter().cloned()).collect(),
            runs: (0..count).map(|index| run_form(plan, index)).collect(),
            add: add.into_iter().collect(),
            settings: plan.controls.clone(),
            view: plan.view_controls.clone(),
            notes,
        }
    }
}

/// The first algorithm of this kind that is not yet in use, or else a copy of the last run.
fn another(plan: &Plan) -> Value {
    let is_new = |algorithm: &&&Algorithm| {
        algorithm.goal == plan.goal && plan.runs.iter().all(|run| run.algorithm.key != algorithm.key)
    };
    let copy = || plan.document.tree["runs"][plan.runs.len() - 1].clone();
    ALGORITHMS.iter().find(is_new).map_or_else(copy, |algorithm| json!({ "algorithm": algorithm.key }))
}

fn preset_control(plan: &Plan) -> Control {
    let mut options: Vec<Pick> =
        PRESETS.iter().map(|preset| Pick::setting(preset.name, "", preset.opening())).collect();
    let current = PRESETS.iter().position(|preset| plan.model.preset.is_some_and(|own| own.key == preset.key));
    if current.is_none() {
        options.push(Pick { name: "Your model".into(), edits: Vec::new() });
    }
    let input = Input::Pick { options, selected: current.unwrap_or(PRESETS.len()) };
    Control { label: Label::new("preset", "Preset", ""), path: "/model/preset".into(), input }
}

fn run_form(plan: &Plan, index: usize) -> RunForm {
    let (run, path) = (&plan.runs[index], format!("/runs/{index}"));
    let switch = |algorithm: &&Algorithm| {
        let mut fresh = json!({ "algorithm": algorithm.key });
        let edits = if algorithm.goal == plan.goal {
            let kept = ["behavior", "features"].into_iter().filter(|_| plan.goal == Goal::Evaluate);
            let old = &plan.document.tree["runs"][index];
            kept.filter(|key| !old[key].is_null()).for_each(|key| fresh[key] = old[key].clone());
            vec![Edit::set(&path, fresh)]
        } else {
            // Steps mean something else to the other kind, and the two cannot share a plot.
            let stale = ["/steps", "/trials", "/view"].map(Edit::remove);
            [Edit::set("/runs", json!([fresh]))].into_iter().chain(stale).collect()
        };
        Pick { name: algorithm.name.into(), edits }
    };
    let selected = ALGORITHMS.iter().position(|algorithm| algorithm.key == run.algorithm.key).unwrap_or(0);
    let input = Input::Pick { options: ALGORITHMS.iter().map(switch).collect(), selected };
    RunForm {
        label: run.label.clone(),
        colors: (Theme::LIGHT.learner(index).css(), Theme::DARK.learner(index).css()),
        algorithm: Control {
            label: Label::new("algorithm", "Algorithm", ""),
            path: format!("{path}/algorithm"),
            input,
        },
        controls: run.controls.clone(),
        remove: (plan.runs.len() > 1).then(|| Edit::remove(&path)).into_iter().collect(),
    }
}
