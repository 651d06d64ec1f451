//! The plane of mean against standard deviation: the frontier, and each actor's way towards it.

use super::run_key;
use crate::app::{Action, ViewState};
use crate::input::Edit;
use crate::learn::actor_critic::{ActorCritic, Objective};
use crate::plot::axes::{Axes, Scale};
use crate::plot::figure::Pen;
use crate::plot::geometry::point;
use crate::plot::labels::{Room, legend};
use crate::plot::{Color, Figure, Point, Rect};
use crate::risk::Frontier;
use crate::text::short;

type Place = (f64, f64);

fn place([mean, variance]: [f64; 2]) -> Place {
    (variance.sqrt(), mean)
}

/// Each trial's path so far, from the first policy.
fn paths(view_state: &ViewState, run: usize) -> Vec<Vec<Place>> {
    let (shown, frames) = (&view_state.summary.runs[run], view_state.shown_frames(run));
    let moments = crate::exact::Moments {
        value: shown.first.value.clone(),
        variance: shown.first.variance.clone(),
    };
    let (first, width) = (
        place(moments.at(&view_state.summary.start).into()),
        shown.curves.len(),
    );
    let trials = frames
        .first()
        .map_or(1, |frame| frame.values.len() / width)
        .min(100);
    let path = |trial: usize| {
        let later = frames
            .iter()
            .map(|frame| place(ActorCritic::moments_in(&frame.values[trial * width..])));
        [first].into_iter().chain(later).collect()
    };
    (0..trials).map(path).collect()
}

/// Where a run's trials end at each setting of a sweep over one parameter.
fn swept(view_state: &ViewState, run: usize) -> Vec<(usize, Vec<Place>)> {
    let cells = crate::order::sorted_by(&view_state.cells, |cell| cell.index as f64);
    let ends = cells.iter().filter_map(|cell| {
        Some((
            cell.index,
            cell.runs.as_ref().ok()?[run]
                .ends
                .iter()
                .copied()
                .map(place)
                .collect(),
        ))
    });
    ends.filter(|_| {
        view_state
            .summary
            .sweep
            .as_ref()
            .is_some_and(|sweep| sweep.axes.len() == 1)
    })
    .collect()
}

fn middle(places: &[Place]) -> Place {
    let count = places.len() as f64;
    places.iter().fold((0.0, 0.0), |sum, at| {
        (sum.0 + at.0 / count, sum.1 + at.1 / count)
    })
}

pub fn draw(view_state: &ViewState, figure: &mut Figure) {
    let (summary, theme, nothing) = (&view_state.summary, figure.theme, Frontier::default());
    let known = view_state
        .analysis
        .frontier
        .as_ref()
        .filter(|_| view_state.is_revealed());
    let frontier = known.unwrap_or(&nothing);
    let best: Vec<Place> = frontier
        .points
        .iter()
        .map(|found| place([found.mean, found.variance]))
        .collect();
    let runs = (0..summary.runs.len()).filter(|&run| summary.runs[run].objective.is_some());
    let all: Vec<Vec<Vec<Place>>> = runs.map(|run| paths(view_state, run)).collect();
    let Some(focused) = all.get(summary.view.run) else {
        return figure.notice("Only the actor-critic has a frontier");
    };

    // Early iterates stray far. The axes keep to where trials start and stand, so that they hold still.
    let ends = all
        .iter()
        .flatten()
        .flat_map(|path| [path[0], path[path.len() - 1]]);
    let mut framed: Vec<Place> = ends.collect();
    // The frontier's safest policies may be sure losses, far below anything that a trial is after.
    let cautious = |at: &Place| at.1 - 3.0 * at.0 * at.0 / framed[0].0.max(1e-150);
    let safest = best
        .iter()
        .reduce(|a, b| if cautious(b) > cautious(a) { b } else { a });
    let lowest = framed
        .iter()
        .chain(safest)
        .fold(f64::MAX, |lowest, at| lowest.min(at.1));
    framed.extend(best.iter().filter(|at| at.1 >= lowest));
    let (x, y) = (
        Scale::around(framed.iter().map(|at| at.0)),
        Scale::around(framed.iter().map(|at| at.1)),
    );
    let mut keys: Vec<_> = (0..summary.runs.len())
        .map(|run| run_key(summary, theme, run))
        .collect();
    keys.extend((!best.is_empty()).then(|| (Pen::new(theme.ink, 2.0), "best found".into())));
    keys.extend(summary.runs[summary.view.run].objective.map(|objective| {
        let name = match objective {
            Objective::Penalty(lambda) => format!("as good at λ = {}", short(lambda)),
            Objective::Limit(limit) => format!("variance {}", short(limit)),
        };
        (level_pen(theme.learner(summary.view.run)), name)
    }));
    let top = legend(
        figure,
        figure
            .bounds
            .inset(60.0, 3.0, 0.0, figure.bounds.height() * 0.75),
        &keys,
    );
    let axes = Axes::within(
        figure.bounds.inset(0.0, top - 22.0, 16.0, 0.0),
        Scale {
            from: x.from.max(0.0),
            ..x
        },
        y,
    );
    axes.draw(figure, "standard deviation of the return", "");
    figure.text(point(12.0, 11.0), "mean", figure.quiet_font());

    let within =
        |at: Place| Some(axes.at(at.0, at.1)).filter(|&spot| axes.frame.grown(1.0).contains(spot));
    for spot in frontier
        .deterministic
        .iter()
        .filter_map(|&moments| within(place(moments)))
        .take(1500)
    {
        figure.disc(spot, 1.75, theme.muted.faded(0.4));
    }
    axes.line(figure, &best, Pen::new(theme.ink, 2.0));
    let now: Vec<Place> = focused.iter().map(|path| path[path.len() - 1]).collect();
    draw_objective(
        view_state,
        figure,
        &axes,
        summary
            .view
            .trial
            .and_then(|trial| now.get(trial..=trial))
            .unwrap_or(&now),
    );
    for (run, trials) in all.iter().enumerate().rev() {
        let color = theme.learner(run);
        for (trial, path) in trials.iter().enumerate() {
            let is_picked = run == summary.view.run && summary.view.trial == Some(trial);
            let strength = if is_picked {
                1.0
            } else {
                (2.0 / trials.len() as f64).clamp(0.06, 0.6)
            };
            axes.line(figure, path, Pen::new(color.faded(strength), 1.25));
        }
        for spot in trials
            .iter()
            .filter_map(|path| within(path[path.len() - 1]))
        {
            figure.marker(spot, 4.0, color);
        }
    }
    if let Some(start) = within(focused[0][0]) {
        figure.ring(start, 4.5, Pen::new(theme.ink, 1.5));
        Room::new(axes.frame).write(
            figure,
            [point(26.0, 0.0), point(-26.0, 0.0)].map(|by| start + by),
            "start",
            figure.quiet_font().centered(),
        );
    }
    if let Some(pinned) = view_state
        .pinned()
        .and_then(|pinned| within(place([pinned.mean, pinned.variance])))
    {
        figure.marker(pinned, 6.0, theme.ink);
    }
    if known.is_some_and(|known| known.points.is_empty()) {
        let font = figure.quiet_font().right();
        figure.tag(
            point(axes.frame.right, axes.frame.bottom - 12.0),
            "The frontier is too costly for this model",
            font,
        );
    }
    let (deviation, mean) = middle(&now);
    figure.description = format!(
        "Mean against standard deviation. {} stands at {} ± {}.",
        summary.runs[summary.view.run].label,
        short(mean),
        short(deviation)
    );
    if !draw_sweep(view_state, figure, &axes) {
        hover(figure, &axes, &best);
    }
}

