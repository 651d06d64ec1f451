//! The moment on show. Trials run flat out whatever the speed, and this moves over what they have computed.

use crate::experiment::Speed;

#[derive(Clone, Copy, Debug, Default)]
pub struct Playhead {
    /// In steps, with a fraction so that slow speeds add up. `None` follows the run.
    position: Option<f64>,
    /// Whether the step there is written out.
    pub walking: bool,
}

impl Playhead {
    pub fn step(&self) -> Option<u64> {
        self.position.map(|position| position as u64)
    }

    pub fn walked_step(&self) -> Option<u64> {
        self.step().filter(|&step| self.walking && step > 0)
    }

    pub fn seek(&mut self, step: Option<u64>) {
        self.position = step.map(|step| step as f64);
    }

    /// Goes on from the `shown` step, or from the beginning if that is the `last`.
    pub fn step_by(&mut self, steps: u64, shown: u64, last: u64) {
        self.seek(Some((shown % last + steps).min(last)));
        self.walking = true;
    }

    /// Lets time pass, but not beyond the step that is `computed`.
    pub fn play(&mut self, seconds: f64, speed: Speed, computed: u64) {
        self.walking = matches!(speed, Speed::Steps(_));
        self.position = self.position.and_then(|position| {
            let moved = match speed {
                Speed::Steps(rate) => position + rate * seconds,
                Speed::Decades(rate) => position.max(1.0) * libm::pow(10.0, rate * seconds),
                Speed::FlatOut => return None,
            };
            Some(moved.min(position.max(computed as f64)))
        });
    }
}
