//! One case on its way to a record, whoever solves it: a thread here, or a cluster.

use std::time::{Duration, Instant};

use gridwave_core::{Kind, Problem};
use gridwave_search::{Findings, Saved};

use crate::attempt::Attempt;
use crate::journal::Journal;
use crate::record::{Record, Verdict};
use crate::solver::Outcome;

/// How often a search is written to the journal.
const SAVE_EVERY: Duration = Duration::from_millis(900);

/// A case that has had its turn.
pub(crate) struct Done {
    pub(crate) record: Record,
    /// Whether it is of this run's shard.
    pub(crate) is_own: bool,
    /// That of its grid, if it is valid and the run has a journal or a shard.
    pub(crate) fingerprint: u128,
}

/// What a case needs.
pub(crate) enum Turn<'j> {
    Nothing(Done),
    Solving(Task<'j>, Problem),
}

/// A case that is to be solved.
pub(crate) struct Task<'j> {
    pub(crate) done: Done,
    pub(crate) journal: Option<&'j Journal>,
    pub(crate) reading_time: Duration,
    /// The time that earlier runs spent on it, and how far they came.
    pub(crate) earlier: Duration,
    pub(crate) resumed: Option<Box<Saved>>,
    pub(crate) saved: Option<Instant>,
}

impl Task<'_> {
    /// Writes `so_far` to the journal, if that is due. This run has `spent` so long on it.
    pub(crate) fn save_now_and_then<'g>(&mut self, spent: Duration, so_far: impl FnOnce() -> Findings<'g>) {
        let Some(journal) = self.journal else { return };
        if self.saved.map_or(spent, |saved| saved.elapsed()) >= SAVE_EVERY {
            journal.note(self.done.fingerprint, &Attempt::of(&Outcome::Garden(so_far()), self.earlier + spent));
            self.saved = Some(Instant::now());
        }
    }

    /// Ends it with a new `attempt`, which the journal keeps.
    pub(crate) fn finish(self, problem: &Problem, attempt: &Attempt, is_interrupted: bool) -> Done {
        self.journal.inspect(|journal| journal.note(self.done.fingerprint, attempt));
        if is_interrupted && attempt.answer.is_none() { self.done } else { self.conclude(problem, attempt) }
    }

    /// Ends it with what is already known.
    pub(crate) fn conclude(mut self, problem: &Problem, attempt: &Attempt) -> Done {
        let record = &mut self.done.record;
        record.time = Some(self.reading_time + attempt.time());
        (record.answer, record.placement) =
            (attempt.answer.map(|answer| answer.to_string()), attempt.placement(problem));
        let verdict = match (attempt.answer, record.expected) {
            (None, _) => Verdict::TimeLimit,
            (Some(_), None) => Verdict::Unchecked,
            (Some(answer), Some(expected)) if expected == u64::from(answer) => Verdict::Accepted,
            _ => Verdict::WrongAnswer,
        };
        // A case whose answer file is malformed is still solved.
        if record.verdict != Verdict::Invalid {
            record.verdict = verdict;
            record.cause = (verdict == Verdict::TimeLimit).then(|| out_of_time(problem.kind(), attempt));
        }
        self.done
    }
}

fn out_of_time(kind: Kind, attempt: &Attempt) -> String {
    let gap = attempt.saved().map(|saved| {
        let so_far = saved.findings();
        format!("at least {}, at most {} flowers; ", so_far.flowers(), so_far.upper_bound())
    });
    let or = if kind == Kind::Garden { ", or run it again with --checkpoint FILE, which carries on" } else { "" };
    format!("out of time: {}raise --time-limit (0 is none){or}", gap.unwrap_or_default())
}
