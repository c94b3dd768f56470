//! Running programs on a suite.

use std::io;
use std::sync::{Mutex, MutexGuard, OnceLock};

use gridwave_base::locked;
use gridwave_batch::{Batch, Event, Outcome, Progress, Record, Suite, Verdict};
use gridwave_core::Problem;
use rayon::prelude::*;

use crate::limits::RunLimits;
use crate::trial::{Exercise, Trial, last_words};
use crate::workshop::{Entrant, Unfit, Workshop};

/// How to judge.
#[derive(Debug)]
pub struct Judge<'a> {
    /// Where programs run.
    pub workshop: &'a Workshop,
    /// What each run may use.
    pub limits: RunLimits,
    /// How to read the cases, and to solve them.
    pub batch: &'a Batch,
    /// Whether a program is spared the cases after its first failure.
    pub fails_fast: bool,
}

/// One program on one case.
#[derive(Clone, Debug)]
pub struct Judged {
    /// The row of the CSV.
    pub record: Record,
    /// Absent where the program was not run.
    pub trial: Option<Trial>,
}

/// How one program did.
#[derive(Debug)]
pub struct Scorecard<'e> {
    /// The program.
    pub entrant: &'e Entrant,
    /// Why it was not run, or could not always be started.
    pub unfit: Option<Unfit>,
    /// In the suite's order, and then its gaps.
    pub cases: Vec<Judged>,
}

impl Scorecard<'_> {
    /// The compiler's first errors, if it does not build.
    pub fn errors(&self) -> &str {
        if let Some(Unfit::NotBuilt(errors)) = &self.unfit { errors } else { "" }
    }

    /// Those of its cases.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.cases.iter().map(|judged| &judged.record)
    }
}

/// An entrant, with what the threads have learnt of it.
struct Lane<'e> {
    entrant: &'e Entrant,
    /// The position of the earliest case that it has failed.
    failed_at: Mutex<Option<(usize, usize)>>,
    cannot_start: OnceLock<Unfit>,
}

impl Lane<'_> {
    fn failed_at(&self) -> MutexGuard<'_, Option<(usize, usize)>> {
        locked(&self.failed_at)
    }
}

