//! A model as one run sees it: how it is sampled, through which features, and where that leads TD.

use std::sync::{Arc, OnceLock};

use crate::exact::{Chain, LongRun, Projected};
use crate::input::{Edit, Field, Fields, Remedy, Result};
use crate::learn::engine::Sample;
use crate::learn::{SAMPLING, Sampler, Sampling, Setup};
use crate::mdp::{
    BEHAVIOR, FEATURES, Features, Kinds, Mdp, Model, Outcome, Policy, SQUARE_FEATURES,
};
use crate::text::{list, quoted};

pub struct EvaluationTask {
    pub model: Arc<Model>,
    pub target: Policy,
    pub behavior: Policy,
    pub sampling: Sampling,
    pub features: Arc<Features>,
    pub square_features: Arc<Features>,
    /// Under the target policy.
    pub chain: Arc<Chain>,
    /// χ.
    pub distribution: Vec<f64>,
    pub sampler: Sampler,
    /// By outcome.
    pub samples: Arc<[Sample]>,
    pub equation: Projected,
    /// θ* = v̄.
    pub fixed_point: Vec<f64>,
    square: OnceLock<Square>,
}

/// The second moment's half of the problem, which most learners never need.
pub struct Square {
    pub equation: Projected,
    /// ū.
    pub fixed_point: Vec<f64>,
}

impl EvaluationTask {
    /// Reads the keys by which a run departs from the model, and shares the work with an earlier run where it can.
    pub fn read(
        run: &mut Fields,
        setup: &mut Setup,
        default_sampling: Option<Sampling>,
    ) -> Result<Arc<Self>> {
        let model = &setup.model;
        let sampling = run.choice(
            &SAMPLING,
            default_sampling
                .or(model.blueprint.sampling)
                .unwrap_or(Sampling::Iid),
        )?;
        let field = run.at(BEHAVIOR.key);
        run.controls.extend(
            Kinds::policies()
                .or_absent(Some("The model's"))
                .controls(BEHAVIOR, &field),
        );
        let behavior = if field.value.is_null() {
            model.behavior.clone()
        } else {
            Policy::read(&model.mdp, &field)?
        };
        behavior.check_covers(&model.policy, &model.mdp, &field)?;
        let [features, square_features] = Self::read_features(run, model)?;

        let is_same = |other: &&Arc<Self>| {
            (other.sampling, &other.behavior) == (sampling, &behavior)
                && (&other.features, &other.square_features) == (&features, &square_features)
        };
        if let Some(task) = setup.tasks.iter().find(is_same) {
            return Ok(task.clone());
        }
        check_path(&model.mdp, &behavior, sampling, &run.at(SAMPLING.label.key))?;
        let earlier = setup.earlier_tasks.iter().find(is_same).cloned();
        let solve = || {
            Arc::new(Self::new(
                model,
                model.policy.clone(),
                behavior,
                sampling,
                [features, square_features],
            ))
        };
        let task = earlier.unwrap_or_else(solve);
        setup.tasks.push(task.clone());
        Ok(task)
    }

    /// The run's features for the value and for the second moment.
    pub fn read_features(run: &mut Fields, model: &Model) -> Result<[Arc<Features>; 2]> {
        let mut read = |label: crate::input::Label| {
            let kinds = Kinds::features(&model.mdp).or_absent(Some("The model's"));
            let field = run.at(label.key);
            run.controls.extend(kinds.controls(
                crate::input::Label {
                    folded: true,
                    ..label
                },
                &field,
            ));
            run.get(label.key)
                .map(|field| model.read_features(&field))
                .transpose()
        };
        let features = read(FEATURES)?.unwrap_or_else(|| model.features.clone());
        let square = read(SQUARE_FEATURES)?
            .or_else(|| model.square_features.clone())
            .unwrap_or_else(|| features.clone());
        Ok([features, square])
    }

    /// The model with its own policies and features.
    pub fn of_model(model: &Arc<Model>) -> Self {
        let features = [
            &model.features,
            model.square_features.as_ref().unwrap_or(&model.features),
        ]
        .map(Arc::clone);
        let sampling = model.blueprint.sampling.unwrap_or(Sampling::Iid);
        Self::new(
            model,
            model.policy.clone(),
            model.behavior.clone(),
            sampling,
            features,
        )
    }

