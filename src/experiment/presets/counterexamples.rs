//! Models on which off-policy TD diverges.

use std::f64::consts::PI;

use serde_json::{Map, Value, json};

use super::{Blueprint, Preset, by_state, numbered};
use crate::input::{Fields, Result};
use crate::learn::Sampling;
use crate::mdp::Row;

pub static BAIRD: Preset = Preset {
    key: "baird",
    name: "Baird's counterexample",
    about: "Every reward is zero, and the features can say so exactly. Off-policy TD still runs away, while TDC, on the \
            same samples, converges.",
    source: "The seven-state version with γ = 0.9, as in Figure 3 of “Sharp high-probability sample complexities for \
             policy evaluation with linear function approximation”. “Reinforcement Learning: An Introduction” has \
             γ = 0.99.",
    opening: r#"{"runs": [{"algorithm": "td", "step": 0.02, "average": "all"}, {"algorithm": "tdc"}],
                 "view": {"center": "median"}}"#,
    variants: &[(
        "Baird, γ = 0.99 (textbook)",
        r#"{"model": {"preset": "baird", "gamma": 0.99}, "steps": 1000, "view": {"tab": "weights"},
            "notes": "Without any noise, TD still runs away. TDC's projected error falls fast, and the rest only slowly.",
            "runs": [{"algorithm": "td", "expected": true},
                     {"algorithm": "tdc", "alpha": 0.005, "beta": 0.05, "expected": true}]}"#,
    )],
    build: baird,
};

pub static THETA_2THETA: Preset = Preset {
    key: "theta-2theta",
    name: "θ → 2θ",
    about: "One weight serves two states, and raising the first state's value raises its target twice as much. Sampled \
            equally often, TD diverges once γ passes 5/6.",
    source: "The two-state example in “Feature-based methods for large scale dynamic programming”: the second state \
             loops for ever, with no chance of ending. States are sampled uniformly, from θ = 1.",
    opening: r#"{"runs": [{"algorithm": "td"}, {"algorithm": "tdc", "alpha": 0.01, "beta": 0.05}],
                 "view": {"center": "median"}}"#,
    variants: &[],
    build: theta_2theta,
};

fn baird(_: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    let names = numbered("s", 7);
    let mut rows = Vec::new();
    for name in &names {
        rows.extend(
            names[..6]
                .iter()
                .map(|next| Row::new(name, "a0", next, 1.0 / 6.0, 0.0)),
        );
        rows.push(Row::new(name, "a1", &names[6], 1.0, 0.0));
    }
    let features = |s: usize| {
        let mut row = vec![0.0; 8];
        (row[s], row[7]) = if s < 6 { (2.0, 1.0) } else { (1.0, 2.0) };
        row
    };
    let fan = |s: usize| {
        let angle = PI * (s as f64 - 2.5) / 6.6;
        if s < 6 {
            vec![libm::sin(angle), -libm::cos(angle)]
        } else {
            vec![0.0, 0.15]
        }
    };
    let everywhere = |row: Value| {
        names
            .iter()
            .map(|name| (name.clone(), row.clone()))
            .collect::<Map<_, _>>()
    };
    let keys = json!({
        "policy": { "table": everywhere(json!({ "a1": 1 })) },
        "behavior": { "table": everywhere(json!({ "a0": 6.0 / 7.0, "a1": 1.0 / 7.0 })) },
        "features": { "table": by_state(&names, features) },
        "positions": by_state(&names, fan),
    });
    let initial = Some(vec![1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 10.0, 1.0]);
    Ok(Blueprint {
        rows,
        gamma: 0.9,
        keys,
        initial,
        sampling: None,
    })
}

fn theta_2theta(_: &mut Fields, _: Option<f64>) -> Result<Blueprint> {
    Ok(Blueprint {
        rows: vec![
            Row::new("θ", "go", "2θ", 1.0, 0.0),
            Row::new("2θ", "go", "2θ", 1.0, 0.0),
        ],
        gamma: 0.9,
        keys: json!({ "features": { "table": { "θ": [1], "2θ": [2] } }, "positions": { "θ": [0, 0], "2θ": [1, 0] } }),
        initial: Some(vec![1.0]),
        sampling: Some(Sampling::Uniform),
    })
}
