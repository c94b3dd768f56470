//! What became of one case.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use gridwave_core::{Kind, Placement, Problem};

use crate::load::Case;

/// The judgement on one case. It displays as in the CSV, and sorts with the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// `SKIPPED`: the run was interrupted first.
    Skipped,
    /// `UNCHECKED`: solved, with no expected answer.
    Unchecked,
    /// `AC`: the answer is the expected one.
    Accepted,
}

impl Verdict {
    /// Whether the case was run, or read, and something was wrong.
    pub fn is_failure(self) -> bool {
        self < Self::Skipped
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::Invalid => "INVALID",
            Self::Skipped => "SKIPPED",
            Self::Unchecked => "UNCHECKED",
            Self::Accepted => "AC",
        })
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
    pub placements: Option<u128>,
    /// A garden's first best placement.
    pub placement: Option<Placement>,
    /// Why the verdict is what it is, where that needs saying.
    pub cause: Option<String>,
    /// What the reader had to guess at.
    pub warnings: Vec<String>,
    #[doc(hidden)]
    pub origin: Origin,
}

/// Where a case is in its suite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The index of its input.
    pub input: usize,
    /// Its index among that input's cases.
    pub entry: usize,
}

impl Record {
    /// The cause and the warnings, on one line.
    pub fn note(&self) -> String {
        self.cause.iter().chain(&self.warnings).map(String::as_str).collect::<Vec<_>>().join("; ")
    }

    /// The record of `case` before anything is run on it: `INVALID` if it has a fault, and else `SKIPPED`.
    #[doc(hidden)]
    pub fn of(case: &Case) -> Self {
        let problem = case.problem.as_ref().ok();
        let fault =
            case.problem.as_ref().err().or(case.expected.as_ref().err()).filter(|fault| !fault.is_interruption());
        Self {
            case: case.name.clone(),
            problem: problem.map(Problem::kind),
            size: problem.map(Problem::size),
            answer: None,
            expected: case.expected.as_ref().ok().copied().flatten(),
            verdict: if fault.is_some() { Verdict::Invalid } else { Verdict::Skipped },
            time: None,
            placements: if let Some(Problem::Garden(garden)) = problem { Some(garden.placements()) } else { None },
            placement: None,
            cause: fault.map(ToString::to_string),
            warnings: case.warnings.clone(),
            origin: case.origin,
        }
    }
}

/// How often each verdict occurs.
pub fn tally<'r>(records: impl IntoIterator<Item = &'r Record>) -> BTreeMap<Verdict, usize> {
    records.into_iter().fold(BTreeMap::new(), |mut counts, record| {
        *counts.entry(record.verdict).or_default() += 1;
        counts
    })
}
