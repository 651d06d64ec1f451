//! All that one worker does: its part of the trials, and then its cells of the sweep.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cell, Collector, Plan, Record, TrialPartition};

/// How long a batch takes where nothing has to react to the user meanwhile.
const LONG_SLICE_NANOSECONDS: f64 = 1e7;

/// What a slice of work gave.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ResultBatch {
    pub records: Vec<Record>,
    pub cells: Vec<Cell>,
}

struct RunningCell {
    partition: TrialPartition,
    collector: Collector,
}

pub(crate) struct WorkerJob {
    plan: Arc<Plan>,
    partition: TrialPartition,
    /// The cells still to do, last first.
    cells: Vec<usize>,
    /// The last of them, once it is begun.
    running: Option<RunningCell>,
}

impl WorkerJob {
    /// Job number `index` of `count`. The `known` cells are left out.
    pub(crate) fn new(plan: Arc<Plan>, index: usize, count: usize, known: &[usize]) -> Self {
        let wanted = (0..plan.cells()).filter(|cell| !known.contains(cell));
        let mut cells: Vec<usize> = wanted.skip(index).step_by(count).collect();
        cells.reverse();
        Self {
            partition: TrialPartition::new(plan.clone(), index, count),
            plan,
            cells,
            running: None,
        }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.partition.is_done() && self.cells.is_empty()
    }

    pub(crate) fn next_batch(&mut self) -> ResultBatch {
        let mut batch = ResultBatch::default();
        self.advance(LONG_SLICE_NANOSECONDS, &mut batch);
        batch
    }

    /// Works for roughly this long.
    pub(crate) fn advance(&mut self, nanoseconds: f64, batch: &mut ResultBatch) {
        if !self.partition.is_done() {
            batch.records.extend(self.partition.advance(nanoseconds));
        } else if let Some(finished) = self.advance_cell(nanoseconds) {
            batch.cells.push(finished);
            self.cells.pop();
            self.running = None;
        }
    }

    /// Gives the current cell once it is finished or refused.
    fn advance_cell(&mut self, nanoseconds: f64) -> Option<Cell> {
        let index = *self.cells.last()?;
        if let Some(RunningCell {
            partition,
            collector,
        }) = &mut self.running
        {
            collector.absorb(ResultBatch {
                records: partition.advance(nanoseconds),
                cells: Vec::new(),
            });
            return partition.is_done().then(|| Cell::new(index, collector));
        }
        let experiment = self
            .plan
            .sweep
            .as_ref()?
            .experiment(&self.plan.experiment, index);
        match self.plan.varied(experiment) {
            Ok(plan) => {
                let plan = Arc::new(plan);
                let partition = TrialPartition::new(plan.clone(), 0, 1);
                self.running = Some(RunningCell {
                    partition,
                    collector: Collector::new(plan),
                });
                None
            }
            Err(error) => Some(Cell {
                index,
                runs: Err(error.to_string()),
            }),
        }
    }
}
