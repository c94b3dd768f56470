//! The CSV.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use gridwave_base::{as_cell, listed};
use gridwave_cases::COLUMNS;
use gridwave_core::Cell;

use super::row::Row;

/// A CSV being written.
#[derive(Debug)]
pub(super) struct Table<W: Write> {
    writer: csv::Writer<W>,
    has_programs: bool,
    text: String,
}

impl<W: Write> Table<W> {
    /// Writes the header, with two more columns if the records are of other programs.
    pub(super) fn new(out: W, has_programs: bool) -> io::Result<Self> {
        let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
        let more = ["program", "memory_kb"].into_iter().filter(|_| has_programs);
        writer.write_record(COLUMNS.split(',').chain(more)).map_err(to_io)?;
        Ok(Self { writer, has_programs, text: String::new() })
    }

    pub(super) fn row(&mut self, row: &Row) -> io::Result<()> {
        let sites = |sites: &Vec<[usize; 2]>| {
            listed(
                &sites
                    .iter()
                    .map(|[row, col]| Cell::new(row.saturating_sub(1), col.saturating_sub(1)))
                    .collect::<Vec<_>>(),
            )
        };
        self.cell(Some(&row.case))?;
        self.cell(row.problem.as_ref())?;
        self.cell(row.rows)?;
        self.cell(row.cols)?;
        self.cell(row.answer.as_ref())?;
        self.cell(row.expected)?;
        self.cell(Some(row.verdict))?;
        self.cell(row.time_ms.map(|millis| format!("{millis:.3}")))?;
        self.cell(row.placements.as_ref())?;
        self.cell(row.green.as_ref().map(sites))?;
        self.cell(row.red.as_ref().map(sites))?;
        self.cell(Some(&row.note))?;
        if self.has_programs {
            self.cell(row.program.as_ref())?;
            self.cell(row.memory_kb)?;
        }
        self.writer.write_record(None::<&[u8]>).map_err(to_io)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    pub(super) fn finish(self) -> io::Result<W> {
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
