#![cfg(not(target_arch = "wasm32"))]

mod actor_critic;
mod bad_input;
mod command_line;
mod exact;
mod learners;
mod links;
mod published;
mod support;
