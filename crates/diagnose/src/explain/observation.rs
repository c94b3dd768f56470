//! What a program did on one case.

use std::sync::Arc;

use gridwave_batch::Verdict;
use gridwave_core::{Problem, Recipe};
use gridwave_judge::Trial;

use super::facts::Facts;
use crate::catalogue::Board;
use crate::samples::{is_tiny, work};

/// The most work of a case that is compared with models.
const MOST_COMPARED: u128 = 100_000;

/// What is known of a case, whoever runs it.
#[derive(Debug)]
pub(crate) struct Known {
    /// A large case is kept only where it may be shown.
    pub(crate) board: Option<Board>,
    /// That of a case of a suite.
    pub(crate) name: Option<String>,
    pub(crate) recipe: Option<Recipe>,
    pub(crate) right: u64,
    pub(crate) work: u128,
    pub(crate) is_tiny: bool,
    pub(crate) is_full_size: bool,
    pub(crate) facts: Facts,
}

impl Known {
    pub(crate) fn of(board: Board, recipe: Option<Recipe>, is_kept: bool) -> Self {
        let side = *board.kind().contest_sides().end();
        let (work, is_tiny, facts) = (work(&board.problem), is_tiny(&board.problem), Facts::of(&board));
        let (right, is_full_size) = (board.right, board.problem.size() == (side, side));
        let board = (is_kept || work <= MOST_COMPARED).then_some(board);
        Self { board, name: None, recipe, right, work, is_tiny, is_full_size, facts }
    }

    pub(crate) fn comparable(&self) -> Option<&Board> {
        self.board.as_ref().filter(|_| self.work <= MOST_COMPARED)
    }
}

/// How a run ended, as far as that tells faults apart. The earlier is the better to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Symptom {
    Wrong,
    Silent,
    Crash,
    Flood,
    Memory,
    /// Out of time on a tiny case.
    Stuck,
    Slow,
    Passed,
}

#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub(crate) case: Arc<Known>,
    pub(crate) trial: Trial,
    pub(crate) symptom: Symptom,
}

impl Observation {
    /// There is none of a run that was interrupted.
    pub(crate) fn new(case: Arc<Known>, trial: Trial) -> Option<Self> {
        let symptom = match trial.verdict {
            Verdict::Accepted => Symptom::Passed,
            Verdict::WrongAnswer if trial.output.is_empty() => Symptom::Silent,
            Verdict::WrongAnswer => Symptom::Wrong,
            Verdict::RuntimeError => Symptom::Crash,
            Verdict::OutputLimit => Symptom::Flood,
            Verdict::MemoryLimit => Symptom::Memory,
            Verdict::TimeLimit if case.is_tiny => Symptom::Stuck,
            Verdict::TimeLimit => Symptom::Slow,
            _ => return None,
        };
        Some(Self { case, trial, symptom })
    }

    /// Makes it what it would be if the program had printed only its last number.
    pub(crate) fn overlook_prints(&mut self) {
        if let Some(number) = self.trial.last_number.take().filter(|_| self.symptom == Symptom::Wrong) {
            (self.trial.output, self.trial.cause) =
                (number.to_string(), Some("that is the last number that it prints".into()));
            if number == self.case.right {
                (self.symptom, self.trial.verdict) = (Symptom::Passed, Verdict::Accepted);
            }
        }
    }

    /// Its case, if that is kept.
    pub(crate) fn problem(&self) -> Option<&Problem> {
        self.case.board.as_ref().map(|board| &board.problem)
    }

    /// Whether it failed by what it did, and not by going on for too long.
    pub(crate) fn has_gone_wrong(&self) -> bool {
        self.symptom <= Symptom::Crash || self.symptom == Symptom::Memory
    }

    pub(crate) fn fails(&self) -> bool {
        self.symptom != Symptom::Passed
    }
}
