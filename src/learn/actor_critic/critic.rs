//! The two tail-averaged MV-TD critics of one iteration.

use super::ActorCritic;
use super::coupled::Thresholds;
use super::recipe::Credit;
use crate::exact::Moments;
use crate::learn::engine::Estimator;
use crate::learn::evaluation::{Average, mean_between};
use crate::learn::{BLOCK, Block, Cursor, Sampler};
use crate::linalg::dot;
use crate::mdp::{Mdp, Policy, Sampling};
use crate::random::Generator;

/// The two critics run as two lanes of one estimator.
const LANES: [usize; 2] = [0, 1];

/// Estimates of J and U: the return's first two moments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CriticEstimate {
    pub mean: f64,
    pub second_moment: f64,
}

impl CriticEstimate {
    fn from_moments(mean: f64, variance: f64) -> Self {
        Self {
            mean,
            second_moment: variance + mean * mean,
        }
    }

    pub(crate) fn variance(self) -> f64 {
        self.second_moment - self.mean * self.mean
    }
}

/// What one critic makes of one policy.
pub(super) struct Verdict {
    pub from_start: CriticEstimate,
    /// Empty unless each state is credited.
    pub by_state: Vec<CriticEstimate>,
}

impl Verdict {
    fn exact(mdp: &Mdp, policy: &Policy) -> Self {
        let moments = Moments::new(mdp, policy);
        let (mean, variance) = moments.at(&mdp.start);
        let of_state =
            |(&mean, &variance): (&f64, &f64)| CriticEstimate::from_moments(mean, variance);
        Self {
            from_start: CriticEstimate::from_moments(mean, variance),
            by_state: moments
                .value
                .iter()
                .zip(&moments.variance)
                .map(of_state)
                .collect(),
        }
    }

    fn of_weights(learner: &ActorCritic, weights: &[f64], credit: Credit) -> Self {
        let (v, u) = weights.split_at(learner.start_features.len());
        let from_start = CriticEstimate {
            mean: dot(&learner.start_features, v),
            second_moment: dot(&learner.start_square_features, u),
        };
        if credit == Credit::Start {
            return Self {
                from_start,
                by_state: Vec::new(),
            };
        }
        let means = learner.start.features.table.apply(v);
        let second_moments = learner.start.square_features.table.apply(u);
        let estimate = |(mean, second_moment)| CriticEstimate {
            mean,
            second_moment,
        };
        Self {
            from_start,
            by_state: means
                .into_iter()
                .zip(second_moments)
                .map(estimate)
                .collect(),
        }
    }
}

pub(crate) struct Critics {
    estimator: Box<dyn Estimator>,
    blocks: [Block; 2],
    /// The mean of the last two critics' weights.
    pub weights: Vec<f64>,
    /// The mean of their estimates of the variance from the start.
    pub variance: f64,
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
            variance: 0.0,
        }
    }

    /// One batch of samples for each policy, of which the last half is averaged.
    pub(super) fn judge(
        &mut self,
        learner: &ActorCritic,
        policies: [Policy; 2],
        credit: Credit,
        random: &mut Generator,
    ) -> [Verdict; 2] {
        let verdicts = if learner.recipe.exact_critic {
            policies.map(|policy| Verdict::exact(learner.mdp(), &policy))
        } else {
            let weights = self.tail_averages(learner, &policies, random);
            self.weights = weights[0]
                .iter()
                .zip(&weights[1])
                .map(|(first, second)| (first + second) / 2.0)
                .collect();
            weights.map(|weights| Verdict::of_weights(learner, &weights, credit))
        };
        self.variance =
            (verdicts[0].from_start.variance() + verdicts[1].from_start.variance()) / 2.0;
        verdicts
    }

    fn tail_averages(
        &mut self,
        learner: &ActorCritic,
        policies: &[Policy; 2],
        random: &mut Generator,
    ) -> [Vec<f64>; 2] {
        let recipe = &learner.recipe;
        let mut draws = Self::draws(learner, policies, random);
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
        LANES.map(|lane| mean_between(&before[lane], self.estimator.total(lane), averaged))
    }

    /// One more batch for critics that stay with their own policies. Each goes on from its `weights`, and the whole
    /// batch is averaged.
    pub(super) fn follow(
        &mut self,
        learner: &ActorCritic,
        policies: &[Policy; 2],
        weights: &mut [Vec<f64>; 2],
        random: &mut Generator,
    ) -> [CriticEstimate; 2] {
        let recipe = &learner.recipe;
        if recipe.exact_critic {
            return policies
                .each_ref()
                .map(|policy| Verdict::exact(learner.mdp(), policy).from_start);
        }
        let mut draws = Self::draws(learner, policies, random);
        for lane in LANES {
            self.estimator.restart(lane, &weights[lane]);
        }
        self.learn(learner, &mut draws, recipe.batch);
        *weights = LANES.map(|lane| self.estimator.weights(lane).to_vec());
        LANES.map(|lane| {
            let mean: Vec<f64> = self
                .estimator
                .total(lane)
                .iter()
                .map(|sum| sum / recipe.batch as f64)
                .collect();
            Verdict::of_weights(learner, &mean, Credit::Start).from_start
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
