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
mod land;
mod lanes;
mod late;
mod max_cut;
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

use fearless_simd::Level;
use gridwave_base::dispatch;
use gridwave_core::{Garden, Settings, Stop};

use crate::best::Best;
use crate::combination::Combination;
use crate::pace::Pace;
use crate::prover::{Prover, Work};
use crate::sizes::Sizes;
use crate::split::Split;
use crate::subset::colours_of;
use crate::task::{Mark, Task};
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

enum Bounds {
    None,
    Trios(Trios),
    Claims(Allowance, Claims, Precedence),
}

impl Tables {
    /// The most that each thread takes for each cell while it makes them.
    pub(crate) const BUILDING_BYTES: usize = 400;

    /// Makes them on so many `threads`, unless `settings` stops that. `ceiling` gives that of the garden.
    pub(crate) fn new(
        garden: &Garden,
        settings: &Settings,
        tuning: Tuning,
        ceiling: impl FnOnce() -> u32,
        threads: usize,
    ) -> Option<Self> {
        let (sizes, land, level) = (Sizes::of(garden), Land::of(garden), level_of(settings));
        let waves = Waves::of(garden);
        let few = if sizes.colourings <= FEW_COLOURINGS as u128 { sizes.colourings as usize } else { 0 };
        let waves_suffice = waves.is_some() && few > 0 && tuning.table_bytes == 0 && sizes.is_small();
        let wanted =
            !waves_suffice && sizes.fluids <= MOST_LOOKED_UP && Distances::bytes(&land) <= tuning.distance_bytes;
        let distances = if wanted { Some(Distances::new(&land, threads, &settings.stop)?) } else { None };
        let bytes = tuning.table_bytes.saturating_sub(Distances::bytes(&land));
        let has_trios = sizes.fluids == 3 && tuning.has_trios && Trios::bytes(&land).is_some_and(|need| need <= bytes);
        let bounds = match distances.as_ref().filter(|_| bytes > 0) {
            Some(distances) if has_trios => Bounds::Trios(Trios::new(&land, distances, threads)),
            Some(distances) if sizes.sites <= MOST_SITES => {
                let allowance = Allowance::new(&sizes, settings, bytes, tuning);
                match Claims::new(&land, distances, &allowance, threads) {
                    Some((claims, precedence)) => Bounds::Claims(allowance, claims, precedence),
                    None => settings.stop.check().ok().map(|()| Bounds::None)?,
                }
            }
            _ => Bounds::None,
        };
        let ceiling = if tuning.has_ceiling && matches!(bounds, Bounds::Claims(..)) { ceiling() } else { u32::MAX };
        let as_bits = |greens: Vec<usize>| greens.iter().map(|position| 1 << position).sum();
        let few_colourings = Combination::all(sizes.fluids, sizes.green).take(few).map(as_bits).collect();
        Some(Self { sizes, level, tuning, ceiling, land, waves, few_colourings, distances, bounds })
    }

    pub(crate) fn stop_at(&self, stop: &Stop) {
        if let Bounds::Claims(allowance, ..) = &self.bounds {
            *allowance.stop() = stop.clone();
        }
    }

    /// What they take now.
    pub(crate) fn bytes(&self) -> usize {
        let of_bounds = match &self.bounds {
            Bounds::None => 0,
            Bounds::Trios(_) => Trios::bytes(&self.land).unwrap_or(0),
            Bounds::Claims(allowance, ..) => allowance.taken(),
        };
        size_of_val(&*self.land.neighbours)
            + self.distances.as_ref().map_or(0, |_| Distances::bytes(&self.land))
            + of_bounds
    }

    /// The most that a thread takes for its bounds and its wide lanes.
    pub(crate) fn thread_bytes(&self) -> usize {
        self.wide_lane_bytes().unwrap_or(0)
            + match &self.bounds {
                Bounds::None => 0,
                Bounds::Trios(_) => Trios::thread_bytes(&self.land),
                Bounds::Claims(allowance, ..) => allowance.thread_bytes(),
            }
    }

    /// Nothing, if narrow lanes are to be used.
    fn wide_lane_bytes(&self) -> Option<usize> {
        let bytes = ties::Simulation::<8>::bytes(&self.land);
        (self.sizes.colourings > 256 && bytes <= self.tuning.thread_bytes).then_some(bytes)
    }

    /// Cuts `task` where the tree would branch, if there is one.
    pub(crate) fn split(&self, task: &Task, parts: usize, stop: &Stop) -> Option<Split> {
        match self.tree() {
            Some(mut tree) => dispatch!(self.level, simd => tree.split(simd, task, parts, stop)),
            None => Split::of(&self.sizes, task, parts, stop, |_, _| None),
        }
    }

    pub(crate) fn has_bounds(&self) -> bool {
        !matches!(self.bounds, Bounds::None)
    }

    pub(crate) fn has_tree(&self) -> bool {
        matches!(self.bounds, Bounds::Claims(..))
    }

    pub(crate) fn prover(&self) -> Box<dyn Prover + '_> {
        if self.wide_lane_bytes().is_some() { Box::new(Bits::<8>::new(self)) } else { Box::new(Bits::<2>::new(self)) }
    }

    fn tree(&self) -> Option<Tree<'_>> {
        let Bounds::Claims(allowance, claims, precedence) = &self.bounds else { return None };
        let context = Context { land: &self.land, distances: self.distances.as_ref()?, precedence, allowance };
        Some(Tree::new(claims, context, self.sizes, self.ceiling))
    }

    fn counts(&self) -> Option<Counts<'_>> {
        let Bounds::Trios(trios) = &self.bounds else { return None };
        Some(Counts::new(trios, &self.land, self.distances.as_ref()?))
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
        Self { tables, scorer: Scorer::new(tables), tree: tables.tree(), counts: tables.counts() }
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
        let hopeful = dispatch!(*level, simd => counts.hopeful(simd, lone, best.cutoff()));
        pace.spend(100 * self.tables.land.cells());
        let (chosen, mut is_allowed) =
            (task.chosen().map(|(site, _)| site).collect::<Vec<_>>(), vec![false; sizes.sites]);
        task.sites(Mark::Candidate).chain(chosen.iter().copied()).for_each(|site| is_allowed[site] = true);
        let mut tried = 0;
        for ([one, other], bound) in hopeful {
            let sites = [lone, one, other];
            if bound >= best.cutoff()
                && is_allowed[one]
                && is_allowed[other]
                && chosen.iter().all(|site| sites.contains(site))
            {
                if !scorer.decide_few(&sites, &[if sizes.green == 1 { 0b001 } else { 0b110 }], best, pace) {
                    // It has one colouring, so nothing is left of it.
                    let _ = scorer.decide(&sites, &colours, None, best, pace);
                }
                tried += 1;
                if tried > self.tables.tuning.least_trios && pace.is_over() {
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

impl<const W: usize> Prover for Bits<'_, W> {
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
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
