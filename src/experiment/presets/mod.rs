//! Ready-made models. A preset is its rows plus default values for the model's other keys.

mod chains;
mod counterexamples;
mod garnet;
mod minimax;
mod risk;

use serde_json::{Map, Value, json};

use crate::input::{Field, Fields, Result};
use crate::learn::Sampling;
use crate::mdp::{Row, json_number};

pub static PRESETS: [&Preset; 9] = [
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

pub struct Preset {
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
    /// Reads the preset's parameters. The second argument is the user's γ, if they gave one.
    build: fn(&mut Fields, Option<f64>) -> Result<Blueprint>,
}

#[derive(Default)]
pub struct Blueprint {
    pub rows: Vec<Row>,
    pub gamma: f64,
    /// Defaults for the model's keys.
    pub keys: Value,
    /// The first weights, which hold while the features are the preset's.
    pub initial: Option<Vec<f64>>,
    pub sampling: Option<Sampling>,
}

impl Preset {
    /// The experiment that shows this preset off.
    pub fn opening(&self) -> Value {
        let mut experiment = json!({ "model": { "preset": self.key } });
        let rest: Map<String, Value> =
            serde_json::from_str(self.opening).expect("a test opens every preset");
        rest.into_iter()
            .for_each(|(key, value)| experiment[key] = value);
        experiment
    }

    /// That experiment and the variants', each with its name.
    pub fn openings(&self) -> Vec<(&'static str, Value)> {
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

/// Builds the preset that `field` names, and adds the controls of its parameters to the `model`'s.
pub fn read(field: &Field, model: &mut Fields) -> Result<(&'static Preset, Blueprint)> {
    let (key, parameters) = field.variant("preset", &PRESETS.map(|preset| preset.key))?;
    let preset = PRESETS
        .into_iter()
        .find(|preset| preset.key == key)
        .expect("the key was checked");
    let gamma = model
        .get("gamma")
        .map(|gamma| gamma.number(&crate::mdp::GAMMA))
        .transpose()?;
    let mut parameters = Fields::new(parameters)?;
    let blueprint = (preset.build)(&mut parameters, gamma)?;
    model.controls.extend(parameters.finish()?);
    Ok((preset, blueprint))
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}

/// A list of numbers for each state.
fn by_state(names: &[String], numbers: impl Fn(usize) -> Vec<f64>) -> Value {
    let entry = |(index, name): (usize, &String)| {
        (
            name.clone(),
            numbers(index).into_iter().map(json_number).collect(),
        )
    };
    Value::Object(names.iter().enumerate().map(entry).collect())
}

fn indicator(position: usize, width: usize) -> Vec<f64> {
    (0..width)
        .map(|column| f64::from(column == position))
        .collect()
}

/// Position `index` of `count` along rows that turn back at each end, so that a long chain fills a panel.
fn winding(index: usize, count: usize) -> Vec<f64> {
    let columns = if count <= 4 {
        count
    } else {
        (count as f64 * 1.4).sqrt().ceil() as usize
    };
    let (row, along) = (index / columns, index % columns);
    vec![
        if row % 2 == 0 {
            along
        } else {
            columns - 1 - along
        } as f64,
        row as f64,
    ]
}
