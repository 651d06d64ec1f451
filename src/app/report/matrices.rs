//! The matrices behind a run, to read or to copy.

use nalgebra::DMatrix;

use super::ShownPolicy;
use crate::app::article::{Block, Section, Table};
use crate::app::weight_names;
use crate::exact::Chain;
use crate::input::json_number;
use crate::learn::evaluation::EvaluationTask;
use crate::mdp::Policy;
use crate::theory::{C_CORRECTION, MOST_WEIGHTS, Matrices};

/// Larger matrices can be copied, but are not shown.
const MOST_SHOWN: usize = 24;

pub(crate) fn section(
    task: &EvaluationTask,
    shown: Option<&ShownPolicy>,
    matrices: Option<Matrices>,
) -> Section {
    let mut section = Section::new("Matrices");
    let has_few_states = task.model.mdp.states.len() <= MOST_WEIGHTS;
    if let Some(shown) = shown {
        section.text(&format!(
            "P and C are those of the policy on the graph ({}). All else on this tab is for the first, uniform policy.",
            shown.name
        ));
    }
    if has_few_states {
        section.blocks.extend(of_states(task, shown));
    }
    section
        .blocks
        .extend(matrices.into_iter().flat_map(of_weights));
    if !has_few_states {
        section.text(&format!("P and C are left out past {MOST_WEIGHTS} states."));
    }
    section
}

fn of_states(task: &EvaluationTask, shown: Option<&ShownPolicy>) -> [Block; 2] {
    let mdp = &task.model.mdp;
    let learned = shown.map(|shown| Chain::new(mdp, &Policy::from_chances(shown.chances.clone())));
    let chain = learned.as_ref().unwrap_or(&task.chain);
    let states: Vec<String> = mdp.states.iter().cloned().collect();
    let going_on = "The chance of going on from each state to each, under the policy.";
    [
        block("P", going_on, &chain.p.to_dense(), &states, &states),
        block("C", C_CORRECTION, &chain.c.to_dense(), &states, &states),
    ]
}

fn of_weights(Matrices { m, xi, sigma }: Matrices) -> [Block; 3] {
    let names = weight_names(sigma.nrows(), xi.len(), true);
    let of_value = &names[..sigma.nrows()];
    let xi = DMatrix::from_vec(xi.len(), 1, xi);
    [
        block(
            "M",
            "The mean update is w ← w + β (ξ − M w). The upper left block is A.",
            &m,
            &names,
            &names,
        ),
        block("ξ", "The upper part is b.", &xi, &names, &["ξ".into()]),
        block(
            "Σ",
            "The features' second moment, ΦᵀDΦ.",
            &sigma,
            of_value,
            of_value,
        ),
    ]
}

fn block(
    symbol: &str,
    caption: &str,
    matrix: &DMatrix<f64>,
    row_names: &[String],
    column_names: &[String],
) -> Block {
    let rows: Vec<Vec<f64>> = matrix
        .row_iter()
        .map(|row| row.iter().copied().collect())
        .collect();
    let mut table = Table::new(caption, &[""]);
    if rows.len() <= MOST_SHOWN {
        table.header.extend_from_slice(column_names);
        for (name, row) in row_names.iter().zip(&rows) {
            table.push(name, row);
        }
    }
    Block::Matrix {
        name: format!("{symbol} ({} × {})", matrix.nrows(), matrix.ncols()),
        table,
        copy: rows.iter().map(|row| tab_separated(row)).collect(),
    }
}

fn tab_separated(row: &[f64]) -> String {
    let cells: Vec<String> = row.iter().map(|&x| json_number(x).to_string()).collect();
    cells.join("\t") + "\n"
}
