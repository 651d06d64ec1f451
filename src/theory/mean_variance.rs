//! The mean-variance paper's Theorems 3.1 to 3.5 and 9.1, in their corrected forms.

use libm::{exp, log};

use super::constants::square;
use super::{
    Condition, Curvature, Fix, Paper, Sizes, Statement, Statistic, Theorem, TheoremChecks,
};
use crate::learn::Curve;
use crate::learn::evaluation::{Average, Evaluator, MvTdParameters};
use crate::linalg::{difference, norm};
use crate::text::short;

const LAST: Statement = Statement {
    paper: Paper::MeanVariance,
    number: "3.1",
    title: "Last iterate",
    formula: "E ‖w_{t+1} − w^*‖^2 ≤ 2 e^{−β μ t} ‖z_0‖^2 + \\frac{2 β σ^2}{μ}",
    remark: "",
    curve: Curve::SquaredError,
    statistic: Statistic::Mean,
    up_to_constant: false,
};
const TAIL: Statement = Statement {
    paper: Paper::MeanVariance,
    number: "3.2",
    title: "Tail average",
    formula: "E ‖w_{k+1:t} − w^*‖^2 ≤ \\frac{10 e^{−k β μ} ‖z_0‖^2}{β^2 μ^2 N^2} + \\frac{10 σ^2}{μ^2 N}",
    remark: "Corrected: the paper prints β²μ for β²μ².",
    curve: Curve::SquaredError,
    statistic: Statistic::Mean,
    up_to_constant: false,
};
const REGULARIZED: Statement = Statement {
    paper: Paper::MeanVariance,
    number: "9.1",
    title: "Regularised, to its own point",
    formula: "E ‖w_{k+1:t} − w_ζ‖^2 ≤ B = \\frac{10 e^{−k β a} ‖w_0 − w_ζ‖^2}{β^2 a^2 N^2} + \\frac{10 σ_ζ^2}{a^2 N}",
    remark: "",
    curve: Curve::RegularizedError,
    statistic: Statistic::Mean,
    up_to_constant: false,
};
const DRIFT: Statement = Statement {
    paper: Paper::MeanVariance,
    number: "3.3",
    title: "Regularised, to the fixed point",
    formula: "E ‖w_{k+1:t} − w^*‖^2 ≤ 2 B + 2 ‖w_ζ − w^*‖^2",
    remark: "Corrected: the printed drift term is too small.",
    curve: Curve::SquaredError,
    statistic: Statistic::Mean,
    up_to_constant: false,
};
const PROJECTED: Statement = Statement {
    paper: Paper::MeanVariance,
    number: "3.4",
    title: "Projected, with probability 1 − δ",
    formula: "‖w_{k+1:t} − w^*‖ ≤ \\frac{2 τ (2 + \\sqrt{\\log(1/δ)})}{μ \\sqrt{N}} + \\frac{4 e^{−k β μ/2} ‖z_0‖}{β μ N}",
    remark: "Corrected: the exponent is halved. The proof passes over the projection, but no violation is known.",
    curve: Curve::SquaredError,
    statistic: Statistic::Quantile,
    up_to_constant: false,
};
const BOTH: Statement = Statement {
    paper: Paper::MeanVariance,
    number: "3.5",
    title: "Projected and regularised, with probability 1 − δ",
    formula: "‖w_{k+1:t} − w_ζ‖ ≤ \\frac{2 τ_ζ (2 + \\sqrt{\\log(1/δ)})}{a \\sqrt{N}} + \\frac{4 e^{−k β a/2} ‖w_0 − w_ζ‖}{β a N}",
    remark: "Corrected: the exponent is halved, and γ² stands for β² in τ. The proof passes over the projection, but no \
     violation is known.",
    curve: Curve::RegularizedError,
    statistic: Statistic::Quantile,
    up_to_constant: false,
};

/// The theorem's own step must pass its check, despite rounding.
const STEP_TOLERANCE: f64 = 1.0 + 1e-12;

pub(crate) fn positive_mu(curvature: &Curvature) -> Condition {
    let condition = Condition::new(
        curvature.is_positive(),
        "μ > 0",
        &format!("μ = {}", short(curvature.shown_mu())),
    );
    if condition.met {
        condition
    } else {
        condition.fixed_by(curvature.safe_reward_factor().map(Fix::ScaleRewards))
    }
}

