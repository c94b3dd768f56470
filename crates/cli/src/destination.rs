//! A place that a command writes to, checked before the work.
//!
//! One rule holds for all of them. An output replaces only an empty file, or an earlier output of its own kind. With
//! `--force` it replaces any other too, but never one that the run reads. An interrupted run replaces nothing.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gridwave_base::path_name;
use gridwave_batch::Format;
use gridwave_host::{Output, Replacement};
use gridwave_judge::is_sheet_of_grades;
use gridwave_render::Medium;

use crate::console;
use crate::endings::{is_named_like_a_file, other_format};
use crate::session::Session;

/// What an output holds.
#[derive(Clone, Copy)]
pub(crate) enum Content {
    Records(Format),
    Grades,
    Rendered(Medium),
    /// Saved work, which is refused by its own reader, if it is of another search or suite.
    Work,
}

impl Content {
    /// Why `path` is no name for it, if that ends as another format's files do.
    fn misnaming_by(self, path: &Path) -> Option<String> {
        let (format, endings) = match self {
            Self::Records(Format::Json) => ("JSON", "json jsonl ndjson"),
            Self::Records(Format::Junit) => ("XML", "xml"),
            Self::Records(_) | Self::Grades | Self::Rendered(Medium::Trace) => ("CSV", "csv"),
            Self::Rendered(Medium::Png | Medium::Gif) | Self::Work => return None,
            Self::Rendered(_) => ("HTML", "html htm"),
        };
        let other = other_format(endings, path)?;
        let advice = match self {
            Self::Records(Format::Csv) if other.contains("json") => "add --json".into(),
            _ => format!("end its name in .{}", endings.split(' ').next().unwrap_or_default()),
        };
        Some(format!("it would hold {format}, which is not what .{other} stands for; {advice}"))
    }

    /// Whether the file at `path` is an earlier output of this kind.
    pub(crate) fn is_in(self, path: &Path) -> bool {
        let file = || File::open(path).map(BufReader::new);
        match self {
            Self::Records(format) => file().is_ok_and(|file| format.wrote(file)),
            Self::Grades => file().is_ok_and(is_sheet_of_grades),
            Self::Rendered(medium) => file().is_ok_and(|file| medium.wrote(file)),
            Self::Work => true,
        }
    }

    /// What the file at `path` would have to be, if it is not that.
    fn lacking_in(self, path: &Path) -> Option<&'static str> {
        (!self.is_in(path)).then_some(match self {
            Self::Records(Format::Csv) => "a table of results",
            Self::Records(Format::CsvOfPrograms) => "a table of programs' results",
            Self::Records(Format::Junit) => "a JUnit file",
            Self::Records(_) | Self::Work => "a file of JSON records",
            Self::Grades => "a sheet of grades",
            Self::Rendered(Medium::Png | Medium::Gif) => "a picture",
            Self::Rendered(Medium::Report) => "a report",
            Self::Rendered(Medium::Audit) => "the page of an audit",
            Self::Rendered(Medium::Search) => "the page of a search",
            Self::Rendered(Medium::Feedback) => "a page of feedback",
            Self::Rendered(Medium::Trace) => "the trace of a search",
        })
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Force {
    /// Let an output replace a file of another kind, or be named like one. An input is never replaced
    #[arg(long, display_order = 60)]
    pub(crate) force: bool,
}

#[derive(Clone)]
pub(crate) struct Destination {
    name: String,
    /// Absent for standard output.
    output: Option<Output>,
    /// Unless it is forced: its kind, and when the file that was found fit to replace was last changed.
    guard: Option<(Content, Option<SystemTime>)>,
    /// Whether what an interrupted run has to write is whole.
    outlasts_interruption: bool,
}

impl Force {
    /// Fails if `path` cannot be written, is one of the files that are `read`, or holds something other than `content`.
    pub(crate) fn check<'k>(
        &self,
        content: Content,
        path: &Path,
        read: impl IntoIterator<Item = &'k Path>,
    ) -> Result<Destination> {
        if path == Path::new("-") {
            return Ok(Destination::stdout());
        }
        let output = Output::check(path).map_err(|error| refusal(path, error))?;
        let lacking = output.would_replace().then(|| content.lacking_in(output.path())).flatten();
        // Looking at every input would take a fifth as long as solving tiny ones, and none of another type is a result.
        let is_earlier_result = lacking.is_none() && output.would_replace() && !matches!(content, Content::Work);
        let is_alike = |other: &&Path| [path, output.path()].iter().any(|own| own.extension() == other.extension());
        if output.is_one_of(read.into_iter().filter(|other| !is_earlier_result || is_alike(other)))
            || output.is_standard_input()
        {
            return Err(refusal(path, "it is one of this run's inputs or answers"));
        }
        if let Some(kind) = lacking.filter(|_| !self.force) {
            return Err(foreign(path, format_args!("it is not {kind} as gridwave wrote it")));
        }
        if let Some(cause) = content.misnaming_by(path).filter(|_| !self.force && !output.is_stream()) {
            bail!("cannot write to {}: {cause}, or add --force", path_name(path));
        }
        let guard = (!self.force).then(|| (content, changed(output.path())));
        Ok(Destination { name: path_name(path), output: Some(output), guard, outlasts_interruption: false })
    }
}

