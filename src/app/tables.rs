//! Each figure's numbers as a table.

use super::figures::values::describe_return;
use super::summary::weight_names;
use super::{Panel, Table, ViewState};
use crate::text::{count, short};

const MOST_ROWS: usize = 100;

impl ViewState {
    pub fn table(&self, panel: Panel) -> Table {
        let mut table = match panel {
            Panel::Graph | Panel::Values | Panel::Editor => self.values_table(),
            Panel::Convergence => self.curves_table(),
            Panel::Returns => self.returns_table(),
            Panel::Frontier => self.frontier_table(),
            Panel::Weights | Panel::Contours => self.weights_table(),
            Panel::Sweep => self.sweep_table(),
            Panel::Spectrum => {
                let mut table = Table::new(
                    "The eigenvalues of the mean update.",
                    &["Number", "Real part", "Imaginary part"],
                );
                for (value, number) in self
                    .analysis
                    .report
                    .iter()
                    .flat_map(|report| &report.1)
                    .zip(1..)
                {
                    table.push(&count(number), value);
                }
                table
            }
        };
        if table.rows.len() > MOST_ROWS {
            table.rows.truncate(MOST_ROWS);
            table.caption += &format!(" These are the first {MOST_ROWS} rows.");
        }
        table
    }

    /// A column for each run.
    fn by_run(&self, caption: &str, first: &str) -> Table {
        let labels = self.summary.runs.iter().map(|run| run.label.as_str());
        Table::new(
            caption,
            &[first].into_iter().chain(labels).collect::<Vec<_>>(),
        )
    }

    fn values_table(&self) -> Table {
        let (summary, nodes) = (&self.summary, &self.summary.graph.nodes);
        let mut table = self.by_run(
            "The return from each state: its mean, ± its standard deviation where that is learned.",
            "State",
        );
        table
            .header
            .splice(1..1, self.truth().map(|_| summary.truth_name().into()));
        let columns: Vec<_> = self
            .truth()
            .into_iter()
            .chain((0..summary.runs.len()).map(|run| self.estimate(run)))
            .collect();
        for state in (0..nodes.len())
            .filter(|&state| !nodes[state].is_end)
            .take(MOST_ROWS + 1)
        {
            table.rows.push(
                [nodes[state].name.clone()]
                    .into_iter()
                    .chain(columns.iter().map(|column| describe_return(column, state)))
                    .collect(),
            );
        }
        table
    }

    fn curves_table(&self) -> Table {
        let (summary, view) = (&self.summary, &self.summary.view);
        let mut table = self.by_run(
            &format!("{}, at each power of ten.", view.curve.name()),
            "Step",
        );
        let is_round = |step: u64| step == 10u64.pow(step.ilog10()) || step == summary.steps();
        for (checkpoint, &step) in summary
            .checkpoints
            .iter()
            .enumerate()
            .filter(|entry| is_round(*entry.1))
        {
            let value = |run: usize| {
                let index = summary.runs[run]
                    .curves
                    .iter()
                    .position(|&curve| curve == view.curve)?;
                Some(short(
                    self.shown_frames(run).get(checkpoint)?.statistics[index].center(view.center),
                ))
            };
            table.rows.push(
                [count(step)]
                    .into_iter()
                    .chain((0..summary.runs.len()).map(|run| value(run).unwrap_or_default()))
                    .collect(),
            );
        }
        table
    }

    fn returns_table(&self) -> Table {
        let caption = if self.is_revealed() {
            "The mean and the deviation are exact. The tail is from the sampled returns."
        } else {
            "These are hidden until you press Reveal."
        };
        let mut table = Table::new(
            caption,
            &[
                "Policy",
                "Mean",
                "Deviation",
                "5th percentile",
                "Mean of worst 5%",
                "Samples",
            ],
        );
        for row in self
            .analysis
            .returns
            .iter()
            .filter(|_| self.is_revealed())
            .flat_map(|returns| &returns.histograms)
        {
            table.push(
                &row.name,
                &[
                    row.mean,
                    row.deviation,
                    row.tail[0],
                    row.tail[1],
                    row.samples as f64,
                ],
            );
        }
        table
    }

    fn frontier_table(&self) -> Table {
        let mut table = Table::new(
            "The best mean found for each variance.",
            &["Point", "Mean", "Deviation", "Variance"],
        );
        let points = self
            .analysis
            .frontier
            .as_ref()
            .filter(|_| self.is_revealed())
            .map_or(&[][..], |frontier| &frontier.points);
        for (index, point) in points
            .iter()
            .enumerate()
            .step_by(points.len() / MOST_ROWS + 1)
        {
            table.push(
                &index.to_string(),
                &[point.mean, point.variance.sqrt(), point.variance],
            );
        }
        table
    }

    fn weights_table(&self) -> Table {
        let (shown, now) = (
            &self.summary.runs[self.summary.view.run],
            &self.estimate(self.summary.view.run).weights,
        );
        let columns = if self.is_revealed() { 3 } else { 2 };
        let mut table = Table::new(
            &format!("The weights of {}.", self.whose()),
            &["Weight", "First", "Now", "Fixed point"][..=columns],
        );
        let names = weight_names(
            shown.value_weights,
            shown.limit.len().min(MOST_ROWS + 1),
            shown.limit.len() > shown.value_weights,
        );
        for (index, (name, &now)) in names.iter().zip(now).enumerate() {
            table.push(
                name,
                &[shown.first.weights[index], now, shown.limit[index]][..columns],
            );
        }
        table
    }

    fn sweep_table(&self) -> Table {
        let (view, mut table) = (
            &self.summary.view,
            self.by_run(
                &format!("{} at each setting.", self.summary.view.curve.name()),
                "Setting",
            ),
        );
        let Some(sweep) = &self.summary.sweep else {
            return table;
        };
        for cell in crate::order::sorted_by(&self.cells, |cell| cell.index as f64) {
            let setting: Vec<String> = sweep
                .setting(cell.index)
                .map(|(_, value)| short(value))
                .collect();
            let text = |run: usize| match &cell.runs {
                Ok(scores) if scores[run].diverged > 0 => "diverged".into(),
                Ok(scores) => scores[run]
                    .of(view.curve, view.area)
                    .map(|found| short(found.center(view.center)))
                    .unwrap_or_default(),
                Err(reason) => reason.clone(),
            };
            table.rows.push(
                [setting.join(" and ")]
                    .into_iter()
                    .chain((0..self.summary.runs.len()).map(text))
                    .collect(),
            );
        }
        table
    }
}
