//! Expected answers in a CSV: an earlier run's, or one that a spreadsheet saved.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gridwave_base::{as_cell, is_invisible, path_name};
use unicode_normalization::UnicodeNormalization;

use crate::source::Source;

/// The rows of a CSV with the columns `case` and `answer`.
#[derive(Debug)]
pub struct Sheet {
    /// Its path.
    pub name: String,
    rows: HashMap<String, Row>,
}

#[derive(Debug)]
struct Row {
    line: u64,
    answer: Listed,
    is_used: AtomicBool,
}

/// What a sheet says of a case that it lists: its answer if it has one, or what is wrong with that.
pub type Listed = Result<Option<u64>, String>;

impl Sheet {
    /// Reads the file at `path`. A faulty answer spoils only its own row.
    pub fn read(path: &Path) -> Result<Self, String> {
        let name = path_name(path);
        let text = Source::Disk(path.into()).text().map_err(|error| format!("{name}: {error}"))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        // Spreadsheets separate cells as their country does.
        let (records, [case, answer]) =
            b",;\t".iter().find_map(|&delimiter| below_header(&text, delimiter)).ok_or_else(|| {
                format!("{name}: no line at its top names the columns `case` and `answer`; save it as CSV, with those")
            })?;
        let mut rows = HashMap::<String, Row>::new();
        for record in records {
            let record = record.map_err(|error| format!("{name}: {error}"))?;
            let line = record.position().map_or(0, csv::Position::line);
            let Some(case) = record.get(case).map(key).filter(|case| !case.is_empty()) else { continue };
            let cell = record.get(answer).unwrap_or_default();
            let answer = count(cell).ok_or_else(|| format!("{name}: line {line} has `{cell:.24}`, not a count"));
            let row = rows.entry(case).or_insert_with(|| Row { line, answer: answer.clone(), is_used: false.into() });
            if row.answer != answer {
                row.answer = Err(format!("{name}: lines {} and {line} give it different answers", row.line));
            }
        }
        Ok(Self { name, rows })
    }

    /// What it says of the case called `name`, if it lists that.
    pub fn get(&self, name: &str) -> Option<&Listed> {
        let row = self.rows.get(&key(&as_cell(name)))?;
        row.is_used.store(true, Relaxed);
        Some(&row.answer)
    }

    /// The cases that it lists and that were never asked for, in its own order.
    pub fn unused(&self) -> Vec<&str> {
        let mut unused: Vec<_> = self.rows.iter().filter(|(_, row)| !row.is_used.load(Relaxed)).collect();
        unused.sort_unstable_by_key(|(_, row)| row.line);
        unused.into_iter().map(|(case, _)| case.as_str()).collect()
    }
}

/// The records after the header, which may follow a title, and the places of the two columns.
fn below_header(text: &str, delimiter: u8) -> Option<(csv::StringRecordsIntoIter<&[u8]>, [usize; 2])> {
    let mut reader = csv::ReaderBuilder::new();
    let mut records =
        reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes()).into_records();
    let columns = records.by_ref().take(10).flatten().find_map(|header| {
        let place = |name| header.iter().position(|cell| key(cell).eq_ignore_ascii_case(name));
        Some([place("case")?, place("answer")?])
    })?;
    Some((records, columns))
}

/// A name, without what a spreadsheet or another way of typing the path adds.
fn key(name: &str) -> String {
    let name: String = name.trim().nfc().filter(|&char| !is_invisible(char)).collect();
    name.replace('\\', "/").trim_start_matches('\'').trim_start_matches("./").to_owned()
}

/// The number in a cell that may be empty, or formatted as `1,234` or `12.00`.
fn count(cell: &str) -> Option<Option<u64>> {
    let cell = key(cell);
    // `1.000` is one in some countries and a thousand in others.
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(&cell);
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    if cell.is_empty() { Some(None) } else { whole.replace(',', "").parse().ok().filter(|_| is_grouped).map(Some) }
}
