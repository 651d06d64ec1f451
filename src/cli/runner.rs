//! Runs a plan on several threads, with a progress bar.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use indicatif::{ProgressBar, ProgressStyle};
use tdlab::input::{InputError, Result};
use tdlab::run::{Collector, Plan, ResultBatch, WorkerJob};

pub fn run(plan: Arc<Plan>, threads: Option<NonZeroUsize>) -> Result<Collector> {
    const SLICE_NANOSECONDS: f64 = 1e7;
    let threads = threads.map_or(0, |threads| {
        threads
            .get()
            .min(plan.trials * plan.runs.len() + plan.cells())
            .min(1024)
    });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| InputError::new("--threads", error.to_string()))?;
    // indicatif draws only where standard error is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} step {human_pos} of {human_len}")
        .expect("the template is valid");
    let progress = ProgressBar::new(plan.steps() * (1 + plan.cells() as u64)).with_style(style);
    let collector = Mutex::new(Collector::new(plan.clone()));
    pool.broadcast(|thread| {
        let mut share = WorkerJob::new(plan.clone(), thread.index(), thread.num_threads(), &[]);
        while !share.is_done() {
            let mut batch = ResultBatch::default();
            share.advance(SLICE_NANOSECONDS, &mut batch);
            let mut collector = collector.lock().expect("no thread panics");
            collector.absorb(batch);
            progress.set_position(collector.step() + collector.cells.len() as u64 * plan.steps());
        }
    });
    progress.finish_and_clear();
    Ok(collector.into_inner().expect("no thread panics"))
}
