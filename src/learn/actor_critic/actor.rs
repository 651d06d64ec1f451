//! One trial of the actor: perturb the logits, ask the critics, and step along the perturbation.

use std::sync::Arc;

use super::critic::{CriticEstimate, Critics};
use super::{ActorCritic, Objective};
use crate::learn::{Observation, Trials};
use crate::linalg::{add_scaled, norm};
use crate::mdp::Policy;
use crate::random;
use crate::random::Generator;

/// What one iteration did.
#[derive(Clone, Debug)]
pub struct Iteration {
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

pub struct Actor {
    learner: Arc<ActorCritic>,
    random: Generator,
    critics: Critics,
    pub logits: Vec<f64>,
    iteration: u64,
    /// s, the running mean of the squared slope.
    square_slope: f64,
    lambda: f64,
    /// The running mean of variance / c − 1, under a limit c.
    excess: f64,
    /// The last iteration that was measured, its ‖∇L‖², and the sum of those up to it.
    squared_gradients: (u64, f64, f64),
    /// The mean of the last two critics' estimates.
    critic_variance: f64,
    /// R and, once it has passed, θ_R.
    chosen: Option<(u64, Vec<f64>)>,
    diverged_by: Option<u64>,
}

impl Actor {
    pub fn new(learner: Arc<ActorCritic>, mut random: Generator) -> Self {
        // Drawn even where unused, so that recipes side by side see the same numbers.
        let chosen = 1 + random::below(&mut random, learner.iterations as usize) as u64;
        Self {
            critics: Critics::new(&learner, &random),
            logits: vec![0.0; learner.start.model.mdp.choices.len()],
            iteration: 0,
            square_slope: 0.0,
            excess: 0.0,
            squared_gradients: (0, 0.0, 0.0),
            critic_variance: 0.0,
            lambda: match learner.recipe.objective {
                Objective::Penalty(lambda) => lambda,
                Objective::Limit(_) => 0.0,
            },
            chosen: learner.recipe.random_output.then(|| (chosen, Vec::new())),
            diverged_by: None,
            random,
            learner,
        }
    }

    pub fn iterate(&mut self) -> Iteration {
        let learner = self.learner.clone();
        let (recipe, mdp, t) = (
            &learner.recipe,
            &learner.start.model.mdp,
            self.iteration as f64,
        );
        let p = recipe.perturbation;
        let mut sign = |state| {
            if mdp.choices_of(state).len() > 1 {
                random::sign(&mut self.random)
            } else {
                0.0
            }
        };
        let direction: Vec<f64> = mdp
            .choices
            .iter()
            .map(|choice| sign(choice.state))
            .collect();
        let policies = [p, if recipe.two_sided { -p } else { 0.0 }].map(|shift| {
            let mut logits = self.logits.clone();
            add_scaled(&mut logits, shift, &direction);
            Policy::softmax(mdp, &logits)
        });
        let estimates @ [plus, base] = self.critics.judge(&learner, policies, &mut self.random);
        self.iteration += 1;
        if !(..=learner.divergence_threshold).contains(&norm(&self.critics.weights)) {
            self.diverged_by.get_or_insert(self.iteration);
        }

        self.critic_variance = (plus.variance() + base.variance()) / 2.0;
        let lambda = self.adapt_lambda();
        let of_mean = plus.mean - base.mean;
        let slope = if recipe.two_sided {
            (of_mean - lambda * (plus.variance() - base.variance())) / (2.0 * p)
        } else {
            (of_mean
                - lambda * (plus.second_moment - base.second_moment - 2.0 * base.mean * of_mean))
                / p
        };
        let left = 1.0 - t / learner.iterations as f64;
        let step = recipe.step * if recipe.decay { left } else { 1.0 };
        self.square_slope += (1.0 / (t + 1.0)).max(0.05) * (slope * slope - self.square_slope);
        let scale = if recipe.scaling {
            self.square_slope.sqrt()
        } else {
            1.0
        };
        let stride = if scale > 0.0 {
            step * (slope / scale)
        } else {
            0.0
        };
        // Critics that overflowed have nothing to tell the actor, so its policy stays as it was.
        if stride.abs() < 1e200 {
            let kept = 1.0 - (recipe.pull * recipe.step * left * left).min(1.0);
            let clip = recipe.clip.unwrap_or(f64::MAX);
            self.logits
                .iter_mut()
                .zip(&direction)
                .for_each(|(x, sign)| *x = (*x * kept + stride * sign).clamp(-clip, clip));
        }
        if let Some((_, logits)) = self
            .chosen
            .as_mut()
            .filter(|chosen| chosen.0 == self.iteration)
        {
            logits.clone_from(&self.logits);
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

    pub fn observe(&mut self) -> Observation {
        let (mut values, mut state) = self.learner.measure(&self.logits, self.lambda);
        state.extend(&self.critics.weights);
        // An exact gradient at every iterate would cost more than learning does, so those between are interpolated.
        let (square, (then, earlier, sum)) = (values[3], self.squared_gradients);
        let gap = (self.iteration - then) as f64;
        let sum = sum
            + (gap + 1.0) / 2.0 * square
            + (gap - 1.0) / 2.0 * if then == 0 { square } else { earlier };
        self.squared_gradients = (self.iteration, square, sum);
        values[4] = sum / self.iteration as f64;
        values[5] = if self.critic_variance.is_finite() {
            self.critic_variance
        } else {
            f64::INFINITY
        };
        let chosen = self
            .chosen
            .as_ref()
            .filter(|_| self.iteration == self.learner.iterations);
        let output = chosen
            .map(|(_, logits)| self.learner.measure(logits, self.lambda).0)
            .unwrap_or_default();
        Observation {
            values,
            output,
            state,
            diverged_by: self.diverged_by,
        }
    }

    /// The λ to use now. Under a limit, plain dual ascent oscillates, so the actor also gets a proportional term.
    fn adapt_lambda(&mut self) -> f64 {
        let Objective::Limit(limit) = self.learner.recipe.objective else {
            return self.lambda;
        };
        // One iteration's estimate is so noisy that λ, cut off at zero, would be too high on average.
        let found = if self.critic_variance.is_finite() {
            self.critic_variance
        } else {
            limit
        };
        self.excess += 0.05 * ((found / limit - 1.0).clamp(-2.0, 2.0) - self.excess);
        // The critics read the variance a little low, so the aim is 2% below the limit.
        let excess = (self.excess + 0.02).clamp(-1.0, 1.0) / limit.sqrt();
        let used = (self.lambda + 2.0 * excess).max(0.0);
        self.lambda = (self.lambda + 0.02 * excess).max(0.0);
        used
    }
}

impl Trials for Vec<Actor> {
    fn advance(&mut self, steps: u64) {
        for actor in self {
            (0..steps).for_each(|_| drop(actor.iterate()));
        }
    }

    fn observe(&mut self) -> Vec<Observation> {
        self.iter_mut().map(Actor::observe).collect()
    }
}
