//! The editor's graph, on which states are added, picked, moved and joined.

use super::{Picture, Placement, action_keys, network};
use crate::app::editor::{Change, Sketch};
use crate::app::{Action, ViewState};
use crate::plot::figure::Pen;
use crate::plot::geometry::point;
use crate::plot::labels::legend;
use crate::plot::{Figure, Point, Rect};
use crate::text::{plural, round_to};

/// A press that moves less than this is a click.
const SLOP: f64 = 5.0;
const HANDLE: f64 = 9.0;

pub fn draw_sketch(view_state: &ViewState, figure: &mut Figure) {
    let Some(Sketch {
        graph,
        policy,
        selected,
    }) = &view_state.sketch
    else {
        return figure.notice("Opening the model…");
    };
    let (theme, mut graph) = (figure.theme, graph.clone());
    let colored_actions = (2..=theme.action_colors()).contains(&graph.actions.len());
    let area = figure.bounds.inset(30.0, 52.0, 30.0, 30.0);
    // Room to spare all round is where new states go.
    let extent = |axis: usize| {
        crate::linalg::extent(graph.nodes.iter().map(|node| node.position[axis]))
            .map_or(0.0, |(least, most)| most - least)
    };
    let size = extent(0).max(extent(1));
    let placement = Placement::fit(
        &graph,
        area,
        if size > 0.0 {
            1.2 * size / graph.nodes.len() as f64
        } else {
            2.5
        },
        1.0,
    );
    let position = |at: Point| {
        (at - placement.origin)
            .component_div(&placement.scale)
            .map(|x| round_to(x, 3))
            .into()
    };
    let centers: Vec<Point> = graph
        .nodes
        .iter()
        .map(|node| placement.place(node))
        .collect();
    let radius = network::radius(&centers, area);
    let handle = centers[*selected] + point(1.0, -1.0) * (0.71 * radius + 5.0);
    let state_at = |at: Point| {
        centers
            .iter()
            .position(|center| (center - at).norm() <= radius + 3.0)
    };

    let (pointer, pressed) = (figure.pointer, figure.anchor.or(figure.pointer));
    let is_joining = pressed.is_some_and(|at| (at - handle).norm() <= HANDLE + 3.0);
    let change = pointer.zip(pressed).and_then(|(pointer, pressed)| {
        match (state_at(pressed), (pointer - pressed).norm() > SLOP) {
            (_, true) if is_joining => state_at(pointer).map(|to| Change::Join {
                state: *selected,
                to,
            }),
            _ if is_joining => None,
            (Some(state), true) => Some(Change::Move {
                state,
                to: position(centers[state] + pointer - pressed),
            }),
            (Some(state), false) => Some(Change::Select { state }),
            (None, false) => Some(Change::AddState {
                at: Some(position(pointer)),
            }),
            (None, true) => None,
        }
    });
    if let Some(Change::Move { state, to }) = change {
        graph.nodes[state].position = to;
    }

    let picture = Picture {
        graph: &graph,
        policy,
        numbers: Vec::new(),
        unlearned: &[],
        range: (0.0, 1.0),
        lit: None,
        selected: Some(*selected),
        colored_actions,
    };
    let hint = figure.quiet_font().fitted(
        "Click to add a state. Drag + onto a state to add an outcome.",
        figure.bounds.width() - 20.0,
    );
    figure.text(point(12.0, 11.0), hint, figure.quiet_font());
    legend(
        figure,
        Rect {
            bottom: 40.0,
            ..figure.bounds.inset(12.0, 22.0, 0.0, 0.0)
        },
        &action_keys(figure, &picture),
    );
    network::draw(figure, &picture, area, placement);
    let accent = theme.learner(0);
    match (&change, pointer) {
        (Some(Change::Move { .. }), _) => {}
        (_, Some(pointer)) if is_joining && figure.anchor.is_some() => {
            figure.arrow(&[handle, pointer], Pen::new(accent, 2.5))
        }
        _ => {
            figure.marker(handle, HANDLE, accent);
            [point(4.0, 0.0), point(0.0, 4.0)]
                .into_iter()
                .for_each(|arm| {
                    figure.line([handle - arm, handle + arm], Pen::new(theme.paper, 2.0))
                });
        }
    }
    if let (Some(Change::AddState { .. }), Some(pointer)) = (&change, pointer) {
        figure.ring(
            pointer,
            radius,
            Pen::new(theme.muted.faded(0.6), 1.25).dashed(3.0, 4.0),
        );
    }
    figure.action = change.map(Action::Change);
    figure.description = format!(
        "The model being edited, with {}. The tables beside it do all that it does.",
        plural(centers.len(), "state")
    );
}
