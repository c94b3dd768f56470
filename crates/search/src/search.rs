//! Setting up a search and running it.

use std::cell::LazyCell;
use std::num::NonZeroUsize;
use std::time::Instant;

use gridwave_core::{Engine, Garden, Settings};

use crate::best::{Best, Goal};
use crate::ceiling;
use crate::effort::Effort;
use crate::findings::Findings;
use crate::ledger::Ledger;
use crate::order::Order;
use crate::partial::Partial;
use crate::plan::Plan;
use crate::saved::{Saved, Unusable};
use crate::shard::Shard;
use crate::task::Task;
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
    settings: Settings,
    goal: Goal,
    /// What an earlier run had found.
    resumed: Option<Partial>,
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
            goal,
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
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Seeds the local search.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs only the local search, on the `bits` engine. It proves nothing, and goes on until it is stopped.
    pub fn heuristic(self) -> Self {
        Self { heuristic: true, ..self }
    }

    /// Lists the pieces of work in the findings' [`Effort`], to see how well they would share out.
    pub fn timed(self) -> Self {
        Self { is_timed: true, ..self }
    }

    /// Searches only `shard`. After [`resume`](Self::resume), the shard that was resumed goes on, and
    /// any other starts from the best placement that it had found.
    pub fn shard(self, shard: Shard) -> Self {
        let resumed = self.resumed.map(|known| match shard == self.shard {
            true => known,
            false => Partial { left: tasks_of(self.garden, shard), best: known.best.uncounted(), ..known },
        });
        Self { shard, resumed, ..self }
    }

    /// Goes on from `saved`, if it is of the same garden and shard, and has kept what the goal needs.
    pub fn resume(self, mut saved: Saved) -> Result<Self, Unusable> {
        saved.check_is_of(self.garden, self.shard)?;
        saved.raise_goal(self.goal)?;
        Ok(Self { resumed: Some(saved.partial), ..self })
    }

    /// Whether `saved` is of the same garden and shard.
    pub fn matches(&self, saved: &Saved) -> bool {
        saved.check_is_of(self.garden, self.shard).is_ok()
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
        let shape = LazyCell::new(|| ceiling::of_shape(self.garden));
        let watch = |mut so_far: Findings<'g>| {
            // Worked out once here, and not at each look.
            so_far.partial.ceiling.get_or_insert_with(|| *shape);
            watch(&so_far);
        };
        findings(&self.work(!self.heuristic, findings, watch))
    }

    /// Does what comes before the exact search, and then that too if it `searches`.
    pub(crate) fn work<T>(&self, searches: bool, look: impl Fn(&Ledger) -> T, watch: impl FnMut(T)) -> Ledger {
        let (plan, known) = (Plan::new(self.garden, &self.settings), self.known());
        let is_whole = self.shard == Shard::WHOLE;
        // There must be a placement to show. A search that starts with the first needs no move for that.
        let starts_at_first = searches && is_whole && self.resumed.is_none() && plan.is_in_order();
        let moves = match known.left.is_empty() {
            _ if self.heuristic => u64::MAX,
            true => 1,
            false => plan.warm_up_moves().max(u64::from(!starts_at_first)),
        };
        let (seed, threads, spreads) = (self.seed, self.threads, !self.heuristic);
        // Every shard would make the same surveys.
        let assignment =
            Assignment { moves, seed, spreads, surveys: is_whole && !plan.order.is_small(), searches, threads };
        let mut ledger = Ledger::new(known);
        ledger.is_timed = self.is_timed;
        team::run(&plan, ledger, assignment, &self.settings.stop, look, watch)
    }

    /// What is known before this run.
    pub fn so_far(&self) -> Findings<'g> {
        self.findings(self.known(), Effort::default())
    }

    fn known(&self) -> Partial {
        let best = Best { goal: self.goal, ..Best::default() };
        self.resumed.clone().unwrap_or_else(|| Partial { left: tasks_of(self.garden, self.shard), best, ceiling: None })
    }

    fn findings(&self, partial: Partial, effort: Effort) -> Findings<'g> {
        Findings { garden: self.garden, shard: self.shard, partial, effort }
    }
}

fn tasks_of(garden: &Garden, shard: Shard) -> Vec<Task> {
    shard.blocks(&Order::of(garden)).rev().map(Task::of_steps).collect()
}
