//! What users stored in format version 1 opens whole, and gives the results that it gave then.
//!
//! The pins in `tests/stored` record what version 0.1.0 gave. If one fails, mend the program and
//! not the pin.

use crate::experiment::Document;
use crate::experiment::lessons::LESSONS;
use serde_json::{Map, Value, json};

use crate::tests::support::*;

const TOLERANCE: f64 = 1e-9;

fn read_json(path: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn pins(name: &str) -> Map<String, Value> {
    serde_json::from_value(read_json(&format!("tests/stored/{name}.json"))).unwrap()
}

fn as_json(document: &Document) -> Value {
    serde_json::from_str(&document.to_json()).unwrap()
}

/// The whole experiment that a link opens.
fn experiment_of(link: &str) -> Value {
    as_json(&Document::read(link).unwrap())
}

/// What `tdlab run` prints for a link.
fn results_of(link: &str) -> Value {
    let results = crate::run_experiment(link).unwrap_or_else(|error| panic!("{link}: {error}"));
    serde_json::from_str(&results.to_json()).unwrap()
}

/// The list of what `part` takes from each of the `runs`.
fn of_each_run(owner: &Value, part: impl Fn(&Value) -> Value) -> Value {
    owner["runs"].as_array().unwrap().iter().map(part).collect()
}

/// Asserts that `found` has all that is pinned, with numbers within the tolerance. Its objects may
/// have gained keys.
fn assert_matches_pin(found: &Value, pinned: &Value, place: &str) {
    match (found, pinned) {
        (Value::Object(_), Value::Object(entries)) => {
            for (key, pinned) in entries {
                assert_matches_pin(&found[key], pinned, &format!("{place}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(pinned)) => {
            assert_eq!(found.len(), pinned.len(), "the length of {place}");
            for (index, (found, pinned)) in found.iter().zip(pinned).enumerate() {
                assert_matches_pin(found, pinned, &format!("{place}[{index}]"));
            }
        }
        (Value::Number(found), Value::Number(pinned)) => {
            let found = found.as_f64().unwrap();
            let pinned = pinned.as_f64().unwrap();
            let is_close = (found - pinned).abs() <= TOLERANCE * pinned.abs().max(1.0);
            assert!(is_close, "{place} is {found}, not {pinned}");
        }
        _ => assert_eq!(found, pinned, "{place}"),
    }
}

/// LSTD's first default regularisation gave wrong variances. Asked for by name, it still gives the
/// pinned weights.
fn with_first_lstd_default(mut experiment: Value) -> Value {
    for run in experiment["runs"].as_array_mut().unwrap() {
        if run["algorithm"] == "lstd" {
            run["regularization"] = 0.1.into();
        }
    }
    experiment
}

#[test]
fn links_give_their_pinned_weights() {
    let pins = pins("links");
    assert_eq!(pins.len(), 14);
    for (link, pinned) in &pins {
        let experiment = with_first_lstd_default(experiment_of(link));
        let pinned = numbers(pinned);
        let mut rest = pinned.as_slice();
        for (keys, results) in experiment["runs"]
            .as_array()
            .unwrap()
            .iter()
            .zip(run(&experiment).as_array().unwrap())
        {
            let weights = numbers(&results["weights"]);
            let own = rest.split_off(..weights.len()).unwrap();
            // The tuned recipe is the one learner that may change between releases.
            let is_tuned = keys["algorithm"] == "actor-critic" && keys["recipe"] != "paper";
            if !is_tuned {
                assert_close(&weights, own, TOLERANCE);
            }
        }
        assert!(rest.is_empty(), "{link}");
    }
}

/// A sweep's axes, and for each run its divergences and the means of its curves in each cell.
fn sweep_summary(sweep: &Value) -> Value {
    if sweep.is_null() {
        return Value::Null;
    }
    let run_summary = |run: &Value| {
        let mut curves = Map::new();
        for (key, curve) in run["curves"].as_object().unwrap() {
            let means = json!({ "final": curve["final"]["mean"], "area": curve["area"]["mean"] });
            curves.insert(key.clone(), means);
        }
        json!({ "diverged": run["diverged"], "curves": curves })
    };
    json!({
        "x": sweep["x"]["values"],
        "y": sweep["y"]["values"],
        "runs": of_each_run(sweep, run_summary),
    })
}

#[test]
fn readable_links_give_their_pinned_labels_weights_and_sweeps() {
    let pins = pins("readable-links");
    assert_eq!(pins.len(), 17);
    for (link, pinned) in &pins {
        let results = results_of(link);
        let found = json!({
            "labels": of_each_run(&results, |run| run["label"].clone()),
            "weights": of_each_run(&results, |run| run["weights"].clone()),
            "sweep": sweep_summary(&results["sweep"]),
        });
        assert_matches_pin(&found, pinned, &format!("{link}: results"));
    }
}

/// A lesson's words and view may change. All that decides its results is here.
fn lesson_settings(key: &str) -> Value {
    let lesson = experiment_of(&format!("#lesson={key}"));
    let without_label = |run: &Value| {
        let mut run = run.clone();
        run.as_object_mut().unwrap().shift_remove("label");
        run
    };
    // A lesson may leave its steps and trials to the defaults, so each is read from a run in which
    // only the other is cut short.
    let first_run_with = |setting: &str| {
        let link = format!("#lesson={key}&{setting}&theory=false&sweep=null&v=1");
        results_of(&link)["runs"][0].take()
    };
    let one_trial = first_run_with("trials=1");
    let one_step = first_run_with("steps=1");
    let mut curves = one_step["curves"].as_object().unwrap().values();
    json!({
        "model": lesson["model"],
        "runs": of_each_run(&lesson, without_label),
        "seed": lesson["seed"],
        "steps": last(&one_trial["steps"]) as u64,
        "trials": numbers(&curves.next().unwrap()["final"]).len(),
        "sweep": lesson["sweep"],
    })
}

#[test]
fn lessons_keep_their_pinned_settings() {
    let pins = pins("lessons");
    assert_eq!(pins.len(), LESSONS.len(), "every lesson needs a pin");
    for (key, pinned) in &pins {
        assert_eq!(&lesson_settings(key), pinned, "{key}");
    }
}

#[test]
fn the_file_opens_whole_and_is_the_packed_link() {
    let file = read_json("tests/stored/experiment.json");
    assert_eq!(as_json(&plan(&file).document), file);

    let links = pins("links");
    let packed = links.keys().find(|link| link.starts_with("#z=")).unwrap();
    assert_eq!(experiment_of(packed), file);
}
