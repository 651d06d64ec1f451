//! One trial of the actor: perturb the logits, ask the critics, and step along the perturbation.

use std::sync::Arc;

use super::critic::{CriticEstimate, Critics};
use super::metrics::GradientAverage;
use super::{ActorCritic, Objective};
use crate::learn::{Observation, Trials};
use crate::linalg::{add_scaled, norm};
use crate::mdp::Policy;
use crate::random::{self, Generator};

/// The weight of the newest value in a running mean.
const SMOOTHING: f64 = 0.05;
/// A longer stride than this can only come from critics that overflowed.
const LONGEST_STRIDE: f64 = 1e200;
/// The critics read the variance a little low, so a limit is aimed at from this share below.
const LIMIT_MARGIN: f64 = 0.02;
/// Under a limit, plain dual ascent oscillates, so λ has a proportional term beside this integral one.
const INTEGRAL_GAIN: f64 = 0.02;
const PROPORTIONAL_GAIN: f64 = 2.0;
/// One iteration's variance counts as at most this many limits above or below the limit.
const LARGEST_EXCESS: f64 = 2.0;

/// What one iteration did.
#[derive(Clone, Debug)]
pub(crate) struct Iteration {
    /// Δ, by choice. It is zero in states that have only one action.
    pub direction: Vec<f64>,
    /// At θ + pΔ, and at θ − pΔ or θ.
    pub estimates: [CriticEstimate; 2],
    /// The estimated slope of the objective along Δ.
    pub slope: f64,
    pub lambda: f64,
    /// Before clipping, the logits moved by Δ · step · slope / scale.
    pub step: f64,
    pub scale: f64,
}

/// The iterate that Algorithm 2 returns.
struct Output {
    /// R, which is drawn beforehand.
    iteration: u64,
    /// θ_R, once it has passed.
    logits: Vec<f64>,
}

pub(crate) struct Actor {
    pub learner: Arc<ActorCritic>,
    pub logits: Vec<f64>,
    random: Generator,
    critics: Critics,
    iteration: u64,
    /// s, the running mean of the squared slope.
    square_slope: f64,
    lambda: f64,
    /// The running mean of variance / c − 1, under a limit c.
    excess: f64,
    gradient_average: GradientAverage,
    /// The mean of the last two critics' estimates.
    critic_variance: f64,
    output: Option<Output>,
    diverged_by: Option<u64>,
}

impl Actor {
    pub(crate) fn new(learner: Arc<ActorCritic>, mut random: Generator) -> Self {
        // Drawn even where unused, so that recipes side by side see the same numbers.
        let returned = 1 + random::below(&mut random, learner.iterations as usize) as u64;
        Self {
            critics: Critics::new(&learner, &random),
            logits: vec![0.0; learner.mdp().choices.len()],
            iteration: 0,
            square_slope: 0.0,
            excess: 0.0,
            gradient_average: GradientAverage::default(),
            critic_variance: 0.0,
            lambda: match learner.recipe.objective {
                Objective::Penalty(lambda) => lambda,
                Objective::Limit(_) => 0.0,
            },
            output: learner.recipe.random_output.then(|| Output {
                iteration: returned,
                logits: Vec::new(),
            }),
            diverged_by: None,
            random,
            learner,
        }
    }

    pub(crate) fn iterate(&mut self) -> Iteration {
        let direction = self.draw_direction();
        let estimates = self.ask_critics(&direction);
        let lambda = self.adapt_lambda();
        let slope = self.slope(estimates, lambda);
        let step = self.step_size();
        let scale = self.scale(slope);
        self.move_along(
            &direction,
            if scale > 0.0 {
                step * (slope / scale)
            } else {
                0.0
            },
        );
        self.iteration += 1;
        if let Some(output) = self
            .output
            .as_mut()
            .filter(|output| output.iteration == self.iteration)
        {
            output.logits.clone_from(&self.logits);
        }
        Iteration {
            direction,
            estimates,
            slope,
            lambda,
            step,
            scale,
        }
    }

    fn draw_direction(&mut self) -> Vec<f64> {
        let mdp = self.learner.mdp();
        let mut sign = |state: usize| {
            if mdp.choices_of(state).len() > 1 {
                random::sign(&mut self.random)
            } else {
                0.0
            }
        };
        mdp.choices
            .iter()
            .map(|choice| sign(choice.state))
            .collect()
    }

