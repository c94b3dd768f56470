//! Solving a case of either problem.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use gridwave_core::{Placement, Problem, Settings};
use gridwave_search::{Findings, Goal, Saved, Search};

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
#[non_exhaustive]
pub struct Solver {
    /// The engine, and when to stop.
    pub settings: Settings,
    /// What to find out of a garden: by default, its first best placement.
    pub goal: Goal,
    /// The threads for a garden, as for [`Search::threads`].
    pub threads: Option<NonZeroUsize>,
}

/// What solving a case came to, finished or not.
#[derive(Clone, Debug)]
pub enum Outcome<'p> {
    /// The day on which the swans meet, unless it was stopped first, and the time that it took.
    Lake(Option<u32>, Duration),
    /// What the search found.
    Garden(Findings<'p>),
}

impl Solver {
    /// A solver with these `settings`.
    pub fn new(settings: Settings) -> Self {
        Self { settings, goal: Goal::FirstPlacement, threads: None }
    }

    /// Solves `problem`, or as much of it as the settings' `stop` allows.
    pub fn solve(self, problem: &Problem) -> Outcome<'_> {
        self.solve_watched(problem, |_| ())
    }

    /// Like [`solve`](Self::solve). A long search calls `watch` on this thread about 20 times a second.
    pub fn solve_watched<'p>(self, problem: &'p Problem, watch: impl FnMut(&Findings<'p>)) -> Outcome<'p> {
        self.carry_on(problem, None, watch)
    }

    /// The same, from where a `saved` search of that garden had come.
    pub(crate) fn carry_on<'p>(
        self,
        problem: &'p Problem,
        saved: Option<Saved>,
        watch: impl FnMut(&Findings<'p>),
    ) -> Outcome<'p> {
        match problem {
            Problem::Lake(lake) => {
                let started = Instant::now();
                Outcome::Lake(lake.meeting_day(&self.settings).ok(), started.elapsed())
            }
            Problem::Garden(garden) => {
                let search = Search::with_goal(garden, self.goal).settings(self.settings);
                let search = saved.and_then(|saved| search.clone().resume(saved).ok()).unwrap_or(search);
                Outcome::Garden(self.threads.into_iter().fold(search, Search::threads).run_watched(watch))
            }
        }
    }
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
