//! The learners that TD Lab sets up by itself, for a model that comes without any. They must learn every state that
//! they are scored on.

use serde_json::{Value, json};

use super::ModelSetup;
use crate::exact::discounted_length;
use crate::input::{Edit, json_number};
use crate::learn::rules::FeatureScale;
use crate::mdp::Policy;
use crate::text::round_to;

/// Bolder than the learners' own default, since a tail average removes its noise.
const STEP: f64 = 0.1;
/// How many times a first error shrinks by e in a run. The variance is U − V², so it needs V to many digits.
const TIME_CONSTANTS: f64 = 30.0;
const LEAST_STEPS: f64 = 1e5;
/// A model that needs more is left to its user, who is told of the states that had too few visits.
const MOST_STEPS: f64 = 3e7;
/// Trials become fewer as they become longer, to keep each learner near this many samples.
const SAMPLES: f64 = 5e7;
const LEAST_TRIALS: f64 = 4.0;
const MOST_TRIALS: f64 = 100.0;

pub(crate) struct Starter {
    step: f64,
    samples_uniformly: bool,
    steps: f64,
}

impl Starter {
    /// For learning `policy` in the model.
    pub(crate) fn new(setup: &ModelSetup, policy: &Policy) -> Self {
        let task = setup.task_settings();
        let heads = [&task.features, &task.square_features];
        let largest_norm = heads[0].largest_norm().max(heads[1].largest_norm());
        // Each weight gets its share of the samples, and news has to travel the length of an episode.
        let time_constant =
            task.features.width() as f64 * discounted_length(&setup.model.mdp, policy) / STEP;
        Self {
            step: FeatureScale::new(largest_norm, STEP).step(STEP),
            // The long run may all but never visit a state. Uniform samples reach each, but can make TD diverge where
            // features overlap.
            samples_uniformly: heads.iter().all(|features| features.are_indicators()),
            steps: round_to(
                (TIME_CONSTANTS * time_constant).clamp(LEAST_STEPS, MOST_STEPS),
                1,
            ),
        }
    }

    /// Sets up a run for each pair of an algorithm and its averaging, and their length.
    pub(crate) fn edits(&self, learners: &[(&str, &str)]) -> Vec<Edit> {
        let run = |&(algorithm, average): &(&str, &str)| {
            let mut run = json!({ "algorithm": algorithm, "step": json_number(self.step), "average": average });
            if self.samples_uniformly {
                run["sampling"] = "uniform".into();
            }
            run
        };
        let trials = round_to((SAMPLES / self.steps).clamp(LEAST_TRIALS, MOST_TRIALS), 1);
        vec![
            Edit::set("/runs", learners.iter().map(run).collect::<Value>()),
            Edit::set("/steps", json_number(self.steps)),
            Edit::set("/trials", json_number(trials)),
        ]
    }
}
