//! What both papers have to say of a learner, as far as that can be worked out quickly.

use super::{
    Condition, Curvature, MOST_WEIGHTS, TheoremChecks, actor_critic, mean_variance,
    policy_evaluation,
};
use crate::learn::Learner;
use crate::learn::evaluation::{EvaluationTask, Evaluator, Published};

/// Products of the feature tables with this many multiplications take about a tenth of a second.
const MOST_MULTIPLICATIONS: f64 = 1e7;

fn is_affordable(task: &EvaluationTask) -> bool {
    [&task.features, &task.square_features]
        .iter()
        .all(|features| {
            let per_state = features.table.nonzeros() as f64 / features.table.height() as f64;
            per_state * (task.chain.p.nonzeros() + features.table.nonzeros()) as f64
                <= MOST_MULTIPLICATIONS
        })
}

/// μ and its matrices, where they are not too costly.
pub(crate) fn curvature(task: &EvaluationTask) -> Option<Curvature> {
    let weights = task.features.width() + task.square_features.width();
    if weights <= MOST_WEIGHTS && is_affordable(task) {
        Curvature::new(task)
    } else {
        None
    }
}

/// `delta` is the chance that a bound may fail, and `epsilon` the accuracy for which sample sizes are given.
pub(crate) fn check_theorems(
    learner: &dyn Learner,
    checkpoints: &[u64],
    delta: f64,
    epsilon: f64,
) -> TheoremChecks {
    let mut checks = TheoremChecks::default();
    if let Some(evaluator) = learner.evaluation() {
        checks.append(check_evaluator(evaluator, delta, epsilon));
    }
    if let Some(recipe) = learner.recipe() {
        checks.append(actor_critic::check(
            recipe,
            curvature(learner.task()).as_ref(),
            checkpoints,
        ));
    }
    checks
}

fn check_evaluator(evaluator: &Evaluator, delta: f64, epsilon: f64) -> TheoremChecks {
    let task = &evaluator.task;
    let assumptions = vec![
        Condition::independent(task),
        Condition::on_policy(task),
        Condition::every_state_visited(task),
    ];
    let mut checks = TheoremChecks {
        assumptions,
        ..TheoremChecks::default()
    };
    if let Some(Published::MvTd(parameters)) = evaluator.description.published
        && let Some(curvature) = curvature(task)
    {
        checks.append(mean_variance::check(
            evaluator, parameters, &curvature, delta,
        ));
    }
    if is_affordable(task) {
        checks.append(policy_evaluation::check(evaluator, delta, epsilon));
    }
    checks
}
