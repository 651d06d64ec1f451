use crate::learn::evaluation::{EvaluationTask, TaskSettings};
use crate::mdp::Policy;
use crate::mdp::Sampling;
use crate::random;
use nalgebra::DVector;
use serde_json::{Value, json};

use crate::run::Collector;
use crate::tests::learners::transcription;
use crate::tests::support::*;

/// Algorithm 2 with the settings of Theorem 4.3, line by line. Only the order of random draws is ours.
#[test]
fn the_paper_recipe_is_algorithm_2() {
    let (n, lambda, scale) = (60, 0.5, 0.1);
    let keys = json!({ "preset": "safe-risky", "reward_scale": scale });
    let (model, mu) = (model(&keys), solve(&keys)["mu"].as_f64().unwrap());
    let (gamma, r_max) = (0.8, 3.0 * scale);
    let beta = mu / (4.0 + 4.0 * gamma * gamma * r_max * r_max + 4.0 * gamma * r_max);
    let (alpha, p, m, k) = ((n as f64).powf(-0.75), (n as f64).powf(-0.25), n, n / 2);
    assert!(beta > 0.0);

    let mut draws = random::stream(5, 0);
    let chosen = 1 + random::below(&mut draws, n);
    let mut thetas = vec![DVector::zeros(4)];
    for t in 0..n {
        let delta = DVector::from_fn(4, |_, _| random::sign(&mut draws));
        let [(j_plus, u_plus), (j, u)] =
            [&thetas[t] + &delta * p, thetas[t].clone()].map(|theta: DVector<f64>| {
                let policy = Policy::softmax(&model.mdp, theta.as_slice());
                let settings = TaskSettings {
                    behavior: policy.clone(),
                    sampling: Sampling::Iid,
                    ..setup(&keys).task_settings()
                };
                let task = EvaluationTask::new(&model, policy, settings);
                let outcomes: Vec<usize> = task
                    .sampler
                    .draws(random::fork(&mut draws))
                    .take(m)
                    .collect();
                let iterates = transcription(
                    &task,
                    &json!({ "algorithm": "mv-td", "step": beta }),
                    &[0.0; 4],
                    &outcomes,
                );
                let w = iterates[k..].iter().sum::<DVector<f64>>() / (m - k) as f64;
                (w[0], w[2])
            });
        let (gradient_j, gradient_u) = (
            delta.map(|d| (j_plus - j) / (p * d)),
            delta.map(|d| (u_plus - u) / (p * d)),
        );
        thetas.push(
            &thetas[t] + (&gradient_j - (gradient_u - &gradient_j * 2.0 * j) * lambda) * alpha,
        );
    }

    let runs = json!([{ "algorithm": "actor-critic", "recipe": "paper", "lambda": lambda }]);
    let run = &run(&json!({ "model": keys, "runs": runs, "steps": n, "trials": 1, "seed": 5 }))[0];
    assert!(thetas[n].norm() > 1e-4);
    assert_close(&numbers(&run["weights"]), thetas[n].as_slice(), 1e-13);
    let output = crate::exact::Performance::new(
        &model.mdp,
        &Policy::softmax(&model.mdp, thetas[chosen].as_slice()),
    );
    assert_close(
        &numbers(&run["output"]["objective"]["final"]),
        &[output.objective(lambda)],
        1e-13,
    );
    assert_eq!(last(&run["samples"]), (2 * n * n) as f64);
}

fn actor_on(preset: &str, keys: Value) -> Value {
    json!({ "model": { "preset": preset }, "runs": [merged(&json!({ "algorithm": "actor-critic" }), &keys)] })
}

#[test]
fn the_tuned_recipe_finds_the_best_policy() {
    for (preset, lambda, best) in [
        ("safe-risky", 0.5, 1.96179),
        ("machine", 1.0, 6.05694),
        ("cliff", 2.0, 0.32536),
        ("cliff", 4.0, 0.1965),
    ] {
        let experiment = merged(
            &actor_on(preset, json!({ "lambda": lambda })),
            &json!({ "trials": 20 }),
        );
        let ends = numbers(&run(&experiment)[0]["curves"]["objective"]["final"]);
        let successes = ends.iter().filter(|&&f| f >= 0.97 * best).count();
        assert!(successes >= 18, "{preset} at {lambda}: {ends:.3?}");
    }
}

#[test]
fn every_mix_of_switches_runs_for_any_length() {
    for objective in [json!({ "lambda": 1 }), json!({ "max_variance": 1 })] {
        for switches in 0..32 {
            let is_on = |bit: u32| switches >> bit & 1 == 1;
            let keys = json!({
                "batch": 4, "refine": is_on(0), "restarts": is_on(1), "mixing": is_on(2),
                "credit": if is_on(3) { "state" } else { "start" },
                "critic": if is_on(4) { "exact" } else { "td" },
            });
            for steps in [1, 199, 200, 203] {
                let length = json!({ "steps": steps, "trials": 1, "theory": false });
                let plan = plan(&merged(
                    &actor_on("safe-risky", merged(&objective, &keys)),
                    &length,
                ));
                let last = Collector::complete(plan).frames[0].pop().unwrap();
                assert_eq!(last.step, steps);
                assert_close(&[last.estimate.policy.iter().sum()], &[2.0], 1e-12);
            }
        }
    }
}

#[test]
fn algorithm_2_is_changed_only_where_an_ingredient_differs() {
    let label = |keys: Value| {
        plan(&actor_on(
            "machine",
            merged(&json!({ "recipe": "paper" }), &keys),
        ))
        .runs[0]
            .label
            .clone()
    };
    assert_eq!(
        label(json!({ "scaling": false, "gradient": "one-sided", "batch": 3000 })),
        "Algorithm 2"
    );
    assert_eq!(label(json!({ "scaling": true })), "Algorithm 2, changed");
    assert_eq!(label(json!({ "max_variance": 1 })), "Algorithm 2, changed");
}

#[test]
fn a_long_run_is_not_refused_over_its_default_batch() {
    let long = merged(
        &actor_on("machine", json!({ "max_variance": 1 })),
        &json!({ "steps": 10_000_000 }),
    );
    assert!(
        plan(&long).runs[0].learner.cost().samples_per_step * 10_000_000 <= crate::limits::SAMPLES
    );
}

#[test]
fn without_a_positive_mu_the_paper_recipe_says_so() {
    let runs = json!([{ "algorithm": "actor-critic", "recipe": "paper" }]);
    let run = &run(&json!({ "model": { "preset": "machine" }, "runs": runs, "steps": 10 }))[0];
    assert!(
        run["notes"][0]
            .as_str()
            .unwrap()
            .contains("no theorem covers")
    );
}

#[test]
fn large_returns_and_rounding_raise_no_false_alarm() {
    let stay_or_quit = json!({ "gamma": 0.9997, "transitions": [["s", "stay", "s", 1, 1], ["s", "quit", "end", 1, 0]] });
    let rows = json!([
        ["s", "sure", "s", 1, 1],
        ["s", "bet", "s", 0.5, 0],
        ["s", "bet", "s", 0.5, 3]
    ]);
    for (model, lambda) in [
        (stay_or_quit, 0),
        (json!({ "gamma": 0, "transitions": rows }), 1),
    ] {
        let runs = json!([{ "algorithm": "actor-critic", "lambda": lambda }]);
        let run = &run(&json!({ "model": model, "runs": runs, "trials": 2 }))[0];
        assert_eq!(run["diverged"], 0);
        assert!(
            !run["notes"].to_string().contains("below zero"),
            "{}",
            run["notes"]
        );
    }
}
