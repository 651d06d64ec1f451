//! The convergence plot: a curve for each run, with its band, its floor and what theory says of it.

use super::run_key;
use super::theory_lines::{TheoryLines, fitted_slope};
use crate::app::ViewState;
use crate::learn::{Curve, Goal};
use crate::linalg::extent;
use crate::plot::axes::{Axes, Scale};
use crate::plot::figure::{Font, Pen};
use crate::plot::geometry::point;
use crate::plot::labels::{EndLabel, Room, end_labels, legend, naming_room};
use crate::plot::{Color, Figure, Rect};
use crate::run::{Frame, Statistics};
use crate::text::{count, short};

type Points = Vec<(f64, f64)>;

/// What the plot shows of one run.
struct Series<'a> {
    run: usize,
    label: &'a str,
    color: Color,
    frames: &'a [Frame],
    /// The curve's position among the run's.
    index: usize,
    xs: Vec<f64>,
    center: Points,
    band: [Points; 2],
    floor: Option<f64>,
}

fn gather<'a>(view_state: &'a ViewState, figure: &Figure) -> Vec<Series<'a>> {
    let (summary, view) = (&view_state.summary, &view_state.summary.view);
    let series = summary.runs.iter().enumerate().filter_map(|(run, shown)| {
        let index = shown.curves.iter().position(|&curve| curve == view.curve)?;
        let xs: Vec<f64> = summary
            .checkpoints
            .iter()
            .map(|&step| summary.x_of(run, step))
            .collect();
        let frames = view_state.shown_frames(run);
        let trace = |read: &dyn Fn(&Statistics) -> Option<f64>| {
            xs.iter()
                .zip(frames)
                .filter_map(|(&x, frame)| Some((x, read(&frame.statistics[index])?)))
                .collect()
        };
        Some(Series {
            center: trace(&|statistics| Some(statistics.center(view.center))),
            band: [0, 1].map(|side| trace(&|statistics| Some(statistics.band(view.band)?[side]))),
            floor: shown.floors[index].filter(|_| view_state.is_revealed()),
            color: figure.theme.learner(run),
            label: &shown.label,
            run,
            frames,
            index,
            xs,
        })
    });
    series.collect()
}

/// Fits the runs that converge. One that diverges gets a few decades to climb, and then leaves the plot.
fn y_scale(
    view_state: &ViewState,
    all: &[Series],
    extras: &[f64],
    theory_lines: &TheoryLines,
) -> Scale {
    let (view, mut values) = (&view_state.summary.view, extras.to_vec());
    for series in all {
        // Every computed frame counts, so that the axis holds still while time is scrubbed.
        let frames = &view_state.frames[series.run];
        let centers = frames
            .iter()
            .map(|frame| frame.statistics[series.index].center(view.center));
        let start = centers
            .clone()
            .find(|center| *center != 0.0 && center.is_finite())
            .unwrap_or(1.0)
            .abs();
        let diverges = frames.last().is_some_and(|frame| frame.diverged > 0);
        let reach = match (diverges, view.curve.is_logarithmic()) {
            (false, _) => f64::MAX,
            (true, true) => 1e3 * start,
            (true, false) => 10.0 * start.max(series.floor.unwrap_or(0.0).abs()),
        };
        for (frame, center) in frames.iter().zip(centers) {
            let band = frame.statistics[series.index]
                .band(view.band)
                .unwrap_or([center; 2]);
            let low = if view.curve.is_logarithmic() {
                band[0].max(center / 5.0)
            } else {
                band[0]
            };
            values.extend(
                [low, center, band[1]]
                    .map(|y| y.clamp(-reach, reach))
                    .into_iter()
                    .filter(|y| y.abs() < f64::MAX),
            );
        }
    }
    if !view.curve.is_logarithmic() {
        return Scale::around(
            values
                .into_iter()
                .chain(all.iter().filter_map(|series| series.floor)),
        );
    }
    let (least, most) = extent(values.into_iter().filter(|&y| y > 0.0)).unwrap_or((1e-3, 1.0));
    let floors = all
        .iter()
        .filter_map(|series| series.floor)
        .filter(|&floor| floor > least * 1e-3);
    let (least, most) = floors.fold((least, most), |(least, most), floor| {
        (least.min(floor * 0.8), most.max(floor))
    });
    // A bound may add as many decades again as half the data spans. One further off is shown by its ratio.
    let (least, reach) = (
        least.max(most * 1e-12),
        most * (most / least.max(most * 1e-12)).sqrt().max(30.0),
    );
    Scale::decades((
        least,
        theory_lines
            .ends()
            .filter(|&end| end <= reach)
            .fold(most, |most, end| most.max(2.0 * end)),
    ))
}

