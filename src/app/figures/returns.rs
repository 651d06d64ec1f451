//! The distribution of the return: a histogram for each policy, on one axis.

use crate::app::{LEARNED, ViewState};
use crate::learn::{Estimate, Goal};
use crate::linalg::dot;
use crate::plot::axes::{Axes, Scale};
use crate::plot::figure::{Font, Pen};
use crate::plot::geometry::point;
use crate::plot::labels::Room;
use crate::plot::{Color, Figure, Rect};
use crate::risk::Histogram;
use crate::text::short;

/// The room under a histogram for one mean ± deviation.
const WHISKER: f64 = 15.0;

/// The return's mean and variance from the state on show, by a learner's estimate.
fn estimated(view_state: &ViewState, estimate: &Estimate) -> (f64, Option<f64>) {
    if let Some(state) = view_state.summary.view.state {
        return (estimate.value[state], estimate.variance.get(state).copied());
    }
    let (start, mean) = (
        &view_state.summary.start,
        dot(&view_state.summary.start, &estimate.value),
    );
    let spread: Vec<f64> = estimate
        .variance
        .iter()
        .zip(&estimate.value)
        .map(|(variance, value)| variance + (value - mean) * (value - mean))
        .collect();
    (mean, (!spread.is_empty()).then(|| dot(start, &spread)))
}

fn whisker(figure: &mut Figure, axes: &Axes, y: f64, (mean, deviation): (f64, f64), color: Color) {
    let place = |x: f64| point(axes.at(x, 0.0).x, y);
    let strip = Rect {
        top: y - 1.0,
        bottom: y + 1.0,
        ..axes.frame
    };
    strip
        .clip_line(&[place(mean - deviation), place(mean + deviation)])
        .into_iter()
        .for_each(|piece| figure.line(piece, Pen::new(color, 2.0)));
    if strip.contains(place(mean)) {
        figure.marker(place(mean), 3.5, color);
    }
}

fn draw_histogram(figure: &mut Figure, axes: &Axes, histogram: &Histogram, color: Color) {
    let (frame, tallest) = (
        axes.frame,
        histogram.shares.iter().copied().fold(1e-9, f64::max),
    );
    let (width, tail) = (
        frame.width() / histogram.shares.len() as f64,
        axes.at(histogram.tail[0], 0.0).x,
    );
    for (bin, share) in histogram
        .shares
        .iter()
        .enumerate()
        .filter(|entry| *entry.1 > 0.0)
    {
        let (left, top) = (
            frame.left + width * bin as f64,
            frame.bottom - (share / tallest * frame.height()).max(1.0),
        );
        let fill = if left < tail {
            figure.theme.danger
        } else {
            figure.theme.paper.mixed(color, 0.55)
        };
        figure.slab(
            Rect {
                left,
                top,
                right: left + width - 0.75,
                bottom: frame.bottom,
            },
            0.0,
            fill,
        );
    }
    figure.line(
        [
            point(frame.left, frame.bottom),
            point(frame.right, frame.bottom),
        ],
        Pen::new(figure.theme.grid, 1.0),
    );
}

pub fn draw(view_state: &ViewState, figure: &mut Figure) {
    let Some(returns) = &view_state.analysis.returns else {
        return figure.notice("Sampling returns…");
    };
    if returns.histograms.is_empty() {
        return figure.notice("Episodes here are too long to sample enough returns");
    }
    let (summary, theme, font) = (&view_state.summary, figure.theme, figure.quiet_font());
    let learners = if summary.goal == Goal::Evaluate {
        summary.runs.len().min(5)
    } else {
        0
    };
    let (x, y) = (
        Scale::linear(returns.range.0, returns.range.1),
        Scale::linear(0.0, 1.0),
    );
    let whole = Axes {
        frame: figure.bounds.inset(16.0, 2.0, 16.0, 38.0),
        x,
        y,
    };
    let from = summary
        .view
        .state
        .map_or("the start", |state| &summary.graph.nodes[state].name);
    whole.draw_x(figure, &format!("discounted return from {from}"));
    let height = whole.frame.height() / returns.histograms.len() as f64;
    let mut sentences = Vec::new();
    for (row, histogram) in returns.histograms.iter().enumerate() {
        let top = whole.frame.top + height * row as f64;
        let below = WHISKER + learners as f64 * 2.0 * WHISKER;
        let axes = Axes {
            frame: Rect {
                top,
                bottom: top + height,
                ..whole.frame
            }
            .inset(0.0, 19.0, 0.0, below),
            x,
            y,
        };
        let is_learned = histogram.name == LEARNED;
        let color = if is_learned {
            theme.learner(summary.view.run)
        } else {
            theme.muted
        };
        draw_histogram(figure, &axes, histogram, color);

        let name = if is_learned {
            view_state.focus().0
        } else {
            &histogram.name
        };
        let exact = format!("{} ± {}", short(histogram.mean), short(histogram.deviation));
        let title = if view_state.is_revealed() {
            format!("{name}: {exact}")
        } else {
            name.into()
        };
        let (mut room, bold) = (
            Room::new(figure.bounds),
            Font::new(if is_learned { color } else { theme.ink }, 12.0).bold(),
        );
        room.write(
            figure,
            [point(axes.frame.left, top + 9.0)],
            &bold.fitted(&title, axes.frame.width()),
            bold,
        );
        let tail = format!("worst 5%: {} or less", short(histogram.tail[0]));
        let mut write = |text: &str| {
            room.write(
                figure,
                [point(axes.frame.right, top + 9.0)],
                text,
                Font {
                    color: theme.danger,
                    ..font.right()
                },
            )
        };
        if !write(&tail) {
            write(&format!("5% ≤ {}", short(histogram.tail[0])));
        }
        sentences.push(format!("{title}; {tail}."));
        let mut line = axes.frame.bottom + WHISKER / 2.0;
        if view_state.is_revealed() {
            whisker(
                figure,
                &axes,
                line,
                (histogram.mean, histogram.deviation),
                theme.ink,
            );
        }
        for run in 0..learners {
            let ((mean, variance), color) = (
                estimated(view_state, view_state.estimate(run)),
                theme.learner(run),
            );
            let spread = match variance {
                Some(..0.0) => ", variance below zero (an approximation error)".into(),
                _ => variance
                    .map(|variance| format!(" ± {}", short(variance.sqrt())))
                    .unwrap_or_default(),
            };
            line += 2.0 * WHISKER;
            let text = font.fitted(
                &format!("{}: {}{spread}", summary.runs[run].label, short(mean)),
                axes.frame.width(),
            );
            let half = font.width(&text) / 2.0;
            let center = axes
                .at(mean, 0.0)
                .x
                .min(axes.frame.right - half)
                .max(axes.frame.left + half);
            figure.text(
                point(center, line - 13.0),
                text,
                Font {
                    color,
                    ..font.centered()
                },
            );
            whisker(
                figure,
                &axes,
                line,
                (
                    mean,
                    variance.map_or(0.0, |variance| variance.max(0.0).sqrt()),
                ),
                color,
            );
        }
    }
    figure.description = format!(
        "Histograms of the return from {from}. {}",
        sentences.join(" ")
    );
}
