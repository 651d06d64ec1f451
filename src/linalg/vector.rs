//! Arithmetic on plain slices.

use wide::f64x4;

use crate::simd::all_four;

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

pub fn norm(x: &[f64]) -> f64 {
    dot(x, x).sqrt()
}

/// `target += factor · x`. It is vectorised by hand, because the page's build optimises for size.
pub fn add_scaled(target: &mut [f64], factor: f64, x: &[f64]) {
    let length = target.len().min(x.len());
    let ((fours, rest), (x_fours, x_rest)) =
        (target[..length].as_chunks_mut(), x[..length].as_chunks());
    for (target, &x) in fours.iter_mut().zip(x_fours) {
        *target = (f64x4::from_array(*target) + f64x4::from_array(x) * all_four(factor)).to_array();
    }
    rest.iter_mut()
        .zip(x_rest)
        .for_each(|(target, x)| *target += factor * x);
}

/// `target += left · right`, for dense matrices that go column by column. `left` has this `height`.
pub fn add_product(target: &mut [f64], left: &[f64], height: usize, right: &[f64]) {
    for (target, factors) in target
        .chunks_mut(height)
        .zip(right.chunks(left.len() / height))
    {
        for (column, &factor) in left
            .chunks(height)
            .zip(factors)
            .filter(|entry| *entry.1 != 0.0)
        {
            add_scaled(target, factor, column);
        }
    }
}

pub fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// The least and the greatest of the values that are finite.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|x| x.is_finite());
    finite
        .map(|x| (x, x))
        .reduce(|(least, most), (x, _)| (least.min(x), most.max(x)))
}