impl Judge<'_> {
    /// Runs every program on every case. One that cannot be run costs the others nothing.
    pub fn run<'e>(
        &self,
        entrants: &'e [Entrant],
        suite: &Suite,
        mut watch: impl FnMut(Progress),
    ) -> io::Result<Vec<Scorecard<'e>>> {
        let lanes: Vec<Lane> = entrants
            .iter()
            .map(|entrant| Lane { entrant, failed_at: None.into(), cannot_start: OnceLock::new() })
            .collect();
        let mut columns: Vec<Vec<Judged>> = vec![Vec::new(); lanes.len()];
        let judge_case = |record, problem| self.judge_case(&lanes, record, problem);
        self.batch.map_each(suite, judge_case, |event| {
            match event {
                Event::Finished(judged) => columns.iter_mut().zip(judged?).for_each(|(column, one)| column.push(one)),
                Event::Progress(progress) => watch(progress),
                _ => {}
            }
            Ok(())
        })?;
        let card = |(lane, mut cases): (Lane<'e>, Vec<Judged>)| {
            // Threads may have run a few cases past the first failure, and which must not show.
            let is_spared = |judged: &&mut Judged| judged.trial.is_some() && self.spares(&lane, &judged.record);
            cases.iter_mut().filter(is_spared).for_each(Judged::undo);
            cases.extend(suite.gaps().map(|gap| self.judge_one(&lane, gap, None)));
            if self.batch.settings.stop.is_cancelled() {
                cases.iter_mut().for_each(|judged| judged.record.note_interruption());
            }
            Scorecard {
                entrant: lane.entrant,
                unfit: lane.entrant.program.as_ref().err().cloned().or(lane.cannot_start.into_inner()),
                cases,
            }
        };
        Ok(lanes.into_iter().zip(columns).map(card).collect())
    }

    fn spares(&self, lane: &Lane, record: &Record) -> bool {
        self.fails_fast && lane.failed_at().is_some_and(|failure| failure < record.position())
    }

    fn judge_case(&self, lanes: &[Lane], mut record: Record, problem: Option<Problem>) -> io::Result<Vec<Judged>> {
        if let Some(problem) = problem.as_ref().filter(|_| !record.verdict.blames_the_tests()) {
            self.settle_the_answer(&mut record, problem);
        }
        let solved = problem.filter(|_| !record.verdict.blames_the_tests()).zip(record.expected);
        let exercise = solved.map(|(problem, answer)| self.workshop.exercise(&problem, answer)).transpose()?;
        let judge = |lane| self.judge_one(lane, record.clone(), exercise.as_ref());
        Ok(lanes.par_iter().with_max_len(1).map(judge).collect())
    }

    /// Solves the case. It counts for nobody if its own answer is wrong, or if no answer can be had.
    fn settle_the_answer(&self, record: &mut Record, problem: &Problem) {
        let outcome = self.batch.solver_of(record).solve(problem);
        let (answer, given) = (outcome.answer().map(u64::from), record.expected);
        let cause = match (given, answer, &outcome) {
            (Some(given), Some(answer), _) if given != answer => {
                Some(format!("its expected answer is {given}, but the right answer is {answer}"))
            }
            (Some(given), None, Outcome::Garden(so_far))
                if !(so_far.flowers().into()..=so_far.upper_bound().into()).contains(&given) =>
            {
                let (least, most) = (so_far.flowers(), so_far.upper_bound());
                Some(format!("its expected answer is {given}, but the right answer is from {least} to {most}"))
            }
            (None, None, _) if !self.batch.settings.stop.is_cancelled() => {
                Some("it has no answer file, and is too large to solve here: run `gridwave search` on it".into())
            }
            _ => None,
        };
        record.expected = given.or(answer);
        if cause.is_some() {
            (record.verdict, record.cause) = (Verdict::Invalid, cause);
        }
    }

    fn judge_one(&self, lane: &Lane, mut record: Record, exercise: Option<&Exercise>) -> Judged {
        record.program = Some(lane.entrant.name.clone());
        let Some(exercise) =
            exercise.filter(|_| !self.batch.settings.stop.is_cancelled() && !self.spares(lane, &record))
        else {
            return Judged { record, trial: None };
        };
        let trial = lane.entrant.program.as_ref().and_then(|program| {
            let trial = self.workshop.ask(program, exercise, &self.limits);
            trial.map_err(|error| lane.cannot_start.get_or_init(|| Unfit::Unavailable(error.to_string())))
        });
        match trial {
            Ok(trial) => {
                let mut failed_at = lane.failed_at();
                *failed_at =
                    failed_at.iter().copied().chain(trial.verdict.is_failure().then(|| record.position())).min();
                Judged::new(record, trial, &lane.entrant.remarks)
            }
            Err(unfit) => {
                (record.verdict, record.cause) = (unfit.verdict(), Some(unfit.headline()));
                Judged { record, trial: None }
            }
        }
    }
}

impl Judged {
    fn undo(&mut self) {
        let record = &mut self.record;
        (record.answer, record.time, record.cause, record.memory_kb, self.trial) = Default::default();
        record.verdict = Verdict::Skipped;
    }

    fn new(mut record: Record, trial: Trial, remarks: &[String]) -> Self {
        let has_run = trial.verdict != Verdict::Skipped;
        record.verdict = trial.verdict;
        record.answer = Some(trial.output.clone()).filter(|output| has_run && !output.is_empty());
        (record.time, record.memory_kb) = (has_run.then_some(trial.time), has_run.then_some(trial.memory_kb));
        let last_words = last_words(&trial.stderr).map(|line| format!("standard error: {line:.200}"));
        let notes = trial.cause.iter().chain(&last_words).chain(remarks).cloned();
        record.cause = notes.reduce(|cause, more| format!("{cause}; {more}"));
        Self { record, trial: has_run.then_some(trial) }
    }
}
