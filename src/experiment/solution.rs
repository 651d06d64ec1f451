//! The exact answers for a model, as `tdlab solve` prints them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::plan::read_model;
use super::{Document, Plan};
use crate::exact::optimal_policy;
use crate::input::Result;
use crate::learn::evaluation::Problem;
use crate::theory::Curvature;

/// An experiment's runs are checked too, though the answers are the model's own.
pub fn solution(document: &Document) -> Result<Value> {
    let model = match document.tree.get("runs") {
        Some(_) => Plan::new(document)?.model,
        None => Arc::new(read_model(document)?),
    };
    let (problem, mdp) = (Problem::of_model(&model), &model.mdp);
    let (mean, variance) = model.truth.at(&mdp.start);
    Ok(json!({
        "gamma": mdp.gamma,
        "states": mdp.states.iter().collect::<Vec<_>>(),
        "value": model.truth.value,
        "second_moment": model.truth.second_moment(),
        "variance": model.truth.variance,
        "stationary": problem.distribution,
        "weights": problem.fixed_point,
        "square_weights": problem.square().fixed_point,
        "mu": Curvature::new(&problem).map(|curvature| curvature.mu),
        "return_mean": mean,
        "return_variance": variance,
        "optimal_policy": optimal_policy(mdp).ok().map(|policy| policy.to_table(mdp)),
    }))
}
