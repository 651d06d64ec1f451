//! Models: an outcome table, its policies and its features.

mod controls;
mod features;
mod policy;
mod process;
mod repair;
mod row;
mod table;

use std::sync::Arc;

use crate::experiment::presets::{self, Blueprint, Preset};
pub use controls::Kinds;
pub use features::Features;
pub use policy::Policy;
pub use process::{Choice, Mdp, Outcome};
pub use repair::Repair;
pub use row::{Row, Rows, json_number};
use serde_json::{Value, json};
pub use table::check_numbers;

use crate::exact::{Chain, Moments, discounted_length, endless_state};
use crate::input::{Control, Edit, Field, Fields, Label, Number, Remedy, Result, limits};
use crate::text::quoted;

pub const KEYS: [&str; 12] = [
    "preset",
    "transitions",
    "gamma",
    "states",
    "start",
    "policy",
    "behavior",
    "features",
    "square_features",
    "standardize",
    "reward_scale",
    "positions",
];
pub const GAMMA: Number =
    Number::new(Label::new("gamma", "Discount", "γ"), 0.0, 1.0).slider(0.0, 1.0);
const REWARD_SCALE: Number = Number::new(
    Label::folded("reward_scale", "Scale rewards by", ""),
    1e-12,
    1e12,
)
.log_slider(0.01, 100.0);
const POLICY: Label = Label::new("policy", "Policy", "π");
pub const BEHAVIOR: Label = Label::folded("behavior", "Behaviour policy", "");
pub const FEATURES: Label = Label::new("features", "Features", "φ");
pub const SQUARE_FEATURES: Label = Label::folded("square_features", "Second-moment features", "");

const STANDARDIZE: Label = Label::folded("standardize", "Standardise the features", "");

/// A checked model, with the target policy's exact answers.
pub struct Model {
    pub mdp: Mdp,
    pub policy: Policy,
    pub behavior: Policy,
    pub features: Arc<Features>,
    /// Absent where they are whatever features the value has.
    pub square_features: Option<Arc<Features>>,
    /// Whether all features, the runs' own too, are standardised as they are read.
    pub standardize: bool,
    pub chain: Arc<Chain>,
    pub truth: Moments,
    /// How many steps the longest return is expected to last, with each step discounted.
    pub return_length: f64,
    pub preset: Option<&'static Preset>,
    /// What the preset brings, less its rows.
    pub blueprint: Blueprint,
    /// Where the preset or the user put each state.
    pub positions: Vec<Option<[f64; 2]>>,
    pub reward_scale: f64,
    pub controls: Vec<Control>,
}

impl Model {
    /// Checks the experiment's `model`. The runs' own feature tables can keep a looping state alive.
    pub fn read(field: Field, rows: Option<&[Row]>, run_tables: Vec<&Value>) -> Result<Self> {
        field.object()?;
        let mut fields = Fields::new(field.clone())?;
        fields.allow_only(&KEYS)?;
        let (preset, mut blueprint) = match (fields.get("preset"), rows) {
            (Some(name), None) => {
                presets::read(&name, &mut fields).map(|(preset, plan)| (Some(preset), plan))?
            }
            (None, Some(_)) if fields.get("gamma").is_none() => {
                return Err(field.error("\"gamma\" is missing; give a discount from 0 to 1"));
            }
            (None, Some(_)) => (None, Blueprint::default()),
            (Some(_), Some(_)) => {
                return Err(field.error("give \"preset\" or \"transitions\", not both"));
            }
            (None, None) => return Err(field.error("give a \"preset\" or \"transitions\"")),
        };
        let gamma = fields.number(&GAMMA, blueprint.gamma)?;
        let preset_rows = std::mem::take(&mut blueprint.rows);

        // A key that the user left out takes the preset's value, and then the format's default.
        let defaults = json!({ "policy": "uniform", "features": "tabular" });
        let setting = |key: &str| {
            let value = [field.value, &blueprint.keys]
                .into_iter()
                .map(|keys| &keys[key])
                .find(|value| !value.is_null());
            field.child(key, value.unwrap_or(&defaults[key]))
        };
        let given = |key: &str| Some(setting(key)).filter(|field| !field.value.is_null());
        let tables = [
            &run_tables[..],
            &[setting("features").value, setting("square_features").value],
        ]
        .concat();
        let has_features = |state: &str| {
            let mut entries = tables
                .iter()
                .filter_map(|features| features["table"][state].as_array())
                .flatten();
            entries.any(|x| x.as_f64() != Some(0.0))
        };

        let mut mdp = table::index(
            rows.unwrap_or(&preset_rows),
            &setting("states"),
            gamma,
            has_features,
        )?;
        if let Some(start) = given("start") {
            mdp.start = table::read_start(&mdp, &start)?;
        }
        let mut features = Features::read(&mdp, &setting("features"))?;
        let mut square_features = given("square_features")
            .map(|field| Features::read(&mdp, &field))
            .transpose()?;
        let positions = read_positions(&mdp, &setting("positions"))?;
        show_kinds(&mut fields, &mdp, &blueprint.keys);
        let standardize = fields.toggle(STANDARDIZE, false)?;
        if standardize {
            features = features.standardized();
            square_features = square_features.as_ref().map(Features::standardized);
        }
        let reward_scale = fields.number(&REWARD_SCALE, 1.0)?;
        mdp.outcomes
            .iter_mut()
            .for_each(|outcome| outcome.reward *= reward_scale);
        if mdp.largest_reward() > limits::MAGNITUDE {
            return Err(
                setting("reward_scale").error("it takes the rewards past the limit of ±1e30")
            );
        }

        let policy = Policy::read(&mdp, &setting("policy"))?;
        check_ends(&mdp, &policy, "the target policy")?;
        let behavior = given("behavior")
            .map_or_else(|| Ok(policy.clone()), |field| Policy::read(&mdp, &field))?;
        behavior.check_covers(&policy, &mdp, &setting("behavior"))?;
        Ok(Self {
            chain: Arc::new(Chain::new(&mdp, &policy)),
            truth: Moments::new(&mdp, &policy),
            return_length: discounted_length(&mdp, &policy),
            square_features: square_features.map(Arc::new),
            controls: fields.controls,
            mdp,
            policy,
            behavior,
            features: Arc::new(features),
            standardize,
            preset,
            blueprint,
            positions,
            reward_scale,
        })
    }
}

