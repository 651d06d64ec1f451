//! The mean-variance paper's Theorems 3.1 to 3.5 and 9.1, in their corrected forms.

use libm::{exp, log};
use serde_json::Value;

use super::constants::square;
use super::theorem::{Condition, Statistic, Theorem, TheoremChecks};
use super::{Curvature, Sizes};
use crate::learn::Curve;
use crate::learn::evaluation::{Average, EvaluationTask, Evaluator};
use crate::learn::rules::mv_td::MvTd;
use crate::linalg::{difference, norm};
use crate::text::short;

const LAST: [&str; 4] = [
    "3.1",
    "Last iterate",
    "E ‖w_{t+1} − w^*‖^2 ≤ 2 e^{−β μ t} ‖z_0‖^2 + \\frac{2 β σ^2}{μ}",
    "",
];
const TAIL: [&str; 4] = [
    "3.2",
    "Tail average",
    "E ‖w_{k+1:t} − w^*‖^2 ≤ \\frac{10 e^{−k β μ} ‖z_0‖^2}{β^2 μ^2 N^2} + \\frac{10 σ^2}{μ^2 N}",
    "Corrected: the paper prints β²μ for β²μ².",
];
const REGULARIZED: [&str; 4] = [
    "9.1",
    "Regularised, to its own point",
    "E ‖w_{k+1:t} − w_ζ‖^2 ≤ B = \\frac{10 e^{−k β a} ‖w_0 − w_ζ‖^2}{β^2 a^2 N^2} + \\frac{10 σ_ζ^2}{a^2 N}",
    "",
];
const DRIFT: [&str; 4] = [
    "3.3",
    "Regularised, to the fixed point",
    "E ‖w_{k+1:t} − w^*‖^2 ≤ 2 B + 2 ‖w_ζ − w^*‖^2",
    "Corrected: the printed drift term is too small.",
];
const PROJECTED: [&str; 4] = [
    "3.4",
    "Projected, with probability 1 − δ",
    "‖w_{k+1:t} − w^*‖ ≤ \\frac{2 τ (2 + \\sqrt{\\log(1/δ)})}{μ \\sqrt{N}} + \\frac{4 e^{−k β μ/2} ‖z_0‖}{β μ N}",
    "Corrected: the exponent is halved. The proof passes over the projection, but no violation is known.",
];
const BOTH: [&str; 4] = [
    "3.5",
    "Projected and regularised, with probability 1 − δ",
    "‖w_{k+1:t} − w_ζ‖ ≤ \\frac{2 τ_ζ (2 + \\sqrt{\\log(1/δ)})}{a \\sqrt{N}} + \\frac{4 e^{−k β a/2} ‖w_0 − w_ζ‖}{β a N}",
    "Corrected: the exponent is halved, and γ² stands for β² in τ. The proof passes over the projection, but no \
     violation is known.",
];

pub fn positive_mu(curvature: &Curvature, task: &EvaluationTask) -> Condition {
    let mu = if curvature.is_positive() {
        curvature.mu
    } else {
        curvature.mu.min(0.0)
    };
    let shown = if mu.abs() <= 1e-12 * curvature.matrices.m.norm() {
        0.0
    } else {
        mu
    };
    let condition = Condition::new(mu > 0.0, "μ > 0", &format!("μ = {}", short(shown)));
    Condition {
        remedy: if mu > 0.0 {
            None
        } else {
            curvature.scaling_remedy(task)
        },
        ..condition
    }
}