/// `delta` is the chance that a high-probability bound may fail.
pub(crate) fn check(
    evaluator: &Evaluator,
    parameters: MvTdParameters,
    curvature: &Curvature,
    delta: f64,
) -> TheoremChecks {
    let terms = Terms::new(evaluator, parameters, curvature, delta);
    let needs = Needs::new(evaluator, &terms, curvature);
    let mut checks = TheoremChecks {
        theorems: theorems(evaluator, &terms, &needs),
        ..TheoremChecks::default()
    };
    let is_regularized = terms.zeta > 0.0;

    checks.add_constant("μ", "least eigenvalue of (M + Mᵀ)/2", terms.mu);
    checks.add_constant("c", "of Theorem 3.1", terms.c);
    checks.assumptions.push(needs.positive_mu.clone());
    if needs.positive_mu.met {
        checks.add_constant("μ/c", "the largest step allowed", terms.mu / terms.c);
        checks.add_constant("‖ξ‖/μ", "the least radius", curvature.least_radius());
        if !is_regularized {
            checks.assumptions.push(needs.small_step);
        }
        if terms.radius.is_some() {
            checks.assumptions.push(needs.wide_ball);
        }
    }
    if is_regularized {
        checks.add_constant(
            "ζ/č",
            "the largest regularised step",
            terms.largest_regularized_step,
        );
        checks.add_constant("‖w(ζ) − w*‖", "the bias of regularising", terms.drift);
        checks
            .assumptions
            .extend([needs.positive_a, needs.regularized_step]);
    }
    if let Some(scale) = curvature.reward_threshold() {
        checks.add_constant("Scale", "of rewards, below which μ > 0", scale);
    }
    checks.add_constant("σ²", "the bound on the noise", terms.noise);
    checks.add_constant("‖z₀‖", "the first error", terms.first_error);
    if terms.radius.is_some() {
        checks.add_constant("τ", "the same bound within the radius", terms.tau);
    }
    checks
}

fn theorems(evaluator: &Evaluator, terms: &Terms, needs: &Needs) -> Vec<Theorem> {
    let common = [
        Condition::independent(&evaluator.task),
        Condition::on_policy(&evaluator.task),
        Condition::constant_step(evaluator),
    ];
    let theorem = |statement: Statement, own: &[&Condition], bound: &dyn Fn(u64) -> f64| {
        let conditions: Vec<&Condition> = common.iter().chain(own.iter().copied()).collect();
        Theorem::new(statement, &conditions, &evaluator.checkpoints, bound)
    };
    let Needs {
        positive_mu,
        positive_a,
        small_step,
        regularized_step,
        last_iterate,
        averaged,
        unregularized,
        regularized,
        unprojected,
        wide_ball,
    } = needs;
    let of_last = [
        positive_mu,
        unregularized,
        unprojected,
        last_iterate,
        small_step,
    ];
    let of_tail = [
        positive_mu,
        unregularized,
        unprojected,
        averaged,
        small_step,
    ];
    let of_regularized = [
        regularized,
        positive_a,
        unprojected,
        averaged,
        regularized_step,
    ];
    let of_projected = [positive_mu, unregularized, wide_ball, averaged, small_step];
    let of_both = [
        positive_mu,
        regularized,
        wide_ball,
        averaged,
        regularized_step,
        small_step,
    ];
    vec![
        theorem(LAST, &of_last, &|t| terms.last_iterate_bound(t)),
        theorem(TAIL, &of_tail, &|t| terms.average_bound(terms.mu, t)),
        theorem(REGULARIZED, &of_regularized, &|t| {
            terms.average_bound(terms.a, t)
        }),
        theorem(DRIFT, &of_regularized, &|t| {
            2.0 * terms.average_bound(terms.a, t) + 2.0 * square(terms.drift)
        }),
        theorem(PROJECTED, &of_projected, &|t| {
            terms.quantile_bound(terms.mu, t)
        }),
        theorem(BOTH, &of_both, &|t| terms.quantile_bound(terms.a, t)),
    ]
}

/// The quantities in the bounds, under the paper's names.
struct Terms {
    beta: f64,
    zeta: f64,
    radius: Option<f64>,
    delta: f64,
    average: Average,
    mu: f64,
    a: f64,
    c: f64,
    largest_regularized_step: f64,
    /// σ².
    noise: f64,
    tau: f64,
    /// ‖z₀‖, to the point where this run converges.
    first_error: f64,
    /// How far regularising moves that point.
    drift: f64,
}

