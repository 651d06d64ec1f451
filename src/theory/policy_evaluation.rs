//! The policy-evaluation paper's Theorems 1 to 3. Their constants are unspecified, and are set to 1 here.

use libm::{log, pow};

use super::constants::square;
use super::theorem::{Condition, Statistic, Theorem, TheoremChecks};
use super::{MOST_WEIGHTS, Sizes};
use crate::learn::Curve;
use crate::learn::evaluation::{Average, EvaluationTask, Evaluator, Published};
use crate::linalg::norm;
use crate::text::short;

const RATE: [&str; 4] = [
    "1",
    "Averaged TD",
    "‖θ_{1:T} − θ^*‖_Σ ≲ \\sqrt{\\frac{L \\log(d/δ)}{T}} \\frac{‖θ^*‖_Σ + 1}{1 − γ} + O(1/T)",
    "The curve includes the O(1/T) terms of (16).",
];
const LOWER: [&str; 4] = [
    "2",
    "Lower bound for any method",
    "‖θ − θ^*‖_Σ ≳ \\sqrt{\\frac{L (1 + ‖θ^*‖_Σ^2)}{(1 − γ) T}}",
    "It holds for the hardest model with these constants, which need not be this one.",
];
const LEVEL: [&str; 4] = [
    "3",
    "TDC",
    "‖θ_T − θ^*‖_Σ ≲ \\frac{ρ_{\\max}^2 ‖Σ‖}{λ_1} \\sqrt{\\frac{β}{λ_2} \\log \\frac{2 d T}{δ}} (‖θ^*‖_Σ + 2)",
    "",
];

/// Σ's eigenvalues and what follows from them.
struct Constants {
    least: f64,
    greatest: f64,
    /// max φᵀΣ⁻¹φ.
    leverage: f64,
    /// ‖θ*‖_Σ.
    size: f64,
    /// λ_min(AᵀΣ⁻¹A), where it is not too costly.
    lambda_1: Option<f64>,
}

impl Constants {
    fn new(task: &EvaluationTask) -> Self {
        let basis = &task.equation.basis;
        let whitened = task.features.table.times(&basis.whitening().transposed());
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
            least: if basis.is_full() {
                square(basis.lengths.iter().copied().fold(f64::MAX, f64::min))
            } else {
                0.0
            },
            greatest: square(basis.lengths.iter().copied().fold(0.0, f64::max)),
            leverage: whitened
                .rows()
                .map(|row| row.iter().map(|entry| square(entry.1)).sum())
                .fold(0.0, f64::max),
            size: norm(&basis.root().apply(&task.fixed_point)),
            lambda_1,
        }
    }
}

