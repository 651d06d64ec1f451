//! Feature tables, laid out for the two things an update does: a dot product with a row, and adding a row.
//!
//! Loops are unrolled and vectorised by hand, because the page's build optimises for size.

use std::sync::Arc;

use wide::f64x2;

use super::slab::{HEADER, Slab};
use crate::exact::Sparse;
use crate::model::Features;

/// Where a representation keeps things in a slab.
pub struct Layout {
    /// By state.
    pub rows: Vec<usize>,
    /// By row: the slot of its lag.
    pub lags: Vec<usize>,
    /// By head and column: the weight's position, counting two to a slot.
    pub weights: Vec<Vec<usize>>,
    pub slots: usize,
    /// Of one update, roughly.
    pub nanoseconds: f64,
}

impl Layout {
    /// A row for each state, with the lags after `cells` slots of weights.
    fn by_state(
        heads: &[Arc<Features>],
        cells: usize,
        nanoseconds: f64,
        position: &dyn Fn(usize, usize) -> usize,
    ) -> Self {
        let (states, first_lag) = (heads[0].table.height(), HEADER + cells);
        let of_head =
            |head: usize| (0..heads[head].width()).map(|column| 2 * HEADER + position(head, column)).collect();
        let (weights, lags) = ((0..heads.len()).map(of_head).collect(), (first_lag..first_lag + states).collect());
        Self { rows: (0..states).collect(), lags, weights, slots: first_lag + states, nanoseconds }
    }
}

/// # Safety
/// Given a row of the layout, the methods must touch only slots below [`Layout::slots`]. Callers must give only such
/// rows, and slabs of that size.
pub unsafe trait Rows: Send + Sync + 'static {
    /// What the inner loop keeps in registers.
    type View<'a>: View;

    fn layout(&self, heads: &[Arc<Features>]) -> Layout;
    fn view(&self) -> Self::View<'_>;
}

pub trait View: Copy {
    /// Each head's dot product with two rows.
    unsafe fn dots(self, slab: Slab, here: usize, next: usize) -> (f64x2, f64x2);
    unsafe fn add(self, slab: Slab, row: usize, amounts: f64x2);
    fn lag(self, row: usize) -> usize;
}

/// Each state has a single 1, so its row is simply its column. A column's weights and lags share a cache line.
#[derive(Clone, Copy)]
pub struct OneHot;

unsafe impl Rows for OneHot {
    type View<'a> = Self;

    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        let (table, width) = (&heads[0].table, heads[0].width());
        Layout {
            rows: table.rows().map(|row| row.first().map_or(0, |entry| entry.0)).collect(),
            lags: (0..width).map(|column| self.lag(column)).collect(),
            slots: HEADER + 2 * width,
            ..Layout::by_state(heads, 0, 3.0, &|head, column| 4 * column + head)
        }
    }

    fn view(&self) -> Self {
        Self
    }
}

impl View for OneHot {
    #[inline(always)]
    unsafe fn dots(self, slab: Slab, here: usize, next: usize) -> (f64x2, f64x2) {
        unsafe { (slab.get(HEADER + 2 * here), slab.get(HEADER + 2 * next)) }
    }

    #[inline(always)]
    unsafe fn add(self, slab: Slab, row: usize, amounts: f64x2) {
        unsafe { slab.add(HEADER + 2 * row, amounts) }
    }

    #[inline(always)]
    fn lag(self, row: usize) -> usize {
        HEADER + 2 * row + 1
    }
}

/// A table of rows, and the slot where the lags begin.
#[derive(Clone, Copy)]
pub struct Table<T>(T, usize);

/// At most two features are non-zero in any state, as with Baird's or with interpolation. Rows are padded to two.
pub struct Narrow(Table<Vec<TwoEntries>>);

#[derive(Clone, Copy)]
pub struct TwoEntries {
    slots: [u32; 2],
    values: [f64; 2],
}

impl Narrow {
    pub fn fits(features: &Features) -> bool {
        features.table.rows().all(|row| row.len() <= 2)
    }

