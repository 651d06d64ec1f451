//! Solving and learning a model from Rust, with no JSON in between.

use std::sync::Arc;

use super::Learned;
use crate::exact::{Model, Moments};
use crate::experiment::spec::{DEFAULT_SEED, DEFAULT_STEPS, DEFAULT_TRIALS};
use crate::learn::engine::Rule;
use crate::learn::evaluation::{
    Average, Description, EvaluationTask, Evaluator, EvaluatorOptions, Initial, Schedule,
    TaskSettings,
};
use crate::learn::{Goal, LearnError};
use crate::mdp::{Features, Mdp, ModelError, Policy, Sampling, normalize};
use crate::run::checkpoints;

/// A policy to evaluate in a model: exactly, or by learning from samples.
///
/// The defaults are those of an experiment file: tabular features, independent on-policy samples, no averaging, and
/// 100 trials of 100,000 steps from seed 1. The same settings give the same draws as there.
///
/// ```
/// use tdlab::{Average, Evaluation, Mdp, Policy, Row, Td};
///
/// let rows = [Row::new("s", "play", "s", 0.5, 2.0), Row::new("s", "play", "s", 0.5, 0.0)];
/// let mdp = Mdp::new(&rows, 0.5)?;
/// let policy = Policy::uniform(&mdp);
/// let evaluation = Evaluation::new(mdp, policy)?.average(Average::Tail).steps(10_000);
///
/// assert_eq!(evaluation.exact().value, [2.0]);
/// let learned = evaluation.learn(Td::new(0.1)?)?;
/// assert!((learned.estimate().value[0] - 2.0).abs() < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Evaluation {
    model: Arc<Model>,
    behavior: Policy,
    features: Arc<Features>,
    square_features: Option<Arc<Features>>,
    sampling: Sampling,
    average: Average,
    steps: u64,
    trials: usize,
    seed: u64,
}

impl Evaluation {
    /// Solves the model under the policy. With γ = 1, it fails unless every episode ends.
    pub fn new(mdp: Mdp, policy: Policy) -> Result<Self, ModelError> {
        check_policy(&policy, &mdp)?;
        Ok(Self {
            behavior: policy.clone(),
            features: Arc::new(Features::tabular(&mdp)),
            model: Arc::new(Model::new(mdp, policy)?),
            square_features: None,
            sampling: Sampling::Iid,
            average: Average::None,
            steps: DEFAULT_STEPS,
            trials: DEFAULT_TRIALS,
            seed: DEFAULT_SEED,
        })
    }

    /// The model.
    pub fn mdp(&self) -> &Mdp {
        &self.model.mdp
    }

    /// The exact mean and variance of the return from each state.
    pub fn exact(&self) -> &Moments {
        &self.model.truth
    }

    /// Learns the value on these features.
    pub fn features(self, features: Features) -> Self {
        Self {
            features: Arc::new(features),
            ..self
        }
    }

    /// Learns the second moment on these features, and not on the value's.
    pub fn square_features(self, features: Features) -> Self {
        Self {
            square_features: Some(Arc::new(features)),
            ..self
        }
    }

    /// Learns off-policy, from this policy's actions.
    pub fn behavior(self, behavior: Policy) -> Self {
        Self { behavior, ..self }
    }

    /// Draws states in this way.
    pub fn sampling(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    /// Reports the mean of these iterates.
    pub fn average(self, average: Average) -> Self {
        Self { average, ..self }
    }

    /// Makes each trial this many updates long.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Runs this many independent trials.
    pub fn trials(self, trials: usize) -> Self {
        Self { trials, ..self }
    }

    /// Draws from this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs the trials of an update rule on this thread, from zero weights.
    pub fn learn<R: Rule>(&self, rule: R) -> Result<Learned, LearnError> {
        if self.steps == 0 || self.trials == 0 {
            return Err(LearnError::NothingToRun);
        }
        let task = self.task()?;
        let description = Description::of_rule("", rule, None, &task);
        let options = EvaluatorOptions {
            average: self.average,
            schedule: Schedule::Constant,
            expected: false,
            initial: Initial::Zero,
        };
        let evaluator = Evaluator::new(
            description,
            Arc::new(task),
            options,
            checkpoints(self.steps, Goal::Evaluate),
        )?;
        Ok(Learned::by_running(
            Arc::new(evaluator),
            self.trials,
            self.seed,
        ))
    }

    fn task(&self) -> Result<EvaluationTask, ModelError> {
        let Model { mdp, policy, .. } = &*self.model;
        let settings = TaskSettings {
            behavior: self.behavior.clone(),
            sampling: self.sampling,
            features: self.features.clone(),
            square_features: self
                .square_features
                .as_ref()
                .unwrap_or(&self.features)
                .clone(),
        };
        check_policy(&settings.behavior, mdp)?;
        check_features(&settings.features, mdp)?;
        check_features(&settings.square_features, mdp)?;
        settings.check(mdp, policy)?;
        Ok(EvaluationTask::new(&self.model, policy.clone(), settings))
    }
}

fn check_policy(policy: &Policy, mdp: &Mdp) -> Result<(), ModelError> {
    let chances = policy.chances();
    let sums_to_one = |state| normalize(&mut chances[mdp.choices_of(state)].to_vec()).is_ok();
    if chances.len() == mdp.choices.len() && mdp.live_states().all(sums_to_one) {
        Ok(())
    } else {
        Err(ModelError::OfAnotherModel("policy"))
    }
}

fn check_features(features: &Features, mdp: &Mdp) -> Result<(), ModelError> {
    if features.table.height() == mdp.states.len() {
        Ok(())
    } else {
        Err(ModelError::OfAnotherModel("features"))
    }
}
