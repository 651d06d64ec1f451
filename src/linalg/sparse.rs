//! Sparse rows, for transition matrices and feature tables alike.

use std::collections::VecDeque;
use std::ops::{Add, Mul};

use nalgebra::DMatrix;
use wide::f64x4;

use crate::simd::all_four;

/// What a matrix can multiply: a number, or the numbers of several trials side by side.
pub trait Scalar: Copy + Add<Output = Self> + Mul<Output = Self> {
    fn of(x: f64) -> Self;
}

impl Scalar for f64 {
    #[inline(always)]
    fn of(x: f64) -> Self {
        x
    }
}

impl Scalar for f64x4 {
    #[inline(always)]
    fn of(x: f64) -> Self {
        all_four(x)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sparse {
    columns: usize,
    starts: Vec<usize>,
    entries: Vec<(usize, f64)>,
}

impl Sparse {
    /// Entries that share a row and a column are added, and zeros are left out.
    pub fn from_rows<R: IntoIterator<Item = (usize, f64)>>(
        columns: usize,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let mut builder = Builder::new(columns);
        for row in rows {
            row.into_iter()
                .for_each(|(column, value)| builder.add(column, value));
            builder.close_row();
        }
        builder.matrix
    }

    pub fn from_dense(matrix: &DMatrix<f64>) -> Self {
        let row = |i| (0..matrix.ncols()).map(move |j| (j, matrix[(i, j)]));
        Self::from_rows(matrix.ncols(), (0..matrix.nrows()).map(row))
    }

    pub fn diagonal(values: &[f64]) -> Self {
        Self::from_rows(values.len(), values.iter().copied().enumerate().map(Some))
    }

    pub fn to_dense(&self) -> DMatrix<f64> {
        let mut dense = DMatrix::zeros(self.height(), self.columns);
        for (i, row) in self.rows().enumerate() {
            row.iter().for_each(|&(j, value)| dense[(i, j)] = value);
        }
        dense
    }

    pub fn height(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn width(&self) -> usize {
        self.columns
    }

    pub fn nonzeros(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[(usize, f64)] {
        // The page's build calls a function to index a `Vec`, but not to index a slice.
        let starts = self.starts.as_slice();
        &self.entries.as_slice()[starts[index]..starts[index + 1]]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[(usize, f64)]> {
        (0..self.height()).map(|index| self.row(index))
    }

    #[inline(always)]
    pub fn dot_row<T: Scalar>(&self, index: usize, x: &[T]) -> T {
        let mut sum = T::of(0.0);
        for &(j, value) in self.row(index) {
            sum = sum + x[j] * T::of(value);
        }
        sum
    }

    /// `target += factor · row`.
    #[inline(always)]
    pub fn add_row(&self, index: usize, factor: f64, target: &mut [f64]) {
        for &(j, value) in self.row(index) {
            target[j] += value * factor;
        }
    }

    pub fn apply<T: Scalar>(&self, x: &[T]) -> Vec<T> {
        (0..self.height())
            .map(|index| self.dot_row(index, x))
            .collect()
    }

    pub fn apply_transposed(&self, x: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.columns];
        x.iter()
            .take(self.height())
            .enumerate()
            .for_each(|(index, &x)| self.add_row(index, x, &mut product));
        product
    }

    #[must_use]
    pub fn transposed(&self) -> Self {
        let mut rows = vec![Vec::new(); self.columns];
        for (i, row) in self.rows().enumerate() {
            row.iter().for_each(|&(j, value)| rows[j].push((i, value)));
        }
        Self::from_rows(self.height(), rows)
    }

    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        let scaled = |&(k, factor): &(usize, f64)| {
            other
                .row(k)
                .iter()
                .map(move |&(j, value)| (j, factor * value))
        };
        Self::from_rows(
            other.columns,
            self.rows().map(|row| row.iter().flat_map(scaled)),
        )
    }

    #[must_use]
    pub fn minus(&self, other: &Self) -> Self {
        let row = |i| {
            self.row(i)
                .iter()
                .copied()
                .chain(other.row(i).iter().map(|&(j, value)| (j, -value)))
        };
        Self::from_rows(self.columns, (0..self.height()).map(row))
    }

    /// Multiplies row `i` by `factor(i)`.
    #[must_use]
    pub fn scale_rows(&self, factor: impl Fn(usize) -> f64) -> Self {
        let mut scaled = self.clone();
        for (i, bounds) in self.starts.windows(2).enumerate() {
            let factor = factor(i);
            scaled.entries[bounds[0]..bounds[1]]
                .iter_mut()
                .for_each(|entry| entry.1 *= factor);
        }
        scaled
    }

    /// The square block on the rows and columns `kept`, in their order.
    #[must_use]
    pub fn restricted(&self, kept: &[usize]) -> Self {
        let mut position = vec![None; self.columns];
        kept.iter()
            .enumerate()
            .for_each(|(new, &old)| position[old] = Some(new));
        let row = |&i: &usize| {
            self.row(i)
                .iter()
                .filter_map(|&(j, value)| Some((position[j]?, value)))
        };
        Self::from_rows(kept.len(), kept.iter().map(row))
    }

    /// The fewest edges from any of `sources` to each node, with the non-zero entries as edges.
    pub fn distances(&self, sources: impl IntoIterator<Item = usize>) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.columns];
        let mut pending: VecDeque<(usize, usize)> =
            sources.into_iter().map(|node| (node, 0)).collect();
        for &(node, _) in &pending {
            distances[node] = Some(0);
        }
        while let Some((node, distance)) = pending.pop_front() {
            for &(next, _) in self.row(node) {
                if distances[next].is_none() {
                    distances[next] = Some(distance + 1);
                    pending.push_back((next, distance + 1));
                }
            }
        }
        distances
    }

    /// Which nodes can be reached from `sources`.
    pub fn reachable(&self, sources: impl IntoIterator<Item = usize>) -> Vec<bool> {
        self.distances(sources)
            .iter()
            .map(Option::is_some)
            .collect()
    }
}

struct Builder {
    matrix: Sparse,
    /// Of the open row, by column.
    sums: Box<[f64]>,
    touched: Vec<usize>,
}

impl Builder {
    fn new(columns: usize) -> Self {
        let matrix = Sparse {
            columns,
            starts: vec![0],
            entries: Vec::new(),
        };
        Self {
            matrix,
            sums: vec![0.0; columns].into(),
            touched: Vec::new(),
        }
    }

    #[inline(always)]
    fn add(&mut self, column: usize, value: f64) {
        if self.sums[column] == 0.0 {
            self.touched.push(column);
        }
        self.sums[column] += value;
    }

    fn close_row(&mut self) {
        self.touched.sort_unstable();
        let entries = self
            .touched
            .drain(..)
            .map(|column| (column, std::mem::take(&mut self.sums[column])));
        self.matrix
            .entries
            .extend(entries.filter(|entry| entry.1 != 0.0));
        self.matrix.starts.push(self.matrix.entries.len());
    }
}
