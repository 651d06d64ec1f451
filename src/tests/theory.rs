//! Predictions against simulations, and bounds against the exact error.

use crate::learn::Curve;
use crate::run::Kind;
use crate::run::Overlay;
use crate::run::overlays;
use crate::run::theorem_checks;
use crate::run::{Collector, Plan};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::tests::support::*;

/// The line for this theorem, or the prediction where `theorem` is empty.
fn find<'a>(overlays: &'a [Overlay], run: usize, curve: Curve, theorem: &str) -> Option<&'a [f64]> {
    let is_it = |overlay: &&Overlay| {
        overlay.run == run && overlay.curve == curve && overlay.theorem == theorem
    };
    overlays
        .iter()
        .find(is_it)
        .map(|overlay| &overlay.values[..])
}

/// Fails on a NaN or an infinity on either side, since a comparison with one says nothing of the bound.
#[track_caller]
fn assert_bounds(theorem: &str, bound: &[f64], error: &[f64]) {
    assert!(!bound.is_empty(), "Theorem {theorem} has no values");
    assert_eq!(bound.len(), error.len(), "Theorem {theorem}");
    for (bound, error) in bound.iter().zip(error) {
        assert!(
            bound.is_finite() && error.is_finite() && bound > error,
            "Theorem {theorem} gives {bound} for an error of {error}"
        );
    }
}

/// The last value of the first run's line for the squared error.
fn final_squared_error(lines: &[Overlay], theorem: &str) -> f64 {
    let values = find(lines, 0, Curve::SquaredError, theorem).unwrap();
    *values.last().unwrap()
}

fn one_state(gamma: f64, reward: f64, feature: f64) -> Value {
    json!({ "gamma": gamma, "transitions": [["a", "go", "a", 1, reward]], "features": { "table": { "a": [feature] } } })
}

