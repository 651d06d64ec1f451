//! A sweep: a line for each run over one parameter, or a heat map of one run over two.

use super::run_key;
use crate::app::{Action, ViewState};
use crate::linalg::extent;
use crate::plot::axes::{Axes, Scale};
use crate::plot::figure::{Font, Pen};
use crate::plot::geometry::point;
use crate::plot::labels::{EndLabel, end_labels, naming_room};
use crate::plot::{Figure, Point, Rect};
use crate::run::{Axis, Statistics, Sweep};
use crate::text::{lowered, plural, short};

/// What one run gave at one setting.
enum Finding<'a> {
    Pending,
    Refused(&'a str),
    Diverged(usize),
    Measured(f64, &'a Statistics),
}

impl Finding<'_> {
    fn value(&self) -> Option<f64> {
        if let Self::Measured(value, _) = self {
            Some(*value)
        } else {
            None
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Pending => "not known".into(),
            Self::Refused(reason) => reason.to_string(),
            Self::Diverged(trials) => format!("diverged in {}", plural(*trials, "trial")),
            Self::Measured(value, _) => short(*value),
        }
    }
}

/// By cell.
fn findings<'a>(view_state: &'a ViewState, sweep: &Sweep, run: usize) -> Vec<Finding<'a>> {
    let view = &view_state.summary.view;
    let mut findings: Vec<Finding> = (0..sweep.cells()).map(|_| Finding::Pending).collect();
    for cell in &view_state.cells {
        findings[cell.index] = match &cell.runs {
            Err(reason) => Finding::Refused(reason),
            Ok(scores) if scores[run].diverged > 0 => Finding::Diverged(scores[run].diverged),
            Ok(scores) => scores[run]
                .of(view.curve, view.area)
                .map_or(Finding::Pending, |found| {
                    Finding::Measured(found.center(view.center), found)
                }),
        };
    }
    findings
}

fn best(view_state: &ViewState, findings: &[Finding]) -> Option<(usize, f64)> {
    let measured = findings
        .iter()
        .enumerate()
        .filter_map(|(cell, finding)| Some((cell, finding.value()?)));
    measured.reduce(|a, b| {
        if (b.1 > a.1) == view_state.summary.view.curve.is_better_high() && a.1 != b.1 {
            b
        } else {
            a
        }
    })
}

/// The largest error worth showing. Settings on the verge of diverging would otherwise flatten the rest.
fn readable_top(mut errors: Vec<f64>) -> f64 {
    crate::order::sort(&mut errors);
    errors
        .get(errors.len() * 3 / 4)
        .map_or(f64::MAX, |error| 3.0 * error)
}

pub fn setting_name(sweep: &Sweep, cell: usize) -> String {
    sweep
        .setting(cell)
        .map(|(axis, value)| format!("{} = {}", axis.name, short(value)))
        .collect::<Vec<_>>()
        .join(", ")
}

/// With this share of a step to spare at each end.
fn scale_of(axis: &Axis, spare: f64) -> Scale {
    let (first, last) = (axis.values[0], axis.values[axis.values.len() - 1]);
    let (tight, margin) = (
        Scale {
            from: first,
            to: last,
            logarithmic: axis.logarithmic,
        },
        spare / (axis.values.len() - 1) as f64,
    );
    Scale {
        from: tight.value_at(-margin),
        to: tight.value_at(1.0 + margin),
        ..tight
    }
}

pub fn draw(view_state: &ViewState, figure: &mut Figure) {
    let Some(sweep) = &view_state.summary.sweep else {
        return figure.notice("Choose a parameter to sweep");
    };
    let view = &view_state.summary.view;
    let title = format!(
        "{}, {}",
        view.curve.name(),
        if view.area {
            "averaged over all steps"
        } else {
            "at the last step"
        }
    );
    figure.description = format!(
        "{title}, against {}. The table has the numbers.",
        lowered(&sweep.axes[0].name)
    );
    let pointed = if sweep.axes.len() == 1 {
        draw_lines(view_state, figure, sweep, &title)
    } else {
        draw_map(view_state, figure, sweep, &title)
    };
    if let Some((cell, anchor)) = pointed {
        let runs = (0..view_state.summary.runs.len())
            .filter(|&run| sweep.axes.len() == 1 || run == view.run);
        let line = |run: usize| {
            (
                Some(figure.theme.learner(run)),
                format!(
                    "{}: {}",
                    view_state.summary.runs[run].label,
                    findings(view_state, sweep, run)[cell].text()
                ),
            )
        };
        let lines: Vec<_> = [(None, setting_name(sweep, cell))]
            .into_iter()
            .chain(runs.map(line))
            .chain([(None, "Click to load it".into())])
            .collect();
        figure.tooltip(anchor, &lines);
        figure.action = Some(Action::Edit(sweep.edits(cell)));
    }
}

