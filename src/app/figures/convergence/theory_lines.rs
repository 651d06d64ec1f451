//! Theory on the convergence plot: predictions, bounds and guides, each with its own line style.

use crate::app::ViewState;
use crate::learn::Curve;
use crate::plot::{Axes, Datum, EndLabel, Figure, Key, Pen, Theme, Tooltip, datum, point};
use crate::run::Kind;
use crate::run::Overlay;
use crate::run::Statistics;
use crate::text::{round_to, short, significant};
use crate::theory::Statistic;

/// How far the arrow of a bound that lies above the plot reaches inside and outside the frame.
const ARROW_INSIDE: f64 = 14.0;
const ARROW_OUTSIDE: f64 = 4.0;
/// What is said of a guide, whose constant is unknown.
const GUIDE_CAVEAT: &str = "up to a constant";

/// The lines of theory that the view shows.
pub(crate) struct TheoryLines<'a> {
    view_state: &'a ViewState,
    theme: Theme,
    overlays: Vec<&'a Overlay>,
}

/// For a line that gives only a rate.
pub(crate) fn guide_pen(theme: Theme) -> Pen {
    Pen::new(theme.muted, 1.75).dashed(0.5, 5.0)
}

fn is_shown(view_state: &ViewState, overlay: &Overlay) -> bool {
    let view = &view_state.summary.view;
    let is_switched_on = match overlay.kind {
        Kind::Prediction | Kind::Limit => view.predictions,
        Kind::Bound => view.bounds,
        // The gradient's guide has no scale of its own, so the plot draws that one from the data.
        Kind::Guide => {
            view.guides && overlay.run == view.run && view.curve != Curve::AverageSquaredGradient
        }
    };
    is_switched_on
        && overlay.curve == view.curve
        && view_state.is_revealed()
        && overlay.stands(&view_state.frames)
}

fn is_theorem(overlay: &Overlay) -> bool {
    matches!(overlay.kind, Kind::Bound | Kind::Guide)
}

fn name(overlay: &Overlay) -> String {
    if is_theorem(overlay) {
        format!("Theorem {}", overlay.theorem)
    } else {
        "predicted".into()
    }
}

fn last_value(overlay: &Overlay) -> f64 {
    overlay.values[overlay.values.len() - 1]
}

fn read(statistics: &Statistics, statistic: Statistic) -> f64 {
    match statistic {
        Statistic::Mean => statistics.mean,
        Statistic::Rms => statistics.rms,
        Statistic::Quantile => statistics.quantile,
    }
}

impl<'a> TheoryLines<'a> {
    pub(crate) fn new(view_state: &'a ViewState, theme: Theme) -> Self {
        let known = view_state.analysis.overlays.iter().flatten();
        let overlays = known
            .filter(|overlay| is_shown(view_state, overlay))
            .collect();
        Self {
            view_state,
            theme,
            overlays,
        }
    }

    /// Each theorem's last value, which the axis takes in if that does not squash the data.
    pub(crate) fn theorem_ends(&self) -> impl Iterator<Item = f64> {
        self.theorems().map(last_value)
    }

    /// A run's prediction up to this many checkpoints. Empty if it has none.
    pub(crate) fn prediction(&self, run: usize, checkpoints: usize) -> Vec<Datum> {
        let found = self
            .overlays
            .iter()
            .find(|overlay| overlay.run == run && !is_theorem(overlay));
        let mut line = found.map(|overlay| self.line(overlay)).unwrap_or_default();
        line.truncate(checkpoints);
        line
    }

    /// One key for each style of line that has no label of its own.
    pub(crate) fn style_keys(&self) -> Vec<Key> {
        let mut styles = Vec::new();
        let mut keys = Vec::new();
        for overlay in &self.overlays {
            // A simulated quantile looks the same beside a bound and beside a guide.
            let kind = if is_theorem(overlay) {
                Kind::Bound
            } else {
                overlay.kind
            };
            let style = (kind, overlay.statistic);
            if !styles.contains(&style) {
                styles.push(style);
                keys.extend(self.style_key(overlay));
            }
        }
        keys
    }

    fn style_key(&self, overlay: &Overlay) -> Option<Key> {
        let color = self.theme.ink.faded(0.75);
        let pen = Pen {
            color,
            ..self.pen(overlay)
        };
        let statistic = if overlay.statistic == Statistic::Rms {
            "RMS"
        } else {
            "mean"
        };
        match overlay.kind {
            Kind::Prediction => Some(Key::new(pen, format!("predicted {statistic}"))),
            Kind::Limit => Some(Key::new(pen, format!("limiting {statistic}"))),
            Kind::Bound | Kind::Guide if overlay.statistic == Statistic::Quantile => {
                let percent = significant(100.0 * (1.0 - self.view_state.summary.delta), 4);
                Some(Key::new(Pen::thin(color), format!("{percent}% quantile")))
            }
            Kind::Bound | Kind::Guide => None,
        }
    }

