//! The exact mean squared error of a linear update, at any step.
//!
//! With x ← B_k x, the second moment X = E[x xᵀ] evolves linearly. So do E[x Sᵀ] and E[Sᵀ Q S] for the running sum S.
//! Doubling the span of that map reaches any step in O(n⁶ log t). Matrices here are flat and go column by column.

use nalgebra::DMatrix;

use super::linearized::{Entry, Linearized};
use crate::learn::evaluation::Average;
use crate::linalg::{add_product, add_scaled};

/// Where entry (i, j) of a symmetric matrix is kept.
fn packed(i: usize, j: usize) -> usize {
    i.max(j) * (i.max(j) + 1) / 2 + i.min(j)
}

/// One or more ensembles, side by side.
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

struct Evolution<'a> {
    size: usize,
    forms: &'a [DMatrix<f64>],
    averaged: bool,
}

impl Evolution<'_> {
    fn entries(&self) -> usize {
        packed(self.size, 0)
    }

    fn plus_identity(matrix: &[f64], size: usize) -> Vec<f64> {
        let mut sum = matrix.to_vec();
        (0..size).for_each(|i| sum[i * size + i] += 1.0);
        sum
    }

    /// Each of several packed matrices in full.
    fn unpacked(&self, squares: &[f64]) -> Vec<f64> {
        let (size, entries) = (self.size, self.entries());
        let entry =
            |k: usize| squares[k / (size * size) * entries + packed(k % size, k / size % size)];
        (0..squares.len() / entries * size * size)
            .map(entry)
            .collect()
    }

    /// tr(Q X) for each form and each full matrix.
    fn traces(&self, full: &[f64]) -> Vec<f64> {
        let matrices = full.chunks(self.size * self.size);
        matrices
            .flat_map(|x| {
                self.forms
                    .iter()
                    .map(|form| crate::linalg::dot(form.as_slice(), x))
            })
            .collect()
    }

    fn span(&self, effect: Moments, drift: Vec<f64>, total: Vec<f64>) -> Span {
        let (size, forms) = (self.size, self.forms.len());
        let mut pairing = vec![0.0; forms * size * size];
        for (index, form) in self.forms.iter().enumerate() {
            let mut product = vec![0.0; size * size];
            add_product(&mut product, form.as_slice(), size, &total);
            (0..size * size).for_each(|k| {
                pairing[k * forms + index] = 2.0 * product[k % size * size + k / size]
            });
        }
        Span {
            effect,
            drift,
            total,
            pairing,
        }
    }

    fn one_step(&self, update: &Linearized) -> Span {
        let (size, entries) = (self.size, self.entries());
        let mut square = vec![0.0; entries * entries];
        let mut add = |chance: f64, left: &[Entry], right: &[Entry]| {
            for &(a, i, x) in left {
                for &(b, j, y) in right.iter().filter(|entry| entry.0 <= a) {
                    square[packed(i, j) * entries + packed(a, b)] += chance * x * y;
                }
            }
        };
        update.for_each_outcome(&mut |chance, change| add(chance, change, change));
        let drift = update.mean.as_slice().to_vec();
        let mean: Vec<Entry> = drift
            .iter()
            .enumerate()
            .map(|(k, &x)| (k % size, k / size, x))
            .collect();
        let identity: Vec<Entry> = (0..size).map(|i| (i, i, 1.0)).collect();
        add(1.0, &mean, &identity);
        add(1.0, &identity, &mean);
        let cross = if self.averaged {
            self.unpacked(&Self::plus_identity(&square, entries))
        } else {
            Vec::new()
        };
        let total = Self::plus_identity(&drift, size);
        self.span(
            Moments {
                square,
                sums: self.traces(&cross),
                cross,
            },
            drift,
            total,
        )
    }

    /// Moves `moments` on by `span`. Their X is `square`, and its change is added to their own.
    fn apply(&self, span: &Span, square: &[f64], moments: &mut Moments) {
        if self.averaged {
            let cross = moments.cross.clone();
            add_product(
                &mut moments.sums,
                &span.effect.sums,
                self.forms.len(),
                square,
            );
            add_product(&mut moments.sums, &span.pairing, self.forms.len(), &cross);
            add_product(&mut moments.cross, &span.drift, self.size, &cross);
            add_product(
                &mut moments.cross,
                &span.effect.cross,
                self.size * self.size,
                square,
            );
        }
        add_product(
            &mut moments.square,
            &span.effect.square,
            self.entries(),
            square,
        );
    }

    fn doubled(&self, span: &Span) -> Span {
        let mut effect = span.effect.clone();
        self.apply(
            span,
            &Self::plus_identity(&span.effect.square, self.entries()),
            &mut effect,
        );
        let twice = |once: &[f64]| {
            let mut twice = once.to_vec();
            add_scaled(&mut twice, 1.0, once);
            add_product(&mut twice, &span.drift, self.size, once);
            twice
        };
        self.span(effect, twice(&span.drift), twice(&span.total))
    }
}

/// E[xᵀ Q x] for the reported weights, by checkpoint and then by form. `first` is x at step 0.
pub fn mean_squares(
    update: &Linearized,
    forms: &[DMatrix<f64>],
    first: &[f64],
    average: Average,
    checkpoints: &[u64],
) -> Vec<Vec<f64>> {
    let (size, averaged) = (first.len(), average != Average::None);
    let evolution = Evolution {
        size,
        forms,
        averaged,
    };
    let mut spans = vec![evolution.one_step(update)];
    while checkpoints[checkpoints.len() - 1] >> spans.len() > 0 {
        spans.push(evolution.doubled(&spans[spans.len() - 1]));
    }
    let advance = |moments: &mut Moments, steps: u64| {
        for (_, span) in spans
            .iter()
            .enumerate()
            .filter(|(bit, _)| steps >> bit & 1 == 1)
        {
            evolution.apply(span, &moments.square.clone(), moments);
        }
    };
    let unsummed = |square| Moments {
        square,
        cross: vec![0.0; size * size],
        sums: vec![0.0; forms.len()],
    };
    let mut moments = unsummed(
        (0..size)
            .flat_map(|i| first[..=i].iter().map(move |x| first[i] * x))
            .collect(),
    );
    let mut reached = 0;
    let at = |&step: &u64| {
        let count = step - average.skipped(step);
        let target = if average == Average::Tail {
            step - count
        } else {
            step
        };
        advance(&mut moments, target - reached);
        reached = target;
        let mut window = moments.clone();
        if average == Average::Tail {
            window = unsummed(window.square);
            advance(&mut window, count);
        }
        let sums = if averaged {
            window.sums
        } else {
            evolution.traces(&evolution.unpacked(&window.square))
        };
        sums.iter()
            .map(|sum| sum / (count as f64 * count as f64))
            .collect()
    };
    checkpoints.iter().map(at).collect()
}
