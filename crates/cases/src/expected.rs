//! Expected answers in a CSV: an earlier run's, or one that a spreadsheet saved.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use gridwave_base::{as_cell, is_invisible, path_name};
use unicode_normalization::UnicodeNormalization;

use crate::error::TableError;
use crate::find::absolute;
use crate::input::Input;
use crate::source::Source;

/// The rows of a CSV with the columns `case` and `answer`.
#[derive(Debug)]
pub struct Sheet {
    /// Its path.
    pub name: String,
    rows: Vec<Row>,
    /// The index of each row, by the file that its name means: from the current folder, or else from the sheet's.
    places: HashMap<String, usize>,
    folders: RealFolders,
}

/// The real path of each folder that was asked for, since a million cases may share one.
#[derive(Debug, Default)]
struct RealFolders(Mutex<HashMap<PathBuf, PathBuf>>);

impl RealFolders {
    /// What all the names of one case have in common. It need not exist, and may lie in an archive.
    fn identity(&self, path: &Path) -> String {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = known.entry(path.parent().unwrap_or(path).into()).or_insert_with_key(|folder| {
            let folder = Path::new(".").join(folder);
            let real = |top: &Path| Some(top.canonicalize().ok()?.join(folder.strip_prefix(top).ok()?));
            absolute(&folder.ancestors().find_map(real).unwrap_or_else(|| folder.clone()))
        });
        key(&path_name(folder.join(path.file_name().unwrap_or_default())))
    }
}

#[derive(Debug)]
struct Row {
    case: String,
    line: u64,
    answer: Listed,
    is_used: AtomicBool,
}

/// What a sheet says of a case that it lists: its answer if it has one, or what is wrong with that.
pub type Listed = Result<Option<u64>, String>;

impl Sheet {
    /// Reads the file at `path`. A faulty answer spoils only its own row.
    pub fn read(path: &Path) -> Result<Self, TableError> {
        let name = path_name(path);
        let text =
            Source::Disk(path.into()).text().map_err(|cause| TableError::Unreadable { name: name.clone(), cause })?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        // Spreadsheets separate cells as their country does.
        let (records, [case, answer]) = b",;\t"
            .iter()
            .find_map(|&delimiter| below_header(&text, delimiter))
            .ok_or_else(|| TableError::NoHeader { name: name.clone() })?;
        let (mut rows, mut places, folders) = (Vec::<Row>::new(), HashMap::new(), RealFolders::default());
        for record in records {
            let record = record.map_err(|error| TableError::Unreadable {
                name: name.clone(),
                cause: std::io::Error::from(error).into(),
            })?;
            let line = record.position().map_or(0, csv::Position::line);
            let Some(case) = record.get(case).map(key).filter(|case| !case.is_empty()) else { continue };
            let cell = record.get(answer).unwrap_or_default();
            let answer = count(cell).ok_or_else(|| format!("{name}: line {line} has `{cell:.24}`, not a count"));
            let place = *places.entry(folders.identity(Path::new(&case))).or_insert(rows.len());
            rows.extend((place == rows.len()).then(|| Row {
                case,
                line,
                answer: answer.clone(),
                is_used: false.into(),
            }));
            let row = &mut rows[place];
            if row.answer != answer {
                row.answer = Err(format!("{name}: lines {} and {line} give it different answers", row.line));
            }
        }
        for (place, row) in rows.iter().enumerate() {
            places.entry(folders.identity(&path.with_file_name(&row.case))).or_insert(place);
        }
        Ok(Self { name, rows, places, folders })
    }

    fn identity(&self, case: &str) -> String {
        self.folders.identity(Path::new(&key(&as_cell(case))))
    }

    /// What it says of the case called `name`, if it lists that.
    pub fn get(&self, name: &str) -> Option<&Listed> {
        let row = &self.rows[*self.places.get(&self.identity(name))?];
        row.is_used.store(true, Relaxed);
        Some(&row.answer)
    }

    /// Whether it lists a case of any of `inputs`.
    pub fn lists_any(&self, inputs: &[Input]) -> bool {
        let files: HashSet<&str> = self
            .places
            .keys()
            .flat_map(|case| [&**case, case.rsplit_once('#').map_or(&**case, |(file, _)| file)])
            .collect();
        inputs.iter().any(|input| files.contains(&*self.identity(&input.name)))
    }

    /// The cases that it lists and that were never asked for, in its own order.
    pub fn unused(&self) -> Vec<&str> {
        self.rows.iter().filter(|row| !row.is_used.load(Relaxed)).map(|row| &*row.case).collect()
    }

    /// Whether any of its rows was asked for.
    pub fn was_used(&self) -> bool {
        self.rows.iter().any(|row| row.is_used.load(Relaxed))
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
