//! The list of presets, and a preset's words.

use serde_json::Value;

use super::{Control, Pick};
use crate::experiment::presets::{PRESETS, Preset};
use crate::input::{Edit, Place};
use crate::parameter::Label;
use crate::run::Plan;
use crate::text::plural;

pub(crate) const OWN_MODEL: &str = "Your model";
const PRESET: Label = Label::new("preset", "Preset", "");

pub(crate) fn control(plan: &Plan) -> Control {
    // What an author has hidden stays hidden on another model.
    let kept = ["concealed", "hide"].map(|key| {
        Place::top("view")
            .key(key)
            .set(plan.document.tree["view"][key].clone())
    });
    let openings = PRESETS.iter().flat_map(|preset| preset.openings());
    let options = openings.map(|(name, opening)| {
        Pick::new(
            name,
            [Edit::set("", opening)].into_iter().chain(kept.clone()),
        )
    });
    let name = plan
        .experiment
        .model
        .preset()
        .map_or(OWN_MODEL, |preset| variant_name(preset, plan));
    Control::pick_by_name(
        PRESET,
        &Place::top("model").key(PRESET.key),
        options.collect(),
        name,
    )
}

/// The name of the preset's last variant whose keys the model has, or else its own.
fn variant_name(preset: &Preset, plan: &Plan) -> &'static str {
    let model = &plan.document.tree["model"];
    let matches = |opening: &Value| {
        opening["model"]
            .as_object()
            .into_iter()
            .flatten()
            .all(|(key, value)| model[key] == *value)
    };
    let variant = preset
        .openings()
        .into_iter()
        .rfind(|(_, opening)| matches(opening));
    variant.map_or(preset.name, |(name, _)| name)
}

/// What to watch for, or else the model's size. A preset's words hold only for the learners that it opens with.
pub(crate) fn about(plan: &Plan) -> String {
    let has_same_learners = |preset: &&Preset| {
        let opening = preset.opening();
        let keys = opening["runs"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|run| run["algorithm"].as_str());
        keys.eq(plan.runs.iter().map(|run| run.algorithm.key))
    };
    if let Some(preset) = plan.experiment.model.preset().filter(has_same_learners) {
        return preset.about.into();
    }
    let mdp = &plan.model.mdp;
    format!(
        "{}, {}.",
        plural(mdp.states.len(), "state"),
        plural(mdp.outcomes.len(), "transition")
    )
}
