//! Feature tables, laid out for the two things an update does: a dot product with a row, and adding a row.
//!
//! Loops are unrolled and vectorised by hand, because the page's build optimises for size.

use std::sync::Arc;

use wide::f64x2;

use super::slab::{HEADER, Slab, Slot};
use crate::linalg::Sparse;
use crate::mdp::Features;
use crate::simd::both;

/// Where a representation keeps things in a slab.
pub struct Layout {
    /// By state: the slot of its lag. States with the same features may share one.
    pub lags: Vec<usize>,
    /// By head and column: the weight's position, counting two to a slot.
    pub weights: Vec<Vec<usize>>,
    pub slots: usize,
    /// Of one update, roughly.
    pub nanoseconds: f64,
}

impl Layout {
    /// A lag for each state, after `cells` slots of weights.
    fn by_state(
        heads: &[Arc<Features>],
        cells: usize,
        nanoseconds: f64,
        position: &dyn Fn(usize, usize) -> usize,
    ) -> Self {
        let (states, first_lag) = (heads[0].table.height(), HEADER + cells);
        let of_head = |head: usize| {
            (0..heads[head].width())
                .map(|column| 2 * HEADER + position(head, column))
                .collect()
        };
        let (weights, lags) = (
            (0..heads.len()).map(of_head).collect(),
            (first_lag..first_lag + states).collect(),
        );
        Self {
            lags,
            weights,
            slots: first_lag + states,
            nanoseconds,
        }
    }
}

/// # Safety
/// Given a row that it made for a state of `heads`, the methods must touch only slots below [`Layout::slots`]. Callers
/// must give only such rows, and slabs of that size.
pub unsafe trait Rows: Send + Sync + 'static {
    /// What a sample carries, so that an update finds a state's features with no further look-up.
    type Row: Copy + Send + Sync;

    fn layout(&self, heads: &[Arc<Features>]) -> Layout;
    fn row(&self, heads: &[Arc<Features>], state: usize, lag: Slot) -> Self::Row;

    /// Each head's dot product with two rows.
    unsafe fn dots(&self, slab: Slab, here: Self::Row, next: Self::Row) -> (f64x2, f64x2);
    unsafe fn add(&self, slab: Slab, row: Self::Row, amounts: f64x2);
    fn lag(row: Self::Row) -> Slot;
}

/// Each state has a single 1. A column's lags and then its weights share a cache line, so a row is just its lag.
pub struct OneHot;

unsafe impl Rows for OneHot {
    type Row = Slot;

    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        let lag = |row: &[(usize, f64)]| HEADER + 2 * row.first().map_or(0, |entry| entry.0);
        Layout {
            lags: heads[0].table.rows().map(lag).collect(),
            slots: HEADER + 2 * heads[0].width(),
            ..Layout::by_state(heads, 0, 3.0, &|head, column| 4 * column + 2 + head)
        }
    }

    fn row(&self, _: &[Arc<Features>], _: usize, lag: Slot) -> Slot {
        lag
    }

    #[inline(always)]
    unsafe fn dots(&self, slab: Slab, here: Slot, next: Slot) -> (f64x2, f64x2) {
        unsafe { (slab.at(here).get(1), slab.at(next).get(1)) }
    }

    #[inline(always)]
    unsafe fn add(&self, slab: Slab, row: Slot, amounts: f64x2) {
        unsafe { slab.at(row).add(1, amounts) }
    }

    #[inline(always)]
    fn lag(row: Slot) -> Slot {
        row
    }
}

/// At most two features are non-zero in any state, as with Baird's or with interpolation. Rows are padded to two.
pub struct Narrow;

#[derive(Clone, Copy)]
pub struct TwoEntries {
    values: [f64; 2],
    slots: [Slot; 2],
    lag: Slot,
}

impl Narrow {
    pub fn fits(features: &Features) -> bool {
        features.table.rows().all(|row| row.len() <= 2)
    }
}

