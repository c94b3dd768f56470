//! One case on its way to a record, whoever solves it: a thread here, or a cluster.

use std::time::{Duration, Instant};

use gridwave_core::{Garden, Problem};
use gridwave_search::internal::Keeper;
use gridwave_search::{Findings, Goal, Place, Saved, Store};

use crate::attempt::Attempt;
use crate::backlog::Hard;
use crate::batch::Batch;
use crate::journal::Journal;
use crate::record::{Record, Verdict};
use crate::solver::{Solver, keeper_of};

/// How often a search is written to the journal.
const SAVE_EVERY: Duration = Duration::from_millis(900);

/// A case that has its row.
pub(crate) struct Done {
    pub(crate) record: Record,
    /// Whether it is of this run's shard.
    pub(crate) is_own: bool,
    /// Whether a table made it `WA` before it was solved.
    pub(crate) is_disputed: bool,
}

/// What a case needs at first.
pub(crate) enum Need<'j> {
    Nothing(Done),
    /// With all that is known of its search.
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
    /// The share of its search that was decided after its last turn.
    pub(crate) decided: f64,
    noted: Option<Instant>,
}

impl<'j> Task<'j> {
    pub(crate) fn new(done: Done, batch: &'j Batch, share: f64, reading_time: Duration) -> Self {
        let (spent, earlier) = Default::default();
        Self { done, batch, keeper: None, share, reading_time, spent, earlier, decided: 0.0, noted: None }
    }

