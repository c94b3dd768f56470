//! One case on its way to a record, whoever solves it: a thread here, or a cluster.

use std::time::Duration;

use gridwave_core::{Garden, Problem, Settings};
use gridwave_search::{Findings, Goal, Keeper, Place, Saved, Search, Store};

use crate::attempt::Attempt;
use crate::batch::Batch;
use crate::done::Done;
use crate::journal::Journal;
use crate::record::Verdict;
use crate::solver::{Solver, keeper_of};

/// A garden gets this long to find its answer, even when its bounds already show that the expected one is wrong.
const TIME_FOR_A_WRONG_ANSWER: Duration = Duration::from_millis(500);

/// What a case needs at first.
pub(crate) enum Need<'j> {
    Nothing(Done),
    /// With all that is known of its search.
    Solving(Unsolved<'j>, Problem, Option<Box<Saved>>),
}

/// A case that is to be solved.
pub(crate) struct Unsolved<'j> {
    pub(crate) done: Done,
    batch: &'j Batch,
    /// A garden has one, except while that is saving.
    pub(crate) saver: Option<Box<Saver<'j>>>,
    reading_time: Duration,
    /// The time that it has had, and how much of that was in earlier runs.
    pub(crate) spent: Duration,
    earlier: Duration,
}

/// Saves the search of one garden.
pub(crate) struct Saver<'j> {
    keeper: Keeper<'j>,
    /// With the garden's fingerprint.
    journal: Option<(&'j Journal, u128)>,
}

impl Saver<'_> {
    /// Writes the findings `so_far` to the journal, and to the store if that is due. They have taken this `time` in all.
    pub(crate) fn save(&mut self, so_far: &Findings, time: Duration) {
        self.keeper.save_now_and_then(so_far);
        self.note(so_far, time);
    }

    fn note(&self, so_far: &Findings, time: Duration) {
        if let Some((journal, case)) = self.journal {
            journal.note(case, &Attempt::of_search(so_far, time, Some(self.keeper.name())));
        }
    }
}

impl<'j> Unsolved<'j> {
    pub(crate) fn new(done: Done, batch: &'j Batch, reading_time: Duration) -> Self {
        Self { done, batch, saver: None, reading_time, spent: Duration::ZERO, earlier: Duration::ZERO }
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
            Some(saved) => Need::Nothing(self.conclude_search(saved.findings())),
            None => Need::Nothing(self.done),
        }
    }

    /// That of its record.
    pub(crate) fn position(&self) -> (usize, usize) {
        self.done.record.position()
    }

    fn fingerprint(&self) -> u128 {
        self.done.record.fingerprint.expect("a valid case has one wherever there is a journal")
    }

    /// What is left of its time limit.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.batch.time_limit.map(|limit| limit.saturating_sub(self.spent - self.earlier))
    }

    /// Those of its batch, which stop it when it has had that.
    pub(crate) fn settings(&self) -> Settings {
        self.batch.settings.within_running(self.time_left())
    }

    /// The search of its `garden`, from all that is `saved` of it. Only the end of the run stops that.
    pub(crate) fn search<'g>(&self, garden: &'g Garden, saved: Option<Saved>) -> Search<'g> {
        Solver::new(self.batch.settings.clone()).search(garden, saved).memory(self.batch.memory)
    }

    /// All that its own file, the journal and the store know of its `garden`.
    fn recall(&mut self, garden: &Garden) -> Option<Saved> {
        let journal = self.batch.journal.as_deref().map(|journal| (journal, self.fingerprint()));
        let record = &mut self.done.record;
        let mut keeper = keeper_of(self.batch.store.as_deref(), &record.case, record.checkpoint.take());
        if record.origin.is_swept {
            keeper = keeper.title(record.title());
        }
        if let Some(saved) = journal.and_then(|(journal, case)| journal.search(case, garden)) {
            keeper.add_record(Place::Journal, saved);
        }
        let saved = self.saver.insert(Saver { keeper, journal }.into()).keeper.recall(garden, Goal::FirstPlacement)?;
        (self.spent, self.earlier) = (saved.time(), saved.time());
        Some(saved)
    }

    /// Writes the findings of its garden `so_far` to the journal.
    pub(crate) fn note(&self, so_far: &Findings) {
        self.saver.iter().for_each(|saver| saver.note(so_far, self.spent));
    }

    /// Whether a garden with these findings `so_far` is to have another turn.
    pub(crate) fn needs_more(&self, so_far: &Findings) -> bool {
        !so_far.is_finished() && !self.has_had_enough([so_far.flowers(), so_far.upper_bound()])
    }

    /// Whether a garden whose answer lies within these `bounds` is to get no more time.
    pub(crate) fn has_had_enough(&self, bounds: [u32; 2]) -> bool {
        self.time_left() == Some(Duration::ZERO) || self.is_refuted(bounds) && self.spent >= TIME_FOR_A_WRONG_ANSWER
    }

    /// Whether the expected answer lies outside the bounds.
    fn is_refuted(&self, [least, most]: [u32; 2]) -> bool {
        self.done.record.expected.is_some_and(|expected| !(least.into()..=most.into()).contains(&expected))
    }

    /// The row of a garden that gets no further turn.
    pub(crate) fn conclude_search(mut self, mut findings: Findings) -> Done {
        // Only a named file can fail it.
        let _ = self.saver.take().map(|saver| saver.keeper.finish(&mut findings));
        let (best, most) = (findings.flowers(), findings.upper_bound());
        let is_refuted = self.is_refuted([best, most]);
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
