//! What the papers promise: their constants, assumptions and bounds, and the exact error to hold them against.

mod constants;
mod doubling;
mod fixed_noise;
mod linearized;
mod matrices;
mod mean_variance;
mod overlay;
mod policy_evaluation;
mod prediction;
mod second_moments;
mod spectrum;
mod stability;
mod theorem;

pub use constants::{Curvature, Sizes};
pub use linearized::Linearized;
pub use matrices::{C_CORRECTION, Matrices};
pub use overlay::{Kind, Overlay, curvature, is_affordable, overlays, theorem_checks};
pub use prediction::{Accuracy, Prediction};
pub use spectrum::{MOST_EIGENVALUES, eigenvalues};
pub use stability::{Stability, mean_update, stability};
pub use theorem::{Condition, Statistic, Theorem, TheoremChecks};

/// With more weights than this, nothing that costs n³ is worked out unasked.
pub const MOST_WEIGHTS: usize = 256;
