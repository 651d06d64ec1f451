//! All that one worker does: its shard of the trials, and then its cells of the sweep.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cell, Collector, Plan, Record, Shard};

/// What a slice of work gave.
#[derive(Default, Serialize, Deserialize)]
pub struct Harvest {
    pub records: Vec<Record>,
    pub cells: Vec<Cell>,
}

pub struct Share {
    plan: Arc<Plan>,
    shard: Shard,
    /// The cells still to do, last first.
    cells: Vec<usize>,
    /// The last of them, once it is begun.
    cell: Option<(Shard, Collector)>,
}

impl Share {
    /// Share number `index` of `count`. The `known` cells are left out.
    pub fn new(plan: Arc<Plan>, index: usize, count: usize, known: &[usize]) -> Self {
        let wanted = (0..plan.cells()).filter(|cell| !known.contains(cell));
        let mut cells: Vec<usize> = wanted.skip(index).step_by(count).collect();
        cells.reverse();
        Self {
            shard: Shard::new(plan.clone(), index, count),
            plan,
            cells,
            cell: None,
        }
    }

    pub fn is_done(&self) -> bool {
        self.shard.is_done() && self.cells.is_empty()
    }

    /// Works for roughly this long.
    pub fn advance(&mut self, nanoseconds: f64, harvest: &mut Harvest) {
        let Some((sweep, &index)) = self
            .plan
            .sweep
            .as_ref()
            .zip(self.cells.last())
            .filter(|_| self.shard.is_done())
        else {
            return harvest.records.extend(self.shard.advance(nanoseconds));
        };
        let finished = match &mut self.cell {
            Some((shard, collector)) if shard.is_done() => Cell::new(index, collector),
            Some((shard, collector)) => {
                return collector.absorb(Harvest {
                    records: shard.advance(nanoseconds),
                    cells: Vec::new(),
                });
            }
            None => match sweep
                .document(&self.plan.document, index)
                .and_then(|cell| Plan::following(&cell, Some(&self.plan)))
            {
                Ok(plan) => {
                    let plan = Arc::new(plan);
                    self.cell = Some((Shard::new(plan.clone(), 0, 1), Collector::new(plan)));
                    return;
                }
                Err(error) => Cell {
                    index,
                    runs: Err(error.to_string()),
                },
            },
        };
        harvest.cells.push(finished);
        self.cells.pop();
        self.cell = None;
    }
}
