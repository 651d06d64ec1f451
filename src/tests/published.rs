//! The policy-evaluation paper's figures, against an independent simulation's numbers.

use serde_json::json;

use crate::tests::support::*;

#[test]
fn figure_1_reproduces() {
    let all = json!({ "algorithm": "td", "average": "all" });
    let from_solution = merged(&all, &json!({ "initial": "solution" }));
    for (features, learner, expected, slope) in [
        (3, json!({ "algorithm": "td" }), 4.6e-3, Some(0.0)),
        (3, all.clone(), 1.9e-3, Some(-1.0)),
        (9, all.clone(), 3.2e-3, Some(-1.0)),
        (3, from_solution.clone(), 3.7e-4, Some(-0.5)),
        (9, from_solution, 7.0e-4, Some(-0.5)),
        (3, merged(&all, &json!({ "step": 0.2 })), 4.1e-4, None),
    ] {
        let run = &run(
            &json!({ "model": { "preset": { "minimax": { "features": features } } }, "runs": [learner] }),
        )[0];
        let error = |step| at(run, "error", "mean", step);
        assert_close(&[error(1e5) / expected], &[1.0], 0.15);
        if let Some(slope) = slope {
            assert_close(&[(error(1e5) / error(1e4)).log10()], &[slope], 0.1);
        }
    }
}

#[test]
fn figure_3_reproduces() {
    let runs =
        json!([{ "algorithm": "tdc" }, { "algorithm": "td", "step": 0.02, "average": "all" }]);
    let runs = run(&json!({ "model": { "preset": "baird" }, "runs": runs }));
    assert!((1.3e-3 / 3.0..1.3e-3 * 3.0).contains(&at(&runs[0], "error", "median", 1e5)));
    assert_close(&[at(&runs[1], "error", "mean", 1e3) / 14.0], &[1.0], 0.15);
    assert!(at(&runs[1], "error", "mean", 1e5) > 1e20);
    assert_eq!(
        (&runs[0]["diverged"], &runs[1]["diverged"]),
        (&json!(0), &json!(100))
    );
}

/// The paper's (25), with a transpose for the inverse, would give another MSPBE.
#[test]
fn bairds_start_has_its_known_errors() {
    let runs = json!([{ "algorithm": "td", "step": 1e-50 }]);
    let run =
        &run(&json!({ "model": { "preset": "baird" }, "runs": runs, "steps": 1, "trials": 1 }))[0];
    assert_close(
        &[at(run, "error", "mean", 1.0), at(run, "mspbe", "mean", 1.0)],
        &[5.318432, 26.177143],
        1e-7,
    );
}

#[test]
fn baird_with_other_features_starts_from_the_same_values() {
    let plan = plan(
        &json!({ "model": { "preset": "baird", "features": "tabular" }, "runs": [{ "algorithm": "td" }] }),
    );
    assert_close(
        &plan.runs[0].learner.first_estimate().value,
        &[3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 12.0],
        1e-12,
    );
}
