//! What the main thread holds: the scene, the frames so far, and the moment on show.

use serde::{Deserialize, Serialize};

use super::Scene;
use crate::draw::{self, Figure};
use crate::experiment::{Collector, Frame};
use crate::learn::{Estimate, Goal};
use crate::text::{count, plural};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    Graph,
    Convergence,
    Values,
}

/// What a click on a figure means.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", content = "which", rename_all = "snake_case")]
pub enum Action {
    State(usize),
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Progress {
    /// How many checkpoints there are, how many are computed, and how many are on show.
    pub total: usize,
    pub computed: usize,
    pub shown: usize,
    pub moment: String,
    pub ensemble: String,
    /// What went wrong in the runs so far.
    pub warnings: Vec<String>,
}

/// Numbers as text, for those who cannot see a figure or want to copy from it.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub caption: String,
}

pub struct Stage {
    pub scene: Scene,
    /// By run, then by checkpoint.
    pub frames: Vec<Vec<Frame>>,
    /// The last step on show, or `None` to follow the run.
    pub playhead: Option<u64>,
    /// The last experiment on these states, which stands in until the new results arrive.
    last: Option<Box<Self>>,
}

impl Stage {
    pub fn new(scene: Scene) -> Self {
        Self { frames: vec![Vec::new(); scene.runs.len()], scene, playhead: None, last: None }
    }

    pub fn finished(collector: &Collector) -> Self {
        Self { frames: collector.frames.clone(), ..Self::new(Scene::new(&collector.plan)) }
    }

    /// Starts over with a new experiment.
    pub fn replace(&mut self, scene: Scene) {
        let mut old = std::mem::replace(self, Self::new(scene));
        // While a slider moves, runs are cut short. The last whole one is the better stand-in.
        let older = old.last.take().filter(|older| older.computed() > old.computed());
        let names = |stage: &Self| stage.scene.graph.nodes.iter().map(|node| node.name.clone()).collect::<Vec<_>>();
        let comparable = |old: &Self| names(old) == names(self) && old.scene.graph.choices == self.scene.graph.choices;
        self.last =
            Some(older.unwrap_or(Box::new(old))).filter(|old| old.scene.goal == self.scene.goal && comparable(old));
    }

    pub fn extend(&mut self, frames: Vec<Frame>) {
        frames.into_iter().for_each(|frame| self.frames[frame.run].push(frame));
        if self.computed() == self.scene.checkpoints.len() {
            self.last = None;
        }
    }

    fn computed(&self) -> usize {
        self.frames.iter().map(Vec::len).min().unwrap_or(0)
    }

    pub fn shown_frames(&self, run: usize) -> &[Frame] {
        let frames = &self.frames[run];
        &frames[..frames.partition_point(|frame| self.playhead.is_none_or(|playhead| frame.step <= playhead))]
    }

    /// The stand-in's curves that the view would show, by run.
    pub fn faint_curves(&self) -> Vec<(usize, Vec<(f64, f64)>)> {
        let (Some(last), view) = (&self.last, &self.scene.view) else { return Vec::new() };
        let curve = |(run, frames): (usize, &Vec<Frame>)| {
            let index = last.scene.runs[run].curves.iter().position(|&curve| curve == view.curve)?;
            let at = |frame: &Frame| {
                (last.scene.x_of(run, frame.step), draw::convergence::center_of(&frame.statistics[index], view.center))
            };
            Some((run, frames.iter().take_while(|frame| frame.diverged == 0).map(at).collect()))
        };
        last.frames.iter().enumerate().filter_map(curve).collect()
    }

    /// What a run believes at the moment on show.
    pub fn estimate(&self, run: usize) -> Option<&Estimate> {
        let frame = self.shown_frames(run).last().or_else(|| self.last.as_ref()?.frames.get(run)?.last())?;
        Some(self.scene.view.trial.and_then(|trial| frame.watched.get(trial)).unwrap_or(&frame.estimate))
    }

    /// What the graph shows, and its name.
    pub fn focus(&self) -> Option<(&str, &Estimate)> {
        let run = self.scene.view.run;
        Some((&self.scene.runs[run].label, self.estimate(run)?))
    }

    pub fn is_revealed(&self) -> bool {
        true
    }

    pub fn truth(&self) -> Option<&Estimate> {
        self.is_revealed().then_some(&self.scene.truth)
    }

    pub fn lit_transition(&self) -> Option<(usize, usize)> {
        None
    }

    pub fn selected_state(&self) -> Option<usize> {
        None
    }

    pub fn draw(&self, panel: Panel, mut figure: Figure) -> Figure {
        match panel {
            Panel::Graph => draw::graph::draw(self, &mut figure),
            Panel::Convergence => draw::convergence::draw(self, &mut figure),
            Panel::Values => draw::values::draw(self, &mut figure),
        }
        figure
    }

    pub fn progress(&self) -> Progress {
        let (scene, runs) = (&self.scene, 0..self.scene.runs.len());
        let shown = runs.clone().map(|run| self.shown_frames(run).len()).min().unwrap_or(0);
        let step = self.playhead.unwrap_or_else(|| shown.checked_sub(1).map_or(0, |last| scene.checkpoints[last]));
        let unit = if scene.goal == Goal::Evaluate { "step" } else { "iteration" };
        let divergence = |run: usize| {
            let (frame, shown) = (self.shown_frames(run).last()?, &scene.runs[run]);
            let (first, trials) = (count(frame.first_diverged_by?), plural(scene.trials, "trial"));
            let diverged = count(frame.diverged as u64);
            Some(format!(
                "{} diverged in {diverged} of {trials}, the first by {unit} {first}. {}",
                shown.label, shown.why_diverged
            ))
        };
        Progress {
            total: scene.checkpoints.len(),
            computed: self.computed(),
            moment: format!("{unit} {}", count(step)),
            ensemble: plural(scene.trials, "trial"),
            warnings: runs.filter_map(divergence).collect(),
            shown,
        }
    }

    /// The numbers of the Values panel.
    pub fn values_table(&self) -> Table {
        const MOST_ROWS: usize = 100;
        let (scene, nodes) = (&self.scene, &self.scene.graph.nodes);
        let learned =
            (0..scene.runs.len()).filter_map(|run| Some((scene.runs[run].label.as_str(), self.estimate(run)?)));
        let columns: Vec<_> =
            self.truth().map(|truth| (scene.truth_name(), truth)).into_iter().chain(learned).collect();
        let live = (0..nodes.len()).filter(|&state| !nodes[state].is_end);
        let row = |state: usize| {
            [nodes[state].name.clone()]
                .into_iter()
                .chain(columns.iter().map(|column| draw::values::summary(column.1, state)))
                .collect()
        };
        let cut = if live.clone().count() > MOST_ROWS {
            format!(" These are the first {MOST_ROWS} states.")
        } else {
            String::new()
        };
        Table {
            header: ["State"].into_iter().chain(columns.iter().map(|column| column.0)).map(String::from).collect(),
            rows: live.take(MOST_ROWS).map(row).collect(),
            caption: format!(
                "The return from each state: its mean, ± its standard deviation where that is learned.{cut}"
            ),
        }
    }
}
