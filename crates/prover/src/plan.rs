//! A garden prepared for one engine: all that a search's threads share, for as long as the search lasts.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use gridwave_annealer::Annealer;
use gridwave_base::locked;
use gridwave_core::internal::QueueEngine;
use gridwave_core::{Bloom, Engine, Garden, Settings, Stop};

use crate::annealers::{Anneal, Annealers};
use crate::best::{Best, Coloured};
use crate::bits::{Tables, Tuning, level_of};
use crate::ceiling::Ceiling;
use crate::pace::Pace;
use crate::parallel;
use crate::plain::Plain;
use crate::prover::{Prover, Work};
use crate::sizes::Sizes;
use crate::split::Split;
use crate::task::Task;

/// A garden, with its engine's tables and the buffers of the threads that have worked on it.
pub struct Plan {
    /// The garden.
    pub garden: Garden,
    /// Those of its search.
    pub sizes: Sizes,
    /// The engine, and its instructions. What stops a piece of work is given with that.
    pub settings: Settings,
    /// The bytes that its tables and threads may take together.
    pub memory: usize,
    annealers: Annealers,
    provers: OnceLock<Provers>,
    ceiling: OnceLock<Ceiling>,
    /// What the first placement grows.
    first: OnceLock<u32>,
}

enum Method {
    Bits(Box<Tables>),
    Queue(Garden),
    Naive(Garden),
}

type Idle<'m> = Mutex<Vec<Box<dyn Prover + 'm>>>;

self_cell::self_cell!(
    /// An engine's tables, and the provers that no thread is using. There are only as many as have ever worked at once.
    struct Provers {
        owner: Method,
        #[not_covariant]
        dependent: Idle,
    }
);

impl Plan {
    /// With this much `memory`, all but very large gardens get the tables that they would get with more.
    pub const AMPLE_MEMORY: usize = 2 * Tuning::USUAL_TABLE_BYTES;

    /// One that has made nothing yet, and may take so many bytes of `memory`.
    pub fn new(garden: &Garden, settings: &Settings, memory: usize) -> Self {
        let (garden, sizes, settings) = (garden.clone(), Sizes::of(garden), settings.clone());
        let (annealers, provers, ceiling, first) = Default::default();
        Self { garden, sizes, settings, memory, annealers, provers, ceiling, first }
    }

    fn cells(&self) -> usize {
        self.garden.rows() * self.garden.cols()
    }

    fn tuning(&self) -> Tuning {
        Tuning::of(&self.sizes, self.cells(), self.memory)
    }

    /// Whether it makes the same tables as an `other` plan of its garden.
    pub fn has_tables_of(&self, other: &Self) -> bool {
        self.settings.engine == other.settings.engine && self.tuning().table_bytes == other.tuning().table_bytes
    }

    /// Very roughly, the time that its tables take on one thread.
    pub fn set_up_time(&self) -> Duration {
        Duration::from_nanos(Tables::likely_work(&self.sizes, self.cells(), &self.tuning()) as u64)
    }

    fn tables(&self) -> Option<&Tables> {
        if let Method::Bits(tables) = self.provers.get()?.borrow_owner() { Some(tables) } else { None }
    }

    /// Makes the tables that the exact search needs, on so many `threads` of the caller's rayon pool. Says whether they
    /// give it bounds, unless it is stopped first.
    pub fn prepare(&self, threads: usize, stop: &Stop) -> Option<bool> {
        // Not `get_or_init`: a thread that waits for a parallel iterator takes other work, which could come here again.
        if self.provers.get().is_none() {
            let _ = self.provers.set(Provers::new(self.method(threads, stop)?, |_| Idle::default()));
        }
        Some(self.tables().is_some_and(Tables::has_bounds))
    }

