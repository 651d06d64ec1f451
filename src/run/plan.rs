//! A checked experiment. The only way to get one is [`Plan::new`], so whatever holds one can run it.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::Sweep;
use crate::experiment::{Document, VERSION, View, lessons};
use crate::input::{Control, Field, Fields, InputError, Label, Number, Remedy, Result, limits};
use crate::learn::evaluation::EvaluationTask;
use crate::learn::{ALGORITHMS, Algorithm, Goal, Learner, Setup};
use crate::mdp::Model;
use crate::text::{count, exact, round_to, short};

pub const KEYS: [&str; 14] = [
    "version", "title", "notes", "model", "runs", "steps", "trials", "seed", "delta", "theory",
    "sweep", "view", "lesson", "try",
];
const STEPS: Number = Number::new(
    Label::new("steps", "Steps", ""),
    1.0,
    limits::SAMPLES as f64,
)
.log_slider(100.0, 1e7)
.whole();
const ITERATIONS: Number = Number {
    label: Label::new("steps", "Iterations", "n"),
    ..STEPS.log_slider(10.0, 3e4)
};
const TRIALS: Number = Number::new(
    Label::new("trials", "Trials", ""),
    1.0,
    limits::TRIALS as f64,
)
.log_slider(1.0, 1000.0)
.whole();
const SEED: Number = Number::new(
    Label::folded("seed", "Seed", ""),
    0.0,
    9_007_199_254_740_991.0,
)
.whole();
const DELTA: Number = Number::new(
    Label::folded("delta", "Chance a bound may fail", "δ"),
    1e-12,
    1.0,
)
.log_slider(1e-3, 0.5);
const THEORY: Label = Label::folded("theory", "Predictions and bounds", "");
const TITLE: Label = Label::folded("title", "Title", "");
const NOTES: Label = Label::folded("notes", "Notes", "");
const LABEL: Label = Label::folded("label", "Label", "");

#[derive(Clone)]
pub struct Plan {
    /// With its version and seed written out.
    pub document: Document,
    pub model: Arc<Model>,
    pub goal: Goal,
    pub runs: Vec<Run>,
    pub checkpoints: Arc<[u64]>,
    pub trials: usize,
    pub seed: u64,
    pub delta: f64,
    pub theory: bool,
    pub title: Option<String>,
    pub notes: Option<String>,
    pub sweep: Option<Sweep>,
    pub view: View,
    /// The changes that the author suggests.
    pub tries: Vec<Remedy>,
    pub controls: Vec<Control>,
    pub view_controls: Vec<Control>,
    /// By axis.
    pub sweep_controls: Vec<Vec<Control>>,
    tasks: Vec<Arc<EvaluationTask>>,
}

#[derive(Clone)]
pub struct Run {
    pub label: String,
    pub algorithm: &'static Algorithm,
    pub learner: Arc<dyn Learner>,
    pub controls: Vec<Control>,
}

impl Run {
    /// The learner, if it is of this kind.
    pub fn learner_as<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        (self.learner.clone() as Arc<dyn Any + Send + Sync>)
            .downcast()
            .ok()
    }
}

impl Plan {
    pub fn new(document: &Document) -> Result<Self> {
        Self::following(document, None)
    }

