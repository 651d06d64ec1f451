//! Draws outcomes, a block at a time.

use rand::Rng;

use super::alias::{AliasTable, Span};
use crate::mdp::{Mdp, Policy};
use crate::random::Generator;

/// How many outcomes are drawn at once for a trial.
pub(crate) const BLOCK: usize = 256;
/// One trial's next outcomes, as positions in [`Mdp::outcomes`].
pub(crate) type Block = [u32; BLOCK];

/// Where one trial is in its stream, and on its path if it follows one.
#[derive(Clone)]
pub(crate) struct Cursor {
    random: Generator,
    /// The generator gives bits for two draws at once. These are left over after an odd number.
    spare: Option<u32>,
    /// Where the path's next outcome is drawn, once it has begun.
    here: Option<Span>,
}

impl Cursor {
    /// At the start of this stream.
    pub(crate) fn new(random: Generator) -> Self {
        Self {
            random,
            spare: None,
            here: None,
        }
    }

    /// Fills `draws` with what `draw` makes of 32 random bits each.
    #[inline(always)]
    fn fill(&mut self, mut draws: &mut [u32], draw: impl Fn(u32) -> u32) {
        if let Some(spare) = self.spare.take_if(|_| !draws.is_empty()) {
            draws[0] = draw(spare);
            draws = &mut draws[1..];
        }
        // A local copy of the generator stays in registers.
        let mut random = self.random.clone();
        let (pairs, odd) = draws.as_chunks_mut();
        for pair in pairs {
            let (low, high) = halves(random.next_u64());
            *pair = [draw(low), draw(high)];
        }
        if let [last] = odd {
            let (low, high) = halves(random.next_u64());
            *last = draw(low);
            self.spare = Some(high);
        }
        self.random = random;
    }

    /// Fills `bits` with the stream's next random bits.
    pub(crate) fn fill_with_bits(&mut self, bits: &mut [u32]) {
        self.fill(bits, |bits| bits);
    }
}

#[inline(always)]
fn halves(bits: u64) -> (u32, u32) {
    (bits as u32, (bits >> 32) as u32)
}

/// Draws outcomes of one model under one policy.
pub(crate) struct Sampler {
    /// Every outcome, in order. A path with several starts has them all a second time, for an episode's first step.
    table: AliasTable,
    /// Where an independent sample, or an episode's first, is drawn.
    first: Span,
    /// By outcome: where a path draws next. Empty for independent samples.
    onward: Box<[Span]>,
}

/// The chance of each outcome, where the state comes from `distribution`.
fn joint(mdp: &Mdp, policy: &Policy, distribution: &[f64]) -> Vec<f64> {
    mdp.outcomes
        .iter()
        .map(|outcome| distribution[outcome.state] * policy.chance_of(outcome))
        .collect()
}

impl Sampler {
    /// States come from `distribution`, independently.
    pub(crate) fn independent(mdp: &Mdp, policy: &Policy, distribution: &[f64]) -> Self {
        let mut table = AliasTable::default();
        Self {
            first: table.push(&joint(mdp, policy, distribution)),
            table,
            onward: Box::default(),
        }
    }

    /// States follow one another, and an ended episode restarts from `start`.
    pub(crate) fn path(mdp: &Mdp, policy: &Policy, start: &[f64]) -> Self {
        let mut table = AliasTable::default();
        let mut of_state = Vec::new();
        for state in 0..mdp.states.len() {
            let outcomes = mdp.weighted_outcomes(state, policy);
            let chances: Vec<f64> = outcomes.map(|(_, chance)| chance).collect();
            of_state.push(table.push(&chances));
        }
        let first = match start.iter().position(|&chance| chance == 1.0) {
            Some(only_start) => of_state[only_start],
            None => table.push(&joint(mdp, policy, start)),
        };
        let onward = mdp
            .outcomes
            .iter()
            .map(|outcome| {
                if outcome.goes_on {
                    of_state[outcome.next]
                } else {
                    first
                }
            })
            .collect();
        Self {
            table,
            first,
            onward,
        }
    }

    /// Writes each trial's next `count` outcomes into its block.
    pub(crate) fn fill(&self, cursors: &mut [Cursor], blocks: &mut [Block], count: usize) {
        if self.onward.is_empty() {
            for (cursor, block) in cursors.iter_mut().zip(blocks) {
                cursor.fill(&mut block[..count], self.table.only_distribution());
            }
        } else {
            self.fill_paths(cursors, blocks, count);
        }
    }

    fn fill_paths(&self, cursors: &mut [Cursor], blocks: &mut [Block], count: usize) {
        assert!(count <= BLOCK);
        for (cursor, block) in cursors.iter_mut().zip(&mut *blocks) {
            cursor.fill_with_bits(&mut block[..count]);
        }
        // On a path each draw waits for the one before, so trials take turns and their waits overlap.
        for step in 0..count {
            for (cursor, block) in cursors.iter_mut().zip(&mut *blocks) {
                let outcome = self.draw_on_path(cursor.here.unwrap_or(self.first), block[step]);
                block[step] = outcome;
                cursor.here = Some(self.onward[outcome as usize]);
            }
        }
    }

    #[inline(always)]
    fn draw_on_path(&self, span: Span, bits: u32) -> u32 {
        let position = self.table.draw(span, bits);
        // The position modulo the number of outcomes, without a branch. In the table's first copy of the outcomes
        // the subtraction wraps round to a larger number.
        let outcomes = self.onward.len() as u32;
        position.min(position.wrapping_sub(outcomes))
    }

    /// The outcome that follows one on a path, or the first of all.
    pub(crate) fn draw_after(&self, outcome: Option<usize>, random: &mut Generator) -> usize {
        let span = outcome.map_or(self.first, |outcome| self.onward[outcome]);
        self.draw_on_path(span, random.next_u32()) as usize
    }

    /// One trial's outcomes, one by one and for ever.
    #[cfg(test)]
    pub(crate) fn draws(&self, random: Generator) -> impl Iterator<Item = usize> {
        let mut cursors = [Cursor::new(random)];
        let next_block = move || {
            let mut blocks = [[0; BLOCK]];
            self.fill(&mut cursors, &mut blocks, BLOCK);
            blocks[0]
        };
        std::iter::repeat_with(next_block)
            .flatten()
            .map(|outcome| outcome as usize)
    }
}