    pub fn new(
        model: &Arc<Model>,
        target: Policy,
        behavior: Policy,
        sampling: Sampling,
        features: [Arc<Features>; 2],
    ) -> Self {
        let (mdp, [features, square_features]) = (&model.mdp, features);
        let distribution = match sampling {
            Sampling::Uniform => mdp.uniform_distribution(),
            _ => LongRun::new(mdp, &behavior).distribution(mdp, &behavior),
        };
        let sampler = match sampling {
            Sampling::Trajectory => Sampler::path(mdp, &behavior, &mdp.start),
            _ => Sampler::independent(mdp, &behavior, &distribution),
        };
        let sample = |outcome: &Outcome| {
            let chance = behavior.chances()[outcome.choice];
            Sample::new(
                outcome,
                mdp.discount(outcome),
                if chance > 0.0 {
                    target.chances()[outcome.choice] / chance
                } else {
                    0.0
                },
            )
        };
        let chain = if target == model.policy {
            model.chain.clone()
        } else {
            Arc::new(Chain::new(mdp, &target))
        };
        let equation = Projected::new(&features, &distribution, &mdp.discounted(&target));
        let fixed_point = if features.are_tabular() && target == model.policy {
            tabular_weights(&features, &distribution, &model.truth.value)
        } else {
            equation.solve(&chain.reward, 0.0)
        };
        Self {
            samples: mdp.outcomes.iter().map(sample).collect(),
            fixed_point,
            model: model.clone(),
            square: OnceLock::new(),
            target,
            behavior,
            sampling,
            features,
            square_features,
            chain,
            distribution,
            sampler,
            equation,
        }
    }

    pub fn square(&self) -> &Square {
        self.square.get_or_init(|| {
            let discounted = self.model.mdp.twice_discounted(&self.target);
            let equation = Projected::new(&self.square_features, &self.distribution, &discounted);
            let is_tabular = self.features.are_tabular() && self.square_features.are_tabular();
            let fixed_point = if is_tabular && self.target == self.model.policy {
                tabular_weights(
                    &self.square_features,
                    &self.distribution,
                    &self.model.truth.second_moment(),
                )
            } else {
                equation.solve(&self.square_target(&self.fixed_point), 0.0)
            };
            Square {
                equation,
                fixed_point,
            }
        })
    }

    fn square_target(&self, value_weights: &[f64]) -> Vec<f64> {
        self.chain
            .square_target(&self.features.table.apply(value_weights))
    }

    /// w̄ = M⁻¹ξ, or (M + ζI)⁻¹ξ.
    pub fn joint_fixed_point(&self, regularization: f64) -> Vec<f64> {
        if regularization == 0.0 {
            return [&self.fixed_point[..], &self.square().fixed_point].concat();
        }
        let v = self.equation.solve(&self.chain.reward, regularization);
        let u = self
            .square()
            .equation
            .solve(&self.square_target(&v), regularization);
        [v, u].concat()
    }

    /// The chance of each outcome in a sample.
    pub fn chances(&self) -> Vec<f64> {
        self.model
            .mdp
            .outcomes
            .iter()
            .map(|o| self.distribution[o.state] * self.behavior.chance_of(o))
            .collect()
    }

    /// What solving for both fixed points costs, roughly.
    pub fn nanoseconds_to_solve(&self) -> f64 {
        let (mdp, width) = (&self.model.mdp, self.features.width() as f64);
        let dense = if self.features.are_indicators() {
            0.0
        } else {
            width * (12.0 * width * width + 4.0 * mdp.outcomes.len() as f64)
        };
        1e4 + 300.0 * mdp.outcomes.len() as f64 + dense
    }

