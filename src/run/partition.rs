//! One worker's part of the trials. It works in small slices, and all its trials reach a checkpoint before any goes
//! on, so that curves grow from left to right.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Plan;
use super::plan::watched_trials;
use crate::learn::{Goal, Observation, Trials};
use crate::linalg::add_scaled;
use crate::random;

/// What a group of trials measured at one checkpoint.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub run: usize,
    pub checkpoint: usize,
    pub trials: Range<usize>,
    /// By trial, then by curve.
    pub values: Vec<f64>,
    /// The same for the algorithm's output, where that is not the last iterate.
    pub outputs: Vec<f64>,
    pub diverged_by: Vec<u64>,
    /// Over trials. Empty where no figure shows a mean: an actor's is needed only for the final weights.
    pub state_sum: Vec<f64>,
    /// The first trials' own states. An actor sends them all, since any may be the median one.
    pub states: Vec<Vec<f64>>,
}

struct Group {
    run: usize,
    trials: Range<usize>,
    step: u64,
    running: Option<Box<dyn Trials>>,
}

pub(crate) struct TrialPartition {
    plan: Arc<Plan>,
    groups: Vec<Group>,
    checkpoint: usize,
    next_group: usize,
}

impl TrialPartition {
    /// Part number `index` of `count`.
    pub(crate) fn new(plan: Arc<Plan>, index: usize, count: usize) -> Self {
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

    pub(crate) fn is_done(&self) -> bool {
        self.groups.is_empty() || self.checkpoint == self.plan.checkpoints.len()
    }

    /// Works for roughly this long.
    pub(crate) fn advance(&mut self, mut nanoseconds: f64) -> Vec<Record> {
        let mut records = Vec::new();
        while nanoseconds > 0.0 && !self.is_done() {
            let group = &mut self.groups[self.next_group];
            let cost = self.plan.runs[group.run].learner.cost();
            let trials = cost.working(group.trials.len());
            let affordable = (nanoseconds / (trials * cost.nanoseconds_per_step)).ceil() as u64;
            let target = self.plan.checkpoints[self.checkpoint];
            let steps = affordable.min(target - group.step);
            group.running(&self.plan).advance(steps);
            group.step += steps;
            nanoseconds -= steps as f64 * trials * cost.nanoseconds_per_step;
            if group.step == target {
                records.push(group.record(&self.plan, self.checkpoint));
                nanoseconds -= trials * cost.nanoseconds_per_observation;
                self.go_to_next_group();
            }
        }
        records
    }

    fn go_to_next_group(&mut self) {
        self.next_group += 1;
        if self.next_group == self.groups.len() {
            self.next_group = 0;
            self.checkpoint += 1;
        }
    }
}

impl Group {
    /// Trials start only when they are first needed, so that the first slice of work is as short as the rest.
    fn running(&mut self, plan: &Plan) -> &mut dyn Trials {
        &mut **self.running.get_or_insert_with(|| {
            let streams = self
                .trials
                .clone()
                .map(|trial| random::stream(plan.experiment.seed, trial));
            plan.runs[self.run].learner.clone().start(streams.collect())
        })
    }

    fn record(&mut self, plan: &Plan, checkpoint: usize) -> Record {
        let observations = self.running(plan).observe();
        let is_last = checkpoint + 1 == plan.checkpoints.len();
        let (is_summed, sent_states) = match plan.experiment.goal {
            Goal::Improve => (is_last, self.trials.len()),
            Goal::Evaluate => {
                let watched = watched_trials(&plan.experiment);
                (true, watched.saturating_sub(self.trials.start))
            }
        };
        Record {
            run: self.run,
            checkpoint,
            trials: self.trials.clone(),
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
            state_sum: if is_summed {
                state_sum(&observations)
            } else {
                Vec::new()
            },
            states: observations
                .into_iter()
                .take(sent_states)
                .map(|seen| seen.output_state.unwrap_or(seen.state))
                .collect(),
        }
    }
}

fn state_sum(observations: &[Observation]) -> Vec<f64> {
    let mut sum = vec![0.0; observations[0].state.len()];
    for seen in observations {
        add_scaled(&mut sum, 1.0, &seen.state);
    }
    sum
}
