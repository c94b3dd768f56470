//! Running programs on a suite.

use std::io;
use std::time::Duration;

use gridwave_batch::{Batch, Event, Progress, Record, Solver, Suite, Verdict};
use gridwave_core::{Kind, Problem};
use rayon::prelude::*;

use crate::mistakes::{ENOUGH_WRONG, Suspects};
use crate::process::Reaper;
use crate::program::Program;
use crate::rerun::Referee;
use crate::trial::{Question, RunLimits, Trial};

/// The time that naming one program's mistake may take.
const DIAGNOSIS_TIME: Duration = Duration::from_secs(10);

/// How to judge.
#[derive(Debug)]
pub struct Judge {
    /// The programs, in the order of the results.
    pub programs: Vec<Program>,
    /// What each run may use.
    pub limits: RunLimits,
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
    pub fn run(&self, suite: &Suite, mut watch: impl FnMut(Progress)) -> io::Result<Vec<Standing>> {
        let (reaper, referee, stop) = (Reaper::start(), Referee::default(), &self.batch.settings.stop);
        let standing =
            |program: &Program| Standing { program: program.text().into(), cases: Vec::new(), mistakes: Vec::new() };
        let mut standings: Vec<Standing> = self.programs.iter().map(standing).collect();
        let judge =
            |record, problem| self.judge_case(&reaper, &referee, record, problem).inspect_err(|_| stop.cancel());
        self.batch.map_each(suite, judge, |event| {
            match event {
                Event::Finished(judged) => {
                    standings.iter_mut().zip(judged?).for_each(|(standing, judged)| standing.cases.push(judged))
                }
                Event::Progress(progress) => watch(progress),
                _ => {}
            }
            Ok(())
        })?;
        for standing in &mut standings {
            let diagnose = |kind| self.diagnose(suite, &standing.cases, kind);
            standing.mistakes = [Kind::Lake, Kind::Garden].into_iter().filter_map(diagnose).collect();
        }
        Ok(standings)
    }

    fn judge_case(
        &self,
        reaper: &Reaper,
        referee: &Referee,
        mut record: Record,
        problem: Option<Problem>,
    ) -> io::Result<Vec<Judged>> {
        let stop = &self.batch.settings.stop;
        let problem = problem.filter(|_| record.verdict != Verdict::Invalid);
        if let Some(problem) = problem.as_ref().filter(|_| record.expected.is_none()) {
            record.expected =
                Solver::new(self.batch.settings.within(self.batch.time_limit)).solve(problem).answer().map(u64::from);
            if record.expected.is_none() && !stop.is_cancelled() {
                let cause = "it has no answer file, and is too large to solve here: run `gridwave search` on it";
                (record.verdict, record.cause) = (Verdict::Invalid, Some(cause.into()));
            }
        }
        let question =
            problem.zip(record.expected).map(|(problem, answer)| Question::new(&problem, answer)).transpose()?;
        let judge = |program: &Program| {
            let mut record = record.clone();
            record.program = Some(program.text().into());
            match question.as_ref().filter(|_| !stop.is_cancelled()) {
                Some(question) => {
                    Ok(Judged::new(record, referee.trial(|| question.ask(reaper, program, &self.limits, stop))?))
                }
                None => Ok(Judged { record, trial: None }),
            }
        };
        self.programs.par_iter().with_max_len(1).map(judge).collect()
    }

    fn diagnose(&self, suite: &Suite, cases: &[Judged], kind: Kind) -> Option<String> {
        let mut tried: Vec<(&Record, &Trial)> =
            cases.iter().filter_map(|judged| Some((&judged.record, judged.trial.as_ref()?))).collect();
        tried.retain(|(record, _)| record.problem == Some(kind));
        if tried.iter().filter(|(record, _)| record.verdict == Verdict::WrongAnswer).count() < ENOUGH_WRONG {
            return None;
        }
        // Small cases clear most suspects at little cost. Within each size they stay in the order of their files.
        tried.sort_by_key(|(record, _)| record.size.map(|(rows, cols)| (rows * cols).ilog(100)));
        let mut suspects = Suspects::all(kind, self.batch.settings.stop.within(Some(DIAGNOSIS_TIME)));
        for (problem, (record, trial)) in self.batch.revisit(suite, tried.iter().map(|&(record, _)| record)).zip(&tried)
        {
            suspects.observe(&problem.filter(|_| !suspects.is_empty())?, record.expected?, trial);
        }
        suspects.culprit()
    }
}

impl Judged {
    fn new(mut record: Record, trial: Trial) -> Self {
        let has_run = trial.verdict != Verdict::Skipped;
        record.verdict = trial.verdict;
        record.answer = Some(trial.output.clone()).filter(|output| has_run && !output.is_empty());
        (record.time, record.memory_kb) = (has_run.then_some(trial.time), trial.memory_kb.filter(|_| has_run));
        let last_words = trial
            .stderr
            .lines()
            .next_back()
            .map(|line| format!("standard error: {}", line.chars().take(200).collect::<String>()));
        record.cause = trial.cause.iter().cloned().chain(last_words).reduce(|cause, more| format!("{cause}; {more}"));
        Self { record, trial: has_run.then_some(trial) }
    }
}
