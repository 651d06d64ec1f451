//! A drawing as a list of shapes, so that it can be checked, hit-tested and painted on any backend.

use std::f64::consts::FRAC_PI_2;

use super::geometry::{across, heading, point};
use super::{Color, Point, Rect, Theme};
use crate::app::Action;

#[derive(Clone, Debug)]
pub enum Shape {
    Line {
        points: Vec<Point>,
        pen: Pen,
    },
    Area {
        corners: Vec<Point>,
        color: Color,
    },
    Disc {
        center: Point,
        radius: f64,
        color: Color,
    },
    /// `at` is halfway up the text.
    Text {
        at: Point,
        text: String,
        font: Font,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub color: Color,
    pub width: f64,
    /// The lengths of a dash and of a gap.
    pub dash: Option<(f64, f64)>,
}

impl Pen {
    pub fn new(color: Color, width: f64) -> Self {
        Self {
            color,
            width,
            dash: None,
        }
    }

    pub fn dashed(self, dash: f64, gap: f64) -> Self {
        Self {
            dash: Some((dash, gap)),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub color: Color,
    pub size: f64,
    pub align: Align,
    pub bold: bool,
}

impl Font {
    pub fn new(color: Color, size: f64) -> Self {
        Self {
            color,
            size,
            align: Align::Left,
            bold: false,
        }
    }

    pub fn centered(self) -> Self {
        Self {
            align: Align::Center,
            ..self
        }
    }

    pub fn right(self) -> Self {
        Self {
            align: Align::Right,
            ..self
        }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// An estimate that errs on the wide side, since an SVG's reader may have any font.
    pub fn width(&self, text: &str) -> f64 {
        let ems = |c: char| match c {
            ' ' | '.' | ',' | ':' | ';' | '\'' | 'i' | 'j' | 'l' | 'I' | '·' => 0.29,
            'f' | 'r' | 't' | '(' | ')' | '-' | '1' | '‖' | '*' | '²' | '³' | '¹' | '⁰'..='⁻' => {
                0.42
            }
            'm' | 'w' | 'M' | 'W' | '%' | '…' | '∞' => 0.92,
            'A'..='Z' | '−' | '+' | '×' | '=' => 0.68,
            '0'..='9' => 0.63,
            '\u{2e80}'.. => 1.05,
            _ => 0.59,
        };
        text.chars().map(ems).sum::<f64>() * self.size * if self.bold { 1.05 } else { 1.0 }
    }

    pub fn bounds(&self, at: Point, text: &str) -> Rect {
        let width = self.width(text);
        let shift = match self.align {
            Align::Left => width / 2.0,
            Align::Center => 0.0,
            Align::Right => -width / 2.0,
        };
        Rect::around(at + point(shift, 0.0), width, self.size)
    }

    /// `text`, cut short if it would be wider than `room`.
    pub fn fitted(&self, text: &str, room: f64) -> String {
        let lengths = (1..=text.chars().count().min(120)).rev();
        lengths
            .map(|length| crate::text::clipped(text, length))
            .find(|cut| self.width(cut) <= room)
            .unwrap_or_default()
    }
}

pub struct Figure {
    pub bounds: Rect,
    /// The part inside the axes and the keys.
    pub plot_area: Rect,
    pub theme: Theme,
    pub pointer: Option<Point>,
    /// Where the pointer was pressed, while it is down.
    pub anchor: Option<Point>,
    /// Whether it is for export, and so must say what the page says around it.
    pub standalone: bool,
    pub shapes: Vec<Shape>,
    /// What it shows, for those who cannot see it.
    pub description: String,
    /// What letting go of the pointer would do.
    pub action: Option<Action>,
}

impl Figure {
    pub fn new(width: f64, height: f64, theme: Theme) -> Self {
        let bounds = Rect {
            left: 0.0,
            top: 0.0,
            right: width,
            bottom: height,
        };
        let mut figure = Self {
            bounds,
            plot_area: bounds,
            theme,
            pointer: None,
            anchor: None,
            standalone: false,
            shapes: Vec::new(),
            description: String::new(),

            action: None,
        };
        figure.slab(bounds, 0.0, theme.paper);
        figure
    }

    /// Only the heart of it, without words.
    #[must_use]
    pub fn thumbnail(mut self) -> Self {
        self.shapes
            .retain(|shape| !matches!(shape, Shape::Text { .. }));
        Self {
            bounds: self.plot_area.grown(3.0),
            ..self
        }
    }

    pub fn is_narrow(&self) -> bool {
        self.bounds.width() < 460.0
    }

    /// For ticks, captions and other text that should recede.
    pub fn quiet_font(&self) -> Font {
        Font::new(self.theme.muted, 12.0)
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, pen: Pen) {
        self.shapes.push(Shape::Line {
            points: points.into(),
            pen,
        });
    }

    pub fn area(&mut self, corners: impl Into<Vec<Point>>, color: Color) {
        self.shapes.push(Shape::Area {
            corners: corners.into(),
            color,
        });
    }

    pub fn disc(&mut self, center: Point, radius: f64, color: Color) {
        self.shapes.push(Shape::Disc {
            center,
            radius,
            color,
        });
    }

    /// A disc with a rim of paper, so that it stands clear of what it lies on.
    pub fn marker(&mut self, center: Point, radius: f64, color: Color) {
        self.disc(center, radius + 1.25, self.theme.paper);
        self.disc(center, radius, color);
    }

    pub fn ring(&mut self, center: Point, radius: f64, pen: Pen) {
        self.line(
            (0..=32)
                .map(|i| center + heading(f64::from(i) * FRAC_PI_2 / 8.0) * radius)
                .collect::<Vec<_>>(),
            pen,
        );
    }

    /// Of these spots, the one nearest the pointer, if it is within `reach`.
    pub fn pointed_at(&self, spots: &[Point], reach: f64) -> Option<usize> {
        let distance = |index: usize| {
            self.pointer
                .map_or(f64::MAX, |pointer| (spots[index] - pointer).norm())
        };
        (0..spots.len())
            .reduce(|a, b| if distance(b) < distance(a) { b } else { a })
            .filter(|&index| distance(index) <= reach)
    }

    pub fn cross(&mut self, center: Point, radius: f64, color: Color) {
        for arm in [point(radius, radius), point(radius, -radius)] {
            self.line([center - arm, center + arm], Pen::new(color, 1.75));
        }
    }

    pub fn text(&mut self, at: Point, text: impl AsRef<str>, font: Font) {
        if !text.as_ref().is_empty() {
            self.shapes.push(Shape::Text {
                at,
                text: text.as_ref().replace(is_unprintable, " "),
                font,
            });
        }
    }

    /// Text on a patch of paper, for where it crosses lines.
    pub fn tag(&mut self, at: Point, text: &str, font: Font) {
        self.slab(
            font.bounds(at, text).grown(2.0),
            4.0,
            self.theme.paper.faded(0.88),
        );
        self.text(at, text, font);
    }

    /// A rectangle with round corners.
    pub fn slab(&mut self, rect: Rect, radius: f64, color: Color) {
        let radius = Some(radius.min(rect.width() / 2.0).min(rect.height() / 2.0))
            .filter(|&radius| radius >= 2.0)
            .unwrap_or(0.0);
        let (left, top, right, bottom) = (
            rect.left + radius,
            rect.top + radius,
            rect.right - radius,
            rect.bottom - radius,
        );
        let (centers, turns) = (
            [(right, bottom), (left, bottom), (left, top), (right, top)],
            if radius < 2.0 { 0 } else { 4 },
        );
        let arc = |(corner, (x, y)): (usize, (f64, f64))| {
            (0..=turns).map(move |i| {
                point(x, y) + heading(FRAC_PI_2 * (corner as f64 + f64::from(i) / 4.0)) * radius
            })
        };
        self.area(
            centers
                .into_iter()
                .enumerate()
                .flat_map(arc)
                .collect::<Vec<_>>(),
            color,
        );
    }

    /// A line whose last point is the tip of an arrowhead.
    pub fn arrow(&mut self, points: &[Point], pen: Pen) {
        let (tip, length) = (points[points.len() - 1], 4.5 + 1.9 * pen.width);
        let shaft = points
            .iter()
            .rposition(|at| (tip - at).norm() > length)
            .unwrap_or(0);
        let Some(direction) = (tip - points[shaft]).try_normalize(1e-9) else {
            return;
        };
        let (base, wing) = (tip - direction * length, across(direction) * length * 0.42);
        if (tip - points[shaft]).norm() > length {
            self.line([&points[..=shaft], &[base]].concat(), pen);
        }
        self.area([tip, base + wing, base - wing], pen.color);
    }

    /// A sentence in the middle, where there is nothing to draw.
    pub fn notice(&mut self, text: &str) {
        let font = Font::new(self.theme.muted, 13.0).centered();
        self.tag(
            self.bounds.center(),
            &font.fitted(text, self.bounds.width() - 8.0),
            font,
        );
        self.description = text.into();
    }

    /// A box of lines beside `anchor`, the first in bold. A line may have a dot of colour.
    pub fn tooltip(&mut self, anchor: Rect, lines: &[(Option<Color>, String)]) {
        const LEADING: f64 = 18.0;
        let font = Font::new(self.theme.ink, 12.0);
        let lines = &lines[..lines
            .len()
            .min(((self.bounds.height() - 20.0) / LEADING) as usize)];
        let indent = |dot: &Option<Color>| if dot.is_some() { 14.0 } else { 0.0 };
        let widest = lines
            .iter()
            .map(|(dot, text)| indent(dot) + font.width(text))
            .fold(0.0, f64::max);
        let (width, height) = (
            (widest + 22.0).min(self.bounds.width() - 4.0),
            lines.len() as f64 * LEADING + 12.0,
        );
        let beside = if anchor.center().x < self.bounds.center().x {
            anchor.right + 10.0
        } else {
            anchor.left - 10.0 - width
        };
        let left = beside.min(self.bounds.right - width - 2.0).max(2.0);
        let top = (anchor.center().y - height / 2.0)
            .min(self.bounds.bottom - height - 2.0)
            .max(2.0);
        let card = Rect {
            left,
            top,
            right: left + width,
            bottom: top + height,
        };
        self.slab(card.grown(1.0), 7.0, self.theme.muted.faded(0.4));
        self.slab(card, 6.0, self.theme.paper.faded(0.97));
        for (index, (dot, text)) in lines.iter().enumerate() {
            let at = point(left + 10.0, top + 6.0 + LEADING * (index as f64 + 0.5));
            dot.iter()
                .for_each(|&color| self.disc(at + point(4.0, 0.0), 4.0, color));
            let font = Font {
                bold: index == 0,
                ..font
            };
            self.text(
                at + point(indent(dot), 0.0),
                font.fitted(text, width - 12.0 - indent(dot)),
                font,
            );
        }
    }
}

/// XML cannot hold these, even escaped.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}')
}
