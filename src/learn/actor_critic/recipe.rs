//! The actor-critic's ingredients. A recipe is only a set of defaults, so each can be switched on its own.

use serde::{Deserialize, Serialize};

use crate::exact::{Moments, horizon};
use crate::learn::evaluation::{EvaluationTask, MvTdParameters, SAMPLING};
use crate::learn::rules::step_size;
use crate::limits;
use crate::mdp::{Mdp, Policy, Sampling};
use crate::parameter::{Alternative, Choice, Label, Number, Parameter, Settings};
use crate::text::round_to;

pub(crate) const LAMBDA: Number =
    Number::new(Label::new("lambda", "Risk aversion", "λ"), 0.0, 1e30).slider(0.0, 4.0);
pub(crate) const MAX_VARIANCE: Number = Number::new(
    Label::new("max_variance", "Variance at most", "c"),
    1e-30,
    1e60,
)
.log_slider(0.01, 10.0);
const RECIPE: Choice<bool> = Choice {
    label: Label::new("recipe", "Recipe", ""),
    options: &[
        Alternative::new("practical", "Tuned", false),
        Alternative::new("paper", "Algorithm 2", true),
    ],
};
const CRITIC: Choice<bool> = Choice {
    label: Label::folded("critic", "Critic", ""),
    options: &[
        Alternative::new("td", "MV-TD", false),
        Alternative::new("exact", "Exact", true),
    ],
};
const BATCH: Number = Number::new(
    Label::folded("batch", "Critic's samples", "m"),
    1.0,
    limits::SAMPLES as f64,
)
.log_slider(10.0, 1e5)
.whole();
const CRITIC_STEP: Number =
    step_size(Label::folded("critic_step", "Critic's step", "β")).with_theory();
