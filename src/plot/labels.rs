//! Places text so that it never overlaps.

use super::figure::{Font, Pen};
use super::geometry::point;
use super::{Color, Figure, Point, Rect};

/// Hands out free room, first come first served.
pub struct Room {
    bounds: Rect,
    taken: Vec<Rect>,
}

impl Room {
    pub fn new(bounds: Rect) -> Self {
        Self {
            bounds,
            taken: Vec::new(),
        }
    }

    pub fn take(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// Writes `text` at the first of `spots` where it fits, or nowhere.
    pub fn write(
        &mut self,
        figure: &mut Figure,
        spots: impl IntoIterator<Item = Point>,
        text: &str,
        font: Font,
    ) -> bool {
        let is_free = |rect: &Rect| {
            self.bounds.encloses(rect) && !self.taken.iter().any(|other| other.overlaps(rect))
        };
        let found = spots
            .into_iter()
            .map(|at| (at, font.bounds(at, text).grown(2.0)))
            .find(|(_, rect)| is_free(rect));
        if let Some((at, rect)) = found {
            figure.tag(at, text, font);
            self.take(rect);
        }
        found.is_some()
    }
}

/// A name at the end of its line, with smaller lines under it.
pub struct EndLabel {
    pub end: Point,
    pub color: Color,
    pub name: String,
    pub details: Vec<String>,
}

const LEADING: f64 = 14.5;

/// Breaks a name after commas or between words, into at most three lines.
fn wrap(name: &str, font: Font, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let clause_or_words = |clause: &'_ str| -> Vec<String> {
        if font.width(clause) <= width {
            vec![clause.into()]
        } else {
            clause.split_inclusive(' ').map(String::from).collect()
        }
    };
    for piece in name.split_inclusive(", ").flat_map(clause_or_words) {
        let full = lines.len() == 3;
        match lines.last_mut() {
            Some(line) if full || font.width(&format!("{line}{}", piece.trim_end())) <= width => {
                *line += &piece
            }
            _ => lines.push(piece),
        }
    }
    lines
        .iter()
        .map(|line| font.fitted(line.trim_end(), width))
        .collect()
}

/// Stacks labels in the margin, each as near its line's end as the others allow.
pub fn end_labels(figure: &mut Figure, margin: Rect, labels: &[EndLabel]) {
    let labels = crate::order::sorted_by(labels, |label| label.end.y);
    let (font, small) = (
        Font::new(figure.theme.ink, 12.0).bold(),
        Font::new(figure.theme.muted, 11.0),
    );
    let full = |label: &&EndLabel| {
        let name = wrap(&label.name, font, margin.width())
            .into_iter()
            .map(|line| {
                (
                    line,
                    Font {
                        color: label.color,
                        ..font
                    },
                )
            });
        name.chain(
            label
                .details
                .iter()
                .map(|line| (small.fitted(line, margin.width()), small)),
        )
        .collect::<Vec<_>>()
    };
    let mut blocks: Vec<_> = labels.iter().map(full).collect();
    let mut gap = 5.0;
    if blocks
        .iter()
        .map(|block| block.len() as f64 * LEADING + gap)
        .sum::<f64>()
        > margin.height()
    {
        let brief = |label: &&EndLabel| {
            vec![(
                font.fitted(&label.name, margin.width()),
                Font {
                    color: label.color,
                    ..font
                },
            )]
        };
        (blocks, gap) = (
            labels
                .iter()
                .map(brief)
                .take((margin.height() / LEADING) as usize)
                .collect(),
            0.0,
        );
    }
    let height = |index: usize| blocks[index].len() as f64 * LEADING + gap;
    let mut tops: Vec<f64> = Vec::new();
    for (index, label) in labels.iter().enumerate().take(blocks.len()) {
        let free = tops
            .last()
            .map_or(margin.top, |top| top + height(index - 1));
        tops.push((label.end.y - LEADING / 2.0).max(free));
    }
    let mut floor = margin.bottom;
    for (index, top) in tops.iter_mut().enumerate().rev() {
        *top = top.min(floor - height(index));
        floor = *top;
    }
    for ((label, block), top) in labels.iter().zip(&blocks).zip(tops) {
        let first = point(margin.left, top + LEADING / 2.0);
        if (first.y - label.end.y).abs() > 6.0 && first.x - label.end.x < 20.0 {
            figure.line(
                [label.end + point(2.0, 0.0), first - point(2.5, 0.0)],
                Pen::new(label.color.faded(0.45), 1.0),
            );
        }
        for (row, (text, font)) in block.iter().enumerate() {
            figure.text(first + point(0.0, row as f64 * LEADING), text, *font);
        }
    }
}

/// A row of keys that wraps. Gives the y below it.
pub fn legend(figure: &mut Figure, area: Rect, keys: &[(Pen, String)]) -> f64 {
    let font = Font::new(figure.theme.ink, 12.0);
    let mut at = point(area.left, area.top + 8.0);
    for (pen, name) in keys {
        let name = font.fitted(name, area.width() - 24.0);
        if at.x > area.left && at.x + 22.0 + font.width(&name) > area.right {
            at = point(area.left, at.y + 17.0);
        }
        if at.y + 8.0 > area.bottom {
            return area.bottom;
        }
        figure.line(
            [
                at + point(pen.width / 2.0, 0.0),
                at + point(16.0 - pen.width / 2.0, 0.0),
            ],
            *pen,
        );
        figure.text(at + point(21.0, 0.0), &name, font);
        at.x += 33.0 + font.width(&name);
    }
    if keys.is_empty() {
        area.top
    } else {
        at.y + 10.0
    }
}

/// Makes room for naming lines: a margin on the right or, in a narrow panel, a legend on top.
/// Gives the plot's area, and the margin if there is one.
pub fn naming_room(
    figure: &mut Figure,
    keys: &[(Pen, String)],
    least: f64,
) -> (Rect, Option<Rect>) {
    let bounds = figure.bounds;
    if figure.is_narrow() {
        let top = legend(
            figure,
            bounds.inset(12.0, 0.0, 6.0, bounds.height() * 0.7),
            keys,
        );
        return (bounds.inset(0.0, top, 16.0, 0.0), None);
    }
    let font = Font::new(figure.theme.ink, 12.0).bold();
    let width = keys
        .iter()
        .map(|key| font.width(&key.1))
        .fold(least, f64::max)
        .min(0.22 * bounds.width());
    (
        bounds.inset(0.0, 0.0, width + 18.0, 0.0),
        Some(bounds.inset(bounds.width() - width - 6.0, 22.0, 6.0, 24.0)),
    )
}
