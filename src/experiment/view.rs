//! How an experiment is shown. It travels in the link, and never affects results.

use serde::{Deserialize, Serialize};

use super::Run;
use crate::input::{Choice, Control, Error, Field, Fields, Input, Label, Pick, Result};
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
}

impl View {
    pub fn read(field: Field, runs: &[Run], goal: Goal) -> Result<(Self, Vec<Control>)> {
        let mut fields = Fields::new(field)?;
        let samples: Vec<u64> = runs.iter().map(|run| run.learner.cost().samples_per_step).collect();
        let compared = samples.iter().all(|&count| count > 0) && samples.iter().any(|&count| count != samples[0]);
        let view = Self {
            curve: read_curve(&mut fields, runs)?,
            center: fields.choice(&CENTER, Center::Mean)?,
            band: fields.choice(&BAND, Band::Spread)?,
            against_samples: fields.choice(&AXIS, compared)? && !samples.contains(&0),
            run: fields.get("run").map_or(Ok(1.0), |run| run.number_within((1.0, 16.0)))?.min(runs.len() as f64)
                as usize
                - 1,
        };
        let mut controls = fields.finish()?;
        controls.retain(|control| goal == Goal::Improve || control.label.key != AXIS.label.key);
        Ok((view, controls))
    }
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
