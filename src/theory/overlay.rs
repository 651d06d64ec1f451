//! Everything that theory draws on an experiment's curves.

use serde::{Deserialize, Serialize};

use super::prediction::{Accuracy, Prediction};
use super::theorem::{Condition, Statistic, Theorem, TheoremChecks};
use super::{Curvature, MOST_WEIGHTS, mean_variance, policy_evaluation};
use crate::input::{Edit, Remedy};
use crate::learn::Curve;
use crate::learn::actor_critic::{ActorCritic, Recipe};
use crate::learn::evaluation::{EvaluationTask, Evaluator, Published};
use crate::run::{Frame, Plan};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Prediction,
    /// The averaged iterate's limiting curve.
    Limit,
    Bound,
    /// A theorem whose constant is unknown.
    Guide,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overlay {
    pub run: usize,
    pub curve: Curve,
    pub kind: Kind,
    /// Empty for a prediction.
    pub theorem: String,
    pub statistic: Statistic,
    /// By checkpoint.
    pub values: Vec<f64>,
}

impl Overlay {
    /// A limiting curve assumes that the step is stable, which trials that diverge disprove. `frames` are by run.
    pub fn stands(&self, frames: &[Vec<Frame>]) -> bool {
        self.kind != Kind::Limit
            || frames[self.run]
                .last()
                .is_none_or(|frame| frame.diverged == 0)
    }
}

pub fn overlays(plan: &Plan) -> Vec<Overlay> {
    let mut overlays = Vec::new();
    for run in (0..plan.runs.len()).filter(|_| plan.theory) {
        if let Some(Ok(prediction)) = plan.runs[run]
            .learner_as::<Evaluator>()
            .as_deref()
            .map(Prediction::new)
        {
            let kind = if prediction.accuracy == Accuracy::Exact {
                Kind::Prediction
            } else {
                Kind::Limit
            };
            for (curve, values) in prediction.curves() {
                let statistic = if curve.is_squared() {
                    Statistic::Mean
                } else {
                    Statistic::Rms
                };
                overlays.push(Overlay {
                    run,
                    curve,
                    kind,
                    theorem: String::new(),
                    statistic,
                    values,
                });
            }
        }
        for Theorem {
            number,
            curve,
            statistic,
            values,
            up_to_constant,
            ..
        } in theorem_checks(plan, run).theorems
        {
            let kind = if up_to_constant {
                Kind::Guide
            } else {
                Kind::Bound
            };
            overlays.extend((!values.is_empty()).then(|| Overlay {
                run,
                curve,
                kind,
                theorem: number.into(),
                statistic,
                values,
            }));
        }
    }
    overlays
}

/// Whether products of the feature tables take no more than about a tenth of a second.
pub fn is_affordable(task: &EvaluationTask) -> bool {
    [&task.features, &task.square_features]
        .iter()
        .all(|features| {
            let per_state = features.table.nonzeros() as f64 / features.table.height() as f64;
            per_state * (task.chain.p.nonzeros() + features.table.nonzeros()) as f64 <= 1e7
        })
}

/// μ and its matrices, where they are not too costly.
pub fn curvature(task: &EvaluationTask) -> Option<Curvature> {
    let weights = task.features.width() + task.square_features.width();
    (weights <= MOST_WEIGHTS && is_affordable(task)).then(|| Curvature::new(task))?
}

/// What both papers have to say of a run.
pub fn theorem_checks(plan: &Plan, run: usize) -> TheoremChecks {
    let path = format!("/runs/{run}");
    let Some(evaluator) = plan.runs[run].learner_as::<Evaluator>() else {
        return plan.runs[run]
            .learner_as()
            .map(|actor| of_actor(&actor, plan, &path))
            .unwrap_or_default();
    };
    let task = &*evaluator.task;
    let visited = task
        .model
        .mdp
        .live_states()
        .map(|state| task.distribution[state])
        .fold(1.0, f64::min);
    let found = format!("the least χ is {}", crate::text::short(visited));
    let assumptions = vec![
        Condition::independent(task, &path),
        Condition::on_policy(task, &path),
        Condition::new(visited > 0.0, "every state visited", &found),
    ];
    let mut all = TheoremChecks {
        assumptions,
        ..TheoremChecks::default()
    };
    let of_variance = match evaluator.description.published {
        Some(Published::MvTd(rule)) => curvature(task).map(|curvature| {
            mean_variance::theorem_checks(&evaluator, rule, &curvature, plan.delta, &path)
        }),
        _ => None,
    };
    let of_value = is_affordable(task).then(|| {
        policy_evaluation::theorem_checks(&evaluator, plan.delta, plan.view.epsilon, &path)
    });
    for more in of_variance.into_iter().chain(of_value) {
        all.assumptions.extend(more.assumptions);
        all.constants.extend(more.constants);
        all.theorems.extend(more.theorems);
    }
    all
}

fn of_actor(actor: &ActorCritic, plan: &Plan, path: &str) -> TheoremChecks {
    const RATE: [&str; 4] = [
        "4.3",
        "Algorithm 2",
        "E ‖∇L(θ_R)‖^2 = O(n^{−1/4})",
        "Corrected: a run takes 2n² samples, so accuracy ε costs O(ε⁻⁸) and not the stated O(ε⁻⁴). The theorem sets \
         the steps for one n, so it speaks of the curve's last point; sweep the iterations to see the rest.",
    ];
    let curvature = curvature(&actor.start);
    let found = match actor.recipe {
        Recipe { paper: false, .. } => "this run has the tuned one",
        Recipe {
            is_changed: true, ..
        } => "this run changes it",
        _ => "this run has it",
    };
    let lambda = plan
        .document
        .tree
        .pointer(path)
        .and_then(|run| run.get("lambda"));
    let published = serde_json::json!({ "algorithm": "actor-critic", "recipe": "paper", "lambda": lambda.unwrap_or(&0.into()) });
    let remedy = Some(Remedy::new("Use Algorithm 2", [Edit::set(path, published)]));
    let paper = Condition::new(
        actor.recipe.paper && !actor.recipe.is_changed,
        "the paper's recipe",
        found,
    );
    let mut assumptions = vec![Condition { remedy, ..paper }];
    assumptions.extend(
        curvature
            .as_ref()
            .map(|curvature| mean_variance::positive_mu(curvature, &actor.start)),
    );
    let measure = (Curve::AverageSquaredGradient, Statistic::Mean);
    let needs: Vec<&Condition> = assumptions.iter().collect();
    let theorem = Theorem::new(RATE, measure, &needs, &plan.checkpoints, &|n| {
        libm::pow(n as f64, -0.25)
    });
    let recipe = &actor.recipe;
    let mut constants = vec![
        ("m", "samples for each critic", recipe.batch as f64),
        ("β", "the critic's step", recipe.critic.step),
        ("p", "the perturbation", recipe.perturbation),
        ("α", "the actor's step", recipe.step),
    ];
    constants.extend(curvature.map(|curvature| ("μ", "under the first policy", curvature.mu)));
    TheoremChecks {
        theorems: vec![Theorem {
            up_to_constant: true,
            ..theorem
        }],
        assumptions,
        constants,
    }
}
