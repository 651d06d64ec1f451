//! What both styles of graph, the network and the tiles, are drawn from.

use super::{Edge, Graph};
use crate::plot::{Color, Theme};
use crate::text::{short, significant};

/// A range narrower than this share of its numbers' size holds nothing but rounding.
const LEAST_RELATIVE_WIDTH: f64 = 1e-6;
/// A number below this share of the colours' range reads better as 0 than as 3×10⁻⁹.
const NEGLIGIBLE: f64 = 1e-3;
/// Where on the colour ramp the editor's states, which have no numbers, take their colour.
const SKETCH_SHADE: f64 = 0.25;

/// The numbers at the two ends of the colour ramp.
#[derive(Clone, Copy, Default)]
pub(crate) struct ColorRange {
    pub least: f64,
    pub most: f64,
}

impl ColorRange {
    fn width(&self) -> f64 {
        self.most - self.least
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.width() > LEAST_RELATIVE_WIDTH * self.most.abs().max(self.least.abs())
    }
}

pub(crate) struct Picture<'a> {
    pub graph: &'a Graph,
    /// By choice.
    pub policy: &'a [f64],
    /// By state. A negative variance has no standard deviation, and is `None`. Empty in the editor.
    pub numbers: Vec<Option<f64>>,
    pub range: ColorRange,
    /// By state, or empty: whether no sample ever moves its estimate.
    pub unlearned: &'a [bool],
    /// The transition to light up: its choice and next state.
    pub lit: Option<(usize, usize)>,
    pub selected: Option<usize>,
    /// Whether each action has a colour.
    pub colored_actions: bool,
}

/// Whether there are actions to tell apart, and colours enough for them.
pub(crate) fn can_color_actions(graph: &Graph, theme: Theme) -> bool {
    (2..=theme.action_colors()).contains(&graph.actions.len())
}

impl Picture<'_> {
    /// The chance of an edge from its state, under the policy.
    pub(crate) fn chance(&self, edge: &Edge) -> f64 {
        self.policy[edge.choice] * edge.probability
    }

    /// A state's colour.
    pub(crate) fn fill(&self, theme: Theme, state: usize) -> Color {
        if self.graph.nodes[state].is_end {
            return theme.grid;
        }
        if self.is_unlearned(state) {
            return theme.paper.mixed(theme.grid, 0.55);
        }
        match self.numbers.get(state) {
            None => theme.ramp(SKETCH_SHADE),
            Some(None) => theme.grid,
            Some(Some(number)) => theme.ramp((number - self.range.least) / self.range.width()),
        }
    }

    /// A state's number, with as many digits as fit.
    pub(crate) fn number_text(&self, state: usize, fits: impl Fn(&str) -> bool) -> Option<String> {
        if self.is_unlearned(state) {
            return Some("?".into());
        }
        let Some(number) = *self.numbers.get(state)? else {
            return Some("< 0".into());
        };
        let number = if number.abs() < NEGLIGIBLE * self.range.width() {
            0.0
        } else {
            number
        };
        let rounded = [3, 2, 1].map(|digits| significant(number, digits));
        rounded
            .into_iter()
            .chain([order_of_magnitude(number)])
            .find(|text| fits(text))
    }

    fn is_unlearned(&self, state: usize) -> bool {
        self.unlearned.get(state) == Some(&true) && !self.graph.nodes[state].is_end
    }
}

/// The nearest power of ten, with the number's sign.
fn order_of_magnitude(number: f64) -> String {
    let sign = if number < 0.0 { "−" } else { "" };
    let power = libm::pow(10.0, libm::log10(number.abs()).round());
    format!("{sign}{}", short(power))
}
