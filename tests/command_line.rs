//! The `tdlab` program, as users run it.

use std::process::{Command, Output};

use serde_json::{Value, json};

const SHORT_RUN: &str = "#preset=machine&run=td&steps=10&trials=2&v=1";
/// From "s", the safe action pays 1 and the bold one −3. The log takes them three times and once.
const LOG: &str = "state,action,reward,next_state,done
s,safe,1,end,True
s,safe,1,end,True
s,safe,1,end,True
before,go,0,s,False
s,bold,-3,end,True";

fn tdlab(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tdlab"))
        .args(arguments)
        .output()
        .unwrap()
}

fn printed(arguments: &[&str]) -> String {
    let output = tdlab(arguments);
    assert_eq!(
        (
            output.status.code(),
            String::from_utf8(output.stderr).unwrap().as_str()
        ),
        (Some(0), "")
    );
    String::from_utf8(output.stdout).unwrap()
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= tolerance,
            "{found} is not {expected}"
        );
    }
}

fn scratch(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))
}

#[test]
fn a_file_and_its_link_give_the_same_results_on_any_threads() {
    let runs = json!([{ "algorithm": "mv-td", "label": "=1+1" }]);
    let experiment = json!({ "model": serde_json::from_str::<Value>(include_str!("cases/machine.json")).unwrap(), "runs": runs, "steps": 500, "trials": 20 });
    let (file, csv) = (scratch("experiment.json"), scratch("curves.csv"));
    std::fs::write(&file, experiment.to_string()).unwrap();
    let results = printed(&["run", &file, "--threads", "1", "--csv", &csv]);
    assert_eq!(
        printed(&["run", printed(&["link", &file]).trim(), "--threads", "7"]),
        results
    );
    assert_eq!(
        serde_json::from_str::<Value>(&results).unwrap()["runs"][0]["weights"],
        json!(tdlab::run_experiment(&experiment.to_string()).unwrap().runs[0].weights)
    );
    assert!(
        std::fs::read_to_string(csv).unwrap().starts_with(
            "run,curve,step,samples,mean,median,rms,low,high,quantile\n'=1+1,error,1,1,"
        )
    );
}

#[test]
fn solve_takes_another_discount() {
    let solved: Value = serde_json::from_str(&printed(&[
        "solve",
        "tests/cases/two-cycle.json",
        "--gamma",
        "0.5",
    ]))
    .unwrap();
    assert_close(&numbers(&solved["value"]), &[4.0 / 3.0, 2.0 / 3.0], 1e-14);
}

#[test]
fn bad_input_goes_to_standard_error() {
    for (arguments, code, words) in [
        (&["run", "absent.json"][..], 1, "absent.json"),
        (&["run", "#preset=baird&run=td&step=0.0"], 1, "cut off"),
        (
            &["solve", "tests/cases/two-cycle.json", "--gamma", "1"],
            1,
            "never",
        ),
        (
            &["solve", "tests/cases/two-cycle.json", "--gamma", "nan"],
            1,
            "--gamma: expected a number",
        ),
        (
            &["solve", "tests/cases/two-cycle.json", "--start", "nowhere"],
            1,
            "--start: unknown state",
        ),
        (
            &["solve", "tests/cases/two-cycle.json", "--policy", "logged"],
            1,
            "--policy: only a log",
        ),
        (
            &["run", SHORT_RUN, "--csv", "-", "--svg", "-"],
            1,
            "only one",
        ),
        (&["run", "x", "--threads", "0"], 2, "--threads"),
    ] {
        let output = tdlab(arguments);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0));
        assert!(String::from_utf8(output.stderr).unwrap().contains(words));
    }
}

fn scratch_with(name: &str, text: &str) -> String {
    let path = scratch(name);
    std::fs::write(&path, text).unwrap();
    path
}

/// A path at which no earlier test run has left a file.
fn vacant(name: &str) -> String {
    let path = scratch(name);
    std::fs::remove_file(&path).ok();
    path
}

#[track_caller]
fn assert_refused(arguments: &[&str], words: &str) {
    let output = tdlab(arguments);
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        (output.status.code(), output.stdout.len()),
        (Some(1), 0),
        "{message}"
    );
    assert!(message.contains(words), "{message}");
}

