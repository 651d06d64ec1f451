//! Where a run's results go. Files are checked before the run, so that a slip costs neither the input nor the results.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::app::{ViewState, figures};
use crate::input::{InputError, Result};
use crate::plot;
use crate::plot::{Figure, Theme};
use crate::run::{Collector, Results, curves_csv};
use same_file::Handle;

use super::STANDARD_STREAM;

const PLOT_WIDTH: f64 = 720.0;
const PLOT_HEIGHT: f64 = 440.0;

/// What was asked for beside the JSON.
pub(crate) struct Outputs(Vec<Output>);

struct Output {
    option: &'static str,
    path: PathBuf,
    render: fn(&Collector) -> String,
}

impl Outputs {
    /// Refuses files that cannot be written or that are in use for something else. It leaves every file as it was.
    pub(crate) fn checked(
        csv: Option<PathBuf>,
        svg: Option<PathBuf>,
        source: &str,
    ) -> Result<Self> {
        let csv = csv.map(|path| Output {
            option: "--csv",
            path,
            render: |collector| curves_csv(collector, false),
        });
        let svg = svg.map(|path| Output {
            option: "--svg",
            path,
            render: convergence_svg,
        });
        let outputs: Vec<Output> = [csv, svg].into_iter().flatten().collect();
        if outputs.iter().filter(|output| output.is_printed()).count() > 1 {
            return Err(InputError::new(
                "--csv and --svg",
                "only one of them can go to standard output",
            ));
        }

        let files: Vec<&Output> = outputs
            .iter()
            .filter(|output| !output.is_printed())
            .collect();
        let new_files: Vec<&Path> = files
            .iter()
            .map(|file| file.path.as_path())
            .filter(|path| !path.exists())
            .collect();
        let checked = check_files(&files, source);
        // A run may yet be refused or interrupted, and should then leave no empty file behind.
        for path in new_files {
            // Through a symbolic link, it is the target that was created. If it was not, there is nothing to remove.
            fs::canonicalize(path).and_then(fs::remove_file).ok();
        }
        checked.map(|()| Self(outputs))
    }

    /// Tries every output even if one fails, since the run may have taken long.
    pub(crate) fn write(&self, collector: &Collector) -> Result<()> {
        let mut outcomes: Vec<Result<()>> = self
            .0
            .iter()
            .map(|output| output.write(collector))
            .collect();
        if !self.0.iter().any(Output::is_printed) {
            outcomes.push(print(&Results::new(collector).to_json()));
        }
        outcomes.into_iter().collect()
    }
}

impl Output {
    fn is_printed(&self) -> bool {
        self.path.as_os_str() == STANDARD_STREAM
    }

    fn error(&self, cause: impl ToString) -> InputError {
        InputError::new(
            format!("{} {}", self.option, self.path.display()),
            cause.to_string(),
        )
    }

    /// Opens the file for writing, and creates it if need be, but keeps what it holds.
    fn open(&self) -> Result<Handle> {
        let file = OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&self.path);
        file.and_then(Handle::from_file)
            .map_err(|error| self.error(error))
    }

    fn write(&self, collector: &Collector) -> Result<()> {
        let text = (self.render)(collector);
        if self.is_printed() {
            return print(text.trim_end_matches('\n'));
        }
        fs::write(&self.path, text).map_err(|error| self.error(error))
    }
}

/// Open files are compared, not their names, so no other path or link to the same file slips through.
fn check_files(files: &[&Output], source: &str) -> Result<()> {
    let mut in_use = Vec::new();
    if let Some(input) = input_file(source) {
        in_use.push((input, "the input".to_string()));
    }
    if let Ok(printed) = Handle::stdout() {
        in_use.push((printed, "standard output".to_string()));
    }
    for file in files.iter().filter(|file| !is_pipe_or_device(&file.path)) {
        let handle = file.open()?;
        if let Some((_, user)) = in_use.iter().find(|(other, _)| *other == handle) {
            return Err(file.error(format!(
                "this is the same file as {user}, which it would overwrite; name another"
            )));
        }
        in_use.push((handle, file.option.to_string()));
    }
    Ok(())
}

/// `None` for a link, or a file that cannot be opened, which reading it will report.
fn input_file(source: &str) -> Option<Handle> {
    match source {
        STANDARD_STREAM => Handle::stdin().ok(),
        path if is_pipe_or_device(Path::new(path)) => None,
        path => Handle::from_path(path).ok(),
    }
}

/// These hold nothing to overwrite, and a trial opening would close a pipe for its other end.
fn is_pipe_or_device(path: &Path) -> bool {
    path.exists() && !path.is_file() && !path.is_dir()
}

fn convergence_svg(collector: &Collector) -> String {
    let figure = Figure {
        standalone: true,
        ..Figure::new(PLOT_WIDTH, PLOT_HEIGHT, Theme::LIGHT)
    };
    plot::svg(&ViewState::finished(collector).draw(&figures::convergence::PANEL, figure))
}

/// Writes the text and a line break to standard output.
pub(crate) fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        // A reader such as `head` may leave early.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(InputError::new("output", error.to_string()))
        }
        _ => Ok(()),
    }
}
