//! The `bits` engine: choose the sites first, then decide all their colourings at once.
//!
//! Each stage is dearer than the one before it, and sees fewer subsets:
//!
//! 1. [`claims`] works out, once, which cells each pair of sites can make bloom.
//! 2. [`tree`] chooses sites one by one, and drops every branch whose claims cannot match the best.
//! 3. [`territory`] finds the tied cells of a subset that is left, and [`ties`] simulates them, one
//!    colouring a lane. Where only a few colourings are left, [`waves`] tries them one by one.
//!
//! Three fluids have [`trios`] in place of the first two. Where no table would pay or fit, every subset
//! goes to the third.

mod claims;
mod climb;
mod colourings;
mod land;
mod lanes;
mod late;
mod outcomes;
mod scorer;
mod territory;
#[cfg(test)]
mod tests;
mod ties;
mod tree;
mod trios;
mod waves;

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};
use gridwave_core::{Garden, Settings, Stop};

use crate::best::Best;
use crate::order::Order;
use crate::pace::Pace;
use crate::task::{Next, Task};
use crate::worker::Worker;
use claims::{Claims, Ground, MOST_SITES, Means, Precedence};
use climb::Climber;
use land::Land;
use scorer::{FEW_COLOURINGS, Scorer};
use territory::{Distances, MOST_LOOKED_UP};
use tree::Tree;
use trios::Trios;
use waves::Waves;

fn level_of(settings: &Settings) -> Level {
    gridwave_base::simd_level(settings.instructions.name()).expect("an instruction set is one that this CPU has")
}

/// Bytes that the tables may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    distances: usize,
    /// For the distances and the claims together.
    tables: usize,
    /// For each thread's walk of the tree, and again for its simulation.
    thread: usize,
    /// Whether three fluids get a table of their own.
    trios: bool,
    /// Whether a table is made only if it will save more time than it takes.
    must_pay: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self { distances: 128 << 20, tables: 240 << 20, thread: 40 << 20, trios: true, must_pay: true }
    }
}

/// What the threads share.
pub(crate) struct Tables {
    order: Order,
    level: Level,
    budget: Budget,
    land: Land,
    waves: Option<Waves>,
    /// A bit for each green position of each colouring, if those are few.
    few_colourings: Vec<u16>,
    distances: Option<Distances>,
    bounds: Bounds,
}

/// The tables are made on first use, since the local search has no need of them.
enum Bounds {
    None,
    Trios(Stop, OnceLock<Option<Trios>>),
    Claims(Means, OnceLock<Option<(Claims, Precedence)>>),
}

impl Tables {
    /// If `settings` stops it first, this goes without the tables that it has not made.
    pub(crate) fn new(garden: &Garden, settings: &Settings, budget: Budget) -> Self {
        let (order, land) = (Order::of(garden), Land::of(garden));
        let Order { sites, fluids, subsets, colourings, .. } = order;
        let level = level_of(settings);
        // Distances cost a flood a site, and save one a subset.
        let pays = subsets > sites as u128 || !budget.must_pay;
        let wanted = pays && fluids <= MOST_LOOKED_UP && Distances::bytes(&land) <= budget.distances;
        let distances = wanted.then(|| Distances::new(&land, &settings.stop)).flatten();
        // A pair's claims cost about as much as simulating a subset.
        let pays = fluids > 2 && subsets * colourings.div_ceil(512) > (sites * sites) as u128 || !budget.must_pay;
        let bytes = budget.tables.saturating_sub(Distances::bytes(&land));
        let bounds = if !pays || distances.is_none() {
            Bounds::None
        } else if fluids == 3 && budget.trios && Trios::bytes(&land).is_some_and(|needed| needed <= bytes) {
            Bounds::Trios(settings.stop.clone(), OnceLock::new())
        } else if sites <= MOST_SITES {
            Bounds::Claims(Means::new(garden, &order, settings, bytes, &budget), OnceLock::new())
        } else {
            Bounds::None
        };
        let as_bits = |rank| order.colouring(rank).members.iter().map(|position| 1 << position).sum();
        let few_colourings =
            (0..if colourings <= FEW_COLOURINGS as u128 { colourings } else { 0 }).map(as_bits).collect();
        Self { order, level, budget, land, waves: Waves::of(garden), few_colourings, distances, bounds }
    }

