//! The order of episodes. They grow longer, and know of no deadline, so a longer run only adds to a shorter one.
//!
//! Some start afresh from a lattice. The others warm up one part of the best placement, so annealers that share their
//! best mostly work on different parts, and each one's gain can be grafted onto the other's.

use std::collections::BTreeMap;

use fearless_simd::Level;
use gridwave_base::Random;
use gridwave_core::Garden;
use gridwave_core::internal::QueueEngine;

use crate::chance::log_uniform;
use crate::episode::{Episode, Found, Losses};
use crate::lattice::{Lattice, apart};
use crate::map::Maps;
use crate::regrow::Growth;

/// The share of the moves that go to fresh starts.
const FRESH_SHARE: f64 = 0.5;
/// The most that the history of a growth may take.
const FRAME_BYTES: usize = 32 << 20;

/// One thread's local search. What it does depends only on its seed, and on the better placements that it is offered.
#[derive(Debug)]
pub struct Annealer<'g> {
    garden: &'g Garden,
    maps: Maps,
    random: Random,
    /// The lattices that have not been grown yet. The first episode waits for them.
    untried: Vec<Lattice>,
    queue: QueueEngine,
    growth: Growth<'g>,
    losses: Losses,
    /// The best before this episode, or from elsewhere, and the lattice of its own best start.
    best: (Found, Lattice),
    /// With its lattice, if it started afresh.
    episode: Option<(Episode, Option<Lattice>)>,
    /// The moves of all episodes, and of the fresh ones.
    moves: usize,
    fresh_moves: usize,
}

impl<'g> Annealer<'g> {
    /// One that has found nothing yet.
    pub fn new(garden: &'g Garden, level: Level, seed: u64) -> Self {
        let untried = Lattice::all(garden.green() + garden.red());
        Self {
            garden,
            maps: Maps::of(garden),
            random: Random::new(seed),
            queue: QueueEngine::new(garden),
            growth: Growth::new(garden, level, FRAME_BYTES),
            losses: Losses::new(),
            best: (Found::default(), untried[0]),
            untried,
            episode: None,
            moves: 0,
            fresh_moves: 0,
        }
    }

    /// The best placement that it knows. Before its first step, that has no sites.
    pub fn best(&self) -> &Found {
        let peak = self.episode.as_ref().map(|(episode, _)| &episode.peak);
        peak.filter(|peak| peak.flowers > self.best.0.flowers).unwrap_or(&self.best.0)
    }

    /// The moves that it has tried.
    pub fn tried(&self) -> u64 {
        let to_come = self.episode.as_ref().map_or(0, |(episode, _)| episode.moves_left);
        (self.moves - to_come) as u64
    }

    /// Tells it of a placement that was found elsewhere.
    pub fn offer(&mut self, found: Found) {
        if found.flowers > self.best().flowers {
            self.best.0 = found;
        }
    }

    /// Tries about one placement, and returns the work of that in very rough nanoseconds.
    pub fn step(&mut self) -> usize {
        if let Some(lattice) = self.untried.pop() {
            let sites = lattice.sites(self.garden, &self.maps, &mut self.random);
            let (green, red) = sites.split_at(self.garden.green());
            let flowers = self.queue.flowers(green, red);
            self.keep_if_best(Found { flowers, sites }, Some(lattice));
            return 8 * self.garden.rows() * self.garden.cols();
        }
        match &mut self.episode {
            None => self.episode = Some(self.start_episode()),
            Some((episode, _)) if episode.moves_left > 0 => {
                episode.step(&mut self.growth, &self.maps, &mut self.losses, &mut self.random)
            }
            Some(_) => self.end_episode(),
        }
        100 + self.growth.take_work()
    }

    fn keep_if_best(&mut self, found: Found, lattice: Option<Lattice>) {
        if found.flowers >= self.best.0.flowers {
            self.best = (found, lattice.unwrap_or(self.best.1));
        }
    }

    fn start_episode(&mut self) -> (Episode, Option<Lattice>) {
        let Self { garden, random, growth, best: (best, its_lattice), .. } = self;
        let fluids = best.sites.len();
        // Past some moves for each site, two episodes do more than one of twice the length. Few fluids settle sooner.
        let settled = (0.3 * fluids as f64).min(10.0) * garden.sites().len() as f64;
        let longest = (self.moves as f64 / (2.5 * fluids as f64)).min(settled).max(5.0);
        let mut moves_each = log_uniform(random, longest / 2.0, longest);
        let mut movers: Vec<usize> = (0..fluids).collect();
        let lattice =
            ((self.fresh_moves as f64) < FRESH_SHARE * self.moves as f64).then(|| its_lattice.similar(fluids, random));
        if let Some(lattice) = lattice {
            growth.place(&lattice.sites(garden, &self.maps, random));
            // Many quick looks find a rare shape, and a few long ones make the most of a common one.
            if random.chance(4, 5) {
                moves_each = moves_each.min(log_uniform(random, 30.0, 300.0));
            }
        } else {
            growth.place(&best.sites);
            let cell = |fluid: usize| garden.sites()[best.sites[fluid]];
            let middle = cell(random.below(fluids));
            movers.sort_by_key(|&fluid| apart(cell(fluid), middle));
            movers.truncate(log_uniform(random, 8.0, 60.0) as usize);
            moves_each /= 2.0;
        }
        let moves = (moves_each * movers.len() as f64) as usize;
        self.moves += moves;
        self.fresh_moves += if lattice.is_some() { moves } else { 0 };
        // A pattern melts at about a quarter of a fluid's flowers. A short episode has no time to recover from that.
        let per_fluid = f64::from(best.flowers.max(4)) / (2 * garden.green().min(garden.red())) as f64;
        // With few fluids, or few sites for each, every move is a large one, and takes more heat.
        let coarseness = 1.0 + 3.0 / fluids as f64 + 2.0 * fluids as f64 / garden.sites().len() as f64;
        let warmth = coarseness * log_uniform(random, 0.09, 0.22) * (moves_each / 1000.0).min(1.0).powf(0.1);
        (Episode::new(growth, movers, moves, per_fluid * warmth), lattice)
    }

    fn end_episode(&mut self) {
        let Some((Episode { start, peak, .. }, lattice)) = self.episode.take() else { return };
        let both_gained = lattice.is_none() && peak.flowers > start.flowers && self.best.0.flowers > start.flowers;
        let graft = both_gained.then(|| grafted(&self.best.0.sites, [&start.sites, &peak.sites], self.garden.green()));
        self.keep_if_best(peak, lattice);
        if let Some(sites) = graft.flatten() {
            self.growth.place(&sites);
            self.keep_if_best(Found { flowers: self.growth.flowers, sites }, None);
        }
    }
}

/// `stock`, changed as `from` was changed into `to`, if that leaves the right number of each colour.
pub(crate) fn grafted(stock: &[usize], [from, to]: [&[usize]; 2], green: usize) -> Option<Vec<usize>> {
    let is_red = |sites: &[usize]| sites.iter().enumerate().map(|(fluid, &site)| (site, fluid >= green)).collect();
    let [mut grafted, from, to]: [BTreeMap<usize, bool>; 3] = [stock, from, to].map(is_red);
    grafted.retain(|site, _| to.contains_key(site) || !from.contains_key(site));
    grafted.extend(to.iter().filter(|&(site, is_red)| from.get(site) != Some(is_red)));
    let (reds, greens): (Vec<usize>, Vec<usize>) = grafted.keys().partition(|site| grafted[site]);
    (greens.len() == green && grafted.len() == stock.len()).then(|| [greens, reds].concat())
}
