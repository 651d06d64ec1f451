//! As much of a model as its picture needs. It is small enough to send to the main thread, whatever the model's size.

use serde::{Deserialize, Serialize};

use super::layout;
use super::layout::MOST_IN_NETWORK;
use crate::mdp::{Mdp, Model};
use crate::order::sorted_by;
use crate::plot::Point;
use crate::plot::geometry::point;

/// Beyond this, each state keeps only its likeliest edges.
const MOST_EDGES: usize = 6000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Grouped by the state they leave.
    pub edges: Vec<Edge>,
    pub actions: Vec<String>,
    /// Each choice's state and action.
    pub choices: Vec<(usize, usize)>,
    /// Whether states are drawn as tiles.
    pub tiled: bool,
    /// Where each action tends to lead, in a grid world. Otherwise empty.
    pub headings: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    pub position: [f64; 2],
    pub is_end: bool,
    pub is_start: bool,
    /// Whether the editor has marked something in it.
    pub is_flawed: bool,
}

/// The outcomes of one choice that lead to one state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub choice: usize,
    pub probability: f64,
    /// The least and the greatest.
    pub rewards: [f64; 2],
}

impl Graph {
    pub fn new(model: &Model) -> Self {
        let mdp = &model.mdp;
        let positions = positions(model);
        let headings = headings(mdp, &positions);
        let on_lattice = positions
            .iter()
            .all(|at| at.x.fract() == 0.0 && at.y.fract() == 0.0);
        let node = |(state, at): (usize, &Point)| Node {
            name: crate::text::clipped(&mdp.states[state], 200),
            position: [at.x, at.y],
            is_end: mdp.is_end(state),
            is_start: mdp.start[state] > 0.0,
            is_flawed: false,
        };
        Self {
            nodes: positions.iter().enumerate().map(node).collect(),
            edges: mdp
                .live_states()
                .flat_map(|state| edges(model, state))
                .collect(),
            actions: mdp.actions.iter().cloned().collect(),
            choices: mdp
                .choices
                .iter()
                .map(|choice| (choice.state, choice.action))
                .collect(),
            tiled: !headings.is_empty() || (on_lattice && positions.len() > MOST_IN_NETWORK),
            headings,
        }
    }

    pub fn edges_from(&self, state: usize) -> &[Edge] {
        let first = self.edges.partition_point(|edge| edge.from < state);
        &self.edges[first..first + self.edges[first..].partition_point(|edge| edge.from == state)]
    }

    pub fn action_of(&self, edge: &Edge) -> usize {
        self.choices[edge.choice].1
    }
}

/// A state that was given no position, as when it has just been added, goes below the others.
fn positions(model: &Model) -> Vec<Point> {
    let given = || model.positions.iter().flatten();
    let spread = |axis: usize| crate::linalg::extent(given().map(|at| at[axis]));
    let Some(((left, right), (top, bottom))) = spread(0).zip(spread(1)) else {
        return layout::automatic(&model.mdp);
    };
    let size = (right - left).max(bottom - top);
    let gap = if size > 0.0 {
        size / (given().count() as f64).sqrt()
    } else {
        1.0
    };
    let columns = ((right - left) / gap) as usize + 2;
    let mut spare = (0..).map(|i| {
        [
            left + gap * (i % columns) as f64,
            bottom + gap * (1 + i / columns) as f64,
        ]
    });
    model
        .positions
        .iter()
        .filter_map(|at| at.or_else(|| spare.next()))
        .map(Point::from)
        .collect()
}

fn edges(model: &Model, state: usize) -> Vec<Edge> {
    let count = model.mdp.states.len();
    let outcomes = sorted_by(
        &model.mdp.outcomes[model.mdp.outcome_range(state)],
        |outcome| outcome.choice as f64 * count as f64 + outcome.next as f64,
    );
    let merge = |same: &[&crate::mdp::Outcome]| Edge {
        from: state,
        to: same[0].next,
        choice: same[0].choice,
        probability: same.iter().map(|outcome| outcome.probability).sum(),
        rewards: crate::linalg::extent(same.iter().map(|outcome| outcome.reward))
            .unwrap_or_default()
            .into(),
    };
    let edges: Vec<Edge> = outcomes
        .chunk_by(|a, b| (a.choice, a.next) == (b.choice, b.next))
        .map(merge)
        .collect();
    let chance = |edge: &Edge| edge.probability * model.policy.chances()[edge.choice];
    sorted_by(&edges, |edge| -chance(edge))
        .into_iter()
        .take(MOST_EDGES / count)
        .cloned()
        .collect()
}

/// A model is a grid world if its states sit on a lattice and its actions point different ways along it.
fn headings(mdp: &Mdp, positions: &[Point]) -> Vec<[f64; 2]> {
    let on_lattice = mdp
        .live_states()
        .all(|state| positions[state].iter().all(|x| x.fract() == 0.0));
    let mut drifts = vec![Point::zeros(); mdp.actions.len()];
    for outcome in mdp.outcomes.iter().filter(|_| on_lattice) {
        let step = positions[outcome.next] - positions[outcome.state];
        if step.norm() < 1.5 {
            drifts[mdp.choices[outcome.choice].action] += step * outcome.probability;
        }
    }
    let straight = |drift: &Point| {
        if drift.x.abs() > drift.y.abs() {
            point(drift.x.signum(), 0.0)
        } else {
            point(0.0, drift.y.signum())
        }
    };
    let headings: Vec<[f64; 2]> = drifts.iter().map(|drift| straight(drift).into()).collect();
    let distinct = (0..headings.len().min(5)).all(|i| !headings[..i].contains(&headings[i]));
    let marked = drifts
        .iter()
        .all(|drift| drift.amax() > 0.12 * mdp.live_states().count() as f64);
    if distinct && marked && headings.len() == 4 && positions.len() > 4 {
        headings
    } else {
        Vec::new()
    }
}
