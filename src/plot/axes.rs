//! The frame of a plot: its ticks and titles, and data drawn within it.

use super::geometry::direction_of;
use super::scale::TickLabel;
use super::{Align, Color, Figure, Font, Pen, Point, Rect, Scale, Theme, point};

/// The room above the frame for the y title, and below it for the x ticks and title.
const TOP_MARGIN: f64 = 30.0;
const BOTTOM_MARGIN: f64 = 40.0;
/// The left margin is as wide as the y labels, within these limits, and has this padding besides.
const LEAST_LABEL_WIDTH: f64 = 28.0;
const MOST_LABEL_WIDTH: f64 = 66.0;
const LABEL_PADDING: f64 = 7.0;
/// How many y ticks are measured to find that width, before the frame's height is known.
const MEASURED_TICKS: usize = 8;
/// The least distance between ticks.
const Y_TICK_SPACING: f64 = 30.0;
const LOG_X_TICK_SPACING: f64 = 40.0;
const LINEAR_X_TICK_SPACING: f64 = 64.0;
const TICK_LENGTH: f64 = 4.0;
/// Distances from the frame.
const Y_TITLE_RISE: f64 = 19.0;
const X_LABEL_DROP: f64 = 15.0;
const X_TITLE_DROP: f64 = 31.0;
/// An exponent's size and rise, relative to its base's size.
const EXPONENT_SIZE: f64 = 0.76;
const EXPONENT_RISE: f64 = 0.38;
/// Lines are clipped this far outside the frame, so that rounding cannot drop one that runs along its edge.
const CLIP_SLACK: f64 = 0.01;
/// How far the arrow of a line that leaves the frame reaches inside and outside it.
const EXIT_ARROW_INSIDE: f64 = 2.0;
const EXIT_ARROW_OUTSIDE: f64 = 8.0;

/// A point in the data's units, where a [`Point`] is in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Datum {
    pub x: f64,
    pub y: f64,
}

/// Short for `Datum { x, y }`.
pub(crate) fn datum(x: f64, y: f64) -> Datum {
    Datum { x, y }
}

/// The region between two lines.
#[derive(Default)]
pub(crate) struct Band {
    pub low: Vec<Datum>,
    pub high: Vec<Datum>,
}

impl Band {
    /// Extends both lines to `x`.
    pub(crate) fn push(&mut self, x: f64, [low, high]: [f64; 2]) {
        self.low.push(datum(x, low));
        self.high.push(datum(x, high));
    }
}

