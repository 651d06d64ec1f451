//! Runs a rule against a recorder, which turns it into a function from four estimates to a [`Change`].
//!
//! The kernels and the plain stepper both call rules only through here. So they cannot disagree about what a rule
//! means, in whatever order it reads, adds and shrinks.

use super::{FeatureRow, Notes, Rule, Sample, SecondHead, Weights};

/// A number for each head.
pub(crate) type PerHead = [f64; 2];

/// All that a rule can learn of the weights.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimates {
    /// wᵀφ.
    pub here: PerHead,
    /// wᵀφ′.
    pub next: PerHead,
}

/// w += here · φ + next · φ′ − shrink · w.
///
/// A part that the rule never asks for is `None`. The compiler sees that, and leaves its code out of the kernel.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    pub shrink: Option<PerHead>,
    pub here: Option<PerHead>,
    pub next: Option<PerHead>,
}

/// Where a rule's notes go.
pub(crate) struct Notebook<'a> {
    pub notes: &'a mut Notes,
    /// What the step size has decayed by.
    pub rate: f64,
}

impl Change {
    /// What `rule` asks for, given these estimates and this sample.
    #[inline(always)]
    pub(crate) fn of<R: Rule>(
        rule: &R,
        estimates: Estimates,
        sample: &Sample,
        notebook: Option<Notebook>,
    ) -> Self {
        let mut recorder = Recorder {
            estimates,
            has_second_head: !matches!(R::SECOND_HEAD, SecondHead::None),
            change: Self::default(),
            notebook,
        };
        let sample = Sample {
            here: FeatureRow::HERE,
            next: FeatureRow::NEXT,
            ..*sample
        };
        rule.update(&mut recorder, &sample);
        recorder.change
    }

    /// Whether each head shrinks by a fraction from 0 to `most`.
    #[inline(always)]
    pub(crate) fn shrinks_by_at_most(&self, most: f64) -> bool {
        let allowed = 0.0..=most;
        self.shrink
            .is_none_or(|[first, second]| allowed.contains(&first) & allowed.contains(&second))
    }
}

struct Recorder<'a> {
    estimates: Estimates,
    has_second_head: bool,
    change: Change,
    notebook: Option<Notebook<'a>>,
}

impl Recorder<'_> {
    #[inline(always)]
    fn estimates_at(&self, row: FeatureRow) -> PerHead {
        if row.is_here() {
            self.estimates.here
        } else {
            self.estimates.next
        }
    }

    /// What was recorded so far, plus `more` for the heads that exist.
    #[inline(always)]
    fn sum(&self, so_far: Option<PerHead>, more: PerHead) -> PerHead {
        let [first, second] = more;
        let second = if self.has_second_head { second } else { 0.0 };
        match so_far {
            None => [first, second],
            Some([first_so_far, second_so_far]) => [first_so_far + first, second_so_far + second],
        }
    }
}

impl Weights for Recorder<'_> {
    #[inline(always)]
    fn read(&self, sample: &Sample) -> (PerHead, PerHead) {
        (
            self.estimates_at(sample.here),
            self.estimates_at(sample.next),
        )
    }

    #[inline(always)]
    fn add(&mut self, row: FeatureRow, amounts: PerHead) {
        if row.is_here() {
            self.change.here = Some(self.sum(self.change.here, amounts));
        } else {
            self.change.next = Some(self.sum(self.change.next, amounts));
        }
    }

    #[inline(always)]
    fn shrink(&mut self, fractions: PerHead) {
        self.change.shrink = Some(self.sum(self.change.shrink, fractions));
    }

    #[inline(always)]
    fn note(&mut self, name: &'static str, value: f64) {
        if let Some(notebook) = &mut self.notebook {
            notebook.notes.push((name, value));
        }
    }

    #[inline(always)]
    fn note_step(&mut self, name: &'static str, size: f64) {
        if let Some(notebook) = &mut self.notebook {
            notebook.notes.push((name, notebook.rate * size));
        }
    }
}
