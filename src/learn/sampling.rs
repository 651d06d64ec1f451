//! Draws outcomes, a block at a time.

use rand::Rng;

use super::alias::{AliasTable, Span};
use crate::input::{Choice, Label};
use crate::mdp::{Mdp, Policy};
use crate::random::Generator;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampling {
    /// Each state afresh, from the behaviour chain's long-run distribution.
    Iid,
    /// One path from the start.
    Trajectory,
    /// Each state afresh, with equal chances.
    Uniform,
}

pub const SAMPLING: Choice<Sampling> = Choice {
    label: Label::folded("sampling", "Sampling", ""),
    options: &[
        ("iid", "Independent", Sampling::Iid),
        ("trajectory", "One trajectory", Sampling::Trajectory),
        ("uniform", "Uniform (off-policy)", Sampling::Uniform),
    ],
};

pub const BLOCK: usize = 256;
/// One trial's next outcomes, as positions in [`Mdp::outcomes`].
pub type Block = [u32; BLOCK];

/// Where one trial is in its stream, and on its path if it follows one.
#[derive(Clone)]
pub struct Cursor {
    random: Generator,
    /// Bits that the last block left over.
    spare: Option<u32>,
    here: Option<Span>,
}

impl Cursor {
    pub fn new(random: Generator) -> Self {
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
        let ((pairs, odd), mut random) = (draws.as_chunks_mut(), self.random.clone());
        for [first, second] in pairs {
            let bits = random.next_u64();
            (*first, *second) = (draw(bits as u32), draw((bits >> 32) as u32));
        }
        if let [last] = odd {
            let bits = random.next_u64();
            (*last, self.spare) = (draw(bits as u32), Some((bits >> 32) as u32));
        }
        self.random = random;
    }

    pub fn fill_with_bits(&mut self, bits: &mut [u32]) {
        self.fill(bits, |bits| bits);
    }
}

pub struct Sampler {
    /// Every outcome once or, for paths with several starts, twice.
    table: AliasTable,
    /// Where an independent sample, or an episode's first, is drawn.
    first: Span,
    /// By outcome: where a path draws next. Empty for independent samples.
    onward: Box<[Span]>,
}

fn joint(mdp: &Mdp, policy: &Policy, distribution: &[f64]) -> Vec<f64> {
    mdp.outcomes
        .iter()
        .map(|outcome| distribution[outcome.state] * policy.chance_of(outcome))
        .collect()
}

impl Sampler {
    /// States come from `distribution`, independently.
    pub fn independent(mdp: &Mdp, policy: &Policy, distribution: &[f64]) -> Self {
        let mut table = AliasTable::default();
        Self {
            first: table.push(&joint(mdp, policy, distribution)),
            table,
            onward: Box::default(),
        }
    }

    /// States follow one another, and an ended episode restarts from `start`.
    pub fn path(mdp: &Mdp, policy: &Policy, start: &[f64]) -> Self {
        let mut table = AliasTable::default();
        let chances = |s| {
            mdp.weighted_outcomes(s, policy)
                .map(|(_, chance)| chance)
                .collect::<Vec<_>>()
        };
        let of_state: Vec<Span> = (0..mdp.states.len())
            .map(|s| table.push(&chances(s)))
            .collect();
        let only_start = start.iter().position(|&chance| chance == 1.0);
        let first = only_start.map_or_else(
            || table.push(&joint(mdp, policy, start)),
            |state| of_state[state],
        );
        let onward = mdp
            .outcomes
            .iter()
            .map(|o| if o.goes_on { of_state[o.next] } else { first })
            .collect();
        Self {
            table,
            first,
            onward,
        }
    }

    /// Writes each trial's next `count` outcomes into its block.
    pub fn fill(&self, cursors: &mut [Cursor], blocks: &mut [Block], count: usize) {
        for (cursor, block) in cursors.iter_mut().zip(&mut *blocks) {
            if self.onward.is_empty() {
                cursor.fill(&mut block[..count], self.table.only_distribution());
            } else {
                cursor.fill_with_bits(&mut block[..count]);
            }
        }
        // On a path each draw waits for the one before, so trials take turns and their waits overlap.
        for step in 0..if self.onward.is_empty() {
            0
        } else {
            count.min(BLOCK)
        } {
            for (cursor, block) in cursors.iter_mut().zip(&mut *blocks) {
                block[step] = self.draw_on_path(cursor.here.unwrap_or(self.first), block[step]);
                cursor.here = Some(self.onward[block[step] as usize]);
            }
        }
    }

    #[inline(always)]
    fn draw_on_path(&self, span: Span, bits: u32) -> u32 {
        let position = self.table.draw(span, bits);
        position.min(position.wrapping_sub(self.onward.len() as u32))
    }

    /// The outcome that follows one on a path, or the first of all.
    pub fn draw_after(&self, outcome: Option<usize>, random: &mut Generator) -> usize {
        self.draw_on_path(
            outcome.map_or(self.first, |outcome| self.onward[outcome]),
            random.next_u32(),
        ) as usize
    }

    /// One trial's outcomes, one by one and for ever.
    pub fn draws(&self, random: Generator) -> impl Iterator<Item = usize> {
        let (mut cursor, mut block) = ([Cursor::new(random)], [[0; BLOCK]]);
        let blocks = std::iter::repeat_with(move || {
            self.fill(&mut cursor, &mut block, BLOCK);
            block[0]
        });
        blocks.flatten().map(|draw| draw as usize)
    }
}
