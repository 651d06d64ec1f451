use crate::experiment::Document;
use crate::run::Plan;
use serde_json::{Value, json};

use crate::tests::support::*;

#[track_caller]
fn assert_refused(experiment: &Value, words: &[&str]) {
    let Err(error) =
        Document::read(&experiment.to_string()).and_then(|document| Plan::new(&document))
    else {
        panic!("accepted: {experiment}");
    };
    assert!(
        words.iter().all(|word| error.to_string().contains(word)),
        "{error}"
    );
}

fn experiment() -> Value {
    let rows = json!([
        ["a", "go", "b", 1, 1],
        ["a", "stay", "a", 1, 0.5],
        ["b", "go", "a", 1, 0]
    ]);
    json!({ "model": { "gamma": 0.9, "transitions": rows }, "runs": [{ "algorithm": "td" }] })
}

#[test]
fn bad_models_are_refused_by_place_and_cause() {
    let pair =
        |p: f64, q: f64| json!({ "transitions": [["a", "go", "a", p, 1], ["a", "go", "b", q, 0]] });
    for (keys, words) in [
        (
            pair(0.9, 0.9),
            &["model.transitions", "1.8", "\"a\"", "\"go\""][..],
        ),
        (pair(0.5, 0.500002), &["1.000002"]),
        (
            pair(0.5, -0.5),
            &["model.transitions[1]", "-0.5 is negative"],
        ),
        (
            json!({ "transitions": [["a", "go", "a", "half", 1]] }),
            &["model.transitions[0][3]", "half"],
        ),
        (
            json!({ "transitions": [["a", "go", "a", 1]] }),
            &["model.transitions[0]", "reward"],
        ),
        (
            json!({ "transitions": [["a", "go", "a", 1, 1e200]] }),
            &["reward", "limit"],
        ),
        (
            json!({ "transitions": [["a", "go", "a", 1, 0]] }),
            &["every state is an end state"],
        ),
        (json!({ "transitions": [] }), &["no rows"]),
        (
            json!({ "gama": 1 }),
            &["model", "unknown key \"gama\"", "did you mean \"gamma\""],
        ),
        (json!({ "gamma": null }), &["\"gamma\" is missing"]),
        (json!({ "gamma": 1.5 }), &["model.gamma", "1.5"]),
        (json!({ "gamma": 1 }), &["model.gamma", "\"a\"", "never"]),
        (json!({ "preset": "baird" }), &["not both"]),
        (
            json!({ "states": ["a"] }),
            &["model.transitions[0]", "unknown state \"b\""],
        ),
        (
            json!({ "states": ["a", "b", "a"] }),
            &["model.states[2]", "twice"],
        ),
        (
            json!({ "start": "c" }),
            &["model.start", "unknown state \"c\""],
        ),
        (
            json!({ "states": ["a", "b", "c"], "start": "c" }),
            &["model.start", "end state"],
        ),
        (
            json!({ "policy": { "table": { "a": { "og": 1 } } } }),
            &["model.policy.table.a", "unknown action \"og\""],
        ),
        (
            json!({ "policy": { "table": { "b": { "go": 1 } } } }),
            &["\"a\" has no row"],
        ),
        (
            json!({ "behavior": { "table": { "a": { "go": 1 } } } }),
            &["model.behavior", "\"stay\"", "\"a\""],
        ),
        (
            json!({ "features": { "table": { "a": [1, 2], "b": [1] } } }),
            &["model.features.table.b", "1 feature"],
        ),
        (
            json!({ "features": { "table": { "a": [0], "b": [0] } } }),
            &["every feature is zero"],
        ),
        (
            json!({ "features": { "random": 257 } }),
            &["model.features.random", "256"],
        ),
        (json!({ "features": { "groups": 3 } }), &["3 groups"]),
    ] {
        assert_refused(
            &merged(
                &experiment(),
                &json!({ "model": merged(&experiment()["model"], &keys) }),
            ),
            words,
        );
    }
}

