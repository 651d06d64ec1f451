//! States as tiles: grid worlds, with the policy as arrows, and any model too large for arrows between states.

use super::{Graph, Picture, Placement, reward_text};
use crate::plot::figure::{Font, Pen};
use crate::plot::geometry::point;
use crate::plot::{Figure, Point, Rect};

/// Gives each state's outline.
pub fn draw(figure: &mut Figure, picture: &Picture, area: Rect) -> Vec<Rect> {
    let (graph, theme) = (picture.graph, figure.theme);
    let placement = Placement::fit(graph, area, 1.0, 1.0);
    let side = placement.scale.x;
    let gap = (0.05 * side).clamp(0.5, 4.0);
    let outline = |state: usize| {
        Rect::around(
            placement.place(&graph.nodes[state]),
            side * span(graph, state),
            side,
        )
    };
    let outlines: Vec<Rect> = (0..graph.nodes.len()).map(outline).collect();
    for (state, (node, outline)) in graph.nodes.iter().zip(&outlines).enumerate() {
        let (tile, fill, corner) = (
            outline.grown(-gap / 2.0),
            picture.fill(figure, state),
            0.08 * side,
        );
        let marked =
            picture.selected == Some(state) || (node.is_start && !graph.headings.is_empty());
        if marked {
            figure.slab(
                tile.grown(0.5),
                corner,
                if picture.selected == Some(state) {
                    theme.learner(1)
                } else {
                    theme.ink
                },
            );
        }
        figure.slab(
            tile.grown(if marked { -1.5 } else { 0.0 }),
            corner - 1.0,
            fill,
        );
        if side >= 26.0 {
            draw_text(figure, picture, state, tile);
        }
    }
    for (&(state, action), &chance) in graph
        .choices
        .iter()
        .zip(picture.policy)
        .filter(|_| side >= 14.0)
    {
        if let Some(&heading) = graph.headings.get(action).filter(|_| chance >= 0.04) {
            let (center, heading) = (outlines[state].center(), Point::from(heading));
            let pen = Pen::new(
                picture.fill(figure, state).contrasting(),
                (0.012 + 0.026 * chance) * side,
            );
            figure.arrow(
                &[
                    center + heading * 0.03 * side,
                    center + heading * (0.13 + 0.19 * chance) * side,
                ],
                pen,
            );
        }
    }
    let hovered = figure
        .pointer
        .and_then(|at| outlines.iter().position(|outline| outline.contains(at)));
    let lit = picture
        .lit
        .map(|(choice, next)| (graph.choices[choice].0, next));
    let onward = hovered
        .filter(|_| graph.headings.is_empty())
        .into_iter()
        .flat_map(|state| graph.edges_from(state));
    for (from, to) in onward.take(12).map(|edge| (edge.from, edge.to)).chain(lit) {
        let ends = [outlines[from].center(), outlines[to].center()];
        figure.marker(ends[0], 3.5, theme.ink);
        figure.line(ends, Pen::new(theme.paper, 4.5));
        figure.arrow(&ends, Pen::new(theme.ink, 2.0));
    }
    outlines
}

/// How many cells wide a tile is. An end state fills the gap between its neighbours, as a cliff does.
fn span(graph: &Graph, state: usize) -> f64 {
    let [x, y] = graph.nodes[state].position;
    if !graph.nodes[state].is_end || graph.headings.is_empty() {
        return 1.0;
    }
    let in_row = graph
        .nodes
        .iter()
        .filter(|node| node.position[1] == y && node.position[0] != x);
    if !in_row.clone().any(|node| node.position[0] < x)
        || !in_row.clone().any(|node| node.position[0] > x)
    {
        return 1.0;
    }
    in_row
        .map(|node| 2.0 * (node.position[0] - x).abs() - 1.0)
        .reduce(f64::min)
        .unwrap_or(1.0)
        .max(1.0)
}

fn draw_text(figure: &mut Figure, picture: &Picture, state: usize, tile: Rect) {
    let (graph, side) = (picture.graph, tile.height());
    let (node, font) = (
        &graph.nodes[state],
        Font::new(
            picture.fill(figure, state).contrasting(),
            (0.15 * side).clamp(9.5, 13.0),
        ),
    );
    let fits = |text: &str| font.bold().width(text) <= tile.width() - 4.0;
    if node.is_end {
        let reward = graph
            .edges
            .iter()
            .find(|edge| edge.to == state)
            .and_then(reward_text)
            .filter(|text| fits(text));
        let shift = point(
            0.0,
            if reward.is_some() {
                0.6 * font.size
            } else {
                0.0
            },
        );
        figure.text(
            tile.center() - shift,
            font.fitted(&node.name, tile.width() - 4.0),
            font.centered(),
        );
        reward
            .into_iter()
            .for_each(|reward| figure.text(tile.center() + shift, reward, font.centered().bold()));
    } else if graph.headings.is_empty() {
        picture
            .number(state, fits)
            .into_iter()
            .for_each(|number| figure.text(tile.center(), number, font.centered()));
    } else if side >= 56.0 {
        // The corners stay clear of the arrows.
        let inset = point(6.0, 4.0 + font.size / 2.0);
        let name = font.fitted(
            if node.is_start { "start" } else { &node.name },
            side - 12.0,
        );
        figure.text(
            point(tile.left, tile.top) + inset,
            name,
            Font {
                color: font.color.faded(0.8),
                size: font.size - 1.5,
                ..font
            },
        );
        let number = picture.number(state, fits).unwrap_or_default();
        figure.text(
            point(tile.right, tile.bottom) - inset,
            number,
            font.right().bold(),
        );
    }
}
