//! What theory predicts and bounds for the run on show, or why it cannot.

use crate::app::article::{Block, Section};
use crate::input::{Edit, Remedy};
use crate::learn::Goal;
use crate::learn::evaluation::Evaluator;
use crate::learn::rules::{MV, PE};
use crate::run::{Plan, remedy};
use crate::text::{lowered, plural, short};
use crate::theory::{Accuracy, Condition, Paper, Prediction, Statement, Theorem};

pub(crate) fn section(plan: &Plan, theorems: &[Theorem]) -> Section {
    let mut section = Section::new("Predictions and bounds");
    if !plan.experiment.theory {
        let remedy = Remedy::new("Draw them", [Edit::remove("/theory")]);
        section.check(
            false,
            "This experiment leaves predictions and bounds out.".into(),
            Some(remedy),
        );
    }
    if let Some(evaluator) = plan.runs[plan.view.run].learner.evaluation() {
        add_prediction(&mut section, evaluator);
    }
    let (applying, blocked): (Vec<_>, Vec<_>) = theorems
        .iter()
        .partition(|theorem| theorem.obstacle.is_none());
    for theorem in applying.into_iter().chain(blocked) {
        add_theorem(&mut section, theorem, plan);
    }
    section.text(&citation(
        theorems.first().map(|theorem| theorem.statement.paper),
    ));
    section
}

fn citation(paper: Option<Paper>) -> String {
    match paper {
        Some(Paper::MeanVariance) => format!(
            "From “{MV}”. The fixed point is w*, or w with the subscript ζ if regularised. The average leaves out k \
             iterates and has N = t − k; z₀ = w₀ − w* and a = 2μ + ζ."
        ),
        Some(Paper::PolicyEvaluation) => {
            format!("From “{PE}”. Its constants are unspecified, and are set to 1.")
        }
        None => "Neither paper has a theorem to show for this run.".into(),
    }
}

fn add_prediction(section: &mut Section, evaluator: &Evaluator) {
    const EXACT: &str = "The dashed line is the exact root mean square over all possible trials, or the mean of a squared error.";
    const LIMIT: &str = "The exact curve is too costly here. The dashed line has the exact bias, and the noise that \
                         updates have at the fixed point.";
    section.blocks.push(Block::Heading {
        text: "Predicted error".into(),
    });
    match Prediction::new(evaluator).map(|prediction| prediction.accuracy) {
        Ok(Accuracy::Exact) => section.check(true, EXACT.into(), None),
        Ok(Accuracy::Limit) => section.check(true, LIMIT.into(), None),
        Err(reason) => section.check(false, format!("No prediction is drawn: {reason}."), None),
    }
}

fn add_theorem(section: &mut Section, theorem: &Theorem, plan: &Plan) {
    let statement = &theorem.statement;
    let suffix = if statement.up_to_constant {
        ", up to a constant"
    } else {
        ""
    };
    let heading = format!(
        "Theorem {}: {}{suffix}",
        statement.number,
        lowered(statement.title)
    );
    section.blocks.push(Block::Heading { text: heading });
    section.formula(statement.formula);
    if let Some(Condition {
        need, found, fix, ..
    }) = &theorem.obstacle
    {
        let remedy = fix.map(|fix| remedy(fix, plan, plan.view.run));
        section.check(
            false,
            format!("Not drawn: it needs {need}, but {found}."),
            remedy,
        );
        return;
    }
    let last = short(theorem.values[theorem.values.len() - 1]);
    let steps = plural(plan.steps() as usize, "step");
    let text = format!(
        "It gives {last} for the {} after {steps}.",
        lowered(statement.curve.name())
    );
    section.check(true, text, showing(statement, plan));
    for Condition { need, found, .. } in theorem.caveats.iter().filter(|caveat| !caveat.met) {
        section.check(false, format!("Not met: {need} ({found})."), None);
    }
    section.text(statement.remark);
}

/// What would put the theorem on the plot. `None` if it is there.
fn showing(statement: &Statement, plan: &Plan) -> Option<Remedy> {
    let view = &plan.view;
    let (switch, is_on) = if statement.up_to_constant {
        // An actor has no other line of theory, so its guide is always drawn.
        (
            "/view/guides",
            view.guides || plan.experiment.goal == Goal::Improve,
        )
    } else {
        ("/view/bounds", view.bounds)
    };
    let is_shown = is_on && view.curve == statement.curve;
    let edits = [
        Edit::set("/view/curve", statement.curve.key()),
        Edit::set(switch, true),
    ];
    (!is_shown).then(|| Remedy::new("Show it on the plot", edits))
}
