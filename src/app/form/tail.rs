//! The control for the tail of the returns.

use super::{Control, Pick};
use crate::experiment::view::TAIL;
use crate::input::Place;

/// A file may give any other.
const USUAL_PERCENTS: [usize; 6] = [1, 2, 5, 10, 25, 50];

pub(crate) fn control(chosen: usize) -> Control {
    let place = Place::top("view").key(TAIL.label.key);
    let mut percents = USUAL_PERCENTS.to_vec();
    let selected = percents.binary_search(&chosen).unwrap_or_else(|position| {
        percents.insert(position, chosen);
        position
    });
    let options = percents
        .into_iter()
        .map(|percent| Pick::setting(format!("Worst {percent}%"), &place, percent))
        .collect();
    Control::pick(TAIL.label, &place, options, selected)
}