#[test]
fn bad_experiments_are_refused_by_place_and_cause() {
    let chain = |states: usize| {
        (0..states)
            .map(|s| json!([s, "go", (s + 1) % states, 1, 1]))
            .collect::<Vec<_>>()
    };
    let one = |run: Value| json!({ "runs": [run] });
    for (keys, words) in [
        (
            json!({ "version": 2, "novelty": 1 }),
            &["version", "format version 1"][..],
        ),
        (json!({ "step": 1 }), &["unknown key \"step\"", "\"steps\""]),
        (json!({ "steps": 2e9 }), &["steps", "1,000,000,000"]),
        (json!({ "trials": 10_001 }), &["trials", "10,000"]),
        (json!({ "trials": 2.5 }), &["trials", "whole number"]),
        (json!({ "seed": 1u64 << 53 }), &["seed", "limit"]),
        (json!({ "runs": [] }), &["runs", "none"]),
        (
            json!({ "runs": vec![json!({ "algorithm": "td" }); 17] }),
            &["17 runs", "16"],
        ),
        (
            json!({ "runs": [{ "algorithm": "td" }, { "algorithm": "actor-critic" }] }),
            &["runs[1]", "own kind"],
        ),
        (
            one(json!({ "algorithm": "tdd" })),
            &["runs[0].algorithm", "\"tdd\""],
        ),
        (
            one(json!({ "algorithm": "td", "alpha": 0.1 })),
            &["runs[0]", "unknown key \"alpha\""],
        ),
        (
            one(json!({ "algorithm": "td", "step": -1 })),
            &["runs[0].step", "-1"],
        ),
        (
            one(json!({ "algorithm": "td", "initial": [1] })),
            &["runs[0].initial", "need 2"],
        ),
        (
            one(json!({ "algorithm": "mv-td", "step": "theory" })),
            &["runs[0].step", "μ > 0", "scale rewards", "regularise"],
        ),
        (
            one(json!({ "algorithm": "actor-critic", "lambda": 1, "max_variance": 1 })),
            &["not both"],
        ),
        (
            one(json!({ "algorithm": "actor-critic", "batch": 1e6 })),
            &["runs[0]", "samples a trial"],
        ),
        (
            json!({ "model": { "preset": "baird", "gamma": 0.999999 }, "runs": [{ "algorithm": "monte-carlo", "sampling": "iid" }] }),
            &["runs[0]", "rolls out"],
        ),
        (
            json!({ "model": { "preset": "bard" } }),
            &["model.preset", "did you mean \"baird\""],
        ),
        (
            json!({ "model": { "preset": { "garnet": { "states": 2000, "actions": 1000 } } } }),
            &["transitions", "500,000"],
        ),
        (
            json!({ "model": { "gamma": 0.5, "transitions": chain(2001) } }),
            &["2,001 states", "2,000"],
        ),
        (
            json!({ "model": { "gamma": 0.5, "transitions": chain(2000) }, "trials": 10_000, "runs": [{ "algorithm": "mv-td", "average": "tail" }] }),
            &["trials", "memory"],
        ),
        (
            json!({ "model": case("two-closed-classes"), "runs": [{ "algorithm": "td", "sampling": "trajectory" }] }),
            &["runs[0].sampling", "closed classes"],
        ),
    ] {
        assert_refused(&merged(&experiment(), &keys), words);
    }
}

#[test]
fn rounding_is_not_an_error() {
    let third = |reward: i32| json!(["a", "go", "a", 0.333333, reward]);
    let solved = solve(&json!({ "gamma": 0.5, "transitions": [third(0), third(1), third(2)] }));
    assert_close(&numbers(&solved["value"]), &[2.0], 1e-14);
}

#[test]
fn each_remedy_mends_its_error() {
    let bad = document(&merged(
        &experiment(),
        &json!({ "runs": [{ "algorithm": "mv-td", "step": "theory" }] }),
    ));
    let remedies = Plan::new(&bad).err().unwrap().remedies;
    assert_eq!(remedies.len(), 2);
    for remedy in remedies {
        let mut mended = bad.clone();
        remedy
            .edits
            .iter()
            .for_each(|edit| mended.edit(edit).unwrap());
        assert!(Plan::new(&mended).is_ok(), "{}", remedy.label);
    }
}
