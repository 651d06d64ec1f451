//! The SPSA actor-critic, which maximises J − λ·variance over softmax logits that start at zero.

mod actor;
mod coupled;
mod critic;
mod recipe;

use std::sync::Arc;

pub use actor::{Actor, Iteration};
pub use critic::CriticEstimate;
pub use recipe::{Objective, Recipe};

use self::coupled::Coupling;
use super::engine::{Method, compile};
use super::evaluation::{EvaluationTask, check_path};
use super::rules::MV;
use super::{Algorithm, Cost, Curve, Estimate, Goal, Learner, SAMPLING, Sampling, Setup, Trials};
use crate::exact::{LongRun, Performance, nanoseconds_to_solve};
use crate::input::{Fields, Result};
use crate::linalg::{dot, norm};
use crate::mdp::{BEHAVIOR, Policy, check_ends};
use crate::random::Generator;

pub static ACTOR_CRITIC: Algorithm = Algorithm {
    key: "actor-critic",
    name: "Actor-critic",
    goal: Goal::Improve,
    source: MV,
    formulas: &[
        ("f = J − λ (U − J^2)", ""),
        (
            "x = \\frac{J^+ − J}{p} − λ \\left(\\frac{U^+ − U}{p} − 2 J \\, \\frac{J^+ − J}{p}\\right) \\text{ one-sided}",
            "x = ⟨one-sided⟩ \\text{ with } λ = ⟨λ⟩, p = ⟨p⟩",
        ),
        (
            "x = \\frac{f(θ + p Δ) − f(θ − p Δ)}{2 p} \\text{ two-sided}",
            "x = \\frac{⟨f+⟩ − ⟨f−⟩}{2 × ⟨p⟩} = ⟨two-sided⟩",
        ),
        ("θ ← θ + α x Δ", "θ ← θ + ⟨α⟩ × ⟨x⟩ Δ"),
        (
            "θ ← θ + α x Δ / \\sqrt{s} \\text{ scaled: s averages x²}",
            "θ ← θ + ⟨scaled α⟩ × ⟨x⟩ Δ / ⟨√s⟩",
        ),
    ],
    build,
};

const CURVES: [Curve; 7] = [
    Curve::Objective,
    Curve::ReturnMean,
    Curve::ReturnVariance,
    Curve::SquaredGradient,
    Curve::AverageSquaredGradient,
    Curve::CriticVariance,
    Curve::Lambda,
];

pub struct ActorCritic {
    pub recipe: Recipe,
    pub iterations: u64,
    /// The critic's problem under the first, uniform policy.
    pub start: EvaluationTask,
    method: Arc<dyn Method>,
    long_run: LongRun,
    coupling: Coupling,
    /// E[φv] and E[φu] over the start distribution.
    start_features: [Vec<f64>; 2],
    divergence_threshold: f64,
}

fn build(run: &mut Fields, setup: &mut Setup) -> Result<Arc<dyn Learner>> {
    let (model, mdp) = (&setup.model, &setup.model.mdp);
    if mdp.choices.len() == mdp.live_states().count() {
        return Err(run.field.error(
            "the actor-critic needs a choice to make, but no state has more than one action",
        ));
    }
    if let Some(field) = run.get(BEHAVIOR.key) {
        return Err(field.error(
            "the actor-critic samples from its own policy, so it takes no behaviour policy",
        ));
    }
    let uniform = Policy::uniform(mdp);
    check_ends(mdp, &uniform, "the actor's first policy")?;
    let start = EvaluationTask::new(
        model,
        uniform.clone(),
        uniform,
        Sampling::Iid,
        EvaluationTask::read_features(run, model)?,
    );
    let recipe = Recipe::read(run, &start, setup.steps())?;
    check_path(
        mdp,
        &start.behavior,
        recipe.sampling,
        &run.at(SAMPLING.label.key),
    )?;
    Ok(Arc::new(ActorCritic {
        iterations: setup.steps(),
        method: compile(recipe.critic, &start),
        long_run: LongRun::new(mdp, &start.behavior),
        coupling: Coupling::new(mdp),
        start_features: [&start.features, &start.square_features]
            .map(|f| f.table.apply_transposed(&mdp.start)),
        divergence_threshold: 1e6
            * (1.0 + norm(&start.joint_fixed_point(0.0)) + mdp.largest_reward().powi(2)),
        recipe,
        start,
    }))
}