impl TwoEntries {
    #[inline(always)]
    unsafe fn dot(self, slab: Slab) -> f64x2 {
        let Self {
            slots: [i, j],
            values: [x, y],
            ..
        } = self;
        unsafe { slab.at(i).get(0) * both(x) + slab.at(j).get(0) * both(y) }
    }
}

unsafe impl Rows for Narrow {
    type Row = TwoEntries;

    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        Layout::by_state(heads, heads[0].width() + 1, 5.0, &|head, column| {
            2 * column + head
        })
    }

    fn row(&self, heads: &[Arc<Features>], state: usize, lag: Slot) -> TwoEntries {
        // Padding points at a spare slot, so that it never waits on a real weight.
        let entry = |i: usize| {
            heads[0]
                .table
                .row(state)
                .get(i)
                .copied()
                .unwrap_or((heads[0].width(), 0.0))
        };
        let ((i, x), (j, y)) = (entry(0), entry(1));
        TwoEntries {
            slots: [Slot::new(HEADER + i), Slot::new(HEADER + j)],
            values: [x, y],
            lag,
        }
    }

    #[inline(always)]
    unsafe fn dots(&self, slab: Slab, here: TwoEntries, next: TwoEntries) -> (f64x2, f64x2) {
        unsafe { (here.dot(slab), next.dot(slab)) }
    }

    #[inline(always)]
    unsafe fn add(
        &self,
        slab: Slab,
        TwoEntries {
            slots: [i, j],
            values: [x, y],
            ..
        }: TwoEntries,
        amounts: f64x2,
    ) {
        unsafe {
            slab.at(i).add(0, amounts * both(x));
            slab.at(j).add(0, amounts * both(y));
        }
    }

    #[inline(always)]
    fn lag(row: TwoEntries) -> Slot {
        row.lag
    }
}

/// Full rows, in chunks of four columns. A slab holds each chunk's first head, then its second. `TABLES` is 1 where
/// the heads share their features.
pub struct Dense<const HEADS: usize, const TABLES: usize> {
    table: Vec<Chunk<TABLES>>,
    chunks: usize,
}

type Chunk<const TABLES: usize> = [[f64x2; 2]; TABLES];

impl<const HEADS: usize, const TABLES: usize> Dense<HEADS, TABLES> {
    pub fn new(heads: &[Arc<Features>]) -> Self {
        let chunks = heads
            .iter()
            .map(|features| features.width().div_ceil(4))
            .max()
            .unwrap_or(0);
        let mut table = vec![[[f64x2::ZERO; 2]; TABLES]; heads[0].table.height() * chunks];
        for (head, features) in heads[..TABLES].iter().enumerate() {
            for (row, padded) in features.table.rows().zip(table.chunks_mut(chunks)) {
                row.iter().for_each(|&(column, x)| {
                    padded[column / 4][head][column / 2 % 2].as_mut_array()[column % 2] = x
                });
            }
        }
        Self { table, chunks }
    }

    #[inline(always)]
    unsafe fn chunks_of(&self, (state, _): (u16, Slot)) -> &[Chunk<TABLES>] {
        let first = usize::from(state) * self.chunks;
        unsafe { self.table.get_unchecked(first..first + self.chunks) }
    }
}

/// The sum of each of two vectors, side by side.
#[inline(always)]
fn totals(first: f64x2, second: f64x2) -> f64x2 {
    let ([a, b], [c, d]) = (first.to_array(), second.to_array());
    f64x2::from_array([a, c]) + f64x2::from_array([b, d])
}