proptest! {
    #![proptest_config(cases(3))]

    #[test]
    fn predictions_lie_within_sampling_error(seed in 0..1000u64, states in 3..7usize, width in 2..7usize) {
        let keys = json!({ "features": { "random": width }, "behavior": { "epsilon_greedy": 0.9 } });
        for rule in [
            json!({ "algorithm": "td", "step": 0.05 }),
            json!({ "algorithm": "tdc", "alpha": 0.03, "beta": 0.05 }),
            json!({ "algorithm": "tdc", "alpha": 0.03, "beta": 0.05, "rho": "textbook", "sampling": "uniform" }),
            json!({ "algorithm": "gtd2", "alpha": 0.03, "beta": 0.05 }),
            json!({ "algorithm": "tdrc", "alpha": 0.03, "beta": 0.05 }),
            json!({ "algorithm": "mv-td", "step": 0.05, "initial": "solution" }),
            json!({ "algorithm": "mv-td", "step": 0.05, "regularization": 0.1 }),
        ] {
            let runs = ["none", "all", "tail"].map(|average| merged(&rule, &json!({ "average": average })));
            let model = merged(&random_model(seed, states), &keys);
            let plan = plan(&json!({ "model": model, "runs": runs, "steps": 700, "trials": 2000, "seed": seed }));
            let collector = Collector::complete(plan.clone());
            let predictions: Vec<Overlay> = overlays(&plan).into_iter().filter(|line| line.kind == Kind::Prediction).collect();
            prop_assert!(predictions.len() >= 9);
            for Overlay { run, curve, values, .. } in predictions {
                let power = if curve.is_squared() { 1 } else { 2 };
                for (frame, predicted) in collector.frames[run].iter().zip(values) {
                    let squares: Vec<f64> = frame.values_of(curve).unwrap().iter().map(|value| value.powi(power)).collect();
                    let (mean, error) = mean_and_error(&squares);
                    let miss = (mean - predicted.powi(power)).abs();
                    prop_assert!(miss.is_finite() && miss <= 5.0 * error + 1e-9 * mean, "{} {:?} at {}", rule, curve, frame.step);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn no_mean_square_bound_lies_below_the_exact_error(
        seed: u64, states in 1..4usize, width in 1..4usize, scale in -3.0..0.5f64, first in -30.0..30.0f64, share in 0.01..1.0f64, zeta in -4.0..0.0f64,
    ) {
        let model = merged(&random_model(seed, states), &json!({ "features": { "random": width.min(states) }, "reward_scale": 10f64.powf(scale) }));
        let experiment = |runs: Value| json!({ "model": model, "runs": runs, "steps": 1e8 });
        let mut runs = Vec::new();
        for regularization in [Value::Null, json!(10f64.powf(zeta))] {
            let rule = json!({ "algorithm": "mv-td", "step": "theory", "regularization": regularization, "initial": vec![first; width.min(states)] });
            let Ok(largest) = Plan::new(&document(&experiment(json!([rule])))) else { continue };
            let step = share * mv_td(&largest, 0).step;
            runs.extend(["none", "all", "tail"].map(|average| merged(&rule, &json!({ "step": step, "average": average }))));
        }
        let plan = plan(&experiment(runs.into()));
        let lines = overlays(&plan);
        let bounds: Vec<&Overlay> = lines.iter().filter(|line| line.kind == Kind::Bound).collect();
        prop_assert!(plan.runs.len() == 3 || bounds.len() == 7);
        for bound in bounds {
            let exact = find(&lines, bound.run, bound.curve, "").unwrap();
            assert_bounds(&bound.theorem, &bound.values, exact);
        }
    }
}

#[test]
fn theorem_3_2_fails_as_printed_and_holds_as_corrected() {
    let model = one_state(0.99, 0.001, 1.0);
    let steps = 40_836.0;
    let runs =
        json!([{ "algorithm": "mv-td", "step": "theory", "average": "all", "initial": [100, 0] }]);
    let plan = plan(&json!({ "model": model, "runs": runs, "steps": steps }));
    let constants = theorem_checks(&plan, 0).constants;
    let [mu, noise, first] = ["μ", "σ²", "‖z₀‖"].map(|symbol| {
        constants
            .iter()
            .find(|entry| entry.symbol == symbol)
            .unwrap()
            .value
    });
    let printed = 10.0 * (first / (mv_td(&plan, 0).step * steps)).powi(2) / mu
        + 10.0 * noise / (mu * mu * steps);
    let lines = overlays(&plan);
    let exact = final_squared_error(&lines, "");
    assert_close(&[exact, printed], &[3971.0, 989.0], 1e-3);
    assert_bounds("3.2", &[final_squared_error(&lines, "3.2")], &[exact]);
}

/// The printed form gives 0.00028 here.
#[test]
fn theorem_3_3_covers_the_bias_of_regularising() {
    let runs = json!([{ "algorithm": "mv-td", "step": "theory", "regularization": "theory", "average": "tail" }]);
    let lines = overlays(&plan(
        &json!({ "model": one_state(0.1, 0.1, 0.1), "runs": runs, "steps": 2e6 }),
    ));
    let exact = final_squared_error(&lines, "");
    assert_close(&[exact], &[0.0125], 5e-5);
    assert_bounds("3.3", &[final_squared_error(&lines, "3.3")], &[exact]);
}

#[test]
fn high_probability_bounds_stand_above_the_quantile() {
    let projected =
        json!({ "algorithm": "mv-td", "step": "theory", "radius": "theory", "average": "tail" });
    let runs = [
        projected.clone(),
        merged(&projected, &json!({ "regularization": "theory" })),
    ];
    let model = json!({ "preset": "safe-risky", "gamma": 0.5, "reward_scale": 0.2 });
    let runs = run(&json!({ "model": model, "runs": runs, "delta": 0.1 }));
    for (curve, theorem) in [
        (&runs[0]["curves"]["squared_error"], "3.4"),
        (&runs[1]["curves"]["regularized_error"], "3.5"),
    ] {
        let bound = &curve["bounds"][0];
        assert_eq!(bound["theorem"], theorem);
        assert_eq!(bound["statistic"], "quantile");
        assert_eq!(curve.get("prediction"), None);
        assert_bounds(
            theorem,
            &numbers(&bound["values"]),
            &numbers(&curve["quantile"]),
        );
    }
}

#[test]
fn theory_is_absent_where_it_does_not_apply() {
    let rule = json!({ "algorithm": "mv-td", "step": 1e-3, "average": "tail" });
    let model = json!({ "preset": "safe-risky", "gamma": 0.5, "reward_scale": 0.2 });
    for (of_run, of_experiment, expected) in [
        (json!({}), json!({}), [true, true]),
        (json!({}), json!({ "theory": false }), [false, false]),
        (json!({ "step": 0.5 }), json!({}), [true, false]),
        (
            json!({ "behavior": { "epsilon_greedy": 0.5 } }),
            json!({}),
            [true, false],
        ),
        (
            json!({ "sampling": "trajectory" }),
            json!({}),
            [false, false],
        ),
        (json!({ "schedule": "power" }), json!({}), [false, false]),
        (
            json!({}),
            json!({ "model": { "preset": "safe-risky" } }),
            [true, false],
        ),
    ] {
        let experiment =
            json!({ "model": model, "runs": [merged(&rule, &of_run)], "steps": 10, "trials": 1 });
        let curve = &run(&merged(&experiment, &of_experiment))[0]["curves"]["squared_error"];
        assert_eq!(
            ["prediction", "bounds"].map(|key| curve.get(key).is_some()),
            expected,
            "{of_run} {of_experiment}"
        );
    }
}

#[test]
fn many_weights_get_the_limiting_curve() {
    let runs = json!([{ "algorithm": "td", "step": 0.05, "average": "all", "initial": "solution" }, { "algorithm": "td" }, { "algorithm": "td", "step": 3, "average": "all" }]);
    let runs = run(
        &json!({ "model": { "preset": { "garnet": { "states": 30, "branching": 9 } }, "gamma": 0.3 }, "runs": runs, "steps": 3e5 }),
    );
    let curve = &runs[0]["curves"]["error"];
    assert_eq!(curve["prediction_kind"], "limit");
    assert_eq!(runs[1]["curves"]["error"].get("prediction"), None);
    assert_eq!(runs[2]["diverged"], 100);
    assert_eq!(runs[2]["curves"]["error"].get("prediction"), None);
    assert_close(
        &[last(&curve["rms"]) / last(&curve["prediction"])],
        &[1.0],
        0.06,
    );
}

#[test]
fn remedies_lead_to_each_theorem() {
    let runs = json!([{ "algorithm": "mv-td", "step": 0.5, "sampling": "trajectory", "behavior": { "epsilon_greedy": 0.5 } }]);
    for theorem in 0..6 {
        let mut document = document(&json!({ "model": { "preset": "safe-risky" }, "runs": runs }));
        let obstacle = |document: &_| {
            theorem_checks(&Plan::new(document).unwrap(), 0)
                .theorems
                .swap_remove(theorem)
                .obstacle
        };
        for _ in 0..9 {
            let edits = obstacle(&document)
                .map(|unmet| {
                    crate::run::remedy(unmet.fix.unwrap(), &Plan::new(&document).unwrap(), 0).edits
                })
                .unwrap_or_default();
            for edit in &edits {
                document.edit(edit).unwrap();
            }
        }
        assert!(obstacle(&document).is_none(), "{theorem}");
    }
}

#[test]
fn theorem_4_3_covers_only_algorithm_2_itself() {
    let paper = json!({ "algorithm": "actor-critic", "recipe": "paper" });
    let runs = [
        json!({}),
        json!({ "scaling": true }),
        json!({ "max_variance": 1 }),
    ]
    .map(|change| merged(&paper, &change));
    let lines = overlays(&plan(
        &json!({ "model": { "preset": "safe-risky", "reward_scale": 0.05 }, "runs": runs }),
    ));
    assert_eq!(lines.iter().map(|line| line.run).collect::<Vec<_>>(), [0]);
}

#[test]
fn eigenvalues_of_a_cycle_lie_on_a_circle() {
    let cycle = nalgebra::DMatrix::from_fn(12, 12, |i, j| {
        f64::from(i == j) - 0.9 * f64::from(j == (i + 1) % 12)
    });
    let radii: Vec<f64> = crate::theory::eigenvalues(&cycle)
        .unwrap()
        .iter()
        .map(|[x, y]| (x - 1.0).hypot(*y))
        .collect();
    assert_close(&radii, &[0.9; 12], 1e-9);
}
