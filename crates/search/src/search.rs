//! Setting up a search and running it.

use std::cell::LazyCell;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridwave_core::{Engine, Garden, Settings};
use gridwave_prover::{Best, Goal, Plan, Sizes, ceiling};

use crate::climbing::Climbing;
use crate::effort::Effort;
use crate::findings::Findings;
use crate::ledger::{Ledger, Wish};
use crate::partial::Partial;
use crate::record::Record;
use crate::saved::{Saved, Unusable};
use crate::shard::Shard;
use crate::team::{self, Assignment};

/// A search of one garden. Nothing that can be set here changes a complete result.
///
/// Memory does not grow with the placements: tables take at most 256 MB, and each thread at most
/// 100 MB and 200 bytes a cell.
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
    pub(crate) garden: &'g Garden,
    pub(crate) settings: Settings,
    pub(crate) wish: Wish,
    counts: bool,
    /// What earlier runs had found.
    resumed: Option<Arc<Record>>,
    threads: Option<NonZeroUsize>,
    pub(crate) shard: Shard,
    seed: u64,
    heuristic: bool,
    is_timed: bool,
}

impl<'g> Search<'g> {
    /// An exact search of all of `garden`.
    pub fn new(garden: &'g Garden) -> Self {
        Self::with_goal(garden, Goal::default())
    }

