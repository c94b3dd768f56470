//! Where the records of a run on a suite go, as they are finished.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use gridwave_batch::{Batch, Format, Record, RecordWriter, Suite};

use crate::console;
use crate::destination::{Destination, Sink};
use crate::exit::Exit;
use crate::report::{self, Entrant};
use crate::session::Session;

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

/// A destination for records. A failure of one stops neither the run nor the others.
struct Stream {
    destination: Destination,
    writer: io::Result<RecordWriter<Sink>>,
}

impl Stream {
    fn open(destination: Destination, format: Format, start: &str) -> Self {
        let sink = destination.open().and_then(|mut sink| sink.write_all(start.as_bytes()).map(|()| sink));
        Self { writer: sink.and_then(|sink| RecordWriter::new(format, sink)), destination }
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

impl ResultFlags {
    /// Checks each destination, and starts the table in `format`: with no `-o`, on `default`.
    pub(crate) fn open(
        &self,
        suite: &Suite,
        keep: &[PathBuf],
        format: Format,
        default: Option<Destination>,
    ) -> Result<Results> {
        let check = |path: &Option<PathBuf>| {
            let keep = suite.files().chain(keep.iter().map(PathBuf::as_path));
            path.as_deref().map(|path: &Path| Destination::check(path, keep)).transpose()
        };
        let (table, html) = (check(&self.output)?, check(&self.html)?);
        let clash = table.as_ref().zip(html.as_ref()).is_some_and(|(table, html)| table.clashes_with(html));
        ensure!(!clash, "-o and --html name the same file: give each its own");
        // A run that found nothing has a header to print, but nothing to replace earlier results with.
        let is_wanted = |place: &Destination| !suite.is_empty() || !place.would_replace();
        let start = if self.excel { "\u{feff}" } else { "" };
        let table = table.or(default).filter(is_wanted).map(|table| Stream::open(table, format, start));
        Ok(Results { streams: table.into_iter().collect(), html: html.filter(is_wanted) })
    }
}

impl Results {
    pub(crate) fn has_report(&self) -> bool {
        self.html.is_some()
    }

    pub(crate) fn add(&mut self, record: &Record) {
        self.streams.iter_mut().for_each(|stream| stream.apply(|writer| writer.write(record)));
    }

    pub(crate) fn flush(&mut self) {
        self.streams.iter_mut().for_each(|stream| stream.apply(RecordWriter::flush));
    }

    /// Puts the files in place, writes the report of `entrants`, and says what failed.
    pub(crate) fn finish(self, session: &Session, batch: &Batch, suite: &Suite, entrants: &[Entrant]) -> Exit {
        let mut outcomes: Vec<Result<()>> = self.streams.into_iter().map(Stream::finish).collect();
        outcomes.extend(self.html.map(|html| html.write(session, |out| report::write(out, batch, suite, entrants))));
        let errors =
            outcomes.into_iter().filter_map(Result::err).map(|error| console::error(format_args!("{error:#}")));
        Exit::CouldNotRun.when(errors.count() > 0)
    }
}
