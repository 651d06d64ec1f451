//! How an experiment is shown. It travels in the link, and never affects results.

use serde::{Deserialize, Serialize};

use super::Run;
use crate::input::{Choice, Control, Error, Field, Fields, Input, Label, Number, Pick, Result};
use crate::learn::{Curve, Goal};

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

const SHADE: Choice<Shade> = Choice {
    label: Label::new("shade", "Colour by", ""),
    options: &[("mean", "Mean", Shade::Mean), ("deviation", "Deviation", Shade::Deviation)],
};
const RUN: Label = Label::new("run", "Learner shown", "");
const TRIAL: Label = Label::new("trial", "Trial shown", "");
const CURVE: Label = Label::new("curve", "Curve", "");
const CENTER: Choice<Center> = Choice {
    label: Label::new("center", "Line", ""),
    options: &[("mean", "Mean", Center::Mean), ("median", "Median", Center::Median), ("rms", "RMS", Center::Rms)],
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
}

impl View {
    pub fn read(field: Field, runs: &[Run], goal: Goal, watched: usize) -> Result<(Self, Vec<Control>)> {
        let mut fields = Fields::new(field)?;
        let samples: Vec<u64> = runs.iter().map(|run| run.learner.cost().samples_per_step).collect();
        let countable = goal == Goal::Improve && !samples.contains(&0);
        let run = read_position(&mut fields, RUN, 1, runs.iter().map(|run| run.label.clone()))?;
        let trials = ["All trials".into()].into_iter().chain((1..=watched).map(|trial| format!("Trial {trial}")));
        let view = Self {
            trial: read_position(&mut fields, TRIAL, 0, trials)?.checked_sub(1),
            shade: fields.choice(&SHADE, Shade::Mean)?,
            curve: read_curve(&mut fields, runs)?,
            center: fields.choice(&CENTER, Center::Mean)?,
            band: fields.choice(&BAND, Band::Spread)?,
            against_samples: fields.choice(&AXIS, samples.iter().any(|&count| count != samples[0]))? && countable,
            run,
        };
        let has_variance = runs[run].learner.curves().contains(&Curve::ReturnVariance);
        let mut controls = fields.finish()?;
        let idle = [(AXIS.label, !countable), (SHADE.label, !has_variance), (RUN, runs.len() == 1)];
        controls.retain(|control| !idle.iter().any(|(label, idle)| *idle && label.key == control.label.key));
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
    let options: Vec<Pick> =
        names.zip(first..).map(|(name, number)| Pick::setting(&name, &field.path, number)).collect();
    let numbering = Number::new(label, first as f64, 1e4).whole();
    let given = fields.get(label.key).map_or(Ok(first as f64), |field| field.number(&numbering))? as usize - first;
    let selected = if given < options.len() { given } else { 0 };
    fields.show(label, Input::Pick { options, selected });
    Ok(selected)
}

/// A curve that no run has, as after its learner is removed, gives way to the first that one does.
fn read_curve(fields: &mut Fields, runs: &[Run]) -> Result<Curve> {
    let field = fields.at(CURVE.key);
    let word = if field.value.is_null() { None } else { Some(field.text()?) };
    if let Some(word) = word.filter(|&word| Curve::ALL.iter().all(|curve| curve.key() != word)) {
        return Err(Error::unknown(&field.place, "curve", word, Curve::ALL.map(Curve::key)));
    }
    let offered: Vec<Curve> =
        Curve::ALL.into_iter().filter(|curve| runs.iter().any(|run| run.learner.curves().contains(curve))).collect();
    let selected = offered.iter().position(|curve| Some(curve.key()) == word).unwrap_or(0);
    let options = offered.iter().map(|curve| Pick::setting(curve.name(), &field.path, curve.key())).collect();
    fields.show(CURVE, Input::Pick { options, selected });
    Ok(offered[selected])
}
