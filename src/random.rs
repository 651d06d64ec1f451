//! Random draws that are the same on every platform, so that a link reproduces its results.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoroshiro128PlusPlus};

/// Named rather than `SmallRng`, which differs between platforms. Its two words of state stay in registers.
pub(crate) type Generator = Xoroshiro128PlusPlus;

/// The bits of a double's fraction. With no more than these, adding a half to a draw is exact.
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// The draws of one trial. Every run of an experiment gives its trial the same stream.
pub(crate) fn stream(seed: u64, trial: usize) -> Generator {
    // Scrambling the seed first keeps neighbouring seeds from sharing trials.
    let scrambled = SplitMix64::seed_from_u64(seed).next_u64();
    Generator::seed_from_u64(scrambled ^ trial as u64)
}

/// Uniform on (0, 1), and never at either end.
pub(crate) fn unit(random: &mut Generator) -> f64 {
    let whole = random.next_u64() >> (u64::BITS - FRACTION_BITS);
    (whole as f64 + 0.5) / (1u64 << FRACTION_BITS) as f64
}

/// Uniform on 0..n.
pub(crate) fn below(random: &mut Generator, n: usize) -> usize {
    (unit(random) * n as f64) as usize
}

/// Standard normal, by Box and Muller.
pub(crate) fn normal(random: &mut Generator) -> f64 {
    let radius = (-2.0 * libm::log(unit(random))).sqrt();
    let angle = std::f64::consts::TAU * unit(random);
    radius * libm::cos(angle)
}

/// 1 or −1, with equal chances.
pub(crate) fn sign(random: &mut Generator) -> f64 {
    let top_bit = random.next_u64() >> (u64::BITS - 1);
    if top_bit == 0 { 1.0 } else { -1.0 }
}

/// A new stream, independent of what `random` goes on to give.
pub(crate) fn fork(random: &mut Generator) -> Generator {
    Generator::seed_from_u64(random.next_u64())
}
