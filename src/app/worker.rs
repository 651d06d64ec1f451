//! What a worker holds. One worker opens experiments and collects their results, one answers
//! questions, and each of the others runs a share of the trials.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::editor::{Change, Draft};
use super::{Analysis, AnalysisRequest, ExperimentSummary, Form, ResultUpdate};
use crate::experiment::{Document, link};
use crate::import::{Imported, import};
use crate::input::{Edit, InputError, Remedy, Result};
use crate::learn::Goal;
use crate::run::{Collector, Frame, Plan, ResultBatch, WorkerJob};

/// Firefox refuses longer addresses.
const LONGEST_LINK: usize = 1_000_000;
/// How many actors' paths the page gets to draw.
const MOST_PATHS: usize = 100;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Opened {
    /// The checked experiment, as JSON.
    pub text: String,
    pub form: Form,
    /// Changes whenever the trials have to run again.
    pub job: u32,
    /// How long one core would take, roughly.
    pub seconds: f64,
    /// The most workers that would have something to do.
    pub groups: usize,
    /// The cells of the sweep that the last experiment has done already.
    pub known_cells: Vec<usize>,
    /// What was understood and assumed, if a text was read, and what the user might want next.
    pub summary: Vec<String>,
    pub offers: Vec<Remedy>,
}

#[derive(Default)]
pub struct WorkerState {
    /// The last good experiment's text, with which an edit of it needs no parsing.
    text: String,
    plan: Option<Arc<Plan>>,
    job: u32,
    collector: Option<Collector>,
    share: Option<WorkerJob>,
    model_number: u32,
}

impl WorkerState {
    /// Checks `text` with `edits` applied. Bad input leaves the lab as it was.
    pub fn open(&mut self, text: &str, edits: &[Edit], afresh: bool) -> Result<Opened> {
        let (plan, imported) = self.check(text, edits)?;
        match &mut self.collector {
            Some(collector)
                if !afresh && collector.plan.document.has_same_results(&plan.document) =>
            {
                collector.plan = plan.clone()
            }
            stale => {
                let kept = stale
                    .take()
                    .filter(|old| !afresh && old.plan.has_same_cells(&plan));
                stale.insert(Collector::new(plan.clone())).cells =
                    kept.map(|old| old.cells).unwrap_or_default();
                self.job += 1;
            }
        }
        self.model_number += u32::from(
            self.plan
                .as_ref()
                .is_none_or(|last| !Arc::ptr_eq(&last.model, &plan.model)),
        );
        self.text = plan.document.to_json();
        self.plan = Some(plan.clone());
        Ok(Opened {
            text: self.text.clone(),
            form: Form::new(&plan),
            job: self.job,
            seconds: plan.seconds(),
            groups: (0..plan.runs.len())
                .map(|run| plan.groups(run).len())
                .sum::<usize>()
                .max(plan.cells()),
            summary: imported
                .as_ref()
                .map(|imported| imported.summary(&plan.model.mdp))
                .unwrap_or_default(),
            offers: imported.map(|imported| imported.offers).unwrap_or_default(),
            known_cells: self
                .collector()?
                .cells
                .iter()
                .map(|cell| cell.index)
                .collect(),
        })
    }

    fn check(&self, text: &str, edits: &[Edit]) -> Result<(Arc<Plan>, Option<Imported>)> {
        let (mut opened, is_read) = match &self.plan {
            // What an edit replaces whole need not be readable.
            _ if edits.iter().any(|edit| edit.path.is_empty()) => {
                (Imported::own(Document::new(Value::Null)), false)
            }
            Some(plan) if text == self.text => (Imported::own(plan.document.clone()), false),
            _ => (import(text)?, true),
        };
        edits
            .iter()
            .try_for_each(|edit| opened.document.edit(edit))?;
        if is_read {
            opened.add_learners()?;
        }
        let plan = Plan::following(&opened.document, self.plan.as_deref())?;
        Ok((Arc::new(plan), is_read.then_some(opened)))
    }