impl Model {
    /// Reads features that a run has in place of the model's.
    pub fn read_features(&self, field: &Field) -> Result<Arc<Features>> {
        let features = Features::read(&self.mdp, field)?;
        Ok(Arc::new(if self.standardize {
            features.standardized()
        } else {
            features
        }))
    }

    /// Names the states whose exact answers doubles cannot resolve, if there are any.
    pub fn unresolved_note(&self) -> Option<String> {
        let names = |answers: &[f64]| {
            let states: Vec<usize> = self
                .mdp
                .live_states()
                .filter(|&state| answers[state].is_nan())
                .collect();
            (!states.is_empty()).then(|| self.mdp.name_states(&states))
        };
        let what = match (names(&self.truth.value), names(&self.truth.variance)) {
            (None, None) => return None,
            (Some(values), None) => format!("the exact value of {values}"),
            (None, Some(variances)) => format!("the exact variance of {variances}"),
            (Some(values), Some(variances)) if values == variances => {
                format!("the exact value of {values}, or their variance")
            }
            (Some(values), Some(variances)) => {
                format!("the exact value of {values}, or the variance of {variances}")
            }
        };
        Some(format!(
            "Double precision cannot resolve {what}: episodes are too long. No number is given, and errors against the \
             truth leave such states out."
        ))
    }
}

/// With γ = 1 the return is defined only if every episode ends.
pub fn check_ends(mdp: &Mdp, policy: &Policy, whose: &str) -> Result<()> {
    let Some(state) = endless_state(mdp, policy) else {
        return Ok(());
    };
    let name = quoted(&mdp.states[state]);
    let cause =
        format!("γ = 1 needs every episode to end, but under {whose} those from {name} never do");
    let remedy = Remedy::new("Use γ = 0.99", [Edit::set("/model/gamma", 0.99)]);
    Err(crate::input::InputError::new("model.gamma", cause).with_remedies([remedy]))
}

fn show_kinds(fields: &mut Fields, mdp: &Mdp, preset_keys: &Value) {
    for (label, kinds, absent) in [
        (POLICY, Kinds::policies(), None),
        (FEATURES, Kinds::features(mdp), None),
        (BEHAVIOR, Kinds::policies(), Some("The policy itself")),
        (SQUARE_FEATURES, Kinds::features(mdp), Some("The same")),
    ] {
        let absent = if preset_keys[label.key].is_null() {
            absent
        } else {
            Some("The preset's")
        };
        let controls = kinds
            .or_absent(absent)
            .controls(label, &fields.at(label.key));
        fields.controls.extend(controls);
    }
}

fn read_positions(mdp: &Mdp, field: &Field) -> Result<Vec<Option<[f64; 2]>>> {
    let mut positions = vec![None; mdp.states.len()];
    if !field.value.is_null() {
        for (name, point) in field.entries()? {
            let pair = point
                .numbers()?
                .try_into()
                .map_err(|_| point.error("expected two numbers, x and y"))?;
            positions[mdp.state_named(name, field)?] = Some(pair);
        }
    }
    Ok(positions)
}
