//! A place that a command writes to, checked before the work.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use gridwave_base::path_name;
use gridwave_cases::{check_replaceable, is_gridwaves};
use gridwave_host::{Output, Replacement};

use crate::console;
use crate::session::Session;

pub(crate) struct Destination {
    name: String,
    /// Absent for standard output.
    output: Option<Output>,
}

impl Destination {
    pub(crate) fn stdout() -> Self {
        Self { name: "standard output".into(), output: None }
    }

    /// Fails if `path` cannot be written, is one of `keep`, or holds a test or stored work.
    pub(crate) fn check<'k>(path: &Path, keep: impl IntoIterator<Item = &'k Path>) -> Result<Self> {
        Self::check_for(None, path, keep)
    }

    /// The same for a stored file of this `kind`, which may replace another of its kind.
    pub(crate) fn check_for<'k>(
        kind: Option<&str>,
        path: &Path,
        keep: impl IntoIterator<Item = &'k Path>,
    ) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::stdout());
        }
        let output = Output::check(path).map_err(|error| refusal(path, error))?;
        // Looking at every input would take a fifth as long as solving tiny ones, and none of another type is a result.
        let is_earlier_result = is_gridwaves(output.path());
        let keep = keep.into_iter().filter(|kept| !is_earlier_result || kept.extension() == path.extension());
        if output.is_one_of(keep) || output.is_standard_input() {
            return Err(refusal(path, "it is one of this run's inputs or answers"));
        }
        check_replaceable(output.path(), kind).map_err(|cause| refusal(path, cause))?;
        Ok(Self { name: path_name(path), output: Some(output) })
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

    /// Starts writing. A file keeps its old content until the sink is committed.
    pub(crate) fn open(&self, session: &Session) -> io::Result<Sink> {
        // A pipe waits here for its reader.
        let open =
            |output: &Output| if output.is_stream() { session.interruptible(|| output.open()) } else { output.open() };
        self.output.as_ref().map(open).transpose().map(Sink)
    }

    pub(crate) fn write(&self, session: &Session, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write = |sink: Sink| {
            let mut sink = BufWriter::with_capacity(1 << 16, sink);
            fill(&mut sink)?;
            sink.into_inner()?.commit()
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

pub(crate) fn refusal(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("cannot write to {}: {cause}; choose another path", path_name(path))
}

/// A destination that is being written. Without a file, it is standard output.
pub(crate) struct Sink(Option<Replacement>);

impl Sink {
    pub(crate) fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        self.0.map_or(Ok(()), Replacement::commit)
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.as_mut().map_or_else(|| io::stdout().write(bytes), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.as_mut().map_or_else(|| io::stdout().flush(), Write::flush)
    }
}
