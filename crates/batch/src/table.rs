//! The CSV.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use gridwave_core::Cell;

use crate::Record;
use crate::printable::printable;

/// Columns are only ever added at the end.
pub const COLUMNS: &str = "case,problem,rows,cols,answer,expected,verdict,time_ms,placements,green,red,note";

/// Writes `records` as CSV, with a header even if there are none.
pub fn write_csv(out: impl Write, records: &[Record]) -> io::Result<()> {
    let mut table = Table::new(out, &[])?;
    records.iter().try_for_each(|record| table.row(record, &[]))?;
    table.finish()
}

/// A CSV being written, perhaps with more columns than a record has.
pub struct Table<W: Write> {
    writer: csv::Writer<W>,
    text: String,
}

impl<W: Write> Table<W> {
    /// Writes the header.
    pub fn new(out: W, more_columns: &[&str]) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(COLUMNS.split(',').chain(more_columns.iter().copied())).map_err(to_io)?;
        Ok(Self { writer, text: String::new() })
    }

    /// Writes one row.
    pub fn row(&mut self, record: &Record, more: &[Option<String>]) -> io::Result<()> {
        self.cell(Some(&record.case))?;
        self.cell(record.problem)?;
        self.cell(record.size.map(|(rows, _)| rows))?;
        self.cell(record.size.map(|(_, cols)| cols))?;
        self.cell(record.answer.as_ref())?;
        self.cell(record.expected)?;
        self.cell(Some(record.verdict))?;
        self.cell(record.time.map(|time| format!("{:.3}", time.as_secs_f64() * 1e3)))?;
        self.cell(record.placements)?;
        self.cell(record.placement.as_ref().map(|placement| listed(placement.green())))?;
        self.cell(record.placement.as_ref().map(|placement| listed(placement.red())))?;
        self.cell(Some(record.note()))?;
        more.iter().try_for_each(|value| self.cell(value.as_ref()))?;
        self.writer.write_record(None::<&[u8]>).map_err(to_io)
    }

    /// Flushes. Dropping the table would too, but would lose the error.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }

    fn cell(&mut self, value: Option<impl Display>) -> io::Result<()> {
        self.text.clear();
        value.iter().for_each(|value| _ = write!(self.text, "{value}"));
        // A spreadsheet takes a cell that starts with one of these for a formula, unless a quote comes first.
        if self.text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            self.text.insert(0, '\'');
        }
        self.writer.write_field(printable(&self.text).as_bytes()).map_err(to_io)
    }
}

/// `r1c4 r7c2`.
pub fn listed(cells: &[Cell]) -> String {
    cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

/// Keeps the error's kind, by which a closed pipe is known.
fn to_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
