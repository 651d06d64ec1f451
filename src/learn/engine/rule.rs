//! What the author of an update rule sees: [`Rule`], and the types that its `update` is given.

use crate::mdp::Outcome;

/// A way to update linear weights from one sampled transition.
///
/// A rule says what one step does, and the engine does the rest: sampling, any kind of features, many trials at once,
/// averaging and decaying step sizes. The type itself holds the rule's parameters.
///
/// # Example
///
/// TD(0) is θ ← θ + η ρ δ φ, with δ = r + g θᵀφ′ − θᵀφ:
///
/// ```
/// use tdlab::{Rule, Sample, SecondHead, Weights};
///
/// #[derive(Clone, Copy)]
/// struct Td {
///     step: f64,
/// }
///
/// impl Rule for Td {
///     const SECOND_HEAD: SecondHead = SecondHead::None;
///     const IS_AFFINE: bool = true;
///
///     #[inline(always)]
///     fn update(&self, weights: &mut impl Weights, sample: &Sample) {
///         let ([v, _], [v_next, _]) = weights.read(sample);
///         let delta = sample.reward + sample.discount * v_next - v;
///         weights.add(sample.here, [self.step * sample.rho * delta, 0.0]);
///     }
/// }
/// ```
pub trait Rule: Copy + Send + Sync + 'static {
    /// Whether there is a second vector of weights, and what it is for.
    const SECOND_HEAD: SecondHead;

    /// Whether the update is an affine function of the weights: what it adds is a constant plus multiples of what it
    /// reads, and what it shrinks by does not depend on what it reads. TD is affine. TD with a clipped error is not.
    ///
    /// Only an affine rule gets a predicted error curve and eigenvalues. The claim is also tested numerically, and a
    /// rule that fails the test gets neither. Learning itself is the same either way.
    const IS_AFFINE: bool = false;

    /// Describes one step: it reads from `weights`, and tells them how to change.
    ///
    /// The engine may call this more than once for a step, and with made-up weights, so it should depend on its
    /// arguments alone. Mark it `#[inline(always)]`, since it is the body of the inner loop.
    fn update(&self, weights: &mut impl Weights, sample: &Sample);

    /// The largest fraction that `update` passes to [`Weights::shrink`].
    ///
    /// This is a hint that affects only speed. The engine finds the fraction for itself by trying the rule at zero
    /// weights, so the hint helps only where the fraction depends on the weights.
    fn shrinkage(&self) -> f64 {
        0.0
    }

    /// The radius of a ball about zero. After each update, weights that lie outside it are scaled back to its rim,
    /// both heads together. It is asked for once, and compiling a rule whose radius is negative panics.
    fn radius(&self) -> Option<f64> {
        None
    }
}

/// The weights, as a [`Rule`] sees them during one step.
///
/// There are one or two vectors of weights, called heads. The first estimates the value, and [`SecondHead`] says what
/// the second is for. Every `[f64; 2]` here has an entry for each head. Without a second head, its entries read as
/// zero and are ignored when written.
///
/// All of a step's changes take effect together, after [`Rule::update`] returns:
///
/// w ← w + rate · (Σ amount · φ(row) − Σ fraction · w)
///
/// So the order of the calls does not matter, and `read` always gives the weights from before the step. The rate is 1
/// unless the run's step size decays.
pub trait Weights {
    /// Each head's estimate wᵀφ for the state that the sample leaves, and then its wᵀφ′ for the state that it enters.
    fn read(&self, sample: &Sample) -> ([f64; 2], [f64; 2]);

    /// w += amount · φ(row), for each head. `row` is [`Sample::here`] or [`Sample::next`].
    fn add(&mut self, row: FeatureRow, amounts: [f64; 2]);

    /// w −= fraction · w, for each head, as regularisation does. It acts on the weights from before the step.
    fn shrink(&mut self, fractions: [f64; 2]);

    /// Names an intermediate quantity such as δ, for students who follow a single step. It costs nothing in a run.
    #[inline(always)]
    fn note(&mut self, _name: &'static str, _value: f64) {}

    /// Like [`note`](Self::note), for a step size. What is shown is the size after any decay.
    #[inline(always)]
    fn note_step(&mut self, _name: &'static str, _size: f64) {}
}

/// What a rule keeps besides the value's weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SecondHead {
    /// Nothing, as in TD.
    None,
    /// Auxiliary weights on the value's features, such as h in TDC. They start at zero and are not scored.
    Helper,
    /// Weights that estimate the return's second moment, on that moment's own features, as in mean-variance TD.
    SecondMoment,
}

/// One sampled transition, from a state s by an action a to a state s′.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// φ, the features of s.
    pub here: FeatureRow,
    /// φ′, the features of s′. Where the return ends it is φ again, so multiply whatever uses it by `discount`.
    pub next: FeatureRow,
    /// r, the reward.
    pub reward: f64,
    /// g: γ, or 0 where the return ends.
    pub discount: f64,
    /// The importance ratio ρ = π(a|s) / behaviour(a|s), which is 1 on-policy.
    pub rho: f64,
}

/// Stands for one of a [`Sample`]'s two feature vectors, φ or φ′, in a call of [`Weights::add`].
///
/// It holds no features and no address. A row that a rule keeps for a later step stands for that step's φ or φ′.
#[derive(Clone, Copy, Debug)]
pub struct FeatureRow(
    /// In a task's list of samples, the state. In a sample that a rule is given, that of `HERE` or `NEXT`.
    u32,
);

impl FeatureRow {
    pub(super) const HERE: Self = Self(0);
    pub(super) const NEXT: Self = Self(1);

    fn of_state(state: usize) -> Self {
        Self(u32::try_from(state).expect("a model has fewer than 2³² states"))
    }

    #[inline(always)]
    pub(super) fn is_here(self) -> bool {
        self.0 == Self::HERE.0
    }
}

impl Sample {
    /// The entry for `outcome` in a task's list of samples.
    pub(crate) fn new(outcome: &Outcome, discount: f64, rho: f64) -> Self {
        // Where the return ends φ′ is multiplied by zero, so any row will do.
        let next = if outcome.goes_on {
            outcome.next
        } else {
            outcome.state
        };
        Self {
            here: FeatureRow::of_state(outcome.state),
            next: FeatureRow::of_state(next),
            reward: outcome.reward,
            discount,
            rho,
        }
    }

    /// The states whose features are φ and φ′, for an entry in a task's list of samples.
    pub(crate) fn states(&self) -> (usize, usize) {
        (self.here.0 as usize, self.next.0 as usize)
    }
}
