//! Models in which the policy with the best mean is not the one with the least variance.

use serde_json::{Map, json};

use super::{Blueprint, Preset, by_state, numbered};
use crate::input::{Fields, Label, Number, Result};
use crate::mdp::Row;

pub static SAFE_RISKY: Preset = Preset {
    key: "safe-risky",
    name: "Safe or risky",
    about: "The risky action pays more on average in both states, but swings wildly in a storm. Raise λ and the actor \
            gives up the storm's gamble first, then the calm one.",
    source: "TD Lab's own: the smallest model in which risk aversion changes the policy one state at a time.",
    opening: r#"{"runs": [{"algorithm": "actor-critic", "lambda": 0.5},
                          {"algorithm": "actor-critic", "lambda": 0.5, "recipe": "paper"}]}"#,
    variants: &[],
    build: safe_risky,
};

pub static MACHINE: Preset = Preset {
    key: "machine",
    name: "Machine repair",
    about: "A worn machine earns as much as a new one, until it breaks. The more the actor minds variance, the earlier \
            it pays for a service.",
    source: "TD Lab's own variant of the classic machine-replacement problem, with seven levels of wear.",
    opening: r#"{"runs": [{"algorithm": "actor-critic", "lambda": 1},
                          {"algorithm": "actor-critic", "lambda": 1, "recipe": "paper"}]}"#,
    variants: &[],
    build: machine,
};

pub static CLIFF: Preset = Preset {
    key: "cliff",
    name: "Cliff walk",
    about: "The short way to the goal runs along the edge, where one slip loses everything. With λ = 2 the actor takes \
            the long way round.",
    source: "A small, slippery variant of Example 6.6 in “Reinforcement Learning: An Introduction”. A fall costs 1 and \
             ends the episode, the goal pays 1, and steps are free.",
    opening: r#"{"runs": [{"algorithm": "actor-critic", "lambda": 2},
                          {"algorithm": "actor-critic", "lambda": 2, "recipe": "paper"}]}"#,
    variants: &[],
    build: cliff,
};

fn safe_risky(_: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    let mut rows = Vec::new();
    for (state, [calm, stormy], gamble) in [
        ("calm", [0.7, 0.3], [1.0, -0.2]),
        ("stormy", [0.5, 0.5], [3.0, -2.0]),
    ] {
        for (action, rewards) in [("safe", [0.2, 0.2]), ("risky", gamble)] {
            rows.push(Row::new(state, action, "calm", calm, rewards[0]));
            rows.push(Row::new(state, action, "stormy", stormy, rewards[1]));
        }
    }
    let keys = json!({ "positions": { "calm": [0, 0], "stormy": [1, 0] } });
    Ok(Blueprint {
        rows,
        gamma: 0.8,
        keys,
        ..Blueprint::default()
    })
}

fn machine(_: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    const BREAKDOWN: [f64; 7] = [0.0, 0.0, 0.04, 0.05, 0.06, 0.3, 0.5];
    let mut names = numbered("wear ", BREAKDOWN.len());
    let mut rows = Vec::new();
    for (wear, breaks) in BREAKDOWN.into_iter().enumerate() {
        let (name, survives) = (&names[wear], 1.0 - breaks);
        let outcomes = match names.get(wear + 1) {
            Some(worse) => vec![
                (name.as_str(), 0.2 * survives),
                (worse, 0.8 * survives),
                ("broken", breaks),
            ],
            None => vec![(name.as_str(), survives), ("broken", breaks)],
        };
        rows.extend(
            outcomes
                .iter()
                .filter(|o| o.1 > 0.0)
                .map(|&(next, p)| Row::new(name, "run", next, p, 1.0)),
        );
        rows.push(Row::new(name, "service", &names[0], 1.0, -0.5));
    }
    rows.push(Row::new("broken", "replace", &names[0], 1.0, -6.0));
    names.push("broken".into());
    let angle = |s: usize| std::f64::consts::TAU * (s as f64 + 0.5) / 8.0;
    let keys = json!({ "positions": by_state(&names, |s| vec![-libm::sin(angle(s)), libm::cos(angle(s))]) });
    Ok(Blueprint {
        rows,
        gamma: 0.9,
        keys,
        ..Blueprint::default()
    })
}

const WIDTH: Number = Number::new(Label::folded("width", "Width", ""), 3.0, 44.0)
    .slider(3.0, 12.0)
    .whole();
const HEIGHT: Number = Number::new(Label::folded("height", "Height", ""), 2.0, 44.0)
    .slider(2.0, 8.0)
    .whole();
const SLIP: Number =
    Number::new(Label::new("slip", "Chance of a random move", ""), 0.0, 1.0).slider(0.0, 0.5);

fn cliff(parameters: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    const MOVES: [(&str, i32, i32); 4] = [
        ("up", 0, 1),
        ("right", 1, 0),
        ("down", 0, -1),
        ("left", -1, 0),
    ];
    let (width, height) = (
        parameters.count(&WIDTH, 4)? as i32,
        parameters.count(&HEIGHT, 3)? as i32,
    );
    let slip = parameters.number(&SLIP, 0.1)?;
    let cell = |x: i32, y: i32| match (x.clamp(0, width - 1), y.clamp(0, height - 1)) {
        (x, 0) if x == width - 1 => ("goal".to_string(), 1.0),
        (1.., 0) => ("fall".to_string(), -1.0),
        (x, y) => (format!("x{x}y{y}"), 0.0),
    };
    let (mut rows, mut positions) = (Vec::<Row>::new(), Map::new());
    for (x, y) in [(0, 0)]
        .into_iter()
        .chain((1..height).flat_map(|y| (0..width).map(move |x| (x, y))))
    {
        let name = cell(x, y).0;
        for (action, ..) in MOVES {
            let first = rows.len();
            for (direction, dx, dy) in MOVES {
                let (next, reward) = cell(x + dx, y + dy);
                let chance = slip / 4.0 + if direction == action { 1.0 - slip } else { 0.0 };
                match rows[first..].iter_mut().find(|row| row.next == next) {
                    Some(row) => row.probability += chance,
                    None => rows.push(Row::new(&name, action, &next, chance, reward)),
                }
            }
        }
        positions.insert(name, json!([x, -y]));
    }
    positions.insert("fall".into(), json!([f64::from(width - 1) / 2.0, 0]));
    positions.insert("goal".into(), json!([width - 1, 0]));
    Ok(Blueprint {
        rows,
        gamma: 0.9,
        keys: json!({ "positions": positions }),
        ..Blueprint::default()
    })
}
