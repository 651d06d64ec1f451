//! The geometry of a network: the states' discs, and the curves that edges take between them.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::{Edge, Graph};
use crate::plot::geometry::{LEAST_LENGTH, across, angle_of, heading};
use crate::plot::{Point, Rect};

/// A disc's radius is this share of the least distance between states, within the limits below.
const RADIUS_SHARE: f64 = 0.31;
const LEAST_RADIUS: f64 = 7.0;
/// The greatest radius, or this share of the area's shorter side if that is more.
const MOST_RADIUS: f64 = 22.0;
const MOST_RADIUS_SHARE: f64 = 0.085;
/// With more states than this, each is a dot.
const MOST_DISCS: usize = 200;
const DOT_RADIUS: f64 = 3.0;

const CURVE_SEGMENTS: u32 = 40;
/// A loop's distance from its state and its own radius, in the state's radii.
const LOOP_DISTANCE: f64 = 1.3;
const LOOP_RADIUS: f64 = 0.55;
/// The greatest angle between a state's loops.
const MOST_LOOP_ANGLE: f64 = 1.5;
/// An arrow with one that comes back bows by this share of its length, and so many pixels more.
const TWO_WAY_BOW_SHARE: f64 = 0.09;
const TWO_WAY_BOW: f64 = 6.0;
/// The bows of neighbouring parallel arrows differ by this share of their length, up to a limit.
const PARALLEL_GAP_SHARE: f64 = 0.32;
const MOST_PARALLEL_GAP: f64 = 64.0;
/// The changes of bow, in radii, that an arrow tries rather than pass through a state.
const DETOURS: [f64; 7] = [0.0, 1.5, -1.5, 3.0, -3.0, 4.5, -4.5];
/// Only this many states are avoided, which bounds the time that routing takes.
const MOST_OBSTACLES: usize = 60;
/// How far an arrow stays from the states that it passes, and from those that it joins.
const OBSTACLE_CLEARANCE: f64 = 4.0;
const END_CLEARANCE: f64 = 2.0;

/// The states' discs, in pixels.
pub(crate) struct Discs {
    pub centers: Vec<Point>,
    pub radius: f64,
    centroid: Point,
}

/// An edge's place among those that join the same two states in the same direction.
struct Parallel {
    rank: f64,
    count: f64,
}

impl Parallel {
    fn of(graph: &Graph, edge: &Edge) -> Self {
        let all = || {
            graph
                .edges_from(edge.from)
                .iter()
                .filter(|other| other.to == edge.to)
        };
        Self {
            rank: all().filter(|other| other.choice < edge.choice).count() as f64,
            count: all().count() as f64,
        }
    }

    /// The rank, counted from the middle.
    fn offset(&self) -> f64 {
        self.rank - (self.count - 1.0) / 2.0
    }
}

impl Discs {
    pub(crate) fn new(centers: Vec<Point>, area: Rect) -> Self {
        Self {
            centroid: centers.iter().sum::<Point>() / centers.len() as f64,
            radius: radius(&centers, area),
            centers,
        }
    }

    /// The square around each disc.
    pub(crate) fn outlines(&self) -> Vec<Rect> {
        let side = 2.0 * self.radius;
        self.centers
            .iter()
            .map(|&center| Rect::around(center, side, side))
            .collect()
    }

    /// An edge's curve, from rim to rim. It may be empty where discs overlap.
    pub(crate) fn route(&self, graph: &Graph, edge: &Edge) -> Vec<Point> {
        let from = self.centers[edge.from];
        let to = self.centers[edge.to];
        let parallel = Parallel::of(graph, edge);
        let curve = if edge.from == edge.to {
            self.self_loop(from, &parallel)
        } else {
            let is_two_way = graph
                .edges_from(edge.to)
                .iter()
                .any(|other| other.to == edge.from);
            self.clear_arc(
                from,
                to,
                wanted_bow((to - from).norm(), &parallel, is_two_way),
            )
        };
        self.outside_ends(&curve, from, to)
    }

    /// A circle on the side of the state that faces away from the others.
    fn self_loop(&self, state: Point, parallel: &Parallel) -> Vec<Point> {
        // A state within a pixel of the centroid has its loops on top.
        let outward = (state - self.centroid)
            .try_normalize(1.0)
            .map_or(-FRAC_PI_2, angle_of);
        let angle = outward + parallel.offset() * (PI / parallel.count).min(MOST_LOOP_ANGLE);
        let center = state + heading(angle) * LOOP_DISTANCE * self.radius;
        (0..=CURVE_SEGMENTS)
            .map(|i| angle + PI + TAU * f64::from(i) / f64::from(CURVE_SEGMENTS))
            .map(|angle| center + heading(angle) * LOOP_RADIUS * self.radius)
            .collect()
    }

    /// The arc nearest `bow` that passes through no other state, or else that of `bow` itself.
    fn clear_arc(&self, from: Point, to: Point, bow: f64) -> Vec<Point> {
        let is_clear = |curve: &Vec<Point>| {
            let others = self
                .centers
                .iter()
                .filter(|&&center| center != from && center != to);
            others.take(MOST_OBSTACLES).all(|center| {
                curve
                    .iter()
                    .all(|at| (at - center).norm() > self.radius + OBSTACLE_CLEARANCE)
            })
        };
        let mut candidates = DETOURS
            .iter()
            .map(|detour| arc(from, to, bow + detour * self.radius));
        candidates
            .find(is_clear)
            .unwrap_or_else(|| arc(from, to, bow))
    }

    /// The part of a curve outside the discs at its ends.
    fn outside_ends(&self, curve: &[Point], from: Point, to: Point) -> Vec<Point> {
        let clearance =
            |at: Point| (at - from).norm().min((at - to).norm()) - self.radius - END_CLEARANCE;
        let mut kept = Vec::new();
        for pair in curve.windows(2) {
            let before = clearance(pair[0]);
            let after = clearance(pair[1]);
            if (before > 0.0) != (after > 0.0) {
                kept.push(pair[0].lerp(&pair[1], before / (before - after)));
            }
            if after > 0.0 {
                kept.push(pair[1]);
            }
        }
        kept
    }
}

fn radius(centers: &[Point], area: Rect) -> f64 {
    if centers.len() > MOST_DISCS {
        return DOT_RADIUS;
    }
    let mut least_distance = f64::MAX;
    for (index, a) in centers.iter().enumerate() {
        for b in &centers[..index] {
            least_distance = least_distance.min((a - b).norm());
        }
    }
    let most = MOST_RADIUS.max(MOST_RADIUS_SHARE * area.shorter_side());
    (RADIUS_SHARE * least_distance).clamp(LEAST_RADIUS, most)
}

/// Arrows that go both ways each keep to their own side. Others fan out around the straight line.
fn wanted_bow(length: f64, parallel: &Parallel, is_two_way: bool) -> f64 {
    let gap = (PARALLEL_GAP_SHARE * length).min(MOST_PARALLEL_GAP);
    if is_two_way {
        TWO_WAY_BOW_SHARE * length + TWO_WAY_BOW + gap * parallel.rank
    } else {
        parallel.offset() * gap
    }
}

/// A quadratic Bézier curve whose control point lies `bow` to the side of the straight line.
fn arc(from: Point, to: Point, bow: f64) -> Vec<Point> {
    let side = across(to - from) / (to - from).norm().max(LEAST_LENGTH);
    (0..=CURVE_SEGMENTS)
        .map(|i| f64::from(i) / f64::from(CURVE_SEGMENTS))
        .map(|t| from.lerp(&to, t) + side * bow * 2.0 * t * (1.0 - t))
        .collect()
}
