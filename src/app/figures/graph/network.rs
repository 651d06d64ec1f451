//! States as discs and outcomes as arrows.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::{Edge, Graph, Picture, Placement, percent, reward_text};
use crate::plot::figure::{Font, Pen};
use crate::plot::geometry::{across, angle_of, heading, point};
use crate::plot::labels::Room;
use crate::plot::{Figure, Point, Rect};

/// Only the likeliest edges are drawn and labelled, until the pointer picks a state.
const MOST_ARROWS: usize = 160;
const MOST_LABELS: usize = 26;
/// In square pixels. With less, labels would hide the arrows.
const ROOM_PER_LABEL: f64 = 7000.0;

struct Sheet {
    centers: Vec<Point>,
    radius: f64,
    middle: Point,
}

/// Leaves a margin for the discs and their loops.
pub fn fit(graph: &Graph, area: Rect) -> Placement {
    let loops = graph.edges.iter().any(|edge| edge.from == edge.to);
    let margin = match (graph.nodes.len(), loops) {
        (..=3, true) => 0.3,
        (..=16, true) => 0.15,
        (..=16, false) => 0.11,
        _ => 0.08,
    };
    Placement::fit(
        graph,
        area.grown(-margin * area.width().min(area.height())),
        0.0,
        (1.1 * area.width() / area.height()).clamp(1.6, 2.6),
    )
}

pub fn radius(centers: &[Point], area: Rect) -> f64 {
    if centers.len() > 200 {
        return 3.0;
    }
    let gaps = centers
        .iter()
        .enumerate()
        .flat_map(|(i, a)| centers[..i].iter().map(move |b| (a - b).norm()));
    (0.31 * gaps.fold(f64::MAX, f64::min))
        .clamp(7.0, (0.085 * area.width().min(area.height())).max(22.0))
}

impl Sheet {
    fn new(graph: &Graph, area: Rect, placement: Placement) -> Self {
        let centers: Vec<Point> = graph
            .nodes
            .iter()
            .map(|node| placement.place(node))
            .collect();
        Self {
            middle: centers.iter().sum::<Point>() / centers.len() as f64,
            radius: radius(&centers, area),
            centers,
        }
    }

    /// The way from a state that has the most free room.
    fn outward(&self, state: usize) -> f64 {
        (self.centers[state] - self.middle)
            .try_normalize(1.0)
            .map_or(-FRAC_PI_2, angle_of)
    }

    /// `rank` of `count` tells apart the edges that join the same two states in the same direction.
    fn path(&self, edge: &Edge, rank: usize, count: usize, two_way: bool) -> Vec<Point> {
        let (from, to, radius) = (self.centers[edge.from], self.centers[edge.to], self.radius);
        let spread = rank as f64 - (count - 1) as f64 / 2.0;
        let curve: Vec<Point> = if edge.from == edge.to {
            let angle = self.outward(edge.from) + spread * (PI / count as f64).min(1.5);
            let center = from + heading(angle) * 1.3 * radius;
            (0..=40)
                .map(|i| center + heading(angle + PI + TAU * f64::from(i) / 40.0) * 0.55 * radius)
                .collect()
        } else {
            let length = (to - from).norm();
            let bow = if two_way {
                0.09 * length + 6.0 + gap(length) * rank as f64
            } else {
                spread * gap(length)
            };
            let side = across(to - from) / length.max(1e-9);
            let arc = |bow: f64| {
                (0..=40)
                    .map(move |i| f64::from(i) / 40.0)
                    .map(move |t| from.lerp(&to, t) + side * bow * 2.0 * t * (1.0 - t))
            };
            // An arrow bends further rather than pass through a state.
            let others = || {
                self.centers
                    .iter()
                    .filter(|&&center| center != from && center != to)
            };
            let is_clear = |&bow: &f64| {
                others()
                    .take(60)
                    .all(|center| arc(bow).all(|at| (at - center).norm() > radius + 4.0))
            };
            let tries = [0.0, 1.5, -1.5, 3.0, -3.0, 4.5, -4.5].map(|extra| bow + extra * radius);
            arc(tries.into_iter().find(is_clear).unwrap_or(bow)).collect()
        };
        self.outside(&curve, from, to)
    }

