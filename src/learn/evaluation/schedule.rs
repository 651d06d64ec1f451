//! How a step size falls with time.

use crate::input::{Choice, Fields, Label, Number, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    Constant,
    /// η·c/(c + t), with t from 0.
    Harmonic(f64),
    /// η/t^σ, with t from 1.
    Power(f64),
}

const SCHEDULE: Choice<Schedule> = Choice {
    label: Label::folded("schedule", "Step over time", ""),
    options: &[
        ("constant", "Constant", Schedule::Constant),
        ("harmonic", "× c/(c + t)", Schedule::Harmonic(1000.0)),
        ("power", "× 1/t^σ", Schedule::Power(0.5)),
    ],
};
const OFFSET: Number =
    Number::new(Label::folded("offset", "Halves at step", "c"), 1e-9, 1e15).log_slider(1.0, 1e6);
const EXPONENT: Number =
    Number::new(Label::folded("exponent", "Exponent", "σ"), 0.0, 10.0).slider(0.0, 1.0);

impl Schedule {
    pub fn read(run: &mut Fields) -> Result<Self> {
        let schedule = run.choice(&SCHEDULE, Self::Constant)?;
        run.drop_with(SCHEDULE.label, &[OFFSET.label, EXPONENT.label]);
        Ok(match schedule {
            Self::Constant => Self::Constant,
            Self::Harmonic(offset) => Self::Harmonic(run.number(&OFFSET, offset)?),
            Self::Power(exponent) => Self::Power(run.number(&EXPONENT, exponent)?),
        })
    }

    /// The sum of the rates over this many steps, as an integral.
    pub fn total(self, steps: u64) -> f64 {
        let steps = steps as f64;
        match self {
            Self::Constant => steps,
            Self::Harmonic(offset) => 1.0 + offset * libm::log1p((steps - 1.0) / offset),
            Self::Power(1.0) => 1.0 + libm::log(steps),
            Self::Power(exponent) => {
                1.0 + libm::expm1((1.0 - exponent) * libm::log(steps)) / (1.0 - exponent)
            }
        }
    }

    /// What multiplies the step size once `done` updates are done.
    pub fn rate(self, done: u64) -> f64 {
        match self {
            Self::Constant => 1.0,
            Self::Harmonic(offset) => offset / (offset + done as f64),
            Self::Power(exponent) => libm::exp(-exponent * libm::log((done + 1) as f64)),
        }
    }
}
