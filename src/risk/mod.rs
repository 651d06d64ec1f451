//! The trade between the return's mean and its variance, worked out from the model.

mod frontier;
mod returns;

pub use frontier::{Frontier, FrontierPoint};
pub use returns::{Histogram, Returns, Whose, sample_returns};
