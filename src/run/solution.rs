//! The exact answers for a model, as `tdlab solve` prints them.

use std::sync::Arc;

use nalgebra::DMatrix;
use serde_json::{Value, json};

use super::Plan;
use super::advice::unresolved_fixed_point_note;
use super::plan::read_model;
use crate::exact::{Moments, optimal_policy};
use crate::import::Imported;
use crate::input::Result;
use crate::learn::evaluation::EvaluationTask;
use crate::linalg::Sparse;
use crate::theory::{C_CORRECTION, Curvature, MOST_WEIGHTS};

/// An experiment's runs are checked too, though the answers are the model's own.
pub fn solution(imported: &Imported) -> Result<Value> {
    let document = &imported.document;
    let model = match document.tree.get("runs") {
        Some(_) => Plan::new(document)?.model,
        None => Arc::new(read_model(document)?),
    };
    let (task, mdp) = (EvaluationTask::of_model(&model), &model.mdp);
    let ((mean, variance), curvature) = (model.truth.at(&mdp.start), Curvature::new(&task));
    let rows = |matrix: &DMatrix<f64>| {
        matrix
            .transpose()
            .as_slice()
            .chunks(matrix.ncols())
            .map(Value::from)
            .collect::<Value>()
    };
    let by_state =
        |matrix: &Sparse| (matrix.height() <= MOST_WEIGHTS).then(|| rows(&matrix.to_dense()));
    let matrices = curvature.as_ref().map(|curvature| &curvature.matrices);
    let optimal = optimal_policy(mdp).ok();
    let mut notes = imported.summary(mdp);
    notes.extend(model.unresolved_note());
    notes.extend(unresolved_fixed_point_note(&task));
    let has_weights = task.has_resolved_fixed_point();
    let has_square_weights = has_weights
        && model
            .truth
            .variance
            .iter()
            .all(|variance| !variance.is_nan());
    Ok(json!({
        "notes": notes,
        "gamma": mdp.gamma,
        "states": mdp.states.iter().collect::<Vec<_>>(),
        "value": model.truth.value,
        "second_moment": model.truth.second_moment(),
        "variance": model.truth.variance,
        "stationary": task.distribution,
        "weights": has_weights.then_some(&task.fixed_point),
        "square_weights": has_square_weights.then(|| &task.square().fixed_point),
        "mu": curvature.as_ref().map(|curvature| curvature.mu),
        "return_mean": mean,
        "return_variance": variance,
        "optimal_policy": optimal.as_ref().map(|policy| policy.to_table(mdp)),
        "optimal_value": optimal.as_ref().map(|policy| Moments::new(mdp, policy).value),
        "matrices": {
            "P": by_state(&model.chain.p),
            "C": by_state(&model.chain.c),
            "C_note": C_CORRECTION,
            "M": matrices.map(|matrices| rows(&matrices.m)),
            "xi": matrices.map(|matrices| &matrices.xi),
            "Sigma": matrices.map(|matrices| rows(&matrices.sigma)),
        },
    }))
}
