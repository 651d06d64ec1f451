//! Singular values and directions that stay accurate however the columns of a matrix are scaled.

use nalgebra::{DMatrix, DVector};

/// A direction whose image is this far below its own terms is rounding, and means that the columns are redundant.
pub(crate) const RANK_TOLERANCE: f64 = 1e-11;
/// The usual method is accurate next to the largest column, which is enough while columns are this close in size.
const SIMILAR_SIZES: f64 = 1e3;
/// Two columns count as orthogonal below this cosine.
const ORTHOGONAL: f64 = 1e-15;
/// Jacobi's method converges quadratically, and seldom takes ten sweeps.
const MOST_SWEEPS: usize = 60;

/// The part of a singular value decomposition that is not rounding.
pub(crate) struct Singular {
    /// The singular values.
    pub values: Vec<f64>,
    /// The right singular vectors, a row for each value.
    pub directions: DMatrix<f64>,
}

impl Singular {
    /// Decomposes `matrix`, by the slower method only where its columns' sizes call for that.
    pub(crate) fn new(matrix: DMatrix<f64>) -> Self {
        // QR shrinks a tall matrix, and its rounding goes with each column's own size.
        let triangle = matrix.qr().unpack_r();
        let sizes = DVector::from_iterator(
            triangle.ncols(),
            triangle.column_iter().map(|column| column.norm()),
        );
        let is_similar = |&size: &f64| size == 0.0 || size * SIMILAR_SIZES >= sizes.max();
        if !sizes.iter().all(is_similar) {
            return Self::by_rotations(triangle, &sizes);
        }
        let svd = triangle.svd(false, true);
        let rank = svd.rank(RANK_TOLERANCE * svd.singular_values.max());
        Self {
            values: svd.singular_values.as_slice()[..rank].to_vec(),
            directions: svd.v_t.expect("it was asked for").rows(0, rank).into(),
        }
    }

    /// The one-sided Jacobi method: it rotates pairs of columns until all are orthogonal. It is slower, and keeps even
    /// the smallest values' digits.
    fn by_rotations(mut images: DMatrix<f64>, sizes: &DVector<f64>) -> Self {
        let width = images.ncols();
        let mut directions = DMatrix::identity(width, width);
        for _ in 0..MOST_SWEEPS {
            let has_rotated = sweep(&mut images, &mut directions, sizes);
            if !has_rotated {
                break;
            }
        }
        let kept: Vec<usize> = (0..width)
            .filter(|&k| images.column(k).norm() > 0.0)
            .collect();
        Self {
            values: kept.iter().map(|&k| images.column(k).norm()).collect(),
            directions: directions.select_columns(&kept).transpose(),
        }
    }
}

/// Rotates each pair of columns of `images` that is not orthogonal, and `directions` likewise. Says whether any was.
/// `sizes` are the lengths of the columns before any rotation.
fn sweep(images: &mut DMatrix<f64>, directions: &mut DMatrix<f64>, sizes: &DVector<f64>) -> bool {
    let width = images.ncols();
    let mut has_rotated = false;
    for i in 0..width {
        for j in i + 1..width {
            let Some(tangent) = orthogonalizing_tangent(images, i, j) else {
                continue;
            };
            rotate(images, i, j, tangent);
            rotate(directions, i, j, tangent);
            has_rotated = true;
            // A column that has cancelled to rounding must not be mixed into one that is really that small.
            for k in [i, j] {
                let size_of_terms = directions.column(k).component_mul(sizes).norm();
                if images.column(k).norm() <= RANK_TOLERANCE * size_of_terms {
                    images.column_mut(k).fill(0.0);
                }
            }
        }
    }
    has_rotated
}

/// The tangent of the smallest rotation that makes two columns orthogonal, unless they are already.
fn orthogonalizing_tangent(matrix: &DMatrix<f64>, i: usize, j: usize) -> Option<f64> {
    let first = matrix.column(i).norm();
    let second = matrix.column(j).norm();
    let product = matrix.column(i).dot(&matrix.column(j));
    if product.abs() <= ORTHOGONAL * first * second {
        return None;
    }
    let cotangent_of_double = (second - first) * (second + first) / (2.0 * product);
    Some(
        cotangent_of_double.signum()
            / (cotangent_of_double.abs() + libm::hypot(1.0, cotangent_of_double)),
    )
}

fn rotate(matrix: &mut DMatrix<f64>, i: usize, j: usize, tangent: f64) {
    let cosine = 1.0 / libm::hypot(1.0, tangent);
    let sine = cosine * tangent;
    let (mut first, mut second) = matrix.columns_range_pair_mut(i, j);
    for (x, y) in first.as_mut_slice().iter_mut().zip(second.as_mut_slice()) {
        (*x, *y) = (cosine * *x - sine * *y, sine * *x + cosine * *y);
    }
}

/// Gram and Schmidt's method, from left to right. A column that the earlier ones span becomes zero.
pub(crate) fn orthonormal_columns(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    for j in 0..matrix.ncols() {
        let size = matrix.column(j).norm();
        // The second pass removes the rounding of the first.
        for earlier in (0..j).chain(0..j) {
            let (unit, mut column) = matrix.columns_range_pair_mut(earlier, j);
            column.axpy(-unit.dot(&column), &unit, 1.0);
        }
        let remainder = matrix.column(j).norm();
        let is_independent = remainder > RANK_TOLERANCE * size;
        let factor = if is_independent { 1.0 / remainder } else { 0.0 };
        matrix.column_mut(j).scale_mut(factor);
    }
    matrix
}
