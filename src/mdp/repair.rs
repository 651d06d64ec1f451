//! Mends rows whose probabilities do not sum to 1. It happens only when the user asks.

use indexmap::IndexMap;

use super::Row;
use crate::input::{Edit, Remedy, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Repair {
    /// Divide each such row by its sum
    Rescale,
    /// Give what is missing to staying in the same state, with no reward
    Stay,
}

impl Repair {
    /// A repair travels as an edit at this path, which no experiment has.
    pub const PATH: &str = "/repair";

    pub fn remedy(self) -> Remedy {
        let (label, word) = if self == Self::Rescale {
            ("Rescale", "rescale")
        } else {
            ("Stay put with the remainder", "stay")
        };
        Remedy::new(label, [Edit::set(Self::PATH, word)])
    }

    pub fn of(edit: &Edit) -> Option<Self> {
        [Self::Rescale, Self::Stay]
            .into_iter()
            .find(|repair| repair.remedy().edits[0] == *edit)
    }

    /// Rows that it cannot mend stay as they are, for the checks to name.
    pub fn apply(self, rows: &mut Vec<Row>) {
        let mut groups = IndexMap::<String, Vec<usize>>::new();
        rows.iter().enumerate().for_each(|(index, row)| {
            groups
                .entry(format!("{}\0{}", row.state, row.action))
                .or_default()
                .push(index)
        });
        for group in groups.values() {
            let total: f64 = group.iter().map(|&index| rows[index].probability).sum();
            match self {
                _ if (total - 1.0).abs() <= limits::ROUNDING => {}
                Self::Rescale if total > 0.0 => group
                    .iter()
                    .for_each(|&index| rows[index].probability /= total),
                Self::Stay if total < 1.0 => {
                    let Row { state, action, .. } = &rows[group[0]];
                    rows.push(Row::new(
                        state,
                        action,
                        state,
                        crate::text::round_to(1.0 - total, 12),
                        0.0,
                    ));
                }
                _ => {}
            }
        }
    }
}
