//! The feature vector φ(s) of each state.

use std::f64::consts::PI;

use super::Mdp;
use crate::input::{Field, Label, Number, Result, limits};
use crate::linalg::{Sparse, norm, orthonormal_columns};
use crate::random;
use crate::text::{plural, quoted};

pub const COUNT: Number = Number::new(Label::new("", "How many", "d"), 1.0, 1e15)
    .slider(1.0, 32.0)
    .whole();

#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    /// A row for each state. An end state's is empty.
    pub table: Sparse,
    indicators: bool,
}

impl Features {
    pub fn read(mdp: &Mdp, field: &Field) -> Result<Self> {
        let kinds = ["tabular", "groups", "fourier", "random", "table"];
        let (kind, argument) = field.variant("kind of features", &kinds)?;
        let live = mdp.live_states().count();
        let count = |limit| {
            let count = argument.number(&COUNT)? as usize;
            limits::check(&argument.place, "features", count, limit).map(|()| count)
        };
        Ok(match kind {
            "tabular" if argument.value.is_null() => {
                Self::from_live_rows(mdp, live, |i| vec![(i, 1.0)])
            }
            "tabular" => return Err(argument.error("tabular features take no parameter")),
            "groups" => match count(limits::INDICATOR_FEATURES)? {
                groups if groups <= live => {
                    Self::from_live_rows(mdp, groups, |i| vec![(i * groups / live, 1.0)])
                }
                groups => {
                    return Err(argument.error(format!(
                        "{groups} groups for only {}",
                        plural(live, "state")
                    )));
                }
            },
            "fourier" => {
                let count = count(limits::OTHER_FEATURES)?;
                // Dividing by √d keeps ‖φ‖ ≤ 1, so that a step size that is safe for a few is safe for many.
                let wave =
                    |x: f64, k: usize| (k, libm::cos(PI * k as f64 * x) / (count as f64).sqrt());
                let row = |i: usize| {
                    (0..count)
                        .map(|k| wave(i as f64 / (live - 1).max(1) as f64, k))
                        .collect()
                };
                Self::from_live_rows(mdp, count, row)
            }
            "random" => {
                // They belong to the model, so a new seed for the run leaves them alone.
                let (count, mut draws) = (count(limits::OTHER_FEATURES)?, random::stream(0, 0));
                Self::from_live_rows(mdp, count, |_| {
                    let direction: Vec<f64> =
                        (0..count).map(|_| random::normal(&mut draws)).collect();
                    let length = norm(&direction);
                    direction.iter().map(|x| x / length).enumerate().collect()
                })
            }
            _ => Self::read_table(mdp, &argument)?,
        })
    }

    /// `row` is given each state's position among those that are not end states.
    fn from_live_rows(
        mdp: &Mdp,
        width: usize,
        row: impl FnMut(usize) -> Vec<(usize, f64)>,
    ) -> Self {
        let mut live_rows = (0..).map(row);
        let rows = (0..mdp.states.len()).map(|s| {
            if mdp.is_end(s) {
                None
            } else {
                live_rows.next()
            }
        });
        let table = Sparse::from_rows(width, rows.map(Option::unwrap_or_default));
        let indicators = mdp
            .live_states()
            .all(|s| matches!(table.row(s), [(_, 1.0)]));
        Self { table, indicators }
    }

    fn read_table(mdp: &Mdp, table: &Field) -> Result<Self> {
        let mut rows = vec![None; mdp.states.len()];
        let mut first: Option<(&str, usize)> = None;
        for (name, field) in table.entries()? {
            let row = field.numbers()?;
            let (other, width) = *first.get_or_insert((name, row.len()));
            limits::check(
                &field.place,
                "features",
                row.len(),
                limits::INDICATOR_FEATURES,
            )?;
            if row.len() != width {
                return Err(field.error(format!(
                    "{}, but {} has {width}",
                    plural(row.len(), "feature"),
                    quoted(other)
                )));
            }
            rows[mdp.state_named(name, table)?] =
                Some(row.into_iter().enumerate().filter(|x| x.1 != 0.0).collect());
        }
        let missing =
            |state: usize| table.error(format!("state {} has no row", quoted(&mdp.states[state])));
        let mut live: Vec<Vec<_>> = mdp
            .live_states()
            .map(|s| rows[s].take().ok_or_else(|| missing(s)))
            .collect::<Result<_>>()?;
        let features = Self::from_live_rows(mdp, first.map_or(0, |first| first.1), |i| {
            std::mem::take(&mut live[i])
        });
        if features.largest_norm() < 1.0 / limits::MAGNITUDE {
            return Err(table.error("every feature is zero, so there is nothing to learn"));
        }
        if !features.indicators {
            limits::check(
                &table.place,
                "features",
                features.width(),
                limits::OTHER_FEATURES,
            )?;
        }
        Ok(features)
    }

    /// Features with the same span that are uncorrelated and equally large, with ‖φ‖ ≤ 1. They give the same fixed
    /// point's values, and every weight learns at about the same pace. Redundant columns become zero.
    #[must_use]
    pub fn standardized(&self) -> Self {
        if self.indicators {
            return self.clone();
        }
        let orthonormal = Self {
            table: Sparse::from_dense(&orthonormal_columns(self.table.to_dense())),
            indicators: false,
        };
        let largest = orthonormal.largest_norm();
        Self {
            table: orthonormal.table.scale_rows(|_| 1.0 / largest),
            indicators: false,
        }
    }

    pub fn width(&self) -> usize {
        self.table.width()
    }

    /// Whether each state has a single 1, as tabular and group features do.
    pub fn are_indicators(&self) -> bool {
        self.indicators
    }

    /// Whether each state has a weight to itself.
    pub fn are_tabular(&self) -> bool {
        self.indicators
            && self
                .table
                .transposed()
                .rows()
                .all(|states| states.len() <= 1)
    }

    pub fn square_norm(&self, state: usize) -> f64 {
        self.table.row(state).iter().map(|(_, x)| x * x).sum()
    }

    pub fn largest_norm(&self) -> f64 {
        (0..self.table.height())
            .map(|state| self.square_norm(state))
            .fold(0.0, f64::max)
            .sqrt()
    }
}
