use base64::Engine;
use proptest::prelude::*;
use serde_json::json;
use tdlab::experiment::presets::PRESETS;
use tdlab::experiment::{Document, link};

use crate::support::*;

fn links() -> [(Document, String); 2] {
    let runs = json!([{ "algorithm": "td", "step": 0.2, "average": "all" }]);
    [
        json!({ "preset": { "minimax": { "features": 9 } } }),
        case("machine"),
    ]
    .map(|model| {
        let document = plan(&json!({ "model": model, "runs": runs }))
            .document
            .clone();
        let link = link::encode(&document);
        (document, link)
    })
}

#[test]
fn preset_links_are_short_and_readable() {
    assert_eq!(
        links()[0].1,
        "#preset=minimax&minimax.features=9&run=td&step=0.2&average=all&seed=1&v=1"
    );
    for preset in PRESETS {
        let link = link::encode(&plan(&preset.opening()).document);
        assert!(link.starts_with("#preset=") && link.len() < 200, "{link}");
    }
}

#[test]
fn links_survive_chat_and_mail() {
    for (document, fragment) in links() {
        let link = format!("https://example.org/lab/{fragment}");
        let wrapped = link
            .as_bytes()
            .chunks(40)
            .map(|line| str::from_utf8(line).unwrap())
            .collect::<Vec<_>>()
            .join("\r\n");
        for pasted in [
            format!("<{link}>"),
            format!("({link})."),
            format!(" {link}!\n"),
            link.replace('&', "&amp;"),
            wrapped,
        ] {
            assert_eq!(Document::read(&pasted).unwrap(), document, "{pasted}");
        }
    }
}

#[test]
fn a_link_cut_anywhere_is_refused() {
    for (_, link) in links() {
        for end in 1..link.len() {
            assert!(
                Document::read(&link[..end])
                    .unwrap_err()
                    .cause
                    .contains("cut off"),
                "{}",
                &link[..end]
            );
        }
    }
    let (_, packed) = &links()[1];
    assert!(
        Document::read(&format!("{}{}", &packed[..50], &packed[90..]))
            .unwrap_err()
            .cause
            .contains("missing")
    );
}

#[test]
fn a_link_that_unpacks_past_the_limit_is_refused() {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 50_000_001], 1);
    let link = format!(
        "#z={}&v=1",
        base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed)
    );
    assert!(Document::read(&link).unwrap_err().cause.contains("50 MB"));
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn any_experiment_comes_back_from_its_link_and_its_file(
        title in "\\PC{0,12}|[0-9,.&=% ]{0,5}", step in 1e-12..10.0f64, seed in 0..1u64 << 53, custom: bool,
    ) {
        let model = if custom { random_model(seed, 2) } else { json!({ "preset": "theta-2theta", "start": "2θ" }) };
        let initial = if custom { json!([1.5, -step]) } else { json!([step]) };
        let runs = json!([{ "algorithm": "td", "step": step, "label": title, "initial": initial }]);
        let document = &plan(&json!({ "title": title, "model": model, "runs": runs, "seed": seed })).document;
        let link = link::encode(document);
        prop_assert!(link.chars().all(|c| c.is_ascii_alphanumeric() || "#=&%,.-_".contains(c)), "{}", link);
        prop_assert_eq!(link.starts_with("#z="), custom);
        prop_assert_eq!(&Document::read(&link).unwrap(), document);
        prop_assert_eq!(&Document::read(&document.to_json()).unwrap(), document);
    }
}
