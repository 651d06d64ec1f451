//! The discounted transitions of a chain, with each state's chance of stopping.

use super::Sparse;

/// A matrix Q whose rows sum to at most 1, read as a chain that may stop.
#[derive(Clone, Debug)]
pub(crate) struct Transitions {
    /// Q.
    pub onward: Sparse,
    /// What each row lacks of 1. It is summed from the ways to stop, since 1 minus the rest would lose a rare one.
    pub stopping: Vec<f64>,
}

impl Transitions {
    /// A chain that stops at once, wherever it is.
    pub(crate) fn none(states: usize) -> Self {
        Self {
            onward: Sparse::diagonal(&vec![0.0; states]),
            stopping: vec![1.0; states],
        }
    }

    /// Restricts a stochastic matrix to the states `kept`, in their order. Leaving them counts as stopping.
    pub(crate) fn within(chain: &Sparse, kept: &[usize]) -> Self {
        let mut outside = vec![1.0; chain.height()];
        for &state in kept {
            outside[state] = 0.0;
        }
        let stopping = kept
            .iter()
            .map(|&state| chain.dot_row(state, &outside))
            .collect();
        Self {
            onward: chain.restricted(kept),
            stopping,
        }
    }

    /// How many states there are.
    pub(crate) fn states(&self) -> usize {
        self.stopping.len()
    }

    /// The fewest steps from each state to one that can stop, or `None` where the chain never does.
    pub(crate) fn steps_to_stop(&self) -> Vec<Option<usize>> {
        let stoppers = (0..self.states()).filter(|&state| self.stopping[state] > 0.0);
        self.onward.transposed().distances(stoppers)
    }
}
