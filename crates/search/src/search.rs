//! Setting up a search and running it.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use gridwave_core::{Engine, Garden, Settings};
use gridwave_prover::{Anneal, Best, Goal, Plan, likely_time};
use gridwave_runtime::{Cluster, ClusterError, News, Threads, drive, memory_budget};

use crate::effort::Effort;
use crate::findings::Findings;
use crate::job::{Annealing, Objective, SearchJob};
use crate::partial::Partial;
use crate::record::Record;
use crate::saved::{Saved, Unusable};
use crate::shard::Shard;

/// A search that is likely to end sooner cannot fill much memory, and asking for the limits would slow it.
const NEEDS_NO_BUDGET: Duration = Duration::from_millis(200);
/// One that is likely to end sooner than this is neither saved nor probed, so it need not prepare for that.
const OVER_AT_ONCE: Duration = Duration::from_millis(5);

/// What a search on a cluster tells the thread that started it.
#[derive(Debug)]
#[non_exhaustive]
pub enum SearchEvent<'a> {
    /// The findings so far, and how many workers have started. This comes about 20 times a second.
    Progress(&'a Findings<'a>, usize),
    /// Every worker has started, and they have so many threads together.
    Ready(usize),
    /// Something is amiss that the search can outlast, in words for the user.
    Trouble(&'a str),
}

/// A search of one garden. Nothing that can be set here changes a complete result.
///
/// Memory does not grow with the placements. Its tables and its threads share [one budget](Self::memory).
///
/// ```
/// use gridwave_core::{Garden, Settings, Soil, Stop};
/// use gridwave_search::Search;
///
/// // Far too many placements to finish.
/// let garden = Garden::new(12, 12, 5, 5, vec![Soil::Site; 144])?;
///
/// let stop = Stop::default();
/// let search = Search::new(&garden).settings(Settings::default().with_stop(stop.clone()));
/// let findings = search.run_watched(|so_far| {
///     if so_far.flowers() >= 20 {
///         stop.cancel();
///     }
/// });
/// assert!(findings.flowers() >= 20 && !findings.is_complete());
/// # Ok::<(), gridwave_core::Invalid>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<'g> {
    garden: &'g Garden,
    settings: Settings,
    objective: Objective,
    counts: bool,
    /// What earlier runs had found.
    resumed: Option<Arc<Record>>,
    threads: Option<NonZeroUsize>,
    shard: Shard,
    seed: u64,
    memory: Option<usize>,
}

