//! Tests numerically whether a rule is affine in the weights.
//!
//! A rule sees the weights only as four estimates. Its change at zero and its slope along each estimate determine an
//! affine rule, so they must predict its change everywhere else. Passing is no proof, since only some points are tried,
//! and so a rule has to declare itself affine as well.

use std::array;
use std::collections::HashSet;

use super::Sample;
use super::change::{Change, Estimates, PerHead};

/// 2⁴⁰⁰, where slopes are measured. So far out, an update's constant part is lost in rounding, and a power of two
/// divides out exactly.
pub(crate) const FAR_WEIGHT: f64 = f64::from_bits((1023 + 400) << 52);

/// The points tried are each direction times each scale. Any two estimates get every combination of signs.
const DIRECTIONS: [[f64; 4]; 3] = [
    [0.9, 0.4, 0.2, 0.7],
    [0.3, -0.8, 0.6, -0.5],
    [-0.2, -0.6, 1.0, 0.3],
];
const SCALES: [f64; 8] = [1e-4, -1e-4, 1.0, -1.0, 1e2, -1e2, 1e9, -1e9];

/// The rounding that is allowed, relative to the terms of the prediction.
const TOLERANCE: f64 = 1e-9;
/// A difference this small may come from underflow.
const UNDERFLOW: f64 = 1e-280;

/// Whether `rule` looks affine on every one of `samples`.
pub(crate) fn looks_affine(
    rule: impl Fn(Estimates, &Sample) -> Change,
    samples: &[Sample],
) -> bool {
    let mut seen = HashSet::new();
    samples
        .iter()
        .filter(|sample| {
            seen.insert([sample.reward, sample.discount, sample.rho].map(f64::to_bits))
        })
        .all(|sample| fits_affine_map(|point| respond(&rule, sample, point)))
}

/// A [`Change`] as plain numbers.
struct Response {
    shrink: PerHead,
    amounts: [f64; 4],
}

fn respond(
    rule: impl Fn(Estimates, &Sample) -> Change,
    sample: &Sample,
    [v, u, v_next, u_next]: [f64; 4],
) -> Response {
    let estimates = Estimates {
        here: [v, u],
        next: [v_next, u_next],
    };
    let change = rule(estimates, sample);
    let [first_here, second_here] = change.here.unwrap_or_default();
    let [first_next, second_next] = change.next.unwrap_or_default();
    Response {
        shrink: change.shrink.unwrap_or_default(),
        amounts: [first_here, second_here, first_next, second_next],
    }
}

fn fits_affine_map(response_at: impl Fn([f64; 4]) -> Response) -> bool {
    let at_zero = response_at([0.0; 4]);
    let far_along: [Response; 4] = array::from_fn(|axis| {
        let mut point = [0.0; 4];
        point[axis] = FAR_WEIGHT;
        response_at(point)
    });
    let is_predicted = |point: [f64; 4]| {
        let found = response_at(point);
        let amount_is_predicted = |output: usize| {
            let constant = at_zero.amounts[output];
            let slope = |axis: usize| (far_along[axis].amounts[output] - constant) / FAR_WEIGHT;
            let terms = array::from_fn(|axis| slope(axis) * point[axis]);
            is_sum_of(found.amounts[output], constant, terms)
        };
        // Shrinking multiplies the weights, so its fraction has to be constant.
        found.shrink == at_zero.shrink && (0..found.amounts.len()).all(amount_is_predicted)
    };
    far_along.iter().all(|far| far.shrink == at_zero.shrink) && points().all(is_predicted)
}

fn points() -> impl Iterator<Item = [f64; 4]> {
    DIRECTIONS
        .into_iter()
        .flat_map(|direction| SCALES.map(|scale| direction.map(|x| scale * x)))
}

/// False if any of the numbers is not finite.
fn is_sum_of(found: f64, constant: f64, terms: [f64; 4]) -> bool {
    let sum = constant + terms.iter().sum::<f64>();
    let size = constant.abs() + terms.iter().map(|term| term.abs()).sum::<f64>();
    size.is_finite() && (found - sum).abs() <= TOLERANCE * size + UNDERFLOW
}