    pub fn new(features: &Features) -> Self {
        // Padding points at a spare slot, so that it never waits on a real weight.
        let padded = |row: &[(usize, f64)]| {
            let entries = [0, 1].map(|i| row.get(i).copied().unwrap_or((features.width(), 0.0)));
            TwoEntries { slots: entries.map(|entry| (HEADER + entry.0) as u32), values: entries.map(|entry| entry.1) }
        };
        Self(Table(features.table.rows().map(padded).collect(), HEADER + features.width() + 1))
    }
}

unsafe impl Rows for Narrow {
    type View<'a> = Table<&'a [TwoEntries]>;

    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        Layout::by_state(heads, self.0.1 - HEADER, 5.0, &|head, column| 2 * column + head)
    }

    fn view(&self) -> Self::View<'_> {
        Table(&self.0.0, self.0.1)
    }
}

impl View for Table<&[TwoEntries]> {
    #[inline(always)]
    unsafe fn dots(self, slab: Slab, here: usize, next: usize) -> (f64x2, f64x2) {
        let dot = |row: usize| unsafe {
            let TwoEntries { slots: [i, j], values: [x, y] } = *self.0.get_unchecked(row);
            slab.get(i as usize) * x + slab.get(j as usize) * y
        };
        (dot(here), dot(next))
    }

    #[inline(always)]
    unsafe fn add(self, slab: Slab, row: usize, amounts: f64x2) {
        unsafe {
            let TwoEntries { slots: [i, j], values: [x, y] } = *self.0.get_unchecked(row);
            slab.add(i as usize, amounts * x);
            slab.add(j as usize, amounts * y);
        }
    }

    #[inline(always)]
    fn lag(self, row: usize) -> usize {
        self.1 + row
    }
}

/// Full rows, in chunks of four columns. A slab holds each chunk's first head, then its second. `TABLES` is 1 where
/// the heads share their features.
pub struct Dense<const HEADS: usize, const TABLES: usize> {
    table: Vec<Chunk<TABLES>>,
    chunks: usize,
}

type Chunk<const TABLES: usize> = [[f64x2; 2]; TABLES];

#[derive(Clone, Copy)]
pub struct DenseView<'a, const HEADS: usize, const TABLES: usize> {
    table: &'a [Chunk<TABLES>],
    chunks: usize,
}

impl<const HEADS: usize, const TABLES: usize> Dense<HEADS, TABLES> {
    pub fn new(heads: &[Arc<Features>]) -> Self {
        let chunks = heads.iter().map(|features| features.width().div_ceil(4)).max().unwrap_or(0);
        let mut table = vec![[[f64x2::ZERO; 2]; TABLES]; heads[0].table.height() * chunks];
        for (head, features) in heads[..TABLES].iter().enumerate() {
            for (row, padded) in features.table.rows().zip(table.chunks_mut(chunks)) {
                row.iter()
                    .for_each(|&(column, x)| padded[column / 4][head][column / 2 % 2].as_mut_array()[column % 2] = x);
            }
        }
        Self { table, chunks }
    }
}

unsafe impl<const HEADS: usize, const TABLES: usize> Rows for Dense<HEADS, TABLES> {
    type View<'a> = DenseView<'a, HEADS, TABLES>;

    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        let cells = 2 * HEADS * self.chunks;
        Layout::by_state(heads, cells, 5.0 + 0.6 * cells as f64, &|head, column| {
            4 * (column / 4 * HEADS + head) + column % 4
        })
    }

    fn view(&self) -> Self::View<'_> {
        DenseView { table: &self.table, chunks: self.chunks }
    }
}

/// The sum of each of two vectors, side by side.
#[inline(always)]
fn totals(first: f64x2, second: f64x2) -> f64x2 {
    let ([a, b], [c, d]) = (first.to_array(), second.to_array());
    f64x2::from_array([a, c]) + f64x2::from_array([b, d])
}