/// `path` is the run's, for remedies.
pub fn theorem_checks(
    evaluator: &Evaluator,
    rule: MvTd,
    curvature: &Curvature,
    delta: f64,
    path: &str,
) -> TheoremChecks {
    let (task, scorer, average) = (&*evaluator.task, &evaluator.scorer, evaluator.average);
    let (
        MvTd {
            step: beta,
            regularization: zeta,
            radius,
        },
        sizes,
        mu,
    ) = (rule, Sizes::new(task), curvature.mu);
    let (a, fixed_point) = (2.0 * mu + zeta, &scorer.fixed_point);
    let own_point = scorer.regularized.as_ref().unwrap_or(fixed_point);
    let (first_error, drift) = (
        norm(&difference(&evaluator.initial, own_point)),
        norm(&difference(own_point, fixed_point)),
    );
    let (noise, tau) = (
        sizes.noise(norm(own_point), zeta),
        sizes.noise(radius.unwrap_or(0.0), zeta).sqrt(),
    );
    let (largest_step, largest_regularized_step) =
        (mu / sizes.c(), zeta / sizes.regularized_c(zeta));

    let set = |met, need, found: &str, label, key, value: Value| {
        Condition::new(met, need, found).mended_by(label, path, key, value)
    };
    let step_within = |largest: f64, name: &str, is_theory: bool| {
        let found = format!("β = {} and {name} = {}", short(beta), short(largest));
        let value = if is_theory {
            "theory".into()
        } else {
            largest.into()
        };
        let condition = Condition::new(
            beta <= largest * (1.0 + 1e-12),
            &format!("β ≤ {name}"),
            &found,
        );
        condition.mended_by("Use the theorem's step", path, "step", value)
    };
    let (iid, on_policy) = (
        Condition::independent(task, path),
        Condition::on_policy(task, path),
    );
    let (constant, positive) = (
        Condition::constant_step(evaluator, path),
        positive_mu(curvature, task),
    );
    let small_step = step_within(largest_step, "μ/c", zeta == 0.0);
    let universal_step = step_within(largest_regularized_step, "ζ/č", true);
    let found = format!("a = {}", short(a));
    let positive_a = Condition {
        remedy: positive.remedy.clone(),
        ..Condition::new(a > 0.0, "a = 2μ + ζ > 0", &found)
    };
    let is_last = average == Average::None;
    let last = set(
        is_last,
        "the last iterate",
        "this run averages",
        "Use the last iterate",
        "average",
        Value::Null,
    );
    let averaged = set(
        !is_last,
        "an average",
        "this run has none",
        "Average the tail",
        "average",
        "tail".into(),
    );
    let found = format!("ζ = {}", short(zeta));
    let plain = set(
        zeta == 0.0,
        "no regularisation",
        &found,
        "Stop regularising",
        "regularization",
        Value::Null,
    );
    let regularized = set(
        zeta > 0.0,
        "ζ > 0",
        &found,
        "Regularise",
        "regularization",
        "theory".into(),
    );
    let free = set(
        radius.is_none(),
        "no projection",
        "this run projects",
        "Stop projecting",
        "radius",
        Value::Null,
    );
    let found = radius.map_or("this run does not project".into(), |radius| {
        format!(
            "H = {} and ‖ξ‖/μ = {}",
            short(radius),
            short(curvature.least_radius())
        )
    });
    let is_wide = radius.is_some_and(|radius| radius > curvature.least_radius());
    let ball = set(
        is_wide,
        "a radius H > ‖ξ‖/μ",
        &found,
        "Use the theorem's radius",
        "radius",
        "theory".into(),
    );

    let window = |t: u64| (average.skipped(t) as f64, (t - average.skipped(t)) as f64);
    let of_last = |t: u64| {
        2.0 * exp(-beta * mu * (t - 1) as f64) * square(first_error) + 2.0 * beta * noise / mu
    };
    let of_tail = |rate: f64, t: u64| {
        let (k, n) = window(t);
        10.0 * exp(-k * beta * rate) * square(first_error / (beta * rate * n))
            + 10.0 * noise / (rate * rate * n)
    };
    let of_quantile = |rate: f64, t: u64| {
        let (k, n) = window(t);
        let spread = 2.0 * tau * (2.0 + log(1.0 / delta).sqrt()) / (rate * n.sqrt());
        square(spread + 4.0 * exp(-k * beta * rate / 2.0) * first_error / (beta * rate * n))
    };
    let theorem = |words, measure, conditions: &[&Condition], value: &dyn Fn(u64) -> f64| {
        let conditions = [&[&iid, &on_policy, &constant], conditions].concat();
        Theorem::new(words, measure, &conditions, &evaluator.checkpoints, value)
    };
    let (to_fixed_point, to_own_point) = (Curve::SquaredError, Curve::RegularizedError);
    let of_regularized = [&regularized, &positive_a, &free, &averaged, &universal_step];
    let of_both = [
        &positive,
        &regularized,
        &ball,
        &averaged,
        &universal_step,
        &small_step,
    ];
    let theorems = vec![
        theorem(
            LAST,
            (to_fixed_point, Statistic::Mean),
            &[&positive, &plain, &free, &last, &small_step],
            &of_last,
        ),
        theorem(
            TAIL,
            (to_fixed_point, Statistic::Mean),
            &[&positive, &plain, &free, &averaged, &small_step],
            &|t| of_tail(mu, t),
        ),
        theorem(
            REGULARIZED,
            (to_own_point, Statistic::Mean),
            &of_regularized,
            &|t| of_tail(a, t),
        ),
        theorem(
            DRIFT,
            (to_fixed_point, Statistic::Mean),
            &of_regularized,
            &|t| 2.0 * of_tail(a, t) + 2.0 * square(drift),
        ),
        theorem(
            PROJECTED,
            (to_fixed_point, Statistic::Quantile),
            &[&positive, &plain, &ball, &averaged, &small_step],
            &|t| of_quantile(mu, t),
        ),
        theorem(BOTH, (to_own_point, Statistic::Quantile), &of_both, &|t| {
            of_quantile(a, t)
        }),
    ];

    let mut constants = vec![
        ("μ", "least eigenvalue of (M + Mᵀ)/2", mu),
        ("c", "of Theorem 3.1", sizes.c()),
    ];
    let mut assumptions = vec![positive.clone()];
    if positive.met {
        constants.extend([
            ("μ/c", "the largest step allowed", largest_step),
            ("‖ξ‖/μ", "the least radius", curvature.least_radius()),
        ]);
        assumptions.extend((zeta == 0.0).then_some(small_step));
        assumptions.extend(radius.map(|_| ball));
    }
    if zeta > 0.0 {
        constants.extend([
            (
                "ζ/č",
                "the largest regularised step",
                largest_regularized_step,
            ),
            ("‖w(ζ) − w*‖", "the bias of regularising", drift),
        ]);
        assumptions.extend([positive_a, universal_step]);
    }
    constants.extend(
        curvature
            .reward_threshold()
            .map(|scale| ("Scale", "of rewards, below which μ > 0", scale)),
    );
    constants.extend([
        ("σ²", "the bound on the noise", noise),
        ("‖z₀‖", "the first error", first_error),
    ]);
    constants.extend(radius.map(|_| ("τ", "the same bound within the radius", tau)));
    TheoremChecks {
        assumptions,
        constants,
        theorems,
    }
}
