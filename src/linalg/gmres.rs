//! GMRES, which solves a large chain that mixes fast in a few dozen products with its matrix.

use nalgebra::{DMatrix, DVector};

use super::{add_scaled, difference, dot, norm};

const KRYLOV_STEPS: usize = 150;
/// The estimated residual at which the iteration stops, relative to the solution.
const CONVERGED: f64 = 4e-15;
/// The true residual that is accepted, overall and in each equation.
const OVERALL_RESIDUAL: f64 = 1e-13;
const ROW_RESIDUAL: f64 = 1e-11;

/// GMRES without restarts. Gives an answer only if it is accurate.
pub fn gmres(operator: &dyn Fn(&[f64]) -> Vec<f64>, b: &[f64]) -> Option<Vec<f64>> {
    let size = norm(b);
    if size == 0.0 {
        return Some(b.to_vec());
    }
    let mut basis = vec![b.iter().map(|b| b / size).collect::<Vec<f64>>()];
    let mut triangle = DMatrix::zeros(KRYLOV_STEPS, KRYLOV_STEPS);
    let (mut rotations, mut projected) = (Vec::new(), vec![size]);
    for k in 0..KRYLOV_STEPS {
        let mut next = operator(&basis[k]);
        let mut column = triangle.column_mut(k);
        for (i, earlier) in basis.iter().enumerate() {
            column[i] = dot(earlier, &next);
            add_scaled(&mut next, -column[i], earlier);
        }
        for (i, &(cos, sin)) in rotations.iter().enumerate() {
            (column[i], column[i + 1]) = (
                cos * column[i] + sin * column[i + 1],
                cos * column[i + 1] - sin * column[i],
            );
        }
        let length = norm(&next);
        let radius = libm::hypot(column[k], length);
        let (cos, sin) = (column[k] / radius, length / radius);
        rotations.push((cos, sin));
        column[k] = radius;
        projected.push(-sin * projected[k]);
        projected[k] *= cos;

        let known = DVector::from_column_slice(&projected[..=k]);
        let coordinates = triangle
            .view((0, 0), (k + 1, k + 1))
            .solve_upper_triangular(&known)?;
        if projected[k + 1].abs() <= CONVERGED * coordinates.norm() {
            let mut x = vec![0.0; b.len()];
            basis
                .iter()
                .zip(&coordinates)
                .for_each(|(direction, &amount)| add_scaled(&mut x, amount, direction));
            return is_accurate(operator, &x, b).then_some(x);
        }
        basis.push(next.iter().map(|x| x / length).collect());
    }
    None
}

/// Whether each equation holds next to its own terms. Overall accuracy would let large rewards in one part of a model
/// drown small ones in another.
fn is_accurate(operator: &dyn Fn(&[f64]) -> Vec<f64>, x: &[f64], b: &[f64]) -> bool {
    let sizes: Vec<f64> = x.iter().map(|x| x.abs()).collect();
    let (residual, onward) = (
        difference(&operator(x), b),
        difference(&sizes, &operator(&sizes)),
    );
    norm(&residual) <= OVERALL_RESIDUAL * norm(x)
        && (0..x.len())
            .all(|i| residual[i].abs() <= ROW_RESIDUAL * (sizes[i] + onward[i].abs() + b[i].abs()))
}
