//! Running programs on a suite.

use std::io;
use std::time::Duration;

use gridwave_batch::internal::{Case, Meter, each_case, solve};
use gridwave_batch::{Batch, Progress, Record, Suite, Verdict};
use gridwave_core::{Kind, Problem, Stopped};
use rayon::prelude::*;

use crate::mistakes::{ENOUGH_WRONG, Suspects};
use crate::process::Reaper;
use crate::program::Program;
use crate::trial::{Limits, Question, Trial};

/// The time that naming one program's mistake may take.
const DIAGNOSIS_TIME: Duration = Duration::from_secs(10);

/// How to judge.
#[derive(Debug)]
pub struct Judge {
    /// The programs, in the order of the results.
    pub programs: Vec<Program>,
    /// What each run may use.
    pub limits: Limits,
    /// How to read the cases, and to solve those that have no expected answer.
    pub batch: Batch,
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
pub struct Standing {
    /// Its command.
    pub program: String,
    /// In the suite's order.
    pub cases: Vec<Judged>,
    /// For each problem, the mistake that explains all its answers, if one does.
    pub mistakes: Vec<String>,
}

impl Judge {
    /// Runs every program on every case. A program that cannot start is an error, and ends the run.
    pub fn run(&self, suite: &Suite, watch: impl FnMut(Progress)) -> io::Result<Vec<Standing>> {
        let _reaper = Reaper::start();
        let stop = &self.batch.settings.stop;
        let judge = |case: Case, _done_when_dropped: Meter| self.judge_case(&case).inspect_err(|_| stop.cancel());
        let by_case = each_case(suite, self.batch.jobs, &self.batch.reader(), stop, judge, watch)?;

        let standing =
            |program: &Program| Standing { program: program.text().into(), cases: Vec::new(), mistakes: Vec::new() };
        let mut standings: Vec<Standing> = self.programs.iter().map(standing).collect();
        for judged in by_case {
            standings.iter_mut().zip(judged?).for_each(|(standing, judged)| standing.cases.push(judged));
        }
        for (standing, program) in standings.iter_mut().zip(&self.programs) {
            standing.cases.iter_mut().try_for_each(|judged| self.rerun_if_close(suite, program, judged))?;
            let diagnose = |kind| self.diagnose(suite, &standing.cases, kind);
            standing.mistakes = [Kind::Lake, Kind::Garden].into_iter().filter_map(diagnose).collect();
        }
        Ok(standings)
    }

    fn judge_case(&self, case: &Case) -> io::Result<Vec<Judged>> {
        let mut record = Record::of(case);
        let stop = &self.batch.settings.stop;
        let problem = case.problem.as_ref().ok().filter(|_| record.verdict != Verdict::Invalid);
        if let Some(problem) = problem.filter(|_| record.expected.is_none()) {
            match solve(problem, self.batch.settings.within(self.batch.time_limit), |_| ()) {
                Ok(solution) => record.expected = Some(solution.answer.into()),
                Err(Stopped::OutOfTime) => {
                    let cause = "it has no answer file, and is too large to solve here: run `gridwave search` on it";
                    (record.verdict, record.cause) = (Verdict::Invalid, Some(cause.into()));
                }
                Err(_) => {}
            }
        }
        let judge = |program: &Program| match problem.zip(record.expected).filter(|_| !stop.is_cancelled()) {
            Some((problem, answer)) => {
                Ok(Judged::new(record.clone(), Question::new(problem, answer)?.ask(program, &self.limits, stop)?))
            }
            None => Ok(Judged { record: record.clone(), trial: None }),
        };
        self.programs.par_iter().with_max_len(1).map(judge).collect()
    }

    /// Runs the case again, now that nothing else is running.
    fn rerun_if_close(&self, suite: &Suite, program: &Program, judged: &mut Judged) -> io::Result<()> {
        let stop = &self.batch.settings.stop;
        if judged.trial.as_ref().is_some_and(|trial| trial.deserves_rerun)
            && let Some((problem, answer)) = self.reload(suite, &judged.record)
        {
            *judged =
                Judged::new(judged.record.clone(), Question::new(&problem, answer)?.ask(program, &self.limits, stop)?);
        }
        Ok(())
    }

    fn diagnose(&self, suite: &Suite, cases: &[Judged], kind: Kind) -> Option<String> {
        let mut tried: Vec<(&Record, &Trial)> =
            cases.iter().filter_map(|judged| Some((&judged.record, judged.trial.as_ref()?))).collect();
        tried.retain(|(record, _)| record.problem == Some(kind));
        if tried.iter().filter(|(record, _)| record.verdict == Verdict::WrongAnswer).count() < ENOUGH_WRONG {
            return None;
        }
        // Small cases clear most suspects at little cost.
        tried.sort_by_key(|(record, _)| record.size.map(|(rows, cols)| rows * cols));
        let mut suspects = Suspects::all(kind, self.batch.settings.stop.within(Some(DIAGNOSIS_TIME)));
        for (record, trial) in tried {
            let (problem, answer) = self.reload(suite, record).filter(|_| !suspects.is_empty())?;
            suspects.observe(&problem, answer, trial);
        }
        suspects.culprit()
    }

    fn reload(&self, suite: &Suite, record: &Record) -> Option<(Problem, u64)> {
        self.batch.reload(suite, record).zip(record.expected)
    }
}

impl Judged {
    fn new(mut record: Record, trial: Trial) -> Self {
        let has_run = trial.verdict != Verdict::Skipped;
        record.verdict = trial.verdict;
        record.answer = Some(trial.output.clone()).filter(|output| has_run && !output.is_empty());
        record.time = has_run.then_some(trial.time);
        let last_words = trial
            .stderr
            .lines()
            .next_back()
            .map(|line| format!("standard error: {}", line.chars().take(200).collect::<String>()));
        record.cause = trial.cause.iter().cloned().chain(last_words).reduce(|cause, more| format!("{cause}; {more}"));
        Self { record, trial: has_run.then_some(trial) }
    }
}
