//! The options of a batch.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use gridwave_core::{Kind, Reader, Settings};
use gridwave_runtime::{Cluster, memory_budget};
use gridwave_search::{Saved, Store};

use crate::expected::ExpectedAnswers;
use crate::journal::Journal;
use crate::record::Record;
use crate::solver::Solver;
use crate::suite::Suite;

/// How to run a suite.
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    #[doc(hidden)]
    pub settings: Settings,
    pub(crate) problem: Option<Kind>,
    pub(crate) fluids: Vec<[usize; 2]>,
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
    pub(crate) cluster: Option<Cluster>,
    pub(crate) memory: Option<usize>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            problem: None,
            fluids: Vec::new(),
            jobs: None,
            time_limit: Some(Duration::from_secs(60)),
            budget: None,
            wants_fingerprints: true,
            expected: None,
            journal: None,
            store: None,
            cluster: None,
            memory: None,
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

    /// Adds numbers of fluids for every garden to have in place of its own. A garden gets a record for each pair that is
    /// added. Its answer counts only for its own numbers.
    pub fn fluids(mut self, green: usize, red: usize) -> Self {
        if !self.fluids.contains(&[green, red]) {
            self.fluids.push([green, red]);
        }
        self
    }

    /// Sets the number of threads. By default, it is one a core.
    pub fn jobs(self, jobs: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { jobs: jobs.into(), ..self }
    }

    /// Sets the time for each case. By default, it is 60 seconds. Time for which the process is stopped does not count.
    pub fn time_limit(self, time_limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: time_limit.into(), ..self }
    }

    /// Sets the time for the whole run, by the clock. The time limit for each case still holds.
    pub fn budget(self, budget: impl Into<Option<Duration>>) -> Self {
        Self { budget: budget.into(), ..self }
    }

    /// Sets the bytes that the tables and the threads of all its searches may take together, as
    /// [`Search::memory`](gridwave_search::Search::memory) does for one.
    pub fn memory(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { memory: bytes.into(), ..self }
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

    /// What solves the case called `name`, which may be a `checkpoint`. Its time limit runs from now.
    #[doc(hidden)]
    pub fn solver(&self, name: &str, checkpoint: Option<Arc<Saved>>) -> Solver {
        let solver = Solver::new(self.settings.within_running(self.time_limit)).store(self.store.clone());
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

    /// Whether its table of answers, if it has one, lists a case of `suite`.
    #[doc(hidden)]
    pub fn expects_any_of(&self, suite: &Suite) -> bool {
        self.expected.as_ref().is_none_or(|table| table.0.lists_any(&suite.0.list, &self.fluids))
    }

    pub(crate) fn memory_budget(&self) -> usize {
        self.memory.unwrap_or_else(memory_budget)
    }

    /// The time that each of so many `cases` can have of a quarter of the budget, with a `crew` of workers.
    pub(crate) fn fair_share(&self, cases: usize, crew: usize) -> Duration {
        self.budget.map_or(Duration::MAX, |budget| budget.mul_f64((crew as f64 / cases as f64).min(1.0) / 4.0))
    }
}
