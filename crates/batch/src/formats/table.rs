//! The CSV.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use gridwave_base::{as_cell, as_name_cell, listed};
use gridwave_cases::COLUMNS;

use super::row::{Row, to_cells};

/// That of each release, the latest last.
pub(super) fn headers(has_programs: bool) -> [String; 3] {
    let first = format!("{COLUMNS}{}", if has_programs { ",program,memory_kb" } else { "" });
    let second = format!("{first},best,upper_bound,sites,green_fluids,red_fluids");
    [first, second.clone(), second + ",fingerprint"]
}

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
        writer.write_record(headers(has_programs)[2].split(',')).map_err(to_io)?;
        Ok(Self { writer, has_programs, text: String::new() })
    }

    pub(super) fn row(&mut self, row: &Row) -> io::Result<()> {
        let sites = |sites: &Vec<[usize; 2]>| listed(&to_cells(sites));
        self.cell(Some(as_name_cell(&row.case)))?;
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
            self.cell(row.program.as_deref().map(as_name_cell))?;
            self.cell(row.memory_kb)?;
        }
        self.cell(row.best)?;
        self.cell(row.upper_bound)?;
        [row.sites, row.green_fluids, row.red_fluids].into_iter().try_for_each(|amount| self.cell(amount))?;
        self.cell(row.fingerprint.as_deref().map(as_name_cell))?;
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
