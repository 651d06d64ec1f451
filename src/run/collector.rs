//! Gathers the shards' records, which come in any order, into a summary of each run at each checkpoint.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::warnings::why_diverged;
use super::{Cell, Plan, Record, ResultBatch, Statistics, WorkerJob};
use crate::learn::{Curve, Estimate};
use crate::linalg::add_scaled;
use crate::order::sorted_by;

/// One run at one checkpoint.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    pub run: usize,
    pub step: u64,
    /// What the run measures.
    pub curves: Vec<Curve>,
    /// By curve.
    pub statistics: Vec<Statistics>,
    pub diverged: usize,
    pub first_diverged_by: Option<u64>,
    /// Empty until a trial has.
    pub why_diverged: String,
    /// From the mean over trials.
    pub estimate: Estimate,
    /// The first few trials' own.
    pub watched: Vec<Estimate>,
    /// By trial, then by curve.
    pub values: Vec<f64>,
    /// The same for the algorithm's output, in the last frame, where that is not the last iterate.
    pub outputs: Vec<f64>,
}

impl Frame {
    /// Over trials. `None` if the run does not measure this curve.
    pub fn statistics_of(&self, curve: Curve) -> Option<&Statistics> {
        Some(&self.statistics[self.position(curve)?])
    }

    /// By trial. `None` if the run does not measure this curve.
    pub fn values_of(&self, curve: Curve) -> Option<Vec<f64>> {
        Some(column(
            &self.values,
            self.position(curve)?,
            self.curves.len(),
        ))
    }

    fn position(&self, curve: Curve) -> Option<usize> {
        self.curves.iter().position(|&other| other == curve)
    }
}

/// One curve's entries among values that go by trial and then by curve.
pub fn column(values: &[f64], curve: usize, curves: usize) -> Vec<f64> {
    values.iter().skip(curve).step_by(curves).copied().collect()
}

pub struct Collector {
    pub plan: Arc<Plan>,
    /// By run, then by checkpoint.
    pub frames: Vec<Vec<Frame>>,
    /// The sweep's, in the order they came.
    pub cells: Vec<Cell>,
    /// By run, then by checkpoint.
    waiting: Vec<Vec<Vec<Record>>>,
}

impl Collector {
    pub fn new(plan: Arc<Plan>) -> Self {
        let waiting = vec![vec![Vec::new(); plan.checkpoints.len()]; plan.runs.len()];
        Self {
            frames: vec![Vec::new(); plan.runs.len()],
            plan,
            cells: Vec::new(),
            waiting,
        }
    }

    /// Runs the whole experiment on this thread.
    pub fn complete(plan: Arc<Plan>) -> Self {
        let (mut share, mut collector) = (WorkerJob::new(plan.clone(), 0, 1, &[]), Self::new(plan));
        while !share.is_done() {
            let mut batch = ResultBatch::default();
            share.advance(1e7, &mut batch);
            collector.absorb(batch);
        }
        collector
    }

    pub fn absorb(&mut self, batch: ResultBatch) {
        self.cells.extend(batch.cells);
        for record in batch.records {
            let (run, arrived) = (record.run, &mut self.waiting[record.run][record.checkpoint]);
            arrived.push(record);
            if arrived.len() == self.plan.groups(run).len() {
                let frame = summarize(&self.plan, std::mem::take(arrived), self.frames[run].last());
                self.frames[run].push(frame);
            }
        }
    }

    /// The last step that every run has reached.
    pub fn step(&self) -> u64 {
        self.frames
            .iter()
            .map(|frames| frames.last().map_or(0, |frame| frame.step))
            .min()
            .unwrap_or(0)
    }
}

fn summarize(plan: &Plan, arrived: Vec<Record>, earlier: Option<&Frame>) -> Frame {
    let records = sorted_by(&arrived, |record| record.trials.start as f64);
    let (run, checkpoint) = (records[0].run, records[0].checkpoint);
    let learner = &plan.runs[run].learner;
    let curves = learner.curves().len();
    let values = records
        .iter()
        .map(|record| &record.values[..])
        .collect::<Vec<_>>()
        .concat();
    let mut mean_state = vec![0.0; records[0].state_sum.len()];
    records
        .iter()
        .for_each(|record| add_scaled(&mut mean_state, 1.0, &record.state_sum));
    mean_state
        .iter_mut()
        .for_each(|sum| *sum /= plan.trials as f64);
    let diverged = records
        .iter()
        .flat_map(|record| &record.diverged_by)
        .copied();
    let why_diverged = match earlier {
        Some(earlier) if earlier.diverged > 0 => earlier.why_diverged.clone(),
        _ if diverged.clone().next().is_some() => why_diverged(&plan.runs[run]).into(),
        _ => String::new(),
    };
    Frame {
        run,
        why_diverged,
        curves: learner.curves().to_vec(),
        step: plan.checkpoints[checkpoint],
        statistics: (0..curves)
            .map(|curve| Statistics::new(column(&values, curve, curves), plan.delta))
            .collect(),
        diverged: diverged.clone().count(),
        first_diverged_by: diverged.min(),
        estimate: learner.estimate(&mean_state),
        watched: records
            .iter()
            .filter_map(|record| record.state.as_ref())
            .map(|state| learner.estimate(state))
            .collect(),
        outputs: records
            .iter()
            .flat_map(|record| &record.outputs)
            .copied()
            .collect(),
        values,
    }
}