pub fn draw(view_state: &ViewState, figure: &mut Figure) {
    let (summary, view) = (&view_state.summary, &view_state.summary.view);
    let all = gather(view_state, figure);
    let theory_lines = TheoryLines::new(view_state);
    let (mut keys, styles) = (
        all.iter()
            .map(|series| run_key(summary, figure.theme, series.run))
            .collect::<Vec<_>>(),
        theory_lines.keys(figure),
    );
    if figure.is_narrow() {
        keys.extend(
            styles
                .iter()
                .cloned()
                .chain(theory_lines.named_keys(figure)),
        );
    }
    let (area, margin) = naming_room(
        figure,
        &keys,
        if view.curve.is_logarithmic() {
            122.0
        } else {
            60.0
        },
    );
    let faint = view_state.faint_curves();
    let held: Vec<f64> = faint
        .iter()
        .flat_map(|(_, points)| points)
        .map(|at| at.1)
        .collect();
    let (first, last) =
        extent(all.iter().flat_map(|series| series.xs.iter().copied())).unwrap_or((1.0, 10.0));
    let axes = Axes::within(
        area,
        Scale::log(first, last),
        y_scale(view_state, &all, &held, &theory_lines),
    );
    let x_title = match (summary.goal, view.against_samples) {
        (_, true) => "samples",
        (Goal::Evaluate, _) => "steps",
        (Goal::Improve, _) => "iterations",
    };
    let title = if figure.standalone {
        format!("{}, {}", view.curve.name(), view.curve.formula())
    } else {
        view.curve.formula().into()
    };
    axes.draw(figure, x_title, &title);
    let (font, top) = (figure.quiet_font(), axes.frame.top - 27.0);
    let left = figure.bounds.right
        - styles
            .iter()
            .map(|key| 33.0 + font.width(&key.1))
            .sum::<f64>();
    if margin.is_some() && left > font.width(&title) + 24.0 {
        legend(
            figure,
            Rect {
                left,
                top,
                ..figure.bounds
            },
            &styles,
        );
    }

    for (run, points) in &faint {
        axes.line(
            figure,
            points,
            Pen::new(figure.theme.learner(*run).faded(0.22), 2.0),
        );
    }
    for series in &all {
        axes.band(
            figure,
            &series.band[0],
            &series.band[1],
            series.color.faded(0.17),
        );
    }
    let mut room = Room::new(axes.frame.grown(2.0));
    let ends: Vec<_> = all
        .iter()
        .map(|series| axes.leaving_line(figure, &series.center, Pen::new(series.color, 2.25)))
        .collect();
    for (series, end) in all
        .iter()
        .zip(&ends)
        .filter(|(series, _)| series.frames.len() < series.xs.len())
    {
        end.iter()
            .filter(|_| {
                series
                    .frames
                    .last()
                    .is_some_and(|frame| frame.diverged == 0)
            })
            .for_each(|&end| figure.marker(end, 3.0, series.color));
    }
    for at in all.iter().flat_map(|series| &series.center) {
        room.take(Rect::around(axes.at(at.0, at.1), 6.0, 6.0));
    }
    draw_floors(figure, &axes, &all, view.curve, &mut room);
    let mut labels = theory_lines.draw(figure, &axes);
    if let Some(&(x, y)) = all
        .iter()
        .find_map(|series| series.center.first())
        .filter(|_| view.curve == Curve::AverageSquaredGradient)
    {
        let (guide, color) = (
            [(x, y), (last, y * libm::pow(last / x, -0.25))],
            figure.theme.muted,
        );
        let end = axes.line(figure, &guide, Pen::new(color, 1.75).dashed(0.5, 5.0));
        labels.extend(end.map(|end| EndLabel {
            end,
            color,
            name: "Theorem 4.3's rate".into(),
            details: vec!["slope −¼".into()],
        }));
    }
    for (series, end) in all.iter().zip(ends) {
        if let Some(&(_, y)) = series.center.last() {
            let end = end.unwrap_or(point(
                axes.frame.right,
                axes.at(1.0, y).y.clamp(axes.frame.top, axes.frame.bottom),
            ));
            labels.push(EndLabel {
                end,
                color: series.color,
                name: series.label.into(),
                details: details(series, &theory_lines, view.curve),
            });
        }
    }
    if let Some(margin) = margin {
        end_labels(figure, margin, &labels);
    }
    describe(view_state, figure, &all);
    hover(view_state, figure, &axes, &all, &theory_lines);
}

/// What stands under a run's name.
fn details(series: &Series, theory_lines: &TheoryLines, curve: Curve) -> Vec<String> {
    if series.frames.last().is_some_and(|frame| frame.diverged > 0) {
        return vec!["diverged".into()];
    }
    let slope = |name: &str, points: &[(f64, f64)]| {
        let slope =
            (fitted_slope(points).filter(|_| curve.is_logarithmic())? * 100.0).round() / 100.0;
        Some(format!("{name} {}", short(slope)))
    };
    let fitted = slope("slope", &series.center);
    let predicted = fitted.as_ref().and_then(|_| {
        slope(
            "predicted",
            &theory_lines.predicted(series.run, series.center.len()),
        )
    });
    fitted.into_iter().chain(predicted).collect()
}

