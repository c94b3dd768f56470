//! Solving a case of either problem.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridwave_core::{Garden, Placement, Problem, Settings};
use gridwave_search::{Findings, Goal, Keeper, Place, Saved, Search, Store};

/// How to solve one case.
///
/// ```
/// use gridwave_batch::Solver;
///
/// let problem = "2 3 1 1\n2 1 2\n1 2 1\n".parse()?;
/// assert_eq!(Solver::new(Default::default()).solve(&problem).answer(), Some(2));
/// # Ok::<(), gridwave_core::ReadError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    settings: Settings,
    goal: Goal,
    threads: Option<NonZeroUsize>,
    store: Option<Arc<Store>>,
    name: Cow<'static, str>,
    checkpoint: Option<Arc<Saved>>,
}

/// What solving a case came to, finished or not.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "callers match on the findings, and there is one outcome at a time")]
pub enum Outcome<'p> {
    /// The day on which the swans meet, unless it was stopped first, and the time that it took.
    Lake(Option<u32>, Duration),
    /// What the search found.
    Garden(Findings<'p>),
}

impl Solver {
    /// A solver with these `settings`.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            goal: Goal::FirstPlacement,
            threads: None,
            store: None,
            name: Cow::Borrowed("a garden"),
            checkpoint: None,
        }
    }

    /// Sets what to find out of a garden. By default, that is its first best placement.
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Sets the threads for a garden, as [`Search::threads`] does.
    pub fn threads(self, threads: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Saves a long search in a store, and resumes it from there.
    pub fn store(self, store: impl Into<Option<Arc<Store>>>) -> Self {
        Self { store: store.into(), ..self }
    }

    /// Sets what the store calls the garden, and the `checkpoint` of that name if one stood for it.
    #[doc(hidden)]
    pub fn case(self, name: &str, checkpoint: Option<Arc<Saved>>) -> Self {
        Self { name: name.to_owned().into(), checkpoint, ..self }
    }

    /// Solves `problem`, or as much of it as the settings' `stop` allows.
    pub fn solve(self, problem: &Problem) -> Outcome<'_> {
        self.solve_watched(problem, |_| ())
    }

    /// Like [`solve`](Self::solve). A long search calls `watch` on this thread about 20 times a second.
    pub fn solve_watched<'p>(self, problem: &'p Problem, mut watch: impl FnMut(&Findings<'p>)) -> Outcome<'p> {
        match problem {
            Problem::Lake(lake) => {
                let started = Instant::now();
                Outcome::Lake(lake.meeting_day(&self.settings).ok(), started.elapsed())
            }
            Problem::Garden(garden) => {
                let mut keeper = keeper_of(self.store.as_deref(), &self.name, self.checkpoint.clone());
                let mut findings = self.search(garden, keeper.recall(garden, self.goal)).run_watched(|so_far| {
                    keeper.save_now_and_then(so_far);
                    watch(so_far);
                });
                // Only a named file can fail it.
                let _ = keeper.finish(&mut findings);
                Outcome::Garden(findings)
            }
        }
    }

    /// The search of `garden`, from all that is `saved` of it.
    pub(crate) fn search<'g>(&self, garden: &'g Garden, saved: Option<Saved>) -> Search<'g> {
        let search = Search::with_goal(garden, self.goal)
            .settings(self.settings.clone())
            .threads(self.threads)
            .counting_while_cheap();
        saved.and_then(|saved| search.clone().resume(saved).ok()).unwrap_or(search)
    }
}

/// What keeps the search of the case called `name`, which may be a `checkpoint`.
pub(crate) fn keeper_of<'s>(store: Option<&'s Store>, name: &str, checkpoint: Option<Arc<Saved>>) -> Keeper<'s> {
    let mut keeper = Keeper::new(store, name);
    if let Some(saved) = checkpoint {
        keeper.add_record(Place::File(name.into()), Arc::unwrap_or_clone(saved).for_shard(None, Goal::Flowers));
    }
    keeper
}

impl Outcome<'_> {
    /// The day, or the flowers, if that is proved.
    pub fn answer(&self) -> Option<u32> {
        match self {
            Self::Lake(day, _) => *day,
            Self::Garden(findings) => findings.is_complete().then(|| findings.flowers()),
        }
    }

    /// A garden's best placement, if that is proved.
    pub fn placement(&self) -> Option<Placement> {
        match self {
            Self::Garden(findings) if findings.is_complete() => Some(findings.placement()),
            _ => None,
        }
    }

    /// The time that solving took.
    pub fn time(&self) -> Duration {
        match self {
            Self::Lake(_, time) => *time,
            Self::Garden(findings) => findings.effort().elapsed,
        }
    }
}
