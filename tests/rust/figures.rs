//! Every figure of every preset and lesson, as shapes.

use serde_json::{Value, json};
use tdlab::app::{Panel, ViewState};
use tdlab::experiment::Tab;
use tdlab::experiment::lessons::{LESSONS, lesson};
use tdlab::experiment::presets::PRESETS;
use tdlab::plot::{Figure, Point, Shape, Theme, svg};
use tdlab::run::Collector;

use crate::support::*;

fn panels(tab: Tab) -> &'static [Panel] {
    match tab {
        Tab::Values => &[Panel::Graph, Panel::Convergence, Panel::Values],
        Tab::Returns => &[Panel::Returns],
        Tab::Frontier => &[Panel::Frontier],
        Tab::Weights => &[Panel::Weights, Panel::Contours],
        Tab::Theory => &[Panel::Spectrum],
        Tab::Sweep => &[Panel::Sweep],
        Tab::Edit => &[],
    }
}

/// Each fault is a text that overlaps another, leaves the figure, or is no number.
fn faults(figure: &Figure) -> Vec<String> {
    let (mut faults, mut taken) = (Vec::new(), Vec::new());
    for shape in &figure.shapes {
        let is_finite = |points: &[Point]| points.iter().all(|at| at.norm().is_finite());
        match shape {
            Shape::Text { at, text, font } => {
                // Widths are estimated on the generous side.
                let bounds = font.bounds(*at, text).grown(-1.5);
                let is_clear = text.is_empty()
                    || (figure.bounds.encloses(&bounds)
                        && taken.iter().all(|other| !bounds.overlaps(other)));
                faults.extend((!is_clear || text.contains("NaN")).then(|| text.clone()));
                taken.push(bounds);
            }
            Shape::Line { points, .. }
            | Shape::Area {
                corners: points, ..
            } => assert!(is_finite(points)),
            Shape::Disc { center, .. } => assert!(is_finite(&[*center])),
        }
    }
    faults
}

fn check(experiment: &Value) -> Vec<String> {
    let plan = plan(experiment);
    let (collector, mut found) = (Collector::complete(plan.clone()), Vec::new());
    let mut view_state = ViewState::finished(&collector);
    for (_, _, tab) in Tab::all(plan.goal) {
        view_state.summary.view.tab = tab;
        view_state.answer_all(&plan);
        for (&panel, width) in panels(tab)
            .iter()
            .flat_map(|panel| [(panel, 360.0), (panel, 600.0)])
        {
            let faults = faults(&view_state.draw(panel, Figure::new(width, 340.0, Theme::LIGHT)));
            found.extend(
                (!faults.is_empty())
                    .then(|| format!("{} {panel:?} at {width}: {faults:?}", experiment["model"])),
            );
            let pointed = view_state.draw(
                panel,
                Figure {
                    pointer: Some(Point::new(170.0, 170.0)),
                    ..Figure::new(width, 340.0, Theme::DARK)
                },
            );
            assert!(
                !pointed.description.is_empty()
                    && !format!("{:?} {:?}", pointed.shapes, view_state.table(panel))
                        .contains("NaN")
            );
        }
    }
    found
}

#[test]
fn labels_never_overlap_or_leave_their_figure() {
    let presets = PRESETS
        .iter()
        .flat_map(|preset| preset.openings())
        .map(|opening| opening.1);
    let experiments = presets.chain(LESSONS.map(|(key, _)| lesson(key).unwrap().tree));
    let found: Vec<String> = experiments
        .flat_map(|tree| check(&merged(&tree, &json!({ "trials": 2, "steps": 1000 }))))
        .collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn overflow_and_nothing_to_learn_still_draw() {
    let runs = json!([{ "algorithm": "mv-td", "step": 1000, "average": "tail" }, { "algorithm": "tdc", "alpha": 50 }]);
    for model in [
        json!({ "preset": "safe-risky" }),
        case("all-rewards-zero"),
        json!({ "preset": "machine", "reward_scale": 1e12 }),
    ] {
        for steps in [1, 3000] {
            let sweep = json!({ "x": { "parameter": "step", "from": 10, "to": 100, "points": 2 } });
            assert_eq!(
                check(
                    &json!({ "model": model, "runs": runs, "steps": steps, "trials": 2, "sweep": sweep })
                ),
                [""; 0]
            );
        }
    }
}

#[test]
fn names_stay_text_in_an_svg() {
    let model = json!({ "gamma": 0.5, "transitions": [["<b>x</b>", "go", "温度", 1, 1], ["温度", "go", "<b>x</b>", 1, 0]] });
    let experiment = json!({ "model": model, "runs": [{ "algorithm": "td", "label": "a & \u{1}b" }], "steps": 10 });
    let view_state = ViewState::finished(&Collector::complete(plan(&experiment)));
    let text = svg(&view_state.draw(Panel::Values, Figure::new(600.0, 400.0, Theme::LIGHT)));
    assert!(
        ["&lt;b&gt;x&lt;/b&gt;", "温度", "a &amp;  b"]
            .iter()
            .all(|name| text.contains(name))
            && !text.contains("<b>")
    );
}