/// Two scales laid over a rectangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axes {
    pub frame: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Axes {
    /// The room to leave right of the frame, for the label of its last tick.
    pub(crate) const RIGHT_MARGIN: f64 = 16.0;

    /// Leaves room in `area` for the ticks and the titles.
    pub(crate) fn within(area: Rect, x: Scale, y: Scale) -> Self {
        let widest = y
            .ticks(MEASURED_TICKS)
            .into_iter()
            .map(|tick| label_width(&y.tick_label(tick)))
            .fold(LEAST_LABEL_WIDTH, f64::max);
        let left_margin = 2.0 * LABEL_PADDING + widest.min(MOST_LABEL_WIDTH);
        Self {
            frame: area.inset(left_margin, TOP_MARGIN, 0.0, BOTTOM_MARGIN),
            x,
            y,
        }
    }

    /// The pixel column of a value, which may be outside the frame.
    pub(crate) fn pixel_x(&self, x: f64) -> f64 {
        self.frame.left + self.x.fraction(x) * self.frame.width()
    }

    /// The pixel row of a value, which may be outside the frame.
    pub(crate) fn pixel_y(&self, y: f64) -> f64 {
        self.frame.bottom - self.y.fraction(y) * self.frame.height()
    }

    /// The pixel row within the frame that is nearest a value.
    pub(crate) fn clamped_y(&self, y: f64) -> f64 {
        self.pixel_y(y).clamp(self.frame.top, self.frame.bottom)
    }

    /// The point on the frame's right edge that is nearest the height of a value.
    pub(crate) fn right_edge_at(&self, y: f64) -> Point {
        point(self.frame.right, self.clamped_y(y))
    }

    /// Where a datum is drawn.
    pub(crate) fn place(&self, at: Datum) -> Point {
        point(self.pixel_x(at.x), self.pixel_y(at.y))
    }

    /// Where each of these is drawn.
    pub(crate) fn place_all(&self, data: &[Datum]) -> Vec<Point> {
        data.iter().map(|&at| self.place(at)).collect()
    }

    /// Where a datum is drawn, unless that is more than a pixel outside the frame.
    pub(crate) fn place_if_visible(&self, at: Datum) -> Option<Point> {
        let spot = self.place(at);
        self.frame.grown(1.0).contains(spot).then_some(spot)
    }

    /// The inverse of [`Self::pixel_x`].
    pub(crate) fn x_at(&self, pixel_x: f64) -> f64 {
        self.x
            .value_at((pixel_x - self.frame.left) / self.frame.width())
    }

    /// Draws both axes.
    pub(crate) fn draw(&self, figure: &mut Figure, x_title: &str, y_title: &str) {
        self.draw_y(figure, y_title);
        self.draw_x(figure, x_title);
    }

    /// Draws the grid lines and their labels. The title runs along the top, where it needs no turning of the head.
    pub(crate) fn draw_y(&self, figure: &mut Figure, title: &str) {
        let frame = self.frame;
        let font = figure.quiet_font();
        let pen = Pen::thin(figure.theme.grid);
        for tick in self.y.ticks((frame.height() / Y_TICK_SPACING) as usize) {
            let y = pixel_center(self.pixel_y(tick));
            figure.line([point(frame.left, y), point(frame.right, y)], pen);
            draw_label(
                figure,
                point(frame.left - LABEL_PADDING, y),
                &self.y.tick_label(tick),
                font.right(),
            );
        }
        figure.heading(frame.top - Y_TITLE_RISE, title, font);
        figure.plot_area = frame;
    }

    /// Draws the base line, its ticks and its title.
    pub(crate) fn draw_x(&self, figure: &mut Figure, title: &str) {
        let frame = self.frame;
        let font = figure.quiet_font().centered();
        let pen = Pen::thin(figure.theme.muted.faded(0.55));
        let base = pixel_center(frame.bottom);
        figure.line([point(frame.left, base), point(frame.right, base)], pen);
        let spacing = if self.x.logarithmic {
            LOG_X_TICK_SPACING
        } else {
            LINEAR_X_TICK_SPACING
        };
        for tick in self.x.ticks((frame.width() / spacing) as usize) {
            let x = pixel_center(self.pixel_x(tick));
            figure.line([point(x, base), point(x, base + TICK_LENGTH)], pen);
            draw_label(
                figure,
                point(x, base + X_LABEL_DROP),
                &self.x.tick_label(tick),
                font,
            );
        }
        figure.text(
            point(frame.center().x, base + X_TITLE_DROP),
            font.fitted(title, frame.width()),
            font,
        );
    }

    /// Draws the part of a line that is inside the frame, and gives the last point drawn.
    pub(crate) fn line(&self, figure: &mut Figure, data: &[Datum], pen: Pen) -> Option<Point> {
        let points = self.place_all(data);
        // A single point makes no line, but still has a place.
        let mut end = points
            .first()
            .copied()
            .filter(|&at| self.frame.contains(at));
        for piece in self.frame.grown(CLIP_SLACK).clip_line(&points) {
            end = piece.last().copied();
            figure.line(piece, pen);
        }
        end
    }

    /// The same, with an arrowhead if the line ends by leaving the frame.
    pub(crate) fn line_with_exit_arrow(
        &self,
        figure: &mut Figure,
        data: &[Datum],
        pen: Pen,
    ) -> Option<Point> {
        let end = self.line(figure, data, pen)?;
        let points = self.place_all(data);
        let window = self.frame.grown(CLIP_SLACK);
        let last_inside = points.iter().rposition(|&at| window.contains(at));
        let first_outside = last_inside.and_then(|last| points.get(last + 1));
        if let Some(direction) = first_outside.and_then(|outside| direction_of(outside - end)) {
            figure.arrow(
                &[
                    end - direction * EXIT_ARROW_INSIDE,
                    end + direction * EXIT_ARROW_OUTSIDE,
                ],
                pen,
            );
        }
        Some(end)
    }

    /// Fills the part of a band that is inside the frame.
    pub(crate) fn band(&self, figure: &mut Figure, band: &Band, color: Color) {
        let outline = band.low.iter().chain(band.high.iter().rev());
        let corners = outline.map(|&at| self.place(at)).collect();
        figure.area(self.frame.clip_polygon(corners), color);
    }

    /// A vertical line across the frame.
    pub(crate) fn vertical_line(&self, figure: &mut Figure, x: f64, pen: Pen) {
        self.line(figure, &[datum(x, self.y.from), datum(x, self.y.to)], pen);
    }

    /// A horizontal line across the frame. Gives its right end, if it is in view.
    pub(crate) fn horizontal_line(&self, figure: &mut Figure, y: f64, pen: Pen) -> Option<Point> {
        self.line(figure, &[datum(self.x.from, y), datum(self.x.to, y)], pen)
    }
}

/// A thin line is sharp only if it runs through the middle of its pixels.
fn pixel_center(position: f64) -> f64 {
    position.floor() + 0.5
}

fn label_width(label: &TickLabel) -> f64 {
    let font = Font::new(Theme::LIGHT.ink, Font::NORMAL);
    let exponent = label.exponent.as_deref().unwrap_or_default();
    font.width(&label.text) + EXPONENT_SIZE * font.width(exponent)
}

/// Unicode's raised digits come from different fonts on many systems, so an exponent is drawn as a text of its own.
fn draw_label(figure: &mut Figure, at: Point, label: &TickLabel, font: Font) {
    let Some(exponent) = &label.exponent else {
        return figure.text(at, &label.text, font);
    };
    let small = Font::new(font.color, font.size * EXPONENT_SIZE);
    let shift = if font.align == Align::Right {
        small.width(exponent)
    } else {
        small.width(exponent) / 2.0
    };
    let joint = font.bounds(at, &label.text).right - shift;
    figure.text(point(joint, at.y), &label.text, font.right());
    figure.text(
        point(joint + 0.5, at.y - EXPONENT_RISE * font.size),
        exponent,
        small,
    );
}
