//! What a search's threads share, and what each of them can be asked to do.

use std::ops::Range;
use std::time::Duration;

use gridwave_core::{Engine, Garden, Settings};

use crate::bits::{Budget, Tables};
use crate::order::Order;
use crate::pace::Pace;
use crate::partial::Best;
use crate::plain::Plain;

/// One thread's engine, with its buffers.
pub(crate) trait Worker {
    /// Searches `steps` from their start until `pace` is over, and returns the first step not done.
    /// At least one step is always done.
    fn search(&mut self, steps: Range<u128>, best: &mut Best, pace: &mut Pace) -> u128;

    /// Makes between one and `moves` moves of the local search, and returns how many.
    /// The first move tries step 0.
    fn climb(&mut self, moves: u64, best: &mut Best, pace: &mut Pace) -> u64;

    /// The subsets simulated since this was last asked.
    fn take_simulated(&mut self) -> u64;
}

/// A garden, prepared for one engine.
pub(crate) struct Plan<'g> {
    garden: &'g Garden,
    pub(crate) order: Order,
    engine: Engine,
    tables: Option<Tables>,
}

impl<'g> Plan<'g> {
    pub(crate) fn new(garden: &'g Garden, settings: &Settings) -> Self {
        let order = Order::of(garden);
        // For a handful of placements in a large garden, even mapping the land costs more than trying them.
        let is_not_worth_it = garden.placements() <= 8 && garden.rows() * garden.cols() > 10_000;
        let engine = if settings.engine == Engine::Bits && is_not_worth_it { Engine::Queue } else { settings.engine };
        let tables = (engine == Engine::Bits).then(|| Tables::new(garden, order, settings, Budget::default()));
        Self { garden, order, engine, tables }
    }

    /// An engine for one thread. `seed` decides its local search.
    pub(crate) fn worker(&self, seed: u64) -> Box<dyn Worker + '_> {
        match &self.tables {
            Some(tables) => tables.worker(seed),
            None => Box::new(Plain::new(self.garden, self.engine)),
        }
    }

    /// How long a piece of work should take: short, but well above the cost of starting one.
    pub(crate) fn slice(&self) -> Duration {
        let cells = self.garden.rows() * self.garden.cols();
        Duration::from_nanos(cells as u64 * 100).clamp(Duration::from_millis(1), Duration::from_millis(50))
    }

    /// The moves of local search that are worth making before the exact search.
    pub(crate) fn warm_up_moves(&self) -> u64 {
        let cells = (self.garden.rows() * self.garden.cols()) as u128;
        // The cap is some tenths of a second.
        (self.order.steps() / 1_000_000).min(200_000_000 / (cells + 2500)) as u64
    }
}
