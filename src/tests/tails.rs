//! The Returns figure's tail and its vertical axis.

use serde_json::{Value, json};

use crate::app::{ViewState, figures};
use crate::plot::{Figure, Shape, Theme};
use crate::run::{Collector, Plan};
use crate::tests::support::*;

/// One step, which pays −10 with chance 0.03, −1 with chance 0.17, and otherwise 1.
fn lottery(view: &Value) -> Value {
    let rows = [(0.03, -10), (0.17, -1), (0.8, 1)]
        .map(|(chance, reward)| json!(["a", "x", "end", chance, reward]));
    let view = merged(view, &json!({ "tab": "returns" }));
    let model = json!({ "gamma": 0.9, "transitions": rows });
    json!({ "model": model, "runs": [{ "algorithm": "td" }], "steps": 10, "trials": 1, "view": view })
}

fn shown(view: &Value) -> ViewState {
    ViewState::finished(&Collector::complete(plan(&lottery(view))))
}

fn texts(view: &Value) -> Vec<String> {
    let panel = figures::ALL
        .iter()
        .find(|panel| panel.key == "returns")
        .unwrap();
    let figure = shown(view).draw(panel, Figure::new(600.0, 340.0, Theme::LIGHT));
    let text = |shape: Shape| match shape {
        Shape::Text { text, .. } => Some(text),
        _ => None,
    };
    figure.shapes.into_iter().filter_map(text).collect()
}

#[test]
fn each_tail_has_its_quantile_and_its_mean() {
    let returns = shown(&json!({})).analysis.returns.unwrap();
    for (percent, percentile, mean) in [
        (1, -10.0, -10.0),
        (5, -1.0, -6.4),
        (10, -1.0, -3.7),
        (50, 1.0, -0.34),
    ] {
        let tail = returns.histograms[0].tail(percent);
        assert_eq!(tail.percentile, percentile);
        // Four standard errors of the mean of the worst 5%.
        assert_close(&[tail.mean], &[mean], 0.14);
    }
}

#[test]
fn the_figure_names_the_chosen_tail() {
    for (view, expected) in [
        (json!({}), "worst 5%: −1 or less"),
        (json!({ "tail": 1 }), "worst 1%: −10 or less"),
        (json!({ "tail": 33 }), "worst 33%: 1 or less"),
    ] {
        let texts = texts(&view);
        assert!(texts.iter().any(|text| text == expected), "{texts:?}");
    }
}

#[test]
fn the_vertical_axis_reaches_the_tallest_bar() {
    let texts = texts(&json!({}));
    let has = |label: &str| texts.iter().any(|text| text == label);
    assert!(has("0%") && has("70%") && !has("90%"), "{texts:?}");
}

#[test]
fn a_tail_that_is_no_whole_percent_up_to_half_is_refused() {
    for tail in [0.0, 0.05, 2.5, 51.0] {
        let error = Plan::new(&document(&lottery(&json!({ "tail": tail })))).err();
        assert_eq!(error.unwrap().place, "view.tail");
    }
}
