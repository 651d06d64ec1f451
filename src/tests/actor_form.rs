//! An actor's controls: their groups, which are shown, and which move together.

use serde_json::{Value, json};

use crate::app::Form;
use crate::input::Edit;
use crate::learn::actor_critic::Objective;
use crate::tests::support::*;

fn experiment(runs: &[Value]) -> Value {
    let actor = json!({ "algorithm": "actor-critic" });
    let runs: Vec<Value> = runs.iter().map(|run| merged(&actor, run)).collect();
    json!({ "model": { "preset": "machine" }, "runs": runs })
}

/// A run's controls, as the page gets them.
fn controls(experiment: &Value, run: usize) -> Vec<Value> {
    let form = json!(Form::new(&plan(experiment)));
    form["runs"][run]["controls"].as_array().unwrap().clone()
}

fn control(experiment: &Value, run: usize, key: &str) -> Option<Value> {
    controls(experiment, run)
        .into_iter()
        .find(|control| control["label"]["key"] == key)
}

#[test]
fn the_folded_controls_come_in_four_groups() {
    let experiment = experiment(&[json!({ "lambda": 1, "features": { "groups": 2 } })]);
    let mut groups: Vec<Value> = controls(&experiment, 0)
        .iter()
        .map(|control| control["group"].clone())
        .collect();
    groups.dedup();
    assert_eq!(groups, ["", "Critic", "Gradient", "Step", "Search"]);
    for (key, group) in [
        ("lambda", ""),
        ("label", ""),
        ("features", "Critic"),
        ("perturbation", "Gradient"),
        ("clip", "Step"),
        ("output", "Search"),
    ] {
        assert_eq!(
            control(&experiment, 0, key).unwrap()["group"],
            group,
            "{key}"
        );
    }
}

#[test]
fn an_exact_critic_hides_the_sampled_ones_controls_but_takes_their_keys() {
    let run = json!({ "critic": "exact", "batch": 50, "features": { "groups": 2 } });
    let mut experiment = experiment(&[run]);
    experiment["sweep"] = json!({ "x": { "parameter": "batch" } });
    let of_critic: Vec<Value> = controls(&experiment, 0)
        .iter()
        .filter(|control| control["group"] == "Critic")
        .map(|control| control["label"]["key"].clone())
        .collect();
    assert_eq!(of_critic, ["critic"]);
}

#[test]
fn an_objective_moves_in_the_runs_that_are_compared_on_it() {
    let experiment = experiment(&[
        json!({ "lambda": 1 }),
        json!({ "lambda": 1, "recipe": "paper" }),
        json!({ "lambda": 2, "recipe": "paper" }),
        json!({ "max_variance": 1 }),
        json!({ "max_variance": 1, "features": { "groups": 2 } }),
    ]);
    let companions = |run, key| control(&experiment, run, key).unwrap()["companions"].take();
    assert_eq!(companions(0, "lambda"), json!(["/runs/1/lambda"]));
    assert_eq!(companions(1, "lambda"), json!(["/runs/0/lambda"]));
    assert_eq!(companions(2, "lambda"), json!([]));
    assert_eq!(
        companions(3, "max_variance"),
        json!(["/runs/4/max_variance"])
    );
    assert_eq!(companions(0, "step"), json!([]));
}

#[test]
fn copies_can_be_moved_apart() {
    let copy = json!({ "lambda": 1, "recipe": "practical", "label": "Copy" });
    let experiment = experiment(&[json!({ "lambda": 1 }), copy]);
    for run in 0..2 {
        assert_eq!(
            control(&experiment, run, "lambda").unwrap()["companions"],
            json!([])
        );
    }
}

#[test]
fn compared_runs_change_their_kind_of_objective_together() {
    let experiment = experiment(&[
        json!({ "lambda": 1 }),
        json!({ "lambda": 1, "recipe": "paper" }),
        json!({ "lambda": 2 }),
    ]);
    let limit = &control(&experiment, 1, "objective").unwrap()["input"]["options"][1];
    let mut document = document(&experiment);
    for edit in limit["edits"].as_array().unwrap() {
        let edit = Edit::set(edit["path"].as_str().unwrap(), edit["value"].clone());
        document.edit(&edit).unwrap();
    }
    let plan = plan(&document.tree);
    let [first, second, third] =
        [0, 1, 2].map(|run| plan.runs[run].learner.recipe().unwrap().objective);
    assert!(matches!(first, Objective::Limit(_)));
    assert_eq!([second, third], [first, Objective::Penalty(2.0)]);
}

#[test]
fn the_searchs_switches_show_only_where_they_act() {
    let shown = |run: Value| {
        let experiment = experiment(&[run]);
        ["refine", "restarts", "mixing"].map(|key| control(&experiment, 0, key).is_some())
    };
    assert_eq!(shown(json!({})), [false, false, false]);
    assert_eq!(shown(json!({ "lambda": 1 })), [true, true, false]);
    assert_eq!(
        shown(json!({ "lambda": 1, "credit": "start" })),
        [false, true, false]
    );
    assert_eq!(shown(json!({ "max_variance": 1 })), [true, true, true]);
}
