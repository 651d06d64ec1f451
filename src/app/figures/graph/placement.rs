//! Maps the model's positions onto the figure.

use super::Graph;
use crate::linalg::extent;
use crate::plot::{Point, Rect, point};

/// The smallest rectangle around these positions, if there are any.
pub(crate) fn bounding_box(positions: impl Iterator<Item = [f64; 2]> + Clone) -> Option<Rect> {
    let (left, right) = extent(positions.clone().map(|[x, _]| x))?;
    let (top, bottom) = extent(positions.map(|[_, y]| y))?;
    Some(Rect {
        left,
        top,
        right,
        bottom,
    })
}

/// The smallest rectangle around the states, in the model's units.
pub(crate) fn states_box(graph: &Graph) -> Rect {
    let positions = graph.nodes.iter().map(|node| node.position);
    bounding_box(positions).unwrap_or(Rect::around(Point::zeros(), 0.0, 0.0))
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    origin: Point,
    /// Pixels for each of the model's units, across and down.
    pub scale: Point,
}

impl Placement {
    /// Centres the states in `area`. `padding` is in the model's units; one axis may be scaled `stretch` times the other.
    pub(crate) fn fit(graph: &Graph, area: Rect, padding: f64, stretch: f64) -> Self {
        let states = states_box(graph);
        let filling = point(
            area.width() / (states.width() + padding),
            area.height() / (states.height() + padding),
        );
        // A single state with no padding fits at any scale.
        let tightest = if filling.min().is_finite() {
            filling.min()
        } else {
            area.width()
        };
        let scale = filling.map(|scale| scale.min(tightest * stretch));
        Self {
            origin: area.center() - states.center().component_mul(&scale),
            scale,
        }
    }

    /// Where each state is drawn.
    pub(crate) fn centers(&self, graph: &Graph) -> Vec<Point> {
        let positions = graph.nodes.iter().map(|node| Point::from(node.position));
        positions
            .map(|position| self.origin + position.component_mul(&self.scale))
            .collect()
    }

    /// The position in the model's units that is drawn at `at`.
    pub(crate) fn position_at(&self, at: Point) -> Point {
        (at - self.origin).component_div(&self.scale)
    }
}
