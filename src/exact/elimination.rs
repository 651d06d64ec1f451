//! Gaussian elimination of I − Q, after Grassmann, Taksar and Heyman.
//!
//! Each pivot is the sum of what leaves its state, so nothing is subtracted and even tiny probabilities keep their
//! digits. No rows are swapped and zeros are skipped, so a banded chain costs little.

use nalgebra::DMatrix;

use super::sparse::{Sparse, add_scaled, dot};

/// Keeps a pivot that underflowed from dividing by zero, with room left for products.
const TINY: f64 = 1e-150;

pub struct Elimination {
    /// Column `i` is state `i`'s row: multipliers before the diagonal, reduced probabilities after it.
    factors: DMatrix<f64>,
    pivots: Vec<f64>,
}

impl Elimination {
    pub fn new(q: &Sparse) -> Self {
        let leaks = q.rows().map(|row| (1.0 - row.iter().map(|entry| entry.1).sum::<f64>()).max(0.0));
        Self::with_leaks(q, leaks.collect())
    }

    /// `leaks` is what each row lacks of summing to 1.
    fn with_leaks(q: &Sparse, mut leaks: Vec<f64>) -> Self {
        let n = q.height();
        let mut factors = DMatrix::zeros(n, n);
        let (mut pivots, mut ends) = (Vec::<f64>::with_capacity(n), Vec::with_capacity(n));
        for i in 0..n {
            let (above, rest) = factors.as_mut_slice().split_at_mut(i * n);
            let row = &mut rest[..n];
            q.row(i).iter().for_each(|&(j, probability)| row[j] = probability);
            for k in 0..i {
                if row[k] != 0.0 {
                    let multiplier = row[k] / pivots[k];
                    row[k] = multiplier;
                    add_scaled(&mut row[k + 1..ends[k]], multiplier, &above[k * n + k + 1..]);
                    leaks[i] += multiplier * leaks[k];
                }
            }
            ends.push(row.iter().rposition(|&x| x != 0.0).unwrap_or(0).max(i) + 1);
            pivots.push((leaks[i] + row[i + 1..].iter().sum::<f64>()).max(TINY));
        }
        Self { factors, pivots }
    }

    fn row(&self, i: usize) -> &[f64] {
        &self.factors.as_slice()[i * self.pivots.len()..][..self.pivots.len()]
    }

    pub fn solve(&self, b: &[f64]) -> Vec<f64> {
        let mut x = b.to_vec();
        for i in 0..x.len() {
            x[i] += dot(&self.row(i)[..i], &x);
        }
        for i in (0..x.len()).rev() {
            x[i] = (x[i] + dot(&self.row(i)[i + 1..], &x[i + 1..])) / self.pivots[i];
        }
        x
    }

    pub fn solve_transposed(&self, b: &[f64]) -> Vec<f64> {
        let mut x = b.to_vec();
        for i in 0..x.len() {
            let settled = x[i] / self.pivots[i];
            x[i] = settled;
            add_scaled(&mut x[i + 1..], settled, &self.row(i)[i + 1..]);
        }
        for i in (0..x.len()).rev() {
            let settled = x[i];
            add_scaled(&mut x[..i], settled, self.row(i));
        }
        x
    }

    /// The stationary distribution of an irreducible stochastic matrix.
    pub fn stationary(p: &Sparse) -> Vec<f64> {
        let n = p.height();
        let eliminated = Self::with_leaks(p, vec![0.0; n]);
        let mut x = vec![0.0; n];
        x[n - 1] = 1.0;
        for i in (0..n).rev() {
            // Along a chain with drift the entries grow geometrically, and would overflow.
            if x[i] > 1e50 {
                let size = x[i];
                x.iter_mut().for_each(|x| *x /= size);
            }
            let settled = x[i];
            add_scaled(&mut x[..i], settled, eliminated.row(i));
        }
        let total: f64 = x.iter().sum();
        x.iter().map(|x| (x / total).max(TINY)).collect()
    }
}
