//! Runs a plan on several threads, with a progress bar.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use crate::input::{InputError, Result};
use crate::run::{Collector, Plan, WorkerJob};
use indicatif::{ProgressBar, ProgressStyle};

const MOST_THREADS: usize = 1024;
/// rayon takes this to mean one thread for each core.
const EVERY_CORE: usize = 0;

pub(crate) fn run(plan: Arc<Plan>, threads: Option<NonZeroUsize>) -> Result<Collector> {
    let useful = plan.experiment.trials * plan.runs.len() + plan.cells();
    let threads = threads.map_or(EVERY_CORE, |threads| {
        threads.get().min(useful).min(MOST_THREADS)
    });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| InputError::new("--threads", error.to_string()))?;
    // indicatif draws only where standard error is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} step {human_pos} of {human_len}")
        .expect("the template is valid");
    let progress = ProgressBar::new(plan.steps() * (1 + plan.cells() as u64)).with_style(style);
    let collector = Mutex::new(Collector::new(plan.clone()));
    pool.broadcast(|thread| {
        let mut job = WorkerJob::new(plan.clone(), thread.index(), thread.num_threads(), &[]);
        while !job.is_done() {
            let batch = job.next_batch();
            let mut collector = collector.lock().expect("no thread panics");
            collector.absorb(batch);
            progress.set_position(collector.step() + collector.cells.len() as u64 * plan.steps());
        }
    });
    progress.finish_and_clear();
    Ok(collector.into_inner().expect("no thread panics"))
}
