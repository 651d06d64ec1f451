//! Feature tables, laid out for the two things an update does: a dot product with a row, and adding a row.

use std::array::from_fn;
use std::sync::Arc;

use wide::f64x4;

use crate::model::Features;

/// The features of `N` heads. Each representation also chooses how the weights lie in memory, in cells.
pub trait Rows<const N: usize>: Send + Sync + 'static {
    type Cell: Copy + Send;

    fn zeros(&self) -> Vec<Self::Cell>;
    fn weight(cells: &mut [Self::Cell], head: usize, column: usize) -> &mut f64;
    /// The row that holds a state's features.
    fn row_of(&self, state: usize) -> usize {
        state
    }
    /// Multiplications for one row and one head, roughly.
    fn cost(&self) -> f64;

    fn dot(&self, cells: &[Self::Cell], row: usize) -> [f64; N];
    fn add(&self, cells: &mut [Self::Cell], row: usize, amounts: [f64; N]);
    #[inline(always)]
    fn dot_both(&self, cells: &[Self::Cell], here: usize, next: usize) -> ([f64; N], [f64; N]) {
        (self.dot(cells, here), self.dot(cells, next))
    }
}

/// Each state has a single 1. Its row is then simply its column.
pub struct OneHot {
    columns: Vec<usize>,
    width: usize,
}

impl OneHot {
    pub fn new(features: &Features) -> Self {
        let columns = features.table.rows().map(|row| row.first().map_or(0, |entry| entry.0)).collect();
        Self { columns, width: features.width() }
    }
}

impl<const N: usize> Rows<N> for OneHot {
    type Cell = [f64; N];

    fn zeros(&self) -> Vec<[f64; N]> {
        vec![[0.0; N]; self.width]
    }

    fn weight(cells: &mut [[f64; N]], head: usize, column: usize) -> &mut f64 {
        &mut cells[column][head]
    }

    fn row_of(&self, state: usize) -> usize {
        self.columns[state]
    }

    fn cost(&self) -> f64 {
        0.0
    }

    #[inline(always)]
    fn dot(&self, cells: &[[f64; N]], row: usize) -> [f64; N] {
        cells[row]
    }

    #[inline(always)]
    fn add(&self, cells: &mut [[f64; N]], row: usize, amounts: [f64; N]) {
        cells[row] = from_fn(|head| cells[row][head] + amounts[head]);
    }
}

/// At most two features are non-zero in any state, as with Baird's or with interpolation. Rows are padded to two.
pub struct Narrow {
    rows: Vec<[(usize, f64); Self::WIDTH]>,
    width: usize,
}

impl Narrow {
    pub const WIDTH: usize = 2;

    pub fn new(features: &Features) -> Self {
        // Padding points at a spare cell, so that it never waits on a real weight.
        let padded = |row: &[(usize, f64)]| from_fn(|i| row.get(i).copied().unwrap_or((features.width(), 0.0)));
        Self { rows: features.table.rows().map(padded).collect(), width: features.width() + 1 }
    }
}

impl<const N: usize> Rows<N> for Narrow {
    type Cell = [f64; N];

    fn zeros(&self) -> Vec<[f64; N]> {
        vec![[0.0; N]; self.width]
    }

    fn weight(cells: &mut [[f64; N]], head: usize, column: usize) -> &mut f64 {
        &mut cells[column][head]
    }

    fn cost(&self) -> f64 {
        2.0
    }

    #[inline(always)]
    fn dot(&self, cells: &[[f64; N]], row: usize) -> [f64; N] {
        let [(i, x), (j, y)] = self.rows[row];
        from_fn(|head| cells[i][head] * x + cells[j][head] * y)
    }

    #[inline(always)]
    fn add(&self, cells: &mut [[f64; N]], row: usize, amounts: [f64; N]) {
        for (column, x) in self.rows[row] {
            cells[column] = from_fn(|head| cells[column][head] + amounts[head] * x);
        }
    }
}

/// Full rows, four columns to a cell. `TABLES` is 1 where the heads share their features.
pub struct Dense<const TABLES: usize> {
    table: Vec<[f64x4; TABLES]>,
    cells: usize,
}