    /// Takes what the journal and the store have of its `problem`.
    pub(crate) fn begin(mut self, problem: Problem) -> Need<'j> {
        let Batch { journal, store, settings, .. } = self.batch;
        if let Some(solved) = journal.as_ref().and_then(|journal| journal.answer(self.fingerprint(), &problem)) {
            // A temporary journal goes when its run is whole, and a proof must stay.
            if let (Problem::Garden(garden), Some(store)) = (&problem, store)
                && solved.time() >= Store::LONG
                && journal.as_deref().is_some_and(Journal::is_temporary)
            {
                solved.proof(garden).into_iter().for_each(|proof| store.take_over(proof.named(&self.done.record.case)));
            }
            return Need::Nothing(self.conclude(&problem, &solved));
        }
        let saved = if let Problem::Garden(garden) = &problem { self.recall(garden) } else { None };
        match saved {
            _ if settings.stop.check().is_ok() => Need::Solving(self, problem, saved.map(Box::new)),
            Some(saved) => Need::Nothing(self.give_up(saved.findings())),
            None => Need::Nothing(self.done),
        }
    }

    fn fingerprint(&self) -> u128 {
        self.done.record.fingerprint.expect("a valid case has one wherever there is a journal")
    }

    /// What is left of its time limit.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.batch.time_limit.map(|limit| limit.saturating_sub(self.spent - self.earlier))
    }

    /// All that its own file, the journal and the store know of its `garden`.
    fn recall(&mut self, garden: &Garden) -> Option<Saved> {
        let in_journal = self.batch.journal.as_ref().and_then(|journal| journal.search(self.fingerprint(), garden));
        let record = &mut self.done.record;
        let mut keeper = keeper_of(self.batch.store.as_deref(), &record.case, record.checkpoint.take());
        if let Some(saved) = in_journal {
            keeper.add_record(Place::Journal, saved);
        }
        let saved = self.keeper.insert(keeper.into()).recall(garden, Goal::FirstPlacement)?;
        (self.spent, self.earlier) = (saved.time(), saved.time());
        Some(saved)
    }

    /// Saves the findings `so_far`, if that is due. This turn has `taken` so long.
    pub(crate) fn save_now_and_then(&mut self, taken: Duration, so_far: &Findings) {
        self.keeper.iter_mut().for_each(|keeper| keeper.save_now_and_then(so_far));
        if self.noted.map_or(taken, |noted| noted.elapsed()) >= SAVE_EVERY {
            self.note(so_far, self.spent + taken);
            self.noted = Some(Instant::now());
        }
    }

    /// Ends a garden's turn, which has `taken` so long.
    pub(crate) fn end_turn(mut self, taken: Duration, findings: Findings) -> Turn<'j> {
        (self.spent, self.noted) = (self.spent + taken, None);
        self.note(&findings, self.spent);
        if findings.is_finished()
            || self.is_refuted(&findings)
            || self.time_left() == Some(Duration::ZERO)
            || self.batch.settings.stop.check().is_err()
        {
            return Turn::Over(self.give_up(findings));
        }
        self.decided = findings.share_decided();
        Turn::Again(Hard { saved: findings.save().having_taken(self.spent), task: self }.into())
    }

    /// Goes without a turn, and with only what was `saved` before.
    pub(crate) fn skip_turn(self, saved: Saved) -> Turn<'j> {
        let garden = saved.garden().clone();
        let so_far = Solver::new(self.batch.settings.clone()).search(&garden, Some(saved)).so_far();
        self.end_turn(Duration::ZERO, so_far)
    }

    fn note(&self, findings: &Findings, spent: Duration) {
        if let Some(journal) = &self.batch.journal {
            journal.note(self.fingerprint(), &Attempt::of_search(findings, spent, Some(&self.done.record.case)));
        }
    }

    /// Whether the expected answer is known to be wrong.
    fn is_refuted(&self, findings: &Findings) -> bool {
        let possible = || u64::from(findings.flowers())..=findings.upper_bound().into();
        self.done.record.expected.is_some_and(|expected| !possible().contains(&expected))
    }

    /// The row of a garden that gets no further turn.
    pub(crate) fn give_up(mut self, mut findings: Findings) -> Done {
        // Only a named file can fail it.
        let _ = self.keeper.take().map(|keeper| keeper.finish(&mut findings));
        let (best, most, is_refuted) = (findings.flowers(), findings.upper_bound(), self.is_refuted(&findings));
        (self.done.record.bounds, self.done.record.placement) = (Some([best, most]), Some(findings.placement()));
        let gap = || format!("at least {best}, at most {most} flowers");
        if best == most && !findings.is_first() {
            self.done.record.warnings.push("its answer is proved, but an earlier placement may grow as many".into());
        }
        match best == most {
            true => self.judged(Some(best), None),
            false if is_refuted => self.with_verdict(Verdict::WrongAnswer, Some(format!("the answer is {}", gap()))),
            false => self.judged(None, Some(gap())),
        }
    }

    /// Ends it with a new `attempt` that leaves no search to go on with. The journal keeps that.
    pub(crate) fn finish(self, problem: &Problem, mut attempt: Attempt) -> Done {
        if let Some(journal) = &self.batch.journal {
            if let Problem::Garden(garden) = problem {
                attempt = attempt.labelled(garden, &self.done.record.case);
            }
            journal.note(self.fingerprint(), &attempt);
        }
        self.conclude(problem, &attempt)
    }

    /// Ends it with what is already known.
    fn conclude(mut self, problem: &Problem, attempt: &Attempt) -> Done {
        let record = &mut self.done.record;
        (self.spent, record.checkpoint) = (attempt.time(), None);
        record.placement = attempt.placement(problem);
        record.bounds = attempt.answer.filter(|_| record.placement.is_some()).map(|flowers| [flowers; 2]);
        self.judged(attempt.answer, None)
    }

    /// `known` says what is known without an answer.
    fn judged(mut self, answer: Option<u32>, known: Option<String>) -> Done {
        self.done.record.answer = answer.map(|answer| answer.to_string());
        match (answer, self.done.record.expected) {
            (None, _) if self.batch.settings.stop.is_cancelled() => {
                self.with_verdict(Verdict::Skipped, known.map(|known| format!("interrupted: {known}")))
            }
            (None, _) => {
                let limit = if self.batch.settings.stop.check().is_ok() { "time limit" } else { "budget" };
                let known = known.map(|known| known + "; ").unwrap_or_default();
                self.with_verdict(Verdict::TimeLimit, Some(format!("out of time: {known}raise the {limit}")))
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
        // A case whose expected answer is malformed or disputed is still solved.
        if record.verdict == Verdict::Skipped {
            (record.verdict, record.cause) = (verdict, cause);
        }
        self.done
    }
}
