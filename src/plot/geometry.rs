//! Points and rectangles, in CSS pixels with y pointing down.

/// A vector shorter than this has no direction.
pub(crate) const LEAST_LENGTH: f64 = 1e-9;

/// A position or a displacement.
pub(crate) type Point = nalgebra::Vector2<f64>;

/// Short for `Point::new`.
pub(crate) fn point(x: f64, y: f64) -> Point {
    Point::new(x, y)
}

/// The unit vector at `angle`.
pub(crate) fn heading(angle: f64) -> Point {
    point(libm::cos(angle), libm::sin(angle))
}

/// The unit vector along `step`, unless that has no length.
pub(crate) fn direction_of(step: Point) -> Option<Point> {
    step.try_normalize(LEAST_LENGTH)
}

/// The inverse of [`heading`].
pub(crate) fn angle_of(direction: Point) -> f64 {
    libm::atan2(direction.y, direction.x)
}

/// `direction`, turned a quarter turn anticlockwise on the screen.
pub(crate) fn across(direction: Point) -> Point {
    point(direction.y, -direction.x)
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    /// The rectangle of this size that is centred on `center`.
    pub(crate) fn around(center: Point, width: f64, height: f64) -> Self {
        Self {
            left: center.x - width / 2.0,
            top: center.y - height / 2.0,
            right: center.x + width / 2.0,
            bottom: center.y + height / 2.0,
        }
    }

    pub(crate) fn width(&self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub(crate) fn shorter_side(&self) -> f64 {
        self.width().min(self.height())
    }

    /// Clockwise from the bottom right.
    pub(crate) fn corners(&self) -> [Point; 4] {
        [
            point(self.right, self.bottom),
            point(self.left, self.bottom),
            point(self.left, self.top),
            point(self.right, self.top),
        ]
    }

    pub(crate) fn center(&self) -> Point {
        point(self.left + self.right, self.top + self.bottom) / 2.0
    }

    /// Moves each side inwards. The result is at least a pixel wide and high, however small the figure.
    #[must_use]
    pub(crate) fn inset(&self, left: f64, top: f64, right: f64, bottom: f64) -> Self {
        let left = self.left + left;
        let top = self.top + top;
        Self {
            left,
            top,
            right: (self.right - right).max(left + 1.0),
            bottom: (self.bottom - bottom).max(top + 1.0),
        }
    }

    /// Moves every side outwards, or inwards if `by` is negative.
    #[must_use]
    pub(crate) fn grown(&self, by: f64) -> Self {
        self.inset(-by, -by, -by, -by)
    }

    /// Whether a point is inside or on the edge.
    pub(crate) fn contains(&self, at: Point) -> bool {
        (self.left..=self.right).contains(&at.x) && (self.top..=self.bottom).contains(&at.y)
    }

    /// Whether all of `other` is inside.
    pub(crate) fn encloses(&self, other: &Self) -> bool {
        self.contains(point(other.left, other.top))
            && self.contains(point(other.right, other.bottom))
    }

    /// Whether the two share more than an edge.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The pieces of a line that lie inside. plotters would pin the rest to the border, where it would seem to level off.
    pub(crate) fn clip_line(&self, points: &[Point]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        for pair in points.windows(2) {
            let from = pair[0];
            let step = pair[1] - from;
            let Some((enter, leave)) = self.clip_segment(from, step) else {
                continue;
            };
            match pieces.last_mut() {
                Some(piece) if enter == 0.0 => piece.push(from + step * leave),
                _ => pieces.push(vec![from + step * enter, from + step * leave]),
            }
        }
        pieces
    }

    /// The fractions of `step` at which a segment enters and leaves, by the Liang–Barsky algorithm.
    fn clip_segment(&self, from: Point, step: Point) -> Option<(f64, f64)> {
        let mut enter: f64 = 0.0;
        let mut leave: f64 = 1.0;
        for side in Side::ALL {
            let outside = self.distance_beyond(side, from);
            let outward = side.outward_part(step);
            if outward == 0.0 {
                if outside > 0.0 {
                    return None;
                }
            } else if outward < 0.0 {
                enter = enter.max(-outside / outward);
            } else {
                leave = leave.min(-outside / outward);
            }
        }
        (enter <= leave).then_some((enter, leave))
    }

    /// The part of a polygon that lies inside, by the Sutherland–Hodgman algorithm.
    pub(crate) fn clip_polygon(&self, mut corners: Vec<Point>) -> Vec<Point> {
        for side in Side::ALL {
            let mut kept = Vec::new();
            for (index, &to) in corners.iter().enumerate() {
                let from = corners[(index + corners.len() - 1) % corners.len()];
                let before = self.distance_beyond(side, from);
                let after = self.distance_beyond(side, to);
                if (before > 0.0) != (after > 0.0) {
                    kept.push(from + (to - from) * (before / (before - after)));
                }
                if after <= 0.0 {
                    kept.push(to);
                }
            }
            corners = kept;
        }
        corners
    }

    /// Negative on the inner side.
    fn distance_beyond(&self, side: Side, at: Point) -> f64 {
        match side {
            Side::Left => self.left - at.x,
            Side::Right => at.x - self.right,
            Side::Top => self.top - at.y,
            Side::Bottom => at.y - self.bottom,
        }
    }
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// How far `step` moves outwards through this side.
    fn outward_part(self, step: Point) -> f64 {
        match self {
            Self::Left => -step.x,
            Self::Right => step.x,
            Self::Top => -step.y,
            Self::Bottom => step.y,
        }
    }
}
