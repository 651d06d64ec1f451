//! Rules that are written carelessly, or that claim too much, still get right results or none.

use std::sync::{Arc, OnceLock};

use crate::learn::engine::{
    FeatureRow, Method, Rule, Sample, SecondHead, Stepper, Weights, compile,
};
use crate::learn::evaluation::{EvaluationTask, Evaluator};
use crate::learn::{BLOCK, Cursor};
use crate::random;
use crate::theory::{Accuracy, Prediction, Stability, mean_update, stability};
use serde_json::{Value, json};

use super::off_policy_models;
use crate::tests::support::*;

const STEP: f64 = 0.05;

fn td_error(weights: &impl Weights, sample: &Sample) -> f64 {
    let ([v, _], [v_next, _]) = weights.read(sample);
    sample.reward + sample.discount * v_next - v
}

/// TD with its error passed through a function, and with a shrinkage that is a function of the error too.
#[derive(Clone, Copy)]
struct Shaped<const CLAIMS_AFFINITY: bool> {
    error: fn(f64, &Sample) -> f64,
    fraction: fn(f64) -> f64,
    radius: Option<f64>,
}

impl<const CLAIMS_AFFINITY: bool> Shaped<CLAIMS_AFFINITY> {
    const TD: Self = Self {
        error: |delta, _| delta,
        fraction: |_| 0.0,
        radius: None,
    };
}

impl<const CLAIMS_AFFINITY: bool> Rule for Shaped<CLAIMS_AFFINITY> {
    const SECOND_HEAD: SecondHead = SecondHead::None;
    const IS_AFFINE: bool = CLAIMS_AFFINITY;

    fn update(&self, weights: &mut impl Weights, sample: &Sample) {
        let delta = td_error(weights, sample);
        weights.shrink([(self.fraction)(delta), 0.0]);
        weights.add(sample.here, [STEP * (self.error)(delta, sample), 0.0]);
    }

    fn radius(&self) -> Option<f64> {
        self.radius
    }
}

/// TD with a shrinkage of 0.02, written in every way that the order of calls could matter.
#[derive(Clone, Copy)]
struct Disorderly;

impl Rule for Disorderly {
    const SECOND_HEAD: SecondHead = SecondHead::None;

    fn update(&self, weights: &mut impl Weights, sample: &Sample) {
        static FIRST_ROW: OnceLock<FeatureRow> = OnceLock::new();
        let kept_row = *FIRST_ROW.get_or_init(|| sample.here);
        let backwards = Sample {
            here: sample.next,
            next: sample.here,
            ..*sample
        };
        // It writes to a second head that it does not have, and then reads from that.
        weights.add(kept_row, [STEP * sample.reward, 7.0]);
        weights.shrink([0.01, 0.9]);
        let ([v_next, u_next], [v, u]) = weights.read(&backwards);
        let rest = sample.discount * (v_next + u_next) - (v + u);
        weights.add(backwards.next, [STEP * rest, 7.0]);
        weights.shrink([0.01, 0.0]);
    }
}

fn td_evaluator(model: &Value) -> Evaluator {
    let plan = plan(&json!({ "model": model, "runs": [{ "algorithm": "td", "step": STEP }] }));
    let evaluator = evaluator(&plan, 0);
    drop(plan);
    Arc::into_inner(evaluator).unwrap()
}

/// Each of three trials' last weights and total, end to end.
fn learn(method: Arc<dyn Method>, task: &EvaluationTask, rates: Option<&[f64; BLOCK]>) -> Vec<f64> {
    let streams = [0, 1, 2].map(|trial| random::stream(1, trial));
    let mut estimator = method.start(&streams, true);
    for lane in 0..streams.len() {
        estimator.restart(lane, &[1.0, -1.0]);
    }
    let mut cursors = streams.map(Cursor::new);
    let mut blocks = [[0; BLOCK]; 3];
    for count in [BLOCK, 1, 100] {
        task.sampler.fill(&mut cursors, &mut blocks, count);
        estimator.learn(&blocks, count, rates);
    }
    estimator.flush();
    (0..blocks.len())
        .flat_map(|lane| [estimator.weights(lane), estimator.total(lane)].concat())
        .collect()
}

/// `rule` learns as `reference` does in the plain stepper, whichever way it is run.
#[track_caller]
fn assert_learns_like(rule: impl Rule, reference: impl Rule) {
    let decaying = std::array::from_fn(|step| 100.0 / (100 + step) as f64);
    for model in off_policy_models(3, 5) {
        let task = td_evaluator(&model).task;
        for rates in [None, Some(&decaying)] {
            let plainly =
                |stepper: Stepper| learn(Arc::new(stepper).into_method(None), &task, rates);
            let expected = plainly(Stepper::new(reference, &task));
            assert_close(&plainly(Stepper::new(rule, &task)), &expected, 1e-9);
            assert_close(&learn(compile(rule, &task), &task, rates), &expected, 1e-9);
        }
    }
}

