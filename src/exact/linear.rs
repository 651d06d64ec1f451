//! Solves (I − Q) x = b, where Q holds transition probabilities.
//!
//! A large chain that mixes fast yields to a few dozen GMRES steps. One that mixes slowly is usually banded, which
//! makes elimination cheap. So we try the first and fall back on the second.

use std::cell::OnceCell;

use nalgebra::{DMatrix, DVector};

use super::elimination::Elimination;
use super::sparse::{Sparse, add_scaled, difference, dot, norm};

/// Up to this many states, elimination takes a few milliseconds however dense the chain is.
const ELIMINATE_UP_TO: usize = 250;
const KRYLOV_STEPS: usize = 150;

/// (I − Q)⁻¹.
pub struct Resolvent {
    q: Sparse,
    elimination: OnceCell<Elimination>,
}

impl Resolvent {
    pub fn new(q: Sparse) -> Self {
        Self { q, elimination: OnceCell::new() }
    }

    pub fn solve(&self, b: &[f64]) -> Vec<f64> {
        self.iterate(&|x| difference(x, &self.q.apply(x)), b).unwrap_or_else(|| self.eliminated().solve(b))
    }

    pub fn solve_transposed(&self, b: &[f64]) -> Vec<f64> {
        self.iterate(&|x| difference(x, &self.q.apply_transposed(x)), b)
            .unwrap_or_else(|| self.eliminated().solve_transposed(b))
    }

    /// The stationary distribution, where Q is stochastic and irreducible.
    pub fn stationary(&self) -> Vec<f64> {
        // Adding the mean of x to each equation makes the system regular, and its solution sum to 1.
        let share = 1.0 / self.q.height() as f64;
        let operator = |x: &[f64]| {
            let mean = x.iter().sum::<f64>() * share;
            x.iter().zip(self.q.apply_transposed(x)).map(|(x, inflow)| x - inflow + mean).collect()
        };
        // GMRES is accurate only next to the largest entry, so rarely visited states need elimination.
        let iterated = self.iterate(&operator, &vec![share; self.q.height()]);
        iterated.filter(|x| x.iter().all(|&x| x > 1e-9)).unwrap_or_else(|| Elimination::stationary(&self.q))
    }

    fn iterate(&self, operator: &dyn Fn(&[f64]) -> Vec<f64>, b: &[f64]) -> Option<Vec<f64>> {
        (b.len() > ELIMINATE_UP_TO && self.elimination.get().is_none()).then(|| gmres(operator, b))?
    }

    fn eliminated(&self) -> &Elimination {
        self.elimination.get_or_init(|| Elimination::new(&self.q))
    }
}

/// GMRES without restarts. Gives an answer only if it is accurate.
fn gmres(operator: &dyn Fn(&[f64]) -> Vec<f64>, b: &[f64]) -> Option<Vec<f64>> {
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
            (column[i], column[i + 1]) = (cos * column[i] + sin * column[i + 1], cos * column[i + 1] - sin * column[i]);
        }
        let length = norm(&next);
        let radius = libm::hypot(column[k], length);
        let (cos, sin) = (column[k] / radius, length / radius);
        rotations.push((cos, sin));
        column[k] = radius;
        projected.push(-sin * projected[k]);
        projected[k] *= cos;

        let known = DVector::from_column_slice(&projected[..=k]);
        let coordinates = triangle.view((0, 0), (k + 1, k + 1)).solve_upper_triangular(&known)?;
        if projected[k + 1].abs() <= 4e-15 * coordinates.norm() {
            let mut x = vec![0.0; b.len()];
            basis.iter().zip(&coordinates).for_each(|(direction, &amount)| add_scaled(&mut x, amount, direction));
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
    let (residual, onward) = (difference(&operator(x), b), difference(&sizes, &operator(&sizes)));
    norm(&residual) <= 1e-13 * norm(x)
        && (0..x.len()).all(|i| residual[i].abs() <= 1e-11 * (sizes[i] + onward[i].abs() + b[i].abs()))
}
