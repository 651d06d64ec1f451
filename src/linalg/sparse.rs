//! Sparse rows, for transition matrices and feature tables alike.

use std::collections::VecDeque;
use std::ops::{Add, Mul};

use nalgebra::DMatrix;
use wide::f64x4;

/// What a matrix can multiply: a number, or the numbers of several trials side by side.
pub(crate) trait Scalar: Copy + Add<Output = Self> + Mul<Output = Self> {
    /// `x`, for every trial.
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
        f64x4::splat(x)
    }
}

/// A matrix in compressed sparse rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sparse {
    columns: usize,
    /// Where each row begins in `entries`, and then where the last one ends.
    starts: Vec<usize>,
    /// Columns and values. Within a row the columns rise, and every one is below `columns`, which the engine's
    /// unchecked access relies on.
    entries: Vec<(usize, f64)>,
}

impl Sparse {
    /// Each row lists columns and values. Entries that share a row and a column are added, and zeros are left out.
    pub(crate) fn from_rows<R: IntoIterator<Item = (usize, f64)>>(
        columns: usize,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let mut builder = Builder::new(columns);
        for row in rows {
            for (column, value) in row {
                builder.add(column, value);
            }
            builder.close_row();
        }
        builder.matrix
    }

    /// The non-zero entries of `matrix`.
    pub(crate) fn from_dense(matrix: &DMatrix<f64>) -> Self {
        let row = |i| (0..matrix.ncols()).map(move |j| (j, matrix[(i, j)]));
        Self::from_rows(matrix.ncols(), (0..matrix.nrows()).map(row))
    }

    /// The square matrix with these values on its diagonal.
    pub(crate) fn diagonal(values: &[f64]) -> Self {
        let rows = values.iter().enumerate().map(|(i, &value)| [(i, value)]);
        Self::from_rows(values.len(), rows)
    }

    /// The same matrix with its zeros written out.
    pub(crate) fn to_dense(&self) -> DMatrix<f64> {
        let mut dense = DMatrix::zeros(self.height(), self.columns);
        for (i, row) in self.rows().enumerate() {
            for &(j, value) in row {
                dense[(i, j)] = value;
            }
        }
        dense
    }

    /// The number of rows.
    pub(crate) fn height(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of columns.
    pub(crate) fn width(&self) -> usize {
        self.columns
    }

    /// The number of entries that are kept.
    pub(crate) fn nonzeros(&self) -> usize {
        self.entries.len()
    }

    /// A row's columns and values, by rising column.
    #[inline(always)]
    pub(crate) fn row(&self, index: usize) -> &[(usize, f64)] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }

    /// Every row, from the top.
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = &[(usize, f64)]> {
        (0..self.height()).map(|index| self.row(index))
    }

    /// The dot product of one row with `x`.
    #[inline(always)]
    pub(crate) fn dot_row<T: Scalar>(&self, index: usize, x: &[T]) -> T {
        let mut sum = T::of(0.0);
        for &(j, value) in self.row(index) {
            sum = sum + x[j] * T::of(value);
        }
        sum
    }

    /// `target += factor · row`.
    #[inline(always)]
    pub(crate) fn add_row(&self, index: usize, factor: f64, target: &mut [f64]) {
        for &(j, value) in self.row(index) {
            target[j] += value * factor;
        }
    }

    /// A x.
    pub(crate) fn apply<T: Scalar>(&self, x: &[T]) -> Vec<T> {
        (0..self.height())
            .map(|index| self.dot_row(index, x))
            .collect()
    }

    /// Aᵀ x.
    pub(crate) fn apply_transposed(&self, x: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.columns];
        for (index, &x) in x.iter().take(self.height()).enumerate() {
            self.add_row(index, x, &mut product);
        }
        product
    }

    /// Aᵀ.
    #[must_use]
    pub(crate) fn transposed(&self) -> Self {
        let mut rows = vec![Vec::new(); self.columns];
        for (i, row) in self.rows().enumerate() {
            for &(j, value) in row {
                rows[j].push((i, value));
            }
        }
        Self::from_rows(self.height(), rows)
    }

    /// The product with `other` on the right.
    #[must_use]
    pub(crate) fn times(&self, other: &Self) -> Self {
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

    /// This matrix less `other`.
    #[must_use]
    pub(crate) fn minus(&self, other: &Self) -> Self {
        let row = |i| {
            let negated = other.row(i).iter().map(|&(j, value)| (j, -value));
            self.row(i).iter().copied().chain(negated)
        };
        Self::from_rows(self.columns, (0..self.height()).map(row))
    }

    /// Multiplies row `i` by `factor(i)`.
    #[must_use]
    pub(crate) fn scale_rows(&self, factor: impl Fn(usize) -> f64) -> Self {
        let mut scaled = self.clone();
        for i in 0..self.height() {
            let factor = factor(i);
            for (_, value) in &mut scaled.entries[self.starts[i]..self.starts[i + 1]] {
                *value *= factor;
            }
        }
        scaled
    }

    /// The square block on the rows and columns `kept`, in their order.
    #[must_use]
    pub(crate) fn restricted(&self, kept: &[usize]) -> Self {
        let mut position = vec![None; self.columns];
        for (new, &old) in kept.iter().enumerate() {
            position[old] = Some(new);
        }
        let row = |&i: &usize| {
            self.row(i)
                .iter()
                .filter_map(|&(j, value)| Some((position[j]?, value)))
        };
        Self::from_rows(kept.len(), kept.iter().map(row))
    }

    /// The fewest edges from any of `sources` to each node, with the non-zero entries as edges.
    pub(crate) fn distances(&self, sources: impl IntoIterator<Item = usize>) -> Vec<Option<usize>> {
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
    pub(crate) fn reachable(&self, sources: impl IntoIterator<Item = usize>) -> Vec<bool> {
        self.distances(sources)
            .iter()
            .map(Option::is_some)
            .collect()
    }
}

/// Makes a matrix row by row.
struct Builder {
    matrix: Sparse,
    /// Of the open row, by column.
    sums: Box<[f64]>,
    /// The columns that the open row has used. One may be listed twice.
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
        for column in self.touched.drain(..) {
            let sum = std::mem::take(&mut self.sums[column]);
            if sum != 0.0 {
                self.matrix.entries.push((column, sum));
            }
        }
        self.matrix.starts.push(self.matrix.entries.len());
    }
}
