//! Ready-made models. A preset is its rows plus default values for the model's other keys.

mod chains;
mod counterexamples;
mod garnet;
mod minimax;
mod risk;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::spec::{ModelKeys, Source};
use crate::input::{Field, Fields, Place, Result};
use crate::mdp::{Row, Sampling};
use crate::parameter::{Parameter, Settings};

pub(crate) static PRESETS: &[&Preset] = &[
    &minimax::MINIMAX,
    &counterexamples::BAIRD,
    &counterexamples::THETA_2THETA,
    &chains::RANDOM_WALK,
    &chains::BOYAN,
    &garnet::GARNET,
    &risk::SAFE_RISKY,
    &risk::MACHINE,
    &risk::CLIFF,
];

pub(crate) struct Preset {
    pub key: &'static str,
    pub name: &'static str,
    /// What to watch for.
    pub about: &'static str,
    /// Which published variant it is.
    pub source: &'static str,
    /// The keys of the experiment that the page opens it with, as JSON.
    opening: &'static str,
    /// Other published forms, each with its name and its whole experiment.
    variants: &'static [(&'static str, &'static str)],
    parameters: &'static [Parameter],
    pub build: Build,
}

/// Makes a preset from its parameters and the user's γ, if they gave one. Errors name the preset's place.
type Build = fn(&mut Settings, Option<f64>, &Place) -> Result<Blueprint>;

impl PartialEq for Preset {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

#[derive(Default)]
pub(crate) struct Blueprint {
    pub rows: Vec<Row>,
    pub gamma: f64,
    /// Defaults for the model's keys.
    pub keys: ModelKeys,
    /// The first weights, which hold while the features are the preset's.
    pub initial: Option<Vec<f64>>,
    pub sampling: Option<Sampling>,
}

impl Preset {
    /// The experiment that shows this preset off.
    pub(crate) fn opening(&self) -> Value {
        let mut experiment = json!({ "model": { "preset": self.key } });
        let rest: Map<String, Value> =
            serde_json::from_str(self.opening).expect("a test opens every preset");
        for (key, value) in rest {
            experiment[key] = value;
        }
        experiment
    }

    /// That experiment and the variants', each with its name.
    pub(crate) fn openings(&self) -> Vec<(&'static str, Value)> {
        let variants = self.variants.iter().map(|&(name, text)| {
            (
                name,
                serde_json::from_str(text).expect("a test opens every variant"),
            )
        });
        [(self.name, self.opening())]
            .into_iter()
            .chain(variants)
            .collect()
    }
}

/// Reads `"baird"`, or `{"minimax": {"features": 9}}`.
pub(crate) fn read(field: &Field) -> Result<Source> {
    let keys: Vec<&str> = PRESETS.iter().map(|preset| preset.key).collect();
    let (key, parameters) = field.variant("preset", &keys)?;
    let preset = PRESETS
        .iter()
        .find(|preset| preset.key == key)
        .expect("the key was checked");
    let mut fields = Fields::new(parameters)?;
    let arguments = fields.arguments(preset.parameters)?;
    fields.finish()?;
    Ok(Source::Preset(preset, arguments))
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}

/// `position` is given each state's place in `names`.
fn placed(
    names: &[String],
    position: impl Fn(usize) -> [f64; 2],
) -> Option<IndexMap<String, [f64; 2]>> {
    Some(names.iter().cloned().zip((0..).map(position)).collect())
}

/// The point at `angle` on a circle of `radius`, clockwise from the top.
fn on_dial(angle: f64, radius: f64) -> [f64; 2] {
    [radius * libm::sin(angle), -radius * libm::cos(angle)]
}
