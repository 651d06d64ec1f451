//! What a worker holds. One worker opens experiments and collects their results, one answers
//! questions, and each of the others runs a share of the trials.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::editor::{Change, Draft};
use super::{Analysis, AnalysisRequest, ExperimentSummary, Form, ResultUpdate};
use crate::experiment::view::POINT;
use crate::experiment::{Document, link};
use crate::import::{Imported, import};
use crate::input::{Edit, InputError, Place, Remedy, Result};
use crate::learn::Goal;
use crate::run::{Collector, Frame, Plan, ResultBatch, WorkerJob};

/// Firefox refuses longer addresses.
const LONGEST_LINK: usize = 1_000_000;
/// A row takes this much however well it packs, so a huge table is not worth trying.
const LEAST_BYTES_PER_ROW: usize = 4;
/// How long a worker goes between looks at the clock.
const SLICE_NANOSECONDS: f64 = 5e5;
/// How many actors' paths the page gets to draw.
const MOST_PATHS: usize = 100;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Opened {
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
pub(crate) struct WorkerState {
    /// The last good experiment's text, with which an edit of it needs no parsing.
    text: String,
    plan: Option<Arc<Plan>>,
    job_number: u32,
    collector: Option<Collector>,
    job: Option<WorkerJob>,
    model_number: u32,
}

impl WorkerState {
    /// Checks `text` with `edits` applied. Bad input leaves the worker as it was.
    pub(crate) fn open(&mut self, text: &str, edits: &[Edit], afresh: bool) -> Result<Opened> {
        let (plan, imported) = self.check(text, edits)?;
        self.collect_for(&plan, afresh);
        if self
            .plan
            .as_ref()
            .is_none_or(|last| !Arc::ptr_eq(&last.model, &plan.model))
        {
            self.model_number += 1;
        }
        self.text = plan.document.to_json();
        self.plan = Some(plan.clone());
        let groups: usize = (0..plan.runs.len()).map(|run| plan.groups(run).len()).sum();
        let (summary, offers) = match imported {
            Some(imported) => (imported.summary(&plan.model.mdp), imported.offers),
            None => Default::default(),
        };
        Ok(Opened {
            text: self.text.clone(),
            form: Form::new(&plan),
            job: self.job_number,
            seconds: plan.seconds(),
            groups: groups.max(plan.cells()),
            known_cells: self
                .collector()?
                .cells
                .iter()
                .map(|cell| cell.index)
                .collect(),
            summary,
            offers,
        })
    }

    /// Keeps whichever results still hold under the new plan, unless it is to run `afresh`.
    fn collect_for(&mut self, plan: &Arc<Plan>, afresh: bool) {
        let mut collector = Collector::new(plan.clone());
        match self.collector.take().filter(|_| !afresh) {
            Some(old) if old.plan.experiment.has_same_results(&plan.experiment) => {
                collector = old;
                collector.plan = plan.clone();
            }
            old => {
                if let Some(old) = old.filter(|old| old.plan.has_same_cells(plan)) {
                    collector.cells = old.cells;
                }
                self.job_number += 1;
            }
        }
        self.collector = Some(collector);
    }

    /// The plan, and what was imported if `text` had to be read.
    fn check(&self, text: &str, edits: &[Edit]) -> Result<(Arc<Plan>, Option<Imported>)> {
        let known = self.known_document(text, edits);
        let is_read = known.is_none();
        let mut opened =
            known.map_or_else(|| import(text), |document| Ok(Imported::own(document)))?;
        for edit in edits {
            opened.document.edit(edit)?;
        }
        if is_read {
            opened.add_learners()?;
        }
        let mut plan = Plan::following(&opened.document, self.plan.as_deref())?;
        if !is_read && !replaces_all(edits) && self.has_stale_point(&plan) {
            opened
                .document
                .edit(&Place::top("view").key(POINT.label.key).remove())?;
            plan = Plan::following(&opened.document, Some(&plan))?;
        }
        Ok((Arc::new(plan), is_read.then_some(opened)))
    }

    /// Whether a point of the frontier that was picked earlier would hide what the `edited` plan's new trials learn.
    fn has_stale_point(&self, edited: &Plan) -> bool {
        self.plan.as_ref().is_some_and(|last| {
            last.view.point.is_some()
                && last.view.point == edited.view.point
                && !last.experiment.has_same_results(&edited.experiment)
        })
    }

    /// The document that the edits start from, where that takes no reading.
    fn known_document(&self, text: &str, edits: &[Edit]) -> Option<Document> {
        // What an edit replaces whole need not be readable.
        if replaces_all(edits) {
            return Some(Document::new(Value::Null));
        }
        let plan = self.plan.as_ref().filter(|_| text == self.text)?;
        Some(Document::clone(&plan.document))
    }

    /// The editor's draft after a change. Without a `draft` it starts from the experiment that is open.
    pub(crate) fn draft(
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

    /// Takes up an experiment that another worker has opened.
    pub(crate) fn adopt(&mut self, text: &str) -> Result<&Arc<Plan>> {
        self.job = None;
        if text != self.text {
            let (plan, _) = self.check(text, &[])?;
            self.plan = Some(plan);
            self.text = text.into();
        }
        self.plan()
    }

    pub(crate) fn answer(&mut self, text: &str, request: &AnalysisRequest) -> Result<Analysis> {
        Ok(Analysis::answering(request, self.adopt(text)?))
    }

    pub(crate) fn plan(&self) -> Result<&Arc<Plan>> {
        self.plan.as_ref().ok_or_else(nothing_open)
    }

    pub(crate) fn collector(&self) -> Result<&Collector> {
        self.collector.as_ref().ok_or_else(nothing_open)
    }

    /// With the cells that are known already.
    pub(crate) fn summary(&self) -> Result<(ExperimentSummary, ResultUpdate)> {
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
    pub(crate) fn link(&self) -> Result<Option<String>> {
        let document = &self.plan()?.document;
        let rows = document.rows.as_ref().map_or(0, |rows| rows.len());
        if rows * LEAST_BYTES_PER_ROW > LONGEST_LINK {
            return Ok(None);
        }
        Ok(Some(link::encode(document)).filter(|link| link.len() <= LONGEST_LINK))
    }

    /// Takes on job number `index` of `count`.
    pub(crate) fn start_job(
        &mut self,
        text: &str,
        index: usize,
        count: usize,
        known_cells: &[usize],
    ) -> Result<()> {
        let plan = self.adopt(text)?.clone();
        self.job = Some(WorkerJob::new(plan, index, count, known_cells));
        Ok(())
    }

    /// Works for as long as `has_time` says. Gives nothing once the job is done.
    pub(crate) fn advance(&mut self, has_time: impl Fn() -> bool) -> Option<ResultBatch> {
        self.job.take_if(|job| job.is_done());
        let job = self.job.as_mut()?;
        let mut batch = ResultBatch::default();
        loop {
            job.advance(SLICE_NANOSECONDS, &mut batch);
            if job.is_done() || !has_time() {
                return Some(batch);
            }
        }
    }

    /// Gives what this batch completes. A batch of an earlier job is dropped.
    pub(crate) fn absorb(&mut self, job_number: u32, batch: ResultBatch) -> ResultUpdate {
        let Some(collector) = self
            .collector
            .as_mut()
            .filter(|_| job_number == self.job_number)
        else {
            return ResultUpdate::default();
        };
        let known_frames: Vec<usize> = collector.frames.iter().map(Vec::len).collect();
        let cells = batch.cells.clone();
        collector.absorb(batch);
        let fresh = collector
            .frames
            .iter()
            .zip(known_frames)
            .flat_map(|(frames, known)| &frames[known..]);
        ResultUpdate {
            frames: fresh
                .map(|frame| for_drawing(frame, &collector.plan))
                .collect(),
            cells,
        }
    }
}

fn replaces_all(edits: &[Edit]) -> bool {
    edits.iter().any(|edit| edit.path.is_empty())
}

/// The frame without the single trials that no figure draws.
fn for_drawing(frame: &Frame, plan: &Plan) -> Frame {
    let trials = match plan.experiment.goal {
        Goal::Evaluate => 0,
        Goal::Improve if frame.step < plan.steps() => MOST_PATHS,
        Goal::Improve => plan.experiment.trials,
    };
    let mut frame = frame.clone();
    for measured in &mut frame.measured {
        measured.values.truncate(trials);
    }
    frame
}

fn nothing_open() -> InputError {
    InputError::new("page", "no experiment is open")
}
