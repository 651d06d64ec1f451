//! Theory on the convergence plot: predictions, bounds and guides, each with its own line style.

use crate::app::ViewState;
use crate::learn::Curve;
use crate::plot::Figure;
use crate::plot::axes::Axes;
use crate::plot::figure::Pen;
use crate::plot::geometry::point;
use crate::plot::labels::EndLabel;
use crate::run::Statistics;
use crate::text::significant;
use crate::theory::{Kind, Overlay, Statistic};

/// The lines of theory that the view shows.
pub struct TheoryLines<'a> {
    view_state: &'a ViewState,
    overlays: Vec<&'a Overlay>,
}

fn pen(figure: &Figure, overlay: &Overlay) -> Pen {
    let color = figure.theme.learner(overlay.run);
    match overlay.kind {
        Kind::Prediction | Kind::Limit => {
            Pen::new(color.mixed(figure.theme.ink, 0.65), 1.25).dashed(4.0, 4.5)
        }
        Kind::Bound => Pen::new(color, 2.0).dashed(11.0, 6.0),
        Kind::Guide => Pen::new(figure.theme.muted, 1.75).dashed(0.5, 5.0),
    }
}

fn read(statistics: &Statistics, statistic: Statistic) -> f64 {
    match statistic {
        Statistic::Mean => statistics.mean,
        Statistic::Rms => statistics.rms,
        Statistic::Quantile => statistics.quantile,
    }
}

/// The slope on log axes over the last tenfold of x, by least squares.
pub fn fitted_slope(points: &[(f64, f64)]) -> Option<f64> {
    let last = points.last()?.0;
    let window = points
        .iter()
        .filter(|at| at.0 >= last / 10.0)
        .map(|at| (libm::log(at.0), libm::log(at.1)));
    let (count, [x, y, xx, xy]) = window.fold((0.0, [0.0; 4]), |(count, sums), (x, y)| {
        (
            count + 1.0,
            [sums[0] + x, sums[1] + y, sums[2] + x * x, sums[3] + x * y],
        )
    });
    Some((count * xy - x * y) / (count * xx - x * x))
        .filter(|slope| count >= 8.0 && slope.is_finite())
}

impl<'a> TheoryLines<'a> {
    pub fn new(view_state: &'a ViewState) -> Self {
        let view = &view_state.summary.view;
        let is_shown = |overlay: &&Overlay| match overlay.kind {
            _ if overlay.curve != view.curve
                || !view_state.is_revealed()
                || !overlay.stands(&view_state.frames) =>
            {
                false
            }
            Kind::Prediction | Kind::Limit => view.predictions,
            Kind::Bound => view.bounds,
            // The actor's has no scale of its own, so the plot anchors that slope to the data.
            Kind::Guide => {
                view.guides
                    && overlay.run == view.run
                    && view.curve != Curve::AverageSquaredGradient
            }
        };
        Self {
            view_state,
            overlays: view_state
                .analysis
                .overlays
                .iter()
                .flatten()
                .filter(is_shown)
                .collect(),
        }
    }

