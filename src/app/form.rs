//! The form: every control of an experiment, with the edits that each one makes.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use crate::experiment::presets::PRESETS;
use crate::experiment::{Tab, starter};
use crate::input::{Control, Edit, Input, Label, Pick, Remedy, limits};
use crate::learn::{ALGORITHMS, Algorithm, Goal};
use crate::mdp::Policy;
use crate::plot::Theme;
use crate::run::{Advice, Plan, advice};
use crate::text::plural;

/// What means something else, or nothing, to the other kind of learner.
const OF_ONE_GOAL: [&str; 6] = ["/steps", "/trials", "/view", "/sweep", "/try", "/lesson"];

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Form {
    pub title: String,
    pub about: String,
    /// Which published variant a preset is.
    pub source: String,
    /// What the user should know about these runs.
    pub notes: Vec<String>,
    /// What would mend those things.
    pub offers: Vec<Remedy>,
    pub model: Vec<Control>,
    pub runs: Vec<RunForm>,
    /// Adds a learner, while there is room for one.
    pub add: Vec<Edit>,
    pub settings: Vec<Control>,
    /// The title and the notes.
    pub author: Vec<Control>,
    pub view: Vec<Control>,
    /// By axis.
    pub sweep: Vec<Vec<Control>>,
    /// Sweeps the actor's risk aversion or its limit. Empty where that is under way, or there is no actor.
    pub sweep_risk: Vec<Edit>,
    pub tries: Vec<Remedy>,
    pub lesson: String,
    /// The tabs that students see, each with its name, and the one that is open.
    pub tabs: Vec<(Tab, &'static str)>,
    pub tab: Tab,
    /// What students do not see, by key.
    pub hidden: Vec<String>,
    /// What the author can hide, in named groups.
    pub switches: Vec<(&'static str, Vec<Switch>)>,
    pub concealed: bool,
    pub starts_paused: bool,
    pub improves: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Switch {
    pub name: String,
    pub on: bool,
    /// Flips it.
    pub edits: Vec<Edit>,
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
        let (preset, mdp, runs) = (
            plan.model.preset,
            &plan.model.mdp,
            &plan.document.tree["runs"],
        );
        let size = format!(
            "{}, {}.",
            plural(mdp.states.len(), "state"),
            plural(mdp.outcomes.len(), "transition")
        );
        // A preset's words about what to watch hold only for the learners that it opens with.
        let algorithms = |runs: &Value| {
            runs.as_array().map(|runs| {
                runs.iter()
                    .map(|run| run["algorithm"].clone())
                    .collect::<Vec<_>>()
            })
        };
        let opening =
            preset.filter(|preset| algorithms(&preset.opening()["runs"]) == algorithms(runs));
        let (notes, offers) = notes_and_offers(plan);
        let (count, view) = (plan.runs.len(), &plan.view);
        let tabs = Tab::all(plan.goal).filter(|tab| view.hidden.iter().all(|key| key != tab.0));
        let add =
            (count < limits::RUNS).then(|| Edit::set(format!("/runs/{count}"), another(plan)));
        Self {
            title: plan
                .title
                .clone()
                .unwrap_or_else(|| preset.map_or("Your model", |preset| preset.name).into()),
            about: plan
                .notes
                .clone()
                .or(opening.map(|preset| preset.about.into()))
                .unwrap_or(size),
            source: preset.map_or("", |preset| preset.source).into(),
            model: visible(
                plan,
                &[&[preset_control(plan)], &plan.model.controls[..]].concat(),
            ),
            runs: (0..count).map(|index| run_form(plan, index)).collect(),
            add: add.into_iter().collect(),
            settings: visible(plan, &plan.controls),
            author: plan
                .controls
                .iter()
                .filter(|control| is_authors(control))
                .cloned()
                .collect(),
            view: plan.view_controls.clone(),
            sweep: plan.sweep_controls.clone(),
            sweep_risk: sweep_risk(plan).into_iter().collect(),
            tries: plan.tries.clone(),
            lesson: plan.document.tree["lesson"]
                .as_str()
                .unwrap_or_default()
                .into(),
            tabs: tabs.map(|(_, name, tab)| (tab, name)).collect(),
            tab: view.tab,
            hidden: view.hidden.clone(),
            switches: switches(plan),
            concealed: view.concealed,
            starts_paused: view.paused,
            improves: plan.goal == Goal::Improve,
            notes,
            offers,
        }
    }
}

/// Every run's advice, once each. What does not hold for all says which runs it holds for.
fn notes_and_offers(plan: &Plan) -> (Vec<String>, Vec<Remedy>) {
    let mut labels_by_text = IndexMap::<String, Vec<&str>>::new();
    let mut offers = Vec::new();
    for (index, run) in plan.runs.iter().enumerate() {
        for Advice { text, remedy } in advice(plan, index) {
            labels_by_text.entry(text).or_default().push(&run.label);
            offers.extend(remedy.filter(|remedy| !offers.contains(remedy)));
        }
    }
    let note = |(text, labels): (String, Vec<&str>)| {
        if labels.len() == plan.runs.len() {
            text
        } else {
            format!("{text} ({})", labels.join("; "))
        }
    };
    (labels_by_text.into_iter().map(note).collect(), offers)
}

/// The first algorithm of this kind that is not yet in use, or else a copy of the last run.
fn another(plan: &Plan) -> Value {
    let is_new = |algorithm: &&&Algorithm| {
        algorithm.goal == plan.goal
            && plan
                .runs
                .iter()
                .all(|run| run.algorithm.key != algorithm.key)
    };
    let copy = || plan.document.tree["runs"][plan.runs.len() - 1].clone();
    let Some(algorithm) = ALGORITHMS.iter().find(is_new) else {
        return copy();
    };
    let mut run = json!({ "algorithm": algorithm.key });
    // Uniform sampling is there to reach every state, which the new learner needs as much.
    if plan.document.tree["runs"][plan.runs.len() - 1]["sampling"] == "uniform" {
        run["sampling"] = "uniform".into();
    }
    run
}

fn preset_control(plan: &Plan) -> Control {
    let (mut options, mut selected) = (Vec::new(), None);
    // What an author has hidden stays hidden on another model.
    let kept = ["concealed", "hide"].map(|key| {
        Edit::set(
            format!("/view/{key}"),
            plan.document.tree["view"][key].clone(),
        )
    });
    let given = &plan.document.tree["model"];
    for preset in PRESETS {
        for (index, (name, opening)) in preset.openings().into_iter().enumerate() {
            let is_it = opening["model"]
                .as_object()
                .is_some_and(|keys| keys.iter().all(|(key, value)| given[key] == *value));
            if plan.model.preset.is_some_and(|own| own.key == preset.key) && (index == 0 || is_it) {
                selected = Some(options.len());
            }
            options.push(Pick {
                name: name.into(),
                edits: [&[Edit::set("", opening)], &kept[..]].concat(),
            });
        }
    }
    options.extend(selected.is_none().then(|| Pick {
        name: "Your model".into(),
        edits: Vec::new(),
    }));
    let input = Input::Pick {
        selected: selected.unwrap_or(options.len() - 1),
        options,
    };
    Control {
        label: Label::new("preset", "Preset", ""),
        path: "/model/preset".into(),
        input,
    }
}

fn is_authors(control: &Control) -> bool {
    matches!(control.label.key, "title" | "notes")
}

fn visible(plan: &Plan, controls: &[Control]) -> Vec<Control> {
    let is_hidden = |control: &Control| {
        plan.view.hidden.iter().any(|key| {
            key == if control.label.folded {
                "more"
            } else {
                control.label.key
            }
        })
    };
    controls
        .iter()
        .filter(|control| !is_hidden(control) && !is_authors(control))
        .cloned()
        .collect()
}

fn switches(plan: &Plan) -> Vec<(&'static str, Vec<Switch>)> {
    let hidden = &plan.view.hidden;
    let switch = |(key, name): (&str, &str)| {
        let on = hidden.iter().all(|other| other != key);
        let keys: Vec<&str> = hidden
            .iter()
            .map(String::as_str)
            .filter(|&other| other != key)
            .chain(on.then_some(key))
            .collect();
        Switch {
            name: name.into(),
            on,
            edits: vec![Edit::set(
                "/view/hide",
                Some(keys).filter(|keys| !keys.is_empty()),
            )],
        }
    };
    let mut panels = vec![
        ("graph", "Graph"),
        ("plot", "Plot"),
        ("transport", "Playback"),
    ];
    panels.extend(Tab::all(plan.goal).map(|(key, name, _)| (key, name)));
    let mut controls = vec![
        ("model", "All of Model"),
        ("learners", "All of Learners"),
        ("run", "All of Run"),
        ("more", "Those under More"),
        ("preset", "Preset"),
        ("algorithm", "Choice of learners"),
    ];
    for control in plan
        .model
        .controls
        .iter()
        .chain(plan.runs.iter().flat_map(|run| &run.controls))
        .chain(&plan.controls)
    {
        let Label {
            key, name, folded, ..
        } = control.label;
        controls.extend(
            (!folded && !key.is_empty() && controls.iter().all(|other| other.0 != key))
                .then_some((key, if key == "alpha" { "Step size α" } else { name })),
        );
    }
    [("Panels", panels), ("Controls", controls)]
        .map(|(name, keys)| (name, keys.into_iter().map(switch).collect()))
        .into()
}

fn sweep_risk(plan: &Plan) -> Option<Edit> {
    let is_risk = |key: &str| matches!(key, "lambda" | "max_variance");
    let key = plan.runs[plan.view.run]
        .controls
        .iter()
        .map(|control| control.label.key)
        .find(|key| is_risk(key))?;
    let is_swept = plan
        .sweep
        .as_ref()
        .is_some_and(|sweep| is_risk(&sweep.axes[0].key));
    (!is_swept).then(|| Edit::set("/sweep", json!({ "x": { "parameter": key, "points": 9 } })))
}

/// Makes `policy` the model's own, and sets the TD learners on it.
pub fn evaluating(plan: &Plan, policy: Vec<f64>) -> Vec<Edit> {
    let policy = Policy::from_chances(policy);
    let mut edits = vec![
        Edit::set("/model/policy", policy.to_table(&plan.model.mdp)),
        Edit::remove("/model/behavior"),
    ];
    edits.extend(OF_ONE_GOAL.map(Edit::remove));
    edits.extend(
        starter::Starter::new(&plan.model, &policy).edits(&[("mv-td", "tail"), ("td", "none")]),
    );
    edits
}

fn run_form(plan: &Plan, index: usize) -> RunForm {
    let (run, path) = (&plan.runs[index], format!("/runs/{index}"));
    let switch = |algorithm: &&Algorithm| {
        let mut fresh = json!({ "algorithm": algorithm.key });
        let edits = if algorithm.goal == plan.goal {
            let kept = ["behavior", "features", "sampling"]
                .into_iter()
                .filter(|_| plan.goal == Goal::Evaluate);
            let old = &plan.document.tree["runs"][index];
            kept.filter(|key| !old[key].is_null())
                .for_each(|key| fresh[key] = old[key].clone());
            vec![Edit::set(&path, fresh)]
        } else {
            let stale = OF_ONE_GOAL.map(Edit::remove);
            [Edit::set("/runs", json!([fresh]))]
                .into_iter()
                .chain(stale)
                .collect()
        };
        Pick {
            name: algorithm.name.into(),
            edits,
        }
    };
    let selected = ALGORITHMS
        .iter()
        .position(|algorithm| algorithm.key == run.algorithm.key)
        .unwrap_or(0);
    let input = Input::Pick {
        options: ALGORITHMS.iter().map(switch).collect(),
        selected,
    };
    RunForm {
        label: run.label.clone(),
        colors: (
            Theme::LIGHT.learner(index).css(),
            Theme::DARK.learner(index).css(),
        ),
        algorithm: Control {
            label: Label::new("algorithm", "Algorithm", ""),
            path: format!("{path}/algorithm"),
            input,
        },
        controls: visible(plan, &run.controls),
        remove: (plan.runs.len() > 1)
            .then(|| Edit::remove(&path))
            .into_iter()
            .collect(),
    }
}
