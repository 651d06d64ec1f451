//! Samples for two policies from the same random numbers, so that most of their noise cancels in a difference.
//!
//! State, action and outcome each have their own draw. The first two invert a cumulative distribution, so two nearby
//! policies part ways only on the few draws that fall between their thresholds.

use crate::learn::alias::{AliasTable, Span};
use crate::learn::{BLOCK, Block, Cursor};
use crate::mdp::{Mdp, Policy};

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
        let chances = |choice| {
            mdp.outcomes_of(choice)
                .iter()
                .map(|outcome| outcome.probability)
                .collect::<Vec<_>>()
        };
        let of_choice = mdp
            .choices
            .iter()
            .map(|choice| outcomes.push(&chances(choice)))
            .collect();
        let live: Vec<_> = mdp
            .live_states()
            .map(|state| (state, mdp.choices_of(state).start as u32))
            .collect();
        let position = |state: usize| live.partition_point(|other| other.0 < state) as u32;
        let onward = mdp
            .outcomes
            .iter()
            .map(|outcome| outcome.goes_on.then(|| position(outcome.next)))
            .collect();
        let stride = mdp
            .live_states()
            .map(|state| mdp.choices_of(state).len() - 1)
            .max()
            .unwrap_or(0);
        Self {
            outcomes,
            of_choice,
            live,
            onward,
            stride,
        }
    }

    /// States come from `distribution`, or uniformly without one. On a `path` only each episode's first does.
    pub fn thresholds(
        &self,
        mdp: &Mdp,
        policy: &Policy,
        distribution: Option<&[f64]>,
        path: bool,
    ) -> Thresholds {
        let mut actions = vec![u32::MAX; self.live.len() * self.stride];
        for (&(state, _), row) in self.live.iter().zip(actions.chunks_mut(self.stride)) {
            let chances = &policy.chances()[mdp.choices_of(state)];
            row.iter_mut()
                .zip(cumulative(chances[..chances.len() - 1].iter().copied()))
                .for_each(|(slot, x)| *slot = x);
        }
        let states = distribution.map(|chances| {
            cumulative(
                self.live[..self.live.len() - 1]
                    .iter()
                    .map(|s| chances[s.0]),
            )
        });
        Thresholds {
            states: states.into_iter().flatten().collect(),
            actions,
            path: path.then_some(None),
        }
    }

    pub fn fill(
        &self,
        policies: &mut [Thresholds; 2],
        cursor: &mut Cursor,
        blocks: &mut [Block; 2],
        count: usize,
    ) {
        let mut bits = [[0; 3]; BLOCK];
        cursor.fill_with_bits(bits[..count].as_flattened_mut());
        let (live, of_choice, stride) = (&self.live[..], &self.of_choice[..], self.stride);
        for (
            Thresholds {
                states,
                actions,
                path,
            },
            block,
        ) in policies.iter_mut().zip(blocks)
        {
            let (states, actions, mut position) = (&states[..], &actions[..], *path);
            for (draw, &[for_state, for_action, for_outcome]) in
                block.iter_mut().zip(&bits[..count])
            {
                let state = match position {
                    Some(Some(state)) => state as usize,
                    _ if states.is_empty() => {
                        ((u64::from(for_state) * live.len() as u64) >> 32) as usize
                    }
                    _ => states.partition_point(|&threshold| threshold < for_state),
                };
                let mut choice = live[state].1;
                for &threshold in &actions[state * stride..][..stride] {
                    choice += u32::from(threshold < for_action);
                }
                *draw = self.outcomes.draw(of_choice[choice as usize], for_outcome);
                if let Some(position) = &mut position {
                    *position = self.onward[*draw as usize];
                }
            }
            *path = position;
        }
    }
}

fn cumulative(chances: impl Iterator<Item = f64>) -> impl Iterator<Item = u32> {
    chances.scan(0.0, |sum, chance| {
        *sum += chance;
        Some((*sum * WHOLE) as u32)
    })
}
