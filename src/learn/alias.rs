//! Walker's alias method: one draw from any finite distribution, in constant time and without a branch.

#![allow(unsafe_code)]

use std::hint::select_unpredictable;

/// A bucket's whole mass. Integers keep a last-bit difference in a probability from reordering the table.
const FULL: u64 = 1 << 32;

/// A run of buckets that holds one distribution.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    first: u32,
    length: u32,
}

/// A draw that lands here gives the bucket's own position with chance `own_mass / FULL`, and otherwise `alias`.
#[derive(Clone, Copy, Debug)]
struct Bucket {
    own_mass: u32,
    alias: u32,
}

/// Several distributions end to end. A draw gives a position in the whole table.
#[derive(Clone, Debug, Default)]
pub(crate) struct AliasTable(Vec<Bucket>);

impl AliasTable {
    /// Appends a distribution of weights, which need not sum to 1.
    pub(crate) fn push(&mut self, weights: &[f64]) -> Span {
        let first = self.0.len();
        let length = weights.len();
        self.0.extend((first..first + length).map(|own| Bucket {
            own_mass: 0,
            alias: own as u32,
        }));
        // Each bucket that is short of mass is topped up from one that has enough, which becomes its alias.
        let mut masses = integer_masses(weights);
        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            (0..length).partition(|&i| masses[i] < FULL);
        while let Some(short) = light.pop()
            && let Some(&donor) = heavy.last()
        {
            self.0[first + short] = Bucket {
                own_mass: masses[short] as u32,
                alias: (first + donor) as u32,
            };
            masses[donor] -= FULL - masses[short];
            if masses[donor] < FULL {
                heavy.pop();
                light.push(donor);
            }
        }
        Span {
            first: first as u32,
            length: length as u32,
        }
    }

    /// Draws from the distribution at `span`, with these random bits.
    ///
    /// 32 bits give each chance to within about 2⁻³², which a trial of 10⁹ samples cannot tell from exact.
    #[inline(always)]
    pub(crate) fn draw(&self, span: Span, bits: u32) -> u32 {
        pick(span, bits, |position| self.0[position])
    }

    /// [`draw`](Self::draw) for a table that holds one distribution. Independent samples spend a third of their time
    /// here, so it does without the bounds check.
    #[inline(always)]
    pub(crate) fn only_distribution(&self) -> impl Fn(u32) -> u32 {
        let buckets = self.0.as_slice();
        assert!(!buckets.is_empty());
        let whole = Span {
            first: 0,
            length: buckets.len() as u32,
        };
        move |bits| {
            pick(whole, bits, |position| {
                debug_assert!(position < buckets.len());
                // SAFETY: `pick` asks for position ⌊length · bits / 2³²⌋, which is 0 or is below the length. The
                // table is not empty, and the length is at most the table's.
                unsafe { *buckets.get_unchecked(position) }
            })
        }
    }
}

/// The weights, scaled and rounded so that their mean is exactly [`FULL`].
fn integer_masses(weights: &[f64]) -> Vec<u64> {
    let whole = weights.len() as u64 * FULL;
    let scale = whole as f64 / weights.iter().sum::<f64>();
    let mut masses: Vec<u64> = weights
        .iter()
        .map(|weight| (weight * scale + 0.5) as u64)
        .collect();
    let rounded: u64 = masses.iter().sum();
    if let Some(largest) = masses.iter_mut().max() {
        *largest = *largest + whole - rounded;
    }
    masses
}

#[inline(always)]
fn pick(span: Span, bits: u32, bucket_at: impl Fn(usize) -> Bucket) -> u32 {
    // A fraction times the length: the whole part picks the bucket, and the rest picks within it.
    let scaled = u64::from(bits) * u64::from(span.length);
    let own = span.first + (scaled >> 32) as u32;
    let bucket = bucket_at(own as usize);
    select_unpredictable((scaled as u32) < bucket.own_mass, own, bucket.alias)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_hold_exactly_the_given_distribution() {
        let mut table = AliasTable::default();
        table.push(&[1.0, 1.0]);
        let weights = [0.5, 0.0, 1e-7, 0.2, 0.3 - 1e-7];
        table.push(&weights);
        let mut chances = [0.0; 7];
        for (own, bucket) in table.0.iter().enumerate().skip(2) {
            let share = f64::from(bucket.own_mass) / FULL as f64;
            chances[own] += share / 5.0;
            chances[bucket.alias as usize] += (1.0 - share) / 5.0;
        }
        assert_eq!([chances[0], chances[1], chances[3]], [0.0; 3]);
        assert!(
            chances[2..]
                .iter()
                .zip(weights)
                .all(|(chance, weight)| (chance - weight).abs() < 1e-9)
        );
    }
}
