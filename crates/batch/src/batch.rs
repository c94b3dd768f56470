//! Solving a suite: `Input -> Case -> Outcome -> Record`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridwave_cases::Cases;
use gridwave_core::{Kind, Problem, Reader, Settings};
use gridwave_runtime::{Cluster, ClusterError};
use gridwave_search::{Saved, Shard, Store};

use crate::event::{Event, Progress};
use crate::expected::ExpectedAnswers;
use crate::intake::Intake;
use crate::journal::Journal;
use crate::part::{Ending, PartWriter};
use crate::record::{Record, Verdict};
use crate::schedule::{Indexed, spread};
use crate::solver::Solver;
use crate::suite::Suite;
use crate::task::Done;
use crate::{local, slurm};

const WATCH_EVERY: Duration = Duration::from_millis(100);
const FIRST_TURN: Duration = Duration::from_millis(500);

/// How to run a suite.
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    #[doc(hidden)]
    pub settings: Settings,
    problem: Option<Kind>,
    #[doc(hidden)]
    pub jobs: Option<NonZeroUsize>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) budget: Option<Duration>,
    /// Whether the caller has a use for them. They add a quarter to the time of a large lake.
    #[doc(hidden)]
    pub wants_fingerprints: bool,
    #[doc(hidden)]
    pub expected: Option<Arc<ExpectedAnswers>>,
    #[doc(hidden)]
    pub journal: Option<Arc<Journal>>,
    pub(crate) store: Option<Arc<Store>>,
    cluster: Option<Cluster>,
}

/// Why a run ended early. A bad input is a record, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The threads could not start, or the caller failed to take a result.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The cluster failed.
    #[error(transparent)]
    Cluster(ClusterError),
}

impl From<ClusterError> for RunError {
    fn from(error: ClusterError) -> Self {
        if let ClusterError::Caller(error) = error { Self::Io(error) } else { Self::Cluster(error) }
    }
}

impl From<RunError> for io::Error {
    fn from(error: RunError) -> Self {
        if let RunError::Io(error) = error { error } else { Self::other(error) }
    }
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            problem: None,
            jobs: None,
            time_limit: Some(Duration::from_secs(60)),
            budget: None,
            wants_fingerprints: true,
            expected: None,
            journal: None,
            store: None,
            cluster: None,
        }
    }
}

impl Batch {
    /// Sets the engine, and how to interrupt the run. Cases that an interruption cuts off are `SKIPPED`.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Sets the problem that every case must be of. By default its size line decides.
    pub fn problem(self, problem: impl Into<Option<Kind>>) -> Self {
        Self { problem: problem.into(), ..self }
    }

    /// Sets the number of threads. By default, it is one a core.
    pub fn jobs(self, jobs: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { jobs: jobs.into(), ..self }
    }

