//! The level that a curve is held against: an evaluator's floor, or an actor's best known score or limit.

use crate::app::ViewState;
use crate::learn::Curve;
use crate::learn::actor_critic::Objective;
use crate::text::short;

/// Levels that differ by less than this share are the same.
const TOLERANCE: f64 = 1e-9;

pub(crate) struct Level {
    pub y: f64,
    pub name: String,
}

impl Level {
    /// A run's, for the curve on show. Exact answers give none while they are concealed.
    pub(crate) fn new(view_state: &ViewState, run: usize) -> Option<Self> {
        match view_state.summary.runs[run].objective {
            Some(objective) => Self::of_actor(view_state, objective),
            None => Self::floor(view_state, run),
        }
    }

    fn floor(view_state: &ViewState, run: usize) -> Option<Self> {
        let curve = view_state.summary.view.curve;
        let run = &view_state.summary.runs[run];
        let position = run.curves.iter().position(|&other| other == curve)?;
        let name = if curve.is_logarithmic() {
            "floor of these features"
        } else {
            "at the fixed point"
        };
        Some(Self {
            y: run.floors[position].filter(|_| view_state.is_revealed())?,
            name: name.into(),
        })
    }

    fn of_actor(view_state: &ViewState, objective: Objective) -> Option<Self> {
        let best = || view_state.best_known(objective).score(objective);
        let (name, y) = match (view_state.summary.view.curve, objective) {
            (Curve::Objective, Objective::Penalty(_))
            | (Curve::ReturnMean, Objective::Penalty(0.0)) => ("best known", best()?),
            (Curve::Objective | Curve::ReturnMean, Objective::Limit(_)) => {
                ("best known mean under the limit", best()?)
            }
            (Curve::ReturnVariance, Objective::Limit(limit)) => ("limit", limit),
            _ => return None,
        };
        Some(Self {
            y,
            name: format!("{name}: {}", short(y)),
        })
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (self.y - other.y).abs() <= TOLERANCE * self.y.abs()
    }
}
