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

mod colourings;
mod cut;
mod land;
mod lanes;
mod late;
mod outcomes;
mod patches;
mod scorer;
mod territory;
#[cfg(test)]
mod tests;
mod ties;
mod tree;
mod trios;
mod tuning;
mod waves;

use std::sync::OnceLock;

use fearless_simd::Level;
use gridwave_base::dispatch;
use gridwave_core::{Garden, Settings, Stop};

use crate::best::Best;
use crate::combination::Combination;
use crate::pace::Pace;
use crate::sizes::Sizes;
use crate::split::Split;
use crate::subset::colours_of;
use crate::task::{Mark, Task};
use crate::worker::{Work, Worker};
use claims::{Allowance, Claims, Context, MOST_SITES, Precedence};

use land::Land;
use scorer::{FEW_COLOURINGS, Scorer};
use territory::{Distances, MOST_LOOKED_UP};
use tree::Tree;
use trios::{Counts, Trios};
pub(crate) use tuning::Tuning;
use waves::Waves;

pub(crate) fn level_of(settings: &Settings) -> Level {
    gridwave_base::simd_level(settings.instructions.name()).expect("an instruction set is one that this CPU has")
}

/// What the threads share.
pub(crate) struct Tables {
    sizes: Sizes,
    level: Level,
    tuning: Tuning,
    /// No placement grows more.
    ceiling: u32,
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
    Trios(OnceLock<Trios>),
    Claims(Allowance, OnceLock<Option<(Claims, Precedence)>>),
}

impl Tables {
    /// If `settings` stops it first, this goes without the tables that it has not made.
    pub(crate) fn new(garden: &Garden, settings: &Settings, tuning: Tuning) -> Self {
        let (sizes, land, level) = (Sizes::of(garden), Land::of(garden), level_of(settings));
        let waves = Waves::of(garden);
        let few = if sizes.colourings <= FEW_COLOURINGS as u128 { sizes.colourings as usize } else { 0 };
        let waves_suffice = waves.is_some() && few > 0 && tuning.table_bytes == 0 && sizes.is_small();
        let wanted =
            !waves_suffice && sizes.fluids <= MOST_LOOKED_UP && Distances::bytes(&land) <= tuning.distance_bytes;
        let distances = wanted.then(|| Distances::new(&land, &settings.stop)).flatten();
        let bytes = tuning.table_bytes.saturating_sub(Distances::bytes(&land));
        let bounds = if bytes == 0 || distances.is_none() {
            Bounds::None
        } else if sizes.fluids == 3 && tuning.has_trios && Trios::bytes(&land).is_some_and(|needed| needed <= bytes) {
            Bounds::Trios(OnceLock::new())
        } else if sizes.sites <= MOST_SITES {
            Bounds::Claims(Allowance::new(&sizes, settings, bytes, tuning), OnceLock::new())
        } else {
            Bounds::None
        };
        let ceiling =
            if tuning.has_ceiling && matches!(bounds, Bounds::Claims(..)) { crate::ceiling(garden) } else { u32::MAX };
        let as_bits = |greens: Vec<usize>| greens.iter().map(|position| 1 << position).sum();
        let few_colourings = Combination::all(sizes.fluids, sizes.green).take(few).map(as_bits).collect();
        Self { sizes, level, tuning, ceiling, land, waves, few_colourings, distances, bounds }
    }

    /// Cuts `task` where the tree would branch, if there is one.
    pub(crate) fn split(&self, task: &Task, parts: usize, stop: &Stop) -> Option<Split> {
        match self.tree() {
            Some(mut tree) => dispatch!(self.level, simd => tree.split(simd, task, parts, stop)),
            None => Split::of(&self.sizes, task, parts, stop, |_, _| None),
        }
    }

    pub(crate) fn has_bounds(&self) -> bool {
        matches!(self.bounds, Bounds::Trios(_)) || self.tree().is_some()
    }

    pub(crate) fn wants_claims(&self) -> bool {
        matches!(self.bounds, Bounds::Claims(..))
    }

