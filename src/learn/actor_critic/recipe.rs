//! The actor-critic's ingredients. A recipe is only a set of defaults, so each can be switched on its own.

use serde::{Deserialize, Serialize};

use crate::exact::{Moments, horizon};
use crate::input::{Choice, Control, Edit, Fields, Input, Label, Number, Pick, Result, limits};
use crate::learn::evaluation::EvaluationTask;
use crate::learn::rules::mv_td::{MvTd, theorem_regularization};
use crate::learn::rules::step_size;
use crate::learn::{SAMPLING, Sampling};
use crate::mdp::{Mdp, Policy, json_number};
use crate::theory::{Curvature, Sizes};

const LAMBDA: Number =
    Number::new(Label::new("lambda", "Risk aversion", "λ"), 0.0, 1e30).slider(0.0, 4.0);
const MAX_VARIANCE: Number = Number::new(
    Label::new("max_variance", "Variance at most", "c"),
    1e-30,
    1e60,
)
.log_slider(0.01, 10.0);
const OBJECTIVE: Label = Label::new("objective", "Objective", "");
const RECIPE: Choice<bool> = Choice {
    label: Label::new("recipe", "Recipe", ""),
    options: &[
        ("practical", "Tuned", false),
        ("paper", "Algorithm 2", true),
    ],
};
const CRITIC: Choice<bool> = Choice {
    label: Label::folded("critic", "Critic", ""),
    options: &[("td", "MV-TD", false), ("exact", "Exact", true)],
};
const BATCH: Number = Number::new(
    Label::folded("batch", "Critic's samples", "m"),
    1.0,
    limits::SAMPLES as f64,
)
.log_slider(10.0, 1e5)
.whole();
const CRITIC_STEP: Number = step_size(Label::folded("critic_step", "Critic's step", "β"));
const CRITIC_START: Choice<bool> = Choice {
    label: Label::folded("critic_start", "Critic's start", ""),
    options: &[("zero", "Zero", false), ("warm", "The last critics", true)],
};
const RANDOMNESS: Choice<bool> = Choice {
    label: Label::folded("randomness", "The two critics' draws", ""),
    options: &[
        ("independent", "Independent", false),
        ("shared", "Shared", true),
    ],
};
const GRADIENT: Choice<bool> = Choice {
    label: Label::folded("gradient", "Gradient", ""),
    options: &[
        ("one-sided", "One-sided", false),
        ("two-sided", "Two-sided", true),
    ],
};
const PERTURBATION: Number = Number::new(
    Label::folded("perturbation", "Perturbation", "p"),
    1e-9,
    100.0,
)
.log_slider(0.01, 2.0);
const SCALING: Label = Label::folded("scaling", "Scale by the gradient's size", "");
const STEP: Number = step_size(Label::folded("step", "Actor's step", "α")).log_slider(1e-4, 4.0);
const DECAY: Label = Label::folded("decay", "Step falls to zero", "");
const CLIP: Number =
    Number::new(Label::folded("clip", "Clip logits at", "±"), 1e-9, 1e9).slider(1.0, 10.0);
