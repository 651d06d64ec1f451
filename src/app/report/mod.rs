//! The Theory tab, for the run on show.

mod matrices;
mod promises;

use serde::{Deserialize, Serialize};

use super::article::{Section, Table};
use crate::learn::Algorithm;
use crate::run::{Plan, theorem_checks};
use crate::text::{short, significant};
use crate::theory::{self, Condition, Constant, MOST_WEIGHTS};

/// Of a constant.
const DIGITS: usize = 4;

/// The policy on the graph, where that is not the model's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShownPolicy {
    pub name: String,
    /// By choice.
    pub chances: Vec<f64>,
}

pub(crate) struct Report {
    pub sections: Vec<Section>,
    /// Of the mean update, for each unit of step size. Empty if they are too costly.
    pub eigenvalues: Vec<[f64; 2]>,
}

impl Report {
    pub(crate) fn new(plan: &Plan, shown: Option<&ShownPolicy>) -> Self {
        let run = &plan.runs[plan.view.run];
        let checks = theorem_checks(plan, plan.view.run);
        let task = run.learner.task();
        let matrices = theory::curvature(task).map(|curvature| curvature.matrices);
        let mean_update = match run.learner.evaluation() {
            Some(evaluator) => theory::mean_update(evaluator),
            // An actor's critic is mean-variance TD.
            None => matrices.as_ref().map(|matrices| matrices.m.clone()),
        };
        let eigenvalues = mean_update
            .as_ref()
            .and_then(theory::eigenvalues)
            .unwrap_or_default();
        let sections = vec![
            promises::section(plan, &checks.theorems),
            update(run.algorithm),
            assumptions(&checks.assumptions, &eigenvalues),
            constants(&checks.constants, matrices.is_some()),
            matrices::section(task, shown, matrices),
        ];
        Self {
            sections,
            eigenvalues,
        }
    }
}

fn update(algorithm: &Algorithm) -> Section {
    let mut section = Section::new(&format!("{}: the update", algorithm.name));
    for formula in algorithm.formulas {
        section.formula(formula.symbols);
    }
    section.text(&format!(
        "From “{}”. Here g is γ, or 0 where the return ends.",
        algorithm.source
    ));
    section
}

fn assumptions(conditions: &[Condition], eigenvalues: &[[f64; 2]]) -> Section {
    let least_real_part = eigenvalues.iter().map(|&[real, _]| real).reduce(f64::min);
    let stable = least_real_part.map(|least| {
        let found = format!("its eigenvalues' least real part is {}", short(least));
        Condition::new(least >= 0.0, "a stable mean update", &found)
    });
    let mut section = Section::new("Assumptions");
    for Condition {
        need, found, met, ..
    } in conditions.iter().chain(&stable)
    {
        section.check(*met, format!("Needs {need}: {found}."), None);
    }
    section
}

fn constants(constants: &[Constant], has_matrices: bool) -> Section {
    let mut table = Table::new("", &["Symbol", "Value", "Meaning"]);
    for &Constant {
        symbol,
        meaning,
        value,
    } in constants
    {
        table.rows.push(vec![
            symbol.into(),
            significant(value, DIGITS),
            meaning.into(),
        ]);
    }
    let mut section = Section::new("Constants");
    section.table(table);
    if !has_matrices {
        section.text(&format!(
            "μ, the bounds that need it and the matrices are left out: they are too costly past {MOST_WEIGHTS} \
             weights, or with this many dense features."
        ));
    }
    section
}
