//! The trade between the return's mean and its variance, worked out from the model.

mod frontier;
mod returns;

pub(crate) use frontier::{Frontier, FrontierPoint};
#[cfg(test)]
pub(crate) use returns::sample_returns;
pub(crate) use returns::{Histogram, Returns, USUAL_TAIL, WIDEST_TAIL, Whose};
