//! The eigenvalues of the mean update in the complex plane. One on the left makes the weights grow.

use crate::app::ViewState;
use crate::plot::axes::{Axes, Scale};
use crate::plot::figure::{Font, Pen};
use crate::plot::geometry::point;
use crate::plot::{Figure, Point, Rect};
use crate::text::{plural, short};
use crate::theory::MOST_EIGENVALUES;

pub fn draw(view_state: &ViewState, figure: &mut Figure) {
    let Some((_, values)) = &view_state.analysis.report else {
        return figure.notice("Working it out…");
    };
    if values.is_empty() {
        return figure.notice(&format!(
            "Eigenvalues need a one-step update of {MOST_EIGENVALUES} weights at most"
        ));
    }
    let (theme, size) = (
        figure.theme,
        values
            .iter()
            .flatten()
            .fold(1e-30, |size: f64, x| size.max(x.abs())),
    );
    let x = Scale::around(
        values
            .iter()
            .map(|value| value[0])
            .chain([-0.3 * size, 0.3 * size]),
    );
    let y = Scale::around(
        values
            .iter()
            .map(|value| 1.4 * value[1])
            .chain([-0.3 * size, 0.3 * size]),
    );
    let axes = Axes::within(figure.bounds.inset(0.0, 4.0, 16.0, 0.0), x, y);
    let (frame, border, danger) = (axes.frame, axes.at(0.0, 0.0).x, theme.danger);
    figure.slab(
        Rect {
            right: border,
            ..frame
        },
        0.0,
        danger.faded(0.09),
    );
    axes.draw(
        figure,
        "real part",
        "Eigenvalues of the mean update, imaginary part",
    );
    axes.upright(figure, 0.0, Pen::new(theme.muted, 1.0));
    figure.text(
        point(border - 6.0, frame.top + 10.0),
        "grows",
        Font::new(danger, 12.0).right(),
    );
    figure.text(
        point(border + 6.0, frame.top + 10.0),
        "shrinks",
        figure.quiet_font(),
    );

    let spots: Vec<Point> = values
        .iter()
        .map(|value| axes.at(value[0], value[1]))
        .collect();
    for (&spot, value) in spots.iter().zip(values) {
        match value[0] {
            ..0.0 => figure.marker(spot, 5.0, danger),
            0.0 => figure.ring(spot, 4.0, Pen::new(theme.muted, 1.5)),
            _ => figure.marker(spot, 4.0, theme.learner(0)),
        }
    }
    let growing = values.iter().filter(|value| value[0] < 0.0).count();
    figure.description = format!(
        "{}, of which {growing} have a negative real part and make the weights grow.",
        plural(values.len(), "eigenvalue")
    );
    if let Some(index) = figure.pointed_at(&spots, 20.0) {
        let [real, imaginary] = values[index];
        let name = if imaginary == 0.0 {
            short(real)
        } else {
            format!("{} ± {}i", short(real), short(imaginary.abs()))
        };
        let effect = match real {
            ..0.0 => "This part of the error grows",
            0.0 => "This part of the weights stays put",
            _ => "This part of the error shrinks",
        };
        figure.tooltip(
            Rect::around(spots[index], 8.0, 8.0),
            &[(None, name), (None, effect.into())],
        );
    }
}
