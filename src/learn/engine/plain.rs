//! A rule without any tricks: an update reads one vector and writes its change to another. Expected updates, exact
//! predictions and the single steps that students follow all use it.

use std::sync::Arc;

use super::affinity::looks_affine;
use super::change::{Change, Estimates, Notebook};
use super::{ByStep, Inputs, Method, Notes, Rule, Sample, SecondHead, Stepwise};
use crate::linalg::{add_scaled, norm};
use crate::mdp::Features;

/// Rough costs of a step: of committing each weight, of calling the rule, and of each feature that it uses.
const NANOSECONDS_PER_WEIGHT: usize = 3;
const NANOSECONDS_PER_UPDATE: usize = 30;
const NANOSECONDS_PER_FEATURE: usize = 4;

/// A rule whose type has been erased.
type ErasedRule = dyn Fn(Estimates, &Sample, Option<Notebook>) -> Change + Send + Sync;

/// A rule on a task, one update at a time.
pub(crate) struct Stepper {
    /// Each head's features.
    pub heads: Vec<Arc<Features>>,
    /// By outcome.
    pub samples: Arc<[Sample]>,
    /// [`Rule::radius`].
    pub radius: Option<f64>,
    /// [`Rule::IS_AFFINE`]. See [`Stepper::is_affine`] before relying on it.
    pub is_declared_affine: bool,
    rule: Box<ErasedRule>,
}

/// Weights, and the change that updates have asked for since the last commit. Both hold the heads end to end.
pub(crate) struct Plain {
    pub weights: Vec<f64>,
    pub change: Vec<f64>,
}

impl Stepper {
    /// # Panics
    /// If the rule's radius is negative.
    pub(crate) fn new<R: Rule>(rule: R, task: &impl Inputs) -> Self {
        let mut heads = vec![task.features().clone()];
        match R::SECOND_HEAD {
            SecondHead::None => {}
            SecondHead::Helper => heads.push(task.features().clone()),
            SecondHead::SecondMoment => heads.push(task.square_features().clone()),
        }
        let radius = rule.radius();
        let is_negative = radius.is_some_and(|radius| radius < 0.0);
        assert!(!is_negative, "a rule's radius cannot be negative");
        Self {
            heads,
            samples: task.samples().clone(),
            radius,
            is_declared_affine: R::IS_AFFINE,
            rule: Box::new(move |estimates, sample, notebook| {
                Change::of(&rule, estimates, sample, notebook)
            }),
        }
    }

    /// The number of weights in all heads.
    pub(crate) fn width(&self) -> usize {
        self.heads.iter().map(|features| features.width()).sum()
    }

    /// Whether any head has a non-zero feature in this state. An end state has none.
    pub(crate) fn has_features(&self, state: usize) -> bool {
        self.heads
            .iter()
            .any(|features| !features.table.row(state).is_empty())
    }

    /// Whether the rule says that it is affine, and also passes a numerical test of that on each of the samples.
    /// Projection onto the ball is no part of this.
    pub(crate) fn is_affine(&self) -> bool {
        let rule = |estimates, sample: &Sample| (self.rule)(estimates, sample, None);
        self.is_declared_affine && looks_affine(rule, &self.samples)
    }

    /// Starts from these weights, with zeros for any not given.
    pub(crate) fn plain(&self, given: &[f64]) -> Plain {
        let mut weights = given.to_vec();
        weights.resize(self.width(), 0.0);
        Plain {
            change: vec![0.0; weights.len()],
            weights,
        }
    }

    /// Adds `factor` times the update that this outcome causes to [`Plain::change`].
    pub(crate) fn apply(&self, outcome: usize, factor: f64, plain: &mut Plain) {
        let sample = &self.samples[outcome];
        let (here, next) = sample.states();
        let asked = (self.rule)(self.estimates(sample, &plain.weights), sample, None);
        let mut first = 0;
        for (head, features) in self.heads.iter().enumerate() {
            let columns = first..first + features.width();
            first = columns.end;
            let change = &mut plain.change[columns.clone()];
            let fraction = asked.shrink.map_or(0.0, |fractions| fractions[head]);
            if fraction != 0.0 {
                add_scaled(change, -factor * fraction, &plain.weights[columns]);
            }
            if let Some(amounts) = asked.here {
                features.table.add_row(here, factor * amounts[head], change);
            }
            if let Some(amounts) = asked.next {
                features.table.add_row(next, factor * amounts[head], change);
            }
        }
    }

