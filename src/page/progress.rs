//! How far the run is, and what has gone wrong in it.

use serde::Serialize;

use super::Stage;
use crate::experiment::Speed;
use crate::learn::actor_critic::{ActorCritic, Objective};
use crate::learn::{Curve, Goal};
use crate::text::{count, plural, short};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Progress {
    /// How many checkpoints there are, how many are computed, and how many are on show.
    pub total: usize,
    pub computed: usize,
    pub shown: usize,
    /// Whether the moment on show is before the end, and held back by the playhead.
    pub held_back: bool,
    /// Whether the playhead is ahead of the trials.
    pub starved: bool,
    /// Whether time passes slower than flat out.
    pub paced: bool,
    pub walking: bool,
    pub moment: String,
    pub ensemble: String,
    /// How many of the sweep's settings are done, of how many.
    pub swept: (usize, usize),
    pub warnings: Vec<String>,
    pub has_contours: bool,
    pub is_pinned: bool,
}

impl Stage {
    /// The step of this many checkpoints.
    pub fn step_after(&self, checkpoints: usize) -> u64 {
        self.scene.checkpoints.iter().take(checkpoints).next_back().copied().unwrap_or(0)
    }

    pub fn shown_step(&self) -> u64 {
        self.playhead.step().unwrap_or_else(|| self.step_after(self.computed()))
    }

    pub fn progress(&self) -> Progress {
        let (scene, step) = (&self.scene, self.shown_step());
        Progress {
            total: scene.checkpoints.len(),
            computed: self.computed(),
            shown: scene.checkpoints.partition_point(|&checkpoint| checkpoint <= step),
            held_back: self.playhead.step().is_some_and(|step| step < scene.steps()),
            starved: step > self.step_after(self.computed()),
            paced: scene.view.speed != Speed::FlatOut,
            walking: self.playhead.walking,
            moment: format!("{} {}", self.unit(), count(step)),
            ensemble: plural(scene.trials, "trial"),
            swept: (self.cells.len(), scene.sweep.as_ref().map_or(0, |sweep| sweep.cells())),
            warnings: (0..scene.runs.len()).flat_map(|run| self.warnings(run)).collect(),
            has_contours: scene.runs[scene.view.run].bowl.is_some(),
            is_pinned: self.pinned().is_some(),
        }
    }

    fn unit(&self) -> &'static str {
        if self.scene.goal == Goal::Evaluate { "step" } else { "iteration" }
    }

    fn warnings(&self, run: usize) -> Vec<String> {
        let (shown, trials, mut warnings) = (&self.scene.runs[run], plural(self.scene.trials, "trial"), Vec::new());
        let (Some(frame), label) = (self.shown_frames(run).last(), &shown.label) else { return warnings };
        if let Some(first) = frame.first_diverged_by {
            let (diverged, unit) = (count(frame.diverged as u64), self.unit());
            warnings.push(format!(
                "{label}: diverged in {diverged} of {trials}, the first by {unit} {}. {}",
                count(first),
                shown.why_diverged
            ));
        }
        if frame.step < self.scene.steps() || frame.diverged > 0 {
            return warnings;
        }
        let negative = frame.estimate.variance.iter().filter(|&&variance| variance < 0.0).count();
        let of_critics = shown.curves.iter().position(|&curve| curve == Curve::CriticVariance);
        if negative > 0 || of_critics.is_some_and(|index| frame.statistics[index].mean < 0.0) {
            let whose =
                if negative > 0 { format!("in {}", plural(negative, "state")) } else { "in its critics".into() };
            warnings.push(format!("{label}: ends with a variance below zero {whose}. That is an approximation error: U and V² are learned apart."));
        }
        if let Some(Objective::Limit(limit)) = shown.objective {
            let variances = frame.values.chunks(shown.curves.len()).map(|values| ActorCritic::moments_in(values)[1]);
            let (missed, worst) =
                (variances.clone().filter(|&variance| variance > limit).count(), variances.fold(0.0, f64::max));
            let safest = self.insights.frontier.as_ref().and_then(|frontier| frontier.points.first());
            if let Some(safest) = safest.filter(|safest| safest.variance > limit && missed == self.scene.trials) {
                warnings.push(format!(
                    "{label}: no policy found meets the limit of {}. The least variance found is {}.",
                    short(limit),
                    short(safest.variance)
                ));
            } else if missed > 0 {
                let excess = crate::text::significant(100.0 * (worst / limit - 1.0), 2);
                warnings.push(format!(
                    "{label}: ends above its limit of {} in {missed} of {trials}, by at most {excess}%.",
                    short(limit)
                ));
            }
        }
        warnings
    }
}
