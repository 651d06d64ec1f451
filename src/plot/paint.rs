//! Paints a figure through plotters.

use plotters::element::{DashedPathElement, Drawable};
use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color as _, FontDesc, FontFamily, FontStyle, RGBAColor};

use super::figure::Align;
use super::{Color, Figure, Point, Shape};

/// plotters has whole-number coordinates. We give it this many to a pixel, and the canvas or the SVG scales them down.
pub const SUBPIXELS: f64 = 16.0;
const FONTS: &str = "Inter, system-ui, Helvetica, Arial, sans-serif";

/// `text_scale` undoes any factor that the backend applies to font sizes.
pub fn paint<B: DrawingBackend>(
    figure: &Figure,
    backend: &mut B,
    text_scale: f64,
) -> Result<(), String> {
    let fine = |length: f64| (length * SUBPIXELS).round() as i32;
    let at = |point: &Point| {
        (
            fine(point.x - figure.bounds.left),
            fine(point.y - figure.bounds.top),
        )
    };
    let ink = |Color {
                   rgb: [red, green, blue],
                   alpha,
               }: Color| RGBAColor(red, green, blue, alpha);
    let painted = figure.shapes.iter().try_for_each(|shape| match shape {
        Shape::Line { points, pen } => {
            let (path, style) = (
                points.iter().map(at),
                ink(pen.color).stroke_width(fine(pen.width) as u32),
            );
            match pen.dash {
                Some((dash, gap)) => {
                    DashedPathElement::new(path.clone(), fine(dash), fine(gap), style).draw(
                        path,
                        backend,
                        (0, 0),
                    )
                }
                None => backend.draw_path(path, &style),
            }
        }
        Shape::Area { corners, color } => {
            backend.fill_polygon(corners.iter().map(at), &ink(*color))
        }
        Shape::Disc {
            center,
            radius,
            color,
        } => backend.draw_circle(at(center), fine(*radius) as u32, &ink(*color), true),
        Shape::Text {
            at: position,
            text,
            font,
        } => {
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
            let face = FontDesc::new(
                FontFamily::Name(FONTS),
                font.size * SUBPIXELS * text_scale,
                weight,
            );
            backend.draw_text(
                text,
                &face
                    .color(&ink(font.color))
                    .pos(Pos::new(side, VPos::Center)),
                at(position),
            )
        }
    });
    painted
        .and_then(|()| backend.present())
        .map_err(|error| error.to_string())
}

pub fn svg(figure: &Figure) -> String {
    /// plotters' SVG backend divides every font size by this.
    const TEXT_SCALE: f64 = 1.24;
    let (width, height) = (figure.bounds.width(), figure.bounds.height());
    let size = ((width * SUBPIXELS) as u32, (height * SUBPIXELS) as u32);
    let mut text = String::new();
    paint(
        figure,
        &mut SVGBackend::with_string(&mut text, size),
        TEXT_SCALE,
    )
    .expect("writing to memory cannot fail");
    let shown = format!(
        r#"width="{width}" height="{height}" stroke-linejoin="round" stroke-linecap="round""#
    );
    text.replacen(
        &format!(r#"width="{}" height="{}""#, size.0, size.1),
        &shown,
        1,
    )
}
