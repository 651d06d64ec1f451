//! The Theory tab, for the run on show.

use nalgebra::DMatrix;

use super::article::{Block, Section, Table};
use crate::input::{Edit, Remedy};
use crate::learn::actor_critic::ActorCritic;
use crate::learn::evaluation::{EvaluationTask, Evaluator};
use crate::learn::rules::{MV, PE};
use crate::mdp::json_number;
use crate::run::Plan;
use crate::text::{plural, short, significant};
use crate::theory;
use crate::theory::{Accuracy, C_CORRECTION, Condition, MOST_WEIGHTS, Prediction, Theorem};

/// Larger matrices can be copied, but are not shown.
const MOST_SHOWN: usize = 24;

pub struct Report {
    pub sections: Vec<Section>,
    /// Of the mean update, for each unit of step size. Empty if they are too costly.
    pub eigenvalues: Vec<[f64; 2]>,
}

impl Report {
    pub fn new(plan: &Plan) -> Self {
        let (run, theorem_checks) = (
            &plan.runs[plan.view.run],
            theory::theorem_checks(plan, plan.view.run),
        );
        let (evaluator, actor) = (
            run.learner_as::<Evaluator>(),
            run.learner_as::<ActorCritic>(),
        );
        let task = evaluator
            .as_ref()
            .map(|own| &*own.task)
            .or(actor.as_ref().map(|own| &own.start));
        let task = task.expect("a learner evaluates or improves");
        let matrices = theory::curvature(task).map(|curvature| curvature.matrices);

        let mut update = Section::new(&format!("{}: the update", run.algorithm.name));
        run.algorithm
            .formulas
            .iter()
            .for_each(|(formula, _)| update.formula(formula));
        update.text(&format!(
            "From “{}”. Here g is γ, or 0 where the return ends.",
            run.algorithm.source
        ));

        let mean_update = match &evaluator {
            Some(evaluator) => theory::mean_update(evaluator),
            None => matrices.as_ref().map(|matrices| matrices.m.clone()),
        };
        let eigenvalues = mean_update
            .as_ref()
            .and_then(theory::eigenvalues)
            .unwrap_or_default();
        let mut assumptions = Section::new("Assumptions");
        let least = eigenvalues.iter().map(|value| value[0]).reduce(f64::min);
        let stable = least.map(|least| {
            Condition::new(
                least >= 0.0,
                "a stable mean update",
                &format!("its eigenvalues' least real part is {}", short(least)),
            )
        });
        for Condition {
            need, found, met, ..
        } in theorem_checks.assumptions.iter().chain(&stable)
        {
            assumptions.check(*met, format!("Needs {need}: {found}."), None);
        }

        let mut constants = Section::new("Constants");
        let mut table = Table::new("", &["Symbol", "Value", "Meaning"]);
        for &(symbol, meaning, value) in &theorem_checks.constants {
            table
                .rows
                .push(vec![symbol.into(), significant(value, 4), meaning.into()]);
        }
        constants.table(table);
        if matrices.is_none() {
            constants.text(&format!("μ, the bounds that need it and the matrices are left out: they are too costly past {MOST_WEIGHTS} weights, or with this many dense features."));
        }

        let mut predictions = Section::new("Predictions and bounds");
        if !plan.theory {
            let remedy = Remedy::new("Draw them", [Edit::remove("/theory")]);
            predictions.check(
                false,
                "This experiment leaves predictions and bounds out.".into(),
                Some(remedy),
            );
        }
        evaluator
            .iter()
            .for_each(|evaluator| describe_prediction(&mut predictions, evaluator));
        // Those that apply come first.
        for applies in [true, false] {
            let theorems = theorem_checks
                .theorems
                .iter()
                .filter(|theorem| theorem.obstacle.is_none() == applies);
            theorems.for_each(|theorem| describe_theorem(&mut predictions, theorem, plan));
        }
        predictions.text(&match theorem_checks.theorems.first() {
            Some(theorem) if theorem.number.contains('.') => format!(
                "From “{MV}”. The fixed point is w*, or w with the subscript ζ if regularised. The average leaves out k iterates and has N = t − k; z₀ = w₀ − w* and a = 2μ + ζ."
            ),
            Some(_) => format!("From “{PE}”. Its constants are unspecified, and are set to 1."),
            None => "Neither paper has a theorem to show for this run.".into(),
        });

        let mut tables = Section::new("Matrices");
        describe_matrices(&mut tables, task, matrices);
        Self {
            sections: vec![predictions, update, assumptions, constants, tables],
            eigenvalues,
        }
    }
}

