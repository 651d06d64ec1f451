//! Exact answers where doubles are under strain, against arithmetic on fractions.

use crate::exact::Model;
use crate::exact::{Moments, discounted_length, optimal_policy};

use crate::mdp::Outcome;
use crate::random;
use crate::random::Generator;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::tests::support::*;

fn fraction(x: f64) -> BigRational {
    BigRational::from_float(x).unwrap()
}

/// Solves (I − discount · P) x = E[term] by Gauss and Jordan's method, with no rounding at all.
fn exact_total(
    model: &Model,
    discount: &BigRational,
    term: &dyn Fn(&Outcome) -> BigRational,
) -> Vec<BigRational> {
    let states = model.mdp.states.len();
    let mut rows = vec![vec![BigRational::zero(); states + 1]; states];
    for (state, row) in rows.iter_mut().enumerate() {
        let outcomes = || model.mdp.weighted_outcomes(state, &model.policy);
        // Doubles seldom sum to exactly 1, so each row is multiplied through by its sum.
        row[state] = if model.mdp.is_end(state) {
            One::one()
        } else {
            outcomes().map(|o| fraction(o.1)).sum()
        };
        for (outcome, chance) in outcomes() {
            row[states] += fraction(chance) * term(outcome);
            if outcome.goes_on {
                row[outcome.next] -= fraction(chance) * discount;
            }
        }
    }
    for pivot in 0..states {
        let pivot_row: Vec<_> = rows[pivot]
            .iter()
            .map(|x| x / &rows[pivot][pivot])
            .collect();
        for row in rows.iter_mut().filter(|row| !row[pivot].is_zero()) {
            let factor = row[pivot].clone();
            row.iter_mut()
                .zip(&pivot_row)
                .for_each(|(x, above)| *x -= &factor * above);
        }
        rows[pivot] = pivot_row;
    }
    rows.into_iter().map(|row| row[states].clone()).collect()
}

fn exact_moments(model: &Model) -> Moments {
    let gamma = fraction(model.mdp.gamma);
    let value = exact_total(model, &gamma, &|outcome| fraction(outcome.reward));
    let second = exact_total(model, &(&gamma * &gamma), &|outcome| {
        let later = fraction(2.0 * model.mdp.discount(outcome)) * &value[outcome.next];
        fraction(outcome.reward) * (fraction(outcome.reward) + later)
    });
    Moments {
        variance: second
            .iter()
            .zip(&value)
            .map(|(u, v)| (u - v * v).to_f64().unwrap())
            .collect(),
        value: value.iter().map(|v| v.to_f64().unwrap()).collect(),
    }
}

/// Each number is right to nine digits, or to `floor` where it is all but zero.
#[track_caller]
fn assert_digits(found: &[f64], expected: &[f64], floor: f64) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= 1e-9 * expected.abs() + floor,
            "[{index}] is {found:e}, not {expected:e}"
        );
    }
}

#[track_caller]
fn assert_exact(keys: &Value) {
    let model = model(keys);
    let expected = exact_moments(&model);
    assert_digits(&model.truth.value, &expected.value, 1e-13);
    assert_digits(&model.truth.variance, &expected.variance, 1e-24);
}

/// A queue that grows with chance `up`, and ends when it overflows. `reward` is given a state and the next.
fn queue(length: usize, up: f64, reward: impl Fn(usize, usize) -> f64) -> Vec<Value> {
    let moves = |state: usize| {
        [
            (state + 1, up),
            (state, 0.2),
            (state.saturating_sub(1), 0.8 - up),
        ]
    };
    let row = |state: usize, (next, chance): (usize, f64)| {
        json!([state, "x", next, chance, reward(state, next)])
    };
    (0..length)
        .flat_map(|state| moves(state).map(|step| row(state, step)))
        .collect()
}

fn undiscounted(rows: Vec<Value>) -> Value {
    json!({ "gamma": 1, "transitions": rows })
}

fn shuffle(rows: &mut [Value], draws: &mut Generator) {
    for last in 1..rows.len() {
        rows.swap(last, random::below(draws, last + 1));
    }
}

fn rows_of(keys: &mut Value) -> &mut Vec<Value> {
    keys["transitions"].as_array_mut().unwrap()
}

/// The values that the fixed point gives the states.
fn fitted_values(keys: &Value) -> Vec<f64> {
    let task = setup(keys).task();
    task.features.table.apply(&task.fixed_point)
}

#[test]
fn a_queue_that_overflows_in_the_end_is_worth_its_one_reward() {
    for length in [20, 300, 1500] {
        let mut rows = queue(length, 0.1, |_, next| f64::from(next == length));
        for _ in 0..2 {
            let solved = solve(&undiscounted(rows.clone()));
            assert_close(
                &numbers(&solved["value"])[..length],
                &vec![1.0; length],
                1e-11,
            );
            assert_close(&numbers(&solved["variance"]), &vec![0.0; length + 1], 1e-20);
            rows.reverse();
        }
    }
}

