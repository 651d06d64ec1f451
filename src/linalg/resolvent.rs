//! Solves (I − Q) x = b, where Q holds transition probabilities.
//!
//! Elimination is always accurate, and it is cheap for a small or banded chain. A large one that mixes fast yields
//! sooner to GMRES, so there we try that first.

use std::cell::OnceCell;

use super::elimination::Elimination;
use super::gmres::gmres;
use super::{Sparse, Transitions, difference, elimination};

/// Up to this many states, elimination takes a few milliseconds however dense the chain is.
const FEW_STATES: usize = 250;
/// Up to this many multiplications, elimination takes a few milliseconds however many states there are.
const LITTLE_WORK: f64 = 2e7;
/// The longest expected time to stop for which GMRES is used. It loses about a digit for each factor of ten in that.
const LONGEST_FOR_GMRES: f64 = 2e5;
/// GMRES is accurate only next to the largest entry, so a distribution with a smaller one needs elimination.
const LEAST_SHARE_FOR_GMRES: f64 = 1e-9;
/// Over this many steps, a chance that underflowed can add up to one that matters.
const LONGEST_WITH_UNDERFLOW: f64 = 1e250;

/// (I − Q)⁻¹.
pub(crate) struct Resolvent {
    transitions: Transitions,
    tries_gmres: bool,
    /// Made when it is first needed, and used for every solution from then on.
    elimination: OnceCell<Elimination>,
}

impl Resolvent {
    /// Chooses a method. The work of solving waits until an answer is asked for.
    pub(crate) fn new(transitions: Transitions) -> Self {
        let is_costly =
            transitions.states() > FEW_STATES && Elimination::work(&transitions) > LITTLE_WORK;
        Self {
            tries_gmres: is_costly && stops_soon(&transitions),
            transitions,
            elimination: OnceCell::new(),
        }
    }

    /// (I − Q)⁻¹ b.
    pub(crate) fn solve(&self, b: &[f64]) -> Vec<f64> {
        let operator = |x: &[f64]| difference(x, &self.transitions.onward.apply(x));
        self.iterate(operator, b)
            .unwrap_or_else(|| self.eliminated().solve(b))
    }

    /// (I − Qᵀ)⁻¹ b.
    pub(crate) fn solve_transposed(&self, b: &[f64]) -> Vec<f64> {
        let operator = |x: &[f64]| difference(x, &self.transitions.onward.apply_transposed(x));
        self.iterate(operator, b)
            .unwrap_or_else(|| self.eliminated().solve_transposed(b))
    }

    /// Whether the answers hang on chances that are too small for a double.
    pub(crate) fn is_out_of_range(&self) -> bool {
        let elimination = self.elimination.get();
        if !elimination.is_some_and(Elimination::may_have_underflowed) {
            return false;
        }
        let lengths = self.solve(&vec![1.0; self.transitions.states()]);
        !lengths
            .iter()
            .all(|&length| length < LONGEST_WITH_UNDERFLOW)
    }

    fn iterate(&self, operator: impl Fn(&[f64]) -> Vec<f64>, b: &[f64]) -> Option<Vec<f64>> {
        if self.tries_gmres && self.elimination.get().is_none() {
            gmres(operator, b)
        } else {
            None
        }
    }

    fn eliminated(&self) -> &Elimination {
        self.elimination
            .get_or_init(|| Elimination::new(&self.transitions))
    }
}

/// Whether the expected time to stop is short enough for GMRES, from every state.
fn stops_soon(transitions: &Transitions) -> bool {
    let is_likely = |chance: &f64| chance * LONGEST_FOR_GMRES >= 1.0;
    if transitions.stopping.iter().all(is_likely) {
        return true;
    }
    let operator = |x: &[f64]| difference(x, &transitions.onward.apply(x));
    let lengths = gmres(operator, &vec![1.0; transitions.states()]);
    lengths.is_some_and(|lengths| {
        lengths
            .iter()
            .all(|length| (0.0..LONGEST_FOR_GMRES).contains(length))
    })
}

/// The stationary distribution of an irreducible stochastic matrix.
pub(crate) fn stationary(chain: &Sparse) -> Vec<f64> {
    let states = chain.height();
    // Adding the mean of x to each equation makes the system regular, and its solution sum to 1.
    let share = 1.0 / states as f64;
    let operator = |x: &[f64]| {
        let mean = x.iter().sum::<f64>() * share;
        x.iter()
            .zip(chain.apply_transposed(x))
            .map(|(x, inflow)| x - inflow + mean)
            .collect()
    };
    if states > FEW_STATES
        && let Some(shares) = gmres(operator, &vec![share; states])
        && shares.iter().all(|&share| share > LEAST_SHARE_FOR_GMRES)
    {
        return shares;
    }
    elimination::stationary(chain)
}
