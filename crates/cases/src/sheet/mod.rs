//! Expected answers in a CSV: an earlier run's, or one that a spreadsheet saved.

mod lines;
mod names;
mod pairing;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gridwave_base::path_name;
use gridwave_core::{Cell, Reader};
use gridwave_host::fingerprint;

use crate::error::{LoadError, TableError};
use crate::gap::{Gap, GapKind};
use crate::input::Input;
use crate::load::Case;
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
    /// The indices of the rows, by each of their identities. A sweep has several for one garden.
    places: HashMap<String, Vec<usize>>,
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
    /// Its green and red fluids, if the sheet gives them.
    pub fluids: Option<[usize; 2]>,
    /// Whether a run must have its case. An impossible pair of a sweep has nothing to check.
    pub is_due: bool,
    line: u64,
    fingerprint: Option<u128>,
    /// What its name means from the current folder, and from the sheet's.
    identities: [String; 2],
}

/// What a case is known by.
#[derive(Clone, Debug)]
pub struct Key {
    name: String,
    /// Its fingerprint.
    grid: Option<u128>,
    fluids: Option<[usize; 2]>,
    is_as_written: bool,
}

impl Key {
    /// That of `case`, whose `grid` has this fingerprint.
    pub fn of(case: &Case, grid: Option<u128>) -> Self {
        let own = case.garden().map(|garden| [garden.green(), garden.red()]);
        // A row that has a fingerprint was possible, so its grid was another.
        let grid = if matches!(case.problem, Err(LoadError::Unanswerable(_))) { Some(0) } else { grid };
        Self { name: case.name.clone(), grid, fluids: case.swept.or(own), is_as_written: case.is_as_written }
    }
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
        for row in &sheet.rows {
            if !sheet.places.contains_key(&row.identities[1]) {
                sheet.places.insert(row.identities[1].clone(), sheet.places[&row.identities[0]].clone());
            }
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
        let (fluids, namesakes) = (line.fluids(), self.places.entry(identities[0].clone()).or_default());
        let may_be_the_same = |&&row: &&usize| self.rows[row].fluids.zip(fluids).is_none_or(|(own, new)| own == new);
        let Some(&index) = namesakes.iter().find(may_be_the_same) else {
            namesakes.push(self.rows.len());
            let (claims, is_due) =
                (claim.into_iter().collect(), answer != Ok(None) || line.text("verdict") != "IMPOSSIBLE");
            return self.rows.push(Listed {
                case,
                answer,
                claims,
                fluids,
                is_due,
                line: line.number,
                fingerprint,
                identities,
            });
        };
        let earlier = &mut self.rows[index];
        earlier.claims.extend(claim);
        if earlier.answer != answer || !earlier.may_be_of(fingerprint) {
            let what = if earlier.answer != answer { "answers" } else { "fingerprints" };
            earlier.answer =
                Err(format!("{name}: lines {} and {} give it different {what}", earlier.line, line.number));
            // Whatever the case's grid is, it must hear of this.
            earlier.fingerprint = None;
        }
    }

    /// The index of the row that has the name and the fluids of `case`, and no other fingerprint.
    pub fn row_of(&self, case: &Key) -> Option<usize> {
        self.row_at(&self.names.of_case(&case.name), case).filter(|&row| self.rows[row].may_be_of(case.grid))
    }

    /// That of the row with this `identity` and the fluids of `case`.
    fn row_at(&self, identity: &str, case: &Key) -> Option<usize> {
        self.places.get(identity)?.iter().copied().find(|&row| self.rows[row].has_fluids_of(case))
    }

    /// Those of the rows that have the name of `case`, but not its fluids.
    pub fn with_other_fluids(&self, case: &Key) -> Vec<usize> {
        let namesakes = self.places.get(&self.names.of_case(&case.name)).into_iter().flatten();
        namesakes.copied().filter(|&row| !self.rows[row].has_fluids_of(case)).collect()
    }

    /// Whether it lists any case of `inputs`, by its name or by its grid with one of these `pairs` of fluids. It reads them
    /// until one is found.
    pub fn lists_any(&self, inputs: &[Input], pairs: &[[usize; 2]]) -> bool {
        let has_name = |name: &str| self.places.contains_key(&self.names.of_case(name));
        if inputs.iter().any(|input| has_name(&input.name)) {
            return true;
        }
        let files: HashSet<&str> = self.places.keys().flat_map(|identity| holders(identity).take(2)).collect();
        let grids: HashSet<u128> = self.rows.iter().filter_map(|row| row.fingerprint).collect();
        let lists_one_of = |input: &Input| {
            input.sweep(&Reader::default(), pairs).any(|case| {
                has_name(&case.name) || case.problem.is_ok_and(|problem| grids.contains(&fingerprint(problem)))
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

    /// An answer that gives no fluids is for a garden's own.
    fn has_fluids_of(&self, case: &Key) -> bool {
        let claims_nothing = self.answer == Ok(None) && self.claims.is_empty();
        self.fluids.zip(case.fluids).map_or(case.is_as_written || claims_nothing, |(own, its)| own == its)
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