    /// The editor's draft after a change. Without a `draft` it starts from the experiment that is open.
    pub fn draft(
        &self,
        draft: Option<&str>,
        change: Option<Change>,
    ) -> Result<(Draft, Option<usize>)> {
        let mut draft = draft.map_or_else(|| Ok(Draft::of(self.plan()?)), Draft::read)?;
        let selected = change
            .map(|change| draft.apply(change))
            .transpose()?
            .flatten();
        Ok((draft, selected))
    }

    /// Takes up an experiment that another lab has opened.
    pub fn adopt(&mut self, text: &str) -> Result<&Arc<Plan>> {
        self.share = None;
        if text != self.text {
            (self.plan, self.text) = (Some(self.check(text, &[])?.0), text.into());
        }
        self.plan()
    }

    pub fn answer(&mut self, text: &str, request: &AnalysisRequest) -> Result<Analysis> {
        Ok(Analysis::answering(request, self.adopt(text)?))
    }

    pub fn plan(&self) -> Result<&Arc<Plan>> {
        self.plan.as_ref().ok_or_else(nothing_open)
    }

    pub fn collector(&self) -> Result<&Collector> {
        self.collector.as_ref().ok_or_else(nothing_open)
    }

    /// With the cells that are known already.
    pub fn summary(&self) -> Result<(ExperimentSummary, ResultUpdate)> {
        let update = ResultUpdate {
            frames: Vec::new(),
            cells: self.collector()?.cells.clone(),
        };
        Ok((
            ExperimentSummary {
                model_number: self.model_number,
                ..ExperimentSummary::new(self.plan()?)
            },
            update,
        ))
    }

    /// `None` if the model is too large for a link.
    pub fn link(&self) -> Result<Option<String>> {
        // A row takes some bytes however well it packs, so a huge table is not worth trying.
        let document = &self.plan()?.document;
        let hopeless = document
            .rows
            .as_ref()
            .is_some_and(|rows| rows.len() > LONGEST_LINK / 4);
        Ok((!hopeless)
            .then(|| link::encode(document))
            .filter(|link| link.len() <= LONGEST_LINK))
    }

    pub fn start_share(
        &mut self,
        text: &str,
        index: usize,
        count: usize,
        known_cells: &[usize],
    ) -> Result<()> {
        self.share = Some(WorkerJob::new(
            self.adopt(text)?.clone(),
            index,
            count,
            known_cells,
        ));
        Ok(())
    }

    /// Works for as long as `has_time` says. Gives nothing once the share is done.
    pub fn advance(&mut self, has_time: impl Fn() -> bool) -> Option<ResultBatch> {
        self.share.take_if(|share| share.is_done());
        let (share, mut batch) = (self.share.as_mut()?, ResultBatch::default());
        share.advance(5e5, &mut batch);
        while !share.is_done() && has_time() {
            share.advance(5e5, &mut batch);
        }
        Some(batch)
    }

    /// Gives what this harvest completes, less what drawing has no use for.
    pub fn absorb(&mut self, job: u32, batch: ResultBatch) -> ResultUpdate {
        let Some(collector) = self.collector.as_mut().filter(|_| job == self.job) else {
            return ResultUpdate::default();
        };
        let (before, cells): (Vec<usize>, _) = (
            collector.frames.iter().map(Vec::len).collect(),
            batch.cells.clone(),
        );
        collector.absorb(batch);
        let fresh = collector
            .frames
            .iter()
            .zip(before)
            .flat_map(|(frames, before)| &frames[before..]);
        let slim = |frame: &Frame| {
            let trials = match collector.plan.goal {
                Goal::Evaluate => 0,
                Goal::Improve if frame.step < collector.plan.steps() => MOST_PATHS,
                Goal::Improve => collector.plan.trials,
            };
            let mut frame = frame.clone();
            frame.values.truncate(trials * frame.statistics.len());
            frame
        };
        ResultUpdate {
            frames: fresh.map(slim).collect(),
            cells,
        }
    }
}

fn nothing_open() -> InputError {
    InputError::new("page", "no experiment is open")
}
