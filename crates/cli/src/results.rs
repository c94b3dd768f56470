//! Where the rows of a run go, as they are finished, and what they make of its exit code.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use gridwave_batch::{Account, Bearing, Format, Record, RecordWriter};
use gridwave_render::Medium;

use crate::console;
use crate::destination::{Content, Destination, Force, Sink, check_apart};
use crate::endings::ending_among;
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
    pub(crate) html: Option<PathBuf>,
    /// Write JUnit XML, for a CI system
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) force: Force,
}

/// A destination for records. A failure of one stops neither the run nor the others.
struct Stream {
    destination: Destination,
    writer: io::Result<RecordWriter<Sink>>,
}

impl Stream {
    fn open(session: &Session, destination: Destination, format: Format, for_excel: bool) -> Self {
        let writer = destination.open(session).and_then(|mut sink| {
            if for_excel && matches!(format, Format::Csv | Format::CsvOfPrograms) {
                sink.write_all("\u{feff}".as_bytes())?;
            }
            RecordWriter::new(format, sink)
        });
        Self { writer, destination }
    }

    fn apply(&mut self, step: impl FnOnce(&mut RecordWriter<Sink>) -> io::Result<()>) {
        if let Ok(Err(error)) = self.writer.as_mut().map(step) {
            self.writer = Err(error);
        }
    }

    fn finish(self, session: &Session) -> Result<()> {
        let Self { destination, writer } = self;
        destination.outcome(writer.and_then(RecordWriter::finish).and_then(|sink| destination.commit(session, sink)))
    }
}

pub(crate) struct Results {
    streams: Vec<Stream>,
    html: Option<Destination>,
    account: Account,
    has_cases: bool,
}

/// What a run's rows came to.
pub(crate) struct Ending {
    pub(crate) account: Account,
    /// Whether every output was written.
    pub(crate) is_saved: bool,
    has_cases: bool,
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
    pub(crate) fn paths(&self) -> [&Option<PathBuf>; 3] {
        [&self.output, &self.junit, &self.html]
    }

    /// The format of `-o`, and that of standard output if the records go there. Without `--json` they do so only for a
    /// command that `prints_csv`.
    pub(crate) fn formats(&self, json: bool, prints_csv: bool) -> (Format, Option<Format>) {
        let wanted = if json { Format::Json } else { Format::Csv };
        match &self.output {
            None => (wanted, (json || prints_csv).then_some(wanted)),
            Some(path) if ending_among("csv", path).is_some() => (Format::Csv, json.then_some(wanted)),
            Some(_) => (wanted, None),
        }
    }

    /// None may be one of the files that are `read`, or the command's `other` destination.
    pub(crate) fn check<'r, Files: Iterator<Item = &'r Path>>(
        &self,
        read: impl Fn() -> Files,
        of_output: Content,
        other: (&str, Option<&Destination>),
    ) -> Result<Checked> {
        let check = |content, path: &Option<PathBuf>| {
            path.as_deref().map(|path: &Path| self.force.check(content, path, read())).transpose()
        };
        let (output, junit) = (check(of_output, &self.output)?, check(Content::Records(Format::Junit), &self.junit)?);
        let html = check(Content::Rendered(Medium::Report), &self.html)?;
        let checked = Checked { output, junit, html, excel: self.excel, has_cases: true };
        let Checked { output, junit, html, .. } = &checked;
        check_apart(&[("-o", output.as_ref()), ("--junit", junit.as_ref()), ("--html", html.as_ref()), other])?;
        Ok(checked)
    }
}

impl Checked {
    /// Whether any is the file at `path`.
    pub(crate) fn has(&self, path: &Path) -> bool {
        [&self.output, &self.junit, &self.html].into_iter().flatten().any(|own| own.is_at(path))
    }

    /// Makes a run that has no results leave earlier ones alone.
    pub(crate) fn unless_empty(self, has_results: bool) -> Self {
        Self { has_cases: has_results, ..self }
    }

    /// Starts `-o` in `format`, and standard output if it is to have the records too.
    pub(crate) fn open(
        self,
        session: &Session,
        (format, on_stdout): (Format, Option<Format>),
        account: Account,
    ) -> Results {
        // A run that found nothing has a header to print, but nothing to replace earlier results with.
        let is_wanted = |place: &Destination| self.has_cases || !place.would_replace();
        let places = [
            self.output.zip(Some(format)),
            self.junit.zip(Some(Format::Junit)),
            Some(Destination::stdout()).zip(on_stdout),
        ];
        let wanted = places.into_iter().flatten().filter(|(place, _)| is_wanted(place));
        let streams = wanted.map(|(place, format)| Stream::open(session, place, format, self.excel)).collect();
        Results { streams, html: self.html.filter(is_wanted), account, has_cases: self.has_cases }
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
        let bearing = self.account.add(record);
        self.streams.iter_mut().for_each(|stream| stream.apply(|writer| writer.write(record, bearing)));
    }

    pub(crate) fn flush(&mut self) {
        self.streams.iter_mut().for_each(|stream| stream.apply(RecordWriter::flush));
    }

    /// Puts the files in place, writes the report of `subject`, and says what failed.
    pub(crate) fn finish(self, session: &Session, subject: &Subject) -> Ending {
        let mut outcomes: Vec<Result<()>> = self.streams.into_iter().map(|stream| stream.finish(session)).collect();
        outcomes.extend(self.html.map(|html| html.write(session, |out| report::write(out, session, subject))));
        let errors =
            outcomes.into_iter().filter_map(Result::err).map(|error| console::error(format_args!("{error:#}")));
        Ending { account: self.account, is_saved: errors.count() == 0, has_cases: self.has_cases }
    }
}

impl Ending {
    pub(crate) fn exit(&self) -> Exit {
        match self.account.bearing() {
            _ if !(self.is_saved && self.has_cases) => Exit::CouldNotRun,
            Bearing::Fine => Exit::Success,
            Bearing::Wrong => Exit::FoundWrong,
            Bearing::NotDone => Exit::CouldNotRun,
        }
    }
}
