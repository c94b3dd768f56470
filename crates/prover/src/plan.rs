//! A garden prepared for one engine: what a search's threads share.

use std::time::Duration;

use gridwave_core::internal::QueueEngine;
use gridwave_core::{Bloom, Engine, Garden, Settings, Stop};

use crate::best::{Best, Coloured};
use crate::bits::{Tables, Tuning};
use crate::climbers::Climbers;
use crate::plain::Plain;
use crate::sizes::Sizes;
use crate::split::Split;
use crate::task::Task;
use crate::worker::Worker;

/// A garden, with its engine's tables.
pub struct Plan<'g> {
    /// The garden.
    pub garden: &'g Garden,
    /// Those of its search.
    pub sizes: Sizes,
    /// Its local search.
    pub climbers: Climbers<'g>,
    method: Method,
}

enum Method {
    Bits(Box<Tables>),
    Queue,
    Naive,
}

impl<'g> Plan<'g> {
    /// If `settings` stops it first, it goes without the tables that it has not made.
    pub fn new(garden: &'g Garden, settings: &Settings) -> Self {
        let sizes = Sizes::of(garden);
        let is_handful = sizes.all_colourings() <= 8 / sizes.placements_per_colouring();
        let method = match settings.engine {
            // For a handful of placements in a large garden, even mapping the land costs more than trying them.
            Engine::Bits if is_handful && garden.rows() * garden.cols() > 10_000 => Method::Queue,
            Engine::Bits => Method::Bits(Box::new(Tables::new(garden, settings, Tuning::of(&sizes)))),
            Engine::Queue => Method::Queue,
            Engine::Naive => Method::Naive,
            other => unimplemented!("the garden has no {} engine", other.name()),
        };
        Self { garden, sizes, climbers: Climbers::new(garden, settings), method }
    }

    /// An engine for one thread.
    pub fn worker(&self) -> Box<dyn Worker + '_> {
        let garden = self.garden;
        match &self.method {
            Method::Bits(tables) => tables.worker(),
            Method::Queue => {
                let mut queue = QueueEngine::new(garden);
                Box::new(Plain::new(garden, move |sites: &Coloured| queue.flowers(&sites.green, &sites.red)))
            }
            Method::Naive => {
                Box::new(Plain::new(garden, |sites: &Coloured| Bloom::new(garden, &sites.placement(garden)).flowers()))
            }
        }
    }

    /// Whether the engine is to search a tree with bounds. If not, it takes a task's placements in order.
    pub fn wants_tree(&self) -> bool {
        matches!(&self.method, Method::Bits(tables) if tables.wants_claims())
    }

    /// Makes the tables that the exact search needs, and says whether they give it bounds.
    pub fn prepare(&self) -> bool {
        matches!(&self.method, Method::Bits(tables) if tables.has_bounds())
    }

    /// Cuts `task` where the engine would branch, into about so many `parts`. The split depends on
    /// nothing but the garden, as long as this plan has searched nothing. Nothing, if the work is stopped.
    pub fn split(&self, task: &Task, parts: usize, stop: &Stop) -> Option<Split> {
        match &self.method {
            Method::Bits(tables) if parts > 1 => tables.split(task, parts, stop),
            _ => Split::of(&self.sizes, task, parts, stop, |_, _| None),
        }
    }

    /// The [`split`](Self::split) of each of `tasks`, which share about so many `parts` by their sizes.
    pub fn splits(&self, tasks: &[Task], parts: usize, stop: &Stop) -> impl Iterator<Item = Option<Split>> {
        let all = Task::count(&self.sizes, tasks);
        let own_parts = move |task| (parts as f64 * Task::count(&self.sizes, [task]).share_of(&all)) as usize;
        tasks.iter().map(move |task| self.split(task, own_parts(task), stop))
    }

    fn cells(&self) -> u128 {
        (self.garden.rows() * self.garden.cols()) as u128
    }

    /// How long a piece of work should take: short, but well above the cost of starting one.
    pub fn slice(&self) -> Duration {
        Duration::from_nanos(self.cells() as u64 * 200).clamp(Duration::from_millis(3), Duration::from_millis(100))
    }

    /// Offers the garden's first placement to `best`.
    pub fn try_first(&self, best: &mut Best) {
        let Coloured { green, red } = Coloured::first(&self.sizes);
        best.offer(QueueEngine::new(self.garden).flowers(&green, &red), 0, &green, &red);
    }

    /// The most parts that so many `placements` are worth cutting into. With more, starting a part would cost a fair
    /// share of searching it.
    pub fn most_parts(&self, placements: f64) -> usize {
        let at_once = if matches!(self.method, Method::Bits(_)) { self.sizes.colourings.min(512) } else { 1 };
        let simulations = placements / (at_once * self.sizes.placements_per_colouring()) as f64;
        // A tree rules out nearly all of its subsets.
        let least_work = if self.wants_tree() { 5e9 } else { 2e7 };
        (simulations * (self.cells() + 2500) as f64 / least_work) as usize
    }
}