    /// The same, to find out less or more. A lesser goal ends sooner where many placements are equally good.
    pub fn with_goal(garden: &'g Garden, goal: Goal) -> Self {
        let settings = Settings::default();
        Self {
            garden,
            settings,
            wish: Wish { goal, ..Wish::default() },
            counts: false,
            resumed: None,
            threads: None,
            shard: Shard::WHOLE,
            seed: 0,
            heuristic: false,
            is_timed: false,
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

    /// Seeds the local search.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs only the local search. It goes on until it is stopped, or has as many flowers as the land allows.
    pub fn heuristic(self) -> Self {
        Self { heuristic: true, ..self }
    }

    /// Where counting the optima is most of the work, the maximum is proved first. This limits the time for the count
    /// after that. By default there is no limit.
    pub fn count_for(self, time: impl Into<Option<Duration>>) -> Self {
        Self { wish: Wish { count_for: time.into(), ..self.wish }, ..self }
    }

    /// Ends as soon as a placement grows so many `flowers`, or the upper bound shows that none does.
    pub fn target(self, flowers: impl Into<Option<u32>>) -> Self {
        Self { wish: Wish { target: flowers.into(), ..self.wish }, ..self }
    }

    /// Ends as soon as the answer is known not to be `expected`.
    #[doc(hidden)]
    pub fn expecting(self, expected: Option<u64>) -> Self {
        Self { wish: Wish { expected, ..self.wish }, ..self }
    }

    /// For the benchmark: lists the pieces of work in the findings' [`Effort`].
    #[doc(hidden)]
    pub fn timed(self) -> Self {
        Self { is_timed: true, ..self }
    }

    /// Searches only `shard`. After [`resume`](Self::resume), the shard that was resumed goes on, and any other starts
    /// from the best placement that it had found. To divide what a search has left, see [`Saved::for_shard`].
    pub fn shard(self, shard: Shard) -> Self {
        let unbegun = || Partial::start(self.garden, shard, Best { goal: self.wish.goal, ..Best::default() });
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
        Self { counts: self.settings.engine != Engine::Bits || !Sizes::of(self.garden).is_small(), ..self }
    }

    /// Searches until all is decided, or the settings' `stop` says so.
    pub fn run(self) -> Findings<'g> {
        self.run_watched(|_| ())
    }

    /// Like [`run`](Self::run), and calls `watch` on this thread about 20 times a second.
    pub fn run_watched(mut self, mut watch: impl FnMut(&Findings<'g>)) -> Findings<'g> {
        if self.heuristic {
            self.settings.engine = Engine::Bits;
        }
        let started = Instant::now();
        let findings = |ledger: &Ledger| {
            // Not the time now: a thread that waits for its helpers may do other work first.
            let elapsed = ledger.effort.finished.unwrap_or(started) - started;
            self.findings(ledger.partial(), ledger.effort.after(elapsed))
        };
        let shape = LazyCell::new(|| ceiling(self.garden));
        let watch = |mut so_far: Findings<'g>| {
            // Worked out once here, and not at each look.
            so_far.partial.ceiling.get_or_insert_with(|| *shape);
            watch(&so_far);
        };
        findings(&self.work(!self.heuristic, findings, watch))
    }

    /// Does what comes before the exact search, and then that too if it `searches`.
    pub(crate) fn work<T>(&self, searches: bool, look: impl Fn(&Ledger) -> T, watch: impl FnMut(T)) -> Ledger {
        let (began, mut known) = (Instant::now(), Partial { engine: Some(self.settings.engine), ..self.known() });
        if known.left.is_empty() && known.uncounted.is_none() && !known.scope.is_uncut() {
            // Not even the tables are needed.
            return Ledger::new(Sizes::of(self.garden), known);
        }
        let plan = Plan::new(self.garden, &self.settings);
        if known.scope.is_uncut() {
            self.cut(&plan, &mut known);
        }
        // A shard that was stopped before it knew its tasks has none to do.
        let (searches, has_bounds) = (searches && !known.scope.is_uncut(), self.settings.engine == Engine::Bits);
        // There must be a placement to show. A search that starts with the first needs nothing for that.
        let is_plain = self.shard == Shard::WHOLE && self.resumed.is_none() && self.wish.target.is_none();
        let starts_at_first = searches && is_plain && !plan.wants_tree();
        let climbing = self.climbing(&known);
        if known.best.flowers == 0
            && (!starts_at_first || climbing.as_ref().is_some_and(|climbing| climbing.warm_up > 0))
        {
            plan.try_first(&mut known.best);
        }
        if self.heuristic || has_bounds && !plan.sizes.is_small() {
            known.ceiling.get_or_insert_with(|| ceiling(self.garden));
        }
        let spreads = !self.heuristic && !known.scope.is_uncut();
        let mut ledger = Ledger::new(plan.sizes, known);
        (ledger.began, ledger.is_timed, ledger.climbing) = (began, self.is_timed, climbing);
        // An engine without bounds counts for nothing, and the count of a shard is needed for the whole.
        let may_pass_ties = has_bounds && (self.shard == Shard::WHOLE || self.wish.goal < Goal::default());
        ledger.wish = Wish { may_pass_ties, ..self.wish };
        let assignment = Assignment { spreads: spreads && !ledger.is_hopeless(), searches, threads: self.threads };
        team::run(&plan, ledger, assignment, &self.settings.stop, look, watch)
    }

    /// Each shard, and each run that resumes another, makes choices of its own.
    fn climbing(&self, known: &Partial) -> Option<Climbing> {
        let seed = self.seed ^ (self.shard.index as u64) << 44 ^ u64::from(known.best.flowers) << 24;
        match self.settings.engine {
            _ if self.heuristic => Some(Climbing::alone(seed)),
            Engine::Bits => Some(Climbing::beside(self.garden, seed)),
            _ => None,
        }
    }

    /// Finds the tasks of its shard. Whatever engine searches them, `bits` cuts them, so that all shards agree.
    fn cut(&self, plan: &Plan<'g>, known: &mut Partial) {
        let for_bits = || Plan::new(self.garden, &self.settings.clone().with_engine(Engine::Bits));
        let other = (self.settings.engine != Engine::Bits).then(for_bits);
        let tasks = known.scope.undivided(self.garden);
        if let Some(split) = self.shard.split(other.as_ref().unwrap_or(plan), &tasks, &self.settings.stop) {
            known.cut_by(self.garden, split).expect("a plan's split is of its garden");
        }
    }

    /// What is known before this run.
    pub fn so_far(&self) -> Findings<'g> {
        self.findings(self.known(), Effort::default())
    }

    fn known(&self) -> Partial {
        let Wish { goal, target, .. } = self.wish;
        let anew = if self.counts { goal.max(Goal::default()) } else { goal };
        let Some(record) = &self.resumed else {
            return Partial::start(self.garden, self.shard, Best { goal: anew, ..Best::default() });
        };
        let survey = record.surveys.iter().find(|survey| target.is_none_or(|target| survey.aim < target)).cloned();
        Partial { survey, ..Partial::resuming(self.garden, record, goal, anew) }
    }

    fn findings(&self, partial: Partial, effort: Effort) -> Findings<'g> {
        Findings { garden: self.garden, partial, effort }
    }
}
