//! Scales, ticks and the frame of a plot.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::figure::{Font, Pen};
use super::geometry::point;
use super::{Color, Figure, Point, Rect};
use crate::linalg::extent;
use crate::text::significant;

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub from: f64,
    pub to: f64,
    pub logarithmic: bool,
}

/// 1, 2 and 5 times each power of ten, within a range.
fn round_numbers(from: f64, to: f64) -> Vec<f64> {
    let decades = libm::log10(from).floor() as i32..=libm::log10(to).ceil() as i32;
    let all = decades
        .flat_map(|exponent| [1.0, 2.0, 5.0].map(|x| x * libm::pow(10.0, f64::from(exponent))));
    all.filter(|x| (from * (1.0 - 1e-9)..to * (1.0 + 1e-9)).contains(x))
        .collect()
}

impl Scale {
    pub fn log(from: f64, to: f64) -> Self {
        Self {
            from,
            to: if to > from { to } else { from * 10.0 },
            logarithmic: true,
        }
    }

    /// Half decades around a wide range of positive numbers, and the nearest 1, 2 or 5 around a narrow one.
    pub fn decades((least, most): (f64, f64)) -> Self {
        let (least, most) = (least.clamp(1e-300, 1e300), most.clamp(1e-300, 1e300));
        if most > 100.0 * least {
            let half = |exponent: f64| libm::pow(10.0, exponent / 2.0);
            return Self::log(
                half((2.0 * libm::log10(least)).floor()),
                half((2.0 * libm::log10(most)).ceil()),
            );
        }
        let round = round_numbers(least / 2.501, most * 2.501);
        let below = round.iter().rfind(|&&x| x <= least).unwrap_or(&least);
        Self::log(
            *below,
            *round
                .iter()
                .find(|&&x| x >= most && x > *below)
                .unwrap_or(&most),
        )
    }

    pub fn linear(from: f64, to: f64) -> Self {
        Self {
            from,
            to: if to > from { to } else { from + 1.0 },
            logarithmic: false,
        }
    }