/// The level curve through where the trials stand, or the limit.
fn draw_objective(view_state: &ViewState, figure: &mut Figure, axes: &Axes, now: &[Place]) {
    let color = figure.theme.learner(view_state.summary.view.run);
    let pen = level_pen(color);
    match view_state.summary.runs[view_state.summary.view.run].objective {
        Some(Objective::Penalty(lambda)) => {
            let level = now
                .iter()
                .map(|at| at.1 - lambda * at.0 * at.0)
                .sum::<f64>()
                / now.len() as f64;
            let xs = (0..=48).map(|i| axes.x.value_at(f64::from(i) / 48.0));
            axes.line(
                figure,
                &xs.map(|x| (x, level + lambda * x * x)).collect::<Vec<_>>(),
                pen,
            )
        }
        Some(Objective::Limit(limit)) => axes.upright(figure, limit.sqrt(), pen),
        None => None,
    };
}

fn level_pen(color: Color) -> Pen {
    Pen::new(color, 1.25).dashed(4.0, 4.0)
}

/// The frontier that a sweep learned. Gives whether the pointer is on it.
fn draw_sweep(view_state: &ViewState, figure: &mut Figure, axes: &Axes) -> bool {
    let Some(sweep) = &view_state.summary.sweep else {
        return false;
    };
    let (mut spots, mut cells) = (Vec::new(), Vec::new());
    for run in 0..view_state.summary.runs.len() {
        let (settings, color) = (swept(view_state, run), figure.theme.learner(run));
        let middles: Vec<Place> = settings.iter().map(|(_, ends)| middle(ends)).collect();
        axes.line(figure, &middles, Pen::new(color, 2.0));
        for ((cell, _), &at) in settings
            .iter()
            .zip(&middles)
            .filter(|(_, at)| axes.frame.contains(axes.at(at.0, at.1)))
        {
            figure.disc(axes.at(at.0, at.1), 4.5, color);
            figure.disc(axes.at(at.0, at.1), 2.5, figure.theme.paper);
            spots.push(axes.at(at.0, at.1));
            cells.push((*cell, at));
        }
    }
    let Some(index) = figure.pointed_at(&spots, 7.0) else {
        return false;
    };
    let (cell, (deviation, mean)) = cells[index];
    let lines = [
        super::sweep::setting_name(sweep, cell),
        format!("Learned: {} ± {}", short(mean), short(deviation)),
        "Click to load it".into(),
    ];
    figure.tooltip(
        Rect::around(spots[index], 8.0, 8.0),
        &lines.map(|line| (None, line)),
    );
    figure.action = Some(Action::Edit(sweep.edits(cell)));
    true
}

fn hover(figure: &mut Figure, axes: &Axes, best: &[Place]) {
    let spots: Vec<Point> = best.iter().map(|at| axes.at(at.0, at.1)).collect();
    if let Some(index) = figure
        .pointed_at(&spots, 24.0)
        .filter(|&index| axes.frame.contains(spots[index]))
    {
        figure.marker(spots[index], 5.0, figure.theme.ink);
        let (deviation, mean) = best[index];
        let lines = [
            format!("{} ± {}", short(mean), short(deviation)),
            format!("Variance {}", short(deviation * deviation)),
            "Click to see its policy".into(),
        ];
        figure.tooltip(
            Rect::around(spots[index], 8.0, 8.0),
            &lines.map(|line| (None, line)),
        );
        figure.action = Some(Action::Edit(vec![Edit::set("/view/point", index)]));
    }
}
