//! Gaussian elimination of I − Q, after Grassmann, Taksar and Heyman.
//!
//! Each pivot is the sum of what leaves its state, so nothing is subtracted and even tiny probabilities keep their
//! digits. Rows are kept from their first entry to their last, so a banded chain costs little.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Sparse, Transitions, add_scaled, dot};

/// Keeps a pivot that underflowed from dividing by zero, with room left for products.
const TINY: f64 = 1e-150;
/// Where a stationary distribution is rescaled, long before it would overflow.
const HUGE: f64 = 1e50;
/// The product of an entry this small and a probability may underflow.
const NEAR_UNDERFLOW: f64 = 1e-280;

/// One state's row of the factors.
struct FactorRow {
    /// The column of the first multiplier. The last lies just before the diagonal.
    first: usize,
    multipliers: Vec<f64>,
    pivot: f64,
    /// The reduced probabilities, from just after the diagonal.
    reduced: Vec<f64>,
}

/// The triangular factors of I − Q.
pub(crate) struct Elimination {
    /// The states, in the order in which they were eliminated.
    order: Vec<usize>,
    rows: Vec<FactorRow>,
}

impl Elimination {
    pub(crate) fn new(transitions: &Transitions) -> Self {
        let order = farthest_first(transitions);
        let stopping = order
            .iter()
            .map(|&state| transitions.stopping[state])
            .collect();
        let rows = factorize(
            &transitions.onward.restricted(&order),
            stopping,
            f64::MIN_POSITIVE,
        );
        Self { order, rows }
    }

    /// An upper bound on the multiplications that [`Elimination::new`] takes.
    pub(crate) fn work(transitions: &Transitions) -> f64 {
        let ordered = transitions.onward.restricted(&farthest_first(transitions));
        // Fill-in never reaches past the last column that any row so far has used.
        let mut end = 0;
        // By row: the work of subtracting every earlier row.
        let mut work_before = vec![0.0];
        let mut total = 0.0;
        for (i, entries) in ordered.rows().enumerate() {
            let band = band(entries, i);
            total += work_before[i] - work_before[band.start];
            end = end.max(band.end);
            work_before.push(work_before[i] + (end - i) as f64);
        }
        total
    }

    /// Whether a chance of getting from one state to another may have been too small for a double.
    pub(crate) fn may_have_underflowed(&self) -> bool {
        let mut entries = self
            .rows
            .iter()
            .flat_map(|row| row.multipliers.iter().chain(&row.reduced));
        entries.any(|&entry| entry > 0.0 && entry < NEAR_UNDERFLOW)
    }

    /// (I − Q)⁻¹ b.
    pub(crate) fn solve(&self, b: &[f64]) -> Vec<f64> {
        let mut x = self.in_elimination_order(b);
        for (i, row) in self.rows.iter().enumerate() {
            x[i] += dot(&row.multipliers, &x[row.first..]);
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            x[i] = (x[i] + dot(&row.reduced, &x[i + 1..])) / row.pivot;
        }
        self.in_state_order(&x)
    }

    /// (I − Qᵀ)⁻¹ b.
    pub(crate) fn solve_transposed(&self, b: &[f64]) -> Vec<f64> {
        let mut x = self.in_elimination_order(b);
        for (i, row) in self.rows.iter().enumerate() {
            let solved = x[i] / row.pivot;
            x[i] = solved;
            add_scaled(&mut x[i + 1..], solved, &row.reduced);
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            let solved = x[i];
            add_scaled(&mut x[row.first..], solved, &row.multipliers);
        }
        self.in_state_order(&x)
    }

    fn in_elimination_order(&self, by_state: &[f64]) -> Vec<f64> {
        self.order.iter().map(|&state| by_state[state]).collect()
    }

    fn in_state_order(&self, ordered: &[f64]) -> Vec<f64> {
        let mut by_state = vec![0.0; ordered.len()];
        for (&state, &x) in self.order.iter().zip(ordered) {
            by_state[state] = x;
        }
        by_state
    }
}

/// The stationary distribution of an irreducible stochastic matrix.
pub(crate) fn stationary(chain: &Sparse) -> Vec<f64> {
    let states = chain.height();
    let rows = factorize(chain, vec![0.0; states], TINY);
    let mut x = vec![0.0; states];
    x[states - 1] = 1.0;
    for (i, row) in rows.iter().enumerate().rev() {
        // Along a chain with drift the entries grow geometrically, and would overflow.
        if x[i] > HUGE {
            let size = x[i];
            for entry in &mut x {
                *entry /= size;
            }
        }
        let solved = x[i];
        add_scaled(&mut x[row.first..], solved, &row.multipliers);
    }
    let total: f64 = x.iter().sum();
    x.iter().map(|x| (x / total).max(TINY)).collect()
}

/// The states farthest from stopping come first. Each then still has a direct way on when its turn comes, so no pivot
/// is smaller than one of the model's own probabilities, however long episodes are.
fn farthest_first(transitions: &Transitions) -> Vec<usize> {
    let mut order: Vec<usize> = (0..transitions.states()).collect();
    if transitions.stopping.contains(&0.0) {
        let steps = transitions.steps_to_stop();
        order.sort_by_key(|&state| Reverse(steps[state]));
    }
    order
}

/// The columns from a row's first entry to its last, widened to include the diagonal.
fn band(entries: &[(usize, f64)], diagonal: usize) -> Range<usize> {
    let first = entries.first().map_or(diagonal, |&(column, _)| column);
    let last = entries.last().map_or(diagonal, |&(column, _)| column);
    first.min(diagonal)..last.max(diagonal) + 1
}

/// Eliminates the states in order. Each row has the earlier rows folded into it, along with their chances of stopping.
fn factorize(onward: &Sparse, mut stopping: Vec<f64>, least_pivot: f64) -> Vec<FactorRow> {
    let mut rows: Vec<FactorRow> = Vec::with_capacity(onward.height());
    // The row being reduced, in full. It is all zeros between rows.
    let mut work = vec![0.0; onward.height()];
    for (i, entries) in onward.rows().enumerate() {
        let Range {
            start: first,
            mut end,
        } = band(entries, i);
        for &(column, probability) in entries {
            work[column] = probability;
        }
        for k in first..i {
            if work[k] == 0.0 {
                continue;
            }
            let multiplier = work[k] / rows[k].pivot;
            work[k] = multiplier;
            add_scaled(&mut work[k + 1..], multiplier, &rows[k].reduced);
            stopping[i] += multiplier * stopping[k];
            end = end.max(k + 1 + rows[k].reduced.len());
        }
        let reduced = work[i + 1..end].to_vec();
        let pivot = (stopping[i] + reduced.iter().sum::<f64>()).max(least_pivot);
        rows.push(FactorRow {
            first,
            multipliers: work[first..i].to_vec(),
            pivot,
            reduced,
        });
        work[first..end].fill(0.0);
    }
    rows
}
