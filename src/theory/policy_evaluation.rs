//! The policy-evaluation paper's Theorems 1 to 3. Their constants are unspecified, and are set to 1 here.

use libm::{log, pow};

use super::constants::square;
use super::{Condition, MOST_WEIGHTS, Paper, Statement, Statistic, Theorem, TheoremChecks};
use crate::learn::Curve;
use crate::learn::evaluation::{Average, Evaluator, Published};
use crate::linalg::{extent, norm};
use crate::text::short;

const RATE: Statement = Statement {
    paper: Paper::PolicyEvaluation,
    number: "1",
    title: "Averaged TD",
    formula: "‖θ_{1:T} − θ^*‖_Σ ≲ \\sqrt{\\frac{L \\log(d/δ)}{T}} \\frac{‖θ^*‖_Σ + 1}{1 − γ} + O(1/T)",
    remark: "The curve includes the O(1/T) terms of (16).",
    curve: Curve::Error,
    statistic: Statistic::Quantile,
    up_to_constant: true,
};
const LOWER: Statement = Statement {
    paper: Paper::PolicyEvaluation,
    number: "2",
    title: "Lower bound for any method",
    formula: "‖θ − θ^*‖_Σ ≳ \\sqrt{\\frac{L (1 + ‖θ^*‖_Σ^2)}{(1 − γ) T}}",
    remark: "It holds for the hardest model with these constants, which need not be this one.",
    curve: Curve::Error,
    statistic: Statistic::Quantile,
    up_to_constant: true,
};
const LEVEL: Statement = Statement {
    paper: Paper::PolicyEvaluation,
    number: "3",
    title: "TDC",
    formula: "‖θ_T − θ^*‖_Σ ≲ \\frac{ρ_{\\max}^2 ‖Σ‖}{λ_1} \\sqrt{\\frac{β}{λ_2} \\log \\frac{2 d T}{δ}} (‖θ^*‖_Σ + 2)",
    remark: "",
    curve: Curve::Error,
    statistic: Statistic::Quantile,
    up_to_constant: true,
};

/// Unit features must pass their check, despite rounding.
const UNIT_NORM: f64 = 1.0 + 1e-12;
/// λ₁ counts as positive only above this share of ‖Σ‖.
const POSITIVE_LAMBDA: f64 = 1e-14;
/// α/β is as in (35) if it is within this share of it.
const RATIO_TOLERANCE: f64 = 0.01;
const SAMPLE_SIZE: &str = "samples for accuracy ε, up to a constant";

/// `delta` is the chance that a bound may fail, and `epsilon` the accuracy for which sample sizes are given.
pub(crate) fn check(evaluator: &Evaluator, delta: f64, epsilon: f64) -> TheoremChecks {
    let terms = Terms::new(evaluator, delta, epsilon);
    let mut checks = TheoremChecks {
        assumptions: vec![terms.invertible()],
        ..TheoremChecks::default()
    };
    checks.add_constant("λ₂", "least eigenvalue of Σ", terms.lambda_2);
    checks.add_constant("ρ max", "the largest ρ", terms.rho);
    checks.add_constant("‖θ*‖", "in the Σ norm", terms.size);
    if terms.invertible().met {
        checks.add_constant("κ", "Σ's condition number", terms.kappa());
        checks.add_constant("L", "max φᵀΣ⁻¹φ", terms.leverage);
        if let Some(lambda_1) = terms.lambda_1 {
            checks.add_constant("λ₁", "least eigenvalue of AᵀΣ⁻¹A", lambda_1);
        }
    }
    match (evaluator.description.published, terms.lambda_1) {
        (Some(Published::Td { step }), _) => {
            let rate = terms.averaged_td(step);
            if rate.obstacle.is_none() {
                checks.add_constant("T (18)", SAMPLE_SIZE, terms.td_samples());
            }
            checks.theorems = vec![rate, terms.lower_bound()];
        }
        (Some(Published::Tdc { alpha, beta }), Some(lambda_1)) => {
            let level = terms.tdc(alpha, beta, lambda_1);
            if level.obstacle.is_none() {
                checks.add_constant("T (38)", SAMPLE_SIZE, terms.tdc_samples(lambda_1));
            }
            checks.theorems = vec![level];
        }
        _ => {}
    }
    checks
}

