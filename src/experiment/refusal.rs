//! Turns the errors of the maths into refusals that name a place in the experiment, with any remedy.

use super::spec::model::GAMMA;
use super::spec::run::{EXPECTED, INITIAL};
use crate::input::{InputError, Place, Remedy};
use crate::learn::LearnError;
use crate::learn::evaluation::SAMPLING;
use crate::learn::rules::TRACE;
use crate::mdp::ModelError;

/// `owner` is the model or the run at fault.
pub(crate) fn refuse_model(error: &ModelError, owner: &Place) -> InputError {
    match error {
        ModelError::EndlessEpisodes { .. } => {
            let gamma = Place::top("model").key(GAMMA.label.key);
            gamma
                .error(error)
                .with_remedies([Remedy::new("Use γ = 0.99", [gamma.set(0.99)])])
        }
        ModelError::SeveralClosedClasses(_) => {
            let sampling = owner.key(SAMPLING.label.key);
            sampling
                .error(error)
                .with_remedies([Remedy::new("Sample independently", [sampling.set("iid")])])
        }
        ModelError::NotCovered { .. } => owner.key("behavior").error(error),
        _ => owner.error(error),
    }
}

pub(crate) fn refuse_learner(error: &LearnError, run: &Place) -> InputError {
    match error {
        LearnError::Model(error) => refuse_model(error, run),
        LearnError::TraceNeedsTrajectory => {
            let sampling = run.key(SAMPLING.label.key);
            sampling.error(error).with_remedies([Remedy::new(
                "Follow one trajectory",
                [sampling.set("trajectory")],
            )])
        }
        LearnError::WrongWeights { .. } => {
            let initial = run.key(INITIAL.key);
            initial
                .error(error)
                .with_remedies([Remedy::new("Use the default weights", [initial.remove()])])
        }
        LearnError::TooManyTracedFeatures(_) => run.key(TRACE.label.key).error(error),
        LearnError::NoExpectedUpdate => run.key(EXPECTED.key).error(error),
        LearnError::RolloutsTooLong(_) | LearnError::NoChoice | LearnError::NothingToRun => {
            run.error(error)
        }
    }
}