    /// The part of a curve outside the discs at its ends.
    fn outside(&self, curve: &[Point], from: Point, to: Point) -> Vec<Point> {
        let clearance = |at: Point| (at - from).norm().min((at - to).norm()) - self.radius - 2.0;
        let mut kept = Vec::new();
        for pair in curve.windows(2) {
            let (before, after) = (clearance(pair[0]), clearance(pair[1]));
            if (before > 0.0) != (after > 0.0) {
                kept.push(pair[0].lerp(&pair[1], before / (before - after)));
            }
            kept.extend((after > 0.0).then_some(pair[1]));
        }
        kept
    }
}

/// The bow between neighbouring parallel arrows.
fn gap(length: f64) -> f64 {
    (0.32 * length).min(64.0)
}

/// Gives each state's outline.
pub fn draw(figure: &mut Figure, picture: &Picture, area: Rect, placement: Placement) -> Vec<Rect> {
    let (graph, theme) = (picture.graph, figure.theme);
    let sheet = Sheet::new(graph, area, placement);
    let outlines: Vec<Rect> = sheet
        .centers
        .iter()
        .map(|&at| Rect::around(at, 2.0 * sheet.radius, 2.0 * sheet.radius))
        .collect();
    let hovered = figure
        .pointer
        .and_then(|at| outlines.iter().position(|outline| outline.contains(at)));
    let mut room = Room::new(area.grown(6.0));
    outlines
        .iter()
        .for_each(|outline| room.take(outline.grown(-0.08 * sheet.radius)));

    let chance = |edge: &Edge| picture.policy[edge.choice] * edge.probability;
    let is_lit = |edge: &Edge| picture.lit == Some((edge.choice, edge.to));
    let is_picked = |edge: &Edge| is_lit(edge) || hovered == Some(edge.from);
    let mut edges = crate::order::sorted_by(&graph.edges, |edge| {
        -chance(edge) - 2.0 * f64::from(is_picked(edge))
    });
    edges.truncate(MOST_ARROWS);
    let crowded = edges.len() > 30;
    let color = |edge: &Edge| {
        if picture.colored_actions {
            theme.action(graph.action_of(edge))
        } else {
            theme.muted
        }
    };
    let route = |edge: &&Edge| {
        let parallel = || {
            graph
                .edges_from(edge.from)
                .iter()
                .filter(|other| other.to == edge.to)
        };
        let two_way = graph
            .edges_from(edge.to)
            .iter()
            .any(|other| other.to == edge.from);
        sheet.path(
            edge,
            parallel()
                .filter(|other| other.choice < edge.choice)
                .count(),
            parallel().count(),
            two_way,
        )
    };
    let paths: Vec<Vec<Point>> = edges.iter().map(route).collect();
    for (edge, path) in edges
        .iter()
        .zip(&paths)
        .rev()
        .filter(|(_, path)| path.len() > 1)
    {
        let weight = chance(edge).sqrt();
        let strength = match hovered {
            _ if is_picked(edge) => 1.0,
            Some(_) => 0.15,
            None if crowded => 0.22 + 0.78 * (1.5 * chance(edge)).min(1.0),
            None => 0.3 + 0.7 * weight,
        };
        let pen = Pen::new(
            theme.paper.mixed(color(edge), strength),
            0.6 + if crowded { 1.9 } else { 2.6 } * weight,
        );
        figure.arrow(
            path,
            if is_lit(edge) {
                Pen::new(theme.ink, 4.0)
            } else {
                pen
            },
        );
    }

    (0..graph.nodes.len()).for_each(|state| draw_node(figure, picture, &sheet, state, &mut room));
    let is_labelled = |edge: &Edge| match hovered {
        Some(_) => is_picked(edge),
        None => {
            is_lit(edge)
                || (graph.nodes.len() <= 16 && chance(edge) >= if crowded { 0.2 } else { 0.0 })
        }
    };
    let most_labels =
        ((area.width() * area.height() / ROOM_PER_LABEL) as usize).clamp(8, MOST_LABELS);
    let mut written: Vec<(String, usize)> = Vec::new();
    for (edge, path) in edges
        .iter()
        .zip(&paths)
        .filter(|(edge, path)| path.len() > 1 && is_labelled(edge))
        .take(most_labels)
    {
        let chance = (edge.probability < 1.0 - 1e-9).then(|| percent(edge.probability));
        let text = chance
            .into_iter()
            .chain(reward_text(edge))
            .collect::<Vec<_>>()
            .join(" · ");
        let font = Font::new(color(edge), 11.0).centered();
        // In a busy graph, an action's label is not repeated more than twice.
        let label = (text, graph.action_of(edge));
        let is_stale = edges.len() > 16
            && !is_picked(edge)
            && written.iter().filter(|&other| *other == label).count() >= 2;
        let center = (edge.from == edge.to).then(|| sheet.centers[edge.from]);
        if !label.0.is_empty()
            && !is_stale
            && room.write(
                figure,
                label_spots(path, font.width(&label.0), center),
                &label.0,
                font,
            )
        {
            written.push(label);
        }
    }
    outlines
}

