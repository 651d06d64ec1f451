//! How an experiment is shown. It travels in the link, and never affects results.

use serde::{Deserialize, Serialize};

use crate::input::{
    Choice, Control, Field, Fields, Input, InputError, Label, Number, Pick, Result,
};
use crate::learn::{Curve, Goal};
use crate::mdp::Mdp;
use crate::run::Run;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Center {
    Mean,
    Median,
    Rms,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Band {
    /// The middle 95% of trials.
    Spread,
    /// A 95% confidence interval of the mean.
    Confidence,
    None,
}

/// What colours the graph's states.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shade {
    Mean,
    Deviation,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Tab {
    Frontier,
    Values,
    Returns,
    Weights,
    Theory,
    Sweep,
    Edit,
}

/// How fast time passes on the page. The trials themselves always run flat out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speed {
    /// So many steps a second.
    Steps(f64),
    /// So many powers of ten a second.
    Decades(f64),
    FlatOut,
}

pub const TAB: Choice<Tab> = Choice {
    label: Label::new("tab", "Details", ""),
    options: &[
        ("frontier", "Frontier", Tab::Frontier),
        ("values", "Values", Tab::Values),
        ("returns", "Returns", Tab::Returns),
        ("weights", "Weights", Tab::Weights),
        ("theory", "Theory", Tab::Theory),
        ("sweep", "Sweep", Tab::Sweep),
        ("edit", "Edit model", Tab::Edit),
    ],
};
const SPEED: Choice<Speed> = Choice {
    label: Label::new("speed", "Speed", ""),
    options: &[
        ("step", "Step by step", Speed::Steps(0.7)),
        ("slow", "Slow", Speed::Steps(8.0)),
        ("medium", "Medium", Speed::Decades(0.25)),
        ("fast", "Fast", Speed::Decades(1.0)),
        ("full", "Flat out", Speed::FlatOut),
    ],
};
const MEASURE: Choice<bool> = Choice {
    label: Label::new("measure", "Measure", ""),
    options: &[
        ("final", "At the last step", false),
        ("area", "Area under the curve", true),
    ],
};
const STATE: Label = Label::new("state", "From state", "");
const POINT: Number = Number::new(Label::new("point", "Frontier point", ""), 0.0, 1e6).whole();
const PREDICTIONS: Label = Label::new("predictions", "Draw predictions", "");
const BOUNDS: Label = Label::new("bounds", "Draw bounds", "");
const GUIDES: Label = Label::new("guides", "Draw guides, up to a constant", "");
const EPSILON: Number = Number::new(
    Label::new("epsilon", "Accuracy for sample sizes", "ε"),
    1e-30,
    1e30,
)
.log_slider(1e-4, 1.0);
const PAUSED: Label = Label::new("paused", "Start paused", "");
const CONCEALED: Label = Label::new("concealed", "Hide the exact answer until “Reveal”", "");
const SHADE: Choice<Shade> = Choice {
    label: Label::new("shade", "Colour by", ""),
    options: &[
        ("mean", "Colour: mean", Shade::Mean),
        ("deviation", "Colour: deviation", Shade::Deviation),
    ],
};
const RUN: Label = Label::new("run", "Learner shown", "");
const TRIAL: Label = Label::new("trial", "Trial shown", "");
const CURVE: Label = Label::new("curve", "Curve", "");
const CENTER: Choice<Center> = Choice {
    label: Label::new("center", "Line", ""),
    options: &[
        ("mean", "Mean", Center::Mean),
        ("median", "Median", Center::Median),
        ("rms", "RMS", Center::Rms),
    ],
};
const BAND: Choice<Band> = Choice {
    label: Label::new("band", "Band", ""),
    options: &[
        ("spread", "95% of trials", Band::Spread),
        ("confidence", "95% CI of the mean", Band::Confidence),
        ("none", "No band", Band::None),
    ],
};
const AXIS: Choice<bool> = Choice {
    label: Label::new("axis", "Against", ""),
    options: &[("steps", "Iterations", false), ("samples", "Samples", true)],
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct View {
    pub curve: Curve,
    pub center: Center,
    pub band: Band,
    pub against_samples: bool,
    /// The run that the graph shows.
    pub run: usize,
    /// The trial that it shows, or `None` for the mean of all.
    pub trial: Option<usize>,
    pub shade: Shade,
    pub tab: Tab,
    /// The state whose returns are shown, or `None` for the start.
    pub state: Option<usize>,
    /// The point of the frontier whose policy the graph shows.
    pub point: Option<usize>,
    pub predictions: bool,
    pub bounds: bool,
    pub guides: bool,
    pub epsilon: f64,
    /// Whether a sweep is judged by the area under the curve.
    pub area: bool,
    pub speed: Speed,
    pub paused: bool,
    pub concealed: bool,
    /// The panels and controls that students do not see, by key.
    pub hidden: Vec<String>,
}

impl View {
    pub fn read(
        field: Field,
        runs: &[Run],
        mdp: &Mdp,
        watched: usize,
    ) -> Result<(Self, Vec<Control>)> {
        let (mut fields, goal) = (Fields::new(field)?, runs[0].algorithm.goal);
        let mut hidden = Vec::new();
        if let Some(list) = fields.get("hide") {
            hidden = list
                .items()?
                .map(|item| item.name())
                .collect::<Result<_>>()?;
        }
        let samples: Vec<u64> = runs
            .iter()
            .map(|run| run.learner.cost().samples_per_step)
            .collect();
        let countable = goal == Goal::Improve && !samples.contains(&0);
        let run = read_position(
            &mut fields,
            RUN,
            1,
            runs.iter().map(|run| run.label.clone()),
        )?;
        let trials = ["All trials".into()]
            .into_iter()
            .chain((1..=watched).map(|trial| format!("Trial {trial}")));
        let view = Self {
            trial: read_position(&mut fields, TRIAL, 0, trials)?.checked_sub(1),
            shade: fields.choice(&SHADE, Shade::Mean)?,
            curve: read_curve(&mut fields, runs)?,
            center: fields.choice(&CENTER, Center::Mean)?,
            band: fields.choice(&BAND, Band::Spread)?,
            against_samples: fields
                .choice(&AXIS, samples.iter().any(|&count| count != samples[0]))?
                && countable,
            tab: read_tab(&mut fields, goal, &hidden)?,
            state: read_state(&mut fields, mdp)?,
            point: fields
                .optional_number(&POINT, None)?
                .map(|point| point as usize),
            predictions: fields.toggle(PREDICTIONS, true)?,
            bounds: fields.toggle(BOUNDS, true)?,
            guides: fields.toggle(GUIDES, false)?,
            epsilon: fields.number(&EPSILON, 0.01)?,
            area: fields.choice(&MEASURE, false)?,
            speed: fields.choice(&SPEED, Speed::FlatOut)?,
            paused: fields.toggle(PAUSED, false)?,
            concealed: fields.toggle(CONCEALED, false)?,
            hidden,
            run,
        };
        [RUN, TRIAL]
            .into_iter()
            .for_each(|owner| fields.drop_with(owner, &[POINT.label]));
        let has_variance = runs[run].learner.curves().contains(&Curve::ReturnVariance);
        let mut controls = fields.finish()?;
        let idle = [
            (AXIS.label, !countable),
            (SHADE.label, !has_variance),
            (RUN, runs.len() == 1),
        ];
        controls.retain(|control| {
            !idle
                .iter()
                .any(|(label, idle)| *idle && label.key == control.label.key)
        });
        Ok((view, controls))
    }
}

/// A position in a list that files number from `first`. One past the end, as after a removal, means the first.
fn read_position(
    fields: &mut Fields,
    label: Label,
    first: usize,
    names: impl Iterator<Item = String>,
) -> Result<usize> {
    let field = fields.at(label.key);
    let options: Vec<Pick> = names
        .zip(first..)
        .map(|(name, number)| Pick::setting(&name, &field.path, number))
        .collect();
    let numbering = Number::new(label, first as f64, 1e4).whole();
    let given = fields
        .get(label.key)
        .map_or(Ok(first as f64), |field| field.number(&numbering))? as usize
        - first;
    let selected = if given < options.len() { given } else { 0 };
    fields.show(label, Input::Pick { options, selected });
    Ok(selected)
}

/// A curve that no run has, as after its learner is removed, gives way to the first that one does.
fn read_curve(fields: &mut Fields, runs: &[Run]) -> Result<Curve> {
    let field = fields.at(CURVE.key);
    let word = if field.value.is_null() {
        None
    } else {
        Some(field.text()?)
    };
    if let Some(word) = word.filter(|&word| Curve::ALL.iter().all(|curve| curve.key() != word)) {
        return Err(InputError::unknown(
            &field.place,
            "curve",
            word,
            Curve::ALL.map(Curve::key),
        ));
    }
    let offered: Vec<Curve> = Curve::ALL
        .into_iter()
        .filter(|curve| runs.iter().any(|run| run.learner.curves().contains(curve)))
        .collect();
    let selected = offered
        .iter()
        .position(|curve| Some(curve.key()) == word)
        .unwrap_or(0);
    let options = offered
        .iter()
        .map(|curve| Pick::setting(curve.name(), &field.path, curve.key()))
        .collect();
    fields.show(CURVE, Input::Pick { options, selected });
    Ok(offered[selected])
}

impl Tab {
    /// The tabs that an experiment of this kind has, each with its key and name.
    pub fn all(goal: Goal) -> impl Iterator<Item = (&'static str, &'static str, Self)> {
        let foreign = if goal == Goal::Evaluate {
            Self::Frontier
        } else {
            Self::Weights
        };
        TAB.options
            .iter()
            .copied()
            .filter(move |option| option.2 != foreign)
    }
}

/// A tab that is hidden, or that belongs to the other kind of learner, gives way to the first.
fn read_tab(fields: &mut Fields, goal: Goal, hidden: &[String]) -> Result<Tab> {
    let wanted = fields.choice(&TAB, Tab::Frontier)?;
    let shown = || {
        Tab::all(goal)
            .filter(|tab| hidden.iter().all(|key| key != tab.0))
            .map(|tab| tab.2)
    };
    Ok(shown()
        .find(|&tab| tab == wanted)
        .or(shown().next())
        .unwrap_or(Tab::Values))
}

/// A state that is gone, as after an edit, gives way to the start.
fn read_state(fields: &mut Fields, mdp: &Mdp) -> Result<Option<usize>> {
    const LISTED: usize = 200;
    let field = fields.at(STATE.key);
    let name = fields
        .get(STATE.key)
        .map(|field| field.name())
        .transpose()?;
    let state = name
        .and_then(|name| mdp.states.get_index_of(&name))
        .filter(|&state| !mdp.is_end(state));
    let (mut options, mut selected) = (vec![Pick::setting("From the start", &field.path, ())], 0);
    for other in mdp
        .live_states()
        .filter(|&other| other < LISTED || state == Some(other))
    {
        selected = if state == Some(other) {
            options.len()
        } else {
            selected
        };
        options.push(Pick::setting(
            &format!("From {}", mdp.states[other]),
            &field.path,
            mdp.states[other].as_str(),
        ));
    }
    fields.show(STATE, Input::Pick { options, selected });
    Ok(state)
}
