#![cfg(not(target_arch = "wasm32"))]

mod actor_critic;
mod bad_input;
mod command_line;
mod defaults;
mod editor;
mod exact;
mod figures;
mod imports;
mod learners;
mod lessons;
mod links;
mod precision;
mod published;
mod risk;
mod rivals;
mod single_steps;
mod stored;
mod support;
mod theory;
