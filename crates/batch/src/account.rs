//! The one account of a run. Every case, every expected answer and every file that may hold a case ends in a row, and
//! the exit code, the summary and JUnit's XML are all read from the rows here.

use std::collections::BTreeMap;
use std::fmt;

use crate::record::{Record, Verdict};

/// What a row means for its run. The gravest of all its rows is the run's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// The run may pass.
    #[default]
    Fine,
    /// The run has found something wrong.
    Wrong,
    /// The run could not do all that it was asked.
    NotDone,
}

/// How a case differs from the table that it is compared with. Its row's note says so in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The table does not have it.
    Added,
    /// Only the table has it.
    Removed,
    /// The table has its grid under another name.
    Renamed,
    /// The table has another grid under its name.
    Changed,
}

impl Change {
    fn word(self) -> &'static str {
        ["added", "removed", "renamed", "changed"][self as usize]
    }

    pub(crate) fn note(self, words: &str) -> String {
        format!("{}: {words}", self.word())
    }

    /// The one that a `note` tells of.
    pub fn in_note(note: &str) -> Option<Self> {
        let all = [Self::Added, Self::Removed, Self::Renamed, Self::Changed];
        let mut words = note.split("; ").filter_map(|part| part.split_once(": "));
        words.find_map(|(word, _)| all.into_iter().find(|change| change.word() == word))
    }
}

/// What the rows of a run add up to. It displays as `19 AC, 1 WA; 2 renamed; 1 with a warning`.
#[derive(Debug, Default)]
pub struct Account {
    needs_answers: bool,
    /// The verdicts of its rows.
    pub tally: Tally,
    changes: BTreeMap<Change, usize>,
    warned: usize,
    gravest: Bearing,
}

impl Account {
    /// For a run that may be one which `needs_answers` to check every case against.
    pub fn new(needs_answers: bool) -> Self {
        Self { needs_answers, ..Self::default() }
    }

    /// Counts a row, and says what it means.
    pub fn add(&mut self, record: &Record) -> Bearing {
        self.tally.add(record.verdict);
        let change = record.cause.iter().chain(&record.warnings).find_map(|note| Change::in_note(note));
        change.into_iter().for_each(|change| *self.changes.entry(change).or_default() += 1);
        self.warned += usize::from(record.warnings.iter().any(|warning| Change::in_note(warning).is_none()));
        let bearing = match record.verdict {
            Verdict::Accepted | Verdict::Impossible => Bearing::Fine,
            Verdict::Unchecked if !self.needs_answers => Bearing::Fine,
            Verdict::Unread => Bearing::NotDone,
            // Only a program that has failed is spared a case with no cause given.
            Verdict::Skipped if record.cause.is_some() => Bearing::NotDone,
            _ => Bearing::Wrong,
        };
        self.gravest = self.gravest.max(bearing);
        bearing
    }

    /// That of the whole run.
    pub fn bearing(&self) -> Bearing {
        self.gravest
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes: Vec<_> = self.changes.iter().map(|(change, count)| format!("{count} {}", change.word())).collect();
        let warned = if self.warned > 0 { format!("{} with a warning", self.warned) } else { String::new() };
        let parts = [self.tally.to_string(), changes.join(", "), warned];
        f.write_str(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; "))
    }
}

/// How often each verdict occurs. It displays as `19 AC, 1 WA`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally(BTreeMap<Verdict, usize>);

impl Tally {
    /// Counts one more.
    pub fn add(&mut self, verdict: Verdict) {
        *self.0.entry(verdict).or_default() += 1;
    }

    /// How often `verdict` occurs.
    pub fn of(&self, verdict: Verdict) -> usize {
        self.0.get(&verdict).copied().unwrap_or(0)
    }

    /// The number of all verdicts.
    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// The verdicts that occur, the gravest first.
    pub fn verdicts(&self) -> impl DoubleEndedIterator<Item = Verdict> {
        self.0.keys().copied()
    }
}

impl FromIterator<Verdict> for Tally {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        let mut tally = Self::default();
        verdicts.into_iter().for_each(|verdict| tally.add(verdict));
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<String> = self.0.iter().rev().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        f.write_str(&counts.join(", "))
    }
}
