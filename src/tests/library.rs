use serde_json::json;

use crate::tests::support::*;
use crate::{Average, Curve, Evaluation, Features, Mdp, MvTd, Policy, Row, Td, run_experiment};

fn coin() -> Mdp {
    let rows = [
        Row::new("a", "go", "b", 0.5, 1.0),
        Row::new("a", "go", "a", 0.5, 0.0),
        Row::new("b", "go", "a", 1.0, 0.0),
    ];
    Mdp::new(&rows, 0.5).unwrap()
}

fn evaluation() -> Evaluation {
    Evaluation::new(coin(), Policy::uniform(&coin())).unwrap()
}

#[test]
fn typed_values_give_what_the_same_experiment_gives_as_json() {
    let rows = json!([
        ["a", "go", "b", 0.5, 1],
        ["a", "go", "a", 0.5, 0],
        ["b", "go", "a", 1, 0]
    ]);
    let runs = json!([{ "algorithm": "mv-td", "step": 0.1, "average": "tail" }]);
    let experiment = json!({ "model": { "gamma": 0.5, "transitions": rows }, "runs": runs, "steps": 700, "trials": 20, "seed": 7 });
    let expected = run_experiment(&experiment.to_string())
        .unwrap()
        .runs
        .remove(0);

    let typed = evaluation()
        .average(Average::Tail)
        .steps(700)
        .trials(20)
        .seed(7);
    let learned = typed.learn(MvTd::new(0.1).unwrap()).unwrap();
    assert_eq!(learned.steps(), expected.steps);
    assert_close(&learned.estimate().weights, &expected.weights, 1e-12);
    let last: Vec<f64> = learned
        .curve(Curve::Error)
        .unwrap()
        .iter()
        .map(|trial| *trial.last().unwrap())
        .collect();
    assert_eq!(last, expected.curves["error"].last);
    assert_eq!(
        learned.prediction(Curve::Error).unwrap(),
        expected.curves["error"].prediction.clone().unwrap()
    );
}

#[test]
fn parts_of_another_model_and_empty_runs_are_refused() {
    let other = Mdp::new(&[Row::new("s", "go", "s", 1.0, 1.0)], 0.5).unwrap();
    let refusal = |evaluation: Evaluation| {
        evaluation
            .learn(Td::new(0.1).unwrap())
            .err()
            .unwrap()
            .to_string()
    };
    assert!(Evaluation::new(coin(), Policy::uniform(&other)).is_err());
    assert!(refusal(evaluation().behavior(Policy::uniform(&other))).contains("another model"));
    assert!(refusal(evaluation().features(Features::tabular(&other))).contains("another model"));
    assert!(refusal(evaluation().steps(0)).contains("at least one"));
    assert!(refusal(evaluation().trials(0)).contains("at least one"));
}

#[test]
fn a_row_that_is_not_a_number_is_refused() {
    assert!(Mdp::new(&[Row::new("s", "go", "s", f64::NAN, 1.0)], 0.5).is_err());
    assert!(Mdp::new(&[Row::new("s", "go", "s", 1.0, f64::NAN)], 0.5).is_err());
    assert!(Mdp::new(&[Row::new("s", "go", "s", 1.0, 1.0)], f64::NAN).is_err());
}
