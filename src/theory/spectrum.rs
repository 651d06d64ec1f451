//! The eigenvalues of the mean update, which decide whether small steps converge.

use nalgebra::DMatrix;

/// Eigenvalues of a general matrix take about 25 n³ operations.
pub(crate) const MOST_EIGENVALUES: usize = 128;

/// When the QR iteration counts an entry as zero.
const TOLERANCE: f64 = 1e-14;
/// When it gives up.
const MOST_ITERATIONS_PER_EIGENVALUE: usize = 200;
/// A part this small, relative to the matrix's largest entry, is rounding.
const ROUNDING: f64 = 1e-10;

/// Real and imaginary parts, with rounding set to zero. `None` if the matrix is too large or the iteration fails.
pub(crate) fn eigenvalues(matrix: &DMatrix<f64>) -> Option<Vec<[f64; 2]>> {
    let n = matrix.nrows();
    let largest_entry = matrix.amax();
    if n > MOST_EIGENVALUES || !largest_entry.is_finite() {
        return None;
    }
    let size = largest_entry.max(f64::MIN_POSITIVE);
    // nalgebra's QR iteration can stall at an eigenvalue of zero. No eigenvalue of `matrix / size` is larger than n,
    // so this shift moves them all well away.
    let shift = 2.0 * n as f64;
    let prepared = DMatrix::from_fn(n, n, |i, j| {
        let diagonal = if i == j { shift } else { 0.0 };
        matrix[(i, j)] / size * stretch(i) / stretch(j) + diagonal
    });
    let shifted = prepared
        .try_schur(TOLERANCE, MOST_ITERATIONS_PER_EIGENVALUE * n)?
        .complex_eigenvalues();
    let restore = |x: f64| if x.abs() < ROUNDING { 0.0 } else { x * size };
    let values = shifted
        .iter()
        .map(|value| [restore(value.re - shift), restore(value.im)]);
    Some(values.collect())
}

/// An irregular factor near 1 for each coordinate. Rescaling by it keeps the eigenvalues, and breaks the symmetry of a
/// cycle, on which the QR iteration can stall.
fn stretch(coordinate: usize) -> f64 {
    1.5 + libm::sin((coordinate * coordinate) as f64)
}
