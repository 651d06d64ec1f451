//! What users stored in format version 1 opens whole, and gives the results that it gave then.

use serde_json::Value;
use tdlab::experiment::Document;
use tdlab::run::{Collector, Plan, results};

use crate::support::*;

fn stored(name: &str) -> String {
    std::fs::read_to_string(format!("tests/stored/{name}.json")).unwrap()
}

/// LSTD's first default regularisation gave wrong variances. Asked for by name, it still gives the pinned weights.
fn with_first_lstd_default(mut document: Document) -> Document {
    for run in document.tree["runs"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|run| run["algorithm"] == "lstd")
    {
        run["regularization"] = 0.1.into();
    }
    document
}

#[test]
fn links_give_their_pinned_weights() {
    let pinned: Value = serde_json::from_str(&stored("links")).unwrap();
    assert_eq!(pinned.as_object().unwrap().len(), 14);
    for (link, weights) in pinned.as_object().unwrap() {
        let document = with_first_lstd_default(Document::read(link).unwrap());
        let found = results(&Collector::complete(Plan::new(&document).unwrap().into()));
        let found: Vec<f64> = found["runs"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|run| numbers(&run["weights"]))
            .collect();
        assert_close(&found, &numbers(weights), 1e-9);
    }
}

#[test]
fn the_file_opens_whole_and_is_the_packed_link() {
    let (text, pinned): (_, Value) = (
        stored("experiment"),
        serde_json::from_str(&stored("links")).unwrap(),
    );
    let opened = Plan::new(&Document::read(&text).unwrap()).unwrap().document;
    assert_eq!(
        serde_json::from_str::<Value>(&opened.to_json()).unwrap(),
        serde_json::from_str::<Value>(&text).unwrap()
    );
    let packed = pinned
        .as_object()
        .unwrap()
        .keys()
        .find(|link| link.starts_with("#z="))
        .unwrap();
    assert_eq!(Document::read(packed).unwrap(), opened);
}