    pub(crate) fn wants_claims(&self) -> bool {
        matches!(self.bounds, Bounds::Claims(..))
    }

    pub(crate) fn worker(&self, seed: u64) -> Box<dyn Worker + '_> {
        if self.order.colourings > 256 && ties::Simulation::<8>::bytes(&self.land) <= self.budget.thread {
            Box::new(Bits::<8>::new(self, seed))
        } else {
            Box::new(Bits::<2>::new(self, seed))
        }
    }

    fn tree(&self) -> Option<Tree<'_>> {
        let (Bounds::Claims(means, claims), Some(distances)) = (&self.bounds, &self.distances) else { return None };
        let (claims, precedence) = claims.get_or_init(|| Claims::new(&self.land, distances, means)).as_ref()?;
        Some(Tree::new(claims, Ground { land: &self.land, distances, precedence, means }, self.order))
    }

    fn trios(&self) -> Option<&Trios> {
        let (Bounds::Trios(stop, trios), Some(distances)) = (&self.bounds, &self.distances) else { return None };
        trios.get_or_init(|| dispatch!(self.level, simd => Trios::new(simd, &self.land, distances, stop))).as_ref()
    }
}

/// One thread's engine, with `W` words of lanes.
struct Bits<'t, const W: usize> {
    tables: &'t Tables,
    seed: u64,
    scorer: Scorer<'t, W>,
    tree: Option<Tree<'t>>,
    climber: Option<Climber<W>>,
}

impl<'t, const W: usize> Bits<'t, W> {
    fn new(tables: &'t Tables, seed: u64) -> Self {
        Self { tables, seed, scorer: Scorer::new(tables), tree: None, climber: None }
    }

    fn grow_tree(&mut self) {
        if self.tree.is_none() {
            self.tree = self.tables.tree();
        }
    }
}

impl<const W: usize> Worker for Bits<'_, W> {
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
        self.grow_tree();
        let (order, scorer) = (&self.tables.order, &mut self.scorer);
        if let Some(tree) = &mut self.tree {
            return dispatch!(self.tables.level, simd => tree.search(simd, task, scorer, best, pace));
        }
        let trios = self.tables.trios();
        task.walk(order, |subset, ranks| {
            let mut hopeless = 0;
            if let (Some(trios), &[first, second, third]) = (trios, subset) {
                scorer.decide_trio(subset, trios.bounds([first, second, third]), ranks, best, pace);
                hopeless = trios.hopeless([first, second, third + 1], best.floor());
                pace.spend(2 * hopeless);
            } else {
                scorer.decide(subset, ranks, best, pace);
            }
            if pace.is_over() { Next::Pause } else { Next::Skip(hopeless) }
        })
    }

    fn divide(&mut self, tasks: &mut Vec<Task>, best: &Best, largest: u128) -> bool {
        self.grow_tree();
        let Some(tree) = &mut self.tree else { return false };
        for task in std::mem::take(tasks) {
            tasks.extend(dispatch!(self.tables.level, simd => tree.divide(simd, &task, best.floor(), largest)));
        }
        true
    }

    fn climb(&mut self, moves: u64, best: &mut Best, pace: &mut Pace) -> u64 {
        let climber = self.climber.get_or_insert_with(|| Climber::new(self.tables.order, self.seed));
        let mut made = 0;
        while made == 0 || made < moves && !pace.is_over() {
            climber.make_a_move(&mut self.scorer, best, pace);
            made += 1;
        }
        made
    }

    fn take_simulated(&mut self) -> u64 {
        std::mem::take(&mut self.scorer.simulated)
    }
}
