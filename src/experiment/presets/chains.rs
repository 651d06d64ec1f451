//! Episodic chains.

use serde_json::{Map, json};

use super::{Blueprint, Preset, by_state, numbered, winding};
use crate::input::{Choice, Fields, Label, Number, Result, limits};
use crate::mdp::Row;

/// The five-state walk on which the gradient methods were compared.
macro_rules! walk {
    ($basis:literal, $right:literal) => {
        concat!(
            r#"{"model": {"preset": {"random-walk": {"left_reward": -1, "basis": ""#,
            $basis,
            r#"", "right": "#,
            $right,
            r#"}}}, "steps": 10000, "view": {"curve": "mspbe"}, "runs": [{"algorithm": "td", "step": 0.03},
                {"algorithm": "tdc", "alpha": 0.03, "beta": 0.03}, {"algorithm": "gtd2", "alpha": 0.03, "beta": 0.03}]}"#
        )
    };
}

pub static RANDOM_WALK: Preset = Preset {
    key: "random-walk",
    name: "Random walk",
    about: "A walk from the middle wins 1 at the right end and nothing at the left. Mean-variance TD learns both the \
            chance of winning and how uncertain it is.",
    source: "Example 6.2 of “Reinforcement Learning: An Introduction”: five states, no discount and a reward of 1 on \
             the right. Weights start at 0 here, and at ½ in the book. Inverted and dependent features are those of “Fast \
             Gradient-Descent Methods for Temporal-Difference Learning with Linear Function Approximation”, the \
             off-policy walk is that of “Gradient Temporal-Difference Learning with Regularized Corrections”, and \
             the long one is the book's Example 9.1.",
    opening: r#"{"runs": [{"algorithm": "mv-td", "step": 0.05}, {"algorithm": "mv-td", "step": 0.05, "average": "tail"}],
                 "view": {"curve": "variance_error"}}"#,
    variants: &[
        ("Walk, tabular", walk!("tabular", 0.5)),
        ("Walk, inverted", walk!("inverted", 0.5)),
        ("Walk, dependent", walk!("dependent", 0.5)),
        ("Walk, tabular, off-policy", walk!("tabular", 0.6)),
        ("Walk, inverted, off-policy", walk!("inverted", 0.6)),
        ("Walk, dependent, off-policy", walk!("dependent", 0.6)),
        (
            "Walk, 1,000 states in groups",
            r#"{"model": {"preset": {"random-walk": {"states": 1000, "jump": 100, "left_reward": -1}}, "features": {"groups": 10}},
                "runs": [{"algorithm": "td", "step": 0.002}, {"algorithm": "monte-carlo", "step": 0.002}],
                "steps": 1000000, "trials": 30, "view": {"curve": "value_error"}}"#,
        ),
    ],
    build: random_walk,
};

pub static BOYAN: Preset = Preset {
    key: "boyan",
    name: "Boyan's chain",
    about: "Four features fit the values of thirteen states exactly, but not their second moments. The variance's error \
            stops at the floor that the features allow.",
    source: "The 13-state chain of “Least-Squares Temporal Difference Learning”, undiscounted, with features that \
             interpolate between states 12, 8, 4 and 0.",
    opening: r#"{"runs": [{"algorithm": "mv-td", "step": 0.05, "average": "tail", "label": "Four features"},
                          {"algorithm": "mv-td", "step": 0.05, "average": "tail", "square_features": "tabular",
                           "label": "Tabular second moment"}],
                 "view": {"curve": "variance_error"}}"#,
    variants: &[],
    build: boyan,
};

const STATES: Number = Number::new(Label::new("states", "States", ""), 1.0, 1998.0)
    .slider(3.0, 39.0)
    .whole();
const JUMP: Number = Number::new(Label::folded("jump", "Longest step", ""), 1.0, 125.0)
    .slider(1.0, 10.0)
    .whole();
const LEFT_REWARD: Number = Number::new(
    Label::folded("left_reward", "Reward on the left", ""),
    -1e6,
    1e6,
)
.slider(-1.0, 1.0);

const RIGHT: Number = Number::new(
    Label::folded("right", "Policy's chance of right", ""),
    0.0,
    1.0,
)
.slider(0.0, 1.0);

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Tabular,
    Inverted,
    Dependent,
}

