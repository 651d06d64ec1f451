//! Refuses an experiment that would need more memory than the limit.

use super::{Run, watched_trials};
use crate::experiment::Experiment;
use crate::input::{Place, Result, limits};
use crate::text::{exact, short};

/// Each task and each run keeps a table of about this many bytes for every outcome.
const TABLE_BYTES_PER_OUTCOME: usize = 64;
const BYTES_PER_GIGABYTE: f64 = 1e9;

pub(crate) fn check(
    runs: &[Run],
    experiment: &Experiment,
    checkpoints: usize,
    tasks: usize,
) -> Result<()> {
    let outcomes = runs[0].learner.task().samples.len();
    let mut bytes = (TABLE_BYTES_PER_OUTCOME * outcomes * (runs.len() + tasks)) as f64;
    for run in runs {
        let cost = run.learner.cost();
        let measurements = size_of::<f64>() * run.learner.curves().len() * checkpoints;
        let estimates = (1 + watched_trials(experiment)) * checkpoints;
        bytes += experiment.trials as f64 * (cost.bytes_per_trial + measurements as f64);
        bytes += estimates as f64 * cost.bytes_per_estimate;
    }
    if bytes <= limits::MEMORY_BYTES {
        return Ok(());
    }
    Err(Place::top("trials").error(format!(
        "these need at least {} GB of memory, but the limit is {} GB; use fewer trials, runs or features",
        short(bytes / BYTES_PER_GIGABYTE),
        exact(limits::MEMORY_BYTES / BYTES_PER_GIGABYTE),
    )))
}