/// The quantities in the theorems, under the paper's names.
struct Terms<'a> {
    evaluator: &'a Evaluator,
    delta: f64,
    epsilon: f64,
    /// The number of features.
    d: f64,
    /// T.
    steps: f64,
    /// 1 − γ.
    gap: f64,
    /// The largest ρ.
    rho: f64,
    /// Σ's least eigenvalue, and its greatest.
    lambda_2: f64,
    sigma_norm: f64,
    /// λ_min(AᵀΣ⁻¹A), where it is not too costly.
    lambda_1: Option<f64>,
    /// L = max φᵀΣ⁻¹φ.
    leverage: f64,
    /// ‖θ*‖_Σ.
    size: f64,
}

impl<'a> Terms<'a> {
    fn new(evaluator: &'a Evaluator, delta: f64, epsilon: f64) -> Self {
        let task = &evaluator.task;
        let basis = &task.equation.basis;
        let (shortest, longest) = extent(basis.lengths.iter().copied()).unwrap_or_default();
        let whitened = task.features.table.times(&basis.whitening().transposed());
        let leverages = whitened
            .rows()
            .map(|row| row.iter().map(|&(_, x)| square(x)).sum());
        let lambda_1 = (task.features.width() <= MOST_WEIGHTS).then(|| {
            let matrix = task.equation.whitened_matrix();
            matrix
                .transposed()
                .times(&matrix)
                .to_dense()
                .symmetric_eigenvalues()
                .min()
                .max(0.0)
        });
        Self {
            evaluator,
            delta,
            epsilon,
            d: task.features.width() as f64,
            steps: evaluator.checkpoints[evaluator.checkpoints.len() - 1] as f64,
            gap: 1.0 - task.chain.gamma,
            rho: task.largest_rho(),
            lambda_2: if basis.is_full() {
                square(shortest)
            } else {
                0.0
            },
            sigma_norm: square(longest),
            lambda_1,
            leverage: leverages.fold(0.0, f64::max),
            size: norm(&basis.root().apply(&task.fixed_point)),
        }
    }

    fn kappa(&self) -> f64 {
        self.sigma_norm / self.lambda_2
    }

    fn invertible(&self) -> Condition {
        Condition::new(
            self.lambda_2 > 0.0,
            "an invertible Σ",
            &format!("its least eigenvalue is {}", short(self.lambda_2)),
        )
    }

    fn gamma_is(&self, need: &str, met: bool) -> Condition {
        Condition::new(met, need, &format!("γ = {}", short(1.0 - self.gap)))
    }

    /// What Theorems 1 and 2 cannot be drawn without.
    fn td_needs(&self) -> [Condition; 4] {
        let task = &self.evaluator.task;
        [
            self.invertible(),
            self.gamma_is("γ < 1", self.gap > 0.0),
            Condition::on_policy(task),
            Condition::independent(task),
        ]
    }

    /// What the paper assumes throughout.
    fn standing_assumptions(&self) -> [Condition; 4] {
        let task = &self.evaluator.task;
        let (least, most) =
            extent(task.samples.iter().map(|sample| sample.reward)).unwrap_or_default();
        let rewards = format!("they lie from {} to {}", short(least), short(most));
        [
            Condition::constant_step(self.evaluator),
            Condition::at_most("‖θ₀‖ = 0", norm(&self.evaluator.initial), 0.0),
            Condition::at_most("‖φ‖ ≤ 1", task.features.largest_norm(), UNIT_NORM),
            Condition::new(least >= 0.0 && most <= 1.0, "rewards from 0 to 1", &rewards),
        ]
    }

    fn guide(
        &self,
        statement: Statement,
        needs: &[Condition],
        caveats: Vec<Condition>,
        value: impl Fn(f64) -> f64,
    ) -> Theorem {
        let needs: Vec<&Condition> = needs.iter().collect();
        Theorem {
            caveats,
            ..Theorem::new(statement, &needs, &self.evaluator.checkpoints, |step| {
                value(step as f64)
            })
        }
    }

