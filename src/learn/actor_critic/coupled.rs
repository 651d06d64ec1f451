//! Samples for two policies from the same random numbers, so that most of their noise cancels in a difference.
//!
//! State, action and outcome each have their own draw. The first two invert a cumulative distribution, so two nearby
//! policies part ways only on the few draws that fall between their thresholds.

use crate::learn::alias::{AliasTable, Span};
use crate::learn::{BLOCK, Block, Cursor};
use crate::mdp::{Mdp, Policy};

/// A chance of 1, on the scale of 32 random bits.
const WHOLE: f64 = (1u64 << u32::BITS) as f64;

/// The part of coupled sampling that no policy changes.
pub(crate) struct Coupling {
    outcomes: AliasTable,
    /// By choice: where its outcomes are in `outcomes`.
    of_choice: Vec<Span>,
    /// The states that are not end states. Everything else here refers to a state by its position in this list.
    live: Vec<LiveState>,
    /// By outcome: where it leads, if the return goes on.
    onward: Vec<Option<u32>>,
    /// One fewer than the most actions that any state has.
    thresholds_per_state: usize,
}

struct LiveState {
    state: usize,
    first_choice: u32,
}

/// The part that follows one policy. A draw picks the option whose number is how many thresholds lie below it.
pub(crate) struct Thresholds {
    /// Empty for uniform states.
    states: Vec<u32>,
    /// By state, padded with a threshold that no draw is above.
    actions: Vec<u32>,
    /// Whether states follow one another.
    is_path: bool,
    /// Where the path stands, within an episode.
    position: Option<u32>,
}

impl Coupling {
    /// Prepares to sample `mdp` under any pair of policies.
    pub(crate) fn new(mdp: &Mdp) -> Self {
        let mut outcomes = AliasTable::default();
        let mut of_choice = Vec::new();
        for choice in &mdp.choices {
            let chances: Vec<f64> = mdp
                .outcomes_of(choice)
                .iter()
                .map(|outcome| outcome.probability)
                .collect();
            of_choice.push(outcomes.push(&chances));
        }
        let live: Vec<LiveState> = mdp
            .live_states()
            .map(|state| LiveState {
                state,
                first_choice: mdp.choices_of(state).start as u32,
            })
            .collect();
        let position = |state: usize| live.partition_point(|other| other.state < state) as u32;
        let onward = mdp
            .outcomes
            .iter()
            .map(|outcome| outcome.goes_on.then(|| position(outcome.next)))
            .collect();
        let most_actions = mdp
            .live_states()
            .map(|state| mdp.choices_of(state).len())
            .max();
        Self {
            outcomes,
            of_choice,
            live,
            onward,
            thresholds_per_state: most_actions.unwrap_or(1) - 1,
        }
    }

    /// States come from `distribution`, or uniformly without one. On a path only each episode's first does.
    pub(crate) fn thresholds(
        &self,
        mdp: &Mdp,
        policy: &Policy,
        distribution: Option<&[f64]>,
        is_path: bool,
    ) -> Thresholds {
        let mut actions = Vec::with_capacity(self.live.len() * self.thresholds_per_state);
        for live in &self.live {
            let end = actions.len() + self.thresholds_per_state;
            let chances = &policy.chances()[mdp.choices_of(live.state)];
            actions.extend(thresholds_between(chances.iter().copied()));
            actions.resize(end, u32::MAX);
        }
        let states = match distribution {
            Some(chances) => {
                thresholds_between(self.live.iter().map(|live| chances[live.state])).collect()
            }
            None => Vec::new(),
        };
        Thresholds {
            states,
            actions,
            is_path,
            position: None,
        }
    }

    /// Writes each policy's next `count` outcomes into its block, both from the same random bits.
    pub(crate) fn fill(
        &self,
        policies: &mut [Thresholds; 2],
        cursor: &mut Cursor,
        blocks: &mut [Block; 2],
        count: usize,
    ) {
        let mut bits = [[0; 3]; BLOCK];
        let bits = &mut bits[..count];
        cursor.fill_with_bits(bits.as_flattened_mut());
        for (policy, block) in policies.iter_mut().zip(blocks) {
            self.fill_block(policy, bits, block);
        }
    }

    fn fill_block(&self, policy: &mut Thresholds, bits: &[[u32; 3]], block: &mut Block) {
        let mut position = policy.position;
        for (outcome, &[for_state, for_action, for_outcome]) in block.iter_mut().zip(bits) {
            let state = match position {
                Some(state) => state as usize,
                None => self.draw_state(policy, for_state),
            };
            let choice = self.draw_choice(policy, state, for_action);
            *outcome = self.outcomes.draw(self.of_choice[choice], for_outcome);
            if policy.is_path {
                position = self.onward[*outcome as usize];
            }
        }
        policy.position = position;
    }

    #[inline(always)]
    fn draw_state(&self, policy: &Thresholds, bits: u32) -> usize {
        if policy.states.is_empty() {
            ((u64::from(bits) * self.live.len() as u64) >> u32::BITS) as usize
        } else {
            policy.states.partition_point(|&threshold| threshold < bits)
        }
    }

    #[inline(always)]
    fn draw_choice(&self, policy: &Thresholds, state: usize, bits: u32) -> usize {
        let first = state * self.thresholds_per_state;
        let mut choice = self.live[state].first_choice;
        // Counting has no branch to mispredict, unlike a search.
        for &threshold in &policy.actions[first..][..self.thresholds_per_state] {
            choice += u32::from(threshold < bits);
        }
        choice as usize
    }
}

/// The cumulative chances of all options but the last, on the scale of [`WHOLE`].
fn thresholds_between(chances: impl ExactSizeIterator<Item = f64>) -> impl Iterator<Item = u32> {
    let count = chances.len() - 1;
    chances.take(count).scan(0.0, |sum, chance| {
        *sum += chance;
        Some((*sum * WHOLE) as u32)
    })
}
