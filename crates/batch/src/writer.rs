//! Writing records, one at a time.

use std::io::{self, Write};

use crate::record::Record;
use crate::table::Table;

/// A form of a run's results. `docs/commands.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The CSV.
    Csv,
    /// The CSV, with the columns `program` and `memory_kb`.
    CsvOfPrograms,
}

/// Writes records in one [`Format`].
#[derive(Debug)]
pub struct RecordWriter<W: Write>(Table<W>);

impl<W: Write> RecordWriter<W> {
    /// Starts on `out`, which need not be buffered.
    pub fn new(format: Format, out: W) -> io::Result<Self> {
        Table::new(out, format == Format::CsvOfPrograms).map(Self)
    }

    /// Adds `record`.
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        self.0.row(record)
    }

    /// Passes on what can be written so far.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    /// Writes the rest.
    pub fn finish(self) -> io::Result<W> {
        self.0.finish()
    }
}

/// Writes `records` as CSV, with a header even if there are none.
pub fn write_csv(out: impl Write, records: &[Record]) -> io::Result<()> {
    let mut writer = RecordWriter::new(Format::Csv, out)?;
    records.iter().try_for_each(|record| writer.write(record))?;
    writer.finish().map(drop)
}
