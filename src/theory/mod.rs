//! What the papers promise: their constants, assumptions and bounds, and the exact error to hold them against.

mod actor_critic;
mod checks;
mod condition;
mod constants;
mod doubling;
mod fixed_noise;
mod linearized;
mod matrices;
mod mean_variance;
mod policy_evaluation;
mod prediction;
mod second_moments;
mod spectrum;
mod stability;
mod theorem;

pub(crate) use checks::{check_theorems, curvature};
pub(crate) use condition::{Condition, Fix};
pub(crate) use constants::{Curvature, Sizes, theorem_critic, theorem_regularization};
pub(crate) use linearized::Linearized;
pub(crate) use matrices::{C_CORRECTION, MOST_FOR_MU, Matrices};
pub(crate) use prediction::{Accuracy, Prediction};
pub(crate) use spectrum::{MOST_EIGENVALUES, eigenvalues};
pub(crate) use stability::{Stability, mean_update, stability};
pub(crate) use theorem::{Constant, Paper, Statement, Statistic, Theorem, TheoremChecks};

/// With more weights than this, nothing that costs n³ is worked out unasked.
pub(crate) const MOST_WEIGHTS: usize = 256;
