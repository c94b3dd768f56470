//! One case on its way to a record, whoever solves it: a thread here, or a cluster.

use std::time::{Duration, Instant};

use gridwave_core::{Garden, Problem};
use gridwave_search::internal::Keeper;
use gridwave_search::{Findings, Saved, Search};

use crate::attempt::Attempt;
use crate::backlog::Hard;
use crate::batch::Batch;
use crate::record::{Record, Verdict};
use crate::solver::{Outcome, Solver};

/// How often a search is written to the journal.
const SAVE_EVERY: Duration = Duration::from_millis(900);

/// A case that has its row.
pub(crate) struct Done {
    pub(crate) record: Record,
    /// Whether it is of this run's shard.
    pub(crate) is_own: bool,
    /// That of its grid, if it is valid and the run has a journal or a shard.
    pub(crate) fingerprint: u128,
}

/// What a case needs at first.
pub(crate) enum Need<'j> {
    Nothing(Done),
    /// With the search that the journal has of it.
    Solving(Task<'j>, Problem, Option<Box<Saved>>),
}

/// What a turn came to.
#[allow(clippy::large_enum_variant, reason = "nearly every case is over after one turn")]
pub(crate) enum Turn<'j> {
    Over(Done),
    Again(Box<Hard<'j>>),
}

/// A case that is to be solved.
pub(crate) struct Task<'j> {
    pub(crate) done: Done,
    batch: &'j Batch,
    keeper: Option<Box<Keeper<'j>>>,
    /// Its share of its input.
    pub(crate) share: f64,
    pub(crate) reading_time: Duration,
    /// The time that all finished turns have taken, and how much of that was in earlier runs.
    pub(crate) spent: Duration,
    pub(crate) earlier: Duration,
    noted: Option<Instant>,
}

impl<'j> Task<'j> {
    pub(crate) fn new(done: Done, batch: &'j Batch, share: f64, reading_time: Duration, earlier: Duration) -> Self {
        Self { done, batch, keeper: None, share, reading_time, spent: earlier, earlier, noted: None }
    }

    /// What is left of its time limit.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.batch.time_limit.map(|limit| limit.saturating_sub(self.spent - self.earlier))
    }

    /// Its search for its first turn: from `saved` or from the store, whichever has come further.
    pub(crate) fn first_search<'g>(
        &mut self,
        solver: &Solver,
        garden: &'g Garden,
        saved: Option<Box<Saved>>,
    ) -> Search<'g> {
        self.keeper = self.batch.store.as_deref().map(|store| Keeper::new(store).into());
        solver.search(garden, saved.map(|saved| *saved), self.keeper.as_deref_mut())
    }

    /// Saves the findings `so_far`, if that is due. This turn has `taken` so long.
    pub(crate) fn save_now_and_then(&mut self, taken: Duration, so_far: &Findings) {
        let in_this_run = self.spent - self.earlier + taken;
        self.keeper.iter_mut().for_each(|keeper| keeper.save_now_and_then(in_this_run, || so_far.clone()));
        if let Some(journal) = &self.batch.journal
            && self.noted.map_or(taken, |noted| noted.elapsed()) >= SAVE_EVERY
        {
            journal.note(self.done.fingerprint, &Attempt::of(&Outcome::Garden(so_far.clone()), self.spent + taken));
            self.noted = Some(Instant::now());
        }
    }

    /// Ends a garden's turn, which has `taken` so long.
    pub(crate) fn end_turn(mut self, taken: Duration, findings: &Findings) -> Turn<'j> {
        self.spent += taken;
        self.note(findings);
        if findings.is_finished()
            || self.is_refuted(findings)
            || self.time_left() == Some(Duration::ZERO)
            || self.batch.settings.stop.check().is_err()
        {
            return Turn::Over(self.give_up(findings));
        }
        Turn::Again(Hard { task: self, saved: findings.save() }.into())
    }

    fn note(&mut self, findings: &Findings) {
        if let Some(journal) = &self.batch.journal {
            journal.note(self.done.fingerprint, &Attempt::of(&Outcome::Garden(findings.clone()), self.spent));
            self.noted = None;
        }
    }

    /// Whether the expected answer is known to be wrong.
    fn is_refuted(&self, findings: &Findings) -> bool {
        let possible = || u64::from(findings.flowers())..=findings.upper_bound().into();
        self.done.record.expected.is_some_and(|expected| !possible().contains(&expected))
    }

    /// The row of a garden that gets no further turn.
    pub(crate) fn give_up(mut self, findings: &Findings) -> Done {
        // Only a named file can fail it.
        let _ = self.keeper.take().map(|keeper| keeper.finish(self.spent - self.earlier, findings));
        let (best, most, is_refuted) = (findings.flowers(), findings.upper_bound(), self.is_refuted(findings));
        (self.done.record.bounds, self.done.record.placement) = (Some([best, most]), Some(findings.placement()));
        let gap = || format!("at least {best}, at most {most} flowers");
        match best == most {
            true => self.judged(Some(best), String::new),
            false if is_refuted => self.with_verdict(Verdict::WrongAnswer, Some(format!("the answer is {}", gap()))),
            false => self.judged(None, || gap() + "; "),
        }
    }

    /// Ends it with a new `attempt` that leaves no search to go on with. The journal keeps that.
    pub(crate) fn finish(mut self, problem: &Problem, attempt: &Attempt) -> Done {
        self.batch.journal.iter().for_each(|journal| journal.note(self.done.fingerprint, attempt));
        self.spent = attempt.time();
        self.conclude(problem, attempt)
    }

    /// Ends it with what is already known.
    pub(crate) fn conclude(mut self, problem: &Problem, attempt: &Attempt) -> Done {
        let record = &mut self.done.record;
        record.placement = attempt.placement(problem);
        record.bounds = attempt.answer.filter(|_| record.placement.is_some()).map(|flowers| [flowers; 2]);
        self.judged(attempt.answer, String::new)
    }

    /// `known` says what is known without an answer.
    fn judged(mut self, answer: Option<u32>, known: impl FnOnce() -> String) -> Done {
        self.done.record.answer = answer.map(|answer| answer.to_string());
        match (answer, self.done.record.expected) {
            (None, _) if self.batch.settings.stop.is_cancelled() => self.with_verdict(Verdict::Skipped, None),
            (None, _) => {
                let limit = if self.batch.settings.stop.check().is_ok() { "time limit" } else { "budget" };
                self.with_verdict(Verdict::TimeLimit, Some(format!("out of time: {}raise the {limit}", known())))
            }
            (Some(_), None) => self.with_verdict(Verdict::Unchecked, None),
            (Some(answer), Some(expected)) if expected == u64::from(answer) => {
                self.with_verdict(Verdict::Accepted, None)
            }
            _ => self.with_verdict(Verdict::WrongAnswer, None),
        }
    }

    fn with_verdict(mut self, verdict: Verdict, cause: Option<String>) -> Done {
        let record = &mut self.done.record;
        record.time = Some(self.reading_time + self.spent);
        // A case whose answer file is malformed is still solved.
        if record.verdict != Verdict::Invalid {
            (record.verdict, record.cause) = (verdict, cause);
        }
        self.done
    }
}
