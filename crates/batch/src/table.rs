//! The CSV.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use gridwave_base::{as_cell, listed};
use gridwave_cases::COLUMNS;

use crate::record::Record;

/// A CSV being written.
#[derive(Debug)]
pub(crate) struct Table<W: Write> {
    writer: csv::Writer<W>,
    has_programs: bool,
    text: String,
}

impl<W: Write> Table<W> {
    /// Writes the header, with two more columns if the records are of other programs.
    pub(crate) fn new(out: W, has_programs: bool) -> io::Result<Self> {
        let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
        let more = ["program", "memory_kb"].into_iter().filter(|_| has_programs);
        writer.write_record(COLUMNS.split(',').chain(more)).map_err(to_io)?;
        Ok(Self { writer, has_programs, text: String::new() })
    }

    pub(crate) fn row(&mut self, record: &Record) -> io::Result<()> {
        self.cell(Some(&record.case))?;
        self.cell(record.problem)?;
        self.cell(record.size.map(|(rows, _)| rows))?;
        self.cell(record.size.map(|(_, cols)| cols))?;
        self.cell(record.answer.as_ref())?;
        self.cell(record.expected)?;
        self.cell(Some(record.verdict))?;
        self.cell(record.time.map(|time| format!("{}.{:03}", time.as_millis(), time.subsec_micros() % 1000)))?;
        self.cell(record.placements)?;
        self.cell(record.placement.as_ref().map(|placement| listed(placement.green())))?;
        self.cell(record.placement.as_ref().map(|placement| listed(placement.red())))?;
        self.cell(Some(record.note()))?;
        if self.has_programs {
            self.cell(record.program.as_ref())?;
            self.cell(record.memory_kb)?;
        }
        self.writer.write_record(None::<&[u8]>).map_err(to_io)
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    pub(crate) fn finish(self) -> io::Result<W> {
        self.writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    fn cell(&mut self, value: Option<impl Display>) -> io::Result<()> {
        self.text.clear();
        value.iter().for_each(|value| _ = write!(self.text, "{value}"));
        self.writer.write_field(as_cell(&self.text).as_bytes()).map_err(to_io)
    }
}

/// Keeps the error's kind, by which a closed pipe is known.
fn to_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
