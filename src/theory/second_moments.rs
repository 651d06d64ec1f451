//! The exact mean squared error of a linear update, at any step.
//!
//! With x ← B_k x, the second moment X = E[x xᵀ] evolves linearly. So do E[x Sᵀ] and E[Sᵀ Q S] for the running sum S.
//! Doubling the span of that map reaches any step in O(n⁶ log t). Matrices here are flat and go column by column.

use nalgebra::DMatrix;

use super::doubling::{making_up, spans_up_to};
use super::linearized::{Entry, Linearized};
use crate::learn::evaluation::Average;
use crate::linalg::{add_product, add_scaled, dot};

/// Where entry (i, j) of a symmetric matrix is kept, when only its lower triangle is, row by row.
fn packed(i: usize, j: usize) -> usize {
    let row = i.max(j);
    let column = i.min(j);
    row * (row + 1) / 2 + column
}

/// x xᵀ, packed.
fn packed_square(x: &[f64]) -> Vec<f64> {
    (0..x.len())
        .flat_map(|row| (0..=row).map(move |column| x[row] * x[column]))
        .collect()
}

fn plus_identity(matrix: &[f64], size: usize) -> Vec<f64> {
    let mut sum = matrix.to_vec();
    for i in 0..size {
        sum[i * size + i] += 1.0;
    }
    sum
}

/// The second moments of x and S. In a [`Span`], each field holds one set of them for each entry of X, end to end.
#[derive(Clone)]
struct Moments {
    /// X, packed.
    square: Vec<f64>,
    /// E[x Sᵀ].
    cross: Vec<f64>,
    /// E[Sᵀ Q S] for each form Q.
    sums: Vec<f64>,
}

/// What 2ⁱ steps do. Maps are kept less the identity, so that tiny steps keep their digits.
struct Span {
    /// The change of X, and the other two moments from S = 0, for each entry of X.
    effect: Moments,
    /// The change of E[x].
    drift: Vec<f64>,
    /// E[S], given x.
    total: Vec<f64>,
    /// Takes E[x Sᵀ] to the cross term that it adds to each E[Sᵀ Q S].
    pairing: Vec<f64>,
}

/// The sizes and forms that all spans have in common.
struct Evolution<'a> {
    /// The length of x.
    size: usize,
    forms: &'a [DMatrix<f64>],
    /// Whether the moments of S are needed.
    averaged: bool,
}

