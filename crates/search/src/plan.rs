//! A garden prepared for one engine: what a search's threads share.

use std::time::Duration;

use gridwave_core::QueueEngine;
use gridwave_core::{Bloom, Engine, Garden, Settings};

use crate::best::Coloured;
use crate::bits::{Budget, Tables};
use crate::order::Order;
use crate::plain::Plain;
use crate::worker::Worker;

pub(crate) struct Plan<'g> {
    pub(crate) garden: &'g Garden,
    pub(crate) order: Order,
    method: Method,
}

enum Method {
    Bits(Box<Tables>),
    Queue,
    Naive,
}

impl<'g> Plan<'g> {
    pub(crate) fn new(garden: &'g Garden, settings: &Settings) -> Self {
        let order = Order::of(garden);
        let method = match settings.engine {
            // For a handful of placements in a large garden, even mapping the land costs more than trying them.
            Engine::Bits if garden.placements() <= 8 && garden.rows() * garden.cols() > 10_000 => Method::Queue,
            Engine::Bits => Method::Bits(Box::new(Tables::new(garden, settings, Budget::default()))),
            Engine::Queue => Method::Queue,
            Engine::Naive => Method::Naive,
            other => unimplemented!("the garden has no {} engine", other.name()),
        };
        Self { garden, order, method }
    }

    /// An engine for one thread. `seed` decides its local search.
    pub(crate) fn worker(&self, seed: u64) -> Box<dyn Worker + '_> {
        let garden = self.garden;
        match &self.method {
            Method::Bits(tables) => tables.worker(seed),
            Method::Queue => {
                let mut queue = QueueEngine::new(garden);
                Box::new(Plain::new(garden, move |sites: &Coloured| queue.flowers(&sites.green, &sites.red)))
            }
            Method::Naive => {
                Box::new(Plain::new(garden, |sites: &Coloured| Bloom::new(garden, &sites.placement(garden)).flowers()))
            }
        }
    }

    /// Whether the engine takes a task's steps in order.
    pub(crate) fn is_in_order(&self) -> bool {
        !matches!(&self.method, Method::Bits(tables) if tables.wants_claims())
    }

    fn cells(&self) -> u128 {
        (self.garden.rows() * self.garden.cols()) as u128
    }

    /// How long a piece of work should take: short, but well above the cost of starting one.
    pub(crate) fn slice(&self) -> Duration {
        Duration::from_nanos(self.cells() as u64 * 200).clamp(Duration::from_millis(3), Duration::from_millis(100))
    }

    /// The moves of local search that are worth making before the exact search.
    pub(crate) fn warm_up_moves(&self) -> u64 {
        let Order { sites, fluids, .. } = self.order;
        let steps = self.order.steps();
        // The exact search grows about as the root of the steps. With many sites, one ascent takes more.
        let moves = (steps.isqrt() / 40).saturating_sub(20).max((steps / 50_000).min((10 * sites * fluids) as u128));
        // The cap is some tenths of a second.
        moves.min(200_000_000 / (self.cells() + 2500)) as u64
    }

    /// The most steps that a task should start with, for `steps` in all to show their progress evenly.
    pub(crate) fn largest_task(&self, steps: u128) -> u128 {
        // Any smaller, and starting a task would cost a fair part of searching it.
        (steps / 1000).max((5_000_000_000 / (self.cells() + 2500)).saturating_mul(self.order.colourings))
    }
}
