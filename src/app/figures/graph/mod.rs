//! The MDP graph: states coloured by what was learned, and the policy's moves between them.

mod layout;
mod network;
mod shape;
mod sketch;
mod tiles;

pub use shape::{Edge, Graph, Node};
pub use sketch::draw_sketch;

use super::values::describe_return;
use crate::app::{Action, ViewState};
use crate::experiment::{Shade, Tab};
use crate::input::Edit;
use crate::learn::Estimate;
use crate::linalg::extent;
use crate::order::sorted_by;
use crate::plot::figure::Pen;
use crate::plot::geometry::point;
use crate::plot::labels::legend;
use crate::plot::{Color, Figure, Point, Rect};
use crate::text::{plural, short, significant};

/// What both styles of graph are drawn from.
struct Picture<'a> {
    graph: &'a Graph,
    /// By choice.
    policy: &'a [f64],
    /// By state. A negative variance has no standard deviation, and is `None`. A sketch has no numbers at all.
    numbers: Vec<Option<f64>>,
    range: (f64, f64),
    /// By state, or empty.
    unlearned: &'a [bool],
    /// The transition to light up: its choice and next state.
    lit: Option<(usize, usize)>,
    selected: Option<usize>,
    /// Whether actions are few enough for each to have a colour.
    colored_actions: bool,
}

impl Picture<'_> {
    fn fill(&self, figure: &Figure, state: usize) -> Color {
        let (least, most) = self.range;
        match self.numbers.get(state) {
            _ if self.is_unlearned(state) => figure.theme.paper.mixed(figure.theme.grid, 0.55),
            None if !self.graph.nodes[state].is_end => figure.theme.ramp(0.25),
            Some(Some(number)) if !self.graph.nodes[state].is_end => {
                figure.theme.ramp((number - least) / (most - least))
            }
            _ => figure.theme.grid,
        }
    }

    fn is_unlearned(&self, state: usize) -> bool {
        self.unlearned.get(state) == Some(&true) && !self.graph.nodes[state].is_end
    }

    /// The state's number, as short as it takes to fit.
    fn number(&self, state: usize, fits: impl Fn(&str) -> bool) -> Option<String> {
        if self.is_unlearned(state) {
            return Some("?".into());
        }
        let Some(number) = *self.numbers.get(state)? else {
            return Some("< 0".into());
        };
        // What is nothing next to the colour scale reads better as 0 than as 3×10⁻⁹.
        let number = if number.abs() < 1e-3 * (self.range.1 - self.range.0) {
            0.0
        } else {
            number
        };
        let size = format!(
            "{}{}",
            if number < 0.0 { "−" } else { "" },
            short(libm::pow(10.0, libm::log10(number.abs()).round()))
        );
        [
            significant(number, 3),
            significant(number, 2),
            significant(number, 1),
            size,
        ]
        .into_iter()
        .find(|text| fits(text))
    }
}

/// How the model's positions map onto the panel.
#[derive(Clone, Copy)]
pub struct Placement {
    origin: Point,
    scale: Point,
}

impl Placement {
    /// Centres the states in `area`. `padding` is in the model's units; one axis may be scaled `stretch` times the other.
    fn fit(graph: &Graph, area: Rect, padding: f64, stretch: f64) -> Self {
        let spread = |axis: usize| {
            extent(graph.nodes.iter().map(|node| node.position[axis])).unwrap_or_default()
        };
        let ((left, right), (top, bottom)) = (spread(0), spread(1));
        let room = point(
            area.width() / (right - left + padding),
            area.height() / (bottom - top + padding),
        );
        let tightest = if room.min().is_finite() {
            room.min()
        } else {
            area.width()
        };
        let scale = room.map(|room| room.min(tightest * stretch));
        Self {
            origin: area.center() - point(left + right, top + bottom).component_mul(&scale) / 2.0,
            scale,
        }
    }

    fn place(&self, node: &Node) -> Point {
        self.origin + Point::from(node.position).component_mul(&self.scale)
    }
}

