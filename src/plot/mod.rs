//! Shapes, axes, labels and themes. A [`Figure`] is a plain list of shapes, which any plotters backend can paint.

pub mod axes;
pub mod figure;
pub mod geometry;
pub mod labels;
mod paint;
mod theme;

pub use figure::{Figure, Shape};
pub use geometry::{Point, Rect};
pub use paint::{SUBPIXELS, paint, svg};
pub use theme::{Color, Theme};
