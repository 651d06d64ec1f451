//! Samples for two policies from the same random numbers, so that most of their noise cancels in a difference.
//!
//! State, action and outcome each have their own draw. The first two invert a cumulative distribution, so two nearby
//! policies part ways only on the few draws that fall between their thresholds.

use rand::Rng;

use crate::learn::alias::{AliasTable, Span};
use crate::learn::{BLOCK, Block};
use crate::model::{Mdp, Policy};
use crate::random::Generator;

const WHOLE: f64 = (1u64 << 32) as f64;

/// The part that no policy changes.
pub struct Coupling {
    outcomes: AliasTable,
    of_choice: Vec<Span>,
    /// The states that are not end states, each with its first choice.
    live: Vec<(usize, u32)>,
    /// By outcome: the position in `live` of where it leads, if the return goes on.
    onward: Vec<Option<u32>>,
    /// Thresholds for each state: one fewer than the most actions that any has.
    stride: usize,
}

/// The part that follows one policy.
pub struct Thresholds {
    /// Empty for uniform states.
    states: Vec<u32>,
    actions: Vec<u32>,
    /// Where a trajectory stands, if that is what is sampled.
    path: Option<Option<u32>>,
}

impl Coupling {
    pub fn new(mdp: &Mdp) -> Self {
        let mut outcomes = AliasTable::default();
        let chances = |choice| mdp.outcomes_of(choice).iter().map(|outcome| outcome.probability).collect::<Vec<_>>();
        let of_choice = mdp.choices.iter().map(|choice| outcomes.push(&chances(choice))).collect();
        let live: Vec<_> = mdp.live_states().map(|state| (state, mdp.choices_of(state).start as u32)).collect();
        let position = |state: usize| live.partition_point(|other| other.0 < state) as u32;
        let onward = mdp.outcomes.iter().map(|outcome| outcome.goes_on.then(|| position(outcome.next))).collect();
        let stride = mdp.live_states().map(|state| mdp.choices_of(state).len() - 1).max().unwrap_or(0);
        Self { outcomes, of_choice, live, onward, stride }
    }

    /// States come from `distribution`, or uniformly without one. On a `path` only each episode's first does.
    pub fn thresholds(&self, mdp: &Mdp, policy: &Policy, distribution: Option<&[f64]>, path: bool) -> Thresholds {
        let mut actions = vec![u32::MAX; self.live.len() * self.stride];
        for (&(state, _), row) in self.live.iter().zip(actions.chunks_mut(self.stride)) {
            let chances = &policy.chances()[mdp.choices_of(state)];
            row.iter_mut()
                .zip(cumulative(chances[..chances.len() - 1].iter().copied()))
                .for_each(|(slot, x)| *slot = x);
        }
        let states =
            distribution.map(|chances| cumulative(self.live[..self.live.len() - 1].iter().map(|s| chances[s.0])));
        Thresholds { states: states.into_iter().flatten().collect(), actions, path: path.then_some(None) }
    }

    pub fn fill(&self, policies: &mut [Thresholds; 2], random: &mut Generator, blocks: &mut [Block; 2], count: usize) {
        let mut local = random.clone();
        for step in 0..count.min(BLOCK) {
            let (bits, for_outcome) = (local.next_u64(), local.next_u64());
            let (for_state, for_action) = ((bits >> 32) as u32, bits as u32);
            for (policy, block) in policies.iter_mut().zip(&mut *blocks) {
                let state = match policy.path {
                    Some(Some(state)) => state as usize,
                    _ if policy.states.is_empty() => ((u64::from(for_state) * self.live.len() as u64) >> 32) as usize,
                    _ => policy.states.partition_point(|&threshold| threshold < for_state),
                };
                let thresholds = &policy.actions[state * self.stride..][..self.stride];
                let action: u32 = thresholds.iter().map(|&threshold| u32::from(threshold < for_action)).sum();
                let outcome = self.outcomes.draw(self.of_choice[(self.live[state].1 + action) as usize], for_outcome);
                block[step] = outcome;
                if let Some(position) = &mut policy.path {
                    *position = self.onward[outcome as usize];
                }
            }
        }
        *random = local;
    }
}

fn cumulative(chances: impl Iterator<Item = f64>) -> impl Iterator<Item = u32> {
    chances.scan(0.0, |sum, chance| {
        *sum += chance;
        Some((*sum * WHOLE) as u32)
    })
}