fn changed(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|found| found.modified()).ok()
}

impl Destination {
    pub(crate) fn stdout() -> Self {
        Self { name: "standard output".into(), output: None, guard: None, outlasts_interruption: false }
    }

    pub(crate) fn even_if_interrupted(&self) -> Self {
        Self { outlasts_interruption: true, ..self.clone() }
    }

    pub(crate) fn is_file(&self) -> bool {
        self.output.as_ref().is_some_and(|output| !output.is_stream())
    }

    pub(crate) fn would_replace(&self) -> bool {
        self.output.as_ref().is_some_and(Output::would_replace)
    }

    /// Whether one of the two would undo the other.
    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        self.output == other.output && !self.output.as_ref().is_some_and(Output::is_stream)
    }

    /// Whether it is the file at `path`, which need not exist yet.
    pub(crate) fn is_at(&self, path: &Path) -> bool {
        let is_own = |own: &Output| {
            own.path().file_name() == path.file_name() && Output::check(path).is_ok_and(|other| other == *own)
        };
        self.output.as_ref().is_some_and(is_own)
    }

    /// Starts writing. A file keeps its old content until the sink is committed.
    pub(crate) fn open(&self, session: &Session) -> io::Result<Sink> {
        // A pipe waits here for its reader.
        let open =
            |output: &Output| if output.is_stream() { session.interruptible(|| output.open()) } else { output.open() };
        self.output.as_ref().map(open).transpose().map(Sink)
    }

    /// Puts what `sink` holds in place, unless the run was interrupted and there is an earlier output.
    pub(crate) fn commit(&self, session: &Session, mut sink: Sink) -> io::Result<()> {
        sink.flush()?;
        let (Some(output), Some(replacement)) = (&self.output, sink.0) else { return Ok(()) };
        if output.would_replace() {
            if session.is_interrupted() && !self.outlasts_interruption {
                return Ok(());
            }
            let guard = self.guard.filter(|&(_, checked)| checked != changed(output.path()));
            if let Some(kind) = guard.and_then(|(content, _)| content.lacking_in(output.path())) {
                return Err(io::Error::other(format!(
                    "it changed during the run, and is not {kind} as gridwave wrote it"
                )));
            }
        }
        replacement.commit().inspect(|()| session.earlier.note_replaced(&self.name))
    }

    pub(crate) fn write(&self, session: &Session, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write = |sink: Sink| {
            let mut sink = BufWriter::with_capacity(1 << 16, sink);
            fill(&mut sink)?;
            self.commit(session, sink.into_inner()?)
        };
        self.outcome(self.open(session).and_then(write))
    }

    /// A reader that has gone away is no error.
    pub(crate) fn outcome(&self, written: io::Result<()>) -> Result<()> {
        console::unless_unread(written.with_context(|| format!("cannot write to {}", self.name)))
    }
}

/// Fails if two of the `named` destinations are one.
pub(crate) fn check_apart(named: &[(&str, Option<&Destination>)]) -> Result<()> {
    for (at, (flag, one)) in named.iter().enumerate() {
        let clashes =
            |other: &Option<&Destination>| one.zip(*other).is_some_and(|(one, other)| one.clashes_with(other));
        if let Some((other, _)) = named[at + 1..].iter().find(|(_, other)| clashes(other)) {
            bail!("{flag} and {other} name the same file: give each its own");
        }
    }
    Ok(())
}

pub(crate) fn check_folder_name(path: &Path) -> Result<()> {
    ensure!(!is_named_like_a_file(path), refusal(path, "this makes a folder, and that is named like a file"));
    Ok(())
}

pub(crate) fn refusal(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("cannot write to {}: {cause}; choose another path", path_name(path))
}

/// The refusal of a file that `--force` would replace.
pub(crate) fn foreign(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("cannot write to {}: {cause}; choose another path, or add --force to replace it", path_name(path))
}

/// A destination that is being written. Without a file, it is standard output.
pub(crate) struct Sink(Option<Replacement>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.as_mut().map_or_else(|| io::stdout().write(bytes), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.as_mut().map_or_else(|| io::stdout().flush(), Write::flush)
    }
}
