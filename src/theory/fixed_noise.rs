//! An average's mean squared error, if every update had the noise that it has at the fixed point.
//!
//! With x ← B x + noise, the error is that of the mean path plus the noise's own. Doubling the span of steps gives both
//! in O(n³ log t), where the exact curve takes O(n⁶ log t). In the limit the noise's part is tr(Q J⁻¹ Γ J⁻ᵀ)/N.

use nalgebra::{DMatrix, DVector};

use super::doubling::{making_up, spans_up_to};
use super::linearized::Linearized;
use crate::learn::evaluation::Average;
use crate::linalg::add_product;

/// What N = 2ⁱ steps do to the mean.
struct Span {
    /// Bᴺ − I. Leaving out the identity keeps the digits of tiny steps.
    drift: DMatrix<f64>,
    /// B + … + Bᴺ, which takes a first x to the sum of the N that follow.
    total: DMatrix<f64>,
}

impl Span {
    /// Bᴺ times `matrix`.
    fn advance(&self, matrix: &DMatrix<f64>) -> DMatrix<f64> {
        product(&self.drift, matrix) + matrix
    }

    fn doubled(&self) -> Self {
        Self {
            drift: self.advance(&self.drift) + &self.drift,
            total: self.advance(&self.total) + &self.total,
        }
    }
}

/// The covariances after N steps from a known start, of the last x and of the sum S of all N.
struct Noise {
    last: DMatrix<f64>,
    /// Of x with S.
    cross: DMatrix<f64>,
    sum: DMatrix<f64>,
}

impl Noise {
    /// The noise after twice the steps, and the covariance of the second half's sum.
    fn doubled(&self, span: &Span) -> (Self, DMatrix<f64>) {
        let carried = product(&span.total, &self.last).transpose();
        let second_half = product(&span.total, &carried) + &self.sum;
        let between_halves = product(&span.total, &self.cross);
        let doubled = Self {
            last: span.advance(&span.advance(&self.last).transpose()) + &self.last,
            cross: span.advance(&(&self.cross + carried)) + &self.cross,
            sum: &self.sum + &second_half + between_halves.transpose() + between_halves,
        };
        (doubled, second_half)
    }
}

fn product(left: &DMatrix<f64>, right: &DMatrix<f64>) -> DMatrix<f64> {
    let mut product = DMatrix::zeros(left.nrows(), right.ncols());
    add_product(
        product.as_mut_slice(),
        left.as_slice(),
        left.nrows(),
        right.as_slice(),
    );
    product
}

/// E[xᵀ Q x] for the averaged weights, by checkpoint and then by form. `first` is x at step 0.
pub(crate) fn mean_squares(
    update: &Linearized,
    forms: &[DMatrix<f64>],
    first: &[f64],
    average: Average,
    checkpoints: &[u64],
) -> Vec<Vec<f64>> {
    let size = first.len();
    let one_step = Span {
        drift: update.mean.clone(),
        total: &update.mean + DMatrix::identity(size, size),
    };
    let spans = spans_up_to(checkpoints[checkpoints.len() - 1], one_step, Span::doubled);
    let noise_errors = noise_errors(update, &spans, forms, average);
    let at = |&step: &u64| {
        let mean = mean_average(&spans, first, average.skipped(step), step);
        forms
            .iter()
            .zip(&noise_errors)
            .map(|(form, errors)| mean.dot(&(form * &mean)) + interpolate(errors, step))
            .collect()
    };
    checkpoints.iter().map(at).collect()
}

/// The mean of the average of the iterates after the first `skipped`.
fn mean_average(spans: &[Span], first: &[f64], skipped: u64, step: u64) -> DVector<f64> {
    let mut x = DVector::from_column_slice(first);
    for span in making_up(skipped, spans) {
        x += &span.drift * &x;
    }
    let mut sum = DVector::zeros(first.len());
    for span in making_up(step - skipped, spans) {
        sum += &span.total * &x;
        x += &span.drift * &x;
    }
    sum / (step - skipped) as f64
}

/// The noise's part of the average's error, by form and then at steps 1, 2, 4 and so on.
fn noise_errors(
    update: &Linearized,
    spans: &[Span],
    forms: &[DMatrix<f64>],
    average: Average,
) -> Vec<Vec<f64>> {
    let size = update.mean.nrows();
    let one_step = update.noise.clone().resize(size, size, 0.0);
    let mut errors: Vec<Vec<f64>> = forms.iter().map(|form| vec![form.dot(&one_step)]).collect();
    let mut noise = Noise {
        last: one_step.clone(),
        cross: one_step.clone(),
        sum: one_step,
    };
    let mut steps = 1.0;
    for span in spans {
        let (doubled, second_half) = noise.doubled(span);
        let (sum, count) = if average == Average::Tail {
            (&second_half, steps)
        } else {
            (&doubled.sum, 2.0 * steps)
        };
        for (form, errors) in forms.iter().zip(&mut errors) {
            errors.push(form.dot(sum) / (count * count));
        }
        noise = doubled;
        steps *= 2.0;
    }
    errors
}

/// The error at `step`, given those at steps 1, 2, 4 and so on. It follows a power law from each to the next.
fn interpolate(errors: &[f64], step: u64) -> f64 {
    let below = step.ilog2() as usize;
    let share = libm::log2(step as f64) - below as f64;
    let earlier = errors[below].max(0.0);
    let later = errors[below + 1].max(0.0);
    libm::pow(earlier, 1.0 - share) * libm::pow(later, share)
}
