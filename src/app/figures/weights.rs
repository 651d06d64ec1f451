//! Each weight over time against its fixed point, and for two weights their path over the MSPBE.

use super::run_key;
use crate::app::{ViewState, weight_names};
use crate::plot::axes::{Axes, Scale};
use crate::plot::figure::{Font, Pen};
use crate::plot::geometry::{heading, point};
use crate::plot::labels::{EndLabel, end_labels, legend, naming_room};
use crate::plot::{Figure, Rect};
use crate::text::short;

const MOST_LINES: usize = 16;

/// A run's weights at each checkpoint on show, until they are a thousand times what they should be.
fn history(view_state: &ViewState, run: usize) -> Vec<(f64, &[f64])> {
    let shown = &view_state.summary.runs[run];
    let size = shown
        .limit
        .iter()
        .chain(&shown.first.weights)
        .fold(1.0, |size: f64, x| size.max(x.abs()));
    let frames = view_state.shown_frames(run).iter().map(|frame| {
        (
            frame.step as f64,
            &view_state.estimate_in(frame).weights[..],
        )
    });
    frames
        .take_while(|(_, weights)| weights.iter().all(|x| x.abs() < 1e3 * size))
        .collect()
}

pub fn draw(view_state: &ViewState, figure: &mut Figure) {
    let (run, theme) = (view_state.summary.view.run, figure.theme);
    let (shown, history) = (&view_state.summary.runs[run], history(view_state, run));
    let (all, stride) = (
        shown.limit.len(),
        shown.limit.len().div_ceil(MOST_LINES).max(1),
    );
    let names = weight_names(shown.value_weights, all, all > shown.value_weights);
    let drawn: Vec<usize> = (0..all).step_by(stride).collect();
    let keys: Vec<_> = drawn
        .iter()
        .enumerate()
        .map(|(line, &i)| (Pen::new(theme.learner(line), 2.0), names[i].clone()))
        .collect();
    let (area, margin) = naming_room(figure, &keys, 92.0);
    let limits = drawn.iter().map(|&i| shown.limit[i]);
    let values = history
        .iter()
        .flat_map(|(_, weights)| drawn.iter().map(|&i| weights[i]));
    let axes = Axes::within(
        area,
        Scale::log(1.0, view_state.summary.steps() as f64),
        Scale::around(values.chain(limits)),
    );
    let some = if stride > 1 {
        format!(", one in {stride}")
    } else {
        String::new()
    };
    let dotted = if view_state.is_revealed() {
        "; fixed points are dotted"
    } else {
        ""
    };
    axes.draw(
        figure,
        "steps",
        &format!("Weights of {}{some}{dotted}", view_state.whose()),
    );
    let mut labels = Vec::new();
    for (&i, (pen, name)) in drawn.iter().zip(keys) {
        if view_state.is_revealed() {
            axes.level(
                figure,
                shown.limit[i],
                Pen::new(pen.color, 1.0).dashed(1.0, 4.0),
            );
        }
        let points: Vec<_> = history
            .iter()
            .map(|(step, weights)| (*step, weights[i]))
            .collect();
        if let Some((end, last)) = axes.line(figure, &points, pen).zip(points.last()) {
            labels.push(EndLabel {
                end,
                color: pen.color,
                name: format!("{name} = {}", short(last.1)),
                details: Vec::new(),
            });
        }
    }
    margin
        .into_iter()
        .for_each(|margin| end_labels(figure, margin, &labels));
    if history.len() < view_state.shown_frames(run).len() {
        figure.tag(
            point(axes.frame.left + 8.0, axes.frame.top + 12.0),
            "They go on to diverge",
            Font::new(theme.danger, 12.0),
        );
    }
    figure.description = format!(
        "The weights of {} over time. The table has the numbers.",
        shown.label
    );
}