/// Both kinds give the cell under the pointer, and where it is.
fn draw_lines(
    view_state: &ViewState,
    figure: &mut Figure,
    sweep: &Sweep,
    title: &str,
) -> Option<(usize, Rect)> {
    let (summary, theme, axis) = (&view_state.summary, figure.theme, &sweep.axes[0]);
    let all: Vec<_> = (0..summary.runs.len())
        .map(|run| findings(view_state, sweep, run))
        .collect();
    let keys: Vec<_> = (0..summary.runs.len())
        .map(|run| run_key(summary, theme, run))
        .collect();
    let (area, margin) = naming_room(figure, &keys, 116.0);
    let values = all.iter().flatten().filter_map(Finding::value);
    let y = match extent(values.clone().filter(|&value| value > 0.0))
        .filter(|_| summary.view.curve.is_logarithmic())
    {
        Some((least, most)) => {
            let worst_best = all
                .iter()
                .filter_map(|findings| best(view_state, findings))
                .fold(least, |worst, best| worst.max(best.1));
            let top = most.min(readable_top(values.collect()).max(3.0 * worst_best));
            Scale::decades((least.max(top * 1e-14) / 1.2, top * 1.2))
        }
        None => Scale::around(values),
    };
    let axes = Axes::within(area, scale_of(axis, 0.3), y);
    axes.draw(figure, &lowered(&axis.name), title);

    let (mut labels, mut any_diverged) = (Vec::new(), false);
    for (run, findings) in all.iter().enumerate() {
        let (color, cells) = (theme.learner(run), (0..findings.len()).collect::<Vec<_>>());

        for stretch in cells.split(|&cell| findings[cell].value().is_none()) {
            let trace = |read: &dyn Fn(f64, &Statistics) -> Option<f64>| {
                let at = |&cell: &usize| {
                    if let Finding::Measured(value, found) = findings[cell] {
                        Some((axis.values[cell], read(value, found)?))
                    } else {
                        None
                    }
                };
                stretch.iter().filter_map(at).collect::<Vec<_>>()
            };
            let [low, high] =
                [0, 1].map(|side| trace(&|_, found| Some(found.band(summary.view.band)?[side])));
            axes.band(figure, &low, &high, color.faded(0.15));
            let centers = trace(&|value, _| Some(value));
            axes.line(figure, &centers, Pen::new(color, 2.0));
            let spots = centers
                .iter()
                .map(|at| axes.at(at.0, at.1))
                .filter(|&spot| axes.frame.contains(spot) && cells.len() <= 60);
            spots.for_each(|spot| figure.disc(spot, 2.5, color));
        }
        for cell in cells
            .into_iter()
            .filter(|&cell| matches!(findings[cell], Finding::Diverged(_)))
        {
            figure.cross(
                point(
                    axes.at(axis.values[cell], 1.0).x,
                    axes.frame.top + 6.0 + 9.0 * run as f64,
                ),
                3.0,
                color,
            );
            any_diverged = true;
        }
        if let Some((cell, value)) = best(view_state, findings) {
            let spot = axes.at(axis.values[cell], value);
            figure.ring(
                point(spot.x, spot.y.clamp(axes.frame.top, axes.frame.bottom)),
                6.5,
                Pen::new(color, 1.75),
            );
            let details = vec![format!("best at {}", short(axis.values[cell]))];
            let end = point(
                axes.frame.right,
                spot.y.clamp(axes.frame.top, axes.frame.bottom),
            );
            labels.push(EndLabel {
                end,
                color,
                name: summary.runs[run].label.clone(),
                details,
            });
        }
    }
    margin
        .into_iter()
        .for_each(|margin| end_labels(figure, margin, &labels));
    if any_diverged {
        figure.text(
            point(figure.bounds.right - 8.0, axes.frame.bottom + 31.5),
            "× diverged",
            figure.quiet_font().right(),
        );
    }
    let pointer = figure.pointer.filter(|&at| axes.frame.contains(at))?;
    let spots: Vec<Point> = axis
        .values
        .iter()
        .map(|&x| point(axes.at(x, 1.0).x, pointer.y))
        .collect();
    let cell = figure.pointed_at(&spots, f64::MAX)?;
    axes.upright(
        figure,
        axis.values[cell],
        Pen::new(theme.muted.faded(0.6), 1.0),
    );
    Some((cell, Rect::around(spots[cell], 0.0, 0.0)))
}