    /// Moves the weights by their change, and then back into the ball if there is one.
    pub(crate) fn commit(&self, plain: &mut Plain) {
        add_scaled(&mut plain.weights, 1.0, &plain.change);
        plain.change.fill(0.0);
        let Some(radius) = self.radius else {
            return;
        };
        let size = norm(&plain.weights);
        if size > radius {
            for weight in &mut plain.weights {
                *weight *= radius / size;
            }
        }
    }

    /// The quantities of the update that `outcome` causes at these weights.
    pub(crate) fn explain(&self, outcome: usize, rate: f64, weights: &[f64]) -> Notes {
        let sample = &self.samples[outcome];
        let estimates = self.estimates(sample, &self.plain(weights).weights);
        let [v, u] = estimates.here;
        let [v_next, u_next] = estimates.next;
        let mut notes = vec![("v", v), ("v′", v_next), ("u", u), ("u′", u_next)];
        let notebook = Notebook {
            notes: &mut notes,
            rate,
        };
        (self.rule)(estimates, sample, Some(notebook));
        notes
    }

    /// Learns from each sample or, given every outcome's chance, from the expected update in its place.
    pub(crate) fn into_method(self: Arc<Self>, chances: Option<Vec<f64>>) -> Arc<dyn Method> {
        let width = self.width();
        let nanoseconds = self.nanoseconds_per_step(chances.as_ref().map_or(1, Vec::len));
        let chances: Option<Arc<[f64]>> = chances.map(Arc::from);
        let stepper = self.clone();
        let begin = move |weights: Vec<f64>, _| -> Box<dyn Stepwise> {
            Box::new(PlainTrial {
                plain: stepper.plain(&weights),
                stepper: stepper.clone(),
                chances: chances.clone(),
            })
        };
        Arc::new(ByStep {
            begin: Box::new(begin),
            width,
            nanoseconds,
            numbers: width,
            stepper: Some(self),
        })
    }

    #[inline(always)]
    fn estimates(&self, sample: &Sample, mut weights: &[f64]) -> Estimates {
        let (here, next) = sample.states();
        let mut estimates = Estimates::default();
        for (head, features) in self.heads.iter().enumerate() {
            estimates.here[head] = features.table.dot_row(here, weights);
            estimates.next[head] = features.table.dot_row(next, weights);
            weights = &weights[features.width()..];
        }
        estimates
    }

    fn nanoseconds_per_step(&self, updates: usize) -> f64 {
        let features_per_row: usize = self
            .heads
            .iter()
            .map(|features| features.table.nonzeros() / features.table.height())
            .sum();
        let per_update = NANOSECONDS_PER_UPDATE + NANOSECONDS_PER_FEATURE * features_per_row;
        (NANOSECONDS_PER_WEIGHT * self.width() + updates * per_update) as f64
    }
}

struct PlainTrial {
    stepper: Arc<Stepper>,
    plain: Plain,
    /// By outcome, where each step is the expected update.
    chances: Option<Arc<[f64]>>,
}

impl Stepwise for PlainTrial {
    fn learn(&mut self, outcome: usize, rate: f64) {
        if let Some(chances) = &self.chances {
            for (outcome, &chance) in chances.iter().enumerate() {
                if chance > 0.0 {
                    self.stepper.apply(outcome, rate * chance, &mut self.plain);
                }
            }
        } else {
            self.stepper.apply(outcome, rate, &mut self.plain);
        }
        self.stepper.commit(&mut self.plain);
    }

    fn weights(&self) -> &[f64] {
        &self.plain.weights
    }
}
