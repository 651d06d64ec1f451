//! Sparse matrices, solvers and bases. Nothing here knows of MDPs.

mod elimination;
mod gmres;
mod resolvent;
mod singular;
mod sparse;
mod transitions;
mod vector;

pub(crate) use resolvent::{Resolvent, stationary};
pub(crate) use singular::{RANK_TOLERANCE, Singular, orthonormal_columns};
pub(crate) use sparse::Sparse;
pub(crate) use transitions::Transitions;
pub(crate) use vector::{add_product, add_scaled, difference, dot, extent, norm};
