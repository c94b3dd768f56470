//! Setting up a search and running it.

use std::num::NonZeroUsize;
use std::time::Instant;

use gridwave_core::{Engine, Garden, Settings};

use crate::findings::Effort;
use crate::order::Order;
use crate::partial::{Partial, Steps};
use crate::plan::Plan;
use crate::team::{self, Assignment};
use crate::{Findings, Saved, Shard, Unusable};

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
/// let garden = Garden::new(20, 20, 5, 5, vec![Soil::Site; 400])?;
///
/// let stop = Stop::default();
/// let search = Search::new(&garden).settings(Settings::default().with_stop(stop.clone()));
/// let findings = search.run_watched(|so_far| {
///     if so_far.flowers() >= 50 {
///         stop.cancel();
///     }
/// });
/// assert!(findings.flowers() >= 50 && !findings.is_complete());
/// # Ok::<(), gridwave_core::Invalid>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<'g> {
    pub(crate) garden: &'g Garden,
    pub(crate) settings: Settings,
    known: Partial,
    threads: Option<NonZeroUsize>,
    shard: Shard,
    seed: u64,
    heuristic: bool,
}

impl<'g> Search<'g> {
    /// An exact search of all of `garden`.
    pub fn new(garden: &'g Garden) -> Self {
        let (settings, known) = Default::default();
        Self { garden, settings, known, threads: None, shard: Shard::WHOLE, seed: 0, heuristic: false }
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

    /// Searches only `shard`, from its start.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, known: Partial::default(), ..self }
    }

    /// Goes on from `saved`, if it is of the same garden and shard.
    pub fn resume(self, saved: Saved) -> Result<Self, Unusable> {
        saved.check_is_of(self.garden, self.shard)?;
        Ok(Self { known: saved.partial, ..self })
    }

    /// Searches until all is decided, or the settings' `stop` says so.
    pub fn run(self) -> Findings<'g> {
        self.run_watched(|_| ())
    }

    /// Like [`run`](Self::run), and calls `watch` on this thread about 20 times a second.
    pub fn run_watched(mut self, watch: impl FnMut(&Findings<'g>)) -> Findings<'g> {
        if self.heuristic {
            self.settings.engine = Engine::Bits;
        }
        let steps = if self.heuristic { Steps::new() } else { self.steps_left() };
        self.work_through(steps, watch)
    }

    /// Makes only the moves of local search that an exact search starts with.
    pub(crate) fn warm_up(self) -> Findings<'g> {
        self.work_through(Steps::new(), |_| ())
    }

    fn work_through(mut self, steps: Steps, mut watch: impl FnMut(&Findings<'g>)) -> Findings<'g> {
        let started = Instant::now();
        let plan = Plan::new(self.garden, &self.settings);
        let preparing = started.elapsed();
        // Even with no steps to do, there must be a placement to show.
        let moves = if self.heuristic { u64::MAX } else { plan.warm_up_moves().max(steps.is_empty().into()) };
        let known = std::mem::take(&mut self.known);
        let assignment = Assignment { known, moves, seed: self.seed, steps, threads: self.threads };
        let findings = |partial, effort: Effort| {
            // Not the time now: a thread that waits for its helpers may do other work first.
            let elapsed = effort.finished.map_or(preparing, |finished| finished - started);
            self.findings(partial, Effort { preparing, elapsed, ..effort })
        };
        let watch = |partial: &Partial, effort| watch(&findings(partial.clone(), effort));
        let (partial, effort) = team::run(&plan, assignment, &self.settings.stop, watch);
        findings(partial, effort)
    }

    /// What is known before this run.
    pub fn so_far(&self) -> Findings<'g> {
        self.findings(self.known.clone(), Effort::default())
    }

    pub(crate) fn steps_left(&self) -> Steps {
        let mut steps = self.shard.steps(&Order::of(self.garden));
        self.known.done.iter().for_each(|done| steps.remove(done.clone()));
        steps
    }

    pub(crate) fn findings(&self, partial: Partial, effort: Effort) -> Findings<'g> {
        Findings { garden: self.garden, shard: self.shard, partial, effort }
    }
}
