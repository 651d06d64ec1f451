//! The frontier against the best means that SciPy's SLSQP found under limits on the variance.

use serde_json::{Value, json};

use crate::risk::Frontier;
use crate::tests::support::*;

/// As a share of the range of the frontier's means.
const TOLERANCE: f64 = 0.005;

/// The mean on the line through the frontier's points.
fn mean_at(frontier: &Frontier, variance: f64) -> f64 {
    let within = frontier
        .points
        .partition_point(|point| point.variance <= variance);
    let [safer, riskier] = [within - 1, within].map(|index| &frontier.points[index]);
    let share = (variance - safer.variance) / (riskier.variance - safer.variance);
    safer.mean + share * (riskier.mean - safer.mean)
}

/// Each row is a limit c, and the best means under c and under 0.9c.
fn assert_reaches(keys: &Value, best: &[[f64; 3]]) {
    let frontier = Frontier::new(&model(keys).mdp);
    let range = frontier.points.last().unwrap().mean - frontier.points[0].mean;
    let misses: Vec<_> = best
        .iter()
        .flat_map(|&[limit, under, well_under]| [(limit, under), (0.9 * limit, well_under)])
        .map(|(limit, mean)| (limit, mean, mean_at(&frontier, limit)))
        .filter(|&(_, mean, found)| found < mean - TOLERANCE * range)
        .collect();
    assert!(misses.is_empty(), "(limit, best, found): {misses:.4?}");
}

#[test]
fn safe_risky_reaches_the_best_means() {
    let best = [[0.6, 1.820, 1.743], [2.5, 2.712, 2.683]];
    assert_reaches(&json!({ "preset": "safe-risky" }), &best);
}

#[test]
fn machine_reaches_the_best_means() {
    let best = [
        [0.7, 6.585, 6.537],
        [1.0, 6.790, 6.722],
        [1.5, 7.041, 6.983],
    ];
    assert_reaches(&json!({ "preset": "machine" }), &best);
}

#[test]
fn cliff_reaches_the_best_means() {
    let best = [
        [0.035, 0.028, 0.005],
        [0.06, 0.319, 0.205],
        [0.07, 0.460, 0.417],
        [0.1, 0.478, 0.472],
    ];
    assert_reaches(&json!({ "preset": "cliff" }), &best);
}

#[test]
fn a_forest_reaches_the_best_means() {
    let rows_of = |(age, (waiting, cutting)): (usize, (i32, i32))| {
        [
            json!([age, "wait", 0, 0.1, waiting]),
            json!([age, "wait", (age + 1).min(2), 0.9, waiting]),
            json!([age, "cut", 0, 1, cutting]),
        ]
    };
    let rewards = [(0, 0), (0, 1), (4, 2)];
    let rows: Vec<Value> = rewards.into_iter().enumerate().flat_map(rows_of).collect();
    let best = [
        [4.0, 7.471, 7.243],
        [5.0, 8.038, 7.755],
        [9.0, 10.302, 9.788],
        [14.0, 13.347, 12.446],
    ];
    assert_reaches(&json!({ "gamma": 0.9, "transitions": rows }), &best);
}

#[test]
fn a_model_without_risk_has_one_point() {
    let rows = json!([["a", "less", "a", 1, 1], ["a", "more", "a", 1, 2]]);
    let frontier = Frontier::new(&model(&json!({ "gamma": 0.5, "transitions": rows })).mdp);
    assert_eq!(frontier.points.len(), 1);
    assert_close(
        &[frontier.points[0].mean, frontier.points[0].variance],
        &[4.0, 0.0],
        1e-12,
    );
}