pub fn draw_contours(view_state: &ViewState, figure: &mut Figure) {
    let (summary, theme) = (&view_state.summary, figure.theme);
    let Some((least, [a, b, c])) = summary.runs[summary.view.run].mspbe_quadratic else {
        return figure.notice("Contours need exactly two weights");
    };
    let alike = (0..summary.runs.len()).filter(|&run| {
        summary.runs[run]
            .mspbe_quadratic
            .is_some_and(|mspbe_quadratic| mspbe_quadratic.1 == [a, b, c])
    });
    let path = |run: usize| {
        let later = history(view_state, run)
            .into_iter()
            .map(|(_, weights)| weights);
        (
            run,
            [&summary.runs[run].first.weights[..]]
                .into_iter()
                .chain(later)
                .map(|w| (w[0], w[1]))
                .collect::<Vec<_>>(),
        )
    };
    let paths: Vec<_> = alike.map(path).collect();
    let keys: Vec<_> = paths
        .iter()
        .map(|&(run, _)| run_key(summary, theme, run))
        .collect();
    let top = legend(
        figure,
        figure
            .bounds
            .inset(12.0, 4.0, 8.0, figure.bounds.height() * 0.7),
        &keys,
    );
    let places = || paths.iter().flat_map(|path| path.1.iter().copied());
    let (reach_x, reach_y) = places().fold((0.0f64, 0.0f64), |(x, y), at| {
        (
            x.max((at.0 - least[0]).abs()),
            y.max((at.1 - least[1]).abs()),
        )
    });
    let margin = 0.3 * reach_x.max(reach_y);
    let x = Scale::around(
        places()
            .map(|at| at.0)
            .chain([least[0] - margin, least[0] + margin]),
    );
    let y = Scale::around(
        places()
            .map(|at| at.1)
            .chain([least[1] - margin, least[1] + margin]),
    );
    let axes = Axes::within(figure.bounds.inset(0.0, top - 2.0, 16.0, 0.0), x, y);
    axes.draw(
        figure,
        "first weight",
        "Second weight, over contours of the MSPBE",
    );

    // Each contour is an ellipse, or a pair of lines where the features are redundant.
    let height = |x: f64, y: f64| (a * x * x + 2.0 * b * x * y + c * y * y).max(1e-300).sqrt();
    let corners = [
        (x.from, y.from),
        (x.from, y.to),
        (x.to, y.from),
        (x.to, y.to),
    ];
    let highest = corners
        .iter()
        .map(|at| height(at.0 - least[0], at.1 - least[1]))
        .fold(0.0, f64::max);
    for level in (1..=10)
        .filter(|_| view_state.is_revealed())
        .map(|i| highest * f64::from(i) / 10.5)
    {
        let ways = (0..=240).map(|i| heading(f64::from(i) * std::f64::consts::TAU / 240.0));
        let contour: Vec<_> = ways
            .map(|way| way * level / height(way.x, way.y))
            .map(|at| (least[0] + at.x, least[1] + at.y))
            .collect();
        axes.line(figure, &contour, Pen::new(theme.muted.faded(0.4), 1.0));
    }
    for (run, path) in &paths {
        let end = axes.line(figure, path, Pen::new(theme.learner(*run), 2.0));
        end.into_iter()
            .for_each(|end| figure.marker(end, 4.0, theme.learner(*run)));
        figure.ring(axes.at(path[0].0, path[0].1), 4.0, Pen::new(theme.ink, 1.5));
    }
    let goal = axes.at(least[0], least[1]);
    if view_state.is_revealed() {
        figure.cross(goal, 4.5, theme.ink);
        if figure.pointed_at(&[goal], 14.0).is_some() {
            let lines = [
                "TD's fixed point".into(),
                format!("{}, {}", short(least[0]), short(least[1])),
            ];
            figure.tooltip(
                Rect::around(goal, 8.0, 8.0),
                &lines.map(|line| (None, line)),
            );
        }
    }
    figure.description =
        "The path of the two weights over contours of the MSPBE. The table has the numbers.".into();
}
