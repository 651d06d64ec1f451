//! The `tdlab` command line.

mod cli;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};
use cli::outputs::{self, Outputs};
use cli::runner;
use cli::source::{self, Overrides};
use tdlab::experiment::link;
use tdlab::input::Result;
use tdlab::run::solution;

/// Learn the value and the risk of a policy in a finite MDP, beside the exact answer.
#[derive(Parser)]
#[command(name = "tdlab", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run an experiment and print its results as JSON
    Run {
        /// An experiment, a model in any format that the page imports, a link, or - for standard input
        #[arg(value_name = "FILE-OR-LINK")]
        source: String,
        #[command(flatten)]
        overrides: Overrides,
        /// How many threads share the trials [default: one for each core]
        #[arg(long, value_name = "N")]
        threads: Option<NonZeroUsize>,
        /// Also write the curves as a tidy table; - prints it in place of the JSON
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
        /// Also write the convergence plot; - prints it in place of the JSON
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Print a model's exact answers as JSON
    Solve {
        /// An experiment, a model in any format that the page imports, a link, or - for standard input
        #[arg(value_name = "FILE-OR-LINK")]
        source: String,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Print the fragment that opens an experiment on the page
    Link {
        /// An experiment file, or - for standard input
        #[arg(value_name = "FILE")]
        source: String,
    },
}

fn main() -> ExitCode {
    match execute(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tdlab: {error}");
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command) -> Result<()> {
    match command {
        Command::Run {
            source,
            overrides,
            threads,
            csv,
            svg,
        } => {
            let outputs = Outputs::checked(csv, svg, &source)?;
            let plan = source::plan(&source, &overrides)?;
            let collector = runner::run(Arc::new(plan), threads)?;
            outputs.write(&collector)
        }
        Command::Solve { source, overrides } => {
            let imported = source::read(&source, &overrides)?;
            let solved = solution(&imported).map_err(|error| overrides.explain(error))?;
            outputs::print(&solved.to_string())
        }
        Command::Link { source } => {
            let plan = source::plan(&source, &Overrides::default())?;
            outputs::print(&link::encode(&plan.document))
        }
    }
}
