//! One number in every lane. `wide`'s own `splat`, and its products with a plain number, fill an array in a loop, as
//! any `[x; n]` does. The page's build keeps that loop to save bytes, which makes an update ten times slower.

use wide::f64x4;

#[inline(always)]
pub fn all_four(x: f64) -> f64x4 {
    f64x4::from_array([x, x, x, x])
}