#[test]
fn an_undeclared_shrink_is_never_ignored() {
    let fractions: [fn(f64) -> f64; 4] = [|_| 0.02, |_| 0.7, |_| 1.0, |_| -0.001];
    for fraction in fractions {
        let rule = Shaped::<false> {
            fraction,
            ..Shaped::TD
        };
        assert_learns_like(rule, rule);
    }
}

/// This rule shrinks by more once its weights have grown, which trying it at zero weights does not reveal.
#[test]
fn a_shrink_that_takes_the_kernel_by_surprise_is_still_made() {
    #[derive(Clone, Copy)]
    struct Surprising {
        usual: f64,
        radius: Option<f64>,
    }

    impl Rule for Surprising {
        const SECOND_HEAD: SecondHead = SecondHead::Helper;

        fn update(&self, weights: &mut impl Weights, sample: &Sample) {
            let ([v, _], _) = weights.read(sample);
            let delta = td_error(weights, sample);
            let fraction = if v.abs() > 0.2 { 0.8 } else { self.usual };
            weights.shrink([fraction, fraction / 2.0]);
            weights.add(sample.here, [STEP * delta, STEP * v]);
        }

        fn radius(&self) -> Option<f64> {
            self.radius
        }
    }

    for (usual, radius) in [(0.0, None), (0.001, None), (0.0, Some(0.3))] {
        let rule = Surprising { usual, radius };
        assert_learns_like(rule, rule);
    }
}

#[test]
fn the_order_of_a_rules_calls_does_not_matter() {
    let orderly = Shaped::<false> {
        fraction: |_| 0.02,
        ..Shaped::TD
    };
    assert_learns_like(Disorderly, orderly);
}

#[test]
#[should_panic(expected = "radius cannot be negative")]
fn a_negative_radius_is_refused() {
    evaluator_of(Shaped::<false> {
        radius: Some(-1.0),
        ..Shaped::TD
    });
}

fn evaluator_of(rule: impl Rule) -> Evaluator {
    let mut evaluator = td_evaluator(&random_model(3, 5));
    evaluator.description.method = compile(rule, &evaluator.task);
    evaluator
}

#[track_caller]
fn assert_has_no_theory(evaluator: &Evaluator, reason: &str) {
    assert_eq!(Prediction::new(evaluator).err().as_deref(), Some(reason));
    assert_eq!(mean_update(evaluator), None);
    assert_eq!(stability(evaluator), Stability::NotAffine);
}

#[test]
fn an_affine_rule_gets_theory_only_if_it_says_so() {
    let declared = evaluator_of(Shaped::<true>::TD);
    assert_eq!(
        Prediction::new(&declared).unwrap().accuracy,
        Accuracy::Exact
    );
    assert!(mean_update(&declared).is_some());
    assert_eq!(stability(&declared), Stability::Stable);

    assert_has_no_theory(
        &evaluator_of(Shaped::<false>::TD),
        "the rule is not declared affine in the weights",
    );
}

#[test]
fn a_false_claim_of_affinity_is_found_out() {
    let errors: [fn(f64, &Sample) -> f64; 7] = [
        |delta, _| delta.clamp(-1.0, 1.0),
        |delta, _| delta.clamp(-1e100, 1e100),
        |delta, _| delta.signum(),
        |delta, _| delta.powi(3),
        |delta, _| delta + 1e-3 * delta.sin(),
        |delta, _| delta.max(0.9 * delta),
        |delta, sample| {
            if sample.discount == 0.0 {
                delta.abs()
            } else {
                delta
            }
        },
    ];
    let bent_errors = errors.map(|error| Shaped::<true> {
        error,
        ..Shaped::TD
    });
    let varying_shrink = Shaped {
        fraction: |delta| 0.01 * delta,
        ..Shaped::TD
    };
    for rule in bent_errors.into_iter().chain([varying_shrink]) {
        assert_has_no_theory(
            &evaluator_of(rule),
            "the rule is declared affine in the weights, but fails a numerical test of that",
        );
    }
}

#[test]
fn the_built_in_rules_pass_for_affine_at_any_scale() {
    for reward_scale in [1e-12, 1.0, 1e6] {
        for step in [1e-100, 0.1, 1e100] {
            let runs = json!([
                { "algorithm": "td", "step": step },
                { "algorithm": "mv-td", "step": step, "regularization": 0.1 },
                { "algorithm": "tdc", "alpha": step, "beta": step },
                { "algorithm": "gtd2", "alpha": step, "beta": step },
                { "algorithm": "tdrc", "alpha": step, "beta": step },
            ]);
            let keys =
                json!({ "reward_scale": reward_scale, "behavior": { "epsilon_greedy": 1e-6 } });
            let plan = plan(&json!({ "model": merged(&random_model(3, 5), &keys), "runs": runs }));
            for run in 0..plan.runs.len() {
                let evaluator = evaluator(&plan, run);
                let stepper = evaluator.description.method.stepper().unwrap();
                assert!(stepper.is_affine(), "{} at {reward_scale}", runs[run]);
            }
        }
    }
}
