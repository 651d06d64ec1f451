//! Mends rows whose probabilities do not sum to 1. It happens only when the user asks.

use indexmap::IndexMap;

use crate::input::{Edit, Remedy, limits};
use crate::mdp::{BadSum, Row};
use crate::text::round_to;

/// Takes the rounding of a sum off what it lacks of 1.
const REMAINDER_DIGITS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Repair {
    /// Divide each such row by its sum
    Rescale,
    /// Give what is missing to staying in the same state, with no reward
    Stay,
}

impl Repair {
    /// A repair travels as an edit at this path, which no experiment has.
    pub(crate) const PATH: &str = "/repair";

    pub(crate) fn edit(self) -> Edit {
        Edit::set(
            Self::PATH,
            if self == Self::Rescale {
                "rescale"
            } else {
                "stay"
            },
        )
    }

    pub(crate) fn remedy(self) -> Remedy {
        Remedy::new(
            if self == Self::Rescale {
                "Rescale"
            } else {
                "Stay put with the remainder"
            },
            [self.edit()],
        )
    }

    /// Those that would mend at least one of these rows.
    pub(crate) fn remedies(sums: &[BadSum]) -> Vec<Remedy> {
        let helps = |repair: &Self| sums.iter().any(|bad| repair.can_mend(bad.sum));
        [Self::Rescale, Self::Stay]
            .into_iter()
            .filter(helps)
            .map(Self::remedy)
            .collect()
    }

    pub(crate) fn of(edit: &Edit) -> Option<Self> {
        [Self::Rescale, Self::Stay]
            .into_iter()
            .find(|repair| repair.edit() == *edit)
    }

    fn can_mend(self, sum: f64) -> bool {
        match self {
            Self::Rescale => sum > 0.0,
            Self::Stay => sum < 1.0,
        }
    }

    /// Rows that it cannot mend stay as they are, for the checks to name.
    pub(crate) fn apply(self, rows: &mut Vec<Row>) {
        let mut groups = IndexMap::<(String, String), Vec<usize>>::new();
        for (index, row) in rows.iter().enumerate() {
            groups
                .entry((row.state.clone(), row.action.clone()))
                .or_default()
                .push(index);
        }
        for ((state, action), group) in groups {
            let sum: f64 = group.iter().map(|&index| rows[index].probability).sum();
            if (sum - 1.0).abs() <= limits::ROUNDING || !self.can_mend(sum) {
                continue;
            }
            match self {
                Self::Rescale => group
                    .iter()
                    .for_each(|&index| rows[index].probability /= sum),
                Self::Stay => rows.push(Row::new(
                    &state,
                    &action,
                    &state,
                    round_to(1.0 - sum, REMAINDER_DIGITS),
                    0.0,
                )),
            }
        }
    }
}
