//! The projected Bellman equation ΦᵀD (I − gP) Φ w = ΦᵀD y, whose solution TD seeks.
//!
//! The value has g = γ and y = r₁. The second moment has g = γ² and y = r₂ + 2γ C Φv v̄.

use nalgebra::DMatrix;

use super::Chain;
use super::basis::{Basis, RANK_TOLERANCE};
use super::linear::Resolvent;
use super::sparse::Sparse;
use crate::model::Features;

pub struct Projected {
    pub basis: Basis,
    indicators: bool,
    /// W ΦᵀD, with W the basis's whitening.
    project: Sparse,
    /// W ΦᵀD gP Φ Wᵀ. In these coordinates the equation's matrix is I minus this.
    onward: Sparse,
}

impl Projected {
    pub fn new(features: &Features, distribution: &[f64], discounted: &Sparse) -> Self {
        Self::with_onward(features, distribution, &|table| discounted.times(table))
    }

    /// `onward` multiplies a table of features by gP.
    fn with_onward(features: &Features, distribution: &[f64], onward: &dyn Fn(&Sparse) -> Sparse) -> Self {
        let basis = Basis::new(features, distribution);
        let whitened = features.table.times(&basis.whitening().transposed());
        let project = whitened.scale_rows(|s| distribution[s]).transposed();
        let onward = project.times(&onward(&whitened));
        Self { basis, indicators: features.are_indicators(), project, onward }
    }

    /// The weights whose values are nearest to these, by least squares.
    pub fn nearest(features: &Features, distribution: &[f64], values: &[f64]) -> Vec<f64> {
        Self::new(features, distribution, &Sparse::diagonal(&vec![0.0; values.len()])).solve(values, 0.0)
    }

    /// TD(λ)'s fixed point. With K = (I − γλP)⁻¹, it solves the same equation for (1 − λ) γ K P and y = K r₁.
    pub fn traced_fixed_point(features: &Features, distribution: &[f64], chain: &Chain, lambda: f64) -> Vec<f64> {
        let resolvent = Resolvent::new(chain.p.scale_rows(|_| chain.gamma * lambda));
        let onward = |table: &Sparse| {
            let mut columns = chain.p.times(table).scale_rows(|_| chain.gamma * (1.0 - lambda)).to_dense();
            for column in columns.as_mut_slice().chunks_mut(distribution.len()) {
                column.copy_from_slice(&resolvent.solve(column));
            }
            Sparse::from_dense(&columns)
        };
        Self::with_onward(features, distribution, &onward).solve(&resolvent.solve(&chain.reward), 0.0)
    }

    /// The minimum-norm solution, with ζI added to the matrix.
    pub fn solve(&self, target: &[f64], regularization: f64) -> Vec<f64> {
        let (lengths, known) = (&self.basis.lengths, self.project.apply(target));
        if lengths.is_empty() {
            return vec![0.0; self.basis.span.width()];
        }
        let diagonal: Vec<f64> = lengths.iter().map(|length| 1.0 + regularization / (length * length)).collect();
        let coordinates: Vec<f64> = if self.indicators {
            // Groups of states form a chain of their own, which is solved as one, however many there are.
            let divisor = |i: usize| lengths[i] * diagonal[i];
            let chain = self.onward.scale_rows(|i| 1.0 / divisor(i)).times(&Sparse::diagonal(lengths));
            Resolvent::new(chain).solve(&(0..known.len()).map(|i| known[i] / divisor(i)).collect::<Vec<_>>())
        } else {
            let matrix = DMatrix::from_diagonal(&diagonal.into()) - self.onward.to_dense();
            least_squares(matrix, &DMatrix::from_vec(known.len(), 1, known))
                .iter()
                .zip(lengths)
                .map(|(y, length)| y / length)
                .collect()
        };
        self.basis.span.apply_transposed(&coordinates)
    }

    /// W A, so that the MSPBE is ½‖W b − W A θ‖².
    pub fn whitened_matrix(&self) -> Sparse {
        let root = self.basis.root();
        root.minus(&self.onward.times(&root))
    }

    /// W b.
    pub fn whitened_target(&self, target: &[f64]) -> Vec<f64> {
        self.project.apply(target)
    }
}

/// Off-policy the matrix can be singular, as θ→2θ's is at γ = 5/6. Its natural size is 1, or more if regularised.
pub fn least_squares(matrix: DMatrix<f64>, known: &DMatrix<f64>) -> DMatrix<f64> {
    let lu = matrix.clone().lu();
    let regular = lu.u().diagonal().amin() > RANK_TOLERANCE;
    let solved = if regular { lu.solve(known) } else { None };
    solved.unwrap_or_else(|| matrix.svd(true, true).solve(known, RANK_TOLERANCE).expect("U and V were asked for"))
}
