//! What the main thread holds: the scene, the results so far, and the moment on show.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::editor::{Change, Sketch};
use super::{Analysis, AnalysisRequest, ExperimentSummary, Playhead, Walkthrough, figures};
use crate::experiment::Tab;
use crate::input::Edit;
use crate::learn::actor_critic::Objective;
use crate::learn::{Estimate, Goal};
use crate::plot::Figure;
use crate::risk::FrontierPoint;
use crate::run::{Cell, Collector, Frame, Plan};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    Graph,
    Convergence,
    Values,
    Returns,
    Frontier,
    Spectrum,
    Weights,
    Contours,
    Sweep,
    Editor,
}

/// What a click or a drag on a figure means.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", content = "what", rename_all = "snake_case")]
pub enum Action {
    Edit(Vec<Edit>),
    /// Of the model in the editor.
    Change(Change),
}

/// Results that have just come in.
#[derive(Default, Serialize, Deserialize)]
pub struct ResultUpdate {
    pub frames: Vec<Frame>,
    pub cells: Vec<Cell>,
}

pub struct ViewState {
    pub summary: ExperimentSummary,
    /// By run, then by checkpoint.
    pub frames: Vec<Vec<Frame>>,
    pub cells: Vec<Cell>,
    pub playhead: Playhead,
    pub analysis: Analysis,
    /// The model in the editor, which may be half finished.
    pub sketch: Option<Sketch>,
    /// The questions whose answers are up to date.
    answered: Vec<AnalysisRequest>,
    reviews: u32,
    /// The last experiment on these states, which stands in until the new results arrive.
    last: Option<Box<Self>>,
}

impl ViewState {
    pub fn new(summary: ExperimentSummary) -> Self {
        Self {
            frames: vec![Vec::new(); summary.runs.len()],
            cells: Vec::new(),
            playhead: Playhead::default(),
            analysis: Analysis::default(),
            sketch: None,
            answered: Vec::new(),
            reviews: 0,
            last: None,
            summary,
        }
    }

    /// With every answer that its view needs.
    pub fn finished(collector: &Collector) -> Self {
        let mut view_state = Self::new(ExperimentSummary::new(&collector.plan));
        (view_state.frames, view_state.cells) = (collector.frames.clone(), collector.cells.clone());
        view_state.answer_all(&collector.plan);
        view_state
    }

    /// Does a worker's part, on this thread.
    pub fn answer_all(&mut self, plan: &Plan) {
        while let Some(request) = self.request() {
            self.learn(&request, Analysis::answering(&request, plan));
        }
    }

    /// Starts over with a new experiment.
    pub fn replace(&mut self, summary: ExperimentSummary) {
        let mut old = std::mem::replace(self, Self::new(summary));
        let analysis = std::mem::take(&mut old.analysis);
        (self.analysis.report, self.sketch) = (analysis.report, old.sketch.take());
        if old.summary.model_number == self.summary.model_number && analysis.frontier.is_some() {
            self.analysis.frontier = analysis.frontier;
            self.answered.push(AnalysisRequest::Frontier);
        }
        // While a slider moves, runs are cut short. The last whole one is the better stand-in.
        let older = old
            .last
            .take()
            .filter(|older| older.computed() > old.computed());
        let names = |view_state: &Self| {
            view_state
                .summary
                .graph
                .nodes
                .iter()
                .map(|node| node.name.clone())
                .collect::<Vec<_>>()
        };
        let comparable = |old: &Self| {
            names(old) == names(self) && old.summary.graph.choices == self.summary.graph.choices
        };
        self.last = Some(older.unwrap_or(Box::new(old)))
            .filter(|old| old.summary.goal == self.summary.goal && comparable(old));
        self.analysis.returns = analysis.returns.filter(|_| self.last.is_some());
    }

    /// Shows the same results another way.
    pub fn review(&mut self, summary: ExperimentSummary) {
        self.summary = summary;
        self.reviews += 1;
    }

    pub fn extend(&mut self, update: ResultUpdate) {
        update
            .frames
            .into_iter()
            .for_each(|frame| self.frames[frame.run].push(frame));
        self.cells.extend(update.cells);
        if self.computed() == self.summary.checkpoints.len() {
            self.last = None;
        }
    }

    /// The most pressing thing that the view needs and does not have.
    pub fn request(&self) -> Option<AnalysisRequest> {
        let (view, improves) = (&self.summary.view, self.summary.goal == Goal::Improve);
        let step = self
            .playhead
            .walked_step()
            .map(|step| AnalysisRequest::Step {
                run: view.run,
                step,
            });
        let is_limited = self
            .summary
            .runs
            .iter()
            .any(|run| matches!(run.objective, Some(Objective::Limit(_))));
        let wants_frontier =
            improves && (view.tab == Tab::Frontier || view.point.is_some() || is_limited);
        let returns =
            matches!(view.tab, Tab::Returns | Tab::Frontier).then(|| AnalysisRequest::Returns {
                state: view.state,
                learned: self.focus().1.policy.clone(),
            });
        let report = (view.tab == Tab::Theory).then_some(AnalysisRequest::Report(self.reviews));
        let wanted = [
            step,
            self.summary.theory.then_some(AnalysisRequest::Overlays),
            report,
            wants_frontier.then_some(AnalysisRequest::Frontier),
            returns,
        ];
        wanted
            .into_iter()
            .flatten()
            .find(|request| !self.answered.contains(request))
    }