    /// Sets the time for each case. By default, it is 60 seconds.
    pub fn time_limit(self, time_limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: time_limit.into(), ..self }
    }

    /// Sets the time for the whole run. Hard gardens then take turns, the nearest to a proof first. The time limit for
    /// each case still holds.
    pub fn budget(self, budget: impl Into<Option<Duration>>) -> Self {
        Self { budget: budget.into(), ..self }
    }

    /// Sets answers that the cases must meet, besides their own.
    pub fn expected(self, expected: impl Into<Option<Arc<ExpectedAnswers>>>) -> Self {
        Self { expected: expected.into(), ..self }
    }

    /// Keeps work in a journal as it is done, and takes it from there if it has been.
    pub fn journal(self, journal: impl Into<Option<Arc<Journal>>>) -> Self {
        Self { journal: journal.into(), ..self }
    }

    /// Saves long searches in a store, for any later run on the same garden, and resumes them from there.
    pub fn store(self, store: impl Into<Option<Arc<Store>>>) -> Self {
        Self { store: store.into(), ..self }
    }

    /// Solves on a cluster, and not on this machine.
    pub fn cluster(self, cluster: impl Into<Option<Cluster>>) -> Self {
        Self { cluster: cluster.into(), ..self }
    }

    /// One record for each case of `suite`, in natural order, and then one for each [gap](Verdict::is_gap).
    pub fn run(&self, suite: &Suite) -> Result<Vec<Record>, RunError> {
        self.run_watched(suite, |_| ())
    }

    /// Like [`run`](Self::run), and calls `watch` on this thread about 10 times a second.
    pub fn run_watched(&self, suite: &Suite, mut watch: impl FnMut(Progress)) -> Result<Vec<Record>, RunError> {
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
    pub fn run_each(
        &self,
        suite: &Suite,
        mut each: impl FnMut(Event<Record>) -> io::Result<()>,
    ) -> Result<(), RunError> {
        self.run_share(suite, None, |event| each(event.map(|done| done.record)))
    }

    /// Like [`run_each`](Self::run_each), for the cases of one `shard`. It writes their `part`, for
    /// `Parts` to join. Every shard reads all the cases, to be sure that they are the same, and tells of every gap.
    #[doc(hidden)]
    pub fn run_shard(
        &self,
        suite: &Suite,
        shard: Shard,
        part: impl Write,
        mut each: impl FnMut(Event<Record>) -> io::Result<()>,
    ) -> Result<(), RunError> {
        let mut part = PartWriter::new(part, shard)?;
        self.run_share(suite, Some(shard), |event| match event {
            Event::Finished(done) => {
                let is_told = done.is_own || done.record.verdict.is_gap();
                part.add(&done).and_then(|()| if is_told { each(Event::Finished(done.record)) } else { Ok(()) })
            }
            other => each(other.map(|done| done.record)),
        })?;
        Ok(part.finish(!self.settings.stop.is_cancelled())?)
    }

    /// Whether the file at `path` is a finished part of this `shard` of `suite`, which it reads to see.
    #[doc(hidden)]
    pub fn is_own_part(&self, suite: &Suite, shard: Shard, path: &Path) -> io::Result<bool> {
        let Some(ending) = Ending::in_file(path).filter(|ending| ending.is_of(shard)) else { return Ok(false) };
        let mut part = PartWriter::new(io::sink(), shard)?;
        let intake = Intake::new(self, suite, Some(shard));
        let mut add = |event| if let Event::Finished(done) = event { part.add(&done) } else { Ok(()) };
        intake.spread(|case| intake.enter(case).0, &mut add)?;
        intake.finish(add)?;
        Ok(part.is_of_the_suite_of(&ending))
    }

    /// Like [`run_each`](Self::run_each), with `work` in place of solving. That gets each case that is
    /// valid, and its record so far: `INVALID` if it or its answer is not, and else `SKIPPED`. It gets no gaps.
    #[doc(hidden)]
    pub fn map_each<T: Send>(
        &self,
        suite: &Suite,
        work: impl Fn(Record, Option<Problem>) -> T + Sync,
        each: impl FnMut(Event<T>) -> io::Result<()>,
    ) -> io::Result<()> {
        let intake = Intake::new(self, suite, None);
        let work = |case| {
            let (done, problem) = intake.enter(case);
            work(done.record, problem)
        };
        intake.spread(work, each)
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
    #[doc(hidden)]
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

    /// What solves the case called `name`, which may be a `checkpoint`. Its time limit runs from now.
    #[doc(hidden)]
    pub fn solver(&self, name: &str, checkpoint: Option<Arc<Saved>>) -> Solver {
        let solver = Solver::new(self.settings.within(self.time_limit)).store(self.store.clone());
        solver.case(name, checkpoint)
    }

    /// The same for the case of `record`.
    #[doc(hidden)]
    pub fn solver_of(&self, record: &Record) -> Solver {
        self.solver(&record.case, record.checkpoint.clone())
    }

    /// What reads its cases.
    #[doc(hidden)]
    pub fn reader(&self) -> Reader {
        Reader::default().kind(self.problem).instructions(self.settings.instructions)
    }

    fn run_share(
        &self,
        suite: &Suite,
        shard: Option<Shard>,
        mut each: impl FnMut(Event<Done>) -> io::Result<()>,
    ) -> Result<(), RunError> {
        let batch = Self { settings: self.settings.within(self.budget), ..self.clone() };
        let intake = Intake::new(&batch, suite, shard);
        let mut each = |mut event: Event<Done>| {
            match (&mut event, &self.journal) {
                (Event::Progress(_), Some(journal)) => {
                    journal.flush().map_or(Ok(()), |failure| each(Event::Trouble(failure)))?
                }
                (Event::Finished(done), _) if self.settings.stop.is_cancelled() => done.record.note_interruption(),
                (Event::Finished(Done { record, .. }), _) if record.verdict == Verdict::Skipped => {
                    record.fail(Verdict::TimeLimit, "out of time before its turn: raise the budget".into());
                }
                _ => {}
            }
            each(event)
        };
        match &self.cluster {
            Some(cluster) => slurm::solve_on(cluster, &intake, &mut each)?,
            None => local::solve(&intake, &mut each)?,
        }
        Ok(intake.finish(each)?)
    }

    /// The time that each garden gets before any gets more, for so many `inputs` on so many `threads`.
    pub(crate) fn first_turn(&self, inputs: usize, threads: usize) -> Duration {
        let fair = self.budget.map(|budget| budget.mul_f64((threads as f64 / (4.0 * inputs as f64)).min(0.25)));
        fair.map_or(FIRST_TURN, |fair| fair.clamp(FIRST_TURN / 25, FIRST_TURN))
    }
}
