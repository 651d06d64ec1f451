//! The two tail-averaged MV-TD critics of one iteration.

use super::ActorCritic;
use super::coupled::Thresholds;
use crate::exact::Moments;
use crate::learn::engine::Estimator;
use crate::learn::evaluation::{Average, mean_between};
use crate::learn::{BLOCK, Block, Cursor, Sampler, Sampling};
use crate::linalg::dot;
use crate::mdp::Policy;
use crate::random::Generator;

/// Estimates of J and U: the return's first two moments from the start.
#[derive(Clone, Copy, Debug)]
pub struct CriticEstimate {
    pub mean: f64,
    pub second_moment: f64,
}

impl CriticEstimate {
    pub fn variance(self) -> f64 {
        self.second_moment - self.mean * self.mean
    }
}

pub struct Critics {
    estimator: Box<dyn Estimator>,
    blocks: [Block; 2],
    /// The mean of the last two critics' weights.
    pub weights: Vec<f64>,
}

enum Draws {
    Shared([Thresholds; 2], Cursor),
    Independent([(Sampler, Cursor); 2]),
}

impl Critics {
    pub fn new(learner: &ActorCritic, random: &Generator) -> Self {
        let width = learner.start.features.width() + learner.start.square_features.width();
        Self {
            estimator: learner
                .method
                .clone()
                .start(&[random.clone(), random.clone()], true),
            blocks: [[0; BLOCK]; 2],
            weights: vec![0.0; width],
        }
    }

    pub fn judge(
        &mut self,
        learner: &ActorCritic,
        policies: [Policy; 2],
        random: &mut Generator,
    ) -> [CriticEstimate; 2] {
        let (recipe, mdp) = (&learner.recipe, &learner.start.model.mdp);
        if recipe.exact_critic {
            let moments = policies.map(|policy| Moments::new(mdp, &policy).at(&mdp.start));
            return moments.map(|(mean, variance)| CriticEstimate {
                mean,
                second_moment: variance + mean * mean,
            });
        }
        let mut draws = Self::draws(learner, &policies, random);
        (0..2).for_each(|lane| {
            self.estimator.restart(
                lane,
                if recipe.warm_start {
                    &self.weights
                } else {
                    &[]
                },
            )
        });
        let skipped = Average::Tail.skipped(recipe.batch);
        let [before, after] = [skipped, recipe.batch - skipped].map(|steps| {
            self.learn(learner, &mut draws, steps);
            [0, 1].map(|lane| self.estimator.total(lane).to_vec())
        });
        let tails =
            [0, 1].map(|lane| mean_between(&before[lane], &after[lane], recipe.batch - skipped));
        self.weights
            .iter_mut()
            .enumerate()
            .for_each(|(i, weight)| *weight = (tails[0][i] + tails[1][i]) / 2.0);
        let [of_value, of_square] = &learner.start_features;
        tails.map(|w| CriticEstimate {
            mean: dot(of_value, &w),
            second_moment: dot(of_square, &w[of_value.len()..]),
        })
    }

    fn draws(learner: &ActorCritic, policies: &[Policy; 2], random: &mut Generator) -> Draws {
        let (sampling, mdp) = (learner.recipe.sampling, &learner.start.model.mdp);
        let states = |policy: &Policy| match sampling {
            Sampling::Iid => Some(learner.long_run.distribution(mdp, policy)),
            Sampling::Trajectory => Some(mdp.start.clone()),
            Sampling::Uniform => None,
        };
        let path = sampling == Sampling::Trajectory;
        if learner.recipe.shared_draws {
            return Draws::Shared(
                policies.each_ref().map(|p| {
                    learner
                        .coupling
                        .thresholds(mdp, p, states(p).as_deref(), path)
                }),
                Cursor::new(crate::random::fork(random)),
            );
        }
        Draws::Independent(policies.each_ref().map(|policy| {
            let states = states(policy).unwrap_or_else(|| mdp.uniform_distribution());
            let sampler = if path {
                Sampler::path
            } else {
                Sampler::independent
            };
            (
                sampler(mdp, policy, &states),
                Cursor::new(crate::random::fork(random)),
            )
        }))
    }

    fn learn(&mut self, learner: &ActorCritic, draws: &mut Draws, steps: u64) {
        for done in (0..steps).step_by(BLOCK) {
            let count = (steps - done).min(BLOCK as u64) as usize;
            match draws {
                Draws::Shared(policies, cursor) => {
                    learner
                        .coupling
                        .fill(policies, cursor, &mut self.blocks, count)
                }
                Draws::Independent(samplers) => {
                    for ((sampler, cursor), block) in
                        samplers.iter_mut().zip(self.blocks.chunks_mut(1))
                    {
                        sampler.fill(std::slice::from_mut(cursor), block, count);
                    }
                }
            }
            self.estimator.learn(&self.blocks, count, None);
        }
        self.estimator.flush();
    }
}