fn shades(estimate: &Estimate, shade: Shade) -> Vec<Option<f64>> {
    match shade {
        Shade::Deviation if !estimate.variance.is_empty() => estimate
            .variance
            .iter()
            .map(|&variance| {
                if variance < 0.0 {
                    None
                } else {
                    Some(variance.sqrt())
                }
            })
            .collect(),
        _ => estimate.value.iter().copied().map(Some).collect(),
    }
}

pub fn draw(view_state: &ViewState, figure: &mut Figure) {
    let (summary, graph) = (&view_state.summary, &view_state.summary.graph);
    let (name, estimate) = view_state.focus();
    let shade = if estimate.variance.is_empty() {
        Shade::Mean
    } else {
        summary.view.shade
    };
    let numbers = shades(estimate, shade);
    let live = |numbers: &[Option<f64>]| {
        extent(
            numbers
                .iter()
                .zip(&graph.nodes)
                .filter_map(|(x, node)| x.filter(|_| !node.is_end)),
        )
    };
    // A fixed policy's truth sets the colours, so that they settle as learning does.
    let steady = view_state
        .truth()
        .filter(|_| estimate.policy.is_empty())
        .and_then(|truth| live(&shades(truth, shade)));
    let is_wide = |&(least, most): &(f64, f64)| most - least > 1e-6 * most.abs().max(least.abs());
    let range = steady.filter(is_wide).unwrap_or_else(|| {
        let (least, most) = live(&numbers).unwrap_or_default();
        let (least, most) = steady.map_or((least, most), |(truth, _)| {
            (least.min(truth - 1.0), most.max(truth + 1.0))
        });
        Some((least, most)).filter(is_wide).unwrap_or((
            least - 0.5 - least.abs() / 2.0,
            most + 0.5 + most.abs() / 2.0,
        ))
    });
    let picture = Picture {
        policy: if estimate.policy.is_empty() {
            &summary.truth.policy
        } else {
            &estimate.policy
        },
        lit: view_state.walkthrough().and_then(|step| step.transition),
        selected: summary.view.state,
        unlearned: &summary.runs[summary.view.run].unlearned,
        colored_actions: !graph.tiled
            && (2..=figure.theme.action_colors()).contains(&graph.actions.len()),
        graph,
        numbers,
        range,
    };

    let quantity = if shade == Shade::Mean {
        "value"
    } else {
        "standard deviation"
    };
    let whose = match view_state.walkthrough() {
        _ if view_state.pinned().is_some() || figure.standalone => format!("{name}: "),
        Some(_) => "Trial 1: ".into(),
        None => String::new(),
    };
    let area = draw_keys(
        figure,
        &picture,
        &format!("{whose}{quantity} of each state"),
    );
    figure.plot_area = area;
    let outlines = if graph.tiled {
        tiles::draw(figure, &picture, area)
    } else {
        network::draw(figure, &picture, area, network::fit(graph, area))
    };
    figure.description = format!(
        "A graph of {} and {}, coloured by {quantity}. The Values tab has the numbers.",
        plural(graph.nodes.len(), "state"),
        plural(graph.actions.len(), "action"),
    );
    if let Some(state) = figure
        .pointer
        .and_then(|at| outlines.iter().position(|outline| outline.contains(at)))
    {
        let picked =
            (summary.view.state != Some(state)).then_some(graph.nodes[state].name.as_str());
        // The Frontier tab shows returns too.
        let tab = (summary.view.tab != Tab::Frontier && picked.is_some())
            .then(|| Edit::set("/view/tab", "returns"));
        let edits = [Edit::set("/view/state", picked)]
            .into_iter()
            .chain(tab)
            .collect();
        figure.action = (!graph.nodes[state].is_end).then_some(Action::Edit(edits));
        figure.tooltip(
            outlines[state],
            &readout(view_state, &picture, (name, estimate), state),
        );
    }
}

fn action_keys(figure: &Figure, picture: &Picture) -> Vec<(Pen, String)> {
    let actions = picture
        .graph
        .actions
        .iter()
        .enumerate()
        .filter(|_| picture.colored_actions);
    actions
        .map(|(action, name)| {
            (
                Pen::new(figure.theme.action(action), 2.5),
                crate::text::clipped(name, 12),
            )
        })
        .collect()
}

