//! The constants of the mean-variance paper, under its own names.

use super::matrices::{MOST_FOR_MU, Matrices};
use crate::input::{Edit, Field, Remedy, Result};
use crate::learn::evaluation::EvaluationTask;
use crate::linalg::norm;
use crate::text::{lowered, round_to, short};

/// The largest reward and features, from which most constants follow.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub gamma: f64,
    /// R_max.
    pub reward: f64,
    /// The largest ‖φv‖ and ‖φu‖.
    pub features: [f64; 2],
}

impl Sizes {
    pub fn new(task: &EvaluationTask) -> Self {
        let (mdp, features) = (&task.model.mdp, [&task.features, &task.square_features]);
        Self {
            gamma: mdp.gamma,
            reward: mdp.largest_reward(),
            features: features.map(|table| table.largest_norm()),
        }
    }

    /// γ, R_max, and the squares of the largest ‖φv‖ and ‖φu‖.
    fn parts(&self) -> [f64; 4] {
        [
            self.gamma,
            self.reward,
            square(self.features[0]),
            square(self.features[1]),
        ]
    }

    /// c of Theorem 3.1.
    pub fn c(&self) -> f64 {
        let [gamma, r, v, u] = self.parts();
        (4.0 * v * v + 4.0 * square(gamma * r) * u * v).max(4.0 * u * u)
            + 2.0 * gamma * r * (v * u + u * u)
    }

    /// The paper's bound on ‖M_t‖².
    fn update_bound(&self) -> f64 {
        let [gamma, r, v, u] = self.parts();
        square(v * (1.0 + gamma))
            + square(u * (1.0 + gamma * gamma))
            + 4.0 * square(gamma * r) * v * u
    }

    /// č of Theorem 9.1.
    pub fn regularized_c(&self, zeta: f64) -> f64 {
        zeta * zeta + 2.0 * zeta * self.update_bound().sqrt() + self.c()
    }

    /// σ² at `size` = ‖w̄‖, and τ² at `size` = H. With ζ > 0 they are σ̌² and τ̌².
    pub fn noise(&self, size: f64, zeta: f64) -> f64 {
        let [_, r, v, u] = self.parts();
        let of_weights = if zeta > 0.0 {
            4.0 * (zeta * zeta + self.update_bound())
        } else {
            2.0 * self.update_bound()
        };
        2.0 * r * r * (v + r * r * u) + of_weights * size * size
    }
}

pub(super) fn square(x: f64) -> f64 {
    x * x
}

/// μ = λ_min((M + Mᵀ)/2), on which the paper's step sizes and bounds rest.
pub struct Curvature {
    pub mu: f64,
    pub matrices: Matrices,
}

impl Curvature {
    /// `None` where there are too many weights.
    pub fn new(task: &EvaluationTask) -> Option<Self> {
        let matrices = Matrices::new(task)?;
        Some(Self {
            mu: matrices.symmetric_part().symmetric_eigenvalues().min(),
            matrices,
        })
    }

    pub fn is_positive(&self) -> bool {
        self.mu > 1e-12 * self.matrices.m.norm()
    }

    /// ‖ξ‖/μ, which Assumption 6 asks the projection radius to exceed.
    pub fn least_radius(&self) -> f64 {
        norm(&self.matrices.xi) / self.mu
    }

    /// μ is positive exactly when rewards are scaled by less than this. `None` if no scale would do.
    pub fn reward_threshold(&self) -> Option<f64> {
        let (symmetric, m) = (self.matrices.symmetric_part(), &self.matrices.m);
        let (dv, du) = (
            self.matrices.sigma.nrows(),
            m.nrows() - self.matrices.sigma.nrows(),
        );
        // Cholesky factors stand in for the blocks' square roots: the norm comes out the same.
        let factor = |first, size| {
            let block = symmetric.view((first, first), (size, size)).into_owned();
            let regular = block.symmetric_eigenvalues().min() > 1e-9 * block.norm();
            block
                .cholesky()
                .filter(|_| regular)
                .map(|cholesky| cholesky.l())
        };
        let half = factor(dv, du)?.solve_lower_triangular(&m.view((dv, 0), (du, dv)))?;
        let whole = factor(0, dv)?.solve_lower_triangular(&half.transpose())?;
        Some(2.0 / whole.tr_mul(&whole).symmetric_eigenvalues().max().sqrt())
    }

    /// Scaling rewards to half the threshold, which leaves μ clear of zero.
    pub fn scaling_remedy(&self, task: &EvaluationTask) -> Option<Remedy> {
        let factor = round_to(
            self.reward_threshold()
                .filter(|threshold| threshold.is_finite())?
                / 2.0,
            2,
        );
        let edit = Edit::set(
            "/model/reward_scale",
            round_to(factor * task.model.reward_scale, 4),
        );
        Some(Remedy::new(
            format!("Scale rewards by {}", short(factor)),
            [edit],
        ))
    }

    /// For a `"theory"` setting at `field` that needs μ > 0.
    pub fn require_positive<'a>(
        known: Option<&'a Self>,
        task: &EvaluationTask,
        field: &Field,
        run: &str,
    ) -> Result<&'a Self> {
        let reason = match known {
            Some(curvature) if curvature.is_positive() => return Ok(curvature),
            Some(curvature) => {
                format!("needs μ > 0, but here μ = {}", short(curvature.mu.min(0.0)))
            }
            None => format!("needs μ, which is not computed for more than {MOST_FOR_MU} weights"),
        };
        let mut remedies: Vec<Remedy> = known
            .and_then(|known| known.scaling_remedy(task))
            .into_iter()
            .collect();
        let mut ways: Vec<String> = remedies
            .iter()
            .map(|remedy| lowered(&remedy.label) + " (reward_scale)")
            .collect();
        if field.path.ends_with("/step") {
            let edits = [Edit::set(format!("{run}/regularization"), "theory")];
            remedies.push(Remedy::new("Regularise", edits));
            ways.push("regularise (\"regularization\": \"theory\")".into());
        }
        ways.push("give a number".into());
        Err(field
            .error(format!("\"theory\" {reason}; {}", ways.join(", or ")))
            .with_remedies(remedies))
    }
}