#[test]
fn a_return_of_plus_or_minus_one_has_its_variance_on_any_cliff() {
    for (size, policy) in [
        (30, json!("optimal")),
        (44, json!("optimal")),
        (30, json!({ "epsilon_greedy": 0.01 })),
    ] {
        let keys = json!({ "preset": { "cliff": { "width": size, "height": size } }, "gamma": 1, "policy": policy });
        let model = model(&keys);
        for state in model.mdp.live_states() {
            assert_close(
                &[model.truth.variance[state]],
                &[1.0 - model.truth.value[state].powi(2)],
                1e-10,
            );
        }
    }
}

#[test]
fn what_doubles_cannot_hold_is_named_and_has_no_number() {
    let keys = undiscounted(queue(400, 0.1, |_, _| -1.0));
    let solved = solve(&keys);
    assert!(
        solved["value"][0].is_null()
            && solved["return_variance"].is_null()
            && solved["weights"].is_null()
    );
    assert!(
        solved["notes"]
            .to_string()
            .contains("cannot resolve the exact value of \\\"0\\\""),
        "{}",
        solved["notes"]
    );
    let run = &run(
        &json!({ "model": keys, "runs": [{ "algorithm": "mv-td" }], "steps": 10, "trials": 1 }),
    )[0];
    assert!(
        run["curves"].get("value_error").is_none()
            && run["notes"].to_string().contains("cannot resolve")
    );
}

#[test]
fn episodes_too_long_to_learn_are_named_and_are_no_divergence() {
    for length in [20, 400] {
        let runs = json!([{ "algorithm": "mv-td", "step": 0.1, "sampling": "uniform" }]);
        let model = undiscounted(queue(length, 0.1, |_, _| -1e3));
        let run = &run(&json!({ "model": model, "runs": runs, "trials": 1 }))[0];
        assert!(
            run["diverged"] == 0 && run["notes"].to_string().contains("too long for this run"),
            "{}",
            run["notes"]
        );
    }
}

#[test]
fn powers_of_a_large_number_span_what_small_ones_do() {
    let walk = |features: Value| merged(&random_model(3, 6), &json!({ "features": features }));
    let powers = |first: f64, unit: f64| {
        table(6, |s| {
            (0..3).map(|k| (first + unit * s as f64).powi(k)).collect()
        })
    };
    let expected = fitted_values(&walk(powers(0.0, 1.0)));
    assert_close(&fitted_values(&walk(powers(1e5, 1e5))), &expected, 1e-10);
    assert_close(&fitted_values(&walk(powers(2020.0, 1.0))), &expected, 1e-7);
}

#[test]
fn the_optimal_policy_takes_the_likelier_of_two_rare_ways_out() {
    let waiting = |action: &str, chance: f64| {
        [
            json!(["a", action, "a", 1.0 - chance, -1]),
            json!(["a", action, "end", chance, -1]),
        ]
    };
    let keys = undiscounted([waiting("slow", 1e-13), waiting("quick", 2e-13)].concat());
    assert_digits(&numbers(&solve(&keys)["optimal_value"]), &[-5e12, 0.0], 0.0);
}

/// News of the reward has to cross the whole river, in whatever order its states are listed.
#[test]
fn the_optimal_policy_swims_a_long_river() {
    let length: usize = 2000;
    let swim = |state: usize| {
        let (back, on) = (state.saturating_sub(1), (state + 1).min(length - 1));
        [
            json!([state, "left", back, 1, if state == 0 { 0.005 } else { 0.0 }]),
            json!([state, "right", on, 0.35, f64::from(state == length - 1)]),
            json!([state, "right", state, 0.6, 0]),
            json!([state, "right", back, 0.05, 0]),
        ]
    };
    let mdp = &model(
        &json!({ "gamma": 0.9999, "transitions": (0..length).flat_map(swim).collect::<Vec<_>>() }),
    )
    .mdp;
    let policy = optimal_policy(mdp).unwrap();
    assert!(
        (0..mdp.choices.len()).all(|choice| policy.chances()[choice] == f64::from(mdp.action_name(choice) == "right"))
    );
}

