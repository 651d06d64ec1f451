//! Drawing. Each panel lays out a [`Figure`], a plain list of shapes, which any plotters backend can then paint.

mod axes;
pub mod convergence;
mod figure;
mod geometry;
pub mod graph;
mod labels;
mod paint;
mod theme;
pub mod values;

pub use figure::{Figure, Shape};
pub use geometry::{Point, Rect};
pub use paint::{SUBPIXELS, paint, svg};
pub use theme::{Color, Theme};
