//! Telling gridwave's own tables from any other file.

use std::io::Read;

/// The start of the header of gridwave's CSV, by which a file of results is told from a case. Columns are only ever added at the end.
pub const COLUMNS: &str = "case,problem,rows,cols,answer,expected,verdict,time_ms,placements,green,red,note";

/// Whether `file` is a CSV with one of these `headers`, and with no row that has other columns.
pub fn is_table_of(headers: &[&str], file: impl Read) -> bool {
    let mut reader = csv::Reader::from_reader(file);
    let is_own = |found: &csv::ByteRecord| headers.iter().any(|own| own.split(',').map(str::as_bytes).eq(found));
    // The reader fails on a row of another length.
    reader.byte_headers().is_ok_and(is_own) && reader.byte_records().all(|row| row.is_ok())
}
