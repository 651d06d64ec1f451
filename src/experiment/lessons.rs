//! Lessons are experiments that ship with the program. A link names one and adds what was changed, so a lesson's
//! model, runs and seed are part of the format: changing them would change what stored links show.

use super::Document;
use crate::input::{Edit, Fields, InputError, Remedy, Result, limits};

macro_rules! lessons {
    ($($key:literal),*) => { [$(($key, include_str!(concat!("../../lessons/", $key, ".json")))),*] };
}

/// Each one's key and file, in teaching order.
pub static LESSONS: [(&str, &str); 12] = lessons!(
    "update",
    "averaging",
    "dimension",
    "trajectory",
    "baird",
    "triad",
    "step-sizes",
    "variance",
    "regularisation",
    "bounds",
    "risk",
    "recipes"
);

pub fn lesson(key: &str) -> Result<Document> {
    let found = LESSONS.iter().find(|lesson| lesson.0 == key);
    let (_, text) = found.ok_or_else(|| {
        InputError::unknown("link", "lesson", key, LESSONS.iter().map(|lesson| lesson.0))
    })?;
    Document::from_json(text)
}

/// Checks an experiment's `lesson`, and gives the changes under its `try`.
pub fn read(experiment: &mut Fields) -> Result<Vec<Remedy>> {
    experiment.get("lesson").map(|key| key.text()).transpose()?;
    let Some(list) = experiment.get("try") else {
        return Ok(Vec::new());
    };
    limits::check(&list.place, "things to try", list.items()?.len(), 12)?;
    let mut tries = Vec::new();
    for item in list.items()? {
        let mut fields = Fields::new(item)?;
        let (label, changes) = (fields.at("label").text()?, fields.at("set"));
        let edits = changes
            .object()?
            .iter()
            .map(|(path, value)| Edit::set(path, value.clone()));
        tries.push(Remedy::new(
            crate::text::clipped(label, 100),
            edits.collect::<Vec<_>>(),
        ));
        fields.finish()?;
    }
    Ok(tries)
}
