//! A rule without any tricks: an update reads one vector and writes its change to another. Expected updates, exact
//! predictions and the single steps that students follow all use it.

use std::sync::Arc;

use super::{ByStep, Method, Notes, Row, Rule, Sample, SecondHead, Stepwise, Weights};
use crate::learn::evaluation::EvaluationTask;
use crate::linalg::{add_scaled, norm};
use crate::mdp::{Features, Outcome};

type Update = dyn Fn(&mut Plain, &Sample) + Send + Sync;

pub struct Stepper {
    /// Each head's features.
    pub heads: Vec<Arc<Features>>,
    /// By outcome, with states as rows.
    pub samples: Arc<[Sample]>,
    pub radius: Option<f64>,
    update: Box<Update>,
}

impl Sample {
    pub fn new(outcome: &Outcome, discount: f64, rho: f64) -> Self {
        // Where the return ends φ′ is multiplied by zero, so any row will do.
        let next = if outcome.goes_on {
            outcome.next
        } else {
            outcome.state
        };
        Self {
            here: Row(outcome.state as u32),
            next: Row(next as u32),
            reward: outcome.reward,
            discount,
            rho,
        }
    }

    /// The states whose features are φ and φ′, for a sample of [`EvaluationTask::samples`].
    pub fn states(&self) -> (usize, usize) {
        (self.here.0 as usize, self.next.0 as usize)
    }
}

impl Stepper {
    pub fn new<R: Rule>(rule: R, task: &EvaluationTask) -> Self {
        let second = match R::SECOND_HEAD {
            SecondHead::None => None,
            SecondHead::Helper => Some(&task.features),
            SecondHead::SecondMoment => Some(&task.square_features),
        };
        Self {
            heads: [&task.features]
                .into_iter()
                .chain(second)
                .cloned()
                .collect(),
            samples: task.samples.clone(),
            radius: rule.radius(),
            update: Box::new(move |weights, sample| rule.update(weights, sample)),
        }
    }

    /// The number of weights in all heads.
    pub fn width(&self) -> usize {
        self.heads.iter().map(|features| features.width()).sum()
    }

    /// An end state has none.
    pub fn has_features(&self, state: usize) -> bool {
        self.heads
            .iter()
            .any(|features| !features.table.row(state).is_empty())
    }

    /// Weights that are not given are zero.
    pub fn plain(&self, given: &[f64]) -> Plain {
        let mut weights = given.to_vec();
        weights.resize(self.width(), 0.0);
        Plain {
            heads: self.heads.clone(),
            change: vec![0.0; weights.len()],
            weights,
            factor: 1.0,
            notes: Vec::new(),
        }
    }

    /// Adds `factor` times the update that this outcome causes to [`Plain::change`].
    pub fn apply(&self, outcome: usize, factor: f64, plain: &mut Plain) {
        plain.notes.clear();
        plain.factor = factor;
        (self.update)(plain, &self.samples[outcome]);
    }

    /// Moves the weights by their change, and then back into the ball if there is one.
    pub fn commit(&self, plain: &mut Plain) {
        add_scaled(&mut plain.weights, 1.0, &plain.change);
        plain.change.fill(0.0);
        if let Some((radius, size)) = self
            .radius
            .map(|radius| (radius, norm(&plain.weights)))
            .filter(|(radius, size)| size > radius)
        {
            plain
                .weights
                .iter_mut()
                .for_each(|weight| *weight *= radius / size);
        }
    }
}

pub struct Plain {
    heads: Vec<Arc<Features>>,
    factor: f64,
    pub weights: Vec<f64>,
    pub change: Vec<f64>,
    /// What the last update named.
    pub notes: Notes,
}

impl Plain {
    fn offset(&self, head: usize) -> usize {
        head * self.heads[0].width()
    }
}

impl Weights for Plain {
    fn read(&self, sample: &Sample) -> ([f64; 2], [f64; 2]) {
        let value = |head: usize, Row(state): Row| {
            let row = self
                .heads
                .get(head)
                .map_or(&[][..], |features| features.table.row(state as usize));
            row.iter().fold(0.0, |sum, &(column, x)| {
                sum + self.weights[self.offset(head) + column] * x
            })
        };
        (
            [value(0, sample.here), value(1, sample.here)],
            [value(0, sample.next), value(1, sample.next)],
        )
    }

    fn add(&mut self, Row(state): Row, amounts: [f64; 2]) {
        for (head, features) in self.heads.iter().enumerate() {
            let (offset, amount) = (self.offset(head), self.factor * amounts[head]);
            features
                .table
                .row(state as usize)
                .iter()
                .for_each(|&(column, x)| self.change[offset + column] += amount * x);
        }
    }

    fn shrink(&mut self, fractions: [f64; 2]) {
        for (head, features) in self
            .heads
            .iter()
            .enumerate()
            .filter(|(head, _)| fractions[*head] != 0.0)
        {
            let range = self.offset(head)..self.offset(head) + features.width();
            add_scaled(
                &mut self.change[range.clone()],
                -self.factor * fractions[head],
                &self.weights[range],
            );
        }
    }

    fn note(&mut self, name: &'static str, value: f64) {
        self.notes.push((name, value));
    }

    fn note_step(&mut self, name: &'static str, size: f64) {
        self.note(name, self.factor * size);
    }
}

impl Stepper {
    /// The quantities of the update that `outcome` causes at these weights.
    pub fn explain(&self, outcome: usize, rate: f64, weights: &[f64]) -> Notes {
        let mut plain = self.plain(weights);
        let ([v, u], [v_next, u_next]) = plain.read(&self.samples[outcome]);
        self.apply(outcome, rate, &mut plain);
        [
            &[("v", v), ("v′", v_next), ("u", u), ("u′", u_next)],
            &plain.notes[..],
        ]
        .concat()
    }

    /// Learns from each sample or, given every outcome's chance, from the expected update in its place.
    pub fn into_method(self: Arc<Self>, chances: Option<Vec<f64>>) -> Arc<dyn Method> {
        let (width, stepper) = (self.width(), Some(self.clone()));
        let per_row = self
            .heads
            .iter()
            .map(|head| head.table.nonzeros() / head.table.height())
            .sum::<usize>();
        let nanoseconds =
            (3 * width + chances.as_ref().map_or(1, Vec::len) * (30 + 4 * per_row)) as f64;
        let chances: Option<Arc<[f64]>> = chances.map(Arc::from);
        let begin = move |weights: Vec<f64>, _| -> Box<dyn Stepwise> {
            Box::new(PlainTrial {
                plain: self.plain(&weights),
                stepper: self.clone(),
                chances: chances.clone(),
            })
        };
        Arc::new(ByStep {
            begin: Box::new(begin),
            width,
            nanoseconds,
            numbers: width,
            stepper,
        })
    }
}

struct PlainTrial {
    stepper: Arc<Stepper>,
    plain: Plain,
    chances: Option<Arc<[f64]>>,
}

impl Stepwise for PlainTrial {
    fn learn(&mut self, outcome: usize, rate: f64) {
        match &self.chances {
            None => self.stepper.apply(outcome, rate, &mut self.plain),
            Some(chances) => {
                for (outcome, chance) in chances.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
                    self.stepper.apply(outcome, rate * chance, &mut self.plain);
                }
            }
        }
        self.stepper.commit(&mut self.plain);
    }

    fn weights(&self) -> &[f64] {
        &self.plain.weights
    }
}
