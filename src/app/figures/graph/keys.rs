//! The graph's colour bar and the keys to its actions.

use super::picture::{ColorRange, Picture};
use crate::plot::{Figure, Key, Pen, Rect, Theme, legend, point};
use crate::text::{clipped, short};

const LEFT: f64 = 12.0;
/// The top of the row under the caption.
const SECOND_ROW_TOP: f64 = 22.0;
/// The margins of the graph's area, when the keys are all at the bottom.
const SIDE_MARGIN: f64 = 8.0;
const TOP_MARGIN: f64 = 24.0;
const BOTTOM_MARGIN: f64 = 28.0;
/// The height of the bar's middle above the figure's bottom.
const BAR_RISE: f64 = 13.0;
const BAR_HEIGHT: f64 = 8.0;
const BAR_STEPS: u32 = 32;
const STEP_SPACING: f64 = 2.0;
/// Steps overlap, so that no seam shows.
const STEP_WIDTH: f64 = 3.0;
const BAR_WIDTH: f64 = STEP_SPACING * (BAR_STEPS - 1) as f64 + STEP_WIDTH;
/// Between the bar and its numbers.
const LABEL_GAP: f64 = 5.0;
/// The least room between the bar's last number and the actions' keys.
const KEYS_GAP: f64 = 14.0;
const MOST_ACTION_CHARACTERS: usize = 12;

/// The actions' keys go beside the colour bar if they fit, and otherwise on top. Gives the area left for the graph.
pub(crate) fn draw(figure: &mut Figure, picture: &Picture) -> Rect {
    let bounds = figure.bounds;
    let y = bounds.bottom - BAR_RISE;
    let bar_end = draw_color_bar(figure, picture.range, y);
    let keys = action_keys(figure.theme, picture);
    let needed = legend::width(figure, &keys);
    let top = if bar_end + KEYS_GAP + needed <= bounds.right {
        // Two spare pixels keep rounding from wrapping the last key.
        let area = Rect {
            left: bounds.right - needed - 2.0,
            top: y - legend::ROW_REACH,
            ..bounds
        };
        legend::draw(figure, area, &keys);
        TOP_MARGIN
    } else {
        legend::draw(figure, under_caption(bounds), &keys)
    };
    bounds.inset(SIDE_MARGIN, top, SIDE_MARGIN, BOTTOM_MARGIN)
}

/// The area for a legend under the caption.
pub(crate) fn under_caption(bounds: Rect) -> Rect {
    bounds.inset(LEFT, SECOND_ROW_TOP, 0.0, 0.0)
}

/// Empty unless actions have colours.
pub(crate) fn action_keys(theme: Theme, picture: &Picture) -> Vec<Key> {
    if !picture.colored_actions {
        return Vec::new();
    }
    let actions = picture.graph.actions.iter().enumerate();
    actions
        .map(|(action, name)| {
            Key::new(
                Pen::new(theme.action(action), 2.5),
                clipped(name, MOST_ACTION_CHARACTERS),
            )
        })
        .collect()
}

/// Gives the x at which its last number ends.
fn draw_color_bar(figure: &mut Figure, range: ColorRange, y: f64) -> f64 {
    let font = figure.quiet_font();
    let least = short(range.least);
    let left = LEFT + LABEL_GAP + font.width(&least);
    figure.text(point(left - LABEL_GAP, y), least, font.right());
    for step in (0..BAR_STEPS).map(f64::from) {
        let center = point(left + STEP_WIDTH / 2.0 + STEP_SPACING * step, y);
        let color = figure.theme.ramp(step / f64::from(BAR_STEPS - 1));
        figure.rect(Rect::around(center, STEP_WIDTH, BAR_HEIGHT), color);
    }
    let most = short(range.most);
    let most_left = left + (BAR_WIDTH + LABEL_GAP);
    figure.text(point(most_left, y), &most, font);
    most_left + font.width(&most)
}