    /// Keeps the `last` plan's exact answers if the model is the same, so that a slider moves freely on a large one.
    pub fn following(document: &Document, last: Option<&Self>) -> Result<Self> {
        let mut fields = open(document)?;
        let listed = fields.at("runs");
        let items = listed
            .items()
            .map_err(|_| listed.expected("a list of runs"))?;
        limits::check(&listed.place, "runs", items.len(), limits::RUNS)?;
        let run_fields: Vec<Field> = items.collect();
        let algorithms: Vec<_> = run_fields
            .iter()
            .map(read_algorithm)
            .collect::<Result<_>>()?;
        let goal = algorithms
            .first()
            .ok_or_else(|| listed.error("there are none; give at least one"))?
            .goal;
        if let Some(odd) = algorithms
            .iter()
            .position(|algorithm| algorithm.goal != goal)
        {
            let cause = "the actor-critic counts iterations, not steps, so it shares an experiment only with its own kind";
            return Err(run_fields[odd].error(cause));
        }
        let (steps, trials, per_decade) = match goal {
            Goal::Evaluate => (fields.number(&STEPS, 1e5)?, fields.count(&TRIALS, 100)?, 12),
            Goal::Improve => (
                fields.number(&ITERATIONS, 3000.0)?,
                fields.count(&TRIALS, 8)?,
                24,
            ),
        };
        let (seed, delta) = (
            fields.number(&SEED, 1.0)? as u64,
            fields.number(&DELTA, 0.05)?,
        );
        let theory = fields.toggle(THEORY, true)?;
        let (title, notes) = (
            fields.text(TITLE, "", 200)?,
            fields.text(NOTES, "", 10_000)?,
        );

        let (model, tasks) = match last.filter(|last| last.document.has_same_model(document)) {
            Some(last) => (last.model.clone(), last.tasks.clone()),
            None => (Arc::new(read_model(document)?), Vec::new()),
        };
        let checkpoints = checkpoints(steps as u64, per_decade);
        let mut setup = Setup {
            model,
            checkpoints,
            tasks: Vec::new(),
            earlier_tasks: tasks,
        };
        let mut runs = Vec::new();
        for (field, algorithm) in run_fields.iter().zip(algorithms) {
            runs.push(read_run(field, algorithm, &mut setup)?);
            check_memory(&runs, trials, &setup)?;
        }
        tell_apart(&mut runs, &run_fields);
        let (sweep, sweep_controls) = Sweep::read(
            fields.at("sweep"),
            &runs,
            &setup.model.controls,
            &fields.controls,
        )?;
        let (view, view_controls) = View::read(
            fields.at("view"),
            &runs,
            &setup.model.mdp,
            watched_trials(goal, trials),
        )?;
        let tries = lessons::read(&mut fields)?;

        let mut document = document.clone();
        let keys = document
            .tree
            .as_object_mut()
            .expect("it was read as an object");
        keys.shift_insert(0, "version".into(), VERSION.into());
        keys.insert("seed".into(), seed.into());
        let (
            controls,
            Setup {
                model,
                checkpoints,
                tasks,
                ..
            },
        ) = (fields.controls, setup);
        Ok(Self {
            document,
            model,
            goal,
            runs,
            checkpoints,
            trials,
            seed,
            delta,
            theory,
            title,
            notes,
            sweep,
            view,
            tries,
            controls,
            view_controls,
            sweep_controls,
            tasks,
        })
    }

    pub fn steps(&self) -> u64 {
        self.checkpoints[self.checkpoints.len() - 1]
    }

    /// How many settings its sweep has.
    pub fn cells(&self) -> usize {
        self.sweep.as_ref().map_or(0, Sweep::cells)
    }

    /// Whether every cell of the two sweeps gives the same results, as after one of its points is loaded.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        let first = |plan: &Self| plan.sweep.as_ref()?.document(&plan.document, 0).ok();
        let values = |plan: &Self| {
            plan.sweep
                .iter()
                .flat_map(|sweep| &sweep.axes)
                .map(|axis| (axis.paths.clone(), axis.values.clone()))
                .collect::<Vec<_>>()
        };
        values(self) == values(other)
            && first(self)
                .zip(first(other))
                .is_some_and(|(a, b)| a.has_same_results(&b))
    }

    /// Trials that advance together. Groups depend on the experiment alone, so sums over them come out the same
    /// however many workers share them.
    pub fn groups(&self, run: usize) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let trials = self.trials;
        let count = self.runs[run]
            .learner
            .cost()
            .lanes
            .map_or(1, |lanes| trials.div_ceil(lanes).max(8).min(trials));
        (0..count).map(move |group| group * trials / count..(group + 1) * trials / count)
    }
}

/// How many trials can be looked at one by one. Actors differ from trial to trial far more than evaluators do.
pub(super) fn watched_trials(goal: Goal, trials: usize) -> usize {
    trials.min(if goal == Goal::Improve { 16 } else { 1 })
}

/// Checks the version first, since a later one may have keys that are unknown here.
fn open(document: &Document) -> Result<Fields<'_>> {
    let mut fields = Fields::new(Field::root(&document.tree))?;
    if let Some(version) = fields
        .get("version")
        .filter(|version| version.value.as_f64() != Some(VERSION as f64))
    {
        return Err(version.expected(&format!(
            "format version {VERSION}, the newest that this release reads"
        )));
    }
    fields.allow_only(&KEYS)?;
    Ok(fields)
}

/// Checks the model alone.
pub fn read_model(document: &Document) -> Result<Model> {
    Model::read(
        open(document)?.at("model"),
        document.rows.as_ref().map(|rows| &rows[..]),
        document.run_tables().collect(),
    )
}

