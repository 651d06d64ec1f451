//! Each state's estimated return, as mean ± standard deviation, against the truth.

use crate::app::ViewState;
use crate::learn::Estimate;
use crate::linalg::extent;
use crate::plot::axes::{Axes, Scale};
use crate::plot::figure::Pen;
use crate::plot::geometry::point;
use crate::plot::labels::{Room, legend};
use crate::plot::{Color, Figure, Rect};
use crate::text::short;

/// With less room than this for each state, whiskers become bands.
const LEAST_SLOT: f64 = 14.0;

/// Stands for a number that doubles cannot hold or tell.
const UNRESOLVED: &str = "beyond double precision";

struct Layer<'a> {
    name: &'a str,
    color: Color,
    estimate: &'a Estimate,
}

/// `4.2 ± 1.3`, or the variance itself where an approximation has made it negative.
pub fn describe_return(estimate: &Estimate, state: usize) -> String {
    let (mean, variance) = (estimate.value[state], estimate.variance.get(state));
    if mean.is_nan() {
        return UNRESOLVED.into();
    }
    // Where one of the two is 10⁻¹³ of the other, it is rounding.
    let square = mean * mean;
    let mean = short(
        if variance.is_some_and(|variance| square < 1e-26 * variance) {
            0.0
        } else {
            mean
        },
    );
    match variance {
        None => mean,
        Some(variance) if variance.is_nan() => format!("{mean} ± {UNRESOLVED}"),
        Some(&variance) if variance < 0.0 => format!(
            "{mean}, variance {} (an approximation error)",
            short(variance)
        ),
        Some(&variance) if variance < 1e-26 * square => format!("{mean} ± 0"),
        Some(variance) => format!("{mean} ± {}", short(variance.sqrt())),
    }
}

fn span(estimate: &Estimate, state: usize) -> [f64; 2] {
    let deviation = estimate
        .variance
        .get(state)
        .map_or(0.0, |variance| variance.max(0.0).sqrt());
    [
        estimate.value[state] - deviation,
        estimate.value[state] + deviation,
    ]
}

pub fn draw(view_state: &ViewState, figure: &mut Figure) {
    let (graph, theme) = (&view_state.summary.graph, figure.theme);
    let states: Vec<usize> = (0..graph.nodes.len())
        .filter(|&state| !graph.nodes[state].is_end)
        .collect();
    let truth = view_state.truth().map(|estimate| Layer {
        name: view_state.summary.truth_name(),
        color: theme.muted,
        estimate,
    });
    let learned = view_state
        .summary
        .runs
        .iter()
        .enumerate()
        .map(|(run, shown)| Layer {
            name: &shown.label,
            color: theme.learner(run),
            estimate: view_state.estimate(run),
        });
    let learned: Vec<Layer> = learned.collect();
    let layers = || truth.iter().chain(&learned);
    let keys: Vec<_> = (truth
        .iter()
        .map(|layer| (Pen::new(layer.color.faded(0.35), 8.0), layer.name.into())))
    .chain(
        learned
            .iter()
            .map(|layer| (Pen::new(layer.color, 2.5), layer.name.into())),
    )
    .collect();
    let top = legend(
        figure,
        figure
            .bounds
            .inset(12.0, 4.0, 8.0, figure.bounds.height() * 0.7),
        &keys,
    );

    // Estimates far from the truth, as after divergence, leave the plot rather than flatten it.
    let spans = |estimate: &'_ Estimate| {
        states
            .iter()
            .flat_map(|&state| span(estimate, state))
            .collect::<Vec<_>>()
    };
    let (least, most) = extent(spans(&view_state.summary.truth))
        .or_else(|| extent(spans(learned[0].estimate)))
        .unwrap_or_default();
    let reach = if most > least {
        3.0 * (most - least).max(most.abs()).max(least.abs())
    } else {
        30.0 + 3.0 * most.abs()
    };
    let near = layers()
        .flat_map(|layer| spans(layer.estimate))
        .filter(|y| (least - reach..most + reach).contains(y));
    let x = Scale::linear(-0.5, states.len() as f64 - 0.5);
    let axes = Axes::within(
        figure.bounds.inset(0.0, top - 2.0, 14.0, -14.0),
        x,
        Scale::around(near),
    );
    axes.draw_y(figure, "Return from each state, mean ± standard deviation");
    let slot = axes.frame.width() / states.len() as f64;
    let (mut room, font) = (Room::new(figure.bounds), figure.quiet_font().centered());
    for (position, &state) in states
        .iter()
        .enumerate()
        .step_by((34.0 / slot).ceil() as usize)
    {
        let at = point(axes.at(position as f64, 0.0).x, axes.frame.bottom + 13.0);
        room.write(
            figure,
            [at],
            &font.fitted(&graph.nodes[state].name, slot.max(70.0)),
            font,
        );
    }

    if slot < LEAST_SLOT {
        layers().for_each(|layer| draw_bands(figure, &axes, &states, layer));
    } else {
        let width = (0.6 * slot).min(22.0 + 12.0 * learned.len() as f64);
        truth
            .iter()
            .for_each(|layer| draw_bars(figure, &axes, &states, layer, width));
        for (index, layer) in learned.iter().enumerate() {
            draw_whiskers(
                figure,
                &axes,
                &states,
                layer,
                width * ((index as f64 + 1.0) / (learned.len() as f64 + 1.0) - 0.5),
            );
        }
    }
    figure.description =
        "Each state's estimated return against the exact one. The table has the numbers.".into();
    if let Some(pointer) = figure.pointer.filter(|&at| axes.frame.contains(at)) {
        let position = (axes.value_at(pointer).0.round() as usize).min(states.len() - 1);
        let lines = layers().map(|layer| {
            (
                Some(layer.color),
                format!(
                    "{}: {}",
                    layer.name,
                    describe_return(layer.estimate, states[position])
                ),
            )
        });
        let lines: Vec<_> = [(None, graph.nodes[states[position]].name.clone())]
            .into_iter()
            .chain(lines)
            .collect();
        figure.tooltip(
            Rect::around(
                point(axes.at(position as f64, 0.0).x, pointer.y),
                slot.min(50.0),
                0.0,
            ),
            &lines,
        );
    }
}

