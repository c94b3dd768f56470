//! What became of one case.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use gridwave_cases::{Case, LoadError};
use gridwave_core::{Count, Garden, Kind, Placement, Problem};
use gridwave_search::Saved;

/// The judgement on one case. It displays as in the CSV, and sorts with the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// `WA`: the answer is not the expected one.
    WrongAnswer,
    /// `RE`: another program crashed.
    RuntimeError,
    /// `TLE`: the time limit passed.
    TimeLimit,
    /// `MLE`: another program outgrew the memory limit.
    MemoryLimit,
    /// `OLE`: another program printed too much.
    OutputLimit,
    /// `INVALID`: the input or its answer file is unreadable or malformed.
    Invalid,
    /// `SKIPPED`: it was not run, as after an interruption.
    Skipped,
    /// `UNCHECKED`: solved, with no expected answer.
    Unchecked,
    /// `AC`: the answer is the expected one.
    Accepted,
    /// `CE`: another program's source does not build.
    CompileError,
}

impl Verdict {
    /// The gravest first.
    const NAMES: [(Self, &str); 10] = [
        (Self::CompileError, "CE"),
        (Self::WrongAnswer, "WA"),
        (Self::RuntimeError, "RE"),
        (Self::TimeLimit, "TLE"),
        (Self::MemoryLimit, "MLE"),
        (Self::OutputLimit, "OLE"),
        (Self::Invalid, "INVALID"),
        (Self::Skipped, "SKIPPED"),
        (Self::Unchecked, "UNCHECKED"),
        (Self::Accepted, "AC"),
    ];

    /// Whether the case was run, or read, and something was wrong.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Skipped | Self::Unchecked | Self::Accepted)
    }

    fn rank(self) -> usize {
        Self::NAMES.iter().position(|&(verdict, _)| verdict == self).expect("every verdict has a name")
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, own)| *own == name).map(|&(verdict, _)| verdict)
    }
}

impl Ord for Verdict {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[self.rank()].1)
    }
}

/// One row of the CSV. What is unknown is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The input's path, with `#N` where its file holds several cases.
    pub case: String,
    /// Which problem it is a case of.
    pub problem: Option<Kind>,
    /// Rows and columns.
    pub size: Option<(usize, usize)>,
    /// The answer given. It is text, since another program may print anything.
    pub answer: Option<String>,
    /// The answer expected.
    pub expected: Option<u64>,
    /// The judgement.
    pub verdict: Verdict,
    /// The time taken to read and solve it.
    pub time: Option<Duration>,
    /// A garden's number of placements.
    pub placements: Option<Count>,
    /// A garden's sites, its green fluids and its red ones.
    pub amounts: Option<[usize; 3]>,
    /// The most flowers found in a garden, and what no placement exceeds. Once it is proved, both are the answer.
    pub bounds: Option<[u32; 2]>,
    /// A garden's first best placement, or the best that was found if there is no answer.
    pub placement: Option<Placement>,
    /// Why the verdict is what it is, where that needs saying.
    pub cause: Option<String>,
    /// What the reader had to guess at.
    pub warnings: Vec<String>,
    /// The other program that gave the answer.
    pub program: Option<String>,
    /// That program's peak resident memory.
    pub memory_kb: Option<u64>,
    pub(crate) origin: Origin,
    /// What its file holds, if that is a checkpoint, until the case is solved.
    pub(crate) checkpoint: Option<Arc<Saved>>,
}

/// Where a case is in its suite.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Origin {
    /// The index of its input.
    pub(crate) input: usize,
    /// Its index among that input's cases.
    pub(crate) number: usize,
    pub(crate) is_last: bool,
}

impl Record {
    /// The index of its input in the suite, and its own in that input. Records come in this order.
    pub fn position(&self) -> (usize, usize) {
        (self.origin.input, self.origin.number)
    }

    /// What was expected and given, where that matters, and the cause.
    pub fn details(&self) -> String {
        let answers = match (self.verdict, &self.answer, self.expected) {
            (Verdict::WrongAnswer, Some(answer), Some(expected)) => Some(format!("expected {expected}, got {answer}")),
            (Verdict::WrongAnswer, None, Some(expected)) => Some(format!("expected {expected}")),
            (Verdict::Unchecked, Some(answer), _) => Some(format!("got {answer}, with no answer to check it against")),
            _ => None,
        };
        answers
            .into_iter()
            .chain(self.cause.clone())
            .reduce(|first, more| format!("{first}; {more}"))
            .unwrap_or_default()
    }

    /// The cause and the warnings, on one line.
    pub fn note(&self) -> String {
        self.cause.iter().chain(&self.warnings).map(String::as_str).collect::<Vec<_>>().join("; ")
    }

    /// The record of `case` before anything is run on it: `INVALID` if it has a fault, and else `SKIPPED`.
    pub(crate) fn of(input: usize, case: &Case) -> Self {
        let problem = case.problem.as_ref().ok();
        let garden = if let Some(Problem::Garden(garden)) = problem { Some(garden) } else { None };
        let fault = case
            .problem
            .as_ref()
            .err()
            .or(case.expected.as_ref().err())
            .filter(|fault| !matches!(fault, LoadError::Interrupted));
        Self {
            case: case.name.clone(),
            problem: problem.map(Problem::kind),
            size: problem.map(Problem::size),
            answer: None,
            expected: case.expected.as_ref().ok().copied().flatten(),
            verdict: if fault.is_some() { Verdict::Invalid } else { Verdict::Skipped },
            time: None,
            placements: garden.map(Garden::placements),
            amounts: garden.map(|garden| [garden.sites().len(), garden.green(), garden.red()]),
            bounds: None,
            placement: None,
            cause: fault.map(ToString::to_string),
            warnings: case.warnings.clone(),
            program: None,
            memory_kb: None,
            origin: Origin { input, number: case.number, is_last: case.is_last },
            checkpoint: case.checkpoint.clone(),
        }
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
