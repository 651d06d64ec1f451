//! Shapes, axes, labels and themes. A [`Figure`] is a plain list of shapes, which any plotters backend can paint.
//!
//! Lengths are in CSS pixels, with y pointing down. Nothing here knows of MDPs or of the page's state.

mod axes;
mod end_labels;
mod figure;
pub mod geometry;
mod label_placer;
pub mod legend;
mod paint;
mod scale;
mod style;
mod theme;
mod tooltip;

pub use axes::{Axes, Band, Datum, datum};
pub use end_labels::{EndLabel, LineNames};
pub use figure::{Figure, Shape};
pub use geometry::{Point, Rect, point};
pub use label_placer::LabelPlacer;
pub use legend::Key;
pub use paint::{SUBPIXELS, paint, svg};
pub use scale::Scale;
pub use style::{Align, Dash, Font, Pen};
pub use theme::{Color, Theme};
pub use tooltip::Tooltip;