impl ActorCritic {
    /// Of a value for each curve: the return's mean and variance.
    pub fn moments_in(values: &[f64]) -> [f64; 2] {
        [values[1], values[2]]
    }

    /// The curves' exact values at these logits, and the state that [`Learner::estimate`] takes apart.
    /// The average squared gradient and the critics' variance are this iterate's own, until the actor fills them in.
    fn measure(&self, logits: &[f64], lambda: f64) -> (Vec<f64>, Vec<f64>) {
        let mdp = &self.start.model.mdp;
        let policy = Policy::softmax(mdp, logits);
        let exact = Performance::new(mdp, &policy);
        let gradient = exact.gradient(lambda);
        let square = dot(&gradient, &gradient);
        let mut values = vec![
            exact.objective(lambda),
            exact.mean,
            exact.variance,
            square,
            square,
            exact.variance,
            lambda,
        ];
        values.truncate(self.curves().len());
        (
            values,
            [
                logits,
                policy.chances(),
                &exact.moments.value,
                &exact.moments.variance,
            ]
            .concat(),
        )
    }
}

impl Learner for ActorCritic {
    fn label(&self) -> String {
        let recipe = if self.recipe.paper {
            "Algorithm 2"
        } else {
            "tuned"
        };
        format!(
            "{recipe}{}",
            if self.recipe.exact_critic {
                ", exact critic"
            } else {
                ""
            }
        )
    }

    fn curves(&self) -> &[Curve] {
        match self.recipe.objective {
            Objective::Penalty(_) => &CURVES[..6],
            Objective::Limit(_) => &CURVES,
        }
    }

    fn floor(&self, _: Curve) -> Option<f64> {
        None
    }

    fn notes(&self) -> Vec<String> {
        let recipe = &self.recipe;
        let note = match recipe {
            Recipe { paper: false, .. } => "No theorem covers the tuned recipe.",
            Recipe {
                is_changed: true, ..
            } => "No theorem covers Algorithm 2 with these changes.",
            _ if recipe.critic.regularization > 0.0 => {
                "Here μ ≤ 0, so Algorithm 2 has no step size. It uses the regularised critic, which no theorem covers."
            }
            _ => "",
        };
        let unvisited = self
            .start
            .unvisited_note()
            .filter(|_| recipe.sampling != Sampling::Uniform && !recipe.exact_critic);
        (!note.is_empty())
            .then(|| note.into())
            .into_iter()
            .chain(unvisited)
            .collect()
    }

    fn cost(&self) -> Cost {
        let mdp = &self.start.model.mdp;
        let (states, solve) = (mdp.states.len() as f64, nanoseconds_to_solve(mdp));
        let samples = if self.recipe.exact_critic {
            0
        } else {
            2 * self.recipe.batch
        };
        let solves = self.recipe.exact_critic || self.recipe.sampling == Sampling::Iid;
        let preparation = if solves {
            2.0 * solve
        } else {
            1000.0 + 40.0 * mdp.choices.len() as f64
        };
        Cost {
            samples_per_step: samples,
            nanoseconds_per_step: preparation
                + samples as f64 * (2.0 + self.method.nanoseconds_per_step()),
            nanoseconds_per_observation: 4.0 * solve,
            bytes_per_trial: 3000.0 + 32.0 * mdp.choices.len() as f64 + 128.0 * states,
            bytes_per_estimate: 16.0 * (mdp.choices.len() as f64 + states),
            lanes: Some(1),
        }
    }

    fn start(self: Arc<Self>, streams: Vec<Generator>) -> Box<dyn Trials> {
        Box::new(
            streams
                .into_iter()
                .map(|random| Actor::new(self.clone(), random))
                .collect::<Vec<_>>(),
        )
    }

    fn first_estimate(&self) -> Estimate {
        self.estimate(
            &self
                .measure(&vec![0.0; self.start.model.mdp.choices.len()], 0.0)
                .1,
        )
    }

    fn estimate(&self, mut state: &[f64]) -> Estimate {
        let mdp = &self.start.model.mdp;
        let lengths = [
            mdp.choices.len(),
            mdp.choices.len(),
            mdp.states.len(),
            mdp.states.len(),
        ];
        let [weights, policy, value, variance] = lengths.map(|length| {
            state
                .split_off(..length)
                .expect("`measure` made the state")
                .to_vec()
        });
        Estimate {
            weights,
            value,
            variance,
            policy,
        }
    }
}