fn draw_bands(figure: &mut Figure, axes: &Axes, states: &[usize], layer: &Layer) {
    let trace = |read: &dyn Fn(usize) -> f64| {
        states
            .iter()
            .enumerate()
            .map(|(x, &s)| (x as f64, read(s)))
            .collect::<Vec<_>>()
    };
    let [low, high] = [0, 1].map(|side| trace(&|state| span(layer.estimate, state)[side]));
    axes.band(figure, &low, &high, layer.color.faded(0.15));
    axes.line(
        figure,
        &trace(&|state| layer.estimate.value[state]),
        Pen::new(layer.color, 1.0),
    );
}

fn draw_bars(figure: &mut Figure, axes: &Axes, states: &[usize], layer: &Layer, width: f64) {
    for (position, &state) in states
        .iter()
        .enumerate()
        .filter(|&(_, &state)| !layer.estimate.value[state].is_nan())
    {
        let [low, high] = span(layer.estimate, state).map(|y| axes.at(position as f64, y));
        let (mean, half) = ((low + high) / 2.0, point(width / 2.0, 0.0));
        figure.slab(
            Rect::around(mean, width, low.y - high.y),
            3.0,
            layer.color.faded(0.16),
        );
        figure.line(
            [mean - half, mean + half],
            Pen::new(figure.theme.ink.faded(0.75), 1.5),
        );
    }
}

fn draw_whiskers(figure: &mut Figure, axes: &Axes, states: &[usize], layer: &Layer, offset: f64) {
    for (position, &state) in states.iter().enumerate() {
        let place = |y: f64| axes.at(position as f64, y) + point(offset, 0.0);
        let (mean, pen) = (
            place(layer.estimate.value[state]),
            Pen::new(layer.color, 1.75),
        );
        if !axes.frame.contains(mean) {
            let (edge, inward) = if mean.y < axes.frame.top {
                (axes.frame.top, 14.0)
            } else {
                (axes.frame.bottom, -14.0)
            };
            figure.arrow(&[point(mean.x, edge + inward), point(mean.x, edge)], pen);
        } else if layer
            .estimate
            .variance
            .get(state)
            .is_some_and(|&variance| variance < 0.0)
        {
            figure.cross(mean, 3.5, layer.color);
        } else {
            axes.frame
                .clip_line(&span(layer.estimate, state).map(place))
                .into_iter()
                .for_each(|piece| figure.line(piece, pen));
            figure.marker(mean, 3.5, layer.color);
        }
    }
}
