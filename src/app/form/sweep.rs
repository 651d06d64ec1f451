//! The controls of a sweep.

use serde_json::json;

use super::{Control, Pick};
use crate::experiment::spec::sweep::PARAMETER;
use crate::input::{Edit, Place};
use crate::parameter::Label;
use crate::run::{AxisSettings, Direction, Plan};

/// How many settings trace the frontier.
const RISK_POINTS: usize = 9;

/// What the axis sweeps, and then its range.
pub(crate) fn axis_controls(axis: &AxisSettings) -> Vec<Control> {
    let place = axis.direction.place();
    let (name, nothing) = match axis.direction {
        Direction::X => ("Sweep", "Nothing"),
        Direction::Y => ("And", "Nothing else"),
    };
    let mut options = vec![Pick::new(nothing, [axis.direction.removal()])];
    for (key, name) in &axis.offered {
        options.push(Pick::setting(name, &place, json!({ "parameter": key })));
    }
    let selected = axis.selected.map_or(0, |position| position + 1);
    let mut controls = vec![Control::pick(
        Label { name, ..PARAMETER },
        &place.key(PARAMETER.key),
        options,
        selected,
    )];
    controls.extend(Control::all_plain(&axis.range, &place));
    controls
}

/// Sweeps the actor's risk aversion or its limit. `None` where that is under way, or there is no actor.
pub(crate) fn sweep_risk(plan: &Plan) -> Option<Edit> {
    let (parameter, _) = plan.runs[plan.view.run]
        .learner
        .recipe()?
        .objective
        .argument();
    let key = parameter.label.key;
    let is_swept = plan
        .sweep
        .as_ref()
        .is_some_and(|sweep| sweep.axes[0].key == key);
    (!is_swept).then(|| {
        Place::top("sweep").set(json!({ "x": { "parameter": key, "points": RISK_POINTS } }))
    })
}