const CRITIC_START: Choice<bool> = Choice {
    label: Label::folded("critic_start", "Critic's start", ""),
    options: &[
        Alternative::new("zero", "Zero", false),
        Alternative::new("warm", "The last critics", true),
    ],
};
const RANDOMNESS: Choice<bool> = Choice {
    label: Label::folded("randomness", "The two critics' draws", ""),
    options: &[
        Alternative::new("independent", "Independent", false),
        Alternative::new("shared", "Shared", true),
    ],
};
const GRADIENT: Choice<bool> = Choice {
    label: Label::folded("gradient", "Gradient", ""),
    options: &[
        Alternative::new("one-sided", "One-sided", false),
        Alternative::new("two-sided", "Two-sided", true),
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
const CLIP: Number = Number::new(Label::folded("clip", "Clip logits at", "±"), 1e-9, 1e9)
    .slider(1.0, 10.0)
    .optional();
const PULL: Number = Number::new(
    Label::folded("pull", "Pull towards uniform", ""),
    0.0,
    100.0,
)
.slider(0.0, 0.1);
const OUTPUT: Choice<bool> = Choice {
    label: Label::folded("output", "Output", ""),
    options: &[
        Alternative::new("last", "Last iterate", false),
        Alternative::new("random", "A random iterate", true),
    ],
};

pub(crate) const PARAMETERS: &[Parameter] = &[
    Parameter::Number(LAMBDA),
    Parameter::Number(MAX_VARIANCE),
    Parameter::Choice(&RECIPE),
    Parameter::Choice(&CRITIC),
    Parameter::Number(BATCH),
    Parameter::Number(CRITIC_STEP),
    Parameter::Choice(&CRITIC_START),
    Parameter::Choice(&SAMPLING),
    Parameter::Choice(&RANDOMNESS),
    Parameter::Choice(&GRADIENT),
    Parameter::Number(PERTURBATION),
    Parameter::Toggle(SCALING),
    Parameter::Number(STEP),
    Parameter::Toggle(DECAY),
    Parameter::Number(CLIP),
    Parameter::Number(PULL),
    Parameter::Choice(&OUTPUT),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Objective {
    /// Maximise J − λ·variance.
    Penalty(f64),
    /// Maximise J, with the variance at most this.
    Limit(f64),
}

impl Objective {
    /// On the page.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Penalty(_) => "Penalise variance",
            Self::Limit(_) => "Limit variance",
        }
    }

    /// The parameter that gives its number, and that number.
    pub(crate) fn argument(self) -> (Number, f64) {
        match self {
            Self::Penalty(lambda) => (LAMBDA, lambda),
            Self::Limit(limit) => (MAX_VARIANCE, limit),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    /// Whether the defaults are the paper's.
    pub paper: bool,
    /// Whether any ingredient is given, or the objective is a limit.
    pub is_changed: bool,
    pub objective: Objective,
    /// The uniform policy's, which sets what a large λ or limit is.
    pub typical_variance: f64,
    pub exact_critic: bool,
    pub batch: u64,
    pub critic: MvTdParameters,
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

/// The tuned recipe's defaults that depend on the model or the objective.
struct Tuned {
    batch: f64,
    critic_step: f64,
    step: f64,
    pull: f64,
    sampling: Sampling,
}

impl Tuned {
    const PERTURBATION: f64 = 0.7;
    const CLIP: f64 = 5.0;
    /// For each state and each step of a return.
    const SAMPLES: f64 = 20.0;

    fn new(start: &EvaluationTask, objective: Objective) -> Self {
        let mdp = &start.model.mdp;
        let logits = mdp
            .choices
            .iter()
            .filter(|choice| mdp.choices_of(choice.state).len() > 1)
            .count() as f64;
        let largest_norm = start
            .features
            .largest_norm()
            .max(start.square_features.largest_norm());
        // A limit is met by a mixed policy, which takes finer steps and critics with less bias than a corner does.
        let is_limited = matches!(objective, Objective::Limit(_));
        // Uniform states keep TD stable, and its fixed point true, only where each state has its own weight.
        let is_tabular = start.features.are_tabular() && start.square_features.are_tabular();
        Self {
            batch: (Self::SAMPLES
                * mdp.live_states().count() as f64
                * horizon(mdp, &start.behavior))
            .round(),
            critic_step: if is_limited { 0.06 } else { 0.2 } / largest_norm.powi(2),
            step: if is_limited { 0.5 } else { 2.0 } / logits.sqrt(),
            pull: if is_limited { 0.025 } else { 0.0 },
            sampling: if is_tabular {
                Sampling::Uniform
            } else {
                Sampling::Iid
            },
        }
    }
}

impl Recipe {
    /// `start` is the critic's task under the first policy. `theorem_critic` gives the critic that Theorem 4.3 asks for
    /// with a batch of some size.
    pub(crate) fn new(
        settings: &mut Settings,
        start: &EvaluationTask,
        iterations: u64,
        theorem_critic: impl FnOnce(u64) -> MvTdParameters,
    ) -> Self {
        let n = iterations as f64;
        let typical_variance = typical_variance(&start.model.mdp);
        let objective = objective(settings, typical_variance);
        let tuned = Tuned::new(start, objective);
        let paper = settings.choice(&RECIPE, false);
        let exact_critic = settings.choice(&CRITIC, false);
        let batch = settings.number(BATCH, if paper { n } else { tuned.batch }) as u64;
        let asks_theorem = settings
            .given()
            .get(CRITIC_STEP.label)
            .map_or(paper, |_| settings.given().asks_theory(&CRITIC_STEP));
        let mut critic = if asks_theorem {
            theorem_critic(batch)
        } else {
            MvTdParameters {
                step: tuned.critic_step,
                regularization: 0.0,
                radius: None,
            }
        };
        settings.set_theory(&CRITIC_STEP, critic.step);
        critic.step = settings.number(CRITIC_STEP, critic.step);
        Self {
            is_changed: settings
                .given()
                .keys()
                .any(|key| key != LAMBDA.label.key && key != RECIPE.label.key),
            warm_start: settings.choice(&CRITIC_START, !paper),
            sampling: settings.choice(
                &SAMPLING,
                if paper { Sampling::Iid } else { tuned.sampling },
            ),
            shared_draws: settings.choice(&RANDOMNESS, !paper),
            two_sided: settings.choice(&GRADIENT, !paper),
            perturbation: settings.number(
                PERTURBATION,
                if paper {
                    libm::pow(n, -0.25)
                } else {
                    Tuned::PERTURBATION
                },
            ),
            scaling: settings.toggle(SCALING, !paper),
            step: settings.number(
                STEP,
                if paper {
                    libm::pow(n, -0.75)
                } else {
                    tuned.step
                },
            ),
            decay: settings.toggle(DECAY, !paper),
            clip: settings.optional_number(CLIP, (!paper).then_some(Tuned::CLIP)),
            pull: settings.number(PULL, if paper { 0.0 } else { tuned.pull }),
            random_output: settings.choice(&OUTPUT, paper),
            paper,
            objective,
            typical_variance,
            exact_critic,
            batch,
            critic,
        }
    }
}

fn typical_variance(mdp: &Mdp) -> f64 {
    const ROUNDING: f64 = 1e-24;
    let (_, variance) = Moments::new(mdp, &Policy::uniform(mdp)).at(&mdp.start);
    if variance > ROUNDING { variance } else { 1.0 }
}

/// The sliders follow the size of the returns.
fn objective(settings: &mut Settings, typical_variance: f64) -> Objective {
    const LARGEST_LAMBDA_PER_DEVIATION: f64 = 2.7;
    const LEAST_LIMIT_SHARE: f64 = 1.0 / 30.0;
    const LARGEST_LIMIT_SHARE: f64 = 3.0;
    if settings.given().get(MAX_VARIANCE.label).is_some() {
        let least = round_to(LEAST_LIMIT_SHARE * typical_variance, 1);
        let most = round_to(LARGEST_LIMIT_SHARE * typical_variance, 1);
        return Objective::Limit(settings.number(MAX_VARIANCE.log_slider(least, most), 0.0));
    }
    let most = round_to(LARGEST_LAMBDA_PER_DEVIATION / typical_variance.sqrt(), 1);
    Objective::Penalty(settings.number(LAMBDA.slider(0.0, most), 0.0))
}