/// The caption, the colour scale and the actions' colours. Gives the area left for the graph.
fn draw_keys(figure: &mut Figure, picture: &Picture, caption: &str) -> Rect {
    let (bounds, font, theme) = (figure.bounds, figure.quiet_font(), figure.theme);
    figure.text(
        point(12.0, 11.0),
        font.fitted(caption, bounds.width() - 20.0),
        font,
    );
    let (y, [least, most]) = (
        bounds.bottom - 13.0,
        [picture.range.0, picture.range.1].map(short),
    );
    let left = 17.0 + font.width(&least);
    figure.text(point(left - 5.0, y), least, font.right());
    for step in 0..32 {
        let color = theme.ramp(f64::from(step) / 31.0);
        figure.slab(
            Rect::around(point(left + 1.5 + 2.0 * f64::from(step), y), 3.0, 8.0),
            0.0,
            color,
        );
    }
    figure.text(point(left + 70.0, y), &most, font);
    let keys = action_keys(figure, picture);
    let needed: f64 = keys.iter().map(|key| 33.0 + font.width(&key.1)).sum();
    if left + 84.0 + font.width(&most) + needed <= bounds.right {
        legend(
            figure,
            Rect {
                left: bounds.right - needed - 2.0,
                top: y - 8.0,
                ..bounds
            },
            &keys,
        );
        bounds.inset(8.0, 24.0, 8.0, 28.0)
    } else {
        let top = legend(figure, bounds.inset(12.0, 22.0, 0.0, 0.0), &keys);
        bounds.inset(8.0, top, 8.0, 28.0)
    }
}

/// `+1`, or `−1 to +3`. Nothing for no reward.
fn reward_text(edge: &Edge) -> Option<String> {
    let signed = |reward: f64| {
        format!(
            "{}{}",
            if reward > 0.0 { "+" } else { "" },
            significant(reward, 2)
        )
    };
    match edge.rewards {
        [0.0, 0.0] => None,
        [least, most] if least == most => Some(signed(least)),
        [least, most] => Some(format!("{} to {}", signed(least), signed(most))),
    }
}

fn percent(chance: f64) -> String {
    format!(
        "{}%",
        significant(100.0 * chance, if chance < 0.1 { 2 } else { 3 })
    )
}

fn readout(
    view_state: &ViewState,
    picture: &Picture,
    learned: (&str, &Estimate),
    state: usize,
) -> Vec<(Option<Color>, String)> {
    const LISTED: usize = 6;
    let (graph, node) = (picture.graph, &picture.graph.nodes[state]);
    if node.is_end {
        return vec![
            (None, node.name.clone()),
            (None, "An end state: the return stops here".into()),
        ];
    }
    let mut lines = vec![format!(
        "{}{}",
        node.name,
        if node.is_start { " (start)" } else { "" }
    )];
    lines.push(format!(
        "{}: {}",
        learned.0,
        describe_return(learned.1, state)
    ));
    lines.extend(view_state.truth().map(|truth| {
        format!(
            "{}: {}",
            view_state.summary.truth_name(),
            describe_return(truth, state)
        )
    }));
    let edges = sorted_by(graph.edges_from(state), |edge| {
        -picture.policy[edge.choice] * edge.probability
    });
    lines.extend(edges.iter().take(LISTED).map(|edge| {
        let action = format!(
            "{} ({}) ",
            graph.actions[graph.action_of(edge)],
            percent(picture.policy[edge.choice])
        );
        let reward = reward_text(edge)
            .map(|reward| format!(", reward {reward}"))
            .unwrap_or_default();
        let action = if graph.actions.len() > 1 { &action } else { "" };
        format!(
            "{action}→ {}: {}{reward}",
            graph.nodes[edge.to].name,
            percent(edge.probability)
        )
    }));
    lines.extend((edges.len() > LISTED).then(|| "and more".into()));
    lines.into_iter().map(|line| (None, line)).collect()
}
