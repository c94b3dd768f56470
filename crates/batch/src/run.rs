//! Running a batch on a suite: `Input -> Case -> Outcome -> Record`.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use gridwave_cases::Sweep;
use gridwave_core::Problem;
use gridwave_runtime::ClusterError;
use gridwave_search::Shard;

use crate::batch::Batch;
use crate::done::Done;
use crate::event::{Event, Progress};
use crate::intake::{Indexed, Intake, in_order};
use crate::job;
use crate::part::{Ending, PartWriter};
use crate::record::{Record, Verdict};
use crate::suite::Suite;

const WATCH_EVERY: Duration = Duration::from_millis(100);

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

impl Batch {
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

    /// Gives `each` the records as they are finished, in order and on this thread. They are not kept, so
    /// memory grows only with the hard gardens that are unfinished. An error from `each` ends the run.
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
        let work = |case: Indexed| {
            let (done, problem) = intake.enter(case.for_another_program());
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
        let (list, reader) = (&suite.0.list, self.reader());
        let check = |index: usize| (&*list[index].name, list[index].departures(&reader));
        in_order(self.jobs, list.len(), std::iter::once, check, each)
    }

    /// Reads the cases of `records` again, since those do not keep their grids. If they are in the
    /// suite's order, no file is read twice.
    #[doc(hidden)]
    pub fn revisit<'s, 'r>(
        &'s self,
        suite: &'s Suite,
        records: impl IntoIterator<Item = &'r Record>,
    ) -> impl Iterator<Item = Option<Problem>> {
        let (reader, mut open) = (self.reader(), None::<((usize, usize), Sweep)>);
        records.into_iter().map(move |record| {
            let (input, number) = (record.origin.input, record.origin.number);
            let mut cases = match open.take().filter(|&(next, _)| next.0 == input && next.1 <= number) {
                Some((_, cases)) => cases,
                None => suite.0.list.get(input)?.sweep(&reader, &self.fluids),
            };
            let case = cases.find(|case| case.number == number)?;
            open = Some(((input, number + 1), cases));
            case.problem.ok()
        })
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
        job::solve(&intake, &mut each)?;
        Ok(intake.finish(each)?)
    }
}