    pub fn learn(&mut self, request: &AnalysisRequest, answer: Analysis) {
        self.answered
            .retain(|other| discriminant(other) != discriminant(request));
        self.answered.push(request.clone());
        self.analysis.absorb(answer);
    }

    /// How many checkpoints every run has reached.
    pub fn computed(&self) -> usize {
        self.frames.iter().map(Vec::len).min().unwrap_or(0)
    }

    pub fn shown_frames(&self, run: usize) -> &[Frame] {
        let frames = &self.frames[run];
        &frames[..frames
            .partition_point(|frame| self.playhead.step().is_none_or(|step| frame.step <= step))]
    }

    /// The stand-in's curves that the view would show, by run.
    pub fn faint_curves(&self) -> Vec<(usize, Vec<(f64, f64)>)> {
        let (Some(last), view) = (&self.last, &self.summary.view) else {
            return Vec::new();
        };
        let curve = |(run, frames): (usize, &Vec<Frame>)| {
            let index = last.summary.runs[run]
                .curves
                .iter()
                .position(|&curve| curve == view.curve)?;
            let at = |frame: &Frame| {
                (
                    last.summary.x_of(run, frame.step),
                    frame.statistics[index].center(view.center),
                )
            };
            Some((
                run,
                frames
                    .iter()
                    .take_while(|frame| frame.diverged == 0)
                    .map(at)
                    .collect(),
            ))
        };
        last.frames.iter().enumerate().filter_map(curve).collect()
    }

    /// A frame's estimate for the trial on show, or for all.
    pub fn estimate_in<'a>(&self, frame: &'a Frame) -> &'a Estimate {
        self.trial()
            .and_then(|trial| frame.watched.get(trial))
            .unwrap_or(&frame.estimate)
    }

    /// The trial on show. Single steps are the first one's.
    pub fn trial(&self) -> Option<usize> {
        self.playhead
            .walked_step()
            .map(|_| 0)
            .or(self.summary.view.trial)
    }

    /// The run on show and its trial, in words.
    pub fn whose(&self) -> String {
        let which = self.trial().map_or("mean of all trials".into(), |trial| {
            format!("trial {}", trial + 1)
        });
        format!(
            "{}, {which}",
            self.summary.runs[self.summary.view.run].label
        )
    }

    /// What a run believes at the moment on show.
    pub fn estimate(&self, run: usize) -> &Estimate {
        let stand_in = || {
            self.last
                .as_ref()
                .filter(|_| self.playhead.step().is_none())?
                .frames
                .get(run)?
                .last()
        };
        let frame = self.shown_frames(run).last().or_else(stand_in);
        let walked = self
            .walkthrough()
            .filter(|_| run == self.summary.view.run)
            .map(|step| &step.estimate);
        walked
            .or(frame.map(|frame| self.estimate_in(frame)))
            .unwrap_or(&self.summary.runs[run].first)
    }

    pub fn walkthrough(&self) -> Option<&Walkthrough> {
        self.analysis
            .walkthrough
            .as_ref()
            .filter(|_| self.playhead.walked_step().is_some())
    }

    /// The point of the frontier that was clicked.
    pub fn pinned(&self) -> Option<&FrontierPoint> {
        self.analysis
            .frontier
            .as_ref()
            .filter(|_| self.is_revealed())?
            .points
            .get(self.summary.view.point?)
    }

    /// What the graph shows, and its name.
    pub fn focus(&self) -> (&str, &Estimate) {
        let run = self.summary.view.run;
        self.pinned().map_or(
            (&self.summary.runs[run].label, self.estimate(run)),
            |point| ("Frontier policy", &point.exact),
        )
    }

    pub fn is_revealed(&self) -> bool {
        !self.summary.view.concealed
    }

    pub fn truth(&self) -> Option<&Estimate> {
        self.is_revealed().then_some(&self.summary.truth)
    }

    pub fn draw(&self, panel: Panel, mut figure: Figure) -> Figure {
        let draw = match panel {
            Panel::Graph => figures::graph::draw,
            Panel::Convergence => figures::convergence::draw,
            Panel::Values => figures::values::draw,
            Panel::Returns => figures::returns::draw,
            Panel::Frontier => figures::frontier::draw,
            Panel::Spectrum => figures::spectrum::draw,
            Panel::Weights => figures::weights::draw,
            Panel::Contours => figures::weights::draw_contours,
            Panel::Sweep => figures::sweep::draw,
            Panel::Editor => figures::graph::draw_sketch,
        };
        draw(self, &mut figure);
        figure
    }
}
