//! The `tdlab` command line.

use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};
use tdlab::draw::{self, Figure, Theme};
use tdlab::experiment::{Collector, Harvest, Plan, Share, curves_csv, link, results, solution};
use tdlab::import::{Imported, import};
use tdlab::input::{Edit, Error, Result, limits};
use tdlab::model::Repair;
use tdlab::page::{Panel, Stage};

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
        /// An experiment file, a link, or - for standard input
        #[arg(value_name = "FILE-OR-LINK")]
        source: String,
        /// How many threads share the trials [default: one for each core]
        #[arg(long, value_name = "N")]
        threads: Option<NonZeroUsize>,
        /// Also write the curves as a tidy table
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
        /// Also write the convergence plot
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Print a model's exact answers as JSON
    Solve {
        /// An experiment, a model in any format that the page imports, a link, or - for standard input
        #[arg(value_name = "FILE-OR-LINK")]
        source: String,
        /// The discount, in place of the model's
        #[arg(long, value_name = "G", allow_negative_numbers = true)]
        gamma: Option<f64>,
        /// Mend rows whose probabilities do not sum to 1
        #[arg(long, value_name = "HOW")]
        repair: Option<Repair>,
    },
    /// Print the fragment that opens an experiment on the page
    Link {
        /// An experiment file, or - for standard input
        #[arg(value_name = "FILE")]
        source: String,
    },
}

fn main() -> ExitCode {
    let printed =
        execute(Arguments::parse().command).and_then(|output| match writeln!(std::io::stdout(), "{output}") {
            // A reader such as `head` may leave early.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Error::new("output", error.to_string()))
            }
            _ => Ok(()),
        });
    match printed {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tdlab: {error}");
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command) -> Result<String> {
    match command {
        Command::Run { source, threads, csv, svg } => {
            let collector = run(Arc::new(plan(&source)?), threads)?;
            if let Some(path) = csv {
                write(&path, &curves_csv(&collector, false))?;
            }
            if let Some(path) = svg {
                let figure = Figure { standalone: true, ..Figure::new(720.0, 440.0, Theme::LIGHT) };
                write(&path, &draw::svg(&Stage::finished(&collector).draw(Panel::Convergence, figure)))?;
            }
            Ok(results(&collector).to_string())
        }
        Command::Solve { source, gamma, repair } => {
            if gamma.is_some_and(|gamma| !gamma.is_finite()) {
                return Err(Error::new("--gamma", "expected a number from 0 to 1"));
            }
            let mut imported = read(&source)?;
            let edits = gamma.map(|gamma| Edit::set("/model/gamma", gamma)).into_iter();
            edits
                .chain(repair.into_iter().flat_map(|repair| repair.remedy().edits))
                .try_for_each(|edit| imported.document.edit(&edit))?;
            let solved = solution(&imported).map_err(|mut error| {
                if error.remedies.iter().any(|remedy| Repair::of(&remedy.edits[0]).is_some()) {
                    error.cause += "; --repair rescale or --repair stay mends such rows";
                }
                error
            });
            Ok(solved?.to_string())
        }
        Command::Link { source } => Ok(link::encode(&plan(&source)?.document)),
    }
}

fn plan(source: &str) -> Result<Plan> {
    let imported = read(source)?;
    if !imported.is_foreign {
        return Plan::new(&imported.document);
    }
    let imported = imported.with_learners();
    Plan::new(&imported.document).inspect(|plan| eprintln!("{}", imported.summary(&plan.model.mdp).join(" ")))
}

fn read(source: &str) -> Result<Imported> {
    if link::is_link(source) {
        return link::decode(source).map(Imported::own);
    }
    let failed = |error: std::io::Error| Error::new(source, error.to_string());
    let file: Box<dyn Read> =
        if source == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(source).map_err(failed)?) };
    let mut bytes = Vec::new();
    file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(limits::file_too_large(source));
    }
    // This decodes as the browser's FileReader does, by the byte order mark or else as UTF-8.
    import(&encoding_rs::UTF_8.decode(&bytes).0)
}

fn write(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).map_err(|error| Error::new(path.display().to_string(), error.to_string()))
}

fn run(plan: Arc<Plan>, threads: Option<NonZeroUsize>) -> Result<Collector> {
    const SLICE_NANOSECONDS: f64 = 1e7;
    let threads =
        threads.map_or(0, |threads| threads.get().min(plan.trials * plan.runs.len() + plan.cells()).min(1024));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Error::new("--threads", error.to_string()))?;
    // indicatif draws only where standard error is a terminal.
    let style =
        ProgressStyle::with_template("{wide_bar} step {human_pos} of {human_len}").expect("the template is valid");
    let progress = ProgressBar::new(plan.steps() * (1 + plan.cells() as u64)).with_style(style);
    let collector = Mutex::new(Collector::new(plan.clone()));
    pool.broadcast(|thread| {
        let mut share = Share::new(plan.clone(), thread.index(), thread.num_threads(), &[]);
        while !share.is_done() {
            let mut harvest = Harvest::default();
            share.advance(SLICE_NANOSECONDS, &mut harvest);
            let mut collector = collector.lock().expect("no thread panics");
            collector.absorb(harvest);
            progress.set_position(collector.step() + collector.cells.len() as u64 * plan.steps());
        }
    });
    progress.finish_and_clear();
    Ok(collector.into_inner().expect("no thread panics"))
}
