//! Rows of keys, each a sample of a line and its name.

use super::{Figure, Font, Pen, Rect, point};

const SAMPLE_LENGTH: f64 = 16.0;
/// From a key's left edge to its name.
const NAME_INDENT: f64 = 21.0;
/// A key's width without its name: the sample, and the gap before the next key.
const KEY_SPACING: f64 = 33.0;
const ROW_HEIGHT: f64 = 17.0;
/// How far a row reaches above and below its middle.
pub(crate) const ROW_REACH: f64 = 8.0;
/// From the middle of the last row to what follows the legend.
const BOTTOM_GAP: f64 = 10.0;
/// A legend above a plot leaves this share of the figure's height to the plot.
pub(super) const PLOT_SHARE: f64 = 0.7;

/// An entry in a legend.
#[derive(Clone)]
pub(crate) struct Key {
    pub pen: Pen,
    pub name: String,
}

impl Key {
    /// Names the lines that `pen` draws.
    pub(crate) fn new(pen: Pen, name: impl Into<String>) -> Self {
        Self {
            pen,
            name: name.into(),
        }
    }
}

/// The width that these keys take in a single row.
pub(crate) fn width(figure: &Figure, keys: &[Key]) -> f64 {
    let font = figure.quiet_font();
    keys.iter()
        .map(|key| KEY_SPACING + font.width(&key.name))
        .sum()
}

/// Draws as many keys as fit in `area`, in rows. Gives the y below them.
pub(crate) fn draw(figure: &mut Figure, area: Rect, keys: &[Key]) -> f64 {
    if keys.is_empty() {
        return area.top;
    }
    let font = Font::new(figure.theme.ink, Font::NORMAL);
    let mut at = point(area.left, area.top + ROW_REACH);
    for key in keys {
        let name = font.fitted(&key.name, area.width() - (NAME_INDENT + 3.0));
        let overflows = at.x + (NAME_INDENT + 1.0) + font.width(&name) > area.right;
        if overflows && at.x > area.left {
            at = point(area.left, at.y + ROW_HEIGHT);
        }
        if at.y + ROW_REACH > area.bottom {
            return area.bottom;
        }
        // A line's round caps reach beyond its ends.
        let cap = key.pen.width / 2.0;
        figure.line(
            [at + point(cap, 0.0), at + point(SAMPLE_LENGTH - cap, 0.0)],
            key.pen,
        );
        figure.text(at + point(NAME_INDENT, 0.0), &name, font);
        at.x += KEY_SPACING + font.width(&name);
    }
    at.y + BOTTOM_GAP
}

/// Draws keys across the top of the figure. Gives the y at which a plot's area can start.
pub(crate) fn draw_on_top(figure: &mut Figure, keys: &[Key]) -> f64 {
    const LEFT: f64 = 12.0;
    const TOP: f64 = 4.0;
    const RIGHT: f64 = 8.0;
    /// A plot's area starts with blank space, which may lie under the legend.
    const OVERLAP: f64 = 2.0;
    let area = figure
        .bounds
        .inset(LEFT, TOP, RIGHT, figure.bounds.height() * PLOT_SHARE);
    draw(figure, area, keys) - OVERLAP
}
