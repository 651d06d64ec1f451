//! A sweep runs the experiment again at each setting of one or two parameters. Each setting is a cell.

mod axis;
mod cell;
mod parameters;

use serde::{Deserialize, Serialize};

pub(crate) use self::axis::{Axis, AxisSettings, Direction};
pub(crate) use self::cell::{Cell, Score};
use self::parameters::sweepable;
use super::Run;
use crate::experiment::{Experiment, Setting};
use crate::input::{Edit, Place, Result, limits};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sweep {
    /// Cells go along the first, and then along the second if there is one.
    pub axes: Vec<Axis>,
}

impl Sweep {
    /// The experiment's sweep if it has one, and the settings of each axis that it has or could add next.
    pub(super) fn resolve(
        experiment: &Experiment,
        runs: &[Run],
        model: &[Setting],
    ) -> Result<(Option<Self>, Vec<AxisSettings>)> {
        let mut offered = sweepable(experiment, runs, model);
        let Some(spec) = &experiment.sweep else {
            return Ok((None, vec![AxisSettings::unused(Direction::X, &offered)]));
        };
        let (x, x_settings) = Axis::resolve(&spec.x, Direction::X, &offered)?;
        offered.retain(|parameter| {
            parameter
                .targets
                .iter()
                .all(|target| !x.targets.contains(target))
        });
        let mut sweep = Self { axes: vec![x] };
        let y_settings = match &spec.y {
            Some(y) => {
                let (y, settings) = Axis::resolve(y, Direction::Y, &offered)?;
                sweep.axes.push(y);
                settings
            }
            None => AxisSettings::unused(Direction::Y, &offered),
        };
        limits::check(
            &Place::top("sweep").name,
            "settings",
            sweep.cells(),
            limits::SWEEP_CELLS,
        )?;
        Ok((Some(sweep), vec![x_settings, y_settings]))
    }

    pub(crate) fn cells(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// Each axis with its value in a cell.
    pub(crate) fn setting(&self, cell: usize) -> impl Iterator<Item = (&Axis, f64)> {
        let width = self.axes[0].values.len();
        self.axes
            .iter()
            .zip([cell % width, cell / width])
            .map(|(axis, index)| (axis, axis.values[index]))
    }

    /// What loads a cell's setting on the page.
    pub(crate) fn edits(&self, cell: usize) -> Vec<Edit> {
        self.setting(cell)
            .flat_map(|(axis, value)| axis.edits(value))
            .collect()
    }

    /// A cell's own experiment.
    pub(crate) fn experiment(&self, whole: &Experiment, cell: usize) -> Experiment {
        self.setting(cell)
            .fold(whole.clone(), |experiment, (axis, value)| {
                axis.applied(experiment, value)
            })
    }

    pub(crate) fn has_same_settings(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&Axis, &Axis)| {
            own.targets == other.targets && own.values == other.values
        };
        self.axes.len() == other.axes.len() && self.axes.iter().zip(&other.axes).all(is_same)
    }
}
