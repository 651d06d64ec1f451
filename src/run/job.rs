//! All that one worker does: its shard of the trials, and then its cells of the sweep.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cell, Collector, Plan, Record, TrialPartition};

/// What a slice of work gave.
#[derive(Default, Serialize, Deserialize)]
pub struct ResultBatch {
    pub records: Vec<Record>,
    pub cells: Vec<Cell>,
}

pub struct WorkerJob {
    plan: Arc<Plan>,
    partition: TrialPartition,
    /// The cells still to do, last first.
    cells: Vec<usize>,
    /// The last of them, once it is begun.
    cell: Option<(TrialPartition, Collector)>,
}

impl WorkerJob {
    /// Share number `index` of `count`. The `known` cells are left out.
    pub fn new(plan: Arc<Plan>, index: usize, count: usize, known: &[usize]) -> Self {
        let wanted = (0..plan.cells()).filter(|cell| !known.contains(cell));
        let mut cells: Vec<usize> = wanted.skip(index).step_by(count).collect();
        cells.reverse();
        Self {
            partition: TrialPartition::new(plan.clone(), index, count),
            plan,
            cells,
            cell: None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.partition.is_done() && self.cells.is_empty()
    }

    /// Works for roughly this long.
    pub fn advance(&mut self, nanoseconds: f64, batch: &mut ResultBatch) {
        let Some((sweep, &index)) = self
            .plan
            .sweep
            .as_ref()
            .zip(self.cells.last())
            .filter(|_| self.partition.is_done())
        else {
            return batch.records.extend(self.partition.advance(nanoseconds));
        };
        let finished = match &mut self.cell {
            Some((partition, collector)) if partition.is_done() => Cell::new(index, collector),
            Some((partition, collector)) => {
                return collector.absorb(ResultBatch {
                    records: partition.advance(nanoseconds),
                    cells: Vec::new(),
                });
            }
            None => match sweep
                .document(&self.plan.document, index)
                .and_then(|cell| Plan::following(&cell, Some(&self.plan)))
            {
                Ok(plan) => {
                    let plan = Arc::new(plan);
                    self.cell = Some((
                        TrialPartition::new(plan.clone(), 0, 1),
                        Collector::new(plan),
                    ));
                    return;
                }
                Err(error) => Cell {
                    index,
                    runs: Err(error.to_string()),
                },
            },
        };
        batch.cells.push(finished);
        self.cells.pop();
        self.cell = None;
    }
}