    /// Linear, with a margin around the values that are finite.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = extent(values).map_or((0.0, 1.0), |(least, most)| {
            (least.max(-1e150), most.min(1e150))
        });
        let size = least.abs().max(most.abs());
        let margin = if most - least > 1e-9 * size && size > 1e-100 {
            0.07 * (most - least)
        } else {
            (0.1 * size).max(0.5)
        };
        Self::linear(least - margin, most + margin)
    }

    fn warp(&self, x: f64) -> f64 {
        if self.logarithmic {
            libm::log10(x.max(0.0))
        } else {
            x
        }
    }

    /// 0 at `from` and 1 at `to`. Zero on a log scale, and anything that overflowed, lie far outside but are finite.
    pub fn share(&self, x: f64) -> f64 {
        let share =
            (self.warp(x) - self.warp(self.from)) / (self.warp(self.to) - self.warp(self.from));
        if x.is_finite() {
            share.clamp(-50.0, 50.0)
        } else {
            50.0
        }
    }

    pub fn value_at(&self, share: f64) -> f64 {
        let warped = self.warp(self.from) + share * (self.warp(self.to) - self.warp(self.from));
        if self.logarithmic {
            libm::pow(10.0, warped)
        } else {
            warped
        }
    }

    fn ticks(&self, most: usize) -> Vec<f64> {
        if !self.logarithmic {
            return RangedCoordf64::from(self.from..self.to).key_points(most.max(3));
        }
        let (first, last) = (
            (self.warp(self.from) - 1e-9).ceil() as i32,
            (self.warp(self.to) + 1e-9).floor() as i32,
        );
        let stride = ((last - first + 1).max(1) as usize).div_ceil(most.max(2)) as i32;
        let ticks: Vec<f64> = (first..=last)
            .filter(|e| e % stride == 0)
            .map(|e| libm::pow(10.0, f64::from(e)))
            .collect();
        if self.to > 101.0 * self.from && ticks.len() > 1 {
            return ticks;
        }
        let finer = round_numbers(self.from, self.to);
        match finer.len() {
            count if count > most + 1 && ticks.len() > 1 => ticks,
            2..8 => finer,
            _ => vec![self.from, self.to],
        }
    }

    /// A tick's text. On a log axis it ends in "10", and has an exponent to go with it.
    fn words(&self, tick: f64) -> (String, Option<f64>) {
        if !self.logarithmic {
            return (
                significant(
                    if tick.abs() > 1e-9 * (self.to - self.from) {
                        tick
                    } else {
                        0.0
                    },
                    5,
                ),
                None,
            );
        }
        if self.from > 0.09 && self.to < 110.0 && self.to < 101.0 * self.from {
            return (significant(tick, 2), None);
        }
        let exponent = (self.warp(tick) + 1e-9).floor();
        let factor = significant(tick / libm::pow(10.0, exponent), 2);
        (
            if factor == "1" {
                "10".into()
            } else {
                format!("{factor}×10")
            },
            Some(exponent),
        )
    }

    fn label(&self, figure: &mut Figure, at: Point, tick: f64, font: Font) {
        let (text, exponent) = self.words(tick);
        let Some(exponent) = exponent else {
            return figure.text(at, text, font);
        };
        // Unicode's raised digits come from different fonts on many systems, so the exponent is set by hand.
        let (raised, small) = (
            significant(exponent, 3),
            Font::new(font.color, font.size * 0.76),
        );
        let joint = font.bounds(at, &text).right
            - small.width(&raised)
                * if font.align == super::figure::Align::Right {
                    1.0
                } else {
                    0.5
                };
        figure.text(point(joint, at.y), text, font.right());
        figure.text(point(joint + 0.5, at.y - 0.38 * font.size), raised, small);
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Axes {
    pub frame: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Axes {
    /// Leaves room in `area` for the ticks and the titles.
    pub fn within(area: Rect, x: Scale, y: Scale) -> Self {
        let font = Font::new(super::Theme::LIGHT.ink, 12.0);
        let width = |tick: f64| match y.words(tick) {
            (text, None) => font.width(&text),
            (text, Some(exponent)) => {
                font.width(&text) + 0.76 * font.width(&significant(exponent, 3))
            }
        };
        let widest = y.ticks(8).into_iter().map(width).fold(28.0, f64::max);
        Self {
            frame: area.inset(14.0 + widest.min(66.0), 30.0, 0.0, 40.0),
            x,
            y,
        }
    }

    pub fn at(&self, x: f64, y: f64) -> Point {
        let frame = self.frame;
        point(
            frame.left + self.x.share(x) * frame.width(),
            frame.bottom - self.y.share(y) * frame.height(),
        )
    }

    pub fn value_at(&self, at: Point) -> (f64, f64) {
        let frame = self.frame;
        (
            self.x.value_at((at.x - frame.left) / frame.width()),
            self.y.value_at((frame.bottom - at.y) / frame.height()),
        )
    }

    /// The y title runs along the top, where it needs no turning of the head.
    pub fn draw(&self, figure: &mut Figure, x_title: &str, y_title: &str) {
        self.draw_y(figure, y_title);
        self.draw_x(figure, x_title);
    }

    pub fn draw_y(&self, figure: &mut Figure, title: &str) {
        let (frame, font, theme) = (self.frame, figure.quiet_font(), figure.theme);
        for tick in self.y.ticks((frame.height() / 30.0) as usize) {
            let y = self.at(self.x.from, tick).y.floor() + 0.5;
            figure.line(
                [point(frame.left, y), point(frame.right, y)],
                Pen::new(theme.grid, 1.0),
            );
            self.y
                .label(figure, point(frame.left - 7.0, y), tick, font.right());
        }
        figure.text(
            point(12.0, frame.top - 19.0),
            font.fitted(title, figure.bounds.right - 20.0),
            font,
        );
        figure.plot_area = frame;
    }

    pub fn draw_x(&self, figure: &mut Figure, title: &str) {
        let (frame, font, pen) = (
            self.frame,
            figure.quiet_font(),
            Pen::new(figure.theme.muted.faded(0.55), 1.0),
        );
        let base = frame.bottom.floor() + 0.5;
        figure.line([point(frame.left, base), point(frame.right, base)], pen);
        for tick in self
            .x
            .ticks((frame.width() / if self.x.logarithmic { 40.0 } else { 64.0 }) as usize)
        {
            let x = self.at(tick, self.y.from).x.floor() + 0.5;
            figure.line([point(x, base), point(x, base + 4.0)], pen);
            self.x
                .label(figure, point(x, base + 15.0), tick, font.centered());
        }
        figure.text(
            point(frame.center().x, base + 31.0),
            font.fitted(title, frame.width()),
            font.centered(),
        );
    }

    fn place(&self, points: &[(f64, f64)]) -> Vec<Point> {
        points.iter().map(|&(x, y)| self.at(x, y)).collect()
    }

    /// Draws what is inside the frame, and gives the last point drawn.
    pub fn line(&self, figure: &mut Figure, points: &[(f64, f64)], pen: Pen) -> Option<Point> {
        let placed = self.place(points);
        let pieces = self.frame.grown(0.01).clip_line(&placed);
        let end = pieces
            .last()
            .and_then(|piece| piece.last())
            .or(placed.first().filter(|&&at| self.frame.contains(at)));
        let end = end.copied();
        pieces.into_iter().for_each(|piece| figure.line(piece, pen));
        end
    }

    /// The same, with an arrowhead if the line ends by leaving the frame.
    pub fn leaving_line(
        &self,
        figure: &mut Figure,
        points: &[(f64, f64)],
        pen: Pen,
    ) -> Option<Point> {
        let end = self.line(figure, points, pen)?;
        let placed = self.place(points);
        let beyond = placed
            .iter()
            .rposition(|&at| self.frame.grown(0.01).contains(at))
            .and_then(|last| placed.get(last + 1));
        if let Some(direction) = beyond.and_then(|beyond| (beyond - end).try_normalize(1e-9)) {
            figure.arrow(&[end - direction * 2.0, end + direction * 8.0], pen);
        }
        Some(end)
    }

    /// Fills between two lines.
    pub fn band(&self, figure: &mut Figure, low: &[(f64, f64)], high: &[(f64, f64)], color: Color) {
        let outline = self
            .place(low)
            .into_iter()
            .chain(self.place(high).into_iter().rev())
            .collect();
        figure.area(self.frame.clip_polygon(outline), color);
    }

    /// A vertical line across the frame.
    pub fn upright(&self, figure: &mut Figure, x: f64, pen: Pen) -> Option<Point> {
        self.line(figure, &[(x, self.y.from), (x, self.y.to)], pen)
    }

    /// A horizontal line across the frame, which gives its right end if it is in view.
    pub fn level(&self, figure: &mut Figure, y: f64, pen: Pen) -> Option<Point> {
        self.line(figure, &[(self.x.from, y), (self.x.to, y)], pen)
    }
}
