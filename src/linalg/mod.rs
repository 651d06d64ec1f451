//! Sparse matrices, solvers and bases. Nothing here knows of MDPs.

mod elimination;
mod gmres;
mod resolvent;
mod singular;
mod sparse;
mod transitions;
mod vector;

pub use resolvent::{Resolvent, stationary};
pub use singular::{RANK_TOLERANCE, Singular, orthonormal_columns};
pub use sparse::Sparse;
pub use transitions::Transitions;
pub use vector::{add_product, add_scaled, difference, dot, extent, norm};
