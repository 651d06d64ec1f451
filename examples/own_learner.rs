//! Adds a learner from outside the crate, and holds it against TD on the same samples.
//!
//! Run it with `cargo run --release --example own_learner`.

use tdlab::{Curve, Evaluation, Learned, Mdp, Policy, Row, Rule, Sample, SecondHead, Td, Weights};

/// Baird's residual gradient, which descends the squared TD error: θ ← θ + η ρ δ (φ − g φ′).
#[derive(Clone, Copy)]
struct ResidualGradient {
    step: f64,
}

impl Rule for ResidualGradient {
    const SECOND_HEAD: SecondHead = SecondHead::None;
    const IS_AFFINE: bool = true;

    #[inline(always)]
    fn update(&self, weights: &mut impl Weights, sample: &Sample) {
        let ([value, _], [next_value, _]) = weights.read(sample);
        let delta = sample.reward + sample.discount * next_value - value;
        let amount = self.step * sample.rho * delta;
        weights.add(sample.here, [amount, 0.0]);
        weights.add(sample.next, [-sample.discount * amount, 0.0]);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rows = [
        Row::new("fork", "go", "good", 0.5, 0.0),
        Row::new("fork", "go", "bad", 0.5, 0.0),
        Row::new("good", "go", "end", 1.0, 1.0),
        Row::new("bad", "go", "end", 1.0, 0.0),
    ];
    let mdp = Mdp::new(&rows, 1.0)?;
    let policy = Policy::uniform(&mdp);
    let evaluation = Evaluation::new(mdp, policy)?;

    // At a fork the residual gradient is biased: it draws the two branches' values together.
    report("TD", &evaluation.learn(Td::new(0.01)?)?);
    report(
        "Residual gradient",
        &evaluation.learn(ResidualGradient { step: 0.01 })?,
    );
    Ok(())
}

fn report(name: &str, learned: &Learned) {
    println!("{name}: values {:.3?}", learned.estimate().value);
    if let Some([.., last]) = learned.prediction(Curve::ValueError).as_deref() {
        println!("  its error over all possible trials ends at {last:.3}");
    }
}
