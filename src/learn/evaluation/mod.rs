//! What all learners of a fixed policy's value share. Each brings only its [`Method`].

mod averaging;
mod schedule;
mod score;
mod task;
mod trials;
mod walker;

use std::sync::Arc;

pub use averaging::{Average, mean_between};
pub use schedule::Schedule;
pub use score::Scorer;
pub use task::{EvaluationTask, Square, check_path};
pub use walker::{Update, Walker};

use self::averaging::AVERAGE;
use super::engine::Method;
use super::rules::mv_td::MvTd;
use super::{Cost, Curve, Estimate, Learner, Sampling, Setup, Trials};
use crate::input::{Field, Fields, Input, Label, Pick, Result};
use crate::linalg::{Sparse, add_scaled, norm};
use crate::random::Generator;
use crate::text::plural;

const INITIAL: Label = Label::folded("initial", "First weights", "");
const EXPECTED: Label = Label::folded("expected", "Expected updates (no noise)", "");
/// The most trials that advance in lockstep. With nine, the usual 100 make twelve groups, which share out evenly.
const LANES: usize = 9;

/// The settings that the papers' theorems speak of.
#[derive(Clone, Copy, Debug)]
pub enum Published {
    Td { step: f64 },
    Tdc { alpha: f64, beta: f64 },
    MvTd(MvTd),
}

/// What one learner's file tells the shared code.
pub struct Description {
    pub name: String,
    pub method: Arc<dyn Method>,

    /// Whether it learns the second moment too.
    pub second_moment: bool,
    /// Whether it is stable under any distribution of samples, given small enough steps.
    pub stable_off_policy: bool,
    pub published: Option<Published>,
    /// Where it converges, if that is not TD's fixed point.
    pub fixed_point: Option<Vec<f64>>,
    /// The step size of the value's weights. A method that solves outright has none, and no first weights or
    /// iterates to average either.
    pub step: Option<f64>,
    /// A in the mean update θ += η (b − Aθ), for a method whose stability no [`Stepper`](super::engine::Stepper) tells.
    pub mean_update: Option<Sparse>,
    /// What a user should know about it.
    pub note: Option<String>,
}

impl Description {
    pub fn new(name: impl Into<String>, method: Arc<dyn Method>, step: Option<f64>) -> Self {
        Self {
            name: name.into(),
            method,
            second_moment: false,
            stable_off_policy: false,
            published: None,
            fixed_point: None,
            step,
            mean_update: None,
            note: None,
        }
    }

    /// Reads the keys that every evaluator has.
    pub fn into_learner(
        mut self,
        task: Arc<EvaluationTask>,
        run: &mut Fields,
        setup: &Setup,
    ) -> Result<Arc<dyn Learner>> {
        let (average, schedule) = match self.step.is_some() {
            true => (run.choice(&AVERAGE, Average::None)?, Schedule::read(run)?),
            false => (Average::None, Schedule::Constant),
        };
        let expected = match self.method.stepper().cloned() {
            Some(stepper) if run.toggle(EXPECTED, false)? => {
                self.method = stepper.into_method(Some(task.chances()));
                true
            }
            _ => false,
        };
        let regularization = match self.published {
            Some(Published::MvTd(rule)) => rule.regularization,
            _ => 0.0,
        };
        let scorer = Scorer::new(
            task.clone(),
            self.fixed_point.take(),
            self.second_moment,
            regularization,
        );
        let initial = match self.step.is_some() {
            true => read_initial(run, &task, &scorer.fixed_point)?,
            false => vec![0.0; scorer.fixed_point.len()],
        };
        let mut limit = task.outside_span(&initial);
        add_scaled(&mut limit, 1.0, &scorer.fixed_point);
        // Where the truth is unresolved, weights may be on their way to any size.
        let has_truth = task
            .model
            .truth
            .variance
            .iter()
            .all(|variance| !variance.is_nan());
        let expected_size = if has_truth {
            norm(&scorer.fixed_point)
        } else {
            1e150
        };
        Ok(Arc::new(Evaluator {
            divergence_threshold: 1e6 * (1.0 + norm(&initial) + expected_size),
            checkpoints: setup.checkpoints.clone(),
            description: self,
            task,
            average,
            schedule,
            expected,
            initial,
            limit,
            scorer,
        }))
    }
}