impl<const HEADS: usize, const TABLES: usize> View for DenseView<'_, HEADS, TABLES> {
    #[inline(always)]
    unsafe fn dots(self, slab: Slab, here: usize, next: usize) -> (f64x2, f64x2) {
        let [mut v, mut v_next, mut u, mut u_next] = [f64x2::ZERO; 4];
        let row = |row: usize| unsafe { self.table.get_unchecked(row * self.chunks..(row + 1) * self.chunks) };
        let mut cells = slab.offset(HEADER);
        for (x, y) in row(here).iter().zip(row(next)) {
            let [a, b] = unsafe { [cells.get(0), cells.get(1)] };
            v += a * x[0][0] + b * x[0][1];
            v_next += a * y[0][0] + b * y[0][1];
            if HEADS == 2 {
                let [a, b] = unsafe { [cells.get(2), cells.get(3)] };
                u += a * x[TABLES - 1][0] + b * x[TABLES - 1][1];
                u_next += a * y[TABLES - 1][0] + b * y[TABLES - 1][1];
            }
            cells = cells.offset(2 * HEADS);
        }
        (totals(v, u), totals(v_next, u_next))
    }

    #[inline(always)]
    unsafe fn add(self, slab: Slab, row: usize, amounts: f64x2) {
        let ([first, second], mut cells) = (amounts.to_array(), slab.offset(HEADER));
        for &x in unsafe { self.table.get_unchecked(row * self.chunks..(row + 1) * self.chunks) } {
            unsafe {
                cells.add(0, x[0][0] * first);
                cells.add(1, x[0][1] * first);
                if HEADS == 2 {
                    cells.add(2, x[TABLES - 1][0] * second);
                    cells.add(3, x[TABLES - 1][1] * second);
                }
            }
            cells = cells.offset(2 * HEADS);
        }
    }

    #[inline(always)]
    fn lag(self, row: usize) -> usize {
        HEADER + 2 * HEADS * self.chunks + row
    }
}

/// Any other sparse features. A row lists the columns that either head uses, with both heads' values.
pub struct Scattered(Table<Vec<Vec<(usize, f64x2)>>>);

impl Scattered {
    pub fn new(heads: &[Arc<Features>]) -> Self {
        let tables: [&Sparse; 2] = [&heads[0].table, &heads[heads.len() - 1].table];
        let row = |state: usize| {
            let [first, second] = tables.map(|table| table.row(state));
            let value = |row: &[(usize, f64)], column| {
                row.binary_search_by_key(&column, |entry| entry.0).map_or(0.0, |i| row[i].1)
            };
            let columns = first.iter().chain(second.iter().filter(|entry| value(first, entry.0) == 0.0));
            columns
                .map(|&(column, _)| (HEADER + column, f64x2::from_array([value(first, column), value(second, column)])))
                .collect()
        };
        Self(Table((0..tables[0].height()).map(row).collect(), HEADER + tables[0].width().max(tables[1].width())))
    }
}

unsafe impl Rows for Scattered {
    type View<'a> = Table<&'a [Vec<(usize, f64x2)>]>;

    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        let per_row = self.0.0.iter().map(Vec::len).sum::<usize>() as f64 / self.0.0.len() as f64;
        Layout::by_state(heads, self.0.1 - HEADER, 6.0 + 1.5 * per_row, &|head, column| 2 * column + head)
    }

    fn view(&self) -> Self::View<'_> {
        Table(&self.0.0, self.0.1)
    }
}

impl View for Table<&[Vec<(usize, f64x2)>]> {
    #[inline(always)]
    unsafe fn dots(self, slab: Slab, here: usize, next: usize) -> (f64x2, f64x2) {
        let dot =
            |row: usize| self.0[row].iter().fold(f64x2::ZERO, |sum, &(slot, x)| sum + unsafe { slab.get(slot) } * x);
        (dot(here), dot(next))
    }

    #[inline(always)]
    unsafe fn add(self, slab: Slab, row: usize, amounts: f64x2) {
        self.0[row].iter().for_each(|&(slot, x)| unsafe { slab.add(slot, amounts * x) });
    }

    #[inline(always)]
    fn lag(self, row: usize) -> usize {
        self.1 + row
    }
}