fn describe_prediction(section: &mut Section, evaluator: &Evaluator) {
    section.blocks.push(Block::Heading {
        text: "Predicted error".into(),
    });
    let (met, text) = match Prediction::new(evaluator).map(|prediction| prediction.accuracy) {
        Ok(Accuracy::Exact) => (
            true,
            "The dashed line is the exact root mean square over all possible trials, or the mean of a squared error."
                .into(),
        ),
        Ok(Accuracy::Limit) => (
            true,
            "The exact curve is too costly here. The dashed line has the exact bias, and the noise that updates have at the fixed point.".into(),
        ),
        Err(reason) => (false, format!("No prediction is drawn: {reason}.")),
    };
    section.check(met, text, None);
}

fn describe_theorem(section: &mut Section, theorem: &Theorem, plan: &Plan) {
    let suffix = if theorem.up_to_constant {
        ", up to a constant"
    } else {
        ""
    };
    section.blocks.push(Block::Heading {
        text: format!(
            "Theorem {}: {}{suffix}",
            theorem.number,
            crate::text::lowered(theorem.title)
        ),
    });
    section.formula(theorem.formula);
    if let Some(Condition {
        need,
        found,
        remedy,
        ..
    }) = &theorem.obstacle
    {
        return section.check(
            false,
            format!("Not drawn: it needs {need}, but {found}."),
            remedy.clone(),
        );
    }
    let (view, is_guide) = (&plan.view, theorem.up_to_constant);
    let is_shown = view.curve == theorem.curve
        && if is_guide {
            view.guides || theorem.number == "4.3"
        } else {
            view.bounds
        };
    let edits = [
        Edit::set("/view/curve", theorem.curve.key()),
        Edit::set(
            if is_guide {
                "/view/guides"
            } else {
                "/view/bounds"
            },
            true,
        ),
    ];
    let (last, steps) = (
        theorem.values[theorem.values.len() - 1],
        plural(plan.steps() as usize, "step"),
    );
    let text = format!(
        "It gives {} for the {} after {steps}.",
        short(last),
        crate::text::lowered(theorem.curve.name())
    );
    section.check(
        true,
        text,
        (!is_shown).then(|| Remedy::new("Show it on the plot", edits)),
    );
    for Condition { need, found, .. } in theorem.caveats.iter().filter(|caveat| !caveat.met) {
        section.check(false, format!("Not met: {need} ({found})."), None);
    }
    section.text(theorem.remark);
}

fn describe_matrices(
    section: &mut Section,
    task: &EvaluationTask,
    matrices: Option<theory::Matrices>,
) {
    let mdp = &task.model.mdp;
    let mut add = |name: &str, caption: &str, matrix: &DMatrix<f64>, names: [&[String]; 2]| {
        let (by_row, mut copy) = (matrix.transpose(), String::new());
        let mut table = Table::new(caption, &[""]);
        let is_small = matrix.nrows() <= MOST_SHOWN;
        table
            .header
            .extend(names[1].iter().filter(|_| is_small).cloned());
        for (row, name) in by_row.as_slice().chunks(matrix.ncols()).zip(names[0]) {
            copy += &(row
                .iter()
                .map(|&x| json_number(x).to_string())
                .collect::<Vec<_>>()
                .join("\t")
                + "\n");
            if is_small {
                table.push(name, row);
            }
        }
        section.blocks.push(Block::Matrix {
            name: format!("{name} ({} × {})", matrix.nrows(), matrix.ncols()),
            table,
            copy,
        });
    };
    if mdp.states.len() <= MOST_WEIGHTS {
        let states: Vec<String> = mdp.states.iter().cloned().collect();
        add(
            "P",
            "The chance of going on from each state to each, under the policy.",
            &task.chain.p.to_dense(),
            [&states, &states],
        );
        add(
            "C",
            C_CORRECTION,
            &task.chain.c.to_dense(),
            [&states, &states],
        );
    }
    if let Some(theory::Matrices { m, xi, sigma }) = matrices {
        let (names, of_value) = (
            super::summary::weight_names(sigma.nrows(), xi.len(), true),
            sigma.nrows(),
        );
        add(
            "M",
            "The mean update is w ← w + β (ξ − M w). The upper left block is A.",
            &m,
            [&names, &names],
        );
        add(
            "ξ",
            "The upper part is b.",
            &DMatrix::from_vec(xi.len(), 1, xi),
            [&names, &["ξ".into()]],
        );
        add(
            "Σ",
            "The features' second moment, ΦᵀDΦ.",
            &sigma,
            [&names[..of_value], &names[..of_value]],
        );
    }
    if mdp.states.len() > MOST_WEIGHTS {
        section.text(&format!("P and C are left out past {MOST_WEIGHTS} states."));
    }
}
