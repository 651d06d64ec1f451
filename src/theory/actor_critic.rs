//! The mean-variance paper's Theorem 4.3, on its actor-critic.

use super::mean_variance::positive_mu;
use super::{Condition, Curvature, Fix, Paper, Statement, Statistic, Theorem, TheoremChecks};
use crate::learn::Curve;
use crate::learn::actor_critic::{Objective, Recipe};

const RATE: Statement = Statement {
    paper: Paper::MeanVariance,
    number: "4.3",
    title: "Algorithm 2",
    formula: "E ‖∇L(θ_R)‖^2 = O(n^{−1/4})",
    remark: "Corrected: a run takes 2n² samples, so accuracy ε costs O(ε⁻⁸) and not the stated O(ε⁻⁴). The theorem sets \
         the steps for one n, so it speaks of the curve's last point; sweep the iterations to see the rest.",
    curve: Curve::AverageSquaredGradient,
    statistic: Statistic::Mean,
    up_to_constant: true,
};

/// `curvature` is under the first policy.
pub(crate) fn check(
    recipe: &Recipe,
    curvature: Option<&Curvature>,
    checkpoints: &[u64],
) -> TheoremChecks {
    let mut checks = TheoremChecks {
        assumptions: vec![has_penalty(recipe.objective), is_algorithm_2(recipe)],
        ..TheoremChecks::default()
    };
    checks.add_constant("m", "samples for each critic", recipe.batch as f64);
    checks.add_constant("β", "the critic's step", recipe.critic.step);
    checks.add_constant("p", "the perturbation", recipe.perturbation);
    checks.add_constant("α", "the actor's step", recipe.step);
    if let Some(curvature) = curvature {
        checks.assumptions.push(positive_mu(curvature));
        checks.add_constant("μ", "under the first policy", curvature.mu);
    }
    let needs: Vec<&Condition> = checks.assumptions.iter().collect();
    checks.theorems = vec![Theorem::new(RATE, &needs, checkpoints, |n| {
        libm::pow(n as f64, -0.25)
    })];
    checks
}

/// It has no fix, since a penalty in place of a limit would be another problem.
fn has_penalty(objective: Objective) -> Condition {
    let (met, found) = match objective {
        Objective::Penalty(_) => (true, "this run has one"),
        Objective::Limit(_) => (false, "this run limits the variance, which makes λ adapt"),
    };
    Condition::new(met, "a fixed λ", found)
}

fn is_algorithm_2(recipe: &Recipe) -> Condition {
    let found = match (recipe.paper, recipe.is_changed) {
        (false, _) => "this run has the tuned one",
        (true, true) => "this run changes it",
        (true, false) => "this run has it",
    };
    Condition::new(
        recipe.paper && !recipe.is_changed,
        "the paper's recipe",
        found,
    )
    .fixed_by(Fix::UseAlgorithm2)
}