    fn ask_critics(&mut self, direction: &[f64]) -> [CriticEstimate; 2] {
        let recipe = &self.learner.recipe;
        let shifts = [
            recipe.perturbation,
            if recipe.two_sided {
                -recipe.perturbation
            } else {
                0.0
            },
        ];
        let policies = shifts.map(|shift| {
            let mut logits = self.logits.clone();
            add_scaled(&mut logits, shift, direction);
            Policy::softmax(self.learner.mdp(), &logits)
        });
        let [plus, base] = self
            .critics
            .judge(&self.learner, policies, &mut self.random);
        let size = norm(&self.critics.weights);
        if size > self.learner.divergence_threshold || size.is_nan() {
            self.diverged_by.get_or_insert(self.iteration + 1);
        }
        self.critic_variance = (plus.variance() + base.variance()) / 2.0;
        [plus, base]
    }

    /// Of the objective along the perturbation.
    fn slope(&self, [plus, base]: [CriticEstimate; 2], lambda: f64) -> f64 {
        let recipe = &self.learner.recipe;
        let of_mean = plus.mean - base.mean;
        if recipe.two_sided {
            return (of_mean - lambda * (plus.variance() - base.variance()))
                / (2.0 * recipe.perturbation);
        }
        let of_variance = plus.second_moment - base.second_moment - 2.0 * base.mean * of_mean;
        (of_mean - lambda * of_variance) / recipe.perturbation
    }

    /// The share of the run that is still to come.
    fn time_left(&self) -> f64 {
        1.0 - self.iteration as f64 / self.learner.iterations as f64
    }

    fn step_size(&self) -> f64 {
        let recipe = &self.learner.recipe;
        if recipe.decay {
            recipe.step * self.time_left()
        } else {
            recipe.step
        }
    }

    /// What the slope is divided by.
    fn scale(&mut self, slope: f64) -> f64 {
        let weight = (1.0 / (self.iteration + 1) as f64).max(SMOOTHING);
        self.square_slope += weight * (slope * slope - self.square_slope);
        if self.learner.recipe.scaling {
            self.square_slope.sqrt()
        } else {
            1.0
        }
    }

    fn move_along(&mut self, direction: &[f64], stride: f64) {
        // Critics that overflowed have nothing to tell the actor, so its policy stays as it was.
        if stride.is_nan() || stride.abs() >= LONGEST_STRIDE {
            return;
        }
        let recipe = &self.learner.recipe;
        let time_left = self.time_left();
        let kept = 1.0 - (recipe.pull * recipe.step * time_left * time_left).min(1.0);
        let clip = recipe.clip.unwrap_or(f64::MAX);
        for (logit, sign) in self.logits.iter_mut().zip(direction) {
            *logit = (*logit * kept + stride * sign).clamp(-clip, clip);
        }
    }

    /// The λ to use now.
    fn adapt_lambda(&mut self) -> f64 {
        let Objective::Limit(limit) = self.learner.recipe.objective else {
            return self.lambda;
        };
        // One iteration's estimate is so noisy that λ, cut off at zero, would be too high on average.
        let variance = if self.critic_variance.is_finite() {
            self.critic_variance
        } else {
            limit
        };
        self.excess += SMOOTHING
            * ((variance / limit - 1.0).clamp(-LARGEST_EXCESS, LARGEST_EXCESS) - self.excess);
        let excess = (self.excess + LIMIT_MARGIN).clamp(-1.0, 1.0) / limit.sqrt();
        let used = (self.lambda + PROPORTIONAL_GAIN * excess).max(0.0);
        self.lambda = (self.lambda + INTEGRAL_GAIN * excess).max(0.0);
        used
    }

    pub(crate) fn observe(&mut self) -> Observation {
        let learner = &self.learner;
        let (mut metrics, state) = learner.measure(&self.logits, self.lambda);
        metrics.mean_squared_gradient = self
            .gradient_average
            .add(self.iteration, metrics.squared_gradient);
        metrics.critic_variance = if self.critic_variance.is_finite() {
            self.critic_variance
        } else {
            f64::INFINITY
        };
        let (output, output_state) = match &self.output {
            Some(output) if self.iteration == learner.iterations => {
                let (metrics, state) = learner.measure(&output.logits, self.lambda);
                (metrics.values(&learner.curves), Some(state))
            }
            _ => (Vec::new(), None),
        };
        Observation {
            values: metrics.values(&learner.curves),
            output,
            output_state,
            state,
            diverged_by: self.diverged_by,
        }
    }
}

impl Trials for Vec<Actor> {
    fn advance(&mut self, steps: u64) {
        for actor in self {
            for _ in 0..steps {
                actor.iterate();
            }
        }
    }

    fn observe(&mut self) -> Vec<Observation> {
        self.iter_mut().map(Actor::observe).collect()
    }
}