    /// Names the states that are never sampled, if there are any.
    pub fn unvisited_note(&self) -> Option<String> {
        let mdp = &self.model.mdp;
        let unvisited: Vec<usize> = mdp
            .live_states()
            .filter(|&state| self.distribution[state] == 0.0)
            .collect();
        let names = mdp.name_states(&unvisited);
        let them = if unvisited.len() == 1 { "it" } else { "them" };
        (!unvisited.is_empty()).then(|| {
            format!("Never learned: {names}. The long-run distribution gives {them} no weight; uniform sampling would reach {them}.")
        })
    }

    /// Whether doubles can tell where TD converges. On-policy its matrix is never singular, except by rounding.
    pub fn has_resolved_fixed_point(&self) -> bool {
        let has_truth = self.model.truth.value.iter().all(|value| !value.is_nan());
        has_truth && !(self.is_on_policy() && self.equation.is_singular())
    }

    pub fn largest_rho(&self) -> f64 {
        self.samples
            .iter()
            .fold(0.0, |largest, sample| sample.rho.max(largest))
    }

    pub fn is_on_policy(&self) -> bool {
        self.sampling != Sampling::Uniform && self.behavior == self.target
    }

    /// The value and, if `weights` go on past v, the variance that they give each state.
    pub fn moments_of(&self, weights: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (v, u) = weights.split_at(self.features.width());
        let value = self.features.table.apply(v);
        let second = if u.is_empty() {
            Vec::new()
        } else {
            self.square_features.table.apply(u)
        };
        let variance = second
            .iter()
            .zip(&value)
            .map(|(second, value)| second - value * value)
            .collect();
        (value, variance)
    }

    /// The part of `weights` (v, and perhaps u) outside the span of the visited states' features.
    pub fn outside_span(&self, weights: &[f64]) -> Vec<f64> {
        let (v, u) = weights.split_at(self.features.width());
        let mut outside = self.equation.basis.outside(v);
        if !u.is_empty() {
            outside.extend(self.square().equation.basis.outside(u));
        }
        outside
    }

    /// A preset's first weights belong to its own features. Other features start as near to the same values as they can.
    pub(super) fn preset_initial(&self) -> Option<Vec<f64>> {
        let (mdp, blueprint) = (&self.model.mdp, &self.model.blueprint);
        let initial = blueprint.initial.as_deref()?;
        let own = Features::read(mdp, &Field::root(&blueprint.keys["features"])).ok()?;
        let nearest = || {
            Projected::nearest(
                &self.features,
                &mdp.uniform_distribution(),
                &own.table.apply(initial),
            )
        };
        Some(if own == *self.features {
            initial.to_vec()
        } else {
            nearest()
        })
    }
}

/// With a weight for each state, the fixed point is the truth, which was solved for with more care than the projected
/// equation is. The weight of a state that is never visited, or whose truth is unresolved, is zero.
fn tabular_weights(features: &Features, distribution: &[f64], truth: &[f64]) -> Vec<f64> {
    let learned = |(&share, &answer): (&f64, &f64)| {
        if share > 0.0 && !answer.is_nan() {
            answer
        } else {
            0.0
        }
    };
    features.table.apply_transposed(
        &distribution
            .iter()
            .zip(truth)
            .map(learned)
            .collect::<Vec<_>>(),
    )
}

/// One path stays in whichever closed class it enters, so it has no single long-run distribution to learn under.
pub fn check_path(mdp: &Mdp, behavior: &Policy, sampling: Sampling, field: &Field) -> Result<()> {
    let classes = if sampling == Sampling::Trajectory {
        LongRun::new(mdp, behavior).closed_classes()
    } else {
        Vec::new()
    };
    if classes.len() < 2 {
        return Ok(());
    }
    let names = list(classes.iter().map(|&state| quoted(&mdp.states[state])), 3);
    let cause = format!(
        "one trajectory would be trapped in just one of several closed classes (those of {names})"
    );
    Err(field.error(cause).with_remedies([Remedy::new(
        "Sample independently",
        [Edit::set(&field.path, "iid")],
    )]))
}

impl crate::learn::engine::Inputs for EvaluationTask {
    fn features(&self) -> &Arc<Features> {
        &self.features
    }

    fn square_features(&self) -> &Arc<Features> {
        &self.square_features
    }

    fn samples(&self) -> &Arc<[Sample]> {
        &self.samples
    }
}
