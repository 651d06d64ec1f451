//! A box of text about what the pointer is on.

use super::{Color, Figure, Font, Point, Rect, point};

const LINE_HEIGHT: f64 = 18.0;
/// Between the box and what it is about.
const OFFSET: f64 = 10.0;
/// Between the box and the figure's edge.
const EDGE_GAP: f64 = 2.0;
const LEFT_PADDING: f64 = 10.0;
const RIGHT_PADDING: f64 = 12.0;
const VERTICAL_PADDING: f64 = 6.0;
/// The part of the figure's height that lines never take.
const RESERVED_HEIGHT: f64 = 20.0;
const CORNER_RADIUS: f64 = 6.0;
const BORDER: f64 = 1.0;
const DOT_RADIUS: f64 = 4.0;
const DOT_INDENT: f64 = 14.0;
/// The size of a marker, which the box keeps clear of.
const SPOT_SIZE: f64 = 8.0;

/// A bold title and the lines under it.
pub(crate) struct Tooltip {
    lines: Vec<Line>,
}

struct Line {
    dot: Option<Color>,
    text: String,
}

impl Line {
    fn indent(&self) -> f64 {
        if self.dot.is_some() { DOT_INDENT } else { 0.0 }
    }
}

impl Tooltip {
    /// A tooltip that has only its title so far.
    pub(crate) fn new(title: impl Into<String>) -> Self {
        let mut tooltip = Self { lines: Vec::new() };
        tooltip.line(title);
        tooltip
    }

    /// Adds a plain line.
    pub(crate) fn line(&mut self, text: impl Into<String>) {
        self.lines.push(Line {
            dot: None,
            text: text.into(),
        });
    }

    /// Adds a line that starts with a dot of colour.
    pub(crate) fn colored_line(&mut self, color: Color, text: impl Into<String>) {
        self.lines.push(Line {
            dot: Some(color),
            text: text.into(),
        });
    }

    /// Draws it beside a marker.
    pub(crate) fn draw_at(&self, figure: &mut Figure, spot: Point) {
        self.draw_beside(figure, Rect::around(spot, SPOT_SIZE, SPOT_SIZE));
    }

    /// Draws as many lines as fit, on the side of `subject` that has more room.
    pub(crate) fn draw_beside(&self, figure: &mut Figure, subject: Rect) {
        let theme = figure.theme;
        let font = Font::new(theme.ink, Font::NORMAL);
        let most_lines = ((figure.bounds.height() - RESERVED_HEIGHT) / LINE_HEIGHT) as usize;
        let lines = &self.lines[..self.lines.len().min(most_lines)];
        let widest = lines
            .iter()
            .map(|line| line.indent() + font.width(&line.text))
            .fold(0.0, f64::max);
        let width =
            (widest + (LEFT_PADDING + RIGHT_PADDING)).min(figure.bounds.width() - 2.0 * EDGE_GAP);
        let height = lines.len() as f64 * LINE_HEIGHT + 2.0 * VERTICAL_PADDING;
        let card = place_card(figure.bounds, subject, width, height);

        figure.rounded_rect(
            card.grown(BORDER),
            CORNER_RADIUS + BORDER,
            theme.muted.faded(0.4),
        );
        figure.rounded_rect(card, CORNER_RADIUS, theme.paper.faded(0.97));
        for (row, line) in lines.iter().enumerate() {
            let y = card.top + VERTICAL_PADDING + LINE_HEIGHT * (row as f64 + 0.5);
            let start = point(card.left + LEFT_PADDING, y);
            if let Some(color) = line.dot {
                figure.disc(start + point(DOT_RADIUS, 0.0), DOT_RADIUS, color);
            }
            let font = if row == 0 { font.bold() } else { font };
            let text = font.fitted(&line.text, width - RIGHT_PADDING - line.indent());
            figure.text(start + point(line.indent(), 0.0), text, font);
        }
    }
}

fn place_card(bounds: Rect, subject: Rect, width: f64, height: f64) -> Rect {
    let wanted_left = if subject.center().x < bounds.center().x {
        subject.right + OFFSET
    } else {
        subject.left - OFFSET - width
    };
    let wanted_top = subject.center().y - height / 2.0;
    let left = wanted_left
        .min(bounds.right - width - EDGE_GAP)
        .max(EDGE_GAP);
    let top = wanted_top
        .min(bounds.bottom - height - EDGE_GAP)
        .max(EDGE_GAP);
    Rect {
        left,
        top,
        right: left + width,
        bottom: top + height,
    }
}
