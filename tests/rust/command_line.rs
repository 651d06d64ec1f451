use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::support::*;

fn tdlab(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tdlab")).args(arguments).output().unwrap()
}

fn printed(arguments: &[&str]) -> String {
    let output = tdlab(arguments);
    assert_eq!((output.status.code(), String::from_utf8(output.stderr).unwrap().as_str()), (Some(0), ""));
    String::from_utf8(output.stdout).unwrap()
}

fn scratch(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))
}

#[test]
fn a_file_and_its_link_give_the_same_results_on_any_threads() {
    let runs = json!([{ "algorithm": "mv-td", "label": "=1+1" }]);
    let experiment = json!({ "model": case("machine"), "runs": runs, "steps": 500, "trials": 20 });
    let (file, csv) = (scratch("experiment.json"), scratch("curves.csv"));
    std::fs::write(&file, experiment.to_string()).unwrap();
    let results = printed(&["run", &file, "--threads", "1", "--csv", &csv]);
    assert_eq!(printed(&["run", printed(&["link", &file]).trim(), "--threads", "7"]), results);
    assert_eq!(serde_json::from_str::<Value>(&results).unwrap()["runs"][0]["weights"], run(&experiment)[0]["weights"]);
    assert!(
        std::fs::read_to_string(csv)
            .unwrap()
            .starts_with("run,curve,step,samples,mean,median,rms,low,high,quantile\n'=1+1,error,1,1,")
    );
}

#[test]
fn solve_takes_another_discount() {
    let solved: Value =
        serde_json::from_str(&printed(&["solve", "tests/cases/two-cycle.json", "--gamma", "0.5"])).unwrap();
    assert_close(&numbers(&solved["value"]), &[4.0 / 3.0, 2.0 / 3.0], 1e-14);
}

#[test]
fn bad_input_goes_to_standard_error() {
    for (arguments, code, words) in [
        (&["run", "absent.json"][..], 1, "absent.json"),
        (&["run", "#preset=baird&run=td&step=0.0"], 1, "cut off"),
        (&["solve", "tests/cases/two-cycle.json", "--gamma", "1"], 1, "never"),
        (&["run", "x", "--threads", "0"], 2, "--threads"),
    ] {
        let output = tdlab(arguments);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0));
        assert!(String::from_utf8(output.stderr).unwrap().contains(words));
    }
}
