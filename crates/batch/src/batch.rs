//! Solving a suite: `Input -> Case -> Outcome -> Record`.

use std::io;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use gridwave_cases::{Case, Cases};
use gridwave_core::{Kind, Problem, Reader, Settings};
use gridwave_host::Meter;

use crate::event::{Event, Progress};
use crate::record::{Record, Verdict};
use crate::schedule::{self, Indexed, spread};
use crate::solver::Solver;
use crate::suite::Suite;

const WATCH_EVERY: Duration = Duration::from_millis(100);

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
    pub fn run_watched(&self, suite: &Suite, mut watch: impl FnMut(Progress)) -> io::Result<Vec<Record>> {
        let (mut records, mut watched) = (Vec::new(), Instant::now());
        self.run_each(suite, |event| {
            match event {
                Event::Finished(record) => records.push(record),
                Event::Progress(progress) if watched.elapsed() >= WATCH_EVERY => {
                    watch(progress);
                    watched = Instant::now();
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(records)
    }

    /// Gives `each` the records as they are finished, in order and on this thread. Memory does not
    /// grow with the cases. An error from `each` ends the run.
    ///
    /// ```
    /// use gridwave_batch::{Batch, Event, Suite};
    ///
    /// let suite = Suite::from_cases([("frozen", "1 6\nLXXXXL\n".parse()?, None)]);
    /// Batch::default().run_each(&suite, |event| {
    ///     if let Event::Finished(record) = event {
    ///         assert_eq!(record.answer.as_deref(), Some("2"));
    ///     }
    ///     Ok(())
    /// })?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_each(&self, suite: &Suite, each: impl FnMut(Event<Record>) -> io::Result<()>) -> io::Result<()> {
        spread(suite, self.jobs, |index| self.open(suite, index), |case, meter| self.solve(case, meter), each)
    }

    /// Like [`run_each`](Self::run_each), with `work` in place of solving. That gets each case that is
    /// valid, and its record so far: `INVALID` if it or its answer is not, and else `SKIPPED`.
    pub fn map_each<T: Send>(
        &self,
        suite: &Suite,
        work: impl Fn(Record, Option<Problem>) -> T + Sync,
        each: impl FnMut(Event<T>) -> io::Result<()>,
    ) -> io::Result<()> {
        let work = |Indexed(input, case): Indexed<Case>, _done_when_dropped: Meter| {
            work(Record::of(input, &case), case.problem.ok())
        };
        spread(suite, self.jobs, |index| self.open(suite, index), work, each)
    }

    /// Gives `each` the name of every input, with the ways in which it departs from the contest's exact
    /// format and limits.
    pub fn validate(
        &self,
        suite: &Suite,
        each: impl FnMut(Event<(&str, Vec<String>)>) -> io::Result<()>,
    ) -> io::Result<()> {
        let open = |index: usize| std::iter::once(Indexed(index, &suite.0.list[index]));
        spread(
            suite,
            self.jobs,
            open,
            |Indexed(_, input), _done_when_dropped| (&*input.name, input.departures(&self.reader())),
            each,
        )
    }

    /// Reads the cases of `records` again, since those do not keep their grids. If they are in the
    /// suite's order, no file is read twice.
    pub fn revisit<'r>(
        &self,
        suite: &Suite,
        records: impl IntoIterator<Item = &'r Record>,
    ) -> impl Iterator<Item = Option<Problem>> {
        let (reader, mut open) = (self.reader(), None::<((usize, usize), Cases)>);
        records.into_iter().map(move |record| {
            let (input, number) = (record.origin.input, record.origin.number);
            let mut cases = match open.take().filter(|&(next, _)| next.0 == input && next.1 <= number) {
                Some((_, cases)) => cases,
                None => suite.0.list.get(input)?.cases(&reader),
            };
            let case = cases.find(|case| case.number == number)?;
            open = Some(((input, number + 1), cases));
            case.problem.ok()
        })
    }

    /// What reads its cases.
    pub fn reader(&self) -> Reader {
        let mut reader = Reader::default();
        (reader.kind, reader.instructions) = (self.problem, self.settings.instructions);
        reader
    }

    fn open<'s>(&self, suite: &'s Suite, index: usize) -> impl Iterator<Item = Indexed<Case>> + use<'s> {
        schedule::open(suite, index, &self.reader(), &self.settings.stop).map(move |case| Indexed(index, case))
    }

    fn solve(&self, Indexed(input, case): Indexed<Case>, mut meter: Meter) -> Record {
        let mut record = Record::of(input, &case);
        let Some(problem) = case.problem.as_ref().ok().filter(|_| !self.settings.stop.is_cancelled()) else {
            return record;
        };
        let solver = Solver::new(self.settings.within(self.time_limit));
        let outcome =
            solver.solve_watched(problem, |so_far| meter.set(so_far.decided() as f64 / so_far.assigned() as f64));
        let verdict = match outcome.answer() {
            Some(answer) => {
                (record.answer, record.placement) = (Some(answer.to_string()), outcome.placement());
                match record.expected {
                    Some(expected) if expected == u64::from(answer) => Verdict::Accepted,
                    Some(_) => Verdict::WrongAnswer,
                    None => Verdict::Unchecked,
                }
            }
            None if self.settings.stop.is_cancelled() => return record,
            None => {
                record.cause.get_or_insert_with(|| how_to_go_on(problem.kind()).into());
                Verdict::TimeLimit
            }
        };
        record.time = Some(case.reading_time + outcome.time());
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