const PULL: Number = Number::new(
    Label::folded("pull", "Pull towards uniform", ""),
    0.0,
    100.0,
)
.slider(0.0, 0.1);
const OUTPUT: Choice<bool> = Choice {
    label: Label::folded("output", "Output", ""),
    options: &[
        ("last", "Last iterate", false),
        ("random", "A random iterate", true),
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Objective {
    /// Maximise J − λ·variance.
    Penalty(f64),
    /// Maximise J, with the variance at most this.
    Limit(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// Whether the defaults are the paper's.
    pub paper: bool,
    /// Whether any ingredient is given, or the objective is a limit.
    pub is_changed: bool,
    pub objective: Objective,
    pub exact_critic: bool,
    pub batch: u64,
    pub critic: MvTd,
    pub warm_start: bool,
    pub sampling: Sampling,
    pub shared_draws: bool,
    pub two_sided: bool,
    pub perturbation: f64,
    pub scaling: bool,
    pub step: f64,
    pub decay: bool,
    pub clip: Option<f64>,
    /// Keeps logits from saturating early, so that the policy can still turn when λ does. It fades to nothing.
    pub pull: f64,
    pub random_output: bool,
}

impl Recipe {
    /// `start` is the critic's problem under the first policy, and `iterations` is n.
    pub fn read(run: &mut Fields, start: &EvaluationTask, iterations: u64) -> Result<Self> {
        let (mdp, n) = (&start.model.mdp, iterations as f64);
        let objective = read_objective(run, mdp)?;
        let paper = run.choice(&RECIPE, false)?;
        let exact_critic = run.choice(&CRITIC, false)?;
        let tuned_batch =
            (20.0 * mdp.live_states().count() as f64 * horizon(mdp, &start.behavior)).round();
        let batch = run.number(&BATCH, if paper { n } else { tuned_batch })? as u64;
        // Uniform states keep TD stable, and its fixed point true, only where each state has its own weight.
        let tabular = start.features.are_tabular() && start.square_features.are_tabular();
        let limited = matches!(objective, Objective::Limit(_));
        let logits = mdp
            .choices
            .iter()
            .filter(|choice| mdp.choices_of(choice.state).len() > 1)
            .count() as f64;
        // A limit is met by a mixed policy, which takes finer steps and critics with less bias than a corner does.
        let (tuned_step, critic_step) = if limited {
            (0.5 / logits.sqrt(), 0.06)
        } else {
            (2.0 / logits.sqrt(), 0.2)
        };
        let is_ingredient = |(key, value): (&String, &serde_json::Value)| {
            !value.is_null()
                && ![
                    "algorithm",
                    "label",
                    "lambda",
                    "recipe",
                    "features",
                    "square_features",
                ]
                .contains(&key.as_str())
        };
        Ok(Self {
            is_changed: run.field.object()?.iter().any(is_ingredient),
            critic: read_critic(run, start, paper, batch, critic_step)?,
            warm_start: run.choice(&CRITIC_START, !paper)?,
            sampling: run.choice(
                &SAMPLING,
                if paper || !tabular {
                    Sampling::Iid
                } else {
                    Sampling::Uniform
                },
            )?,
            shared_draws: run.choice(&RANDOMNESS, !paper)?,
            two_sided: run.choice(&GRADIENT, !paper)?,
            perturbation: run
                .number(&PERTURBATION, if paper { libm::pow(n, -0.25) } else { 0.7 })?,
            scaling: run.toggle(SCALING, !paper)?,
            step: run.number(
                &STEP,
                if paper {
                    libm::pow(n, -0.75)
                } else {
                    tuned_step
                },
            )?,
            decay: run.toggle(DECAY, !paper)?,
            clip: run.optional_number(&CLIP, (!paper).then_some(5.0))?,
            pull: run.number(&PULL, if limited && !paper { 0.025 } else { 0.0 })?,
            random_output: run.choice(&OUTPUT, paper)?,
            paper,
            objective,
            exact_critic,
            batch,
        })
    }
}

fn read_objective(run: &mut Fields, mdp: &Mdp) -> Result<Objective> {
    if run.get(LAMBDA.label.key).is_some() && run.get(MAX_VARIANCE.label.key).is_some() {
        return Err(run
            .field
            .error("give \"lambda\" or \"max_variance\", not both"));
    }
    // The sliders follow the size of the returns, which sets what a large λ or c is.
    let variance = Moments::new(mdp, &Policy::uniform(mdp)).at(&mdp.start).1;
    let variance = if variance > 1e-24 { variance } else { 1.0 };
    let tidy = |x: f64| crate::text::round_to(x, 1);
    let (of_lambda, of_limit) = (
        run.at(LAMBDA.label.key).path,
        run.at(MAX_VARIANCE.label.key).path,
    );
    let limited = run.get(MAX_VARIANCE.label.key).is_some();
    let switch = |name: &str, path: &str, value: f64, other: &str| Pick {
        name: name.into(),
        edits: vec![
            Edit::set(path, json_number(tidy(value))),
            Edit::remove(other),
            Edit::remove("/sweep"),
        ],
    };
    let options = vec![
        switch(
            "Penalise variance",
            &of_lambda,
            1.0 / variance.sqrt(),
            &of_limit,
        ),
        switch("Limit variance", &of_limit, variance / 2.0, &of_lambda),
    ];
    let input = Input::Pick {
        options,
        selected: usize::from(limited),
    };
    run.controls.push(Control {
        label: OBJECTIVE,
        path: format!("{}/objective", run.field.path),
        input,
    });
    match limited {
        true => run
            .number(
                &MAX_VARIANCE.log_slider(tidy(variance / 30.0), tidy(3.0 * variance)),
                0.0,
            )
            .map(Objective::Limit),
        false => run
            .number(&LAMBDA.slider(0.0, tidy(2.7 / variance.sqrt())), 0.0)
            .map(Objective::Penalty),
    }
}

fn read_critic(
    run: &mut Fields,
    start: &EvaluationTask,
    paper: bool,
    batch: u64,
    tuned_step: f64,
) -> Result<MvTd> {
    let sizes = Sizes::new(start);
    let by_theorem = run
        .get(CRITIC_STEP.label.key)
        .map_or(paper, |field| field.value == "theory");
    let mut critic = MvTd {
        step: tuned_step / sizes.features[0].max(sizes.features[1]).powi(2),
        regularization: 0.0,
        radius: None,
    };
    if by_theorem {
        // Where μ ≤ 0 Theorem 4.3 has no step size. The paper's footnote suggests the regularised critic.
        let zeta = theorem_regularization(batch);
        (critic.step, critic.regularization) =
            match Curvature::new(start).filter(Curvature::is_positive) {
                Some(curvature) => (curvature.mu / sizes.c(), 0.0),
                None => (zeta / sizes.regularized_c(zeta), zeta),
            };
    }
    let step = run.number_or_theory(&CRITIC_STEP, Some(critic.step), |_| Ok(critic.step))?;
    Ok(MvTd {
        step: step.expect("it has a default"),
        ..critic
    })
}
