//! A sweep runs the experiment again at each setting of one or two parameters. Each setting is a cell.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Collector, Plan, Run, Statistics, column};
use crate::experiment::Document;
use crate::input::{
    Choice, Control, Edit, Field, Fields, Input, InputError, Label, Number, Pick, Result, limits,
};
use crate::learn::actor_critic::ActorCritic;
use crate::learn::{Curve, Goal};
use crate::mdp::json_number;
use crate::text::round_to;

const PARAMETER: Label = Label::new("parameter", "Parameter", "");
const FROM: Label = Label::new("from", "From", "");
const TO: Label = Label::new("to", "To", "");
const POINTS: Number = Number::new(
    Label::new("points", "Points", ""),
    2.0,
    limits::SWEEP_CELLS as f64,
)
.whole();
const SCALE: Choice<bool> = Choice {
    label: Label::new("scale", "Spacing", ""),
    options: &[("linear", "Even", false), ("log", "Logarithmic", true)],
};
/// How many actors' ends a cell keeps, for the frontier.
const MOST_ENDS: usize = 32;

/// Something numeric that can be swept.
struct Parameter {
    /// A learner's key, `model.` and a model's, or `steps`.
    key: String,
    name: String,
    /// One for each place that it sets.
    controls: Vec<Control>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Axis {
    pub key: String,
    pub name: String,
    pub values: Vec<f64>,
    pub logarithmic: bool,
    pub paths: Vec<String>,
}

impl Axis {
    /// What sets the parameter to `value`.
    pub fn edits(&self, value: f64) -> impl Iterator<Item = Edit> {
        self.paths
            .iter()
            .map(move |path| Edit::set(path, json_number(value)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sweep {
    /// Cells go along the first, and then along the second if there is one.
    pub axes: Vec<Axis>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub index: usize,
    /// By run, or why this setting cannot be run.
    pub runs: std::result::Result<Vec<Score>, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    /// By curve: its last value, and its mean over all steps.
    pub measures: Vec<(Curve, [Statistics; 2])>,
    pub diverged: usize,
    /// Some actors' last mean and variance.
    pub ends: Vec<[f64; 2]>,
}

impl Score {
    pub fn of(&self, curve: Curve, area: bool) -> Option<&Statistics> {
        self.measures
            .iter()
            .find(|measure| measure.0 == curve)
            .map(|measure| &measure.1[usize::from(area)])
    }
}

fn parameters(runs: &[Run], model: &[Control], experiment: &[Control]) -> Vec<Parameter> {
    let mut found: Vec<Parameter> = Vec::new();
    let mut add = |key: String, name: String, control: &Control| match found
        .iter_mut()
        .find(|other| other.key == key)
    {
        _ if !matches!(control.input, Input::Number { .. }) => {}
        Some(parameter) => parameter.controls.push(control.clone()),
        None => found.push(Parameter {
            key,
            name,
            controls: vec![control.clone()],
        }),
    };
    let named = |label: &Label| {
        format!("{} {}", label.name, label.symbol)
            .trim_end()
            .to_string()
    };
    let dotted =
        |path: &str, skipped: usize| path.split('/').skip(skipped).collect::<Vec<_>>().join(".");
    for control in runs.iter().flat_map(|run| &run.controls) {
        // Learners call their main step size by different names, and comparing them needs one name for all.
        match control.label.key {
            "step" | "alpha" => add("step".into(), "Step size".into(), control),
            _ => add(dotted(&control.path, 3), named(&control.label), control),
        }
    }
    for control in runs
        .iter()
        .flat_map(|run| &run.controls)
        .filter(|control| control.label.key == "alpha")
    {
        add("alpha".into(), named(&control.label), control);
    }
    model
        .iter()
        .for_each(|control| add(dotted(&control.path, 1), named(&control.label), control));
    experiment
        .iter()
        .take(1)
        .for_each(|control| add("steps".into(), named(&control.label), control));
    found
}

/// `taken` is the other axis, and `absent` names the choice of having none.
fn read_axis(
    field: Field,
    offered: &[Parameter],
    taken: Option<&Axis>,
    absent: Pick,
) -> Result<(Option<Axis>, Vec<Control>)> {
    let mut fields = Fields::new(field.clone())?;
    let is_free = |parameter: &&Parameter| {
        !taken.is_some_and(|axis| {
            parameter
                .controls
                .iter()
                .any(|control| axis.paths.contains(&control.path))
        })
    };
    let offered: Vec<&Parameter> = offered.iter().filter(is_free).collect();
    let choose = |parameter: &&Parameter| {
        Pick::setting(
            &parameter.name,
            &field.path,
            json!({ "parameter": parameter.key }),
        )
    };
    let options: Vec<Pick> = [absent.clone()]
        .into_iter()
        .chain(offered.iter().map(choose))
        .collect();
    let label = Label {
        name: if taken.is_some() { "And" } else { "Sweep" },
        ..PARAMETER
    };
    if field.value.is_null() {
        fields.show(
            label,
            Input::Pick {
                options,
                selected: 0,
            },
        );
        return Ok((None, fields.controls));
    }
    let word = fields.at(PARAMETER.key);
    let key = word.text()?;
    let Some(position) = offered.iter().position(|parameter| parameter.key == key) else {
        let error = InputError::unknown(
            &word.place,
            "parameter",
            key,
            offered.iter().map(|parameter| parameter.key.as_str()),
        );
        return Err(
            error.with_remedies([crate::input::Remedy::new("Stop sweeping it", absent.edits)])
        );
    };
    fields.show(
        label,
        Input::Pick {
            options,
            selected: position + 1,
        },
    );
    let parameter = offered[position];
    let Input::Number {
        allowed,
        slider,
        logarithmic,
        whole,
        ..
    } = parameter.controls[0].input
    else {
        unreachable!("only numbers are offered")
    };
    let (least, most) = slider.unwrap_or((allowed.0, allowed.0 + 9.0));
    // γ = 1 is refused wherever episodes never end.
    let most = if key == "model.gamma" { 0.99 } else { most };
    let end = |label| Number {
        whole,
        ..Number::new(label, allowed.0, allowed.1)
    };
    let (from, to) = (
        fields.number(&end(FROM), least)?,
        fields.number(&end(TO), most)?,
    );
    let points = fields.count(&POINTS, if taken.is_some() { 9 } else { 13 })?;
    let logarithmic = fields.choice(&SCALE, logarithmic && from > 0.0)?;
    if from >= to || (logarithmic && from <= 0.0) {
        return Err(field.error(if from >= to {
            "\"from\" must be below \"to\""
        } else {
            "logarithmic spacing needs \"from\" above 0"
        }));
    }
    let value = |point: usize| {
        let share = point as f64 / (points - 1) as f64;
        let x = if logarithmic {
            from * libm::pow(to / from, share)
        } else {
            from + (to - from) * share
        };
        // Round numbers make short links when a point is loaded.
        let digits =
            3.0 + libm::log10(x.abs() / (to - from)).max(0.0).ceil() + f64::from(points > 40);
        if whole {
            x.round()
        } else if point.is_multiple_of(points - 1) {
            round_to(x, 14)
        } else {
            round_to(x, digits as usize)
        }
    };
    let mut values: Vec<f64> = (0..points).map(value).collect();
    values.dedup();
    let paths = parameter
        .controls
        .iter()
        .map(|control| control.path.clone())
        .collect();
    Ok((
        Some(Axis {
            key: key.into(),
            name: parameter.name.clone(),
            values,
            logarithmic,
            paths,
        }),
        fields.finish()?,
    ))
}

impl Sweep {
    /// Gives the controls of each axis too. The first of the `experiment`'s controls is its length.
    pub fn read(
        field: Field,
        runs: &[Run],
        model: &[Control],
        experiment: &[Control],
    ) -> Result<(Option<Self>, Vec<Vec<Control>>)> {
        let (mut fields, offered) = (
            Fields::new(field.clone())?,
            parameters(runs, model, experiment),
        );
        fields.allow_only(&["x", "y"])?;
        let (x, first) = read_axis(
            fields.at("x"),
            &offered,
            None,
            Pick::setting("Nothing", &field.path, ()),
        )?;
        let Some(x) = x else {
            return if field.value.is_null() {
                Ok((None, vec![first]))
            } else {
                Err(field.error("\"x\" is missing"))
            };
        };
        let second = fields.at("y");
        let (y, second) = read_axis(
            second.clone(),
            &offered,
            Some(&x),
            Pick::setting("Nothing else", &second.path, ()),
        )?;
        let sweep = Self {
            axes: [x].into_iter().chain(y).collect(),
        };
        limits::check(&field.place, "settings", sweep.cells(), limits::SWEEP_CELLS)?;
        Ok((Some(sweep), vec![first, second]))
    }

    pub fn cells(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// Each axis with its value in a cell.
    pub fn setting(&self, cell: usize) -> impl Iterator<Item = (&Axis, f64)> {
        let width = self.axes[0].values.len();
        self.axes
            .iter()
            .zip([cell % width, cell / width])
            .map(|(axis, index)| (axis, axis.values[index]))
    }

    /// What loads a cell's setting.
    pub fn edits(&self, cell: usize) -> Vec<Edit> {
        self.setting(cell)
            .flat_map(|(axis, value)| axis.edits(value))
            .collect()
    }

    /// A cell's own experiment.
    pub fn document(&self, whole: &Document, cell: usize) -> Result<Document> {
        let mut document = whole.clone();
        self.edits(cell)
            .iter()
            .chain(&[Edit::remove("/sweep")])
            .try_for_each(|edit| document.edit(edit))?;
        Ok(document)
    }

    pub(super) fn results(&self, plan: &Plan, cells: &[Cell]) -> Value {
        let mut ordered = vec![None; self.cells()];
        cells
            .iter()
            .for_each(|cell| ordered[cell.index] = Some(&cell.runs));
        let run = |(index, run): (usize, &Run)| {
            let scores = || {
                ordered.iter().map(|cell| {
                    cell.and_then(|runs| runs.as_ref().ok())
                        .map(|runs| &runs[index])
                })
            };
            let measure = |curve: Curve, area: bool| {
                let series = |(name, read): &super::results::Statistic| {
                    (
                        name.to_string(),
                        scores()
                            .map(|score| score.and_then(|score| score.of(curve, area)).map(read))
                            .collect(),
                    )
                };
                super::results::STATISTICS
                    .iter()
                    .map(series)
                    .collect::<Map<String, Value>>()
            };
            let mut curves = Map::new();
            for &curve in run.learner.curves() {
                curves.insert(
                    curve.key().into(),
                    json!({ "final": measure(curve, false), "area": measure(curve, true) }),
                );
            }
            let diverged: Value = scores()
                .map(|score| score.map(|score| score.diverged))
                .collect();
            json!({ "label": run.label, "curves": curves, "diverged": diverged })
        };
        let mut results =
            json!({ "runs": plan.runs.iter().enumerate().map(run).collect::<Value>() });
        for (axis, key) in self.axes.iter().zip(["x", "y"]) {
            results[key] = json!({ "parameter": axis.key, "values": axis.values });
        }
        results["refused"] = ordered
            .iter()
            .map(|cell| cell.and_then(|runs| runs.as_ref().err()).cloned())
            .collect();
        results
    }
}

impl Cell {
    /// Sums up a cell's finished experiment.
    pub fn new(index: usize, collector: &Collector) -> Self {
        let plan = &collector.plan;
        let score = |(run, frames): (&Run, &Vec<super::Frame>)| {
            let (curves, last) = (run.learner.curves(), &frames[frames.len() - 1]);
            let mut areas = frames[0].values.clone();
            for pair in frames.windows(2) {
                let width = (pair[1].step - pair[0].step) as f64;
                pair.iter().for_each(|frame| {
                    crate::linalg::add_scaled(&mut areas, width / 2.0, &frame.values)
                });
            }
            areas.iter_mut().for_each(|area| *area /= last.step as f64);
            let measure = |(index, &curve): (usize, &Curve)| {
                (
                    curve,
                    [
                        last.statistics[index],
                        Statistics::new(column(&areas, index, curves.len()), plan.delta),
                    ],
                )
            };
            let trials = last
                .values
                .chunks(curves.len())
                .take(if plan.goal == Goal::Improve {
                    MOST_ENDS
                } else {
                    0
                });
            Score {
                measures: curves.iter().enumerate().map(measure).collect(),
                diverged: last.diverged,
                ends: trials.map(ActorCritic::moments_in).collect(),
            }
        };
        Self {
            index,
            runs: Ok(plan.runs.iter().zip(&collector.frames).map(score).collect()),
        }
    }
}
