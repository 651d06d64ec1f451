use serde_json::json;

use super::{Blueprint, Preset, numbered};
use crate::input::{Fields, Label, Number, Result, limits};
use crate::mdp::Row;
use crate::random;

pub static GARNET: Preset = Preset {
    key: "garnet",
    name: "Garnet (random)",
    about: "A random model of any size. Regularising mean-variance TD trades a bias, seen as a level that the error \
            cannot pass, for a step size that needs no knowledge of the model.",
    source: "After the Garnet tasks of “Natural actor-critic algorithms”. Here each action has one reward, uniform \
             on [0, 1], and the first action can always reach the next state, so that no state is cut off.",
    opening: r#"{"runs": [{"algorithm": "mv-td", "step": 0.1, "average": "tail"},
                          {"algorithm": "mv-td", "step": 0.1, "average": "tail", "regularization": 0.0002}]}"#,
    variants: &[],
    build,
};

const STATES: Number = Number::new(Label::new("states", "States", ""), 2.0, 2000.0)
    .log_slider(3.0, 200.0)
    .whole();
const ACTIONS: Number = Number::new(Label::folded("actions", "Actions", ""), 1.0, 1000.0)
    .slider(1.0, 8.0)
    .whole();
const BRANCHING: Number = Number::new(
    Label::folded("branching", "Outcomes per action", ""),
    1.0,
    2000.0,
)
.slider(1.0, 10.0)
.whole();
const SEED: Number = Number::new(
    Label::folded("seed", "Model's seed", ""),
    0.0,
    9_007_199_254_740_991.0,
)
.whole();

fn build(parameters: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    let (states, actions) = (
        parameters.count(&STATES, 6)?,
        parameters.count(&ACTIONS, 3)?,
    );
    let branching = parameters.count(&BRANCHING, 2)?;
    if branching > states {
        return Err(parameters.at("branching").error(format!(
            "{branching} outcomes need as many states, not {states}"
        )));
    }
    let transitions = (states * actions).saturating_mul(branching);
    limits::check(
        &parameters.field.place,
        "transitions",
        transitions,
        limits::TRANSITIONS,
    )?;
    // No trial has this number, so a model and a run with the same seed share no draws.
    let mut draws = random::stream(parameters.number(&SEED, 1.0)? as u64, limits::TRIALS);
    let (names, action_names) = (numbered("s", states), numbered("a", actions));
    let (mut rows, mut targets) = (Vec::new(), (0..states).collect::<Vec<_>>());
    for s in 0..states {
        for (a, action) in action_names.iter().enumerate() {
            for i in 0..branching {
                let following = || {
                    targets
                        .iter()
                        .position(|&t| t == (s + 1) % states)
                        .expect("all states are listed")
                };
                let pick = if a == 0 && i == 0 {
                    following()
                } else {
                    i + random::below(&mut draws, states - i)
                };
                targets.swap(i, pick);
            }
            let reward = random::unit(&mut draws);
            let weights: Vec<f64> = (0..branching)
                .map(|_| -libm::log(random::unit(&mut draws)))
                .collect();
            let total: f64 = weights.iter().sum();
            let row = |(&next, weight): (&usize, f64)| {
                Row::new(&names[s], action, &names[next], weight / total, reward)
            };
            rows.extend(targets.iter().zip(weights).map(row));
        }
    }
    Ok(Blueprint {
        rows,
        gamma: 0.9,
        keys: json!({}),
        ..Blueprint::default()
    })
}
