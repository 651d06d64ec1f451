//! The parts of the `tdlab` program. They belong to `main.rs`, not to the library.

pub mod outputs;
pub mod runner;
pub mod source;

/// In place of a file's name, this means standard input or standard output.
const STANDARD_STREAM: &str = "-";