proptest! {
    #![proptest_config(cases(25))]

    #[test]
    fn long_episodes_keep_their_digits(seed: u64, length in 6..13usize, rarity in 1.0..4.0f64) {
        let mut draws = random::stream(seed, 0);
        let heights: Vec<f64> = (0..=length).map(|_| random::below(&mut draws, 100) as f64).collect();
        let prize = 1e6 * random::normal(&mut draws);
        let rewards: [&dyn Fn(usize, usize) -> f64; 3] = [
            &|_, next| if next == length { prize } else { 0.0 },
            &|_, _| -1.0,
            &|state, _| heights[state] - 50.5,
        ];
        for reward in rewards {
            let mut rows = queue(length, 10f64.powf(-rarity), reward);
            shuffle(&mut rows, &mut draws);
            assert_exact(&undiscounted(rows));
        }
    }

    /// These rewards cancel along any path, so the return is certain. Past 10¹⁶ steps that may be beyond doubles.
    #[test]
    fn rewards_that_cancel_give_the_right_answer_or_none(seed: u64, length in 4..13usize, rarity in 1.0..4.0f64) {
        let mut draws = random::stream(seed, 0);
        let heights: Vec<f64> = (0..=length).map(|_| random::below(&mut draws, 100) as f64).collect();
        let model = model(&undiscounted(queue(length, 10f64.powf(-rarity), |state, next| heights[next] - heights[state])));
        let may_be_unresolved = discounted_length(&model.mdp, &model.policy) > 1e16;
        for state in 0..length {
            let errors = [model.truth.value[state] - (heights[length] - heights[state]), model.truth.variance[state]];
            for error in errors {
                prop_assert!(error.abs() < 1e-6 * 100.0 || (error.is_nan() && may_be_unresolved), "{}", error);
            }
        }
    }

    #[test]
    fn a_large_prize_with_a_small_spread_keeps_its_variance(length in 6..13usize, rarity in 1.0..4.0f64, size in 3..12i32) {
        let mut rows = queue(length, 10f64.powf(-rarity), |_, _| 0.0);
        rows.extend([-1.0, 1.0].map(|spread| json!([length, "x", "end", 0.5, 10f64.powi(size) + spread])));
        assert_exact(&undiscounted(rows));
    }

    #[test]
    fn rare_events_keep_their_digits(seed: u64, states in 1..5usize, rarity in 8.0..25.0f64, discounted: bool) {
        let mut keys = random_model(seed, states);
        keys["gamma"] = json!(if discounted { 1.0 - 1e-12 } else { 1.0 });
        let rows = rows_of(&mut keys);
        rows.iter_mut().for_each(|row| row.as_array_mut().unwrap().truncate(5));
        rows.push(json!([0, "a", "ruin", 10f64.powf(-rarity), -1e9]));
        assert_exact(&keys);
        rows_of(&mut keys).iter_mut().filter(|row| row[2] != "ruin").for_each(|row| row[4] = json!(0));
        rows_of(&mut keys).push(json!([0, "b", "luck", 10f64.powf(-rarity), 3]));
        assert_exact(&keys);
    }

    #[test]
    fn an_offset_on_every_reward_costs_the_variance_no_digits(seed: u64, states in 1..5usize, size in 3..13i32, nines in 1..7i32) {
        let mut keys = merged(&random_model(seed, states), &json!({ "gamma": 1.0 - 10f64.powi(-nines) }));
        for row in rows_of(&mut keys) {
            row[4] = json!(row[4].as_f64().unwrap() + 10f64.powi(size));
            row.as_array_mut().unwrap().truncate(5);
        }
        assert_exact(&keys);
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn rescaling_feature_columns_changes_no_value(
        seed: u64, states in 2..8usize, exponents in proptest::collection::vec(-12.0..12.0f64, 1..10), repeats: bool,
    ) {
        let mut draws = random::stream(seed, 1);
        let mut rows: Vec<Vec<f64>> = (0..states).map(|_| exponents.iter().map(|_| random::normal(&mut draws)).collect()).collect();
        if repeats {
            rows.iter_mut().for_each(|row| *row.last_mut().unwrap() = row[0]);
        }
        let with = |features: Value| merged(&random_model(seed, states), &json!({ "features": features }));
        let expected = fitted_values(&with(table(states, |s| json!(rows[s]))));
        let scaled = with(table(states, |s| rows[s].iter().zip(&exponents).map(|(x, e)| x * 10f64.powf(*e)).collect()));
        assert_close(&fitted_values(&scaled), &expected, 1e-8);
        assert_close(&fitted_values(&merged(&scaled, &json!({ "standardize": true }))), &expected, 1e-8);
    }

    #[test]
    fn scaling_rewards_scales_the_answers_and_keeps_the_optimal_policy(seed: u64, states in 1..7usize, exponent in -12.0..12.0f64) {
        let scale = 10f64.powf(exponent);
        let keys = merged(&random_model(seed, states), &json!({ "features": { "random": 2 } }));
        let (plain, scaled) = (solve(&keys), solve(&merged(&keys, &json!({ "reward_scale": scale }))));
        for (key, power) in [("value", 1), ("optimal_value", 1), ("weights", 1), ("variance", 2), ("square_weights", 2), ("stationary", 0)] {
            let unscaled: Vec<f64> = numbers(&scaled[key]).iter().map(|x| x / scale.powi(power)).collect();
            assert_close(&unscaled, &numbers(&plain[key]), 1e-9);
        }
        prop_assert_eq!(&scaled["optimal_policy"], &plain["optimal_policy"]);
    }

    #[test]
    fn reordering_rows_changes_no_answer(seed: u64, states in 1..7usize) {
        let mut keys = merged(&random_model(seed, states), &json!({ "start": 0 }));
        let before = solve(&keys);
        shuffle(rows_of(&mut keys), &mut random::stream(seed, 1));
        let after = solve(&keys);
        for key in ["value", "variance", "stationary", "optimal_value"] {
            let of_state = |name: &Value| numbers(&before[key])[name.as_str().unwrap().parse::<usize>().unwrap()];
            let expected: Vec<f64> = after["states"].as_array().unwrap().iter().map(of_state).collect();
            assert_close(&numbers(&after[key]), &expected, 1e-12);
        }
    }
}