fn draw_map(
    view_state: &ViewState,
    figure: &mut Figure,
    sweep: &Sweep,
    title: &str,
) -> Option<(usize, Rect)> {
    let (view, theme, [across, up]) = (
        &view_state.summary.view,
        figure.theme,
        [&sweep.axes[0], &sweep.axes[1]],
    );
    let (findings, font) = (findings(view_state, sweep, view.run), figure.quiet_font());
    let axes = Axes::within(
        figure.bounds.inset(0.0, 18.0, 86.0, 0.0),
        scale_of(across, 0.5),
        scale_of(up, 0.5),
    );
    let heading = format!(
        "{}: {}",
        view_state.summary.runs[view.run].label,
        lowered(title)
    );
    figure.text(
        point(12.0, 10.0),
        font.fitted(&heading, figure.bounds.width() - 20.0),
        Font {
            color: theme.ink,
            ..font
        },
    );
    axes.draw(figure, &lowered(&across.name), &up.name);
    let (values, logarithmic) = (
        findings.iter().filter_map(Finding::value),
        view.curve.is_logarithmic(),
    );
    let (least, worst) =
        extent(values.clone().filter(|&value| value > 0.0 || !logarithmic)).unwrap_or((1.0, 10.0));
    let most = if logarithmic {
        worst.min(readable_top(values.collect())).max(least)
    } else {
        worst
    };
    let colors = if logarithmic {
        Scale::log(least, most)
    } else {
        Scale::linear(least, most)
    };

    // A tile reaches halfway to its neighbours, which whole numbers may have spaced unevenly.
    let edges = |axis: &Axis, scale: Scale, i: usize| {
        let between =
            |low: usize| (scale.share(axis.values[low]) + scale.share(axis.values[low + 1])) / 2.0;
        [
            if i == 0 { 0.0 } else { between(i - 1) },
            if i + 1 == axis.values.len() {
                1.0
            } else {
                between(i)
            },
        ]
    };
    let (frame, mut pointed, best) = (axes.frame, None, best(view_state, &findings));
    for (cell, finding) in findings.iter().enumerate() {
        let [left, right] = edges(across, axes.x, cell % across.values.len())
            .map(|share| frame.left + share * frame.width());
        let [bottom, top] = edges(up, axes.y, cell / across.values.len())
            .map(|share| frame.bottom - share * frame.height());
        let tile = Rect {
            left,
            top,
            right,
            bottom,
        };
        let (fill, size) = (
            finding
                .value()
                .map_or(theme.grid, |value| theme.ramp(colors.share(value))),
            tile.width().min(tile.height()),
        );
        figure.slab(
            tile.grown(-0.4),
            0.0,
            if matches!(finding, Finding::Pending) {
                theme.paper
            } else {
                fill
            },
        );
        if matches!(finding, Finding::Diverged(_)) {
            figure.cross(tile.center(), (0.2 * size).min(4.0), theme.danger);
        } else if best.is_some_and(|best| best.0 == cell) {
            figure.ring(
                tile.center(),
                (0.3 * size).clamp(2.0, 7.0),
                Pen::new(fill.contrasting(), 2.0),
            );
        }
        pointed = pointed.or(figure
            .pointer
            .filter(|&at| tile.contains(at))
            .map(|_| (cell, tile)));
    }
    let (left, height) = (frame.right + 14.0, frame.height() - 44.0);
    for step in 0..48 {
        let center = point(
            left + 5.0,
            frame.top + height * (f64::from(step) + 0.5) / 48.0,
        );
        figure.slab(
            Rect::around(center, 10.0, height / 48.0 + 0.5),
            0.0,
            theme.ramp(1.0 - f64::from(step) / 47.0),
        );
    }
    figure.ring(
        point(left + 5.0, frame.bottom - 24.0),
        4.5,
        Pen::new(theme.ink, 1.5),
    );
    figure.cross(point(left + 5.0, frame.bottom - 6.0), 3.5, theme.danger);
    let keys = [
        (
            frame.top + 6.0,
            format!("{}{}", if most < worst { "≥ " } else { "" }, short(most)),
        ),
        (frame.top + height - 6.0, short(least)),
        (frame.bottom - 24.0, "best".into()),
        (frame.bottom - 6.0, "diverged".into()),
    ];
    keys.into_iter().for_each(|(y, text)| {
        figure.text(point(left + 15.0, y), text, Font { size: 11.0, ..font })
    });
    pointed
}