impl<const TABLES: usize> Dense<TABLES> {
    pub fn new(heads: [&Arc<Features>; TABLES]) -> Self {
        let cells = heads.iter().map(|features| features.width().div_ceil(4)).max().unwrap_or(0);
        let mut table = vec![[f64x4::ZERO; TABLES]; heads[0].table.height() * cells];
        for (head, features) in heads.iter().enumerate() {
            for (row, padded) in features.table.rows().zip(table.chunks_mut(cells)) {
                row.iter().for_each(|&(column, x)| padded[column / 4][head].as_mut_array()[column % 4] = x);
            }
        }
        Self { table, cells }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[[f64x4; TABLES]] {
        &self.table[row * self.cells..][..self.cells]
    }
}

/// In a fixed order, which a library's horizontal sum does not promise across platforms.
#[inline(always)]
fn sum(parts: f64x4) -> f64 {
    let [a, b, c, d] = parts.to_array();
    (a + c) + (b + d)
}

impl<const N: usize, const TABLES: usize> Rows<N> for Dense<TABLES> {
    type Cell = [f64x4; N];

    fn zeros(&self) -> Vec<Self::Cell> {
        vec![[f64x4::ZERO; N]; self.cells]
    }

    fn weight(cells: &mut [Self::Cell], head: usize, column: usize) -> &mut f64 {
        &mut cells[column / 4][head].as_mut_array()[column % 4]
    }

    fn cost(&self) -> f64 {
        2.0 + self.cells as f64
    }

    #[inline(always)]
    fn dot(&self, cells: &[Self::Cell], row: usize) -> [f64; N] {
        self.dot_both(cells, row, row).0
    }

    #[inline(always)]
    fn dot_both(&self, cells: &[Self::Cell], here: usize, next: usize) -> ([f64; N], [f64; N]) {
        let (mut at_here, mut at_next) = ([f64x4::ZERO; N], [f64x4::ZERO; N]);
        for ((cell, x), y) in cells.iter().zip(self.row(here)).zip(self.row(next)) {
            for head in 0..N {
                at_here[head] += cell[head] * x[head % TABLES];
                at_next[head] += cell[head] * y[head % TABLES];
            }
        }
        (from_fn(|head| sum(at_here[head])), from_fn(|head| sum(at_next[head])))
    }

    #[inline(always)]
    fn add(&self, cells: &mut [Self::Cell], row: usize, amounts: [f64; N]) {
        for (cell, x) in cells.iter_mut().zip(self.row(row)) {
            for head in 0..N {
                cell[head] += f64x4::splat(amounts[head]) * x[head % TABLES];
            }
        }
    }
}

/// Any other sparse tables, one for each head.
pub struct Scattered<const N: usize>([Arc<Features>; N]);

impl<const N: usize> Scattered<N> {
    pub fn new(heads: &[Arc<Features>; N]) -> Self {
        Self(heads.clone())
    }
}

impl<const N: usize> Rows<N> for Scattered<N> {
    type Cell = [f64; N];

    fn zeros(&self) -> Vec<[f64; N]> {
        vec![[0.0; N]; self.0.iter().map(|features| features.width()).max().unwrap_or(0)]
    }

    fn weight(cells: &mut [[f64; N]], head: usize, column: usize) -> &mut f64 {
        &mut cells[column][head]
    }

    fn cost(&self) -> f64 {
        let per_row = |features: &Arc<Features>| features.table.nonzeros() as f64 / features.table.height() as f64;
        4.0 + self.0.iter().map(per_row).fold(0.0, f64::max)
    }

    #[inline(always)]
    fn dot(&self, cells: &[[f64; N]], row: usize) -> [f64; N] {
        from_fn(|head| self.0[head].table.row(row).iter().map(|&(column, x)| cells[column][head] * x).sum())
    }

    #[inline(always)]
    fn add(&self, cells: &mut [[f64; N]], row: usize, amounts: [f64; N]) {
        for (head, features) in self.0.iter().enumerate() {
            features.table.row(row).iter().for_each(|&(column, x)| cells[column][head] += amounts[head] * x);
        }
    }
}
