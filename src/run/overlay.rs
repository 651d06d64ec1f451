//! Everything that theory draws on an experiment's curves.

use serde::{Deserialize, Serialize};

use super::{Frame, Plan};
use crate::learn::Curve;
use crate::theory::{Accuracy, Prediction, Statistic, TheoremChecks, check_theorems};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Prediction,
    /// A prediction with the noise that updates have in the limit.
    Limit,
    Bound,
    /// A theorem whose constant is unknown.
    Guide,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Overlay {
    pub run: usize,
    pub curve: Curve,
    pub kind: Kind,
    /// Its number. Empty for a prediction.
    pub theorem: String,
    pub statistic: Statistic,
    /// By checkpoint.
    pub values: Vec<f64>,
}

impl Overlay {
    /// A limiting curve assumes that the step is stable, which trials that diverge disprove. `frames` are by run.
    pub(crate) fn stands(&self, frames: &[Vec<Frame>]) -> bool {
        self.kind != Kind::Limit
            || frames[self.run]
                .last()
                .is_none_or(|frame| frame.diverged == 0)
    }
}

pub(crate) fn overlays(plan: &Plan) -> Vec<Overlay> {
    if !plan.experiment.theory {
        return Vec::new();
    }
    (0..plan.runs.len())
        .flat_map(|run| [predictions(plan, run), bounds(plan, run)])
        .flatten()
        .collect()
}

pub(crate) fn theorem_checks(plan: &Plan, run: usize) -> TheoremChecks {
    check_theorems(
        &*plan.runs[run].learner,
        &plan.checkpoints,
        plan.experiment.delta,
        plan.view.epsilon,
    )
}

fn predictions(plan: &Plan, run: usize) -> Vec<Overlay> {
    let Some(Ok(prediction)) = plan.runs[run].learner.evaluation().map(Prediction::new) else {
        return Vec::new();
    };
    let kind = if prediction.accuracy == Accuracy::Exact {
        Kind::Prediction
    } else {
        Kind::Limit
    };
    let overlay = |(curve, values): (Curve, Vec<f64>)| {
        let statistic = if curve.is_squared() {
            Statistic::Mean
        } else {
            Statistic::Rms
        };
        Overlay {
            run,
            curve,
            kind,
            theorem: String::new(),
            statistic,
            values,
        }
    };
    prediction.curves().into_iter().map(overlay).collect()
}

fn bounds(plan: &Plan, run: usize) -> Vec<Overlay> {
    let applying = theorem_checks(plan, run)
        .theorems
        .into_iter()
        .filter(|theorem| theorem.obstacle.is_none());
    applying
        .map(|theorem| Overlay {
            run,
            curve: theorem.statement.curve,
            kind: if theorem.statement.up_to_constant {
                Kind::Guide
            } else {
                Kind::Bound
            },
            theorem: theorem.statement.number.into(),
            statistic: theorem.statement.statistic,
            values: theorem.values,
        })
        .collect()
}
