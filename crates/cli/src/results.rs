//! Where the records of a run on a suite go, as they are finished.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gridwave_batch::{Format, Record, RecordWriter, Suite};

use crate::console;
use crate::destination::{Destination, Sink, check_apart};
use crate::exit::Exit;
use crate::report::{self, Subject};
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct ResultFlags {
    /// Write the CSV to FILE
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Start the CSV with the byte-order mark that Excel needs for Korean and other names
    #[arg(long)]
    pub(crate) excel: bool,
    /// Write a report to open in a browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write JUnit XML, for a CI system
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub(crate) fn start(
    session: &Session,
    destination: &Destination,
    format: Format,
    for_excel: bool,
) -> io::Result<RecordWriter<Sink>> {
    let mut sink = destination.open(session)?;
    if for_excel && matches!(format, Format::Csv | Format::CsvOfPrograms) {
        sink.write_all("\u{feff}".as_bytes())?;
    }
    RecordWriter::new(format, sink)
}

/// A destination for records. A failure of one stops neither the run nor the others.
struct Stream {
    destination: Destination,
    writer: io::Result<RecordWriter<Sink>>,
}

impl Stream {
    fn open(session: &Session, destination: Destination, format: Format, for_excel: bool) -> Self {
        Self { writer: start(session, &destination, format, for_excel), destination }
    }

    fn apply(&mut self, step: impl FnOnce(&mut RecordWriter<Sink>) -> io::Result<()>) {
        if let Ok(Err(error)) = self.writer.as_mut().map(step) {
            self.writer = Err(error);
        }
    }

    fn finish(self) -> Result<()> {
        self.destination.outcome(self.writer.and_then(RecordWriter::finish).and_then(Sink::commit))
    }
}

pub(crate) struct Results {
    streams: Vec<Stream>,
    html: Option<Destination>,
}

/// Destinations that have been checked, and not yet written to.
pub(crate) struct Checked {
    /// That of `-o`.
    pub(crate) output: Option<Destination>,
    junit: Option<Destination>,
    html: Option<Destination>,
    excel: bool,
    has_cases: bool,
}

impl ResultFlags {
    /// None may be one of `keep`, or the command's `other` destination. `-o` may hold a stored file of this `kind`.
    pub(crate) fn check(
        &self,
        suite: &Suite,
        keep: &[PathBuf],
        kind: Option<&str>,
        other: (&str, Option<&Destination>),
    ) -> Result<Checked> {
        let check = |kind, path: &Option<PathBuf>| {
            let keep = suite.files().chain(keep.iter().map(PathBuf::as_path));
            path.as_deref().map(|path: &Path| Destination::check_for(kind, path, keep)).transpose()
        };
        let (output, junit, html) = (check(kind, &self.output)?, check(None, &self.junit)?, check(None, &self.html)?);
        let checked = Checked { output, junit, html, excel: self.excel, has_cases: !suite.is_empty() };
        checked.check_apart_from(other).map(|()| checked)
    }
}

impl Checked {
    pub(crate) fn check_apart_from(&self, other: (&str, Option<&Destination>)) -> Result<()> {
        let Self { output, junit, html, .. } = self;
        check_apart(&[("-o", output.as_ref()), ("--junit", junit.as_ref()), ("--html", html.as_ref()), other])
    }

    /// Makes a run that has no results leave earlier ones alone.
    pub(crate) fn unless_empty(self, has_results: bool) -> Self {
        Self { has_cases: has_results, ..self }
    }

    /// Starts `-o` in `format`, and standard output if it is to have the records too.
    pub(crate) fn open(self, session: &Session, format: Format, on_stdout: Option<Format>) -> Results {
        // A run that found nothing has a header to print, but nothing to replace earlier results with.
        let is_wanted = |place: &Destination| self.has_cases || !place.would_replace();
        let places = [
            self.output.zip(Some(format)),
            self.junit.zip(Some(Format::Junit)),
            Some(Destination::stdout()).zip(on_stdout),
        ];
        let wanted = places.into_iter().flatten().filter(|(place, _)| is_wanted(place));
        let streams = wanted.map(|(place, format)| Stream::open(session, place, format, self.excel)).collect();
        Results { streams, html: self.html.filter(is_wanted) }
    }
}

impl Results {
    pub(crate) fn has_report(&self) -> bool {
        self.html.is_some()
    }

    /// Whether any may be on standard output, where nothing else can then be printed until they end.
    pub(crate) fn may_print(&self) -> bool {
        self.streams.iter().any(|stream| !stream.destination.is_file())
    }

    pub(crate) fn add(&mut self, record: &Record) {
        self.streams.iter_mut().for_each(|stream| stream.apply(|writer| writer.write(record)));
    }

    pub(crate) fn flush(&mut self) {
        self.streams.iter_mut().for_each(|stream| stream.apply(RecordWriter::flush));
    }

    /// Puts the files in place, writes the report of `subject`, and says what failed.
    pub(crate) fn finish(mut self, session: &Session, subject: &Subject) -> Exit {
        for writer in self.streams.iter_mut().flat_map(|stream| &mut stream.writer) {
            subject.suite.errors().iter().chain(subject.unread).for_each(|message| writer.write_unread(message));
        }
        let mut outcomes: Vec<Result<()>> = self.streams.into_iter().map(Stream::finish).collect();
        outcomes.extend(self.html.map(|html| html.write(session, |out| report::write(out, subject))));
        let errors =
            outcomes.into_iter().filter_map(Result::err).map(|error| console::error(format_args!("{error:#}")));
        Exit::CouldNotRun.when(errors.count() > 0)
    }
}
