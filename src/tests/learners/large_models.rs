//! The engine has no limit of its own on states or features. Its inputs are built directly here, past the limits
//! that experiments are held to.

use std::sync::Arc;

use crate::learn::BLOCK;
use crate::learn::engine::{Inputs, Sample, compile};
use crate::learn::rules::mv_td::MvTd;
use crate::linalg::Sparse;
use crate::mdp::{Features, Outcome};
use crate::random;
use serde_json::json;

use crate::tests::support::*;

const GAMMA: f64 = 0.9;
const STEP: f64 = 0.1;

/// Each state leads to the next, with a reward of 1.
struct Ring {
    features: Arc<Features>,
    samples: Arc<[Sample]>,
}

impl Ring {
    /// Each state has `per_row` neighbouring features. With one they are indicators.
    fn new(states: usize, width: usize, per_row: usize) -> Self {
        let kind = if per_row == 1 {
            json!("tabular")
        } else {
            json!({ "random": 2 })
        };
        let small = setup(&json!({ "preset": "safe-risky", "features": kind }));
        let mut features = Features::clone(&small.features);
        let row =
            |state: usize| (0..per_row).map(move |k| ((state + k) % width, 1.0 / (1 + k) as f64));
        features.table = Sparse::from_rows(width, (0..states).map(row));
        let sample = |state: usize| {
            let outcome = Outcome {
                state,
                choice: state,
                next: (state + 1) % states,
                probability: 1.0,
                reward: 1.0,
                goes_on: true,
            };
            Sample::new(&outcome, GAMMA, 1.0)
        };
        Self {
            features: Arc::new(features),
            samples: (0..states).map(sample).collect(),
        }
    }
}

impl Inputs for Ring {
    fn features(&self) -> &Arc<Features> {
        &self.features
    }

    fn square_features(&self) -> &Arc<Features> {
        &self.features
    }

    fn samples(&self) -> &Arc<[Sample]> {
        &self.samples
    }
}

/// The value's weights after TD has visited these states, and the sum of its iterates.
fn td(features: &Sparse, visited: &[u32]) -> (Vec<f64>, Vec<f64>) {
    let mut weights = vec![0.0; features.width()];
    let mut total = weights.clone();
    for (step, &state) in visited.iter().enumerate() {
        let state = state as usize;
        let next = (state + 1) % features.height();
        let delta =
            1.0 + GAMMA * features.dot_row(next, &weights) - features.dot_row(state, &weights);
        features.add_row(state, STEP * delta, &mut weights);
        let iterates_left = (visited.len() - step) as f64;
        features.add_row(state, iterates_left * STEP * delta, &mut total);
    }
    (weights, total)
}

fn assert_learns_like_td(ring: &Ring) {
    let table = &ring.features.table;
    let mut draws = random::stream(1, 0);
    // The last states have the highest slots, and lead round to the lowest.
    let mut late_state = || (table.height() - 1 - random::below(&mut draws, 40)) as u32;
    let blocks = [(); 2].map(|()| [(); BLOCK].map(|()| late_state()));
    let mut estimator =
        compile(MvTd::new(STEP).unwrap(), ring).start(&[draws.clone(), draws], true);
    estimator.restart(0, &[]);
    estimator.restart(1, &[]);
    estimator.learn(&blocks, BLOCK, None);
    estimator.flush();
    for (lane, block) in blocks.iter().enumerate() {
        let (weights, total) = td(table, block);
        assert_close(&estimator.weights(lane)[..table.width()], &weights, 1e-9);
        assert_close(&estimator.total(lane)[..table.width()], &total, 1e-9);
    }
}

#[test]
fn every_representation_holds_more_states_than_16_bits_can_count() {
    let states = 70_000;
    for per_row in [1, 2, 3] {
        assert_learns_like_td(&Ring::new(states, states, per_row));
    }
    assert_learns_like_td(&Ring::new(states, 7, 5));
}

#[test]
fn nothing_changes_where_slots_outgrow_16_bits() {
    for states in 2044..2049 {
        assert_learns_like_td(&Ring::new(states, states, 1));
        assert_learns_like_td(&Ring::new(states, states, 2));
    }
}
