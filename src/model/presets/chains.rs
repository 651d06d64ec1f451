//! Episodic chains.

use serde_json::json;

use super::{Blueprint, Preset, by_state, numbered, winding};
use crate::input::{Fields, Label, Number, Result};
use crate::model::Row;

pub static RANDOM_WALK: Preset = Preset {
    key: "random-walk",
    name: "Random walk",
    about: "A walk from the middle wins 1 at the right end and nothing at the left. Mean-variance TD learns both the \
            chance of winning and how uncertain it is.",
    source: "Example 6.2 of “Reinforcement Learning: An Introduction”: five states, no discount and a reward of 1 on \
             the right. Weights start at 0 here, and at ½ in the book.",
    opening: r#"{"runs": [{"algorithm": "mv-td", "step": 0.05}, {"algorithm": "mv-td", "step": 0.05, "average": "tail"}],
                 "view": {"curve": "variance_error"}}"#,
    build: random_walk,
};

pub static BOYAN: Preset = Preset {
    key: "boyan",
    name: "Boyan's chain",
    about: "Four features fit the values of thirteen states exactly, but not their second moments. The variance's error \
            stops at the floor that the features allow.",
    source: "The 13-state chain of “Least-Squares Temporal Difference Learning”, undiscounted, with features that \
             interpolate between states 12, 8, 4 and 0.",
    opening: r#"{"runs": [{"algorithm": "mv-td", "step": 0.05, "average": "tail"},
                          {"algorithm": "mv-td", "step": 0.05, "average": "tail", "square_features": "tabular"}],
                 "view": {"curve": "variance_error"}}"#,
    build: boyan,
};

const STATES: Number = Number::new(Label::new("states", "States", ""), 1.0, 1998.0).slider(3.0, 39.0).whole();
const JUMP: Number = Number::new(Label::folded("jump", "Longest step", ""), 1.0, 125.0).slider(1.0, 10.0).whole();
const LEFT_REWARD: Number =
    Number::new(Label::folded("left_reward", "Reward on the left", ""), -1e6, 1e6).slider(-1.0, 1.0);

fn random_walk(parameters: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    let (states, jump) = (parameters.count(&STATES, 5)?, parameters.count(&JUMP, 1)?);
    let left_reward = parameters.number(&LEFT_REWARD, 0.0)?;
    let name = |s: usize| match s {
        0 => "left".into(),
        _ if s > states => "right".into(),
        _ if states <= 26 => char::from(b'A' + s as u8 - 1).to_string(),
        _ => s.to_string(),
    };
    let names: Vec<String> = (0..states + 2).map(name).collect();
    let mut rows = Vec::new();
    for s in 1..=states {
        for (action, room, end_reward) in [("left", s, left_reward), ("right", states + 1 - s, 1.0)] {
            for distance in 1..=jump.min(room) {
                let next = if action == "left" { s - distance } else { s + distance };
                // Every step that would overshoot the end stops at it.
                let (ways, reward) = if distance == room { (jump + 1 - room, end_reward) } else { (1, 0.0) };
                rows.push(Row::new(&names[s], action, &names[next], ways as f64 / jump as f64, reward));
            }
        }
    }
    let arch = |s: usize| {
        let angle = 4.2 * (s as f64 / (states + 1) as f64 - 0.5);
        vec![libm::sin(angle), -libm::cos(angle)]
    };
    let positions = by_state(&names, |s| if states <= 9 { arch(s) } else { winding(s, states + 2) });
    let keys = json!({ "start": names[states.div_ceil(2)], "positions": positions });
    Ok(Blueprint { rows, gamma: 1.0, keys, ..Blueprint::default() })
}

fn boyan(_: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    let names = numbered("", 13);
    let hop = |s: usize, by: usize| Row::new(&names[s], "go", &names[s - by], 0.5, -3.0);
    let mut rows: Vec<Row> = (2..13).rev().flat_map(|s| [hop(s, 1), hop(s, 2)]).collect();
    rows.push(Row::new("1", "go", "0", 1.0, -2.0));
    let tents = |s: usize| [12, 8, 4, 0].map(|peak| (1.0 - s.abs_diff(peak) as f64 / 4.0).max(0.0)).to_vec();
    // Around a ring, odd and even states alternate between two radii, so that a hop of two passes no state.
    let zigzag = |s: usize| {
        let (angle, radius) = (0.44 * (6.0 - s as f64), if s.is_multiple_of(2) { 1.0 } else { 0.55 });
        vec![radius * libm::sin(angle), -radius * libm::cos(angle)]
    };
    let keys = json!({ "features": { "table": by_state(&names, tents) }, "positions": by_state(&names, zigzag) });
    Ok(Blueprint { rows, gamma: 1.0, keys, ..Blueprint::default() })
}
