//! What became of one case.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use gridwave_cases::{Case, Gap, GapKind, LoadError};
use gridwave_core::{Count, Garden, Invalid, Kind, Placement, Problem};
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
    /// `UNREAD`: a file, a folder or a table's line that may hold cases or answers was not read.
    Unread,
    /// `MISSING`: an answer is expected of a case that is not there.
    Missing,
    /// `IMPOSSIBLE`: the garden has too few sites for the fluids that a sweep gave it.
    Impossible,
}

impl Verdict {
    /// The gravest first.
    const NAMES: [(Self, &str); 13] = [
        (Self::CompileError, "CE"),
        (Self::WrongAnswer, "WA"),
        (Self::RuntimeError, "RE"),
        (Self::TimeLimit, "TLE"),
        (Self::MemoryLimit, "MLE"),
        (Self::OutputLimit, "OLE"),
        (Self::Invalid, "INVALID"),
        (Self::Unread, "UNREAD"),
        (Self::Missing, "MISSING"),
        (Self::Skipped, "SKIPPED"),
        (Self::Unchecked, "UNCHECKED"),
        (Self::Impossible, "IMPOSSIBLE"),
        (Self::Accepted, "AC"),
    ];

    /// Whether something is wrong with the case, or with the answer that it got.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Skipped | Self::Unchecked | Self::Impossible | Self::Accepted)
    }

    /// Whether the row stands for something that a run lacks, and not for a case that it has.
    pub fn is_gap(self) -> bool {
        matches!(self, Self::Unread | Self::Missing)
    }

    /// Whether the fault is in the tests, and so is no program's.
    #[doc(hidden)]
    pub fn blames_the_tests(self) -> bool {
        self == Self::Invalid || self.is_gap()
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
    /// The XXH3-128 of its grid in the contest's exact format, which no way of saving the file changes.
    pub fingerprint: Option<u128>,
    pub(crate) origin: Origin,
    /// What its file holds, if that is a checkpoint, until the case is solved.
    pub(crate) checkpoint: Option<Arc<Saved>>,
}

/// Where a case is in its suite.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Origin {
    /// The index of its input.
    pub(crate) input: usize,
    /// Its index among that input's cases.
    pub(crate) number: usize,
    pub(crate) is_last: bool,
    /// Whether its fluids are those of a sweep.
    pub(crate) is_swept: bool,
}

impl Record {
    /// The index of its input in the suite, and its own in that input. Records come in this order, and each
    /// [gap](Verdict::is_gap) counts as a further input.
    pub fn position(&self) -> (usize, usize) {
        (self.origin.input, self.origin.number)
    }

    /// Its name for people. In a sweep, that has its fluids: `big.in (3 + 2)`.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        match self.amounts.filter(|_| self.origin.is_swept) {
            Some([_, green, red]) => format!("{} ({green} + {red})", self.case),
            None => self.case.clone(),
        }
    }

    /// What was expected and given, where that matters, and the cause.
    pub fn details(&self) -> String {
        let answers = match (self.verdict, &self.answer) {
            (Verdict::WrongAnswer, _) if self.expected.is_some() => Some(self.expected_and_given()),
            (Verdict::Unchecked, Some(answer)) => Some(format!("got {answer}, with no answer to check it against")),
            _ => None,
        };
        answers
            .into_iter()
            .chain(self.cause.clone())
            .reduce(|first, more| format!("{first}; {more}"))
            .unwrap_or_default()
    }

    /// `expected 2, got 3`, or as much of that as there is.
    pub(crate) fn expected_and_given(&self) -> String {
        // Where a table is at fault, the answer may well be the one that it expects.
        let unmet = self.expected.filter(|expected| Some(expected.to_string()) != self.answer);
        let given = self.answer.iter().map(|answer| format!("got {answer}"));
        unmet.iter().map(|expected| format!("expected {expected}")).chain(given).collect::<Vec<_>>().join(", ")
    }

    /// The cause and the warnings, on one line.
    pub fn note(&self) -> String {
        self.cause.iter().chain(&self.warnings).map(String::as_str).collect::<Vec<_>>().join("; ")
    }

    /// The record of `case` before anything is run on it: `INVALID` if it has a fault, and else `SKIPPED`.
    pub(crate) fn of(input: usize, case: &Case) -> Self {
        let problem = case.problem.as_ref().ok();
        let garden = case.garden();
        let fault = case
            .problem
            .as_ref()
            .err()
            .or(case.expected.as_ref().err())
            .filter(|fault| !matches!(fault, LoadError::Interrupted));
        let verdict = match fault {
            Some(LoadError::LfsPointer) => Verdict::Unread,
            Some(LoadError::Unanswerable(asked)) if matches!(asked.1, Invalid::TooFewSites { .. }) => {
                Verdict::Impossible
            }
            Some(_) => Verdict::Invalid,
            None => Verdict::Skipped,
        };
        let record = Self {
            problem: problem.map(Problem::kind),
            size: problem.map(Problem::size),
            expected: case.expected.as_ref().ok().copied().flatten(),
            placements: garden.map(Garden::placements),
            amounts: garden.map(|garden| [garden.sites().len(), garden.green(), garden.red()]),
            cause: fault.map(ToString::to_string),
            warnings: case.warnings.clone(),
            origin: Origin { input, number: case.number, is_last: case.is_last, is_swept: case.swept.is_some() },
            checkpoint: case.checkpoint.clone(),
            ..Self::bare(case.name.clone(), verdict)
        };
        let (Some(LoadError::Unanswerable(asked)), Some([green, red])) = (fault, case.swept) else { return record };
        Self {
            problem: Some(Kind::Garden),
            size: Some((asked.0.rows(), asked.0.cols())),
            placements: Some(Count::default()),
            amounts: Some([asked.0.sites().len(), green, red]),
            ..record
        }
    }

    pub(crate) fn of_gap(input: usize, Gap { kind, name, cause, expected }: Gap) -> Self {
        let verdict = if kind == GapKind::Unread { Verdict::Unread } else { Verdict::Missing };
        Self {
            cause: Some(cause),
            expected,
            origin: Origin { input, number: 0, is_last: true, is_swept: false },
            ..Self::bare(name, verdict)
        }
    }

    pub(crate) fn bare(case: String, verdict: Verdict) -> Self {
        let (problem, size, answer, expected, time, placements, amounts, bounds) = Default::default();
        let (placement, cause, warnings, program, memory_kb, fingerprint, origin, checkpoint) = Default::default();
        Self {
            case,
            problem,
            size,
            answer,
            expected,
            verdict,
            time,
            placements,
            amounts,
            bounds,
            placement,
            cause,
            warnings,
            program,
            memory_kb,
            fingerprint,
            origin,
            checkpoint,
        }
    }

    /// Notes a fault that solving the case cannot mend. The first gives the `verdict`.
    pub(crate) fn fail(&mut self, verdict: Verdict, cause: String) {
        if matches!(self.verdict, Verdict::Skipped | Verdict::Impossible) {
            self.verdict = verdict;
        }
        self.cause = Some(self.cause.take().map(|earlier| format!("{earlier}; {cause}")).unwrap_or(cause));
    }

    /// Says why it is `SKIPPED`, if it is and nothing else has.
    #[doc(hidden)]
    pub fn note_interruption(&mut self) {
        if self.verdict == Verdict::Skipped {
            self.cause.get_or_insert_with(|| "interrupted".into());
        }
    }
}