impl Evolution<'_> {
    /// How many entries a packed matrix has.
    fn entries(&self) -> usize {
        packed(self.size, 0)
    }

    /// Each of several packed matrices in full.
    fn unpacked(&self, squares: &[f64]) -> Vec<f64> {
        let mut full = Vec::new();
        for square in squares.chunks(self.entries()) {
            for column in 0..self.size {
                full.extend((0..self.size).map(|row| square[packed(row, column)]));
            }
        }
        full
    }

    /// tr(Q X) for each full matrix X and each form Q.
    fn traces(&self, full: &[f64]) -> Vec<f64> {
        full.chunks(self.size * self.size)
            .flat_map(|x| self.forms.iter().map(|form| dot(form.as_slice(), x)))
            .collect()
    }

    /// The moments where X is `square` and the sum S is about to begin.
    fn before_summing(&self, square: Vec<f64>) -> Moments {
        Moments {
            square,
            cross: vec![0.0; self.size * self.size],
            sums: vec![0.0; self.forms.len()],
        }
    }

    /// [`Span::pairing`], given [`Span::total`]. It has a row for each form Q, which holds 2 (Q · total)ᵀ.
    fn pairing(&self, total: &[f64]) -> Vec<f64> {
        let size = self.size;
        let forms = self.forms.len();
        let mut pairing = vec![0.0; forms * size * size];
        for (index, form) in self.forms.iter().enumerate() {
            let mut product = vec![0.0; size * size];
            add_product(&mut product, form.as_slice(), size, total);
            for column in 0..size {
                for row in 0..size {
                    pairing[(column * size + row) * forms + index] =
                        2.0 * product[row * size + column];
                }
            }
        }
        pairing
    }

    /// The matrix that takes a packed X to its change in one step: the mean of C X Cᵀ + C X + X Cᵀ.
    fn change_of_square(&self, update: &Linearized) -> Vec<f64> {
        let entries = self.entries();
        let mut map = vec![0.0; entries * entries];
        // Adds the map X ↦ chance · L X Rᵀ, for the lower triangle of the result.
        let mut add = |chance: f64, lefts: &[Entry], rights: &[Entry]| {
            for left in lefts {
                for right in rights.iter().filter(|right| right.row <= left.row) {
                    let from = packed(left.column, right.column);
                    let to = packed(left.row, right.row);
                    map[from * entries + to] += chance * left.value * right.value;
                }
            }
        };
        update.for_each_outcome(|chance, change| add(chance, change, change));
        let entry = |row, column, value| Entry { row, column, value };
        let mean: Vec<Entry> = (0..self.size)
            .flat_map(|j| (0..self.size).map(move |i| entry(i, j, update.mean[(i, j)])))
            .collect();
        let identity: Vec<Entry> = (0..self.size).map(|i| entry(i, i, 1.0)).collect();
        add(1.0, &mean, &identity);
        add(1.0, &identity, &mean);
        map
    }

    fn one_step(&self, update: &Linearized) -> Span {
        let square = self.change_of_square(update);
        // After one step S is x, so E[x Sᵀ] is the new X.
        let cross = if self.averaged {
            self.unpacked(&plus_identity(&square, self.entries()))
        } else {
            Vec::new()
        };
        let sums = self.traces(&cross);
        let drift = update.mean.as_slice().to_vec();
        let total = plus_identity(&drift, self.size);
        Span {
            effect: Moments {
                square,
                cross,
                sums,
            },
            pairing: self.pairing(&total),
            drift,
            total,
        }
    }

    /// Moves `moments` on by `span`. `square` is their X in full, since a span's own moments hold only its change.
    fn apply(&self, span: &Span, square: &[f64], moments: &mut Moments) {
        let effect = &span.effect;
        if self.averaged {
            let size = self.size;
            let forms = self.forms.len();
            let cross = moments.cross.clone();
            add_product(&mut moments.sums, &effect.sums, forms, square);
            add_product(&mut moments.sums, &span.pairing, forms, &cross);
            add_product(&mut moments.cross, &span.drift, size, &cross);
            add_product(&mut moments.cross, &effect.cross, size * size, square);
        }
        add_product(&mut moments.square, &effect.square, self.entries(), square);
    }

    fn doubled(&self, span: &Span) -> Span {
        let square = plus_identity(&span.effect.square, self.entries());
        let mut effect = span.effect.clone();
        self.apply(span, &square, &mut effect);
        // The first half gives M, and the second (I + drift) M.
        let both_halves = |first_half: &[f64]| {
            let mut sum = first_half.to_vec();
            add_scaled(&mut sum, 1.0, first_half);
            add_product(&mut sum, &span.drift, self.size, first_half);
            sum
        };
        let total = both_halves(&span.total);
        Span {
            effect,
            drift: both_halves(&span.drift),
            pairing: self.pairing(&total),
            total,
        }
    }

    fn advance(&self, spans: &[Span], steps: u64, moments: &mut Moments) {
        for span in making_up(steps, spans) {
            self.apply(span, &moments.square.clone(), moments);
        }
    }
}

/// E[xᵀ Q x] for the reported weights, by checkpoint and then by form. `first` is x at step 0.
pub(crate) fn mean_squares(
    update: &Linearized,
    forms: &[DMatrix<f64>],
    first: &[f64],
    average: Average,
    checkpoints: &[u64],
) -> Vec<Vec<f64>> {
    let evolution = Evolution {
        size: first.len(),
        forms,
        averaged: average != Average::None,
    };
    let last = checkpoints[checkpoints.len() - 1];
    let spans = spans_up_to(last, evolution.one_step(update), |span| {
        evolution.doubled(span)
    });
    let mut moments = evolution.before_summing(packed_square(first));
    let mut reached = 0;
    let mut by_checkpoint = Vec::new();
    for &step in checkpoints {
        let count = step - average.skipped(step);
        // Each tail has a sum of its own, so the shared moments stop where it begins.
        let target = if average == Average::Tail {
            step - count
        } else {
            step
        };
        evolution.advance(&spans, target - reached, &mut moments);
        reached = target;
        let sums = match average {
            Average::None => evolution.traces(&evolution.unpacked(&moments.square)),
            Average::All => moments.sums.clone(),
            Average::Tail => {
                let mut tail = evolution.before_summing(moments.square.clone());
                evolution.advance(&spans, count, &mut tail);
                tail.sums
            }
        };
        let square_count = count as f64 * count as f64;
        by_checkpoint.push(sums.iter().map(|sum| sum / square_count).collect());
    }
    by_checkpoint
}
