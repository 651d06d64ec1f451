//! The edits that carry out a theorem's [`Fix`].

use serde_json::{Value, json};

use super::Plan;
use crate::experiment::spec::model::REWARD_SCALE;
use crate::experiment::spec::{ModelSpec, PolicySpec};
use crate::input::{Place, Remedy, json_number};
use crate::learn::actor_critic::LAMBDA;
use crate::text::{round_to, short};
use crate::theory::Fix;

const SCALE_DIGITS: usize = 4;

pub(crate) fn remedy(fix: Fix, plan: &Plan, run: usize) -> Remedy {
    let place = Place::run(run);
    let set =
        |label: &str, key: &str, value: Value| Remedy::new(label, [place.key(key).set(value)]);
    match fix {
        Fix::SampleIndependently => set("Sample independently", "sampling", "iid".into()),
        Fix::SampleOnPolicy => set(
            "Sample on-policy",
            "behavior",
            PolicySpec::table_of(&plan.model.policy, &plan.model.mdp).to_json(),
        ),
        Fix::UsePlainUpdates => Remedy::new(
            "Use plain updates",
            ["expected", "schedule", "offset", "exponent"].map(|key| place.key(key).remove()),
        ),
        Fix::ScaleRewards(factor) => scale_rewards(&plan.experiment.model, factor),
        Fix::UseTheoremStep => set("Use the theorem's step", "step", "theory".into()),
        Fix::UseStep(step) => set("Use the theorem's step", "step", step.into()),
        Fix::UseLastIterate => set("Use the last iterate", "average", Value::Null),
        Fix::AverageTail => set("Average the tail", "average", "tail".into()),
        Fix::Regularize => regularize(&place),
        Fix::StopRegularizing => set("Stop regularising", "regularization", Value::Null),
        Fix::UseTheoremRadius => set("Use the theorem's radius", "radius", "theory".into()),
        Fix::StopProjecting => set("Stop projecting", "radius", Value::Null),
        Fix::UseAlgorithm2 => {
            let lambda = plan.experiment.runs[run]
                .arguments
                .number(&LAMBDA)
                .unwrap_or(0.0);
            let published = json!({ "algorithm": "actor-critic", "recipe": "paper", "lambda": json_number(lambda) });
            Remedy::new("Use Algorithm 2", [place.set(published)])
        }
    }
}

pub(super) fn scale_rewards(model: &ModelSpec, factor: f64) -> Remedy {
    let scale = round_to(factor * model.reward_scale, SCALE_DIGITS);
    Remedy::new(
        format!("Scale rewards by {}", short(factor)),
        [Place::top("model").key(REWARD_SCALE.label.key).set(scale)],
    )
}

pub(super) fn regularize(run: &Place) -> Remedy {
    Remedy::new("Regularise", [run.key("regularization").set("theory")])
}
