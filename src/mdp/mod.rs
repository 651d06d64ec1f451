//! Finite Markov decision processes, with their policies and features. Nothing here solves one.

mod error;
mod features;
mod policy;
mod process;
mod row;
mod sampling;
mod table;

pub use error::{BadSum, ModelError};
pub use features::Features;
pub use policy::{Policy, normalize};
pub use process::{Choice, Mdp, Outcome};
pub use row::{Row, check_numbers};
pub use sampling::Sampling;
pub use table::states_in_order;
