//! The matrices of the mean update, written out in full.

use nalgebra::DMatrix;

use crate::learn::evaluation::EvaluationTask;
use crate::linalg::Sparse;
use crate::mdp::Features;

/// Past this many weights, dense eigenvalues would take seconds.
pub(crate) const MOST_FOR_MU: usize = 512;

pub(crate) const C_CORRECTION: &str = "C(s, s′) = E[r·1{s′}]. Equation (6) of the mean-variance paper prints R·P in its place, \
    which differs once the reward and the next state both depend on the action.";

pub(crate) struct Matrices {
    /// Lower block triangular. Its upper block is the policy-evaluation paper's A.
    pub m: DMatrix<f64>,
    /// Its upper part is that paper's b.
    pub xi: Vec<f64>,
    /// Σ = Φvᵀ D Φv.
    pub sigma: DMatrix<f64>,
}

impl Matrices {
    /// `None` where there are too many weights.
    pub(crate) fn new(task: &EvaluationTask) -> Option<Self> {
        let chain = &task.chain;
        let gamma = chain.gamma;
        let of_value = &*task.features;
        let of_square = &*task.square_features;
        let dv = of_value.width();
        let du = of_square.width();
        if dv + du > MOST_FOR_MU {
            return None;
        }
        let weighted = |features: &Features| {
            features
                .table
                .scale_rows(|s| task.distribution[s])
                .transposed()
        };
        let left_v = weighted(of_value);
        let left_u = weighted(of_square);
        let block = |left: &Sparse, features: &Features, discount: f64| {
            left.times(
                &features
                    .table
                    .minus(&chain.p.times(&features.table).scale_rows(|_| discount)),
            )
            .to_dense()
        };
        let mut m = DMatrix::zeros(dv + du, dv + du);
        m.view_mut((0, 0), (dv, dv))
            .copy_from(&block(&left_v, of_value, gamma));
        m.view_mut((dv, dv), (du, du))
            .copy_from(&block(&left_u, of_square, gamma * gamma));
        // The paper's (6) has R·P here, which equals C only if reward and next state are independent.
        m.view_mut((dv, 0), (du, dv)).copy_from(
            &(left_u.times(&chain.c.times(&of_value.table)).to_dense() * (-2.0 * gamma)),
        );
        let xi = [
            left_v.apply(&chain.reward),
            left_u.apply(&chain.square_reward),
        ]
        .concat();
        Some(Self {
            m,
            xi,
            sigma: left_v.times(&of_value.table).to_dense(),
        })
    }

    /// (M + Mᵀ)/2.
    pub(crate) fn symmetric_part(&self) -> DMatrix<f64> {
        (&self.m + self.m.transpose()) / 2.0
    }
}
