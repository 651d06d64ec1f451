//! An update as a random linear map. It is found by probing the learner's own code, so no formula is written twice.

use nalgebra::DMatrix;

use crate::learn::engine::Stepper;
use crate::learn::evaluation::Evaluator;
use crate::linalg::add_scaled;

/// A row, a column and a value.
pub type Entry = (usize, usize, f64);

/// With z = w − center and x = (z, 1), outcome k does x += C_k x.
pub struct Linearized<'a> {
    stepper: &'a Stepper,
    chances: Vec<f64>,
    pub center: Vec<f64>,
    /// E[C_k].
    pub mean: DMatrix<f64>,
    /// The mean of c cᵀ, where c is the change at the centre.
    pub noise: DMatrix<f64>,
    /// How many products E[C_k X C_kᵀ] takes.
    pub pairs: f64,
}

impl<'a> Linearized<'a> {
    /// `None` if probing would take more than about a tenth of a second.
    pub fn new(evaluator: &Evaluator, stepper: &'a Stepper) -> Option<Self> {
        let (n, task) = (stepper.width(), &evaluator.task);
        if n > super::MOST_WEIGHTS
            || (task.samples.len() * (n + 1)) as f64 * (100 + n) as f64 > 1.5e8
        {
            return None;
        }
        let mut center = evaluator
            .scorer
            .regularized
            .clone()
            .unwrap_or_else(|| evaluator.limit.clone());
        center.resize(n, 0.0);
        let (mut mean, mut noise, mut pairs) =
            (DMatrix::zeros(n + 1, n + 1), DMatrix::zeros(n, n), 0.0);
        let unfilled = Self {
            stepper,
            chances: task.chances(),
            center,
            mean: mean.clone(),
            noise: noise.clone(),
            pairs,
        };
        unfilled.for_each_outcome(&mut |chance, entries| {
            entries
                .iter()
                .for_each(|&(i, j, value)| mean[(i, j)] += chance * value);
            let at_center = &entries[entries.partition_point(|entry| entry.1 < n)..];
            for &(i, _, left) in at_center {
                at_center
                    .iter()
                    .for_each(|&(j, _, right)| noise[(j, i)] += chance * left * right);
            }
            pairs += entries.len() as f64 * entries.len() as f64;
        });
        Some(Self {
            mean,
            noise,
            pairs,
            ..unfilled
        })
    }

    pub fn weights(&self) -> usize {
        self.center.len()
    }

    /// Gives each outcome's chance and C_k, column by column.
    pub fn for_each_outcome(&self, visit: &mut dyn FnMut(f64, &[Entry])) {
        // So far out, the update's constant part is lost in rounding. A power of two divides out exactly.
        const FAR: f64 = f64::from_bits((1023 + 400) << 52);
        let n = self.weights();
        let (mut probe, mut centered) = (self.stepper.plain(&[]), self.stepper.plain(&self.center));
        let (mut entries, mut constant) = (Vec::new(), vec![0.0; n]);
        for (outcome, &chance) in self
            .chances
            .iter()
            .enumerate()
            .filter(|entry| *entry.1 > 0.0)
        {
            self.stepper.apply(outcome, 1.0, &mut probe);
            constant.copy_from_slice(&probe.change);
            probe.change.fill(0.0);
            let mut collect = |change: &mut [f64], column: usize, factor: f64| {
                for (row, x) in change
                    .iter_mut()
                    .enumerate()
                    .filter(|entry| *entry.1 != 0.0)
                {
                    entries.push((row, column, std::mem::take(x) * factor));
                }
            };
            for column in 0..n {
                probe.weights[column] = FAR;
                self.stepper.apply(outcome, 1.0, &mut probe);
                probe.weights[column] = 0.0;
                add_scaled(&mut probe.change, -1.0, &constant);
                collect(&mut probe.change, column, 1.0 / FAR);
            }
            self.stepper.apply(outcome, 1.0, &mut centered);
            collect(&mut centered.change, n, 1.0);
            visit(chance, &entries);
            entries.clear();
        }
    }

    /// The matrix J of the mean update z −= J z.
    pub fn jacobian(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.weights(), self.weights(), |i, j| -self.mean[(i, j)])
    }
}
