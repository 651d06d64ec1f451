//! The part of weight space that sampled states can reach, in coordinates where Σ = ΦᵀDΦ is the identity.

use crate::linalg::{Singular, Sparse, difference};
use crate::mdp::Features;

pub(crate) struct Basis {
    /// Orthonormal rows that span the visited states' features: the eigenvectors of Σ.
    pub span: Sparse,
    /// The square root of Σ's eigenvalue along each of them.
    pub lengths: Vec<f64>,
}

impl Basis {
    pub(crate) fn new(features: &Features, distribution: &[f64]) -> Self {
        if features.are_indicators() || distribution.iter().all(|&mass| mass == 0.0) {
            let masses = features.table.apply_transposed(distribution);
            let visited = || masses.iter().enumerate().filter(|&(_, &mass)| mass > 0.0);
            let span =
                Sparse::from_rows(masses.len(), visited().map(|(column, _)| [(column, 1.0)]));
            return Self {
                span,
                lengths: visited().map(|(_, mass)| mass.sqrt()).collect(),
            };
        }
        // Decomposing √D Φ keeps twice the digits that decomposing Σ would.
        let weighted = features
            .table
            .scale_rows(|s| distribution[s].sqrt())
            .to_dense();
        let singular = Singular::new(weighted);
        Self {
            span: Sparse::from_dense(&singular.directions),
            lengths: singular.values,
        }
    }

    /// R with ‖R z‖ = ‖z‖_Σ.
    pub(crate) fn root(&self) -> Sparse {
        self.span.scale_rows(|i| self.lengths[i])
    }

    /// W with WᵀW = Σ⁺.
    pub(crate) fn whitening(&self) -> Sparse {
        self.span.scale_rows(|i| 1.0 / self.lengths[i])
    }

    /// Σ's largest eigenvalue over its least, among those that are not zero.
    pub(crate) fn condition_number(&self) -> f64 {
        let longest = self.lengths.iter().copied().fold(0.0, f64::max);
        let shortest = self.lengths.iter().copied().fold(f64::INFINITY, f64::min);
        (longest / shortest).powi(2)
    }

    /// Whether Σ is invertible.
    pub(crate) fn is_full(&self) -> bool {
        self.span.height() == self.span.width()
    }

    /// The part of `weights` that no update can change.
    pub(crate) fn outside(&self, weights: &[f64]) -> Vec<f64> {
        if self.is_full() {
            return vec![0.0; weights.len()];
        }
        difference(
            weights,
            &self.span.apply_transposed(&self.span.apply(weights)),
        )
    }
}
