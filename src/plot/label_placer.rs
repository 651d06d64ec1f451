//! Places labels so that they never overlap.

use super::figure::TAG_PADDING;
use super::{Figure, Font, Point, Rect};

/// Hands out free room for labels, first come first served.
pub(crate) struct LabelPlacer {
    bounds: Rect,
    taken: Vec<Rect>,
}

impl LabelPlacer {
    /// Labels will stay within `bounds`.
    pub(crate) fn new(bounds: Rect) -> Self {
        Self {
            bounds,
            taken: Vec::new(),
        }
    }

    /// Keeps later labels off `rect`.
    pub(crate) fn reserve(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// Writes `text` at the first of `spots` where it fits. Gives whether there was one.
    pub(crate) fn write(
        &mut self,
        figure: &mut Figure,
        spots: impl IntoIterator<Item = Point>,
        text: &str,
        font: Font,
    ) -> bool {
        for spot in spots {
            let rect = font.bounds(spot, text).grown(TAG_PADDING);
            if self.is_free(&rect) {
                figure.tag(spot, text, font);
                self.reserve(rect);
                return true;
            }
        }
        false
    }

    fn is_free(&self, rect: &Rect) -> bool {
        self.bounds.encloses(rect) && !self.taken.iter().any(|other| other.overlaps(rect))
    }
}
