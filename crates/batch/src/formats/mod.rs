//! Writing records, one at a time.

mod junit;
mod outcome;
mod row;
mod summary;
mod table;

use std::io::{self, BufRead, BufWriter, Read, Write};

use gridwave_cases::is_table_of;

use crate::account::Bearing;
use crate::record::Record;
use junit::Junit;
pub use outcome::search_json;
pub(crate) use row::Row;
pub use summary::summary_json;
use table::Table;

/// A form of a run's results. `docs/commands.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The CSV.
    Csv,
    /// The CSV, with the columns `program` and `memory_kb`.
    CsvOfPrograms,
    /// One JSON object a line, with the CSV's columns as its fields.
    Json,
    /// JUnit's XML. Unlike the others, it keeps every record in memory until the end.
    Junit,
}

impl Format {
    /// Whether `file` is one that gridwave wrote in this format, with nothing added to it.
    pub fn wrote(self, file: impl BufRead) -> bool {
        match self {
            Self::Csv | Self::CsvOfPrograms => {
                is_table_of(&table::headers(self == Self::CsvOfPrograms).each_ref().map(String::as_str), file)
            }
            Self::Json => file.lines().all(|line| line.is_ok_and(|line| Row::is_exactly(&line))),
            Self::Junit => {
                let mut start = Vec::new();
                file.take(100).read_to_end(&mut start).is_ok() && junit::is_own(&String::from_utf8_lossy(&start))
            }
        }
    }
}

/// Writes records in one [`Format`].
#[derive(Debug)]
pub struct RecordWriter<W: Write>(Writer<W>);

#[derive(Debug)]
enum Writer<W: Write> {
    Table(Box<Table<W>>),
    Lines(BufWriter<W>),
    Junit(Junit, W),
}

impl<W: Write> RecordWriter<W> {
    /// Starts on `out`, which need not be buffered.
    pub fn new(format: Format, out: W) -> io::Result<Self> {
        Ok(Self(match format {
            Format::Csv | Format::CsvOfPrograms => {
                Writer::Table(Table::new(out, format == Format::CsvOfPrograms)?.into())
            }
            Format::Json => Writer::Lines(BufWriter::with_capacity(1 << 16, out)),
            Format::Junit => Writer::Junit(Junit::default(), out),
        }))
    }

    /// Adds `record`, which has this `bearing` on its run.
    pub fn write(&mut self, record: &Record, bearing: Bearing) -> io::Result<()> {
        match &mut self.0 {
            Writer::Table(table) => table.row(&Row::of(record))?,
            Writer::Lines(out) => serde_json::to_writer(&mut *out, &Row::of(record))
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out))?,
            Writer::Junit(junit, _) => junit.add(record, bearing),
        }
        Ok(())
    }

    /// Passes on what can be written so far.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.0 {
            Writer::Table(table) => table.flush(),
            Writer::Lines(out) => out.flush(),
            Writer::Junit(..) => Ok(()),
        }
    }

    /// Writes the rest.
    pub fn finish(self) -> io::Result<W> {
        match self.0 {
            Writer::Table(table) => table.finish(),
            Writer::Lines(out) => out.into_inner().map_err(io::IntoInnerError::into_error),
            Writer::Junit(junit, out) => junit.write(out),
        }
    }
}

/// Writes `records` as CSV, with a header even if there are none.
pub fn write_csv(out: impl Write, records: &[Record]) -> io::Result<()> {
    let mut table = Table::new(out, false)?;
    records.iter().try_for_each(|record| table.row(&Row::of(record)))?;
    table.finish().map(drop)
}
