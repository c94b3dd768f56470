//! What a run begins with: a record for each case before it is solved, and at the end one for each gap.

use std::io;
use std::num::NonZeroUsize;

use gridwave_cases::{Case, Key, Link, Sweep};
use gridwave_core::Problem;
use gridwave_host::fingerprint;
use gridwave_runtime::{InOrder, Item, Results, Threads};
use gridwave_search::{Shard, Store};

use crate::batch::Batch;
use crate::done::Done;
use crate::event::{Event, Progress};
use crate::expected::Comparison;
use crate::journal::Journal;
use crate::record::{Record, Verdict};
use crate::suite::Suite;
use crate::unsolved::{Need, Unsolved};

/// A case, with the index of its input.
pub(crate) struct Indexed(usize, Case);

impl Indexed {
    /// The same, but invalid if it has a question.
    pub(crate) fn for_another_program(self) -> Self {
        Self(self.0, self.1.refusing_a_question())
    }
}

impl Item for Indexed {
    fn is_last(&self) -> bool {
        self.1.is_last
    }

    fn share(&self) -> f64 {
        self.1.share
    }
}

/// The cases of the input with this index.
pub(crate) struct Opened<'r>(usize, Sweep<'r>);

impl Iterator for Opened<'_> {
    type Item = Indexed;

    fn next(&mut self) -> Option<Indexed> {
        self.1.next().map(|case| Indexed(self.0, case))
    }
}

/// Does `work` on all that `open` gives for each of so many `inputs`. Only this thread calls `each`.
pub(crate) fn in_order<S: Iterator<Item: Item> + Send, T: Send>(
    jobs: Option<NonZeroUsize>,
    inputs: usize,
    open: impl Fn(usize) -> S + Sync,
    work: impl Fn(S::Item) -> T + Sync,
    mut each: impl FnMut(Event<T>) -> io::Result<()>,
) -> io::Result<()> {
    Threads::start(jobs)?.run(&mut InOrder::new(inputs, &open, &work), |Results { results, done }| {
        results
            .into_iter()
            .map(Event::Finished)
            .chain([Event::Progress(Progress::new(done, inputs))])
            .try_for_each(&mut each)
    })
}

/// One run of a batch on a suite, or on one shard of it.
pub(crate) struct Intake<'r> {
    pub(crate) batch: &'r Batch,
    pub(crate) suite: &'r Suite,
    shard: Option<Shard>,
    /// Whether files are still read when the budget has run out.
    reads_on: bool,
    comparison: Option<Comparison<'r>>,
}

impl<'r> Intake<'r> {
    pub(crate) fn new(batch: &'r Batch, suite: &'r Suite, shard: Option<Shard>) -> Self {
        // Saved work goes by what a file holds, a table or a shard's part must meet every case, and a sweep has a row
        // for each pair.
        let may_be_saved = || {
            batch.journal.as_deref().is_some_and(Journal::may_serve)
                || batch.store.as_deref().is_some_and(Store::may_serve)
        };
        let needs_every_case = shard.is_some() || batch.expected.is_some() || !batch.fluids.is_empty();
        let reads_on = needs_every_case || batch.budget.is_some() && may_be_saved();
        let comparison = batch.expected.as_deref().map(|table| Comparison::new(table, suite));
        Self { batch, suite, shard, reads_on, comparison }
    }

    /// The cases of the input at `index`, unless the run has stopped reading.
    pub(crate) fn open(&self, index: usize) -> Opened<'r> {
        let (input, stop) = (&self.suite.0.list[index], &self.batch.settings.stop);
        let has_stopped = stop.is_cancelled() || !self.reads_on && stop.check().is_err();
        Opened(
            index,
            if has_stopped { input.unread().into() } else { input.sweep(&self.batch.reader(), &self.batch.fluids) },
        )
    }

    /// Does `work` on every case, and hands on the results in order.
    pub(crate) fn spread<T: Send>(
        &self,
        work: impl Fn(Indexed) -> T + Sync,
        each: impl FnMut(Event<T>) -> io::Result<()>,
    ) -> io::Result<()> {
        in_order(self.batch.jobs, self.suite.0.list.len(), |index| self.open(index), work, each)
    }

    /// The key of every case.
    fn census(&self) -> io::Result<Vec<Key>> {
        let mut cases = Vec::new();
        self.spread(
            |Indexed(_, case)| Key::of(&case, case.problem.as_ref().ok().map(fingerprint)),
            |event| {
                if let Event::Finished(case) = event {
                    cases.push(case);
                }
                Ok(())
            },
        )?;
        Ok(cases)
    }

    /// Does now the reading that a renamed case would ask for, for a caller who cannot wait then.
    pub(crate) fn pair_with_the_table(&self) {
        self.comparison.iter().for_each(|comparison| _ = comparison.pairing(&|| self.census()));
    }

    /// The record of a case before it is solved, and its grid if that is valid.
    pub(crate) fn enter(&self, Indexed(input, case): Indexed) -> (Done, Option<Problem>) {
        let (mut record, Batch { wants_fingerprints, journal, expected, .. }) = (Record::of(input, &case), self.batch);
        if *wants_fingerprints || journal.is_some() || expected.is_some() || self.shard.is_some() {
            record.fingerprint = case.problem.as_ref().ok().map(fingerprint);
        }
        if let Some(comparison) = &self.comparison {
            if case.problem.is_err() && case.swept.is_none() && case.number == 0 && case.is_last {
                comparison.note_unread(&record);
            }
            let key = Key::of(&case, record.fingerprint);
            let link = comparison.link(&key, &|| self.census());
            // After an interruption, the census may lack this case.
            if matches!(link, Some(Link::Same(_))) || !self.batch.settings.stop.is_cancelled() {
                comparison.apply(&key, link, &mut record, case.problem.as_ref().ok());
            }
        }
        (self.before_its_turn(record, case.share), case.problem.ok())
    }

    fn before_its_turn(&self, record: Record, share: f64) -> Done {
        let (input, number) = record.position();
        let is_own = self.shard.is_none_or(|shard| (input + number) % shard.count() + 1 == shard.index());
        Done { share, is_own, is_disputed: record.verdict == Verdict::WrongAnswer, record }
    }

    pub(crate) fn begin(&self, case: Indexed) -> Need<'r> {
        let reading_time = case.1.reading_time;
        match self.enter(case) {
            (done, Some(problem)) if done.is_own && !self.batch.settings.stop.is_cancelled() => {
                Unsolved::new(done, self.batch, reading_time).begin(problem)
            }
            (done, _) => Need::Nothing(done),
        }
    }

    /// Hands on the rows that follow those of the cases. An interrupted run cannot know which cases of a table are gone.
    pub(crate) fn finish(&self, mut each: impl FnMut(Event<Done>) -> io::Result<()>) -> io::Result<()> {
        let comparison = self.comparison.as_ref().filter(|_| !self.batch.settings.stop.is_cancelled());
        let (of_table, remark) = comparison.map(Comparison::gaps).unwrap_or_default();
        let gaps = self.suite.gaps_and(of_table).map(|record| Event::Finished(self.before_its_turn(record, 0.0)));
        gaps.chain(remark.map(Event::Trouble)).try_for_each(&mut each)
    }
}