impl Terms {
    fn new(
        evaluator: &Evaluator,
        parameters: MvTdParameters,
        curvature: &Curvature,
        delta: f64,
    ) -> Self {
        let MvTdParameters {
            step: beta,
            regularization: zeta,
            radius,
        } = parameters;
        let sizes = Sizes::new(&evaluator.task);
        let fixed_point = &evaluator.scorer.fixed_point;
        let own_point = evaluator.scorer.regularized.as_ref().unwrap_or(fixed_point);
        Self {
            beta,
            zeta,
            radius,
            delta,
            average: evaluator.average,
            mu: curvature.mu,
            a: 2.0 * curvature.mu + zeta,
            c: sizes.c(),
            largest_regularized_step: sizes.largest_regularized_step(zeta),
            noise: sizes.noise(norm(own_point), zeta),
            tau: sizes.noise(radius.unwrap_or(0.0), zeta).sqrt(),
            first_error: norm(&difference(&evaluator.initial, own_point)),
            drift: norm(&difference(own_point, fixed_point)),
        }
    }

    /// k and N: how many iterates the average at step `t` leaves out, and how many it has.
    fn window(&self, t: u64) -> (f64, f64) {
        let skipped = self.average.skipped(t);
        (skipped as f64, (t - skipped) as f64)
    }

    fn last_iterate_bound(&self, t: u64) -> f64 {
        let bias = 2.0 * exp(-self.beta * self.mu * (t - 1) as f64) * square(self.first_error);
        bias + 2.0 * self.beta * self.noise / self.mu
    }

    /// `rate` is μ, or a where the run is regularised.
    fn average_bound(&self, rate: f64, t: u64) -> f64 {
        let (k, n) = self.window(t);
        let bias =
            10.0 * exp(-k * self.beta * rate) * square(self.first_error / (self.beta * rate * n));
        bias + 10.0 * self.noise / (rate * rate * n)
    }

    /// Squared, as the curve that it bounds is.
    fn quantile_bound(&self, rate: f64, t: u64) -> f64 {
        let (k, n) = self.window(t);
        let spread = 2.0 * self.tau * (2.0 + log(1.0 / self.delta).sqrt()) / (rate * n.sqrt());
        let bias =
            4.0 * exp(-k * self.beta * rate / 2.0) * self.first_error / (self.beta * rate * n);
        square(spread + bias)
    }
}

/// The conditions that some of the theorems have.
struct Needs {
    positive_mu: Condition,
    positive_a: Condition,
    small_step: Condition,
    regularized_step: Condition,
    last_iterate: Condition,
    averaged: Condition,
    unregularized: Condition,
    regularized: Condition,
    unprojected: Condition,
    wide_ball: Condition,
}

impl Needs {
    fn new(evaluator: &Evaluator, terms: &Terms, curvature: &Curvature) -> Self {
        let positive_mu = positive_mu(curvature);
        let is_last = evaluator.average == Average::None;
        let is_regularized = terms.zeta > 0.0;
        let zeta = format!("ζ = {}", short(terms.zeta));
        let largest_step = terms.mu / terms.c;
        let step_fix = if is_regularized {
            Fix::UseStep(largest_step)
        } else {
            Fix::UseTheoremStep
        };
        Self {
            positive_a: Condition::new(
                terms.a > 0.0,
                "a = 2μ + ζ > 0",
                &format!("a = {}", short(terms.a)),
            )
            .fixed_by(positive_mu.fix),
            positive_mu,
            small_step: step_within(terms.beta, largest_step, "μ/c").fixed_by(step_fix),
            regularized_step: step_within(terms.beta, terms.largest_regularized_step, "ζ/č")
                .fixed_by(Fix::UseTheoremStep),
            last_iterate: Condition::new(is_last, "the last iterate", "this run averages")
                .fixed_by(Fix::UseLastIterate),
            averaged: Condition::new(!is_last, "an average", "this run has none")
                .fixed_by(Fix::AverageTail),
            unregularized: Condition::new(!is_regularized, "no regularisation", &zeta)
                .fixed_by(Fix::StopRegularizing),
            regularized: Condition::new(is_regularized, "ζ > 0", &zeta).fixed_by(Fix::Regularize),
            unprojected: Condition::new(
                terms.radius.is_none(),
                "no projection",
                "this run projects",
            )
            .fixed_by(Fix::StopProjecting),
            wide_ball: wide_ball(terms.radius, curvature.least_radius()),
        }
    }
}

fn step_within(beta: f64, largest: f64, name: &str) -> Condition {
    let found = format!("β = {} and {name} = {}", short(beta), short(largest));
    Condition::new(
        beta <= largest * STEP_TOLERANCE,
        &format!("β ≤ {name}"),
        &found,
    )
}

fn wide_ball(radius: Option<f64>, least: f64) -> Condition {
    let found = match radius {
        Some(radius) => format!("H = {} and ‖ξ‖/μ = {}", short(radius), short(least)),
        None => "this run does not project".into(),
    };
    let is_wide = radius.is_some_and(|radius| radius > least);
    Condition::new(is_wide, "a radius H > ‖ξ‖/μ", &found).fixed_by(Fix::UseTheoremRadius)
}
