//! What drawing needs to know of an experiment, apart from its results.

use serde::{Deserialize, Serialize};

use crate::draw::graph::Graph;
use crate::experiment::{Plan, Run, View};
use crate::learn::{Curve, Estimate, Goal};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scene {
    pub graph: Graph,
    /// The target policy, and its exact values and variances.
    pub truth: Estimate,
    pub goal: Goal,
    pub runs: Vec<Shown>,
    pub checkpoints: Vec<u64>,
    pub trials: usize,
    pub view: View,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown {
    pub label: String,
    pub curves: Vec<Curve>,
    /// By curve.
    pub floors: Vec<Option<f64>>,
    pub samples_per_step: u64,
    pub why_diverged: String,
}

impl Scene {
    pub fn new(plan: &Plan) -> Self {
        let (model, moments) = (&plan.model, plan.model.truth.clone());
        let shown = |Run { label, learner, .. }: &Run| Shown {
            label: label.clone(),
            curves: learner.curves().to_vec(),
            floors: learner.curves().iter().map(|&curve| learner.floor(curve)).collect(),
            samples_per_step: learner.cost().samples_per_step,
            why_diverged: learner.why_diverged(),
        };
        let policy = model.policy.chances().to_vec();
        Self {
            graph: Graph::new(model),
            truth: Estimate { weights: Vec::new(), value: moments.value, variance: moments.variance, policy },
            goal: plan.goal,
            runs: plan.runs.iter().map(shown).collect(),
            checkpoints: plan.checkpoints.to_vec(),
            trials: plan.trials,
            view: plan.view.clone(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.checkpoints[self.checkpoints.len() - 1]
    }

    /// Where a run's step lies on the convergence plot.
    pub fn x_of(&self, run: usize, step: u64) -> f64 {
        (step * if self.view.against_samples { self.runs[run].samples_per_step } else { 1 }) as f64
    }

    /// An actor's own values are exact already, so beside them the truth is that of the model's policy.
    pub fn truth_name(&self) -> &'static str {
        if self.goal == Goal::Evaluate { "Exact" } else { "The model's policy" }
    }
}