#[test]
fn solve_takes_a_start_and_a_policy_and_gives_the_optimal_values() {
    let log = scratch_with("solved-log.csv", LOG);
    for (policy, mean, variance) in [
        ("uniform", -1.0, 4.0),
        ("optimal", 1.0, 0.0),
        ("logged", 0.0, 3.0),
    ] {
        let text = printed(&[
            "solve", &log, "--gamma", "0.5", "--start", "s", "--policy", policy,
        ]);
        let solved: Value = serde_json::from_str(&text).unwrap();
        assert_close(
            &numbers(&json!([solved["return_mean"], solved["return_variance"]])),
            &[mean, variance],
            1e-14,
        );
        assert_close(&numbers(&solved["optimal_value"]), &[1.0, 0.5, 0.0], 1e-14);
        assert_eq!(
            solved["notes"][1],
            format!("Given: γ = 0.5, a start in \"s\" and the {policy} policy.")
        );
        assert!(!text.contains("Assumed") && !text.contains("Episodes start"));
    }
}

#[test]
fn there_is_no_optimal_value_where_never_ending_pays_most() {
    let model =
        json!({ "gamma": 1, "transitions": [["a", "stay", "a", 1, 1], ["a", "go", "end", 1, 0]] });
    let file = scratch_with("endless.json", &model.to_string());
    let solved: Value = serde_json::from_str(&printed(&["solve", &file])).unwrap();
    assert_eq!(solved.get("optimal_value"), Some(&Value::Null));
}

#[test]
fn options_change_a_run_as_the_models_own_keys_do() {
    let experiment = |model: Value| json!({ "model": model, "runs": [{ "algorithm": "td" }], "steps": 200, "trials": 2 });
    let rows = |chance: f64| {
        json!([
            ["a", "x", "b", chance, 1],
            ["b", "x", "end", 1, 2],
            ["b", "y", "a", 1, -1]
        ])
    };
    let plain = experiment(json!({ "gamma": 0.9, "transitions": rows(0.5) }));
    let changed = experiment(
        json!({ "gamma": 0.5, "start": "b", "policy": "optimal", "transitions": rows(1.0) }),
    );
    let plain = scratch_with("plain.json", &plain.to_string());
    let changed = scratch_with("changed.json", &changed.to_string());
    assert_refused(&["run", &plain], "--repair");
    assert_eq!(
        printed(&[
            "run", &plain, "--gamma", "0.5", "--start", "b", "--policy", "optimal", "--repair",
            "rescale"
        ]),
        printed(&["run", &changed])
    );
}

#[test]
fn no_output_overwrites_the_input_or_another_output() {
    let input = scratch_with("input.csv", LOG);
    let hard_link = vacant("hard-link.csv");
    std::fs::hard_link(&input, &hard_link).unwrap();
    for output in [&input, &scratch("./input.csv"), &hard_link] {
        assert_refused(&["run", &input, "--csv", output], "same file as the input");
    }
    #[cfg(unix)]
    {
        let symbolic_link = vacant("symbolic-link.csv");
        std::os::unix::fs::symlink(&input, &symbolic_link).unwrap();
        assert_refused(
            &["run", &input, "--svg", &symbolic_link],
            "same file as the input",
        );
    }
    assert_eq!(std::fs::read_to_string(&input).unwrap(), LOG);

    let both = vacant("both");
    assert_refused(
        &[
            "run",
            SHORT_RUN,
            "--csv",
            &both,
            "--svg",
            &scratch("./both"),
        ],
        "same file as --csv",
    );
    assert!(!std::fs::exists(both).unwrap());
}

#[test]
fn a_refused_run_leaves_its_outputs_as_they_were() {
    let old = scratch_with("old.csv", "precious");
    let new = vacant("new.svg");
    assert_refused(
        &[
            "run",
            SHORT_RUN,
            "--csv",
            &old,
            "--svg",
            &scratch("no-folder/plot.svg"),
        ],
        "--svg",
    );
    assert_refused(
        &[
            "run", SHORT_RUN, "--csv", &old, "--svg", &new, "--gamma", "2",
        ],
        "--gamma",
    );
    assert_eq!(std::fs::read_to_string(old).unwrap(), "precious");
    assert!(!std::fs::exists(new).unwrap());
}

#[test]
#[cfg(target_os = "linux")]
fn results_survive_a_write_that_fails() {
    let svg = vacant("survivor.svg");
    let output = tdlab(&["run", SHORT_RUN, "--csv", "/dev/full", "--svg", &svg]);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        printed(&["run", SHORT_RUN])
    );
    assert!(std::fs::read_to_string(svg).unwrap().contains("<svg"));
}

#[test]
fn a_dash_prints_an_output_in_place_of_the_results() {
    for option in ["--csv", "--svg"] {
        let file = scratch("dash");
        printed(&["run", SHORT_RUN, option, &file]);
        let written = std::fs::read_to_string(file).unwrap();
        assert_eq!(
            printed(&["run", SHORT_RUN, option, "-"]).trim_end(),
            written.trim_end()
        );
    }
}
