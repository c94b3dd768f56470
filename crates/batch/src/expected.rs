//! Expected answers from a table, and what has changed since it was made.

use std::cell::LazyCell;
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
    /// Made when a case is first not as the table has it, since that takes a reading of the whole suite.
    pairing: OnceLock<Pairing>,
    is_met: Vec<AtomicBool>,
    /// For each row, whether the run has its garden with fluids that the table lacks.
    has_other_fluids: Vec<AtomicBool>,
    /// The inputs that gave no grid, by their indices.
    not_read: Mutex<Vec<usize>>,
}

impl<'r> Comparison<'r> {
    pub(crate) fn new(ExpectedAnswers(sheet): &'r ExpectedAnswers, suite: &'r Suite) -> Self {
        let [is_met, has_other_fluids] = [(); 2].map(|()| sheet.rows.iter().map(|_| false.into()).collect());
        Self { sheet, suite, pairing: OnceLock::new(), is_met, has_other_fluids, not_read: Mutex::default() }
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

    /// Holds the `record` of `case` to the row that it has this `link` to.
    pub(crate) fn apply(&self, case: &Key, link: Option<Link>, record: &mut Record, problem: Option<&Problem>) {
        let table = &self.sheet.name;
        let is_impossible = record.verdict == Verdict::Impossible;
        let Some(link) = link else {
            let namesakes = self.sheet.with_other_fluids(case);
            namesakes.iter().for_each(|&row| self.has_other_fluids[row].store(true, Relaxed));
            let words = format!("it is not in {table}{}", if namesakes.is_empty() { "" } else { " with these fluids" });
            return record.warnings.extend((!is_impossible).then(|| self.told(Change::Added, words)));
        };
        self.is_met[link.row()].store(true, Relaxed);
        let row = &self.sheet.rows[link.row()];
        match link {
            Link::Same(_) => {}
            Link::Renamed(_) => {
                record.warnings.push(self.told(Change::Renamed, format!("it is {} in {table}", row.case)))
            }
            Link::Changed(_) => {
                let what = match row.fluids.filter(|fluids| record.amounts.is_some_and(|own| own[1..] != *fluids)) {
                    Some([green, red]) => format!("its fluids are not the {green} + {red}"),
                    None => "its grid is not the one".into(),
                };
                let words = format!("{what} in {table}, so the answer there does not count");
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
        let unmatched = sheet.rows.iter().zip(&self.is_met).filter(|(row, is_met)| row.is_due && !is_met.load(Relaxed));
        let inputs = locked(&self.not_read);
        let inputs = inputs.iter().map(|&index| &*suite.0.list[index].name);
        let not_read: Vec<&str> = inputs.chain(suite.unread().iter().map(|unread| &*unread.path)).collect();
        let is_in_run = |&(_, (met, other)): &(_, (&AtomicBool, &AtomicBool))| met.load(Relaxed) || other.load(Relaxed);
        let rows = sheet.rows.iter().zip(self.is_met.iter().zip(&self.has_other_fluids));
        let in_run = LazyCell::new(|| rows.filter(is_in_run).map(|(row, _)| &*row.case).collect::<HashSet<_>>());
        let gap = |row: &Listed| {
            let how = match row.fluids {
                _ if !in_run.contains(&*row.case) => ", but is not among the cases".into(),
                Some([green, red]) => {
                    format!(" with {green} + {red} fluids, but not in this run: add --fluids {green}+{red}")
                }
                None => " without green_fluids and red_fluids, so it needs a run with the garden's own".into(),
            };
            let cause = format!("it is in {}{how}", sheet.name);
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
