//! The `bits` engine: choose the sites first, then decide all their colourings at once.
//!
//! Each stage is dearer than the one before it, and sees fewer subsets:
//!
//! 1. [`tree`] walks the subsets. It drops the branches whose [`gains`] are too small, and the subsets
//!    whose [`pairs`] cannot bloom enough.
//! 2. [`cut`] drops the colourings that set too few of the pairs against each other.
//! 3. [`territory`] finds the tied cells of what is left, and [`ties`] simulates them, one colouring a
//!    lane. Where only a few colourings are left, [`waves`] tries them one by one.
//!
//! The first two need tables. Where those would not pay or not fit, every subset goes to the third.

mod climb;
mod colourings;
mod cut;
mod gains;
mod land;
mod lanes;
mod pairs;
mod scorer;
mod territory;
#[cfg(test)]
mod tests;
mod ties;
mod tree;
mod waves;

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};
use gridwave_core::{Garden, Settings, Stop};

use crate::order::Order;
use crate::pace::Pace;
use crate::partial::Best;
use crate::plan::Worker;
use climb::Climber;
use gains::BranchBound;
use land::Land;
use pairs::PairTable;
use scorer::Scorer;
use territory::{Distances, MOST_LOOKED_UP};
use tree::Tree;
use waves::Waves;

/// Bytes that the tables may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    distances: usize,
    pairs: usize,
    /// For each thread's walk of the tree, and again for its simulation.
    thread: usize,
    /// Whether a table is made only if it will save more time than it takes.
    must_pay: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self { distances: 128 << 20, pairs: 128 << 20, thread: 40 << 20, must_pay: true }
    }
}

/// What the threads share, read-only.
pub(crate) struct Tables {
    order: Order,
    level: Level,
    stop: Stop,
    budget: Budget,
    land: Land,
    waves: Option<Waves>,
    distances: Option<Distances>,
    /// Made on first use, since the local search has no need of it.
    pairs: OnceLock<Option<(PairTable, BranchBound)>>,
}

impl Tables {
    /// If `settings` stops it first, this goes without the tables that it has not made.
    pub(crate) fn new(garden: &Garden, order: Order, settings: &Settings, budget: Budget) -> Self {
        let (land, stop) = (Land::of(garden), settings.stop.clone());
        // A table costs a flood a site and saves one a subset.
        let pays = order.subsets > order.sites as u128;
        let wanted =
            (pays || !budget.must_pay) && order.fluids <= MOST_LOOKED_UP && Distances::bytes(&land) <= budget.distances;
        let distances = wanted.then(|| Distances::new(&land, &stop)).flatten();
        let level = gridwave_core::internal::level(settings.instructions);
        Self { order, level, stop, budget, land, waves: Waves::of(garden), distances, pairs: OnceLock::new() }
    }

    pub(crate) fn worker(&self, seed: u64) -> Box<dyn Worker + '_> {
        if self.order.colourings > 256 && ties::Simulation::<8>::bytes(&self.land) <= self.budget.thread {
            Box::new(Bits::<8>::new(self, seed))
        } else {
            Box::new(Bits::<2>::new(self, seed))
        }
    }

    fn pairs(&self) -> Option<&(PairTable, BranchBound)> {
        let make = || {
            let Order { sites, fluids, subsets, colourings, .. } = self.order;
            let distances = self.distances.as_ref()?;
            // A pair costs about as much as simulating a subset.
            let pays = fluids > 2 && subsets * colourings.div_ceil(512) > (sites * sites) as u128;
            let fits = PairTable::bytes(&self.land) <= self.budget.pairs
                && Tree::bytes(&self.land, &self.order) <= self.budget.thread;
            let wanted = fits && (pays || !self.budget.must_pay);
            wanted.then_some(())?;
            let pairs = dispatch!(self.level, simd => PairTable::new(simd, &self.land, distances, &self.stop))?;
            let branches = dispatch!(self.level, simd => BranchBound::new(simd, &pairs));
            Some((pairs, branches))
        };
        self.pairs.get_or_init(make).as_ref()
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

    fn search_without_bounds(&mut self, steps: Range<u128>, best: &mut Best, pace: &mut Pace) -> u128 {
        let order = &self.tables.order;
        let mut subset = order.subset(steps.start / order.colourings);
        let mut first_step = steps.start - steps.start % order.colourings;
        while first_step < steps.end {
            if let Some(reached) = self.scorer.decide(&subset.members, first_step, &steps, None, best, pace) {
                return reached;
            }
            subset.advance();
            first_step += order.colourings;
        }
        steps.end
    }
}

impl<const W: usize> Worker for Bits<'_, W> {
    fn search(&mut self, steps: Range<u128>, best: &mut Best, pace: &mut Pace) -> u128 {
        let Some((pairs, branches)) = self.tables.pairs() else { return self.search_without_bounds(steps, best, pace) };
        let tree = self.tree.get_or_insert_with(|| Tree::new(pairs, branches, self.tables.order));
        dispatch!(self.tables.level, simd => tree.search(simd, steps, &mut self.scorer, best, pace))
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
