//! Solving a suite: `Input -> Case -> Outcome -> Record`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridwave_cases::{Case, Cases};
use gridwave_cluster::Cluster;
use gridwave_core::{Kind, Problem, Reader, Settings};
use gridwave_host::Meter;
use gridwave_search::Shard;

use crate::attempt::Attempt;
use crate::event::{Event, Progress};
use crate::expected::ExpectedAnswers;
use crate::fingerprint::fingerprint;
use crate::journal::Journal;
use crate::part::PartWriter;
use crate::record::Record;
use crate::schedule::{Indexed, spread};
use crate::slurm;
use crate::solver::Solver;
use crate::suite::Suite;
use crate::task::{Done, Task, Turn};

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
    /// Answers that win over the cases' own.
    pub expected: Option<Arc<ExpectedAnswers>>,
    /// Where work is kept as it is done, and taken from if it has been.
    pub journal: Option<Arc<Journal>>,
    /// Where to solve, if not on this machine.
    pub cluster: Option<Cluster>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            problem: None,
            jobs: None,
            time_limit: Some(Duration::from_secs(60)),
            expected: None,
            journal: None,
            cluster: None,
        }
    }
}

impl Batch {
    /// One record for each case of `suite`, in natural order. A bad input is a record, not an error:
    /// this fails only if the threads cannot start, or the cluster fails.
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
    pub fn run_each(&self, suite: &Suite, mut each: impl FnMut(Event<Record>) -> io::Result<()>) -> io::Result<()> {
        self.run_share(suite, None, |event| each(event.map(|done| done.record)))
    }

    /// Like [`run_each`](Self::run_each), for the cases of one `shard`. It writes their `part`, for
    /// [`Parts`](crate::Parts) to join. Every shard reads all the cases, to be sure that they are the same.
    pub fn run_shard(
        &self,
        suite: &Suite,
        shard: Shard,
        part: impl Write,
        mut each: impl FnMut(Event<Record>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut part = PartWriter::new(part, shard)?;
        self.run_share(suite, Some(shard), |event| match event {
            Event::Finished(done) => {
                part.add(&done).and_then(|()| if done.is_own { each(Event::Finished(done.record)) } else { Ok(()) })
            }
            other => each(other.map(|done| done.record)),
        })?;
        part.finish(!self.settings.stop.is_cancelled())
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

    /// The cases of the input at `index`. Once the run is interrupted, no more files are read.
    fn open<'s>(&'s self, suite: &'s Suite, index: usize) -> impl Iterator<Item = Indexed<Case>> + 's {
        let input = &suite.0.list[index];
        let cases = if self.settings.stop.is_cancelled() { input.unread() } else { input.cases(&self.reader()) };
        cases.map(move |mut case| {
            self.expected.iter().for_each(|expected| expected.apply(&mut case));
            Indexed(index, case)
        })
    }

    fn run_share(
        &self,
        suite: &Suite,
        shard: Option<Shard>,
        mut each: impl FnMut(Event<Done>) -> io::Result<()>,
    ) -> io::Result<()> {
        let each = |event: Event<Done>| {
            if let (Event::Progress(_), Some(journal)) = (&event, &self.journal) {
                journal.flush().map_or(Ok(()), |failure| each(Event::Trouble(failure)))?;
            }
            each(event)
        };
        let (open, inputs) = (|index| self.open(suite, index), suite.0.list.len());
        match &self.cluster {
            Some(cluster) => {
                let turns = (0..inputs).flat_map(open).map(|case| (case.1.share, self.begin(case, shard)));
                slurm::solve_on(cluster, &self.settings, self.time_limit, turns, inputs, each)
            }
            None => spread(suite, self.jobs, open, |case, meter| self.solve_here(self.begin(case, shard), meter), each),
        }
    }

    fn begin(&self, Indexed(input, case): Indexed<Case>, shard: Option<Shard>) -> Turn<'_> {
        let is_own = shard.is_none_or(|shard| (input + case.number) % shard.count() + 1 == shard.index());
        let mut done = Done { record: Record::of(input, &case), is_own, fingerprint: 0 };
        let (Ok(problem), journal) = (case.problem, self.journal.as_deref()) else { return Turn::Nothing(done) };
        if journal.is_some() || shard.is_some() {
            done.fingerprint = fingerprint(&problem);
        }
        if !is_own || self.settings.stop.is_cancelled() {
            return Turn::Nothing(done);
        }
        let known = journal.and_then(|journal| journal.recall(done.fingerprint, &problem));
        let (earlier, resumed) =
            known.as_ref().map(|known| (known.time(), known.saved().map(Box::new))).unwrap_or_default();
        let task = Task { done, journal, reading_time: case.reading_time, earlier, resumed, saved: None };
        match known.filter(|known| known.answer.is_some()) {
            Some(solved) => Turn::Nothing(task.conclude(&problem, &solved)),
            None => Turn::Solving(task, problem),
        }
    }

    fn solve_here(&self, turn: Turn, mut meter: Meter) -> Done {
        let (mut task, problem) = match turn {
            Turn::Nothing(done) => return done,
            Turn::Solving(task, problem) => (task, problem),
        };
        let solver = Solver::new(self.settings.within(self.time_limit));
        let outcome = solver.carry_on(&problem, task.resumed.take().map(|saved| *saved), |so_far| {
            meter.set(so_far.decided() as f64 / so_far.assigned() as f64);
            task.save_now_and_then(so_far.effort().elapsed, || so_far.clone());
        });
        let attempt = Attempt::of(&outcome, task.earlier + outcome.time());
        task.finish(&problem, &attempt, self.settings.stop.is_cancelled())
    }
}
