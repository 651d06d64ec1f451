//! The eigenvalues of the mean update, which decide whether small steps converge.

use nalgebra::DMatrix;

/// Eigenvalues of a general matrix take about 25 n³ operations.
pub const MOST_EIGENVALUES: usize = 128;

/// Real and imaginary parts, with rounding set to zero. `None` if the matrix is too large or the iteration fails.
pub fn eigenvalues(matrix: &DMatrix<f64>) -> Option<Vec<[f64; 2]>> {
    let (n, size) = (matrix.nrows(), matrix.amax());
    if n > MOST_EIGENVALUES || !size.is_finite() {
        return None;
    }
    // nalgebra's QR iteration can stall on a cycle's symmetry and at an eigenvalue of zero. Rescaling the coordinates
    // unevenly breaks the first, and a shift moves the second.
    let (size, shift) = (size.max(f64::MIN_POSITIVE), 2.0 * n as f64);
    let stretch = |i: usize| 1.5 + libm::sin((i * i) as f64);
    let entry =
        |i, j| matrix[(i, j)] / size * stretch(i) / stretch(j) + if i == j { shift } else { 0.0 };
    let found = DMatrix::from_fn(n, n, entry)
        .try_schur(1e-14, 200 * n)?
        .complex_eigenvalues();
    let tidy = |x: f64| if x.abs() < 1e-10 { 0.0 } else { x * size };
    Some(
        found
            .iter()
            .map(|value| [tidy(value.re - shift), tidy(value.im)])
            .collect(),
    )
}
