//! The frontier that a sweep over one parameter has learned.

use super::{describe, from_moments};
use crate::app::ViewState;
use crate::app::figures::Action;
use crate::app::figures::sweep::{cells_in_order, setting_name};
use crate::plot::{Axes, Datum, Figure, Pen, Point, Tooltip};

const LINE_WIDTH: f64 = 2.0;
/// A setting is marked by a disc with a hole.
const OUTER_RADIUS: f64 = 4.5;
const INNER_RADIUS: f64 = 2.5;
const HOVER_REACH: f64 = 7.0;

/// Where a run's median trial ends at one setting.
struct Learned {
    cell: usize,
    at: Datum,
}

fn learned_by(view_state: &ViewState, run: usize) -> Vec<Learned> {
    let mut learned = Vec::new();
    for cell in cells_in_order(view_state) {
        if let Ok(scores) = &cell.runs
            && let Some(end) = scores[run].end
        {
            learned.push(Learned {
                cell: cell.index,
                at: from_moments(end.mean, end.variance),
            });
        }
    }
    learned
}

/// Draws a line for each run, and offers to load the setting that is under the pointer.
pub(crate) fn draw(view_state: &ViewState, figure: &mut Figure, axes: &Axes) -> Option<Action> {
    let sweep = view_state
        .summary
        .sweep
        .as_ref()
        .filter(|sweep| sweep.axes.len() == 1)?;
    let mut visible = Vec::new();
    for run in 0..view_state.summary.runs.len() {
        let color = figure.theme.learner(run);
        let settings = learned_by(view_state, run);
        let line: Vec<Datum> = settings.iter().map(|setting| setting.at).collect();
        axes.line(figure, &line, Pen::new(color, LINE_WIDTH));
        for setting in settings {
            let spot = axes.place(setting.at);
            if axes.frame.contains(spot) {
                figure.disc(spot, OUTER_RADIUS, color);
                figure.disc(spot, INNER_RADIUS, figure.theme.paper);
                visible.push(setting);
            }
        }
    }
    let spots: Vec<Point> = visible
        .iter()
        .map(|setting| axes.place(setting.at))
        .collect();
    let index = figure.pointed_at(&spots, HOVER_REACH)?;
    let setting = &visible[index];
    let mut tooltip = Tooltip::new(setting_name(sweep, setting.cell));
    tooltip.line(format!("Median trial: {}", describe(setting.at)));
    tooltip.line("Click to load it");
    tooltip.draw_at(figure, spots[index]);
    Some(Action::Edit(sweep.edits(setting.cell)))
}