fn read_algorithm(run: &Field) -> Result<&'static Algorithm> {
    run.object()?;
    let field = run.child("algorithm", &run.value["algorithm"]);
    let key = field
        .text()
        .map_err(|_| field.expected("the name of an algorithm, such as \"td\""))?;
    let unknown = || {
        InputError::unknown(
            &field.place,
            "algorithm",
            key,
            ALGORITHMS.iter().map(|algorithm| algorithm.key),
        )
    };
    ALGORITHMS
        .iter()
        .copied()
        .find(|algorithm| algorithm.key == key)
        .ok_or_else(unknown)
}

fn read_run(field: &Field, algorithm: &'static Algorithm, setup: &mut Setup) -> Result<Run> {
    let mut fields = Fields::new(field.clone())?;
    fields.at("algorithm");
    let learner = (algorithm.build)(&mut fields, setup)?;
    let label = fields
        .text(LABEL, &learner.label(), 100)?
        .unwrap_or_else(|| learner.label());
    let samples = learner
        .cost()
        .samples_per_step
        .saturating_mul(setup.steps());
    if samples > limits::SAMPLES {
        let (samples, limit) = (count(samples), count(limits::SAMPLES));
        return Err(field.error(format!(
            "{samples} samples a trial, but the limit is {limit}; lower the steps or the batch"
        )));
    }
    Ok(Run {
        label,
        algorithm,
        learner,
        controls: fields.finish()?,
    })
}

fn check_memory(runs: &[Run], trials: usize, setup: &Setup) -> Result<()> {
    let per_trial = |run: &Run| {
        run.learner.cost().bytes_per_trial
            + (8 * run.learner.curves().len() * setup.checkpoints.len()) as f64
    };
    let tables = 64 * setup.model.mdp.outcomes.len() * (runs.len() + setup.tasks.len());
    let kept_estimates = |run: &Run| {
        let estimates = (1 + watched_trials(run.algorithm.goal, trials)) * setup.checkpoints.len();
        estimates as f64 * run.learner.cost().bytes_per_estimate
    };
    let bytes = runs
        .iter()
        .map(|run| trials as f64 * per_trial(run) + kept_estimates(run))
        .sum::<f64>()
        + tables as f64;
    if bytes <= limits::MEMORY_BYTES {
        return Ok(());
    }
    let (needed, limit) = (short(bytes / 1e9), exact(limits::MEMORY_BYTES / 1e9));
    let cause = format!(
        "these need at least {needed} GB of memory, but the limit is {limit} GB; use fewer trials, runs or features"
    );
    Err(InputError::new("trials", cause))
}

/// Runs that would share a name get the setting in which they differ, or else a number.
fn tell_apart(runs: &mut [Run], fields: &[Field]) {
    let names: Vec<String> = runs.iter().map(|run| run.label.clone()).collect();
    let shown = |run: &Run| {
        run.controls
            .iter()
            .filter_map(|c| Some((c.label.key, c.describe()?)))
            .collect::<Vec<_>>()
    };
    let settings: Vec<_> = runs.iter().map(shown).collect();
    for (index, run) in runs
        .iter_mut()
        .enumerate()
        .filter(|(index, _)| fields[*index].value["label"] == Value::Null)
    {
        let twins =
            || (0..names.len()).filter(|&other| other != index && names[other] == names[index]);
        let mut differences: Vec<&str> = Vec::new();
        for twin in twins() {
            let differing = settings[index]
                .iter()
                .find(|setting| !settings[twin].contains(setting));
            differences.extend(
                differing
                    .map(|setting| setting.1.as_str())
                    .filter(|text| !differences.contains(text)),
            );
        }
        differences
            .iter()
            .for_each(|text| run.label += &format!(", {text}"));
        if twins().any(|twin| twin < index && settings[twin] == settings[index]) {
            run.label += &format!(" ({})", index + 1);
        }
    }
}

/// Roughly log-spaced round numbers, with each power of ten and the last step.
fn checkpoints(steps: u64, per_decade: u32) -> Arc<[u64]> {
    let spaced = (0..)
        .map(|i| round_to(libm::pow(10.0, f64::from(i) / f64::from(per_decade)), 2).round() as u64);
    let mut checkpoints: Vec<u64> = spaced
        .take_while(|&step| step < steps)
        .chain([steps])
        .collect();
    checkpoints.dedup();
    checkpoints.into()
}
