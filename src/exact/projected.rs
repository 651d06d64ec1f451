//! The projected Bellman equation ΦᵀD (I − gP) Φ w = ΦᵀD y, whose solution TD seeks.
//!
//! The value has g = γ and y = r₁. The second moment has g = γ² and y = r₂ + 2γ C Φv v̄.

use nalgebra::{DMatrix, DVector, Dyn, LU};

use super::basis::Basis;
use crate::linalg::{RANK_TOLERANCE, Resolvent, Sparse, Transitions};
use crate::mdp::{Features, Mdp, Policy};

pub(crate) struct Projected {
    pub basis: Basis,
    /// W ΦᵀD, with W the basis's whitening.
    project: Sparse,
    /// W ΦᵀD gP Φ Wᵀ. In these coordinates the equation's matrix is I minus this.
    onward: Sparse,
    /// With indicator features, the groups of states form a chain of their own. This is each one's chance of stopping.
    group_stopping: Option<Vec<f64>>,
    /// How near to singular the matrix may be before it is taken to be so. Its natural size is 1.
    tolerance: f64,
}

impl Projected {
    pub(crate) fn new(features: &Features, distribution: &[f64], discounted: &Transitions) -> Self {
        Self::with_onward(
            features,
            distribution,
            &|table| discounted.onward.times(table),
            &discounted.stopping,
        )
    }

    /// `onward` multiplies a table of features by gP, and `stopping` is what gP's rows lack of 1.
    fn with_onward(
        features: &Features,
        distribution: &[f64],
        onward: &dyn Fn(&Sparse) -> Sparse,
        stopping: &[f64],
    ) -> Self {
        let basis = Basis::new(features, distribution);
        let whitened = features.table.times(&basis.whitening().transposed());
        let project = whitened.scale_rows(|s| distribution[s]).transposed();
        let group_stopping = features.are_indicators().then(|| {
            // A weight that is never visited stays at zero, so a step to its states is as good as stopping.
            let unvisited = whitened
                .rows()
                .map(|row| row.is_empty().then_some((0, 1.0)));
            let into_unvisited = onward(&Sparse::from_rows(1, unvisited)).apply(&[1.0]);
            let leaving: Vec<f64> = stopping
                .iter()
                .zip(into_unvisited)
                .map(|(stops, lost)| stops + lost)
                .collect();
            project
                .apply(&leaving)
                .iter()
                .zip(&basis.lengths)
                .map(|(sum, length)| sum / length)
                .collect()
        });
        Self {
            onward: project.times(&onward(&whitened)),
            basis,
            project,
            group_stopping,
            tolerance: RANK_TOLERANCE,
        }
    }

    /// For a matrix that is known less well than rounding alone would allow.
    #[must_use]
    pub(crate) fn with_tolerance(self, tolerance: f64) -> Self {
        Self {
            tolerance: tolerance.max(RANK_TOLERANCE),
            ..self
        }
    }

    /// The weights whose values are nearest to these, by least squares.
    pub(crate) fn nearest(features: &Features, distribution: &[f64], values: &[f64]) -> Vec<f64> {
        Self::new(features, distribution, &Transitions::none(values.len())).solve(values, 0.0)
    }

    /// TD(λ)'s equation and its target. With K = (I − γλP)⁻¹, it is the same one for (1 − λ) γ K P and y = K r₁.
    pub(crate) fn traced(
        features: &Features,
        distribution: &[f64],
        mdp: &Mdp,
        policy: &Policy,
        lambda: f64,
    ) -> (Self, Vec<f64>) {
        let gamma = mdp.gamma;
        let complement = (1.0 - gamma) + gamma * (1.0 - lambda);
        let resolvent = Resolvent::new(mdp.with_discount(policy, gamma * lambda, complement));
        let discounted = mdp.discounted(policy);
        let onward = |table: &Sparse| {
            let mut columns = discounted
                .onward
                .times(table)
                .scale_rows(|_| 1.0 - lambda)
                .to_dense();
            for column in columns.as_mut_slice().chunks_mut(distribution.len()) {
                column.copy_from_slice(&resolvent.solve(column));
            }
            Sparse::from_dense(&columns)
        };
        let equation = Self::with_onward(
            features,
            distribution,
            &onward,
            &resolvent.solve(&discounted.stopping),
        );
        (
            equation,
            resolvent.solve(&mdp.expect(policy, |outcome| outcome.reward)),
        )
    }

