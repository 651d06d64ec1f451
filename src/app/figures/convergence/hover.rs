//! Reads out every curve at the checkpoint nearest the pointer.

use super::series::Series;
use super::theory_lines::TheoryLines;
use crate::app::ViewState;
use crate::plot::{Axes, Figure, Rect, Tooltip, point};
use crate::text::{clipped, count, short};

/// The pointer may be this far outside the frame.
const REACH: f64 = 8.0;
/// Against samples, runs have their checkpoints at different x. Those within this ratio are read out together.
const SAME_X_RATIO: f64 = 1.15;
const MARKER_RADIUS: f64 = 3.5;
const MOST_NAME_CHARACTERS: usize = 26;

/// A series at one checkpoint.
struct Reading<'a> {
    series: &'a Series<'a>,
    checkpoint: usize,
}

impl Reading<'_> {
    fn x(&self) -> f64 {
        self.series.xs[self.checkpoint]
    }

    fn text(&self) -> String {
        let Series {
            label,
            center,
            band,
            ..
        } = self.series;
        let mut text = format!(
            "{}: {}",
            clipped(label, MOST_NAME_CHARACTERS),
            short(center[self.checkpoint].y)
        );
        if let Some(low) = band.low.get(self.checkpoint) {
            text += &format!(
                "  ({} to {})",
                short(low.y),
                short(band.high[self.checkpoint].y)
            );
        }
        text
    }
}

pub(crate) fn draw(
    view_state: &ViewState,
    figure: &mut Figure,
    axes: &Axes,
    all: &[Series],
    theory: &TheoryLines,
) {
    let Some(pointer) = figure.pointer_in(axes.frame.grown(REACH)) else {
        return;
    };
    let distance = |reading: &Reading| (axes.pixel_x(reading.x()) - pointer.x).abs();
    let by_distance = |a: &Reading, b: &Reading| distance(a).total_cmp(&distance(b));
    let mut readings = Vec::new();
    for series in all {
        let candidates = (0..series.center.len()).map(|checkpoint| Reading { series, checkpoint });
        readings.extend(candidates.min_by(by_distance));
    }
    let Some(x) = readings
        .iter()
        .min_by(|a, b| by_distance(a, b))
        .map(Reading::x)
    else {
        return;
    };
    readings.retain(|reading| (reading.x() / x).max(x / reading.x()) < SAME_X_RATIO);

    let cursor = axes.pixel_x(x);
    figure.line(
        [
            point(cursor, axes.frame.top),
            point(cursor, axes.frame.bottom),
        ],
        figure.cursor_pen(),
    );
    let tooltip = read_out(view_state, figure, axes, theory, &readings, x);
    tooltip.draw_beside(figure, Rect::around(point(cursor, pointer.y), 0.0, 0.0));
}

/// Marks each reading, and lists them under the title of `x`.
fn read_out(
    view_state: &ViewState,
    figure: &mut Figure,
    axes: &Axes,
    theory: &TheoryLines,
    readings: &[Reading],
    x: f64,
) -> Tooltip {
    let mut title = format!("{} {}", super::x_unit(&view_state.summary), count(x as u64));
    title[..1].make_ascii_uppercase();
    let mut tooltip = Tooltip::new(title);
    for reading in readings {
        let series = reading.series;
        if let Some(spot) = axes.place_if_visible(series.center[reading.checkpoint]) {
            figure.marker(spot, MARKER_RADIUS, series.color);
        }
        tooltip.colored_line(series.color, reading.text());
        theory.read_out(&mut tooltip, series.run, reading.checkpoint);
    }
    tooltip
}
