//! Weights without any tricks: an update reads one vector and writes its change to another.

use std::sync::Arc;

use super::{Sample, Weights};
use crate::exact::sparse::add_scaled;
use crate::model::Features;

pub struct Plain {
    heads: Vec<(usize, Arc<Features>)>,
    pub weights: Vec<f64>,
    pub change: Vec<f64>,
    /// Multiplies whatever an update adds to `change`.
    pub factor: f64,
    /// What the last update named.
    pub notes: Vec<(&'static str, f64)>,
}

impl Plain {
    /// Weights that are not given are zero.
    pub fn new(heads: &[Arc<Features>], given: &[f64]) -> Self {
        let offset = |head: usize| heads[..head].iter().map(|features| features.width()).sum();
        let mut weights = given.to_vec();
        weights.resize(offset(heads.len()), 0.0);
        let heads = heads.iter().enumerate().map(|(head, features)| (offset(head), features.clone())).collect();
        Self { heads, change: vec![0.0; weights.len()], weights, factor: 1.0, notes: Vec::new() }
    }

    /// Moves the weights by `change`, and then back into the ball if there is one.
    pub fn commit(&mut self, radius: Option<f64>) {
        add_scaled(&mut self.weights, 1.0, &self.change);
        self.change.fill(0.0);
        let norm = crate::exact::sparse::norm(&self.weights);
        if let Some(radius) = radius.filter(|&radius| norm > radius) {
            self.weights.iter_mut().for_each(|weight| *weight *= radius / norm);
        }
    }
}

impl<const N: usize> Weights<N> for Plain {
    fn read(&self, sample: &Sample) -> ([f64; N], [f64; N]) {
        let values = |state: u32| {
            std::array::from_fn(|head| {
                let (offset, features) = &self.heads[head];
                features.table.row(state as usize).iter().map(|&(column, x)| self.weights[offset + column] * x).sum()
            })
        };
        (values(sample.here), values(sample.next))
    }

    fn add(&mut self, state: u32, amounts: [f64; N]) {
        for ((offset, features), amount) in self.heads.iter().zip(amounts) {
            for &(column, x) in features.table.row(state as usize) {
                self.change[offset + column] += self.factor * amount * x;
            }
        }
    }

    fn shrink(&mut self, fractions: [f64; N]) {
        for ((offset, features), fraction) in self.heads.iter().zip(fractions).filter(|head| head.1 != 0.0) {
            let range = *offset..offset + features.width();
            add_scaled(&mut self.change[range.clone()], -self.factor * fraction, &self.weights[range]);
        }
    }

    fn note(&mut self, name: &'static str, value: f64) {
        self.notes.push((name, value));
    }
}
