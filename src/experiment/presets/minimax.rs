use std::f64::consts::TAU;

use serde_json::json;

use super::{Blueprint, Preset, by_state, indicator, numbered};
use crate::input::{Fields, Label, Number, Result};
use crate::mdp::Row;
use crate::text::short;

pub static MINIMAX: Preset = Preset {
    key: "minimax",
    name: "Minimax family",
    about: "With a constant step, TD's error levels off at the size of its own noise. The average of the same iterates \
            keeps improving.",
    source: "The hard family in Appendix B of “Sharp high-probability sample complexities for policy evaluation with \
             linear function approximation”, set as for its Figure 1. The first half of the lower states have q₊.",
    opening: r#"{"runs": [{"algorithm": "td"}, {"algorithm": "td", "average": "all"}]}"#,
    variants: &[],
    build,
};

const STATES: Number = Number::new(Label::folded("states", "States", ""), 3.0, 700.0)
    .slider(3.0, 30.0)
    .whole();
const DIMENSION: Number = Number::new(Label::new("features", "Dimension", "d"), 2.0, 700.0)
    .slider(2.0, 10.0)
    .whole();
const EPSILON: Number =
    Number::new(Label::folded("epsilon", "Gap", "ε"), 0.0, 1.0).slider(0.0, 0.3);

fn build(parameters: &mut Fields, gamma: Option<f64>) -> Result<Blueprint> {
    let (states, d) = (
        parameters.count(&STATES, 10)?,
        parameters.count(&DIMENSION, 3)?,
    );
    let (gamma, epsilon) = (gamma.unwrap_or(0.2), parameters.number(&EPSILON, 0.1)?);
    if d > states {
        return Err(parameters.at("features").error(format!(
            "{d} features need at least {d} states, not {states}"
        )));
    }
    let gap = (1.0 - gamma) * (1.0 - gamma) * epsilon;
    if gap > gamma {
        let cause = format!(
            "q₋ = γ − (1 − γ)²ε is {}, not a probability; raise γ or lower ε",
            short(gamma - gap)
        );
        return Err(parameters.at("epsilon").error(cause));
    }
    // The paper takes d odd. For even d the middle state keeps q = γ, so that rows still sum to 1.
    let lower = d - 1;
    let q = |s: usize| gamma + gap * f64::from(lower.cmp(&(2 * s + 1)) as i8);
    let (names, upper) = (numbered("s", states), (states - lower) as f64);
    let mut rows = Vec::new();
    for s in 0..states {
        let mut add = |next: usize, p: f64| {
            rows.push(Row::new(
                &names[s],
                "a0",
                &names[next],
                p,
                f64::from(s >= lower),
            ))
        };
        if s < lower {
            add(s, q(s));
            (lower..states).for_each(|next| add(next, (1.0 - q(s)) / upper));
        } else {
            (lower..states).for_each(|next| add(next, gamma / upper));
            (0..lower).for_each(|next| add(next, (1.0 - q(next)) / lower as f64));
        }
    }
    // A ring, with the lower states at its foot.
    let angle = |s: usize| TAU * (s as f64 - (lower - 1) as f64 / 2.0) / states as f64;
    let keys = json!({
        "features": { "table": by_state(&names, |s| indicator(s.min(lower), d)) },
        "positions": by_state(&names, |s| vec![-libm::sin(angle(s)), libm::cos(angle(s))]),
    });
    Ok(Blueprint {
        rows,
        gamma,
        keys,
        ..Blueprint::default()
    })
}