    /// Theorem 1, for the step size `eta`.
    fn averaged_td(&self, eta: f64) -> Theorem {
        let Self {
            d,
            steps,
            gap,
            size,
            delta,
            lambda_2,
            leverage,
            ..
        } = *self;
        let kappa = self.kappa();
        let logarithm = log(kappa * d * steps * (size + 1.0) / (gap * delta));
        let burn_in = kappa * square((size + 1.0) * logarithm) / (eta * gap * lambda_2);
        let mut caveats = vec![
            Condition::new(
                self.evaluator.average == Average::All,
                "the average of all iterates",
                "this run reports another",
            ),
            Condition::at_most(
                "η < (1 − γ)/(κ log Td/δ)",
                eta,
                gap / (kappa * log(steps * d / delta)),
            ),
            Condition::at_most("a burn-in shorter than T", burn_in, steps),
        ];
        caveats.extend(self.standing_assumptions());
        self.guide(RATE, &self.td_needs(), caveats, |t| {
            let leading = (leverage * log(d / delta) / t).sqrt() * (size + 1.0) / gap;
            let late_noise =
                (size + 1.0) * (kappa * log(d * t / delta) / (eta * gap * gap * gap)).sqrt();
            let late_bias = size / (eta * gap);
            leading + (late_noise + late_bias) / (lambda_2 * t)
        })
    }

    /// Theorem 2.
    fn lower_bound(&self) -> Theorem {
        let Self {
            gap,
            size,
            leverage,
            ..
        } = *self;
        let caveats = vec![
            self.gamma_is("γ > ½", gap < 0.5),
            Condition::at_most("at least two features", 2.0, self.d),
        ];
        self.guide(LOWER, &self.td_needs(), caveats, |t| {
            (leverage * (1.0 + size * size) / (gap * t)).sqrt()
        })
    }

    /// Equation (18).
    fn td_samples(&self) -> f64 {
        let Self {
            d,
            gap,
            size,
            delta,
            epsilon,
            leverage,
            ..
        } = *self;
        leverage * (1.0 + size * size) * log(d / delta) / square(gap * epsilon)
    }

    /// Theorem 3.
    fn tdc(&self, alpha: f64, beta: f64, lambda_1: f64) -> Theorem {
        let Self {
            d,
            rho,
            size,
            delta,
            lambda_2,
            sigma_norm,
            ..
        } = *self;
        let solvable = Condition::new(
            lambda_1 > POSITIVE_LAMBDA * sigma_norm,
            "λ₁ > 0",
            &format!("λ₁ = {}", short(lambda_1)),
        );
        self.guide(
            LEVEL,
            &[self.invertible(), solvable],
            self.tdc_caveats(alpha, beta, lambda_1),
            |t| {
                rho * rho * sigma_norm / lambda_1
                    * (beta / lambda_2 * log(2.0 * d * t / delta)).sqrt()
                    * (size + 2.0)
            },
        )
    }

    fn tdc_caveats(&self, alpha: f64, beta: f64, lambda_1: f64) -> Vec<Condition> {
        let Self {
            evaluator,
            d,
            steps,
            rho,
            size,
            delta,
            lambda_2,
            sigma_norm,
            ..
        } = *self;
        let logarithm = log(2.0 * d * steps / delta);
        let largest_alpha = lambda_2 * lambda_2 / (lambda_1 * sigma_norm * logarithm);
        let ratio = lambda_1 * lambda_2 / (128.0 * rho * rho * (1.0 + rho / lambda_2));
        let burn_in = log(norm(&evaluator.task.fixed_point)) / (alpha * lambda_1)
            * log(self
                .kappa()
                .sqrt()
                .max(size * (alpha * lambda_1 / logarithm).sqrt()));
        let mut caveats = vec![
            Condition::independent(&evaluator.task),
            Condition::new(
                evaluator.average == Average::None,
                "the last iterate",
                "this run averages",
            ),
            Condition::at_most("α within (35)'s limit", alpha, largest_alpha),
            Condition {
                met: (alpha / beta / ratio - 1.0).abs() < RATIO_TOLERANCE,
                ..Condition::at_most("α/β as in (35)", alpha / beta, ratio)
            },
            Condition::at_most("a burn-in shorter than T", burn_in.max(0.0), steps),
        ];
        caveats.extend(self.standing_assumptions());
        caveats
    }

    /// Equation (38).
    fn tdc_samples(&self, lambda_1: f64) -> f64 {
        let Self {
            d,
            rho,
            size,
            delta,
            epsilon,
            lambda_2,
            sigma_norm,
            ..
        } = *self;
        // The logarithm is kept from going below 1, as it would for a θ* near zero.
        let logarithm = log(d * size / delta).max(1.0);
        pow(rho, 7.0) * square(sigma_norm / epsilon) * (1.0 + size * size) * logarithm
            / (pow(lambda_1, 4.0) * pow(lambda_2, 3.0))
    }
}
