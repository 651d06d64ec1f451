//! Drawing. Each panel lays out a [`Figure`], a plain list of shapes, which any plotters backend can then paint.

mod axes;
pub mod convergence;
mod figure;
pub mod frontier;
mod geometry;
pub mod graph;
mod labels;
mod paint;
mod promises;
pub mod returns;
pub mod spectrum;
pub mod sweep;
mod theme;
pub mod values;
pub mod weights;

pub use figure::{Figure, Shape};
pub use geometry::{Point, Rect, extent};
pub use paint::{SUBPIXELS, paint, svg};
pub use theme::{Color, Theme};
