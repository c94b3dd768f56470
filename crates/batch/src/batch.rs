//! Solving a suite: `Case -> Problem -> Solution -> Verdict -> Record`.

use std::io;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use gridwave_core::{Kind, Placement, Problem, Reader, Settings, Stopped};
use gridwave_search::{Goal, Search};

use crate::load::Case;
use crate::schedule::{Meter, each_case};
use crate::{Progress, Record, Suite, Verdict};

/// How to run a suite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// The engine, and how to interrupt the run. Cases that an interruption cuts off are `SKIPPED`.
    pub settings: Settings,
    /// The problem that every case must be of. By default its size line decides.
    pub problem: Option<Kind>,
    /// The number of threads. By default, one a core.
    pub jobs: Option<NonZeroUsize>,
    /// The time allowed for each case: 60 seconds by default.
    pub time_limit: Option<Duration>,
}

impl Default for Batch {
    fn default() -> Self {
        Self { settings: Settings::default(), problem: None, jobs: None, time_limit: Some(Duration::from_secs(60)) }
    }
}

impl Batch {
    /// One record for each case of `suite`, in natural order. A bad input is a record, not an error:
    /// this fails only if the threads cannot start.
    pub fn run(&self, suite: &Suite) -> io::Result<Vec<Record>> {
        self.run_watched(suite, |_| ())
    }

    /// Like [`run`](Self::run), and calls `watch` on this thread about 10 times a second.
    pub fn run_watched(&self, suite: &Suite, watch: impl FnMut(Progress)) -> io::Result<Vec<Record>> {
        each_case(suite, self.jobs, &self.reader(), &self.settings.stop, |case, meter| self.judge(&case, meter), watch)
    }

    #[doc(hidden)]
    pub fn reader(&self) -> Reader {
        let mut reader = Reader::default();
        (reader.kind, reader.instructions) = (self.problem, self.settings.instructions);
        reader
    }

    /// Reads the case of `record` again. Records do not keep their grids.
    #[doc(hidden)]
    pub fn reload(&self, suite: &Suite, record: &Record) -> Option<Problem> {
        suite.inputs()[record.origin.input].load(&self.reader()).into_iter().nth(record.origin.entry)?.problem.ok()
    }

    fn judge(&self, case: &Case, mut meter: Meter) -> Record {
        let mut record = Record::of(case);
        let Some(problem) = case.problem.as_ref().ok().filter(|_| !self.settings.stop.is_cancelled()) else {
            return record;
        };
        let settings = self.settings.within(self.time_limit);
        let started = Instant::now();
        let verdict = match solve(problem, settings, |share| meter.set(share)) {
            Ok(Solution { answer, placement, time }) => {
                (record.answer, record.placement) = (Some(answer.to_string()), placement);
                record.time = Some(case.reading_time + time);
                match record.expected {
                    Some(expected) if expected == u64::from(answer) => Verdict::Accepted,
                    Some(_) => Verdict::WrongAnswer,
                    None => Verdict::Unchecked,
                }
            }
            Err(Stopped::OutOfTime) => {
                record.time = Some(case.reading_time + started.elapsed());
                record.cause.get_or_insert_with(|| how_to_go_on(problem.kind()).into());
                Verdict::TimeLimit
            }
            Err(_) => Verdict::Skipped,
        };
        // A case whose answer file is malformed is still solved.
        if record.verdict != Verdict::Invalid {
            record.verdict = verdict;
        }
        record
    }
}

fn how_to_go_on(kind: Kind) -> &'static str {
    match kind {
        Kind::Lake => "out of time: raise --time-limit (0 is none)",
        Kind::Garden => "out of time: raise --time-limit (0 is none), or run `gridwave search` on it, which can resume",
    }
}

/// A proved answer.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The day, or the flowers.
    pub answer: u32,
    /// A garden's first best placement.
    pub placement: Option<Placement>,
    /// The time that solving took.
    pub time: Duration,
}

/// Solves `problem`. A long search tells `watch` what share of it is done.
pub fn solve(problem: &Problem, settings: Settings, mut watch: impl FnMut(f64)) -> Result<Solution, Stopped> {
    match problem {
        Problem::Lake(lake) => {
            let started = Instant::now();
            lake.meeting_day(&settings).map(|answer| Solution { answer, placement: None, time: started.elapsed() })
        }
        Problem::Garden(garden) => {
            let stop = settings.stop.clone();
            let search = Search::with_goal(garden, Goal::FirstPlacement).settings(settings);
            let findings = search.run_watched(|so_far| watch(so_far.decided() as f64 / garden.placements() as f64));
            if !findings.is_complete() {
                return Err(stop.check().err().unwrap_or(Stopped::Cancelled));
            }
            Ok(Solution {
                answer: findings.flowers(),
                placement: Some(findings.placement()),
                time: findings.effort().elapsed,
            })
        }
    }
}
