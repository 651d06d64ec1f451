//! The learners of a value, against independent transcriptions of their updates.

mod contracts;
mod large_models;
mod transcribed;

use crate::random;
use crate::run::{Collector, ResultBatch, TrialPartition};
use nalgebra::DVector;
use proptest::prelude::*;
use serde_json::{Value, json};
pub(crate) use transcribed::transcription;

use crate::tests::support::*;

const SAMPLINGS: [&str; 3] = ["iid", "trajectory", "uniform"];

/// One setting for each of the engine's representations of features.
fn feature_settings(states: usize) -> [Value; 7] {
    let band = |state: usize, width: usize| {
        let columns = state..state + width;
        (0..20)
            .map(|j| if columns.contains(&j) { 0.5 } else { 0.0 })
            .collect()
    };
    [
        json!({}),
        json!({ "features": { "groups": 2 } }),
        json!({ "features": table(states, |s| band(s, 1 + s % 2)) }),
        json!({ "features": table(states, |s| band(s, 3)) }),
        json!({ "features": { "random": 5 } }),
        json!({ "features": { "random": 3 }, "square_features": { "fourier": 6 } }),
        json!({ "features": table(states, |s| band(s, 3)), "square_features": "tabular" }),
    ]
}

/// A random off-policy model, once with each setting of features.
fn off_policy_models(seed: u64, states: usize) -> [Value; 7] {
    let behavior = json!({ "behavior": { "epsilon_greedy": 0.8 } });
    let model = merged(&random_model(seed, states), &behavior);
    feature_settings(states).map(|features| merged(&model, &features))
}

