//! GMRES, which solves a large chain that mixes fast in a few dozen products with its matrix.

use nalgebra::{DMatrix, DVector};

use super::{add_scaled, difference, dot, norm};

/// The most products with the matrix before giving up.
const KRYLOV_STEPS: usize = 150;
/// The estimated residual at which the iteration stops, relative to the solution.
const CONVERGED: f64 = 4e-15;
/// The true residual that is accepted overall.
const OVERALL_RESIDUAL: f64 = 1e-13;
/// The true residual that is accepted in each equation.
const ROW_RESIDUAL: f64 = 1e-11;

/// Solves `operator(x) = b` by GMRES without restarts. Gives an answer only if it is accurate.
pub(crate) fn gmres(operator: impl Fn(&[f64]) -> Vec<f64>, b: &[f64]) -> Option<Vec<f64>> {
    let size = norm(b);
    if size == 0.0 {
        return Some(b.to_vec());
    }
    // An orthonormal basis of b, A b, A² b and so on.
    let mut basis: Vec<Vec<f64>> = vec![b.iter().map(|b| b / size).collect()];
    let mut least_squares = LeastSquares::new(size);
    for step in 0..KRYLOV_STEPS {
        let mut next = operator(&basis[step]);
        let components = orthogonalize(&mut next, &basis);
        let length = norm(&next);
        least_squares.push_column(components, length);
        let coordinates = least_squares.solve()?;
        if least_squares.residual() <= CONVERGED * coordinates.norm() {
            let mut x = vec![0.0; b.len()];
            for (direction, &amount) in basis.iter().zip(&coordinates) {
                add_scaled(&mut x, amount, direction);
            }
            return is_accurate(operator, &x, b).then_some(x);
        }
        basis.push(next.iter().map(|x| x / length).collect());
    }
    None
}

/// Takes the component along each vector of `basis` out of `vector`, and gives their sizes.
fn orthogonalize(vector: &mut [f64], basis: &[Vec<f64>]) -> Vec<f64> {
    let mut components = Vec::new();
    for direction in basis {
        let component = dot(direction, vector);
        add_scaled(vector, -component, direction);
        components.push(component);
    }
    components
}

/// A Givens rotation of two neighbouring rows.
struct Rotation {
    cos: f64,
    sin: f64,
}

/// The small problem whose answer is the best x within the basis. Rotations keep its matrix triangular as it grows.
struct LeastSquares {
    triangle: DMatrix<f64>,
    /// One for each column so far.
    rotations: Vec<Rotation>,
    /// The rotated right-hand side. It has one entry more than there are columns, which no answer can match.
    target: Vec<f64>,
}

impl LeastSquares {
    fn new(size_of_b: f64) -> Self {
        Self {
            triangle: DMatrix::zeros(KRYLOV_STEPS, KRYLOV_STEPS),
            rotations: Vec::new(),
            target: vec![size_of_b],
        }
    }

    /// `column` runs down to the diagonal, and `below` is its one entry under that.
    fn push_column(&mut self, mut column: Vec<f64>, below: f64) {
        let k = self.rotations.len();
        for (i, Rotation { cos, sin }) in self.rotations.iter().enumerate() {
            let upper = column[i];
            let lower = column[i + 1];
            column[i] = cos * upper + sin * lower;
            column[i + 1] = cos * lower - sin * upper;
        }
        let radius = libm::hypot(column[k], below);
        let cos = column[k] / radius;
        let sin = below / radius;
        column[k] = radius;
        self.triangle
            .view_mut((0, k), (k + 1, 1))
            .copy_from_slice(&column);
        self.rotations.push(Rotation { cos, sin });
        self.target.push(-sin * self.target[k]);
        self.target[k] *= cos;
    }

    /// The coordinates of the best x. `None` if the matrix is singular.
    fn solve(&self) -> Option<DVector<f64>> {
        let columns = self.rotations.len();
        let target = DVector::from_column_slice(&self.target[..columns]);
        self.triangle
            .view((0, 0), (columns, columns))
            .solve_upper_triangular(&target)
    }

    /// The length of the best x's residual, were there no rounding.
    fn residual(&self) -> f64 {
        self.target[self.rotations.len()].abs()
    }
}

/// Whether each equation holds next to its own terms. Overall accuracy would let large rewards in one part of a model
/// drown small ones in another.
fn is_accurate(operator: impl Fn(&[f64]) -> Vec<f64>, x: &[f64], b: &[f64]) -> bool {
    let residual = difference(&operator(x), b);
    let sizes: Vec<f64> = x.iter().map(|x| x.abs()).collect();
    // The operator is I − Q, so this is Q |x|.
    let onward = difference(&sizes, &operator(&sizes));
    let holds =
        |i: usize| residual[i].abs() <= ROW_RESIDUAL * (sizes[i] + onward[i].abs() + b[i].abs());
    norm(&residual) <= OVERALL_RESIDUAL * norm(x) && (0..x.len()).all(holds)
}
