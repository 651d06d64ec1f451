//! Draws outcomes, a block at a time.

use rand::Rng;

use super::alias::{AliasTable, Span};
use crate::input::{Choice, Label};
use crate::model::{Mdp, Policy};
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
    pub random: Generator,
    here: Span,
}

impl Cursor {
    pub fn new(random: Generator) -> Self {
        Self { random, here: Span::default() }
    }
}

pub struct Sampler {
    outcomes: AliasTable,
    kind: Kind,
}

enum Kind {
    Independent(Span),
    Path {
        /// By outcome: where to draw next. Empty where that takes a draw from `starts` first.
        onward: Vec<Span>,
        starts: (AliasTable, Span),
        of_state: Vec<Span>,
    },
}

impl Sampler {
    /// States come from `distribution`, independently.
    pub fn independent(mdp: &Mdp, policy: &Policy, distribution: &[f64]) -> Self {
        let joint: Vec<f64> = mdp.outcomes.iter().map(|o| distribution[o.state] * policy.chance_of(o)).collect();
        let mut outcomes = AliasTable::default();
        let kind = Kind::Independent(outcomes.push(&joint));
        Self { outcomes, kind }
    }

    /// States follow one another, and an ended episode restarts from `start`.
    pub fn path(mdp: &Mdp, policy: &Policy, start: &[f64]) -> Self {
        let mut outcomes = AliasTable::default();
        let chances = |s| mdp.weighted_outcomes(s, policy).map(|(_, chance)| chance).collect::<Vec<_>>();
        let of_state: Vec<Span> = (0..mdp.states.len()).map(|s| outcomes.push(&chances(s))).collect();
        let restart = start.iter().position(|&chance| chance == 1.0).map_or(Span::default(), |s| of_state[s]);
        let onward = mdp.outcomes.iter().map(|o| if o.goes_on { of_state[o.next] } else { restart }).collect();
        let mut starts = AliasTable::default();
        let all = starts.push(start);
        Self { outcomes, kind: Kind::Path { onward, starts: (starts, all), of_state } }
    }

    /// Writes each trial's next `count` outcomes into its block.
    pub fn fill(&self, cursors: &mut [Cursor], blocks: &mut [Block], count: usize) {
        match &self.kind {
            &Kind::Independent(all) => {
                for (cursor, block) in cursors.iter_mut().zip(blocks) {
                    let mut random = cursor.random.clone();
                    block[..count].iter_mut().for_each(|draw| *draw = self.outcomes.draw(all, random.next_u64()));
                    cursor.random = random;
                }
            }
            Kind::Path { onward, starts: (starts, all), of_state } => {
                // Each draw waits for the one before, so trials take turns and their waits overlap.
                for step in 0..count.min(BLOCK) {
                    for (cursor, block) in cursors.iter_mut().zip(&mut *blocks) {
                        if cursor.here.is_empty() {
                            cursor.here = of_state[starts.draw(*all, cursor.random.next_u64()) as usize];
                        }
                        let draw = self.outcomes.draw(cursor.here, cursor.random.next_u64());
                        block[step] = draw;
                        cursor.here = onward[draw as usize];
                    }
                }
            }
        }
    }

    /// An episode's first outcome. Only a sampler of paths has it.
    pub fn draw_first(&self, random: &mut Generator) -> usize {
        let Kind::Path { starts: (starts, all), of_state, .. } = &self.kind else {
            unreachable!("independent samples have no order")
        };
        let state = starts.draw(*all, random.next_u64());
        self.outcomes.draw(of_state[state as usize], random.next_u64()) as usize
    }

    /// The outcome that follows one that goes on. Only a sampler of paths has it.
    pub fn draw_after(&self, outcome: usize, random: &mut Generator) -> usize {
        let Kind::Path { onward, .. } = &self.kind else { unreachable!("independent samples have no order") };
        self.outcomes.draw(onward[outcome], random.next_u64()) as usize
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
