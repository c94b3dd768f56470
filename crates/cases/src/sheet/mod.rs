//! Expected answers in a CSV: an earlier run's, or one that a spreadsheet saved.

mod lines;
mod names;
mod pairing;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gridwave_base::path_name;
use gridwave_core::{Cell, Reader};
use gridwave_host::fingerprint;

use crate::error::TableError;
use crate::gap::{Gap, GapKind};
use crate::input::Input;
use crate::source::Source;
use lines::{SheetLine, SheetLines};
use names::{Names, holders, is_on_disk};
pub use pairing::{Link, Pairing};

/// The rows of a CSV with the columns `case` and `answer`.
#[derive(Debug)]
pub struct Sheet {
    /// Its path.
    pub name: String,
    /// One for each case that it lists, in its own order.
    pub rows: Vec<Listed>,
    /// Its lines that cannot be given to any case.
    pub gaps: Vec<Gap>,
    /// Whether it has the column `fingerprint`.
    pub has_fingerprints: bool,
    /// The index of each row, by each of its identities.
    places: HashMap<String, usize>,
    names: Names,
}

/// What a sheet says of one case.
#[derive(Debug)]
pub struct Listed {
    /// Its name there.
    pub case: String,
    /// Its answer if it has one, or what is wrong with its row.
    pub answer: Result<Option<u64>, String>,
    /// The placement of each of its lines that has one.
    pub claims: Vec<Claim>,
    line: u64,
    fingerprint: Option<u128>,
    /// What its name means from the current folder, and from the sheet's.
    identities: [String; 2],
}

/// A placement that a sheet gives for a garden.
#[derive(Debug)]
pub struct Claim {
    /// Where it stands.
    pub line: u64,
    /// Its green sites, and its red ones.
    pub sites: [Vec<Cell>; 2],
    /// What it is said to grow.
    pub flowers: Option<u64>,
}

impl Sheet {
    /// Reads the file at `path`. A faulty line spoils only its own row.
    pub fn read(path: &Path) -> Result<Self, TableError> {
        let name = path_name(path);
        let text =
            Source::Disk(path.into()).text().map_err(|cause| TableError::Unreadable { name: name.clone(), cause })?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let lines = SheetLines::of(&text).ok_or_else(|| TableError::NoHeader { name: name.clone() })?;
        let (rows, gaps, places, names) = Default::default();
        let mut sheet = Self { name, rows, gaps, has_fingerprints: lines.has("fingerprint"), places, names };
        for line in lines.all() {
            match line {
                Ok(line) if line.is_of_no_case() => {}
                Ok(line) if !line.text("case").is_empty() => sheet.add(&line, path),
                Ok(line) => {
                    sheet.add_gap(GapKind::Missing, line.number, "has an answer, but no name in the column `case`")
                }
                Err(number) => sheet.add_gap(GapKind::Unread, number, "opens a quote and does not close it"),
            }
        }
        for (index, row) in sheet.rows.iter().enumerate() {
            sheet.places.entry(row.identities[1].clone()).or_insert(index);
        }
        Ok(sheet)
    }

    fn add_gap(&mut self, kind: GapKind, line: u64, fault: &str) {
        self.gaps.push(Gap::new(kind, format!("{}:{line}", self.name), format!("line {line} {fault}")));
    }

    fn add(&mut self, line: &SheetLine, own_path: &Path) {
        let (case, name, fingerprint) = (line.text("case"), &self.name, line.fingerprint());
        let identities = [Path::new(&case), &own_path.with_file_name(&case)].map(|path| self.names.of_path(path));
        let (answer, claim) = match answer_and_claim(line) {
            Ok((answer, claim)) => (Ok(answer), claim),
            Err(fault) => (Err(format!("{name}: {fault}")), None),
        };
        let index = *self.places.entry(identities[0].clone()).or_insert(self.rows.len());
        let Some(earlier) = self.rows.get_mut(index) else {
            let claims = claim.into_iter().collect();
            return self.rows.push(Listed { case, answer, claims, line: line.number, fingerprint, identities });
        };
        earlier.claims.extend(claim);
        if earlier.answer != answer || !earlier.may_be_of(fingerprint) {
            let what = if earlier.answer != answer { "answers" } else { "fingerprints" };
            earlier.answer =
                Err(format!("{name}: lines {} and {} give it different {what}", earlier.line, line.number));
            // Whatever the case's grid is, it must hear of this.
            earlier.fingerprint = None;
        }
    }

    /// The index of the row that has this `name`, and no other fingerprint than that of this `grid`.
    pub fn row_of(&self, name: &str, grid: Option<u128>) -> Option<usize> {
        self.places.get(&self.names.of_case(name)).copied().filter(|&row| self.rows[row].may_be_of(grid))
    }

    /// Whether it lists any case of `inputs`, by its name or by its grid. It reads them until one is found.
    pub fn lists_any(&self, inputs: &[Input]) -> bool {
        if inputs.iter().any(|input| self.row_of(&input.name, None).is_some()) {
            return true;
        }
        let files: HashSet<&str> = self.places.keys().flat_map(|identity| holders(identity).take(2)).collect();
        let grids: HashSet<u128> = self.rows.iter().filter_map(|row| row.fingerprint).collect();
        let lists_one_of = |input: &Input| {
            input.cases(&Reader::default()).any(|case| {
                self.row_of(&case.name, None).is_some()
                    || case.problem.is_ok_and(|problem| grids.contains(&fingerprint(problem)))
            })
        };
        let is_named = |input: &&Input| files.contains(&*self.names.of_case(&input.name));
        inputs.iter().filter(|input| !grids.is_empty() || is_named(input)).any(lists_one_of)
    }
}

impl Listed {
    /// Of the two meanings of its name, one whose file exists.
    fn on_disk(&self) -> Option<&String> {
        self.identities.iter().find(|identity| is_on_disk(identity))
    }

    fn may_be_of(&self, grid: Option<u128>) -> bool {
        self.fingerprint.zip(grid).is_none_or(|(own, grid)| own == grid)
    }
}

fn answer_and_claim(line: &SheetLine) -> Result<(Option<u64>, Option<Claim>), String> {
    let (answer, sites) = (line.count("answer")?, [line.sites("green")?, line.sites("red")?]);
    if sites.iter().all(Vec::is_empty) {
        return Ok((answer, None));
    }
    let flowers = if answer.is_some() { answer } else { line.count("best")? };
    Ok((answer, Some(Claim { line: line.number, sites, flowers })))
}
