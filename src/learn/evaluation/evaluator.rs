//! A learner of a fixed policy's value.

use std::sync::Arc;

use super::trials::Group;
use super::{
    Average, DIVERGENCE_FACTOR, Description, EvaluationTask, LANES, Schedule, Scorer, Walker,
};
use crate::learn::{Cost, Curve, Estimate, LearnError, Learner, SingleSteps, Trials};
use crate::linalg::{add_scaled, norm};
use crate::mdp::Sampling;
use crate::random::Generator;

/// Stands for the fixed point's size where the truth is unresolved, since weights may then be on their way to any.
const UNKNOWN_SIZE: f64 = 1e150;
/// A tail average keeps the total from where each coming checkpoint's tail began: about this many at a time.
const TAIL_COPIES: usize = 6;
const BYTES_PER_NUMBER: f64 = size_of::<f64>() as f64;
const TRIAL_OVERHEAD_BYTES: f64 = 600.0;
const OBSERVATION_OVERHEAD_NANOSECONDS: f64 = 500.0;

/// Where the weights start.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Initial {
    Zero,
    FixedPoint,
    /// The value's, perhaps followed by the second moment's.
    Weights(Vec<f64>),
}

/// The settings that every evaluator has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EvaluatorOptions {
    pub average: Average,
    pub schedule: Schedule,
    /// Whether each update is the mean over all outcomes.
    pub expected: bool,
    pub initial: Initial,
}

pub(crate) struct Evaluator {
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
    pub(super) divergence_threshold: f64,
}

impl Evaluator {
    pub(crate) fn new(
        mut description: Description,
        task: Arc<EvaluationTask>,
        options: EvaluatorOptions,
        checkpoints: Arc<[u64]>,
    ) -> Result<Self, LearnError> {
        if options.expected {
            let stepper = description
                .method
                .stepper()
                .ok_or(LearnError::NoExpectedUpdate)?;
            description.method = stepper.clone().into_method(Some(task.chances()));
        }
        let own_point = description.fixed_point.take();
        let scorer = Scorer::new(
            task.clone(),
            own_point,
            description.second_moment,
            description.regularization(),
        );
        let initial = first_weights(options.initial, task.features.width(), &scorer.fixed_point)?;
        let mut limit = task.outside_span(&initial);
        add_scaled(&mut limit, 1.0, &scorer.fixed_point);
        let has_truth = task
            .model
            .truth
            .variance
            .iter()
            .all(|variance| !variance.is_nan());
        let final_size = if has_truth {
            norm(&scorer.fixed_point)
        } else {
            UNKNOWN_SIZE
        };
        Ok(Self {
            divergence_threshold: DIVERGENCE_FACTOR * (1.0 + norm(&initial) + final_size),
            average: options.average,
            schedule: options.schedule,
            expected: options.expected,
            description,
            task,
            initial,
            limit,
            scorer,
            checkpoints,
        })
    }
}

fn first_weights(
    initial: Initial,
    of_value: usize,
    fixed_point: &[f64],
) -> Result<Vec<f64>, LearnError> {
    let of_both = fixed_point.len();
    let mut weights = match initial {
        Initial::Zero => Vec::new(),
        Initial::FixedPoint => fixed_point.to_vec(),
        Initial::Weights(weights) if weights.len() == of_value || weights.len() == of_both => {
            weights
        }
        Initial::Weights(weights) => {
            return Err(LearnError::WrongWeights {
                given: weights.len(),
                of_value,
                of_both,
            });
        }
    };
    weights.resize(of_both, 0.0);
    Ok(weights)
}

impl Learner for Evaluator {
    fn label(&self) -> String {
        let average = match self.average {
            Average::None => "",
            Average::All => ", averaged",
            Average::Tail => ", tail",
        };
        let expected = if self.expected { ", expected" } else { "" };
        format!("{}{average}{expected}", self.description.name)
    }

    fn curves(&self) -> &[Curve] {
        &self.scorer.curves
    }

    fn floor(&self, curve: Curve) -> Option<f64> {
        if !matches!(
            curve,
            Curve::ValueError | Curve::VarianceError | Curve::ReturnVariance
        ) {
            return None;
        }
        let position = self.curves().iter().position(|&other| other == curve)?;
        let at_limit = self.scorer.score(std::slice::from_ref(&self.limit)).pop()?;
        Some(at_limit[position])
    }

    fn notes(&self) -> Vec<String> {
        let mut notes: Vec<String> = self.description.note.iter().cloned().collect();
        notes.extend(self.task.unvisited_note());
        if self.task.sampling == Sampling::Uniform {
            notes.push("States are sampled uniformly, which is an off-policy distribution even where ρ = 1.".into());
        }
        notes
    }

    fn cost(&self) -> Cost {
        let method = &self.description.method;
        let weights = self.initial.len();
        let copies = if self.average == Average::Tail {
            TAIL_COPIES
        } else {
            1
        };
        let solving = if self.description.step.is_none() {
            self.task.nanoseconds_to_solve()
        } else {
            0.0
        };
        let scoring = self.scorer.multiplications() as f64;
        Cost {
            samples_per_step: 1,
            nanoseconds_per_step: method.nanoseconds_per_step(),
            nanoseconds_per_observation: OBSERVATION_OVERHEAD_NANOSECONDS + scoring + solving,
            bytes_per_trial: BYTES_PER_NUMBER * (copies * weights + method.numbers()) as f64
                + TRIAL_OVERHEAD_BYTES,
            bytes_per_estimate: BYTES_PER_NUMBER
                * (weights + 2 * self.task.distribution.len()) as f64,
            lanes: (!self.expected).then_some(LANES),
        }
    }

    fn start(self: Arc<Self>, streams: Vec<Generator>) -> Box<dyn Trials> {
        Box::new(Group::new(self, streams))
    }

    fn single_steps(self: Arc<Self>, stream: Generator) -> SingleSteps {
        SingleSteps::Updates(Walker::new(self, vec![stream]))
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

    fn task(&self) -> &EvaluationTask {
        &self.task
    }

    fn evaluation(&self) -> Option<&Evaluator> {
        Some(self)
    }
}
