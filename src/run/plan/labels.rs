//! Names for runs that would otherwise share one.

use super::Run;
use crate::experiment::spec::RunSpec;

/// A setting's key, and its value in a few words.
type Described = (&'static str, String);

/// Runs without a label of their own get the setting in which they differ from each namesake, or else a number.
pub(crate) fn tell_apart(runs: &mut [Run], specs: &[RunSpec]) {
    let names: Vec<String> = runs.iter().map(|run| run.label.clone()).collect();
    let settings: Vec<Vec<Described>> = runs.iter().map(described).collect();
    for index in (0..runs.len()).filter(|&index| specs[index].label.is_none()) {
        let namesakes =
            || (0..names.len()).filter(|&other| other != index && names[other] == names[index]);
        let mut parts = vec![names[index].as_str()];
        for other in namesakes() {
            let differing = settings[index]
                .iter()
                .find(|setting| !settings[other].contains(setting));
            if let Some((_, words)) = differing
                && !parts.contains(&words.as_str())
            {
                parts.push(words);
            }
        }
        runs[index].label = parts.join(", ");
        if namesakes().any(|other| other < index && settings[other] == settings[index]) {
            runs[index].label += &format!(" ({})", index + 1);
        }
    }
}

fn described(run: &Run) -> Vec<Described> {
    run.settings
        .iter()
        .map(|setting| (setting.label().key, setting.describe()))
        .collect()
}