/// `epsilon` is the accuracy for which sample sizes are given.
pub fn theorem_checks(
    evaluator: &Evaluator,
    delta: f64,
    epsilon: f64,
    path: &str,
) -> TheoremChecks {
    let (task, checkpoints) = (&*evaluator.task, &evaluator.checkpoints[..]);
    let Constants {
        least,
        greatest,
        leverage,
        size,
        lambda_1,
    } = Constants::new(task);
    let (d, gap, rho) = (
        task.features.width() as f64,
        1.0 - task.chain.gamma,
        task.largest_rho(),
    );
    let (kappa, steps) = (greatest / least, checkpoints[checkpoints.len() - 1] as f64);

    let full = Condition::new(
        least > 0.0,
        "an invertible Σ",
        &format!("its least eigenvalue is {}", short(least)),
    );
    let discounted = Condition::new(gap > 0.0, "γ < 1", &format!("γ = {}", short(1.0 - gap)));
    let (iid, on_policy) = (
        Condition::independent(task, path),
        Condition::on_policy(task, path),
    );
    let below = |need: &str, value: f64, most: f64| {
        Condition::new(
            value <= most,
            need,
            &format!("{} against {}", short(value), short(most)),
        )
    };
    let rewards =
        crate::linalg::extent(task.samples.iter().map(|sample| sample.reward)).unwrap_or_default();
    let found = format!("they lie from {} to {}", short(rewards.0), short(rewards.1));
    let usual = [
        Condition::constant_step(evaluator, path),
        below("‖θ₀‖ = 0", norm(&evaluator.initial), 0.0),
        below("‖φ‖ ≤ 1", Sizes::new(task).features[0], 1.0 + 1e-12),
        Condition::new(
            rewards.0 >= 0.0 && rewards.1 <= 1.0,
            "rewards from 0 to 1",
            &found,
        ),
    ];
    let guide =
        |words, conditions: &[&Condition], caveats: Vec<Condition>, value: &dyn Fn(f64) -> f64| {
            let measure = (Curve::Error, Statistic::Quantile);
            let theorem = Theorem::new(words, measure, conditions, checkpoints, &|step| {
                value(step as f64)
            });
            Theorem {
                up_to_constant: true,
                caveats,
                ..theorem
            }
        };

    let mut constants = vec![
        ("λ₂", "least eigenvalue of Σ", least),
        ("ρ max", "the largest ρ", rho),
        ("‖θ*‖", "in the Σ norm", size),
    ];
    if full.met {
        constants.extend([
            ("κ", "Σ's condition number", kappa),
            ("L", "max φᵀΣ⁻¹φ", leverage),
        ]);
        constants.extend(lambda_1.map(|lambda_1| ("λ₁", "least eigenvalue of AᵀΣ⁻¹A", lambda_1)));
    }
    let mut theorems = Vec::new();
    match (evaluator.description.published, lambda_1) {
        (Some(Published::Td { step: eta }), _) => {
            let needs = [&full, &discounted, &on_policy, &iid];
            let burn_in = kappa
                * square((size + 1.0) * log(kappa * d * steps * (size + 1.0) / (gap * delta)))
                / (eta * gap * least);
            let caveats = [
                Condition::new(
                    evaluator.average == Average::All,
                    "the average of all iterates",
                    "this run reports another",
                ),
                below(
                    "η < (1 − γ)/(κ log Td/δ)",
                    eta,
                    gap / (kappa * log(steps * d / delta)),
                ),
                below("a burn-in shorter than T", burn_in, steps),
            ];
            let rate = |t: f64| {
                let late = (size + 1.0)
                    * (kappa * log(d * t / delta) / (eta * gap * gap * gap)).sqrt()
                    + size / (eta * gap);
                (leverage * log(d / delta) / t).sqrt() * (size + 1.0) / gap + late / (least * t)
            };
            theorems.push(guide(RATE, &needs, [&caveats[..], &usual].concat(), &rate));
            let caveats = vec![
                Condition {
                    met: gap < 0.5,
                    need: "γ > ½".into(),
                    ..discounted.clone()
                },
                below("at least two features", 2.0, d),
            ];
            theorems.push(guide(LOWER, &needs, caveats, &|t| {
                (leverage * (1.0 + size * size) / (gap * t)).sqrt()
            }));
            let samples = leverage * (1.0 + size * size) * log(d / delta) / square(gap * epsilon);
            constants.extend(theorems[0].obstacle.is_none().then_some((
                "T (18)",
                "samples for accuracy ε, up to a constant",
                samples,
            )));
        }
        (Some(Published::Tdc { alpha, beta }), Some(lambda_1)) => {
            let solvable = Condition::new(
                lambda_1 > 1e-14 * greatest,
                "λ₁ > 0",
                &format!("λ₁ = {}", short(lambda_1)),
            );
            let (logarithm, ratio) = (
                log(2.0 * d * steps / delta),
                lambda_1 * least / (128.0 * rho * rho * (1.0 + rho / least)),
            );
            let burn_in = log(norm(&task.fixed_point)) / (alpha * lambda_1)
                * log(kappa
                    .sqrt()
                    .max(size * (alpha * lambda_1 / logarithm).sqrt()));
            let caveats = [
                iid,
                Condition::new(
                    evaluator.average == Average::None,
                    "the last iterate",
                    "this run averages",
                ),
                below(
                    "α within (35)'s limit",
                    alpha,
                    least * least / (lambda_1 * greatest * logarithm),
                ),
                Condition {
                    met: (alpha / beta / ratio - 1.0).abs() < 0.01,
                    ..below("α/β as in (35)", alpha / beta, ratio)
                },
                below("a burn-in shorter than T", burn_in.max(0.0), steps),
            ];
            let level = |t: f64| {
                rho * rho * greatest / lambda_1
                    * (beta / least * log(2.0 * d * t / delta)).sqrt()
                    * (size + 2.0)
            };
            theorems.push(guide(
                LEVEL,
                &[&full, &solvable],
                [&caveats[..], &usual].concat(),
                &level,
            ));
            // The logarithm is kept from going below 1, as it would for a θ* near zero.
            let samples = pow(rho, 7.0)
                * square(greatest / epsilon)
                * (1.0 + size * size)
                * log(d * size / delta).max(1.0)
                / (pow(lambda_1, 4.0) * pow(least, 3.0));
            constants.extend(theorems[0].obstacle.is_none().then_some((
                "T (38)",
                "samples for accuracy ε, up to a constant",
                samples,
            )));
        }
        _ => {}
    }
    TheoremChecks {
        assumptions: vec![full],
        constants,
        theorems,
    }
}