    fn method(&self, threads: usize, stop: &Stop) -> Option<Method> {
        let Self { garden, sizes, settings, .. } = self;
        let is_handful = sizes.all_colourings() <= 8 / sizes.placements_per_colouring();
        let is_one_move = sizes.fixed_count() + 1 == sizes.fluids;
        Some(match settings.engine {
            // For a handful of placements in a large garden, even mapping the land costs more than trying them. One move
            // has no use for tables or lanes.
            Engine::Bits if (is_handful || is_one_move) && self.cells() > 10_000 => Method::Queue(garden.clone()),
            Engine::Bits => {
                let (settings, tuning) = (settings.clone().with_stop(stop.clone()), self.tuning());
                Method::Bits(Tables::new(garden, &settings, tuning, || self.ceilings(), threads)?.into())
            }
            Engine::Queue => Method::Queue(garden.clone()),
            Engine::Naive => Method::Naive(garden.clone()),
            other => unimplemented!("the garden has no {} engine", other.name()),
        })
    }

    /// Sets what stops the making of the tables that a search adds as it goes.
    pub fn stop_at(&self, stop: &Stop) {
        self.tables().into_iter().for_each(|tables| tables.stop_at(stop));
    }

    /// Searches `tasks` until `pace` is over, and leaves what is left of them, with the next last. It always makes headway.
    /// The plan must be [prepared](Self::prepare).
    pub fn prove(&self, tasks: &mut Vec<Task>, best: &mut Best, pace: &mut Pace) -> Work {
        self.provers.get().expect("the plan is prepared").with_dependent(|method, idle| {
            let known = locked(idle).pop();
            let mut prover = known.unwrap_or_else(|| method.prover());
            let work = prover.search_all(tasks, best, pace);
            locked(idle).push(prover);
            work
        })
    }

    /// The same with `queue`, whatever the plan's engine. It counts the placements that it has `grown`.
    pub fn prove_by_queue(&self, tasks: &mut Vec<Task>, best: &mut Best, pace: &mut Pace, grown: &mut u64) -> Work {
        let mut queue = QueueEngine::new(&self.garden);
        let flowers = |sites: &Coloured| {
            *grown += 1;
            queue.flowers(&sites.green, &sites.red)
        };
        Plain::new(&self.garden, flowers).search_all(tasks, best, pace)
    }

    /// Tries to improve on `best` by local search, until `pace` is over. The work that it does is taken from `anneal`.
    pub fn anneal(&self, anneal: &mut Anneal, best: &mut Best, pace: &mut Pace, stop: &Stop) -> Work {
        self.annealers.run(&self.garden, level_of(&self.settings), anneal, best, pace, stop)
    }

    /// Frees the buffers of the threads, and gives the bytes of what stays: the garden and its tables.
    pub fn rest(&self) -> usize {
        self.annealers.idle().clear();
        self.provers.get().into_iter().for_each(|provers| provers.with_dependent(|_, idle| locked(idle).clear()));
        // The annealers' maps have each site again.
        self.cells() + 2 * size_of_val(self.garden.sites()) + self.table_bytes()
    }

    /// No placement grows more flowers than this.
    pub fn ceiling(&self) -> u32 {
        self.ceilings().least
    }

    fn ceilings(&self) -> Ceiling {
        *self.ceiling.get_or_init(|| Ceiling::of(&self.garden))
    }

    /// Offers the garden's first placement to `best`, if that `is_needed` or has been grown before.
    pub fn offer_first(&self, best: &mut Best, is_needed: bool) {
        if is_needed || self.first.get().is_some() {
            let Coloured { green, red } = Coloured::first(&self.sizes);
            let flowers = self.first.get_or_init(|| QueueEngine::new(&self.garden).flowers(&green, &red));
            best.offer(*flowers, 0, &green, &red);
        }
    }

    /// Cuts each of `tasks` where the engine would branch. They share about so many `parts` by their sizes. Until this plan
    /// has searched, the splits depend only on the garden and on the bytes for its tables. Nothing, if the work is stopped.
    pub fn splits(&self, tasks: &[Task], parts: usize, threads: usize, stop: &Stop) -> Option<Vec<Split>> {
        let all = Task::count(&self.sizes, tasks);
        let split = |(): &mut (), task: &Task| {
            let parts = (parts as f64 * Task::count(&self.sizes, [task]).share_of(&all)) as usize;
            match self.tables() {
                Some(tables) => tables.split(task, parts, stop),
                None => Split::in_order(&self.sizes, task, (parts, 1), stop),
            }
        };
        parallel::map(threads.min(self.most_threads()), tasks.iter(), || (), split)
    }

