use crate::limits;
use crate::mdp::ModelError;
use crate::text::{count, plural, short};

/// Why a learner cannot be set up for a model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each variant's message says what it and its fields mean"
)]
pub enum LearnError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("a trace remembers the path, so it needs \"trajectory\"")]
    TraceNeedsTrajectory,
    #[error("{} shared features with a trace, but the limit is {}", count(*.0 as u64), limits::OTHER_FEATURES)]
    TooManyTracedFeatures(usize),
    #[error(
        "each step rolls out up to {} samples, which passes the limit of {} a trial; lower the steps or γ",
        short(*.0),
        count(limits::SAMPLES)
    )]
    RolloutsTooLong(f64),
    #[error("expected updates need a learner that looks at one sample at a time")]
    NoExpectedUpdate,
    #[error("{}, but the features need {}", plural(*given, "weight"), needed_weights(*of_value, *of_both))]
    WrongWeights {
        given: usize,
        of_value: usize,
        of_both: usize,
    },
    #[error("the actor-critic needs a choice to make, but no state has more than one action")]
    NoChoice,
    #[error("it takes at least one trial and one step")]
    NothingToRun,
}

fn needed_weights(of_value: usize, of_both: usize) -> String {
    if of_both == of_value {
        of_value.to_string()
    } else {
        format!("{of_value} ({of_both} with the second moment's)")
    }
}
