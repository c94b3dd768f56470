//! Files that a command writes: checked before the work, and replaced whole after it.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridwave_batch::internal::{Output, path_name, solve};
use gridwave_batch::{Batch, Record, Suite};
use gridwave_core::{Engine, Problem, Settings};
use gridwave_render::internal::{Column, Report, Scene};

use crate::console;
use crate::session::Session;
use crate::words::quoted;

/// The largest case that a report draws, and the time that it may spend solving one.
const MOST_CELLS_DRAWN: usize = 10_000_000;
const SOLVING_TIME: Duration = Duration::from_millis(500);

pub(crate) struct Destination {
    name: String,
    /// Absent for standard output.
    output: Option<Output>,
}

impl Destination {
    pub(crate) fn stdout() -> Self {
        Self { name: "standard output".into(), output: None }
    }

    /// Fails if `path` cannot be written, or is one of `keep`.
    pub(crate) fn check<'k>(path: &Path, keep: impl IntoIterator<Item = &'k Path>) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::stdout());
        }
        let name = path_name(path);
        let output = Output::check(path, keep)
            .map_err(|error| anyhow::anyhow!("cannot write to {name}: {error}; choose another path"))?;
        Ok(Self { name, output: Some(output) })
    }

    pub(crate) fn write(&self, session: &Session, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = match &self.output {
            Some(output) if output.is_stream() => session.interruptible(|| output.write(fill)),
            Some(output) => output.write(fill),
            None => {
                let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
                fill(&mut stdout).and_then(|()| stdout.flush())
            }
        };
        console::unless_unread(written.with_context(|| format!("cannot write to {}", self.name)))
    }
}

#[derive(Debug, Args)]
pub(crate) struct ResultFlags {
    /// Write the CSV to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Start the CSV with the byte-order mark that Excel needs for Korean and other names
    #[arg(long)]
    excel: bool,
    /// Write a report to open in a browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// Where the results of a run on a suite go.
pub(crate) struct Results {
    pub(crate) csv: Option<Destination>,
    excel: bool,
    html: Option<Destination>,
}

impl ResultFlags {
    pub(crate) fn check(&self, suite: &Suite, programs: &[PathBuf]) -> Result<Results> {
        let check = |path: &Option<PathBuf>| {
            path.as_deref()
                .map(|path| Destination::check(path, suite.files().chain(programs.iter().map(PathBuf::as_path))))
                .transpose()
        };
        let (csv, html) = (check(&self.output)?, check(&self.html)?);
        let clash = csv.as_ref().zip(html.as_ref()).is_some_and(|(csv, html)| {
            csv.output == html.output && !csv.output.as_ref().is_some_and(Output::is_stream)
        });
        ensure!(!clash, "-o and --html name the same file: give each its own");
        Ok(Results { csv, excel: self.excel, html })
    }
}

impl Results {
    /// Writes the CSV that `table` makes, and the report of `columns`. A failure of one does not stop the other.
    pub(crate) fn save<'a>(
        &self,
        session: &Session,
        (batch, suite): (&Batch, &Suite),
        table: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        columns: impl FnOnce() -> Vec<Column<'a>>,
    ) -> Result<()> {
        // A run that found nothing has a header to print, but nothing to replace earlier results with.
        let is_wanted = |place: &&Destination| {
            !suite.inputs().is_empty() || place.output.as_ref().is_none_or(|output| !output.would_replace())
        };
        let mark: &[u8] = if self.excel { "\u{feff}".as_bytes() } else { b"" };
        let csv = self
            .csv
            .as_ref()
            .filter(is_wanted)
            .map_or(Ok(()), |csv| csv.write(session, |out| out.write_all(mark).and_then(|()| table(out))));
        if let Some(html) = self.html.as_ref().filter(is_wanted) {
            let words: Vec<String> =
                std::env::args_os().skip(1).take(12).map(|word| quoted(&word.to_string_lossy())).collect();
            let more = if std::env::args_os().count() > words.len() + 1 { " …" } else { "" };
            let report = Report { title: format!("gridwave {}{more}", words.join(" ")), columns: columns() };
            html.write(session, |out| report.write(out, |record| scene_of(batch, suite, record)))?;
        }
        csv
    }
}

fn scene_of(batch: &Batch, suite: &Suite, record: &Record) -> Option<Scene> {
    record.size.filter(|(rows, cols)| rows * cols <= MOST_CELLS_DRAWN && !batch.settings.stop.is_cancelled())?;
    match (batch.reload(suite, record)?, &record.placement) {
        (Problem::Garden(garden), Some(placement)) => Some(Scene::of_garden(&garden, placement)),
        (problem, _) => solved_scene(&problem, &batch.settings),
    }
}

/// The right answer to `problem`, if it can be found in a moment.
pub(crate) fn solved_scene(problem: &Problem, settings: &Settings) -> Option<Scene> {
    let settings = settings.within(Some(SOLVING_TIME)).with_engine(Engine::Bits);
    let solution = solve(problem, settings, |_| ()).ok()?;
    Some(match problem {
        Problem::Lake(lake) => Scene::of_lake(lake, solution.answer),
        Problem::Garden(garden) => Scene::of_garden(garden, &solution.placement?),
    })
}
