//! The steps that are written out are those of the run itself.

use serde_json::json;
use tdlab::app::{Walkthrough, steps_csv};
use tdlab::run::Collector;

use crate::support::*;

#[test]
fn a_walkthrough_ends_where_trial_1_does() {
    for rule in [
        json!({ "algorithm": "td", "average": "tail" }),
        json!({ "algorithm": "td", "trace": 0.5, "schedule": "power" }),
        json!({ "algorithm": "tdrc", "average": "all" }),
        json!({ "algorithm": "gtd2", "expected": true }),
        json!({ "algorithm": "mv-td", "regularization": 0.1, "radius": 1 }),
        json!({ "algorithm": "monte-carlo", "sampling": "iid" }),
        json!({ "algorithm": "lstd" }),
        json!({ "algorithm": "actor-critic", "lambda": 1 }),
    ] {
        let plan = plan(
            &json!({ "model": { "preset": "safe-risky" }, "runs": [rule], "steps": 300, "trials": 20 }),
        );
        for frame in Collector::complete(plan.clone()).frames[0]
            .iter()
            .step_by(5)
        {
            let walkthrough = Walkthrough::new(&plan, frame.step);
            assert_close(
                &walkthrough.estimate.weights,
                &frame.watched[0].weights,
                1e-12,
            );
            assert!(
                !walkthrough.article.contains('⟨'),
                "{}",
                walkthrough.article
            );
        }
    }
}

#[test]
fn a_student_can_replay_the_first_steps_from_their_table() {
    let plan = plan(
        &json!({ "model": { "preset": "safe-risky" }, "runs": [{ "algorithm": "mv-td", "step": 0.1 }], "steps": 50 }),
    );
    let (table, mut w) = (steps_csv(&plan, 0, 1000).unwrap(), [0.0; 4]);
    assert!(table.starts_with(
        "step,state,action,next_state,reward,discount,rho,delta,epsilon,v1,v2,u1,u2\n0,"
    ));
    for line in table.lines().skip(2) {
        let cells: Vec<&str> = line.split(',').collect();
        let ([s, next], found) = (
            [1, 3].map(|i| usize::from(cells[i] == "stormy")),
            cells[4..].iter().map(|x| x.parse().unwrap()),
        );
        let found: Vec<f64> = found.collect();
        let r = found[0];
        let (delta, epsilon) = (
            r + 0.8 * w[next] - w[s],
            r * r + 1.6 * r * w[next] + 0.64 * w[2 + next] - w[2 + s],
        );
        (w[s], w[2 + s]) = (w[s] + 0.1 * delta, w[2 + s] + 0.1 * epsilon);
        assert_close(
            &found[3..],
            &[delta, epsilon, w[0], w[1], w[2], w[3]],
            1e-12,
        );
    }
    assert_close(
        &w,
        &Collector::complete(plan).frames[0].pop().unwrap().watched[0].weights,
        1e-12,
    );
}
