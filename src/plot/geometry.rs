//! Points and rectangles, in CSS pixels with y pointing down.

pub type Point = nalgebra::Vector2<f64>;

pub fn point(x: f64, y: f64) -> Point {
    Point::new(x, y)
}

/// The unit vector at `angle`.
pub fn heading(angle: f64) -> Point {
    point(libm::cos(angle), libm::sin(angle))
}

pub fn angle_of(direction: Point) -> f64 {
    libm::atan2(direction.y, direction.x)
}

pub fn across(direction: Point) -> Point {
    point(direction.y, -direction.x)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn around(center: Point, width: f64, height: f64) -> Self {
        let (x, y) = (width / 2.0, height / 2.0);
        Self {
            left: center.x - x,
            top: center.y - y,
            right: center.x + x,
            bottom: center.y + y,
        }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn center(&self) -> Point {
        point(self.left + self.right, self.top + self.bottom) / 2.0
    }

    /// Never inside out, however small the panel.
    #[must_use]
    pub fn inset(&self, left: f64, top: f64, right: f64, bottom: f64) -> Self {
        let (left, top) = (self.left + left, self.top + top);
        Self {
            left,
            top,
            right: (self.right - right).max(left + 1.0),
            bottom: (self.bottom - bottom).max(top + 1.0),
        }
    }

    #[must_use]
    pub fn grown(&self, by: f64) -> Self {
        self.inset(-by, -by, -by, -by)
    }

    pub fn contains(&self, at: Point) -> bool {
        (self.left..=self.right).contains(&at.x) && (self.top..=self.bottom).contains(&at.y)
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.contains(point(other.left, other.top))
            && self.contains(point(other.right, other.bottom))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The pieces of a line that lie inside. plotters would pin the rest to the border, where it would seem to level off.
    pub fn clip_line(&self, points: &[Point]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        for pair in points.windows(2) {
            let (from, step) = (pair[0], pair[1] - pair[0]);
            let (mut enter, mut leave) = (0.0f64, 1.0f64);
            for (outside, outward) in self
                .sides(from)
                .into_iter()
                .zip([-step.x, step.x, -step.y, step.y])
            {
                match outward {
                    0.0 if outside > 0.0 => leave = -1.0,
                    0.0 => {}
                    ..0.0 => enter = enter.max(-outside / outward),
                    _ => leave = leave.min(-outside / outward),
                }
            }
            match pieces.last_mut() {
                _ if enter > leave => {}
                Some(piece) if enter == 0.0 => piece.push(from + step * leave),
                _ => pieces.push(vec![from + step * enter, from + step * leave]),
            }
        }
        pieces
    }

    /// The part of a polygon that lies inside.
    pub fn clip_polygon(&self, mut corners: Vec<Point>) -> Vec<Point> {
        for side in 0..4 {
            let mut kept = Vec::new();
            for (index, &to) in corners.iter().enumerate() {
                let from = corners[(index + corners.len() - 1) % corners.len()];
                let (before, after) = (self.sides(from)[side], self.sides(to)[side]);
                if (before > 0.0) != (after > 0.0) {
                    kept.push(from + (to - from) * (before / (before - after)));
                }
                kept.extend((after <= 0.0).then_some(to));
            }
            corners = kept;
        }
        corners
    }

    /// How far a point lies beyond the left, right, top and bottom.
    fn sides(&self, at: Point) -> [f64; 4] {
        [
            self.left - at.x,
            at.x - self.right,
            self.top - at.y,
            at.y - self.bottom,
        ]
    }
}