/// Holds one trial of `rule` to its transcription, at every checkpoint and with each kind of averaging.
fn assert_follows_transcription(model: &Value, rule: &Value, steps: usize, seed: u64) {
    let averages = ["none", "all", "tail"];
    let runs = averages.map(|average| merged(rule, &json!({ "average": average })));
    let plan =
        plan(&json!({ "model": model, "runs": runs, "steps": steps, "trials": 1, "seed": seed }));
    let evaluator = evaluator(&plan, 0);
    let draws = evaluator.task.sampler.draws(random::stream(seed, 0));
    let outcomes: Vec<usize> = draws.take(steps).collect();
    let iterates = transcription(&evaluator.task, rule, &evaluator.initial, &outcomes);
    for frame in Collector::complete(plan).frames.iter().flatten() {
        let step = frame.step as usize;
        let skipped = match averages[frame.run] {
            "none" => step - 1,
            "all" => 0,
            _ => step / 2,
        };
        let window = &iterates[skipped..step];
        let mean = window.iter().sum::<DVector<f64>>() / window.len() as f64;
        assert_close(&frame.estimate.weights, mean.as_slice(), 1e-9);
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn every_fast_path_is_the_plain_update(seed in 0..1000u64, states in 3..7usize, steps in 1..1500usize, sampling in 0..3usize) {
        let rules = [
            json!({ "algorithm": "td", "step": 0.05 }),
            json!({ "algorithm": "tdc", "alpha": 0.05, "beta": 0.02 }),
            json!({ "algorithm": "tdc", "alpha": 0.05, "beta": 0.02, "rho": "textbook" }),
            json!({ "algorithm": "gtd2", "alpha": 0.05, "beta": 0.02 }),
            json!({ "algorithm": "tdrc", "alpha": 0.05, "beta": 0.02, "regularization": 1.5 }),
            json!({ "algorithm": "tdrc", "alpha": 0.05, "beta": 0.1, "regularization": 8 }),
            json!({ "algorithm": "mv-td", "step": 0.05 }),
            json!({ "algorithm": "mv-td", "step": 0.1, "regularization": 0.9 }),
            json!({ "algorithm": "mv-td", "step": 0.1, "regularization": 10 }),
            json!({ "algorithm": "mv-td", "step": 0.1, "regularization": 12 }),
            json!({ "algorithm": "mv-td", "step": 0.2, "radius": 0.3 }),
            json!({ "algorithm": "mv-td", "step": 0.2, "radius": 0.3, "regularization": 0.1, "initial": "solution" }),
        ];
        let sampling = json!({ "sampling": SAMPLINGS[sampling] });
        for model in off_policy_models(seed, states) {
            for rule in &rules {
                assert_follows_transcription(&model, &merged(rule, &sampling), steps, seed);
            }
        }
    }

    #[test]
    fn td_with_a_trace_is_the_plain_update(seed in 0..1000u64, states in 3..7usize, steps in 1..1500usize) {
        for model in off_policy_models(seed, states) {
            for trace in [0.3, 1.0] {
                let rule = json!({ "algorithm": "td", "step": 0.02, "trace": trace });
                assert_follows_transcription(&model, &rule, steps, seed);
            }
        }
    }

    #[test]
    fn samples_follow_the_long_run_distribution(seed: u64, states in 1..6usize) {
        let start: Value = (0..states).map(|s| (s.to_string(), json!(1.0 / states as f64))).collect();
        let model = merged(&random_model(seed, states), &json!({ "start": start, "policy": { "epsilon_greedy": 0.5 } }));
        for sampling in SAMPLINGS {
            let plan = plan(&json!({ "model": model, "runs": [{ "algorithm": "td", "sampling": sampling }] }));
            let task = &evaluator(&plan, 0).task;
            let mut shares = vec![0.0; task.samples.len()];
            let draws = 400_000;
            for outcome in task.sampler.draws(random::stream(seed, 0)).take(draws) {
                shares[outcome] += 1.0 / draws as f64;
            }
            assert_close(&shares, &task.chances(), 0.004);
        }
    }
}

#[test]
fn results_do_not_depend_on_workers_or_slices() {
    let evaluators = json!([
        { "algorithm": "td", "average": "tail", "sampling": "trajectory" },
        { "algorithm": "mv-td", "average": "all", "regularization": 0.1, "radius": 3 },
    ]);
    let actors = json!([{ "algorithm": "actor-critic", "lambda": 1 }, { "algorithm": "actor-critic", "recipe": "paper" }]);
    for (runs, steps) in [(evaluators, 20_000), (actors, 30)] {
        let plan = plan(
            &json!({ "model": { "preset": "machine" }, "runs": runs, "steps": steps, "trials": 37 }),
        );
        let whole = results(&Collector::complete(plan.clone()));
        for (workers, slice) in [(2, 1e3), (7, 3e5), (200, 1e9)] {
            let mut collector = Collector::new(plan.clone());
            for index in (0..workers).rev() {
                let mut partition = TrialPartition::new(plan.clone(), index, workers);
                while !partition.is_done() {
                    collector.absorb(ResultBatch {
                        records: partition.advance(slice),
                        cells: Vec::new(),
                    });
                }
            }
            assert_eq!(results(&collector), whole);
        }
    }
}

#[test]
fn a_trial_sees_the_same_draws_in_every_run_and_ensemble() {
    let experiment = |trials: usize| {
        let runs = json!([{ "algorithm": "td" }, { "algorithm": "mv-td" }]);
        run(
            &json!({ "model": { "preset": "garnet" }, "runs": runs, "steps": 1000, "trials": trials }),
        )
    };
    let few = experiment(3);
    let many = experiment(40);
    let finals = |run: &Value| numbers(&run["curves"]["error"]["final"]);
    assert_eq!(finals(&few[0]), finals(&many[0])[..3]);
    assert_close(&finals(&many[1]), &finals(&many[0]), 1e-12);
}

#[test]
fn mv_td_learns_the_variance_down_to_the_floor() {
    let runs = json!([
        { "algorithm": "mv-td", "step": 0.02, "average": "tail" },
        { "algorithm": "mv-td", "step": 0.02, "average": "tail", "square_features": "tabular" },
    ]);
    let runs = run(
        &json!({ "model": { "preset": "boyan" }, "runs": runs, "steps": 1_000_000, "trials": 8 }),
    );
    let curve = |run: usize| &runs[run]["curves"]["variance_error"];
    assert_close(
        &[last(&curve(0)["mean"])],
        &[curve(0)["floor"].as_f64().unwrap()],
        0.02,
    );
    assert!(curve(0)["floor"].as_f64().unwrap() > 5.0);
    assert!(curve(1)["floor"].as_f64().unwrap() < 1e-9);
    assert_close(
        &[last(&runs[1]["curves"]["return_variance"]["mean"])],
        &[7.5556640625],
        0.02,
    );
}

#[test]
fn theory_settings_are_the_theorems() {
    let model = json!({ "gamma": 0.5, "transitions": [["a", "go", "a", 1, 0.5]] });
    let runs = json!([
        { "algorithm": "mv-td", "step": "theory", "radius": "theory" },
        { "algorithm": "mv-td", "step": "theory", "regularization": "theory" },
    ]);
    let plan = plan(&json!({ "model": model, "runs": runs, "steps": 200 }));
    let rule = |run| mv_td(&plan, run);
    // M = [[1/2, 0], [−1/2, 3/4]], ξ = (1/2, 1/4) and c = 4.25 + 1.
    let mu = 0.625 - 0.125f64.hypot(0.25);
    let c = 5.25;
    assert_close(
        &[rule(0).step, rule(0).radius.unwrap()],
        &[mu / c, 1.1 * 0.5f64.hypot(0.25) / mu],
        1e-12,
    );
    let regularized_c = 0.01 + 0.2 * (2.25 + 1.5625 + 0.25f64).sqrt() + c;
    assert_close(
        &[rule(1).regularization, rule(1).step],
        &[0.1, 0.1 / regularized_c],
        1e-12,
    );
}

#[test]
fn overflow_is_a_result() {
    let runs = json!([{ "algorithm": "td", "step": 1, "average": "tail" }, { "algorithm": "td", "sampling": "iid" }]);
    let runs = run(&json!({ "model": { "preset": "theta-2theta" }, "runs": runs, "trials": 5 }));
    assert_eq!(runs[0]["diverged"], 5);
    assert_eq!(runs[1]["diverged"], 0);
    assert_eq!(
        runs[0]["curves"]["error"]["final"],
        json!([null, null, null, null, null])
    );
}