fn draw_floors(figure: &mut Figure, axes: &Axes, all: &[Series], curve: Curve, room: &mut Room) {
    let name = if curve.is_logarithmic() {
        "floor of these features"
    } else {
        "at the fixed point"
    };
    let same = |a: &Series, b: &Series| {
        a.floor
            .zip(b.floor)
            .is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * a.abs())
    };
    for (index, series) in all
        .iter()
        .enumerate()
        .filter(|(index, series)| !all[..*index].iter().any(|other| same(series, other)))
    {
        let shared = all[index + 1..].iter().any(|other| same(series, other));
        let color = if shared {
            figure.theme.muted
        } else {
            series.color
        };
        if let Some(end) = series
            .floor
            .and_then(|floor| axes.level(figure, floor, Pen::new(color, 1.25).dashed(1.0, 4.0)))
        {
            let spots = [0.02, 0.3, 0.55].map(|share| {
                [11.0, -11.0]
                    .map(|dy| point(axes.frame.left + share * axes.frame.width(), end.y + dy))
            });
            room.write(
                figure,
                spots.into_iter().flatten(),
                name,
                Font::new(color, 11.0),
            );
        }
    }
}

fn describe(view_state: &ViewState, figure: &mut Figure, all: &[Series]) {
    let curve = view_state.summary.view.curve;
    let ending = |series: &Series| {
        let (x, y) = series.center.last()?;
        Some(format!(
            "{} reaches {} at {}.",
            series.label,
            short(*y),
            count(*x as u64)
        ))
    };
    figure.description = format!(
        "{}. {}",
        curve.name(),
        all.iter().filter_map(ending).collect::<Vec<_>>().join(" ")
    );
    if view_state.playhead.step() == Some(0) {
        figure.notice("Press Step or Play to begin");
    }
    let mut values = all
        .iter()
        .flat_map(|series| &series.center)
        .map(|at| at.1)
        .peekable();
    if curve.is_logarithmic() && values.peek().is_some() && values.all(|y| y == 0.0) {
        figure.notice("Exactly zero throughout, which a log axis cannot show");
    }
}

fn hover(
    view_state: &ViewState,
    figure: &mut Figure,
    axes: &Axes,
    all: &[Series],
    theory_lines: &TheoryLines,
) {
    let Some(pointer) = figure
        .pointer
        .filter(|&at| axes.frame.grown(8.0).contains(at))
    else {
        return;
    };
    let distance = |x: f64| (axes.at(x, 1.0).x - pointer.x).abs();
    let nearest = |series: &Series| {
        (0..series.center.len())
            .min_by(|&a, &b| distance(series.xs[a]).total_cmp(&distance(series.xs[b])))
    };
    let picks: Vec<(&Series, usize)> = all
        .iter()
        .filter_map(|series| Some((series, nearest(series)?)))
        .collect();
    let Some(x) = picks
        .iter()
        .map(|(series, i)| series.xs[*i])
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    else {
        return;
    };
    let rule = axes.at(x, 1.0).x;
    figure.line(
        [point(rule, axes.frame.top), point(rule, axes.frame.bottom)],
        Pen::new(figure.theme.muted.faded(0.6), 1.0),
    );
    let unit = match (
        view_state.summary.view.against_samples,
        view_state.summary.goal,
    ) {
        (true, _) => "Sample",
        (_, Goal::Evaluate) => "Step",
        (_, Goal::Improve) => "Iteration",
    };
    let mut lines = vec![(None, format!("{unit} {}", count(x as u64)))];
    for (series, i) in picks
        .into_iter()
        .filter(|(series, i)| (series.xs[*i] / x).max(x / series.xs[*i]) < 1.15)
    {
        let at = axes.at(series.xs[i], series.center[i].1);
        if axes.frame.grown(1.0).contains(at) {
            figure.marker(at, 3.5, series.color);
        }
        let range = series.band[0]
            .get(i)
            .map(|low| format!("  ({} to {})", short(low.1), short(series.band[1][i].1)));
        let name = crate::text::clipped(series.label, 26);
        lines.push((
            Some(series.color),
            format!(
                "{name}: {}{}",
                short(series.center[i].1),
                range.unwrap_or_default()
            ),
        ));
        lines.extend(
            theory_lines
                .readout(series.run, i)
                .into_iter()
                .map(|line| (None, line)),
        );
    }
    figure.tooltip(Rect::around(point(rule, pointer.y), 0.0, 0.0), &lines);
}
