//! The learners that the papers compare against, and sweeps.

use crate::learn::evaluation::Evaluator;
use crate::run::Collector;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::tests::support::*;

#[test]
fn expected_updates_give_the_textbooks_baird() {
    let runs = json!([
        { "algorithm": "td", "step": 0.01, "expected": true },
        { "algorithm": "tdc", "alpha": 0.005, "beta": 0.05, "expected": true },
    ]);
    let runs =
        run(&json!({ "model": { "preset": "baird", "gamma": 0.99 }, "runs": runs, "steps": 1000 }));
    let mean = |curve: &str| last(&runs[1]["curves"][curve]["mean"]);
    assert_close(
        &[last(&runs[0]["weights"]) - 335.0012, mean("error") - 1.9355],
        &[0.0; 2],
        5e-5,
    );
    assert_close(&[(2.0 * mean("mspbe")).sqrt()], &[0.00738], 5e-6);
}

#[test]
fn gradient_methods_stay_bounded_on_baird() {
    let runs = [
        ("tdc", "paper"),
        ("tdc", "textbook"),
        ("gtd2", ""),
        ("tdrc", ""),
    ]
    .map(|(algorithm, rho)| {
        if rho.is_empty() {
            json!({ "algorithm": algorithm })
        } else {
            json!({ "algorithm": algorithm, "rho": rho })
        }
    });
    for run in run(&json!({ "model": { "preset": "baird" }, "runs": runs, "trials": 30 }))
        .as_array()
        .unwrap()
    {
        assert_eq!(run["diverged"], 0);
        assert!(
            at(run, "error", "median", 1e5) < 0.1 * at(run, "error", "median", 1.0),
            "{}",
            run["label"]
        );
    }
}

/// θ with Φᵀ D (I − γλP)⁻¹ (r + γPΦθ − Φθ) = 0, by dense algebra. λ = 1 is Monte Carlo's.
fn traced_point(evaluator: &Evaluator, lambda: f64) -> Vec<f64> {
    let task = &evaluator.task;
    let (phi, p) = (
        task.features.table.to_dense(),
        task.chain.p.to_dense() * task.chain.gamma,
    );
    let identity = nalgebra::DMatrix::identity(p.nrows(), p.nrows());
    let weighted =
        phi.transpose() * nalgebra::DMatrix::from_diagonal(&task.distribution.clone().into());
    let left = weighted * (&identity - &p * lambda).try_inverse().unwrap();
    let target = &left * nalgebra::DVector::from(task.chain.reward.clone());
    (left * (identity - p) * phi)
        .lu()
        .solve(&target)
        .unwrap()
        .as_slice()
        .to_vec()
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn each_learner_reaches_its_own_fixed_point(seed in 0..1000u64, states in 4..7usize, off_policy: bool) {
        let behavior = if off_policy { json!({ "epsilon_greedy": 0.9 }) } else { Value::Null };
        let model = merged(&random_model(seed, states), &json!({ "gamma": 0.6, "features": { "fourier": 2 }, "behavior": behavior }));
        let tail = |rule: Value| merged(&rule, &json!({ "average": "tail" }));
        for (rule, lambda) in [
            (tail(json!({ "algorithm": "gtd2", "alpha": 0.01, "beta": 0.02 })), 0.0),
            (tail(json!({ "algorithm": "tdrc", "alpha": 0.01, "beta": 0.02 })), 0.0),
            (tail(json!({ "algorithm": "tdc", "alpha": 0.01, "beta": 0.02, "rho": "textbook" })), 0.0),
            (json!({ "algorithm": "td", "step": 0.2, "schedule": "harmonic", "offset": 200 }), 0.0),
            (tail(json!({ "algorithm": "td", "step": 0.3, "schedule": "power" })), 0.0),
            (json!({ "algorithm": "lstd" }), 0.0),
            (tail(json!({ "algorithm": "td", "step": 0.002, "trace": 0.7 })), 0.7),
            (tail(json!({ "algorithm": "monte-carlo", "step": 0.002 })), 1.0),
            (tail(json!({ "algorithm": "monte-carlo", "step": 0.002, "sampling": "iid" })), 1.0),
        ] {
            let plan = plan(&json!({ "model": model, "runs": [rule], "steps": 200_000, "trials": 8, "theory": false }));
            let evaluator = evaluator(&plan, 0);
            assert_close(&evaluator.limit[..2], &traced_point(&evaluator, lambda), 1e-9);
            assert_close(&Collector::complete(plan).frames[0].last().unwrap().estimate.weights, &evaluator.limit, 0.01);
        }
    }
}

#[test]
fn steps_decay_as_their_formulas_say() {
    let model = json!({ "gamma": 0, "transitions": [["a", "go", "a", 1, 1]] });
    let runs = json!([
        { "algorithm": "td", "step": 0.1, "schedule": "harmonic", "offset": 5 },
        { "algorithm": "td", "step": 0.1, "schedule": "power", "exponent": 0.75 },
    ]);
    let runs = run(&json!({ "model": model, "runs": runs, "steps": 600, "trials": 1 }));
    let left = |step: fn(f64) -> f64| (0..600).map(|t| 1.0 - step(f64::from(t))).product::<f64>();
    let expected = [
        left(|t| 0.1 * 5.0 / (5.0 + t)),
        left(|t| 0.1 / (t + 1.0).powf(0.75)),
    ];
    assert_close(
        &[0, 1].map(|run| at(&runs[run], "error", "mean", 600.0)),
        &expected,
        1e-12,
    );
}

#[test]
fn a_sweeps_cell_is_the_experiment_at_that_setting() {
    let runs = json!([{ "algorithm": "td" }, { "algorithm": "tdc" }]);
    let experiment =
        json!({ "model": { "preset": "baird" }, "runs": runs, "steps": 3000, "trials": 10 });
    let axes = json!({ "x": { "parameter": "step", "from": 0.001, "to": 0.1, "points": 3 }, "y": { "parameter": "model.gamma", "from": 0.5, "to": 1, "points": 3 } });
    let sweep = &results(&Collector::complete(plan(&merged(
        &experiment,
        &json!({ "sweep": axes }),
    ))))["sweep"];
    assert_eq!(
        (&sweep["x"]["values"], &sweep["y"]["values"]),
        (&json!([0.001, 0.01, 0.1]), &json!([0.5, 0.75, 1.0]))
    );

    let runs =
        json!([{ "algorithm": "td", "step": 0.001 }, { "algorithm": "tdc", "alpha": 0.001 }]);
    let alone = run(&merged(
        &experiment,
        &json!({ "model": { "preset": "baird", "gamma": 0.75 }, "runs": runs }),
    ));
    for index in 0..2 {
        let (cell, curve) = (
            &sweep["runs"][index]["curves"]["error"],
            numbers(&alone[index]["curves"]["error"]["mean"]),
        );
        let steps = numbers(&alone[index]["steps"]);
        let area: f64 = (1..steps.len())
            .map(|i| (steps[i] - steps[i - 1]) * (curve[i] + curve[i - 1]) / 2.0)
            .sum();
        assert_eq!(cell["final"]["mean"][3], curve[curve.len() - 1]);
        assert_close(
            &[cell["area"]["mean"][3].as_f64().unwrap()],
            &[(curve[0] + area) / 3000.0],
            1e-12,
        );
    }
    assert!(
        sweep["refused"][5].is_null() && sweep["refused"][6].as_str().unwrap().contains("never")
    );
}