    /// The minimum-norm solution, with ζI added to the matrix.
    pub(crate) fn solve(&self, target: &[f64], regularization: f64) -> Vec<f64> {
        let lengths = &self.basis.lengths;
        if lengths.is_empty() {
            return vec![0.0; self.basis.span.width()];
        }
        let known = self.project.apply(target);
        let penalties: Vec<f64> = lengths
            .iter()
            .map(|length| regularization / (length * length))
            .collect();
        let coordinates = match &self.group_stopping {
            Some(stopping) => self.solve_as_chain(&known, stopping, &penalties),
            None => self.solve_densely(known, &penalties),
        };
        self.basis.span.apply_transposed(&coordinates)
    }

    /// Regularising a chain is the same as stopping it more often.
    fn solve_as_chain(&self, known: &[f64], stopping: &[f64], penalties: &[f64]) -> Vec<f64> {
        let lengths = &self.basis.lengths;
        let groups = 0..lengths.len();
        let share = |group: usize| 1.0 / (lengths[group] * (1.0 + penalties[group]));
        let mut chain = Transitions {
            onward: self
                .onward
                .scale_rows(share)
                .times(&Sparse::diagonal(lengths)),
            stopping: groups
                .clone()
                .map(|i| (stopping[i] + penalties[i]) / (1.0 + penalties[i]))
                .collect(),
        };
        let mut rewards: Vec<f64> = groups.map(|group| known[group] * share(group)).collect();
        // A few samples at γ = 1 may show no way for a group to stop. It then has no value yet, and stays at zero.
        if chain.stopping.contains(&0.0) {
            let steps = chain.steps_to_stop();
            chain.onward = chain
                .onward
                .scale_rows(|group| f64::from(steps[group].is_some()));
            for group in (0..steps.len()).filter(|&group| steps[group].is_none()) {
                chain.stopping[group] = 1.0;
                rewards[group] = 0.0;
            }
        }
        Resolvent::new(chain).solve(&rewards)
    }

    fn solve_densely(&self, known: Vec<f64>, penalties: &[f64]) -> Vec<f64> {
        let diagonal: Vec<f64> = penalties.iter().map(|penalty| 1.0 + penalty).collect();
        let matrix = DMatrix::from_diagonal(&diagonal.into()) - self.onward.to_dense();
        let known = DVector::from_vec(known);
        let factors = matrix.clone().lu();
        // Off-policy the matrix can be singular, as θ→2θ's is at γ = 5/6.
        let solved = if self.is_regular(&factors) {
            factors.solve(&known)
        } else {
            None
        };
        let least_squares = || {
            matrix
                .svd(true, true)
                .solve(&known, self.tolerance)
                .expect("U and V were asked for")
        };
        let whitened = solved.unwrap_or_else(least_squares);
        whitened
            .iter()
            .zip(&self.basis.lengths)
            .map(|(y, length)| y / length)
            .collect()
    }

    fn is_regular(&self, factors: &LU<f64, Dyn, Dyn>) -> bool {
        factors
            .u()
            .diagonal()
            .iter()
            .all(|pivot| pivot.abs() > self.tolerance)
    }

    /// Whether the matrix is singular as far as doubles can tell, so that it pins down no one solution.
    pub(crate) fn is_singular(&self) -> bool {
        let size = self.basis.lengths.len();
        self.group_stopping.is_none()
            && !self.is_regular(&(DMatrix::identity(size, size) - self.onward.to_dense()).lu())
    }

    /// W A, so that the MSPBE is ½‖W b − W A θ‖².
    pub(crate) fn whitened_matrix(&self) -> Sparse {
        let root = self.basis.root();
        root.minus(&self.onward.times(&root))
    }

    /// A, the matrix of the mean update θ += η (b − Aθ).
    pub(crate) fn matrix(&self) -> Sparse {
        self.basis
            .root()
            .transposed()
            .times(&self.whitened_matrix())
    }

    /// W b.
    pub(crate) fn whitened_target(&self, target: &[f64]) -> Vec<f64> {
        self.project.apply(target)
    }
}
