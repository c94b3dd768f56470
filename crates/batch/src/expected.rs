//! Expected answers from a table, and what has changed since it was made.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use gridwave_base::{locked, plural};
use gridwave_cases::{Claim, Gap, GapKind, Key, Link, Listed, Pairing, Sheet, TableError};
use gridwave_core::{Placement, Problem};

use crate::account::Change;
use crate::attempt::flowers_grown;
use crate::record::{Record, Verdict};
use crate::suite::Suite;

/// The answers in a CSV with the columns `case` and `answer`, such as an earlier run's. A case must meet both that and
/// its own answer. A row whose case is gone becomes a `MISSING` record.
#[derive(Debug)]
pub struct ExpectedAnswers(pub(crate) Sheet);

impl ExpectedAnswers {
    /// Reads the CSV at `path`, as gridwave or a spreadsheet saved it.
    pub fn read(path: &Path) -> Result<Self, TableError> {
        Sheet::read(path).map(Self)
    }

    /// Whether it lists a case of `suite`: by a name that leads to the same file, or by its fingerprint.
    pub fn lists_any_of(&self, suite: &Suite) -> bool {
        self.0.lists_any(&suite.0.list, &[])
    }
}

/// Gives the key of every case of the suite, which it reads for that.
pub(crate) type Census<'c> = &'c dyn Fn() -> io::Result<Vec<Key>>;

/// One run's cases against a table.
pub(crate) struct Comparison<'r> {
    sheet: &'r Sheet,
    suite: &'r Suite,
    /// Whether the run gives the gardens other fluids.
    is_sweep: bool,
    /// Made when a case is first not as the table has it, since that takes a reading of the whole suite.
    pairing: OnceLock<Pairing>,
    is_met: Vec<AtomicBool>,
    /// The inputs that gave no grid, by their indices.
    not_read: Mutex<Vec<usize>>,
}

impl<'r> Comparison<'r> {
    pub(crate) fn new(ExpectedAnswers(sheet): &'r ExpectedAnswers, suite: &'r Suite, is_sweep: bool) -> Self {
        let is_met = sheet.rows.iter().map(|_| false.into()).collect();
        Self { sheet, suite, is_sweep, pairing: OnceLock::new(), is_met, not_read: Mutex::default() }
    }

    /// Nothing, if the table has no fingerprints to go by.
    pub(crate) fn pairing(&self, census: Census) -> Option<&Pairing> {
        // Without threads, no case is paired, and so none passes that should not.
        let pair = || self.sheet.pair(census().unwrap_or_default());
        self.sheet.has_fingerprints.then(|| self.pairing.get_or_init(pair))
    }

    pub(crate) fn link(&self, case: &Key, census: Census) -> Option<Link> {
        let same = self.sheet.row_of(case).map(Link::Same);
        same.or_else(|| self.pairing(census)?.link_of(case))
    }

    /// Notes that the file of `record` gave no grid, so that its own row stands for all that the table lists in it.
    pub(crate) fn note_unread(&self, record: &Record) {
        locked(&self.not_read).push(record.origin.input);
    }

    /// Holds `record` to the row that it has this `link` to.
    pub(crate) fn apply(&self, link: Option<Link>, record: &mut Record, problem: Option<&Problem>) {
        let table = &self.sheet.name;
        let is_impossible = record.verdict == Verdict::Impossible;
        let Some(link) = link else {
            let added = (!is_impossible).then(|| self.told(Change::Added, format!("it is not in {table}")));
            return record.warnings.extend(added);
        };
        self.is_met[link.row()].store(true, Relaxed);
        let row = &self.sheet.rows[link.row()];
        match link {
            Link::Same(_) => {}
            Link::Renamed(_) => {
                record.warnings.push(self.told(Change::Renamed, format!("it is {} in {table}", row.case)))
            }
            Link::Changed(_) => {
                let words = format!("its grid is not the one in {table}, so the answer there does not count");
                return record.warnings.push(self.told(Change::Changed, words));
            }
        }
        match (&row.answer, record.expected) {
            (Err(fault), _) => record.fail(Verdict::Invalid, fault.clone()),
            (Ok(None), _) if is_impossible => {}
            (Ok(None), _) => record.warnings.push(format!("it has no answer in {table}")),
            (&Ok(Some(listed)), own) => {
                record.expected = Some(listed);
                if is_impossible {
                    record.verdict = Verdict::WrongAnswer;
                } else if let Some(own) = own.filter(|&own| own != listed) {
                    let input = &self.suite.0.list[record.origin.input];
                    let file = input.answer_file().unwrap_or(&input.name);
                    record.fail(Verdict::WrongAnswer, format!("{file} has {own}, but {table} has {listed}"));
                }
            }
        }
        for (claim, fault) in row.claims.iter().filter_map(|claim| Some((claim, fault_of(claim, problem?)?))) {
            record.fail(Verdict::WrongAnswer, format!("{table}: the placement on line {} {fault}", claim.line));
        }
    }

    /// Only fingerprints show that the table is of an earlier state of these files.
    fn told(&self, change: Change, words: String) -> String {
        if self.sheet.has_fingerprints { change.note(&words) } else { words }
    }

    /// The table's lines that no case has accounted for, once all have had their turn, and a remark on those that are no
    /// business of this run.
    pub(crate) fn gaps(&self) -> (Vec<Gap>, Option<String>) {
        let (Self { sheet, suite, .. }, unpaired) = (self, Pairing::default());
        let pairing = self.pairing.get().unwrap_or(&unpaired);
        let rows = sheet.rows.iter().zip(&self.is_met);
        let unmatched = rows.clone().filter(|(_, is_met)| !is_met.load(Relaxed));
        let inputs = locked(&self.not_read);
        let inputs = inputs.iter().map(|&index| &*suite.0.list[index].name);
        let not_read: Vec<&str> = inputs.chain(suite.unread().iter().map(|unread| &*unread.path)).collect();
        let met: HashSet<&str> = rows.filter(|(_, is_met)| is_met.load(Relaxed)).map(|(row, _)| &*row.case).collect();
        let gap = |row: &Listed| {
            let cause = match row.fluids.filter(|_| met.contains(&*row.case) || self.is_sweep) {
                Some([green, red]) => {
                    format!("it is in {} with {green} + {red} fluids, but not in this run", sheet.name)
                }
                None => format!("it is in {}, but is not among the cases", sheet.name),
            };
            let (name, expected) = (row.case.clone(), row.answer.clone().unwrap_or_default());
            Gap { kind: GapKind::Missing, name, expected, cause: self.told(Change::Removed, cause) }
        };
        let (missing, left_out) = sheet.missing(unmatched.map(|(row, _)| row), pairing, &suite.0.paths, &not_read);
        let remark =
            format!("{} has {} outside the paths that were named: not compared", sheet.name, plural(left_out, "row"));
        (sheet.gaps.iter().cloned().chain(missing.into_iter().map(gap)).collect(), (left_out > 0).then_some(remark))
    }
}

/// What is wrong with the placement of `claim`. Any that grows what it says is right.
fn fault_of(Claim { sites: [green, red], flowers, .. }: &Claim, problem: &Problem) -> Option<String> {
    let Problem::Garden(garden) = problem else { return Some("is for a garden, and this is a lake".into()) };
    let grown = match Placement::new(garden, green.clone(), red.clone()) {
        Ok(placement) => flowers_grown(garden, &placement),
        Err(fault) => return Some(format!("is not legal: {fault}")),
    };
    let claimed = flowers.filter(|&claimed| claimed != u64::from(grown))?;
    Some(format!("grows {}, not {claimed}", plural(grown as usize, "flower")))
}
