//! What the main thread holds: the scene, the results so far, and the moment on show.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::editor::{Change, Sketch};
use super::{Insights, Playhead, Question, Scene, Walkthrough};
use crate::draw::{self, Figure};
use crate::experiment::{Cell, Collector, Frame, Plan, Tab};
use crate::input::Edit;
use crate::learn::actor_critic::Objective;
use crate::learn::{Estimate, Goal};
use crate::risk::Portfolio;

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
pub struct News {
    pub frames: Vec<Frame>,
    pub cells: Vec<Cell>,
}

pub struct Stage {
    pub scene: Scene,
    /// By run, then by checkpoint.
    pub frames: Vec<Vec<Frame>>,
    pub cells: Vec<Cell>,
    pub playhead: Playhead,
    pub insights: Insights,
    /// The model in the editor, which may be half finished.
    pub sketch: Option<Sketch>,
    /// The questions whose answers are up to date.
    answered: Vec<Question>,
    reviews: u32,
    /// The last experiment on these states, which stands in until the new results arrive.
    last: Option<Box<Self>>,
}

impl Stage {
    pub fn new(scene: Scene) -> Self {
        Self {
            frames: vec![Vec::new(); scene.runs.len()],
            cells: Vec::new(),
            playhead: Playhead::default(),
            insights: Insights::default(),
            sketch: None,
            answered: Vec::new(),
            reviews: 0,
            last: None,
            scene,
        }
    }

    /// With every answer that its view needs.
    pub fn finished(collector: &Collector) -> Self {
        let mut stage = Self::new(Scene::new(&collector.plan));
        (stage.frames, stage.cells) = (collector.frames.clone(), collector.cells.clone());
        stage.answer_all(&collector.plan);
        stage
    }

    /// Does a worker's part, on this thread.
    pub fn answer_all(&mut self, plan: &Plan) {
        while let Some(question) = self.question() {
            self.learn(&question, Insights::answering(&question, plan));
        }
    }

    /// Starts over with a new experiment.
    pub fn replace(&mut self, scene: Scene) {
        let mut old = std::mem::replace(self, Self::new(scene));
        let insights = std::mem::take(&mut old.insights);
        (self.insights.report, self.sketch) = (insights.report, old.sketch.take());
        if old.scene.model_number == self.scene.model_number && insights.frontier.is_some() {
            self.insights.frontier = insights.frontier;
            self.answered.push(Question::Frontier);
        }
        // While a slider moves, runs are cut short. The last whole one is the better stand-in.
        let older = old
            .last
            .take()
            .filter(|older| older.computed() > old.computed());
        let names = |stage: &Self| {
            stage
                .scene
                .graph
                .nodes
                .iter()
                .map(|node| node.name.clone())
                .collect::<Vec<_>>()
        };
        let comparable = |old: &Self| {
            names(old) == names(self) && old.scene.graph.choices == self.scene.graph.choices
        };
        self.last = Some(older.unwrap_or(Box::new(old)))
            .filter(|old| old.scene.goal == self.scene.goal && comparable(old));
        self.insights.returns = insights.returns.filter(|_| self.last.is_some());
    }

    /// Shows the same results another way.
    pub fn review(&mut self, scene: Scene) {
        self.scene = scene;
        self.reviews += 1;
    }

    pub fn extend(&mut self, news: News) {
        news.frames
            .into_iter()
            .for_each(|frame| self.frames[frame.run].push(frame));
        self.cells.extend(news.cells);
        if self.computed() == self.scene.checkpoints.len() {
            self.last = None;
        }
    }

    /// The most pressing thing that the view needs and does not have.
    pub fn question(&self) -> Option<Question> {
        let (view, improves) = (&self.scene.view, self.scene.goal == Goal::Improve);
        let step = self.playhead.walked_step().map(|step| Question::Step {
            run: view.run,
            step,
        });
        let is_limited = self
            .scene
            .runs
            .iter()
            .any(|run| matches!(run.objective, Some(Objective::Limit(_))));
        let wants_frontier =
            improves && (view.tab == Tab::Frontier || view.point.is_some() || is_limited);
        let returns = matches!(view.tab, Tab::Returns | Tab::Frontier).then(|| Question::Returns {
            state: view.state,
            learned: self.focus().1.policy.clone(),
        });
        let report = (view.tab == Tab::Theory).then_some(Question::Report(self.reviews));
        let wanted = [
            step,
            self.scene.theory.then_some(Question::Overlays),
            report,
            wants_frontier.then_some(Question::Frontier),
            returns,
        ];
        wanted
            .into_iter()
            .flatten()
            .find(|question| !self.answered.contains(question))
    }

    pub fn learn(&mut self, question: &Question, answer: Insights) {
        self.answered
            .retain(|other| discriminant(other) != discriminant(question));
        self.answered.push(question.clone());
        self.insights.absorb(answer);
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
        let (Some(last), view) = (&self.last, &self.scene.view) else {
            return Vec::new();
        };
        let curve = |(run, frames): (usize, &Vec<Frame>)| {
            let index = last.scene.runs[run]
                .curves
                .iter()
                .position(|&curve| curve == view.curve)?;
            let at = |frame: &Frame| {
                (
                    last.scene.x_of(run, frame.step),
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
            .or(self.scene.view.trial)
    }

    /// The run on show and its trial, in words.
    pub fn whose(&self) -> String {
        let which = self.trial().map_or("mean of all trials".into(), |trial| {
            format!("trial {}", trial + 1)
        });
        format!("{}, {which}", self.scene.runs[self.scene.view.run].label)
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
            .filter(|_| run == self.scene.view.run)
            .map(|step| &step.estimate);
        walked
            .or(frame.map(|frame| self.estimate_in(frame)))
            .unwrap_or(&self.scene.runs[run].first)
    }

    pub fn walkthrough(&self) -> Option<&Walkthrough> {
        self.insights
            .walkthrough
            .as_ref()
            .filter(|_| self.playhead.walked_step().is_some())
    }

    /// The point of the frontier that was clicked.
    pub fn pinned(&self) -> Option<&Portfolio> {
        self.insights
            .frontier
            .as_ref()
            .filter(|_| self.is_revealed())?
            .points
            .get(self.scene.view.point?)
    }

    /// What the graph shows, and its name.
    pub fn focus(&self) -> (&str, &Estimate) {
        let run = self.scene.view.run;
        self.pinned()
            .map_or((&self.scene.runs[run].label, self.estimate(run)), |point| {
                ("Frontier policy", &point.exact)
            })
    }

    pub fn is_revealed(&self) -> bool {
        !self.scene.view.concealed
    }

    pub fn truth(&self) -> Option<&Estimate> {
        self.is_revealed().then_some(&self.scene.truth)
    }

    pub fn draw(&self, panel: Panel, mut figure: Figure) -> Figure {
        let draw = match panel {
            Panel::Graph => draw::graph::draw,
            Panel::Convergence => draw::convergence::draw,
            Panel::Values => draw::values::draw,
            Panel::Returns => draw::returns::draw,
            Panel::Frontier => draw::frontier::draw,
            Panel::Spectrum => draw::spectrum::draw,
            Panel::Weights => draw::weights::draw,
            Panel::Contours => draw::weights::draw_contours,
            Panel::Sweep => draw::sweep::draw,
            Panel::Editor => draw::graph::draw_sketch,
        };
        draw(self, &mut figure);
        figure
    }
}
