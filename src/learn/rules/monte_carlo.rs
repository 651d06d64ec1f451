//! Gradient Monte Carlo: θ += η (G − θᵀφ) φ for a sampled return G, with G = ρ (r + g G′) off-policy.
//!
//! On a trajectory, every visit is updated once its return is known. Other kinds of sampling give a lone transition,
//! so each is rolled out to a return of its own.

use std::sync::Arc;

use super::{FeatureScale, USUAL_STEP, step_size};
use crate::exact::Projected;
use crate::input::{Fields, Label, Number, Result, limits};
use crate::learn::engine::{ByStep, Notes, Stepwise};
use crate::learn::evaluation::{Description, EvaluationTask};
use crate::learn::{Algorithm, Goal, Learner, Sampler, Sampling, Setup};
use crate::mdp::check_ends;
use crate::random;
use crate::random::Generator;
use crate::text::{count, plural, short};

pub static MONTE_CARLO: Algorithm = Algorithm {
    key: "monte-carlo",
    name: "Monte Carlo",
    goal: Goal::Evaluate,
    source: "Reinforcement Learning: An Introduction",
    formulas: &[
        ("G = ρ (r + g G′)", "G = ⟨G⟩"),
        ("θ ← θ + η (G − θ^⊤ φ) φ", "θ ← θ + ⟨η⟩ × (⟨G⟩ − ⟨v⟩) φ"),
    ],
    build,
};

const STEP: Number = step_size(Label::new("step", "Step size", "η"));
/// On an endless trajectory, a return counts as known once the rest is discounted by this much.
const NEGLIGIBLE: f64 = 1e-6;
/// Below this discount a rollout goes on by chance instead, which ends it soon and adds no bias.
const FAINT: f64 = 0.05;

/// A trial keeps room for this many returns. More would double what a long episode costs in memory.
const RETURNS_KEPT: usize = 256;
/// Next to no episode is this many times longer than the longest expected one.
const LONGEST_EPISODE: f64 = 60.0;

struct Trial {
    task: Arc<EvaluationTask>,
    source: Source,
    descent: Descent,
}

struct Descent {
    size: f64,
    weights: Vec<f64>,
    /// G, θᵀφ and η, if the last step made an update.
    last: Option<[f64; 3]>,
}

enum Source {
    Path(Path),
    Rollouts(Arc<Sampler>, Generator),
}

struct Path {
    /// The outcomes whose returns are not known yet.
    waiting: Vec<u32>,
    /// How many steps must follow one before its return counts as known.
    horizon: usize,
    /// Room to work those returns out in.
    returns: Vec<f64>,
}

impl Path {
    fn learn(&mut self, task: &EvaluationTask, descent: &mut Descent, outcome: usize, rate: f64) {
        self.waiting.push(outcome as u32);
        descent.last = None;
        let ended = task.samples[outcome].discount == 0.0;
        if !ended && self.waiting.len() < self.horizon.saturating_add(self.horizon / 4 + 1) {
            return;
        }
        let mut later = 0.0;
        for &outcome in self.waiting.iter().rev() {
            let sample = &task.samples[outcome as usize];
            later = sample.rho * (sample.reward + sample.discount * later);
            self.returns.push(later);
        }
        let known = self.waiting.len() - if ended { 0 } else { self.horizon };
        for (outcome, &target) in self.waiting.drain(..known).zip(self.returns.iter().rev()) {
            descent.step(task, outcome as usize, target, rate);
        }
        self.returns.clear();
        self.returns.shrink_to(RETURNS_KEPT);
    }
}

impl Descent {
    #[inline(always)]
    fn step(&mut self, task: &EvaluationTask, outcome: usize, target: f64, rate: f64) {
        let (features, state) = (&task.features.table, task.samples[outcome].states().0);
        let v = features.dot_row(state, &self.weights);
        features.add_row(state, self.size * rate * (target - v), &mut self.weights);
        self.last = Some([target, v, self.size * rate]);
    }
}