    fn theorems(&self) -> impl Iterator<Item = &'a Overlay> {
        self.overlays
            .iter()
            .copied()
            .filter(|overlay| matches!(overlay.kind, Kind::Bound | Kind::Guide))
    }

    fn points(&self, overlay: &Overlay) -> Vec<(f64, f64)> {
        let summary = &self.view_state.summary;
        summary
            .checkpoints
            .iter()
            .zip(&overlay.values)
            .map(|(&step, &y)| (summary.x_of(overlay.run, step), y))
            .collect()
    }

    /// The simulated statistic that a line speaks of.
    fn simulated(&self, overlay: &Overlay) -> Vec<(f64, f64)> {
        let summary = &self.view_state.summary;
        let index = summary.runs[overlay.run]
            .curves
            .iter()
            .position(|&curve| curve == overlay.curve)
            .unwrap_or(0);
        let frames = self.view_state.shown_frames(overlay.run).iter();
        frames
            .map(|frame| {
                (
                    summary.x_of(overlay.run, frame.step),
                    read(&frame.statistics[index], overlay.statistic),
                )
            })
            .collect()
    }

    /// Where the theorems end, which the axis takes in if that does not squash the data.
    pub fn ends(&self) -> impl Iterator<Item = f64> {
        self.theorems()
            .map(|overlay| overlay.values[overlay.values.len() - 1])
    }

    /// A run's prediction, up to this many checkpoints.
    pub fn predicted(&self, run: usize, shown: usize) -> Vec<(f64, f64)> {
        let prediction = self
            .overlays
            .iter()
            .find(|overlay| overlay.run == run && overlay.theorem.is_empty());
        prediction
            .map(|overlay| self.points(overlay)[..shown].to_vec())
            .unwrap_or_default()
    }

    /// One key for each style of line that has no label of its own.
    pub fn keys(&self, figure: &Figure) -> Vec<(Pen, String)> {
        let mut keys: Vec<(Pen, String)> = Vec::new();
        for overlay in &self.overlays {
            let plain = Pen {
                color: figure.theme.ink.faded(0.75),
                ..pen(figure, overlay)
            };
            let what = if overlay.statistic == Statistic::Rms {
                "RMS"
            } else {
                "mean"
            };
            let quantile = significant(100.0 * (1.0 - self.view_state.summary.delta), 4);
            let key = match (overlay.kind, overlay.statistic) {
                (Kind::Prediction, _) => (plain, format!("predicted {what}")),
                (Kind::Limit, _) => (plain, format!("limiting {what}")),
                (_, Statistic::Quantile) => {
                    (Pen::new(plain.color, 1.0), format!("{quantile}% quantile"))
                }
                _ => continue,
            };
            keys.extend(keys.iter().all(|other| other.1 != key.1).then_some(key));
        }
        keys
    }

    /// How far a theorem stands from the data at the moment on show.
    fn ratio(&self, overlay: &Overlay) -> Option<String> {
        let simulated = self.simulated(overlay);
        let ratio =
            overlay.values[simulated.len().checked_sub(1)?] / simulated[simulated.len() - 1].1;
        ratio.is_finite().then(|| {
            format!(
                "{} × the data",
                significant(crate::text::round_to(ratio, 2), 2)
            )
        })
    }

    /// The theorems' names, for a legend where there is no room for labels.
    pub fn named_keys(&self, figure: &Figure) -> Vec<(Pen, String)> {
        let key = |overlay: &Overlay| {
            let caveat = if overlay.kind == Kind::Guide {
                ", up to a constant"
            } else {
                ""
            };
            let ratio = self
                .ratio(overlay)
                .map(|ratio| format!(": {ratio}"))
                .unwrap_or_default();
            (
                pen(figure, overlay),
                format!("Theorem {}{caveat}{ratio}", overlay.theorem),
            )
        };
        self.theorems().map(key).collect()
    }

    pub fn draw(&self, figure: &mut Figure, axes: &Axes) -> Vec<EndLabel> {
        let mut labels = Vec::new();
        for overlay in &self.overlays {
            let (pen, points) = (pen(figure, overlay), self.points(overlay));
            axes.line(figure, &points, pen);
            if overlay.statistic == Statistic::Quantile {
                axes.line(
                    figure,
                    &self.simulated(overlay),
                    Pen::new(figure.theme.learner(overlay.run), 1.0),
                );
            }
            if !overlay.theorem.is_empty() {
                let (x, y) = points[points.len() - 1];
                let end = point(
                    axes.frame.right,
                    axes.at(x, y).y.clamp(axes.frame.top, axes.frame.bottom),
                );
                if y > axes.y.to {
                    figure.arrow(
                        &[end + point(0.0, 14.0), end - point(0.0, 4.0)],
                        Pen { dash: None, ..pen },
                    );
                }
                let caveat = (overlay.kind == Kind::Guide).then(|| "up to a constant".to_string());
                let details = caveat.into_iter().chain(self.ratio(overlay)).collect();
                labels.push(EndLabel {
                    end,
                    color: pen.color,
                    name: format!("Theorem {}", overlay.theorem),
                    details,
                });
            }
        }
        labels
    }

    /// Each line's name and value at a run's checkpoint, for the tooltip.
    pub fn readout(&self, run: usize, checkpoint: usize) -> Vec<String> {
        let line = |overlay: &&Overlay| {
            let name = if overlay.theorem.is_empty() {
                "predicted".into()
            } else {
                format!("Theorem {}", overlay.theorem)
            };
            format!(
                "    {name}: {}",
                crate::text::short(overlay.values[checkpoint])
            )
        };
        self.overlays
            .iter()
            .filter(|overlay| overlay.run == run)
            .map(line)
            .collect()
    }
}