pub struct Evaluator {
    pub description: Description,
    pub task: Arc<EvaluationTask>,
    pub average: Average,
    pub schedule: Schedule,
    /// Whether each update is the mean over all outcomes.
    pub expected: bool,
    /// v, and then u if it is learned.
    pub initial: Vec<f64>,
    /// The fixed point, plus the part of the first weights that no update touches.
    pub limit: Vec<f64>,
    pub scorer: Scorer,
    pub checkpoints: Arc<[u64]>,
    divergence_threshold: f64,
}

fn read_initial(run: &mut Fields, task: &EvaluationTask, fixed_point: &[f64]) -> Result<Vec<f64>> {
    let field = run.at(INITIAL.key);
    let of_preset = task.preset_initial();
    let mut options = vec![
        Pick::setting(
            if of_preset.is_some() {
                "The preset's"
            } else {
                "Zero"
            },
            &field.path,
            (),
        ),
        Pick::setting("The fixed point", &field.path, "solution"),
    ];
    let (selected, mut weights) = match field.value {
        serde_json::Value::Null => (0, of_preset.unwrap_or_default()),
        word if word == "solution" => (1, fixed_point.to_vec()),
        _ => {
            options.push(Pick {
                name: "As given".into(),
                edits: Vec::new(),
            });
            (
                2,
                read_weights(&field, task.features.width(), fixed_point.len())?,
            )
        }
    };
    run.show(INITIAL, Input::Pick { options, selected });
    weights.resize(fixed_point.len(), 0.0);
    Ok(weights)
}

fn read_weights(field: &Field, of_value: usize, of_both: usize) -> Result<Vec<f64>> {
    if !field.value.is_array() {
        return Err(field.expected("a list of weights or \"solution\""));
    }
    let weights = field.numbers()?;
    if weights.len() == of_value || weights.len() == of_both {
        return Ok(weights);
    }
    let both = if of_both == of_value {
        String::new()
    } else {
        format!(" ({of_both} with the second moment's)")
    };
    let remedy = crate::input::Remedy::new(
        "Use the default weights",
        [crate::input::Edit::remove(&field.path)],
    );
    let cause = format!(
        "{}, but the features need {of_value}{both}",
        plural(weights.len(), "weight")
    );
    Err(field.error(cause).with_remedies([remedy]))
}

impl Learner for Evaluator {
    fn label(&self) -> String {
        let suffix = match self.average {
            Average::None => "",
            Average::All => ", averaged",
            Average::Tail => ", tail",
        };
        format!(
            "{}{suffix}{}",
            self.description.name,
            if self.expected { ", expected" } else { "" }
        )
    }

    fn curves(&self) -> &[Curve] {
        &self.scorer.curves
    }

    fn floor(&self, curve: Curve) -> Option<f64> {
        let has_floor = matches!(
            curve,
            Curve::ValueError | Curve::VarianceError | Curve::ReturnVariance
        );
        let index = self
            .curves()
            .iter()
            .position(|&other| has_floor && other == curve)?;
        Some(self.scorer.score(std::slice::from_ref(&self.limit))[0][index])
    }

    fn notes(&self) -> Vec<String> {
        let task = &self.task;
        let mut notes: Vec<String> = self
            .description
            .note
            .clone()
            .into_iter()
            .chain(task.unvisited_note())
            .collect();
        if task.sampling == Sampling::Uniform {
            notes.push("States are sampled uniformly, which is an off-policy distribution even where ρ = 1.".into());
        }
        notes
    }

    fn cost(&self) -> Cost {
        let (method, copies) = (
            &self.description.method,
            if self.average == Average::Tail { 6 } else { 1 },
        );
        Cost {
            samples_per_step: 1,
            nanoseconds_per_step: method.nanoseconds_per_step(),
            nanoseconds_per_observation: 500.0
                + self.scorer.multiplications() as f64
                + if self.description.step.is_some() {
                    0.0
                } else {
                    self.task.nanoseconds_to_solve()
                },
            bytes_per_trial: 8.0 * (copies * self.initial.len() + method.numbers()) as f64 + 600.0,
            bytes_per_estimate: 8.0
                * (self.initial.len() + 2 * self.task.distribution.len()) as f64,
            lanes: (!self.expected).then_some(LANES),
        }
    }

    fn start(self: Arc<Self>, streams: Vec<Generator>) -> Box<dyn Trials> {
        Box::new(trials::Group::new(self, streams))
    }

    fn first_estimate(&self) -> Estimate {
        self.estimate(&self.initial)
    }

    fn estimate(&self, weights: &[f64]) -> Estimate {
        let (value, variance) = self.task.moments_of(weights);
        Estimate {
            weights: weights.to_vec(),
            value,
            variance,
            policy: Vec::new(),
        }
    }
}
