//! The two tail-averaged MV-TD critics of one iteration.

use super::ActorCritic;
use super::coupled::Thresholds;
use crate::exact::Moments;
use crate::learn::engine::Estimator;
use crate::learn::evaluation::{Average, mean_between};
use crate::learn::{BLOCK, Block, Cursor, Sampler};
use crate::linalg::dot;
use crate::mdp::{Mdp, Policy, Sampling};
use crate::random::Generator;

/// The two critics run as two lanes of one estimator.
const LANES: [usize; 2] = [0, 1];

/// Estimates of J and U: the return's first two moments from the start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CriticEstimate {
    pub mean: f64,
    pub second_moment: f64,
}

impl CriticEstimate {
    fn exact(mdp: &Mdp, policy: &Policy) -> Self {
        let (mean, variance) = Moments::new(mdp, policy).at(&mdp.start);
        Self {
            mean,
            second_moment: variance + mean * mean,
        }
    }

    pub(crate) fn variance(self) -> f64 {
        self.second_moment - self.mean * self.mean
    }
}

pub(crate) struct Critics {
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
    pub(crate) fn new(learner: &ActorCritic, random: &Generator) -> Self {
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

    pub(crate) fn judge(
        &mut self,
        learner: &ActorCritic,
        policies: [Policy; 2],
        random: &mut Generator,
    ) -> [CriticEstimate; 2] {
        let recipe = &learner.recipe;
        if recipe.exact_critic {
            return policies.map(|policy| CriticEstimate::exact(learner.mdp(), &policy));
        }
        let mut draws = Self::draws(learner, &policies, random);
        for lane in LANES {
            self.estimator.restart(
                lane,
                if recipe.warm_start {
                    &self.weights
                } else {
                    &[]
                },
            );
        }
        let skipped = Average::Tail.skipped(recipe.batch);
        let averaged = recipe.batch - skipped;
        self.learn(learner, &mut draws, skipped);
        let before = LANES.map(|lane| self.estimator.total(lane).to_vec());
        self.learn(learner, &mut draws, averaged);
        let [first, second] =
            LANES.map(|lane| mean_between(&before[lane], self.estimator.total(lane), averaged));
        self.weights = first
            .iter()
            .zip(&second)
            .map(|(first, second)| (first + second) / 2.0)
            .collect();
        [first, second].map(|weights| {
            let (v, u) = weights.split_at(learner.start_features.len());
            CriticEstimate {
                mean: dot(&learner.start_features, v),
                second_moment: dot(&learner.start_square_features, u),
            }
        })
    }

    fn draws(learner: &ActorCritic, policies: &[Policy; 2], random: &mut Generator) -> Draws {
        let sampling = learner.recipe.sampling;
        let mdp = learner.mdp();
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