    /// The parts of those [`splits`](Self::splits), in order.
    pub fn parts(&self, tasks: &[Task], parts: usize, threads: usize, stop: &Stop) -> Option<Vec<Task>> {
        self.splits(tasks, parts, threads, stop)?.into_iter().collect::<Split>().parts(&self.sizes, tasks)
    }

    /// The most parts that `tasks` are worth cutting into. With more, starting a part would cost a fair share of searching it.
    pub fn most_parts(&self, tasks: &[Task]) -> usize {
        let at_once = self.tables().map_or(1, |_| self.sizes.colourings.min(512));
        // A tree rules out nearly all of its subsets.
        let least_work = if self.tables().is_some_and(Tables::has_tree) { 1e10 } else { 2e7 };
        let parts =
            |colourings: f64| (colourings / at_once as f64 * (self.cells() + 2500) as f64 / least_work) as usize;
        // For a tiny garden, counting would be much of the work.
        if parts(self.sizes.all_colourings() as f64) == 0 {
            return 0;
        }
        parts(Task::count(&self.sizes, tasks).to_f64() / self.sizes.placements_per_colouring() as f64)
    }

    /// How long a piece of work should take: short, but well above the cost of starting one.
    pub fn slice(&self) -> Duration {
        Duration::from_nanos(self.cells() as u64 * 200).clamp(Duration::from_millis(3), Duration::from_millis(100))
    }

    /// The bytes that its tables take now.
    fn table_bytes(&self) -> usize {
        self.tables().map_or(0, Tables::bytes)
    }

    /// The most that its tables will take, with one thread.
    pub fn least_bytes(&self) -> usize {
        self.tuning().table_bytes + self.thread_bytes()
    }

    /// About the most that each thread takes.
    pub fn thread_bytes(&self) -> usize {
        /// For an engine's buffers, and those of the local search.
        const CELL_BYTES: usize = 100;
        CELL_BYTES * self.cells() + Annealer::frame_bytes(&self.garden) + self.tables().map_or(0, Tables::thread_bytes)
    }

    /// The threads that fit in its memory, or else one.
    pub fn most_threads(&self) -> usize {
        (self.memory.saturating_sub(self.table_bytes()) / self.thread_bytes()).max(1)
    }
}

/// Very roughly, the time that `engine` takes to search `garden` on one thread. It only decides what is done first.
pub fn likely_time(garden: &Garden, engine: Engine) -> Duration {
    let (sizes, cells) = (Sizes::of(garden), (garden.rows() * garden.cols()) as f64);
    let colourings = sizes.all_colourings() as f64;
    let nanos = match engine {
        // The tables look at each cell for each two sites. With them, a search grows about as the root of the colourings,
        // and a node costs as much as some thousand cells.
        Engine::Bits => (sizes.sites as f64).powi(2) * cells / 2.0 + (30.0 + colourings.sqrt()) * (cells + 2500.0),
        _ => 5.0 * colourings * sizes.placements_per_colouring() as f64 * cells,
    };
    Duration::from_nanos(nanos as u64)
}

impl Method {
    fn prover(&self) -> Box<dyn Prover + '_> {
        match self {
            Self::Bits(tables) => tables.prover(),
            Self::Queue(garden) => {
                let mut queue = QueueEngine::new(garden);
                Box::new(Plain::new(garden, move |sites: &Coloured| queue.flowers(&sites.green, &sites.red)))
            }
            Self::Naive(garden) => {
                Box::new(Plain::new(garden, |sites: &Coloured| Bloom::new(garden, &sites.placement(garden)).flowers()))
            }
        }
    }
}
