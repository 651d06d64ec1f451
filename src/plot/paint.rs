//! Paints a figure through plotters.

use plotters::element::{DashedPathElement, Drawable};
use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color as _, FontDesc, FontFamily, FontStyle, RGBAColor, TextStyle};

use super::{Align, Color, Figure, Font, Point, Shape};

/// plotters has whole-number coordinates. We give it this many to a pixel, and the canvas or the SVG scales them down.
pub(crate) const SUBPIXELS: f64 = 16.0;
const FONTS: &str = "Inter, system-ui, Helvetica, Arial, sans-serif";
/// plotters' SVG backend divides every font size by this.
const SVG_TEXT_SCALE: f64 = 1.24;

/// Paints every shape. `text_scale` undoes any factor that the backend applies to font sizes.
pub(crate) fn paint<B: DrawingBackend>(
    figure: &Figure,
    backend: &mut B,
    text_scale: f64,
) -> Result<(), String> {
    let position = |at: &Point| {
        (
            subpixels(at.x - figure.bounds.left),
            subpixels(at.y - figure.bounds.top),
        )
    };
    for shape in &figure.shapes {
        let painted = match shape {
            Shape::Line { points, pen } => {
                let path = points.iter().map(position);
                let style = rgba(pen.color).stroke_width(subpixels(pen.width) as u32);
                if let Some(dash) = pen.dash {
                    let dashes = DashedPathElement::new(
                        path.clone(),
                        subpixels(dash.length),
                        subpixels(dash.gap),
                        style,
                    );
                    dashes.draw(path, backend, (0, 0))
                } else {
                    backend.draw_path(path, &style)
                }
            }
            Shape::Area { corners, color } => {
                backend.fill_polygon(corners.iter().map(position), &rgba(*color))
            }
            Shape::Disc {
                center,
                radius,
                color,
            } => {
                let radius = subpixels(*radius) as u32;
                backend.draw_circle(position(center), radius, &rgba(*color), true)
            }
            Shape::Text { at, text, font } => {
                backend.draw_text(text, &text_style(font, text_scale), position(at))
            }
        };
        painted.map_err(|error| error.to_string())?;
    }
    backend.present().map_err(|error| error.to_string())
}

/// The figure as an SVG document.
pub(crate) fn svg(figure: &Figure) -> String {
    let width = figure.bounds.width();
    let height = figure.bounds.height();
    let fine_width = (width * SUBPIXELS) as u32;
    let fine_height = (height * SUBPIXELS) as u32;
    let mut text = String::new();
    paint(
        figure,
        &mut SVGBackend::with_string(&mut text, (fine_width, fine_height)),
        SVG_TEXT_SCALE,
    )
    .expect("writing to memory cannot fail");
    // The view box stays in subpixels, while the size on show goes back to pixels.
    let written = format!(r#"width="{fine_width}" height="{fine_height}""#);
    let wanted = format!(
        r#"width="{width}" height="{height}" stroke-linejoin="round" stroke-linecap="round""#
    );
    text.replacen(&written, &wanted, 1)
}

fn subpixels(length: f64) -> i32 {
    (length * SUBPIXELS).round() as i32
}

fn rgba(color: Color) -> RGBAColor {
    let [red, green, blue] = color.rgb;
    RGBAColor(red, green, blue, color.alpha)
}

fn text_style(font: &Font, text_scale: f64) -> TextStyle<'static> {
    let side = match font.align {
        Align::Left => HPos::Left,
        Align::Center => HPos::Center,
        Align::Right => HPos::Right,
    };
    let weight = if font.bold {
        FontStyle::Bold
    } else {
        FontStyle::Normal
    };
    let size = font.size * SUBPIXELS * text_scale;
    FontDesc::new(FontFamily::Name(FONTS), size, weight)
        .color(&rgba(font.color))
        .pos(Pos::new(side, VPos::Center))
}
