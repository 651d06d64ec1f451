//! The model editor, through the same calls that the page makes.

use proptest::prelude::*;
use serde_json::json;
use tdlab::app::editor::{Change, Draft, Grid};
use tdlab::experiment::Document;
use tdlab::experiment::presets::PRESETS;
use tdlab::run::{Collector, Plan};

use crate::support::*;

fn checked(draft: &Draft) -> tdlab::input::Result<Plan> {
    Plan::new(&Document::read(&draft.write())?)
}

fn draft_of(preset: &str) -> Draft {
    Draft::of(&plan(
        &json!({ "model": { "preset": preset }, "runs": [{ "algorithm": "td" }] }),
    ))
}

#[test]
fn opening_a_preset_in_the_editor_changes_no_result() {
    for (name, opening) in PRESETS.iter().flat_map(|preset| preset.openings()) {
        let preset = plan(&merged(&opening, &json!({ "steps": 30, "trials": 1 })));
        let written =
            checked(&Draft::of(&preset)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let [before, after] = [preset, written.into()].map(|plan| {
            Collector::complete(plan)
                .frames
                .swap_remove(0)
                .pop()
                .unwrap()
        });
        assert_close(&after.values, &before.values, 1e-9);
    }
}

#[test]
fn a_slider_rescales_the_rest_of_its_row() {
    let mut draft = draft_of("safe-risky");
    draft.apply(Change::AddOutcome { line: 0 }).unwrap();
    draft
        .apply(Change::Slide {
            line: 2,
            text: "50%".into(),
        })
        .unwrap();
    let chances: Vec<f64> = draft.lines[..4]
        .iter()
        .map(|line| line.probability.as_f64().unwrap())
        .collect();
    assert_close(&chances, &[0.35, 0.15, 0.5, 0.7], 1e-11);
}

#[test]
fn a_half_finished_edit_is_marked_and_kept() {
    let mut draft = draft_of("safe-risky");
    draft
        .apply(Change::Probability {
            line: 0,
            text: "1/3".into(),
        })
        .unwrap();
    draft
        .apply(Change::Reward {
            line: 1,
            text: "lots".into(),
        })
        .unwrap();
    let (sheet, sketch) = Draft::read(&draft.write()).unwrap().show(0, Grid::Policy);
    assert!(
        checked(&draft).is_err()
            && sketch.graph.nodes[0].is_flawed
            && !sketch.graph.nodes[1].is_flawed
    );
    let (action, reward) = (&sheet.actions[0], &sheet.actions[0].outcomes[1].reward);
    assert!(
        action.name.mark.contains("0.6333333")
            && reward.text == "lots"
            && reward.mark.contains("Not a number")
    );
}

#[test]
fn cells_paste_from_a_spreadsheet_with_or_without_their_names() {
    let mut draft = draft_of("safe-risky");
    let paste = |grid, text: &str| Change::Cells {
        grid,
        state: 0,
        column: 0,
        text: text.into(),
    };
    draft
        .apply(paste(
            Grid::Policy,
            "\trisky\tsafe\r\nstormy\t25%\t75%\r\ncalm\t0,9\t0,1\r\n",
        ))
        .unwrap();
    draft
        .apply(paste(Grid::Features, "1\t2\t3\n4\t\t1/2"))
        .unwrap();
    let model = checked(&draft).unwrap().model;
    assert_eq!(model.policy.chances(), [0.1, 0.9, 0.75, 0.25]);
    assert_eq!(
        model.features.table.to_dense().transpose().as_slice(),
        [1.0, 2.0, 3.0, 4.0, 0.0, 0.5]
    );
}

#[test]
fn renaming_changes_no_value() {
    let mut draft = draft_of("baird");
    let before = checked(&draft).unwrap().model;
    draft
        .apply(Change::RenameState {
            state: 0,
            name: "<b>x</b>".into(),
        })
        .unwrap();
    draft
        .apply(Change::RenameAction {
            line: 0,
            name: "温度".into(),
        })
        .unwrap();
    let after = checked(&draft).unwrap().model;
    assert_eq!(
        (
            &after.features,
            &after.behavior,
            after.mdp.states[0].as_str()
        ),
        (&before.features, &before.behavior, "<b>x</b>")
    );
    assert!(
        draft
            .apply(Change::RenameState {
                state: 1,
                name: "s2".into()
            })
            .is_err()
    );
}

proptest! {
    #![proptest_config(cases(300))]

    /// The only thing that these changes can leave unfinished is a start with nothing to do.
    #[test]
    fn changes_of_structure_keep_every_row_whole(
        preset in proptest::sample::select(vec!["safe-risky", "boyan", "theta-2theta"]),
        picks in proptest::collection::vec((0..11usize, 0..4usize, 0..4usize), 1..12),
    ) {
        let mut draft = draft_of(preset);
        for (kind, state, line) in picks {
            let changes = [
                Change::AddState { at: None }, Change::DeleteState { state }, Change::Start { state }, Change::End { state, on: line > 1 },
                Change::Join { state, to: line }, Change::AddAction { state }, Change::DeleteAction { line }, Change::AddOutcome { line },
                Change::DeleteOutcome { line }, Change::Next { line, to: state }, Change::Slide { line, text: "0.3".into() },
            ];
            drop(draft.apply(changes[kind].clone()));
            draft = Draft::read(&draft.write()).unwrap();
            let (sheet, _) = draft.show(state, Grid::Policy);
            prop_assert!(sheet.states.iter().all(|state| !state.mark.contains("unfinished")) && sheet.rows.iter().all(|row| row.mark.is_empty()));
        }
    }
}