const BASIS: Choice<Basis> = Choice {
    label: Label::folded("basis", "Preset's features", ""),
    options: &[
        ("tabular", "Tabular", Basis::Tabular),
        ("inverted", "Inverted", Basis::Inverted),
        ("dependent", "Dependent", Basis::Dependent),
    ],
};

/// Inverted features are on in every state but their own. Dependent ones are half as many, and overlap.
fn walk_features(basis: Basis, state: usize, states: usize) -> Vec<f64> {
    let width = if basis == Basis::Inverted {
        states
    } else {
        states.div_ceil(2)
    };
    let is_on = |j: usize| {
        if basis == Basis::Inverted {
            j != state
        } else {
            (j..=j + states - width).contains(&state)
        }
    };
    let length = ((0..width).filter(|&j| is_on(j)).count().max(1) as f64).sqrt();
    (0..width).map(|j| f64::from(is_on(j)) / length).collect()
}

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
        for (action, room, end_reward) in [("left", s, left_reward), ("right", states + 1 - s, 1.0)]
        {
            for distance in 1..=jump.min(room) {
                let next = if action == "left" {
                    s - distance
                } else {
                    s + distance
                };
                // Every step that would overshoot the end stops at it.
                let (ways, reward) = if distance == room {
                    (jump + 1 - room, end_reward)
                } else {
                    (1, 0.0)
                };
                rows.push(Row::new(
                    &names[s],
                    action,
                    &names[next],
                    ways as f64 / jump as f64,
                    reward,
                ));
            }
        }
    }
    let arch = |s: usize| {
        let angle = 4.2 * (s as f64 / (states + 1) as f64 - 0.5);
        vec![libm::sin(angle), -libm::cos(angle)]
    };
    let positions = by_state(&names, |s| {
        if states <= 9 {
            arch(s)
        } else {
            winding(s, states + 2)
        }
    });
    let (mut keys, live) = (
        json!({ "start": names[states.div_ceil(2)], "positions": positions }),
        &names[1..=states],
    );
    let (basis, right) = (
        parameters.choice(&BASIS, Basis::Tabular)?,
        parameters.number(&RIGHT, 0.5)?,
    );
    if basis != Basis::Tabular {
        limits::check(
            &parameters.at("basis").place,
            "states with such features",
            states,
            limits::OTHER_FEATURES,
        )?;
        keys["features"] =
            json!({ "table": by_state(live, |state| walk_features(basis, state, states)) });
    }
    if right != 0.5 {
        let row = |name: &String| (name.clone(), json!({ "left": 1.0 - right, "right": right }));
        keys["policy"] = json!({ "table": live.iter().map(row).collect::<Map<_, _>>() });
        keys["behavior"] = "uniform".into();
    }
    Ok(Blueprint {
        rows,
        gamma: 1.0,
        keys,
        ..Blueprint::default()
    })
}

fn boyan(_: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    let names = numbered("", 13);
    let hop = |s: usize, by: usize| Row::new(&names[s], "go", &names[s - by], 0.5, -3.0);
    let mut rows: Vec<Row> = (2..13).rev().flat_map(|s| [hop(s, 1), hop(s, 2)]).collect();
    rows.push(Row::new("1", "go", "0", 1.0, -2.0));
    let tents = |s: usize| {
        [12, 8, 4, 0]
            .map(|peak| (1.0 - s.abs_diff(peak) as f64 / 4.0).max(0.0))
            .to_vec()
    };
    // Around a ring, odd and even states alternate between two radii, so that a hop of two passes no state.
    let zigzag = |s: usize| {
        let (angle, radius) = (
            0.44 * (6.0 - s as f64),
            if s.is_multiple_of(2) { 1.0 } else { 0.55 },
        );
        vec![radius * libm::sin(angle), -radius * libm::cos(angle)]
    };
    let keys = json!({ "features": { "table": by_state(&names, tents) }, "positions": by_state(&names, zigzag) });
    Ok(Blueprint {
        rows,
        gamma: 1.0,
        keys,
        ..Blueprint::default()
    })
}
