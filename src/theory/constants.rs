//! The constants of the mean-variance paper, under its own names.

use super::matrices::Matrices;
use crate::learn::evaluation::{Average, EvaluationTask, MvTdParameters};
use crate::linalg::norm;
use crate::text::round_to;

/// μ counts as positive only above this share of ‖M‖.
const POSITIVE_MU: f64 = 1e-12;
/// A diagonal block counts as regular only with its least eigenvalue above this share of its norm.
const REGULAR_BLOCK: f64 = 1e-9;

/// The largest reward and features, from which most constants follow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    gamma: f64,
    /// R_max.
    r: f64,
    /// The squares of the largest ‖φv‖ and ‖φu‖.
    v: f64,
    u: f64,
}

impl Sizes {
    pub(crate) fn new(task: &EvaluationTask) -> Self {
        Self {
            gamma: task.model.mdp.gamma,
            r: task.model.mdp.largest_reward(),
            v: square(task.features.largest_norm()),
            u: square(task.square_features.largest_norm()),
        }
    }

    /// ζ/č, the largest step that Theorem 9.1 allows.
    pub(crate) fn largest_regularized_step(&self, zeta: f64) -> f64 {
        zeta / self.regularized_c(zeta)
    }

    /// c of Theorem 3.1.
    pub(crate) fn c(&self) -> f64 {
        let Self { gamma, r, v, u } = *self;
        (4.0 * v * v + 4.0 * square(gamma * r) * u * v).max(4.0 * u * u)
            + 2.0 * gamma * r * (v * u + u * u)
    }

    /// The paper's bound on ‖M_t‖².
    fn update_bound(&self) -> f64 {
        let Self { gamma, r, v, u } = *self;
        square(v * (1.0 + gamma))
            + square(u * (1.0 + gamma * gamma))
            + 4.0 * square(gamma * r) * v * u
    }

    /// č of Theorem 9.1.
    fn regularized_c(&self, zeta: f64) -> f64 {
        zeta * zeta + 2.0 * zeta * self.update_bound().sqrt() + self.c()
    }

    /// σ² at `size` = ‖w̄‖, and τ² at `size` = H. With ζ > 0 they are σ̌² and τ̌².
    pub(crate) fn noise(&self, size: f64, zeta: f64) -> f64 {
        let Self { r, v, u, .. } = *self;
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
pub(crate) struct Curvature {
    pub mu: f64,
    pub matrices: Matrices,
}

impl Curvature {
    /// `None` where there are too many weights.
    pub(crate) fn new(task: &EvaluationTask) -> Option<Self> {
        let matrices = Matrices::new(task)?;
        Some(Self {
            mu: matrices.symmetric_part().symmetric_eigenvalues().min(),
            matrices,
        })
    }

    pub(crate) fn is_positive(&self) -> bool {
        self.mu > POSITIVE_MU * self.matrices.m.norm()
    }

    /// μ, or 0 where it is only rounding.
    pub(crate) fn shown_mu(&self) -> f64 {
        if self.mu.abs() <= POSITIVE_MU * self.matrices.m.norm() {
            0.0
        } else {
            self.mu
        }
    }

    /// ‖ξ‖/μ, which Assumption 6 asks the projection radius to exceed.
    pub(crate) fn least_radius(&self) -> f64 {
        norm(&self.matrices.xi) / self.mu
    }

    /// μ is positive exactly when rewards are scaled by less than this. `None` if no scale would do.
    pub(crate) fn reward_threshold(&self) -> Option<f64> {
        let symmetric = self.matrices.symmetric_part();
        let m = &self.matrices.m;
        let dv = self.matrices.sigma.nrows();
        let du = m.nrows() - dv;
        // Cholesky factors stand in for the blocks' square roots: the norm comes out the same.
        let factor = |first, size| {
            let block = symmetric.view((first, first), (size, size)).into_owned();
            let regular = block.symmetric_eigenvalues().min() > REGULAR_BLOCK * block.norm();
            block
                .cholesky()
                .filter(|_| regular)
                .map(|cholesky| cholesky.l())
        };
        let half = factor(dv, du)?.solve_lower_triangular(&m.view((dv, 0), (du, dv)))?;
        let whole = factor(0, dv)?.solve_lower_triangular(&half.transpose())?;
        Some(2.0 / whole.tr_mul(&whole).symmetric_eigenvalues().max().sqrt())
    }

    /// Half that threshold, which leaves μ clear of zero.
    pub(crate) fn safe_reward_factor(&self) -> Option<f64> {
        let threshold = self
            .reward_threshold()
            .filter(|threshold| threshold.is_finite())?;
        Some(round_to(threshold / 2.0, 2))
    }
}

/// ζ = 1/√N, where N is the length of the tail after `steps` steps.
pub(crate) fn theorem_regularization(steps: u64) -> f64 {
    1.0 / ((steps - Average::Tail.skipped(steps)) as f64).sqrt()
}

/// The critic of Theorem 4.3. Where μ ≤ 0 that has no step size, and the paper's footnote suggests regularising.
pub(crate) fn theorem_critic(task: &EvaluationTask, batch: u64) -> MvTdParameters {
    let sizes = Sizes::new(task);
    if let Some(curvature) = Curvature::new(task).filter(Curvature::is_positive) {
        return MvTdParameters {
            step: curvature.mu / sizes.c(),
            regularization: 0.0,
            radius: None,
        };
    }
    let zeta = theorem_regularization(batch);
    MvTdParameters {
        step: sizes.largest_regularized_step(zeta),
        regularization: zeta,
        radius: None,
    }
}
