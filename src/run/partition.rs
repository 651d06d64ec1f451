//! One worker's share of the trials. It works in small slices, and all its trials reach a checkpoint before any goes
//! on, so that curves grow from left to right.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Plan;
use super::plan::watched_trials;
use crate::learn::{Observation, Trials};
use crate::linalg::add_scaled;
use crate::random;

/// What a group of trials measured at one checkpoint.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub run: usize,
    pub checkpoint: usize,
    pub trials: Range<usize>,
    /// By trial, then by curve.
    pub values: Vec<f64>,
    /// The same for the algorithm's output, where that is not the last iterate.
    pub outputs: Vec<f64>,
    pub diverged_by: Vec<u64>,
    pub state_sum: Vec<f64>,
    /// The first trial's own state, if it is one that can be watched alone.
    pub state: Option<Vec<f64>>,
}

struct Group {
    run: usize,
    trials: Range<usize>,
    step: u64,
    running: Option<Box<dyn Trials>>,
}

pub struct TrialPartition {
    plan: Arc<Plan>,
    groups: Vec<Group>,
    checkpoint: usize,
    next_group: usize,
}

impl TrialPartition {
    /// Share number `index` of `count`.
    pub fn new(plan: Arc<Plan>, index: usize, count: usize) -> Self {
        let all =
            (0..plan.runs.len()).flat_map(|run| plan.groups(run).map(move |trials| (run, trials)));
        let groups = all.skip(index).step_by(count).map(|(run, trials)| Group {
            run,
            trials,
            step: 0,
            running: None,
        });
        Self {
            groups: groups.collect(),
            plan,
            checkpoint: 0,
            next_group: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.groups.is_empty() || self.checkpoint == self.plan.checkpoints.len()
    }

    /// Works for roughly this long.
    pub fn advance(&mut self, mut nanoseconds: f64) -> Vec<Record> {
        let mut records = Vec::new();
        while nanoseconds > 0.0 && !self.is_done() {
            let (group, plan) = (&mut self.groups[self.next_group], &self.plan);
            let learner = &plan.runs[group.run].learner;
            let streams = || {
                group
                    .trials
                    .clone()
                    .map(|trial| random::stream(plan.seed, trial))
                    .collect()
            };
            let running = group
                .running
                .get_or_insert_with(|| learner.clone().start(streams()));
            let (cost, target) = (learner.cost(), plan.checkpoints[self.checkpoint]);
            let size = cost.working(group.trials.len());
            let steps = ((nanoseconds / (size * cost.nanoseconds_per_step)).ceil() as u64)
                .min(target - group.step);
            running.advance(steps);
            group.step += steps;
            nanoseconds -= steps as f64 * size * cost.nanoseconds_per_step;
            if group.step == target {
                let observations = running.observe();
                records.push(record(
                    group,
                    self.checkpoint,
                    observations,
                    group.trials.start < watched_trials(plan.goal, plan.trials),
                ));
                nanoseconds -= size * cost.nanoseconds_per_observation;
                self.next_group = (self.next_group + 1) % self.groups.len();
                self.checkpoint += usize::from(self.next_group == 0);
            }
        }
        records
    }
}

fn record(
    group: &Group,
    checkpoint: usize,
    observations: Vec<Observation>,
    watched: bool,
) -> Record {
    let mut state_sum = vec![0.0; observations[0].state.len()];
    observations
        .iter()
        .for_each(|seen| add_scaled(&mut state_sum, 1.0, &seen.state));
    Record {
        run: group.run,
        checkpoint,
        trials: group.trials.clone(),
        values: observations
            .iter()
            .flat_map(|seen| &seen.values)
            .copied()
            .collect(),
        outputs: observations
            .iter()
            .flat_map(|seen| &seen.output)
            .copied()
            .collect(),
        diverged_by: observations
            .iter()
            .filter_map(|seen| seen.diverged_by)
            .collect(),
        state: watched.then(|| observations[0].state.clone()),
        state_sum,
    }
}