/// On the arrow if it is long enough to show on both sides of the label, and otherwise beside it.
fn label_spots(path: &[Point], width: f64, loop_of: Option<Point>) -> Vec<Point> {
    let along = |share: f64| path[(share * (path.len() - 1) as f64).round() as usize];
    let chord = path[path.len() - 1] - path[0];
    let normal = across(chord)
        .try_normalize(1e-9)
        .unwrap_or(point(0.0, -1.0));
    let beside =
        |at: Point, way: Point| at + way * (way.x.abs() * (width / 2.0 + 4.0) + way.y.abs() * 11.0);
    if let Some(state) = loop_of {
        let (tip, outward) = (along(0.5), (along(0.5) - state).normalize());
        let reach = (tip - state).norm() * 0.3;
        let over =
            [-1.0, 1.0].map(|side| tip - outward * reach + point(0.0, side * (reach + 10.0)));
        return [beside(tip + outward * 2.0, outward)]
            .into_iter()
            .chain(over)
            .collect();
    }
    let shares = [0.5, 0.38, 0.62, 0.27, 0.73];
    let on = shares
        .map(along)
        .into_iter()
        .filter(|_| chord.x.abs() > width + 44.0 || chord.y.abs() > 56.0);
    on.chain(
        shares
            .into_iter()
            .flat_map(|share| [normal, -normal].map(|way| beside(along(share), way))),
    )
    .collect()
}

fn draw_node(figure: &mut Figure, picture: &Picture, sheet: &Sheet, state: usize, room: &mut Room) {
    let (node, at, radius, theme) = (
        &picture.graph.nodes[state],
        sheet.centers[state],
        sheet.radius,
        figure.theme,
    );
    let fill = picture.fill(figure, state);
    if picture.selected == Some(state) {
        figure.disc(at, radius + 6.0, theme.learner(0).faded(0.35));
    }
    if node.is_flawed {
        figure.ring(
            at,
            radius + 4.0,
            Pen::new(theme.danger, 2.0).dashed(4.0, 4.0),
        );
    }
    if node.is_end {
        figure.slab(
            Rect::around(at, 1.8 * radius, 1.8 * radius),
            0.3 * radius,
            fill,
        );
    } else {
        let (rim, color) = if node.is_start {
            (2.0, theme.ink)
        } else {
            (0.75, fill.mixed(theme.ink, 0.3))
        };
        figure.disc(at, radius + rim / 2.0, color);
        figure.disc(at, radius - rim / 2.0, fill);
    }
    let ink = fill.contrasting();
    let (name_font, number_font) = (
        Font::new(ink, (0.44 * radius).clamp(10.0, 13.0)).centered(),
        Font::new(ink, (0.48 * radius).clamp(10.0, 15.0))
            .centered()
            .bold(),
    );
    // In a small disc, a smaller name is clearer than one outside it.
    let name_font = if radius < 15.0 {
        Font {
            size: 8.5,
            ..name_font
        }
    } else {
        name_font
    };
    let number = picture
        .number(state, |text| number_font.width(text) <= 1.8 * radius)
        .filter(|_| !node.is_end && radius >= 15.0);
    let name_fits = name_font.width(&node.name) <= 1.72 * radius && radius >= 8.0;
    let shift = point(
        0.0,
        if name_fits && number.is_some() {
            0.55 * number_font.size
        } else {
            0.0
        },
    );
    number
        .into_iter()
        .for_each(|number| figure.text(at + shift, number, number_font));
    if name_fits {
        figure.text(at - shift, &node.name, name_font);
    } else if radius >= 7.0 {
        let font = Font::new(theme.ink, 11.0).centered();
        let name = font.fitted(&node.name, 90.0);
        let reach = point(radius + 5.0 + font.width(&name) / 2.0, radius + 10.0);
        let ways = [(0.0, 1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0)];
        room.write(
            figure,
            ways.map(|(x, y)| at + reach.component_mul(&point(x, y))),
            &name,
            font,
        );
    }
}
