//! An update as a random linear map. It is found by probing the learner's own code, so no formula is written twice.

use nalgebra::DMatrix;

use super::MOST_WEIGHTS;
use crate::learn::engine::{FAR_WEIGHT, Stepper};
use crate::learn::evaluation::Evaluator;
use crate::linalg::add_scaled;

/// One probe costs about this many nanoseconds, and one more for each weight.
const NANOSECONDS_PER_PROBE: usize = 100;
/// For all probes together.
const MOST_NANOSECONDS: f64 = 1.5e8;

/// An entry of a sparse matrix.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

/// Why an update was not turned into matrices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NotLinearized {
    /// Probing would take more than about a tenth of a second.
    TooCostly,
    /// No matrices describe it.
    NotAffine,
}

/// With z = w − center and x = (z, 1), outcome k does x += C_k x.
pub(crate) struct Linearized<'a> {
    stepper: &'a Stepper,
    /// By outcome.
    chances: Vec<f64>,
    /// Where the weights converge.
    pub center: Vec<f64>,
    /// The mean of C_k.
    pub mean: DMatrix<f64>,
    /// The mean of c cᵀ, where c is the change at the centre.
    pub noise: DMatrix<f64>,
    /// How many products the mean of C_k X C_kᵀ takes.
    pub pairs: f64,
}

impl<'a> Linearized<'a> {
    /// Probes the evaluator's `stepper`.
    pub(crate) fn new(evaluator: &Evaluator, stepper: &'a Stepper) -> Result<Self, NotLinearized> {
        let n = stepper.width();
        let probes = stepper.samples.len() as f64 * (n + 1) as f64;
        if n > MOST_WEIGHTS || probes * (NANOSECONDS_PER_PROBE + n) as f64 > MOST_NANOSECONDS {
            return Err(NotLinearized::TooCostly);
        }
        if !stepper.is_affine() {
            return Err(NotLinearized::NotAffine);
        }
        let regularized = evaluator.scorer.regularized.as_ref();
        let mut center = regularized.unwrap_or(&evaluator.limit).clone();
        center.resize(n, 0.0);
        Ok(Self::around(center, stepper, evaluator.task.chances()))
    }

    fn around(center: Vec<f64>, stepper: &'a Stepper, chances: Vec<f64>) -> Self {
        let n = center.len();
        let mut mean = DMatrix::zeros(n + 1, n + 1);
        let mut noise = DMatrix::zeros(n, n);
        let mut pairs = 0.0;
        probe_outcomes(stepper, &chances, &center, |chance, entries| {
            for entry in entries {
                mean[(entry.row, entry.column)] += chance * entry.value;
            }
            let at_center = &entries[entries.partition_point(|entry| entry.column < n)..];
            for left in at_center {
                for right in at_center {
                    noise[(right.row, left.row)] += chance * left.value * right.value;
                }
            }
            pairs += entries.len() as f64 * entries.len() as f64;
        });
        Self {
            stepper,
            chances,
            center,
            mean,
            noise,
            pairs,
        }
    }

    /// The number of weights, which is one fewer than x has entries.
    pub(crate) fn weights(&self) -> usize {
        self.center.len()
    }

    /// Gives `visit` each possible outcome's chance and the non-zero entries of its C_k, column by column.
    pub(crate) fn for_each_outcome(&self, visit: impl FnMut(f64, &[Entry])) {
        probe_outcomes(self.stepper, &self.chances, &self.center, visit);
    }

    /// The matrix J of the mean update z −= J z.
    pub(crate) fn jacobian(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.weights(), self.weights(), |i, j| -self.mean[(i, j)])
    }
}

/// Column j of C_k is how the change grows with weight j, and its last column is the change at the centre.
fn probe_outcomes(
    stepper: &Stepper,
    chances: &[f64],
    center: &[f64],
    mut visit: impl FnMut(f64, &[Entry]),
) {
    let n = center.len();
    let mut probe = stepper.plain(&[]);
    let mut centered = stepper.plain(center);
    let mut at_zero = vec![0.0; n];
    let mut entries = Vec::new();
    let possible = chances
        .iter()
        .enumerate()
        .filter(|&(_, &chance)| chance > 0.0);
    for (outcome, &chance) in possible {
        stepper.apply(outcome, 1.0, &mut probe);
        at_zero.copy_from_slice(&probe.change);
        probe.change.fill(0.0);
        for column in 0..n {
            probe.weights[column] = FAR_WEIGHT;
            stepper.apply(outcome, 1.0, &mut probe);
            probe.weights[column] = 0.0;
            add_scaled(&mut probe.change, -1.0, &at_zero);
            take_column(&mut probe.change, column, 1.0 / FAR_WEIGHT, &mut entries);
        }
        stepper.apply(outcome, 1.0, &mut centered);
        take_column(&mut centered.change, n, 1.0, &mut entries);
        visit(chance, &entries);
        entries.clear();
    }
}

/// Appends `factor` times `change` to `entries` as a column, and leaves `change` zero.
fn take_column(change: &mut [f64], column: usize, factor: f64, entries: &mut Vec<Entry>) {
    for (row, x) in change.iter_mut().enumerate() {
        if *x != 0.0 {
            let value = std::mem::take(x) * factor;
            entries.push(Entry { row, column, value });
        }
    }
}