    /// The theorems' keys, for a legend where there is no room for labels.
    pub(crate) fn theorem_keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        for overlay in self.theorems() {
            let mut text = name(overlay);
            if overlay.kind == Kind::Guide {
                text += &format!(", {GUIDE_CAVEAT}");
            }
            if let Some(ratio) = self.ratio_to_data(overlay) {
                text += &format!(": {ratio}");
            }
            keys.push(Key::new(self.pen(overlay), text));
        }
        keys
    }

    /// Draws every line, and gives the theorems' labels.
    pub(crate) fn draw(&self, figure: &mut Figure, axes: &Axes) -> Vec<EndLabel> {
        let mut labels = Vec::new();
        for overlay in &self.overlays {
            let pen = self.pen(overlay);
            axes.line(figure, &self.line(overlay), pen);
            if overlay.statistic == Statistic::Quantile {
                axes.line(
                    figure,
                    &self.simulated(overlay),
                    Pen::thin(self.theme.learner(overlay.run)),
                );
            }
            if is_theorem(overlay) {
                let end = axes.right_edge_at(last_value(overlay));
                if last_value(overlay) > axes.y.to {
                    figure.arrow(
                        &[
                            end + point(0.0, ARROW_INSIDE),
                            end - point(0.0, ARROW_OUTSIDE),
                        ],
                        pen.solid(),
                    );
                }
                labels.push(EndLabel {
                    end,
                    color: pen.color,
                    name: name(overlay),
                    details: self.details(overlay),
                });
            }
        }
        labels
    }

    /// Adds the name and the value of each of a run's lines at a checkpoint.
    pub(crate) fn read_out(&self, tooltip: &mut Tooltip, run: usize, checkpoint: usize) {
        for overlay in self.overlays.iter().filter(|overlay| overlay.run == run) {
            tooltip.line(format!(
                "    {}: {}",
                name(overlay),
                short(overlay.values[checkpoint])
            ));
        }
    }

    fn theorems(&self) -> impl Iterator<Item = &'a Overlay> {
        self.overlays
            .iter()
            .copied()
            .filter(|overlay| is_theorem(overlay))
    }

    fn pen(&self, overlay: &Overlay) -> Pen {
        let color = self.theme.learner(overlay.run);
        match overlay.kind {
            Kind::Prediction | Kind::Limit => {
                Pen::new(color.mixed(self.theme.ink, 0.65), 1.25).dashed(4.0, 4.5)
            }
            Kind::Bound => Pen::new(color, 2.0).dashed(11.0, 6.0),
            Kind::Guide => guide_pen(self.theme),
        }
    }

    fn line(&self, overlay: &Overlay) -> Vec<Datum> {
        let summary = &self.view_state.summary;
        let steps = summary.checkpoints.iter();
        steps
            .zip(&overlay.values)
            .map(|(&step, &y)| datum(summary.x_of(overlay.run, step), y))
            .collect()
    }

    /// The simulated statistic that a line speaks of, up to the moment on show.
    fn simulated(&self, overlay: &Overlay) -> Vec<Datum> {
        let mut data = Vec::new();
        for frame in self.view_state.shown_frames(overlay.run) {
            if let Some(statistics) = frame.statistics_of(overlay.curve) {
                let x = self.view_state.summary.x_of(overlay.run, frame.step);
                data.push(datum(x, read(statistics, overlay.statistic)));
            }
        }
        data
    }

    /// What stands under a theorem's name.
    fn details(&self, overlay: &Overlay) -> Vec<String> {
        let mut details = Vec::new();
        if overlay.kind == Kind::Guide {
            details.push(GUIDE_CAVEAT.into());
        }
        details.extend(self.ratio_to_data(overlay));
        details
    }

    /// How far a theorem stands from the data at the moment on show.
    fn ratio_to_data(&self, overlay: &Overlay) -> Option<String> {
        let simulated = self.simulated(overlay);
        let checkpoint = simulated.len().checked_sub(1)?;
        let ratio = overlay.values[checkpoint] / simulated[checkpoint].y;
        ratio
            .is_finite()
            .then(|| format!("{} × the data", significant(round_to(ratio, 2), 2)))
    }
}
