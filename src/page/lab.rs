//! What a worker holds. One worker opens experiments and collects their results, and each of the others runs a shard.

use std::sync::Arc;

use serde::Serialize;

use super::{Form, Scene};
use crate::experiment::{Collector, Document, Frame, Plan, Record, Shard, link};
use crate::input::{Edit, Error, Result};
use crate::learn::Goal;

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
}

#[derive(Default)]
pub struct Lab {
    /// The last good experiment's text, with which an edit of it needs no parsing.
    text: String,
    plan: Option<Arc<Plan>>,
    job: u32,
    collector: Option<Collector>,
    shard: Option<Shard>,
}

impl Lab {
    /// Checks `text` with `edits` applied. Bad input leaves the lab as it was.
    pub fn open(&mut self, text: &str, edits: &[Edit], afresh: bool) -> Result<Opened> {
        let plan = self.check(text, edits)?;
        match &mut self.collector {
            Some(collector) if !afresh && collector.plan.document.has_same_results(&plan.document) => {
                collector.plan = plan.clone()
            }
            stale => (*stale, self.job) = (Some(Collector::new(plan.clone())), self.job + 1),
        }
        self.text = plan.document.to_json();
        self.plan = Some(plan.clone());
        let groups = (0..plan.runs.len()).map(|run| plan.groups(run).len()).sum();
        Ok(Opened { text: self.text.clone(), form: Form::new(&plan), job: self.job, seconds: plan.seconds(), groups })
    }

    fn check(&self, text: &str, edits: &[Edit]) -> Result<Arc<Plan>> {
        let mut document = match &self.plan {
            Some(plan) if text == self.text => plan.document.clone(),
            _ => Document::read(text)?,
        };
        edits.iter().try_for_each(|edit| document.edit(edit))?;
        Plan::following(&document, self.plan.as_deref()).map(Arc::new)
    }

    /// Takes up an experiment that another lab has opened.
    pub fn adopt(&mut self, text: &str) -> Result<()> {
        self.shard = None;
        self.plan = Some(self.check(text, &[])?);
        Ok(())
    }

    pub fn plan(&self) -> Result<&Arc<Plan>> {
        self.plan.as_ref().ok_or_else(nothing_open)
    }

    pub fn collector(&self) -> Result<&Collector> {
        self.collector.as_ref().ok_or_else(nothing_open)
    }

    pub fn scene(&self) -> Result<Scene> {
        Ok(Scene::new(self.plan()?))
    }

    /// `None` if the model is too large for a link.
    pub fn link(&self) -> Result<Option<String>> {
        // A row takes some bytes however well it packs, so a huge table is not worth trying.
        let document = &self.plan()?.document;
        let hopeless = document.rows.as_ref().is_some_and(|rows| rows.len() > LONGEST_LINK / 4);
        Ok((!hopeless).then(|| link::encode(document)).filter(|link| link.len() <= LONGEST_LINK))
    }

    pub fn start_shard(&mut self, index: usize, count: usize) -> Result<()> {
        self.shard = Some(Shard::new(self.plan()?.clone(), index, count));
        Ok(())
    }

    /// Works for as long as `has_time` says. Gives the records, and whether the shard is done.
    pub fn advance(&mut self, has_time: impl Fn() -> bool) -> (Vec<Record>, bool) {
        let Some(shard) = &mut self.shard else { return (Vec::new(), true) };
        let mut records = shard.advance(5e5);
        while !shard.is_done() && has_time() {
            records.extend(shard.advance(5e5));
        }
        (records, self.shard.take_if(|shard| shard.is_done()).is_some())
    }

    /// Gives the frames that these records complete, less what drawing has no use for.
    pub fn absorb(&mut self, job: u32, records: Vec<Record>) -> Vec<Frame> {
        let Some(collector) = self.collector.as_mut().filter(|_| job == self.job) else { return Vec::new() };
        let before: Vec<usize> = collector.frames.iter().map(Vec::len).collect();
        collector.absorb(records);
        let paths = if collector.plan.goal == Goal::Improve { MOST_PATHS } else { 0 };
        let fresh = collector.frames.iter().zip(before).flat_map(|(frames, before)| &frames[before..]);
        let slim = |frame: &Frame| {
            let mut frame = frame.clone();
            frame.values.truncate(paths * frame.statistics.len());
            frame
        };
        fresh.map(slim).collect()
    }
}

fn nothing_open() -> Error {
    Error::new("page", "no experiment is open")
}