impl<'g> Search<'g> {
    /// An exact search of all of `garden`. To fix or bar some sites, [ask](Garden::ask) the garden first.
    ///
    /// ```
    /// use gridwave_core::{Cell, Garden, Question};
    /// use gridwave_search::Search;
    ///
    /// let garden: Garden = "2 3 1 1\n2 1 2\n1 2 1\n".parse()?;
    /// let question = Question::default().green([Cell::new(1, 1)]).without([Cell::new(0, 0)]);
    /// let asked = garden.ask(&question)?;
    /// assert_eq!(Search::new(&asked).run().placement().red(), [Cell::new(0, 2)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(garden: &'g Garden) -> Self {
        Self::with_goal(garden, Goal::default())
    }

    /// The same, to find out less or more. A lesser goal ends sooner where many placements are equally good.
    pub fn with_goal(garden: &'g Garden, goal: Goal) -> Self {
        let settings = Settings::default();
        Self {
            garden,
            settings,
            objective: Objective { goal, ..Objective::default() },
            counts: false,
            resumed: None,
            threads: None,
            shard: Shard::WHOLE,
            seed: 0,
            memory: None,
        }
    }

    /// Sets the engine, and when to stop.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Sets the number of threads. By default a search inside a rayon pool takes that pool's idle
    /// threads, and any other takes one a core.
    pub fn threads(self, threads: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Sets the bytes that its tables and its threads may take together. With too few, it makes smaller tables and uses
    /// fewer threads. By default, it is half of what the machine, the cgroup and `ulimit` allow.
    pub fn memory(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { memory: bytes.into(), ..self }
    }

    /// Seeds the local search.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs only the local search. It goes on until it is stopped, or has as many flowers as the land allows. A
    /// garden that has one placement is searched as usual.
    pub fn heuristic(self) -> Self {
        Self { objective: Objective { is_heuristic: self.garden.placements() > 1, ..self.objective }, ..self }
    }

    /// Where counting the optima is most of the work, the maximum is proved first. This limits the time for the count
    /// after that. By default there is no limit.
    pub fn count_for(self, time: impl Into<Option<Duration>>) -> Self {
        Self { objective: Objective { count_for: time.into(), ..self.objective }, ..self }
    }

    /// Ends as soon as a placement grows so many `flowers`, or the upper bound shows that none does.
    pub fn target(self, flowers: impl Into<Option<u32>>) -> Self {
        Self { objective: Objective { target: flowers.into(), ..self.objective }, ..self }
    }

    /// Searches only `shard`. After [`resume`](Self::resume), the shard that was resumed goes on, and any other starts
    /// from the best placement that it had found. To divide what a search has left, see [`Saved::for_shard`].
    pub fn shard(self, shard: Shard) -> Self {
        let unbegun = || Partial::start(self.garden, shard, Best { goal: self.objective.goal, ..Best::default() });
        let resumed = self.resumed.as_ref().map(|known| match shard == self.shard {
            true => known.clone(),
            false => Record::combined(self.garden, &unbegun().record(self.garden), &[known]).into(),
        });
        Self { shard, resumed, ..self }
    }

    /// Goes on from `saved`, if it is of the same garden and shard, and from all that was resumed before. Where that has
    /// passed over placements which the goal needs, those are searched again.
    pub fn resume(self, saved: Saved) -> Result<Self, Unusable> {
        saved.check_is_of(self.garden, self.shard)?;
        let with_known = |known: &Arc<Record>| Record::combined(self.garden, &saved.record, &[known]).into();
        Ok(Self { resumed: Some(self.resumed.as_ref().map_or(saved.record.clone(), with_known)), ..self })
    }

    /// Counts the optima even if its goal is less, for as long as that costs little. Then a search with any usual goal
    /// can go on from it.
    #[doc(hidden)]
    pub fn counting_while_cheap(self) -> Self {
        Self { counts: self.settings.engine != Engine::Bits || self.likely_time() > OVER_AT_ONCE, ..self }
    }

    /// Searches until all is decided, or the settings' `stop` says so.
    pub fn run(self) -> Findings<'g> {
        self.run_watched(|_| ())
    }

    /// Like [`run`](Self::run), and calls `watch` on this thread about 20 times a second.
    pub fn run_watched(self, mut watch: impl FnMut(&Findings<'g>)) -> Findings<'g> {
        let (garden, threads, mut job) = (self.garden, Threads::new(self.threads), self.job());
        // Only the watcher could fail it.
        let _ = threads.run(&mut job, |so_far| {
            so_far.into_iter().for_each(|so_far| watch(&so_far.findings(garden)));
            Ok(())
        });
        job.snapshot().findings(garden)
    }

    /// Like [`run_watched`](Self::run_watched), on the workers of `cluster`. Even if that fails, the findings hold all
    /// that was done.
    pub fn run_on(
        self,
        cluster: &Cluster,
        mut watch: impl FnMut(SearchEvent),
    ) -> (Findings<'g>, Result<(), ClusterError>) {
        let (garden, mut job) = (self.garden, self.job());
        let outcome = drive(cluster, &mut job, |news| {
            match news {
                News::Report(Some(so_far), workers) => watch(SearchEvent::Progress(&so_far.findings(garden), workers)),
                News::Report(None, _) => {}
                News::Ready(threads) => watch(SearchEvent::Ready(threads)),
                News::Trouble(words) => watch(SearchEvent::Trouble(words)),
            }
            Ok(())
        });
        (job.snapshot().findings(garden), outcome)
    }

    fn engine(&self) -> Engine {
        if self.objective.is_heuristic { Engine::Bits } else { self.settings.engine }
    }

    fn plan(&self) -> Plan {
        let needs_budget = self.objective.is_heuristic || self.likely_time() > NEEDS_NO_BUDGET;
        let memory = self.memory.unwrap_or_else(|| if needs_budget { memory_budget() } else { Plan::AMPLE_MEMORY });
        Plan::new(self.garden, &self.settings.clone().with_engine(self.engine()), memory)
    }

    /// Very roughly, the time that the whole search takes on one thread. It can be wrong by a factor of a hundred.
    pub fn likely_time(&self) -> Duration {
        likely_time(self.garden, self.engine())
    }

    /// The most bytes that it takes on one thread.
    pub fn least_memory(&self) -> usize {
        self.plan().least_bytes()
    }

    /// The same search, for the caller to run.
    pub fn job(self) -> SearchJob {
        let Self { shard, objective: Objective { goal, is_heuristic, .. }, .. } = self;
        let engine = self.engine();
        let mut known = Partial { engine: Some(engine), ..self.known() };
        let (plan, has_bounds) = (self.plan(), engine == Engine::Bits);
        // The ceiling costs about as much as one placement, which shows in a search of only a few.
        if is_heuristic || has_bounds && plan.sizes.all_colourings() > 100 && self.likely_time() > OVER_AT_ONCE {
            let most = known.upper_bound.map_or(plan.ceiling(), |known| known.min(plan.ceiling()));
            (known.upper_bound, known.probe) = (Some(most), known.probe.take().filter(|probe| probe.aim < most));
        }
        // Each shard, and each run that resumes another, makes choices of its own.
        let seed = self.seed ^ (shard.index as u64) << 44 ^ known.history.millis.rotate_left(24);
        let annealing = match is_heuristic {
            true => Some(Annealing::alone(Anneal { seed, work: usize::MAX })),
            false => has_bounds.then(|| Annealing::beside(&plan, seed, Duration::from_millis(known.history.millis))),
        };
        // An engine without bounds counts for nothing, and the count of a shard is needed for the whole.
        let may_pass_ties = has_bounds && (shard == Shard::WHOLE || goal < Goal::default());
        SearchJob::new(plan.into(), known, Objective { may_pass_ties, ..self.objective }, annealing)
    }

    /// What is known before this run.
    pub fn so_far(&self) -> Findings<'g> {
        Findings { garden: self.garden, partial: self.known(), effort: Effort::default() }
    }

    fn known(&self) -> Partial {
        let Objective { goal, target, .. } = self.objective;
        let anew = if self.counts { goal.max(Goal::default()) } else { goal };
        let Some(record) = &self.resumed else {
            return Partial::start(self.garden, self.shard, Best { goal: anew, ..Best::default() });
        };
        let probe = record.probes.iter().find(|probe| target.is_none_or(|target| probe.aim < target)).cloned();
        Partial { probe, ..Partial::resuming(self.garden, record, goal, anew) }
    }
}
