//! The exact answers for a model, as `tdlab solve` prints them.

use std::sync::Arc;

use nalgebra::DMatrix;
use serde::Serialize;

use super::Plan;
use super::advice::unresolved_fixed_point_note;
use super::results::PolicyTable;
use crate::exact::{Moments, optimal_policy};
use crate::experiment::ModelSetup;
use crate::import::Imported;
use crate::input::Result;
use crate::learn::evaluation::EvaluationTask;
use crate::linalg::Sparse;
use crate::theory::{C_CORRECTION, Curvature, MOST_WEIGHTS};

/// Row by row. `None` where it is too large.
type Matrix = Option<Vec<Vec<f64>>>;

/// As JSON, an answer that doubles cannot resolve is `null`.
#[derive(Serialize)]
pub(crate) struct Solution {
    notes: Vec<String>,
    gamma: f64,
    states: Vec<String>,
    value: Vec<f64>,
    second_moment: Vec<f64>,
    variance: Vec<f64>,
    stationary: Vec<f64>,
    weights: Option<Vec<f64>>,
    square_weights: Option<Vec<f64>>,
    mu: Option<f64>,
    return_mean: f64,
    return_variance: f64,
    optimal_policy: Option<PolicyTable>,
    optimal_value: Option<Vec<f64>>,
    matrices: SolutionMatrices,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct SolutionMatrices {
    p: Matrix,
    c: Matrix,
    #[serde(rename = "C_note")]
    c_note: &'static str,
    m: Matrix,
    #[serde(rename = "xi")]
    xi: Option<Vec<f64>>,
    sigma: Matrix,
}

impl Solution {
    /// An experiment's runs are checked too, though the answers are the model's own.
    pub(crate) fn new(imported: &Imported) -> Result<Self> {
        let document = &imported.document;
        let setup = match document.tree.get("runs") {
            Some(_) => Plan::new(document)?.setup,
            None => Arc::new(ModelSetup::read(document)?),
        };
        Ok(Self::of_task(
            &setup.task(),
            imported.summary(&setup.model.mdp),
        ))
    }

    fn of_task(task: &EvaluationTask, mut notes: Vec<String>) -> Self {
        let mdp = &task.model.mdp;
        let truth = &task.model.truth;
        notes.extend(task.model.unresolved_note());
        notes.extend(unresolved_fixed_point_note(task));
        let has_weights = task.has_resolved_fixed_point();
        let has_square_weights =
            has_weights && truth.variance.iter().all(|variance| !variance.is_nan());
        let (return_mean, return_variance) = truth.at(&mdp.start);
        let curvature = Curvature::new(task);
        let optimal = optimal_policy(mdp).ok();
        Self {
            notes,
            gamma: mdp.gamma,
            states: mdp.states.iter().cloned().collect(),
            value: truth.value.clone(),
            second_moment: truth.second_moment(),
            variance: truth.variance.clone(),
            stationary: task.distribution.clone(),
            weights: has_weights.then(|| task.fixed_point.clone()),
            square_weights: has_square_weights.then(|| task.square().fixed_point.clone()),
            mu: curvature.as_ref().map(|curvature| curvature.mu),
            return_mean,
            return_variance,
            optimal_policy: optimal.as_ref().map(|policy| PolicyTable::new(policy, mdp)),
            optimal_value: optimal
                .as_ref()
                .map(|policy| Moments::new(mdp, policy).value),
            matrices: SolutionMatrices::new(task, curvature.as_ref()),
        }
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a solution is plain data")
    }
}

impl SolutionMatrices {
    fn new(task: &EvaluationTask, curvature: Option<&Curvature>) -> Self {
        let rows = |matrix: &DMatrix<f64>| {
            matrix
                .row_iter()
                .map(|row| row.iter().copied().collect())
                .collect()
        };
        let by_state =
            |matrix: &Sparse| (matrix.height() <= MOST_WEIGHTS).then(|| rows(&matrix.to_dense()));
        let matrices = curvature.map(|curvature| &curvature.matrices);
        Self {
            p: by_state(&task.chain.p),
            c: by_state(&task.chain.c),
            c_note: C_CORRECTION,
            m: matrices.map(|matrices| rows(&matrices.m)),
            xi: matrices.map(|matrices| matrices.xi.clone()),
            sigma: matrices.map(|matrices| rows(&matrices.sigma)),
        }
    }
}