unsafe impl<const HEADS: usize, const TABLES: usize> Rows for Dense<HEADS, TABLES> {
    /// The state, and its lag.
    type Row = (u16, Slot);

    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        let cells = 2 * HEADS * self.chunks;
        Layout::by_state(heads, cells, 5.0 + 0.6 * cells as f64, &|head, column| {
            4 * (column / 4 * HEADS + head) + column % 4
        })
    }

    fn row(&self, _: &[Arc<Features>], state: usize, lag: Slot) -> Self::Row {
        (state as u16, lag)
    }

    #[inline(always)]
    unsafe fn dots(&self, slab: Slab, here: Self::Row, next: Self::Row) -> (f64x2, f64x2) {
        let (mut v, mut v_next, mut u, mut u_next) =
            (f64x2::ZERO, f64x2::ZERO, f64x2::ZERO, f64x2::ZERO);
        let mut cells = slab.offset(HEADER);
        for (x, y) in unsafe { self.chunks_of(here).iter().zip(self.chunks_of(next)) } {
            let (a, b) = unsafe { (cells.get(0), cells.get(1)) };
            v += a * x[0][0] + b * x[0][1];
            v_next += a * y[0][0] + b * y[0][1];
            if HEADS == 2 {
                let (a, b) = unsafe { (cells.get(2), cells.get(3)) };
                u += a * x[TABLES - 1][0] + b * x[TABLES - 1][1];
                u_next += a * y[TABLES - 1][0] + b * y[TABLES - 1][1];
            }
            cells = cells.offset(2 * HEADS);
        }
        (totals(v, u), totals(v_next, u_next))
    }

    #[inline(always)]
    unsafe fn add(&self, slab: Slab, row: Self::Row, amounts: f64x2) {
        let ([first, second], mut cells) = (amounts.to_array(), slab.offset(HEADER));
        let (first, second) = (both(first), both(second));
        for &x in unsafe { self.chunks_of(row) } {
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
    fn lag(row: Self::Row) -> Slot {
        row.1
    }
}

/// Any other sparse features. A row lists the columns that either head uses, with both heads' values.
pub struct Scattered(Box<[Vec<(Slot, f64x2)>]>);

impl Scattered {
    pub fn new(heads: &[Arc<Features>]) -> Self {
        let tables: [&Sparse; 2] = [&heads[0].table, &heads[heads.len() - 1].table];
        let row = |state: usize| {
            let [first, second] = tables.map(|table| table.row(state));
            let value = |row: &[(usize, f64)], column| {
                row.binary_search_by_key(&column, |entry| entry.0)
                    .map_or(0.0, |i| row[i].1)
            };
            let columns = first
                .iter()
                .chain(second.iter().filter(|entry| value(first, entry.0) == 0.0));
            columns
                .map(|&(column, _)| {
                    (
                        Slot::new(HEADER + column),
                        f64x2::from_array([value(first, column), value(second, column)]),
                    )
                })
                .collect()
        };
        Self((0..tables[0].height()).map(row).collect())
    }

    #[inline(always)]
    unsafe fn dot(&self, slab: Slab, state: u16) -> f64x2 {
        let mut sum = f64x2::ZERO;
        for &(slot, x) in &self.0[usize::from(state)] {
            sum += unsafe { slab.at(slot).get(0) } * x;
        }
        sum
    }
}

unsafe impl Rows for Scattered {
    /// The state, and its lag.
    type Row = (u16, Slot);

    fn layout(&self, heads: &[Arc<Features>]) -> Layout {
        let per_row = self.0.iter().map(Vec::len).sum::<usize>() as f64 / self.0.len() as f64;
        let cells = heads[0].width().max(heads[heads.len() - 1].width());
        Layout::by_state(heads, cells, 6.0 + 1.5 * per_row, &|head, column| {
            2 * column + head
        })
    }

    fn row(&self, _: &[Arc<Features>], state: usize, lag: Slot) -> Self::Row {
        (state as u16, lag)
    }

    #[inline(always)]
    unsafe fn dots(&self, slab: Slab, here: Self::Row, next: Self::Row) -> (f64x2, f64x2) {
        unsafe { (self.dot(slab, here.0), self.dot(slab, next.0)) }
    }

    #[inline(always)]
    unsafe fn add(&self, slab: Slab, row: Self::Row, amounts: f64x2) {
        for &(slot, x) in &self.0[usize::from(row.0)] {
            unsafe { slab.at(slot).add(0, amounts * x) };
        }
    }

    #[inline(always)]
    fn lag(row: Self::Row) -> Slot {
        row.1
    }
}
