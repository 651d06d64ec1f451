//! The experiment's `sweep`, as files give it.

use crate::input::{Field, Fields, Result, limits};
use crate::parameter::{Alternative, Arguments, Choice, Label, Number, Parameter};

pub(crate) const PARAMETER: Label = Label::new("parameter", "Parameter", "");
/// The ends must also suit the parameter, which is known only once the learners are set up.
pub(crate) const FROM: Number = Number::new(Label::new("from", "From", ""), f64::MIN, f64::MAX);
pub(crate) const TO: Number = Number::new(Label::new("to", "To", ""), f64::MIN, f64::MAX);
pub(crate) const POINTS: Number = Number::new(
    Label::new("points", "Points", ""),
    2.0,
    limits::SWEEP_CELLS as f64,
)
.whole();
/// It means whether the spacing is logarithmic.
pub(crate) const SCALE: Choice<bool> = Choice {
    label: Label::new("scale", "Spacing", ""),
    options: &[
        Alternative::new("linear", "Even", false),
        Alternative::new("log", "Logarithmic", true),
    ],
};
const RANGE: &[Parameter] = &[
    Parameter::Number(FROM),
    Parameter::Number(TO),
    Parameter::Number(POINTS),
    Parameter::Choice(&SCALE),
];

#[derive(Clone, PartialEq)]
pub(crate) struct SweepSpec {
    pub x: AxisSpec,
    pub y: Option<AxisSpec>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct AxisSpec {
    /// A learner's key, `model.` and a model's, or `steps`.
    pub parameter: String,
    /// Its ends, points and spacing.
    pub range: Arguments,
}

impl SweepSpec {
    pub(crate) fn read(field: &Field) -> Result<Self> {
        let mut fields = Fields::new(field.clone())?;
        fields.allow_only(&["x", "y"])?;
        let x = fields
            .read("x", AxisSpec::read)?
            .ok_or_else(|| field.error("\"x\" is missing"))?;
        Ok(Self {
            x,
            y: fields.read("y", AxisSpec::read)?,
        })
    }
}

impl AxisSpec {
    fn read(field: &Field) -> Result<Self> {
        let mut fields = Fields::new(field.clone())?;
        let parameter = fields.at(PARAMETER.key).text()?.into();
        let range = fields.arguments(RANGE)?;
        fields.finish()?;
        Ok(Self { parameter, range })
    }
}
