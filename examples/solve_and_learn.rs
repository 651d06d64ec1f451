//! Builds a model in Rust, solves it, and learns its value and variance from samples.
//!
//! Run it with `cargo run --release --example solve_and_learn`.

use tdlab::{Average, Evaluation, Mdp, MvTd, Policy, Row};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Each row is a state, an action, the next state, its probability and the reward.
    let rows = [
        Row::new("working", "run", "working", 0.9, 1.0),
        Row::new("working", "run", "broken", 0.1, 0.0),
        Row::new("broken", "repair", "working", 1.0, -2.0),
        Row::new("broken", "wait", "broken", 1.0, 0.0),
    ];
    let mdp = Mdp::new(&rows, 0.8)?;
    let policy = Policy::new(
        &mdp,
        |_state, action| if action == "wait" { 0.0 } else { 1.0 },
    )?;

    let evaluation = Evaluation::new(mdp, policy)?.average(Average::Tail);
    let exact = evaluation.exact();
    let learned = evaluation.learn(MvTd::new(0.01)?)?.estimate();

    for (state, name) in evaluation.mdp().state_names().enumerate() {
        println!("{name}");
        println!(
            "  value     exact {:.3}, learned {:.3}",
            exact.value[state], learned.value[state]
        );
        println!(
            "  variance  exact {:.3}, learned {:.3}",
            exact.variance[state], learned.variance[state]
        );
    }
    Ok(())
}
