//! TD Lab: learning the value and the risk of a policy in a finite MDP, beside the exact answer.
//!
//! Data flows one way. A link or a file becomes a [`Document`](experiment::Document), which is checked once into a
//! [`Plan`](experiment::Plan). [`TrialPartition`](experiment::Shard)s run its trials, a [`Collector`](experiment::Collector)
//! sums them up, and [`draw`] turns that into figures.

pub mod app;
pub mod exact;
pub mod experiment;
pub mod import;
pub mod input;
pub mod learn;
pub mod linalg;
pub mod mdp;
mod order;
pub mod plot;
pub mod random;
pub mod risk;
pub mod run;
mod simd;
pub mod text;
pub mod theory;
#[cfg(target_arch = "wasm32")]
mod web;