fn roll_out(
    task: &EvaluationTask,
    paths: &Sampler,
    mut outcome: usize,
    random: &mut Generator,
) -> f64 {
    let (mut total, mut weight, mut discount) = (0.0, 1.0, 1.0);
    loop {
        let sample = &task.samples[outcome];
        weight *= sample.rho;
        total += weight * discount * sample.reward;
        if discount > FAINT {
            discount *= sample.discount;
        } else if random::unit(random) > sample.discount {
            return total;
        }
        if weight * discount == 0.0 {
            return total;
        }
        outcome = paths.draw_after(Some(outcome), random);
    }
}

impl Stepwise for Trial {
    fn learn(&mut self, outcome: usize, rate: f64) {
        match &mut self.source {
            Source::Path(path) => path.learn(&self.task, &mut self.descent, outcome, rate),
            Source::Rollouts(paths, random) => {
                let target = roll_out(&self.task, paths, outcome, random);
                self.descent.step(&self.task, outcome, target, rate);
            }
        }
    }

    fn weights(&self) -> &[f64] {
        &self.descent.weights
    }

    fn notes(&self) -> Notes {
        ["G", "v", "η"]
            .into_iter()
            .zip(self.descent.last.into_iter().flatten())
            .collect()
    }
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let step =
        FeatureScale::of_value(run, &setup.model, USUAL_STEP).read_step(run, STEP, USUAL_STEP)?;
    let task = EvaluationTask::read(
        run,
        setup,
        setup
            .model
            .blueprint
            .sampling
            .or(Some(Sampling::Trajectory)),
    )?;
    let (mdp, width) = (&task.model.mdp, task.features.width());
    check_ends(mdp, &task.behavior, "the behaviour policy")?;
    let paths = (task.sampling != Sampling::Trajectory)
        .then(|| Sampler::path(mdp, &task.behavior, &mdp.start));
    let horizon = if mdp.gamma < 1.0 {
        (libm::log(NEGLIGIBLE) / libm::log(mdp.gamma)) as usize + 1
    } else {
        usize::MAX
    };
    let length = crate::exact::discounted_length(mdp, &task.behavior);
    let (nanoseconds, note) = if paths.is_some() {
        let rollout = (-libm::log(FAINT) + 1.0) * length;
        if rollout * setup.steps() as f64 > limits::SAMPLES as f64 {
            let (each, limit) = (short(rollout), count(limits::SAMPLES));
            let cause = format!(
                "each step rolls out up to {each} samples, which passes the limit of {limit} a trial; lower the steps or γ"
            );
            return Err(run.field.error(cause));
        }
        (
            20.0 + 10.0 * rollout,
            "Each sampled step is rolled out to a whole return, so more transitions are seen than the steps say."
                .into(),
        )
    } else {
        let endless = if mdp.gamma < 1.0 {
            format!(", or {} later", plural(horizon, "step"))
        } else {
            String::new()
        };
        (
            20.0,
            format!(
                "A step teaches nothing until its return is known: when the episode ends{endless}."
            ),
        )
    };
    let (shared, paths) = (task.clone(), paths.map(Arc::new));
    let begin = move |weights, random| -> Box<dyn Stepwise> {
        let path = Path {
            waiting: Vec::new(),
            horizon,
            returns: Vec::new(),
        };
        let source = paths
            .clone()
            .map_or(Source::Path(path), |paths| Source::Rollouts(paths, random));
        Box::new(Trial {
            task: shared.clone(),
            source,
            descent: Descent {
                size: step,
                weights,
                last: None,
            },
        })
    };
    // A waiting outcome takes half a number, and its list may have room for twice as many.
    let numbers = (LONGEST_EPISODE * length).min(setup.steps() as f64) as usize;
    let method = ByStep {
        begin: Box::new(begin),
        width,
        nanoseconds: nanoseconds + width as f64,
        numbers,
        stepper: None,
    };

    // Without bootstrapping, the fixed point is the true value's projection onto the features.
    let resolved: Vec<f64> = task
        .model
        .truth
        .value
        .iter()
        .map(|&x| if x.is_nan() { 0.0 } else { x })
        .collect();
    let fixed_point = Some(Projected::nearest(
        &task.features,
        &task.distribution,
        &resolved,
    ));
    let description = Description::new(MONTE_CARLO.name, Arc::new(method), Some(step));
    Description {
        fixed_point,
        stable_off_policy: true,
        note: Some(note),
        ..description
    }
    .into_learner(task, run, setup)
}