    pub(crate) fn worker(&self) -> Box<dyn Worker + '_> {
        if self.sizes.colourings > 256 && ties::Simulation::<8>::bytes(&self.land) <= self.tuning.thread_bytes {
            Box::new(Bits::<8>::new(self))
        } else {
            Box::new(Bits::<2>::new(self))
        }
    }

    fn tree(&self) -> Option<Tree<'_>> {
        let (Bounds::Claims(allowance, claims), Some(distances)) = (&self.bounds, &self.distances) else { return None };
        let (claims, precedence) = claims.get_or_init(|| Claims::new(&self.land, distances, allowance)).as_ref()?;
        Some(Tree::new(
            claims,
            Context { land: &self.land, distances, precedence, allowance },
            self.sizes,
            self.ceiling,
        ))
    }

    fn counts(&self) -> Option<Counts<'_>> {
        let (Bounds::Trios(trios), Some(distances)) = (&self.bounds, &self.distances) else { return None };
        Some(Counts::new(trios.get_or_init(|| Trios::new(&self.land, distances)), &self.land, distances))
    }
}

/// One thread's engine, with `W` words of lanes.
struct Bits<'t, const W: usize> {
    tables: &'t Tables,
    scorer: Scorer<'t, W>,
    tree: Option<Tree<'t>>,
    counts: Option<Counts<'t>>,
}

impl<'t, const W: usize> Bits<'t, W> {
    fn new(tables: &'t Tables) -> Self {
        Self { tables, scorer: Scorer::new(tables), tree: None, counts: None }
    }

    fn search_opening(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
        let (Tables { sizes, level, .. }, scorer) = (self.tables, &mut self.scorer);
        if let Some(tree) = &mut self.tree {
            return dispatch!(*level, simd => tree.search(simd, task, scorer, best, pace));
        }
        let colours = colours_of(task);
        let lone = task.sites(if sizes.green == 1 { Mark::Green } else { Mark::Red }).next();
        let Some((counts, lone)) = self.counts.as_mut().zip(lone).filter(|_| task.wanted(sizes) > 0) else {
            return task.walk(sizes, |sites| scorer.decide(sites, &colours, None, best, pace));
        };
        let hopeful = pace.after(|| dispatch!(*level, simd => counts.hopeful(simd, lone, best.floor())));
        pace.spend(100 * self.tables.land.cells());
        let (chosen, mut is_allowed) =
            (task.chosen().map(|(site, _)| site).collect::<Vec<_>>(), vec![false; sizes.sites]);
        task.sites(Mark::Candidate).chain(chosen.iter().copied()).for_each(|site| is_allowed[site] = true);
        for ([one, other], bound) in hopeful {
            let sites = [lone, one, other];
            if bound >= best.floor()
                && is_allowed[one]
                && is_allowed[other]
                && chosen.iter().all(|site| sites.contains(site))
            {
                if !scorer.decide_few(&sites, &[if sizes.green == 1 { 0b001 } else { 0b110 }], best, pace) {
                    // It has one colouring, so nothing is left of it.
                    let _ = scorer.decide(&sites, &colours, None, best, pace);
                }
                if pace.is_over() {
                    return task.after(
                        sizes,
                        &[one, other].into_iter().filter(|site| !chosen.contains(site)).collect::<Vec<_>>(),
                    );
                }
            }
        }
        Vec::new()
    }
}

impl<const W: usize> Worker for Bits<'_, W> {
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
        if self.tree.is_none() && self.counts.is_none() {
            (self.tree, self.counts) = (self.tables.tree(), self.tables.counts());
        }
        let sizes = &self.tables.sizes;
        let mut left = match (&self.counts, &self.tree) {
            (Some(_), _) if !task.has_colours() => task.by_rare_colour(sizes),
            (_, Some(_)) => task.openings(sizes),
            _ => vec![task.clone()],
        };
        while let Some(task) = left.pop() {
            left.extend(self.search_opening(&task, best, pace));
            if pace.is_over() {
                break;
            }
        }
        left
    }

    fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.scorer.work)
    }
}
