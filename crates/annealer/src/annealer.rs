//! The order of episodes. They grow longer, and know of no deadline, so a longer run only adds to a shorter one.
//!
//! Some start afresh from a lattice. The others warm up one part of the best placement, so annealers that share their
//! best mostly work on different parts, and each one's gain can be grafted onto the other's.

use std::collections::BTreeMap;
use std::sync::Arc;

use gridwave_base::Random;
use gridwave_core::internal::QueueEngine;
use gridwave_core::{Garden, Stop};

use crate::chance::log_uniform;
use crate::episode::{Episode, Found, Losses};
use crate::lattice::{Lattice, apart};
use crate::regrow::Growth;
use crate::team::{Notes, Team};

/// The share of the moves that go to fresh starts.
const FRESH_SHARE: f64 = 0.5;
/// The most that the history of a growth may take.
const FRAME_BYTES: usize = 32 << 20;

/// One thread's local search. Alone in its team, what it does depends only on its seed, and on the better placements that
/// it is offered.
#[derive(Debug)]
pub struct Annealer {
    team: Arc<Team>,
    random: Random,
    /// These two are large, and are made when they are first needed.
    queue: Option<QueueEngine>,
    growth: Option<Growth>,
    losses: Losses,
    /// The best before this episode, or from elsewhere.
    best: Found,
    /// With its lattice, if it started afresh.
    episode: Option<(Episode, Option<Lattice>)>,
    /// The moves of all its episodes, and of the fresh ones.
    moves: usize,
    fresh_moves: usize,
}

impl Annealer {
    /// One that has found nothing yet.
    pub fn new(team: Arc<Team>, seed: u64) -> Self {
        let (queue, growth, best, episode, moves, fresh_moves) = Default::default();
        Self {
            team,
            random: Random::new(seed),
            queue,
            growth,
            losses: Losses::new(),
            best,
            episode,
            moves,
            fresh_moves,
        }
    }

    /// The most that one takes for the history of its growth of `garden`.
    pub fn frame_bytes(garden: &Garden) -> usize {
        Growth::frame_bytes(garden, FRAME_BYTES)
    }

    /// The best placement that it knows. Before its first step, that has no sites.
    pub fn best(&self) -> &Found {
        let peak = self.episode.as_ref().map(|(episode, _)| &episode.peak);
        peak.filter(|peak| peak.flowers > self.best.flowers).unwrap_or(&self.best)
    }

    /// The moves that it has tried.
    pub fn tried(&self) -> u64 {
        let to_come = self.episode.as_ref().map_or(0, |(episode, _)| episode.moves_left);
        (self.moves - to_come) as u64
    }

    /// Tells it of a placement that was found elsewhere.
    pub fn offer(&mut self, found: Found) {
        if found.flowers > self.best().flowers {
            self.best = found;
        }
    }

    /// Tries about one placement, and returns the work of that in very rough nanoseconds. Nothing, if the work is
    /// stopped: its [best](Self::best) still holds then, but it can take no further step.
    pub fn step(&mut self, stop: &Stop) -> Option<usize> {
        if self.episode.is_none() && self.try_a_lattice() {
            return Some(8 * self.team.garden.rows() * self.team.garden.cols());
        }
        match self.episode.as_mut().zip(self.growth.as_mut()) {
            None => self.episode = Some(self.start_episode(stop)?),
            Some(((episode, _), growth)) if episode.moves_left > 0 => {
                episode.step(growth, &self.team, &mut self.losses, &mut self.random, stop)?
            }
            Some(_) => self.end_episode(stop)?,
        }
        Some(100 + self.growth.as_mut().map_or(0, Growth::take_work))
    }

    /// Says whether one was left.
    fn try_a_lattice(&mut self) -> bool {
        let garden = &self.team.garden;
        let Some(lattice) = self.team.notes().untried.pop() else {
            self.queue = None;
            return false;
        };
        let sites = self.team.start_on(lattice, &mut self.random);
        let (green, red) = sites.split_at(garden.green());
        let flowers = self.queue.get_or_insert_with(|| QueueEngine::new(garden)).flowers(green, red);
        self.keep_if_best(Found { flowers, sites }, Some(lattice));
        true
    }

    fn keep_if_best(&mut self, found: Found, lattice: Option<Lattice>) {
        if found.flowers >= self.best.flowers {
            if let Some(lattice) = lattice
                && let mut notes = self.team.notes()
                && found.flowers >= notes.best_start.1
            {
                notes.best_start = (lattice, found.flowers);
            }
            self.best = found;
        }
    }

    fn start_episode(&mut self, stop: &Stop) -> Option<(Episode, Option<Lattice>)> {
        let Self { team, random, growth, best, .. } = self;
        let Team { garden, level, fixed, .. } = &**team;
        let growth = growth.get_or_insert_with(|| Growth::new(garden, *level, FRAME_BYTES));
        let Notes { best_start: (best_start, its_flowers), moves: all_moves, .. } = *team.notes();
        let fluids = garden.green() + garden.red();
        // Past some moves for each site, two episodes do more than one of twice the length. Few fluids settle sooner.
        let settled = (0.3 * fluids as f64).min(10.0) * garden.sites().len() as f64;
        // What the team has tried need not be tried again, but an episode must still end in this annealer's own time.
        let experience = (self.moves as f64 * all_moves as f64).sqrt();
        let longest = (experience / (2.5 * fluids as f64)).min(settled).max(5.0);
        let mut moves_each = log_uniform(random, longest / 2.0, longest);
        let is_fresh = (self.fresh_moves as f64) < FRESH_SHARE * self.moves as f64 || best.sites.is_empty();
        let lattice = is_fresh.then(|| best_start.similar(garden, random));
        growth.place(&lattice.map_or_else(|| best.sites.clone(), |lattice| team.start_on(lattice, random)), stop)?;
        let mut movers: Vec<usize> = (0..fluids).filter(|&fluid| !fixed.has(growth.sites[fluid])).collect();
        if lattice.is_some() {
            // Many quick looks find a rare shape, and a few long ones make the most of a common one.
            if random.chance(4, 5) {
                moves_each = moves_each.min(log_uniform(random, 30.0, 300.0));
            }
        } else if !movers.is_empty() {
            let cell = |fluid: usize| garden.sites()[best.sites[fluid]];
            let middle = cell(movers[random.below(movers.len())]);
            movers.sort_by_key(|&fluid| apart(cell(fluid), middle));
            movers.truncate(log_uniform(random, 8.0, 60.0) as usize);
            moves_each /= 2.0;
        }
        let moves = (moves_each * movers.len() as f64) as usize;
        self.moves += moves;
        self.fresh_moves += if lattice.is_some() { moves } else { 0 };
        // A pattern melts at about a quarter of a fluid's flowers. A short episode has no time to recover from that.
        let per_fluid = f64::from(best.flowers.max(its_flowers).max(4)) / (2 * garden.green().min(garden.red())) as f64;
        // With few fluids, or few sites for each, every move is a large one, and takes more heat.
        let coarseness = 1.0 + 3.0 / fluids as f64 + 2.0 * fluids as f64 / garden.sites().len() as f64;
        let warmth = coarseness * log_uniform(random, 0.09, 0.22) * (moves_each / 1000.0).min(1.0).powf(0.1);
        Some((Episode::new(growth, movers, moves, per_fluid * warmth), lattice))
    }

    fn end_episode(&mut self, stop: &Stop) -> Option<()> {
        let (Episode { start, peak, moves, .. }, lattice) = self.episode.take()?;
        self.team.notes().moves += moves;
        let both_gained = lattice.is_none() && peak.flowers > start.flowers && self.best.flowers > start.flowers;
        let graft =
            both_gained.then(|| grafted(&self.best.sites, [&start.sites, &peak.sites], self.team.garden.green()));
        self.keep_if_best(peak, lattice);
        if let Some((sites, growth)) = graft.flatten().zip(self.growth.as_mut()) {
            growth.place(&sites, stop)?;
            let flowers = growth.flowers;
            self.keep_if_best(Found { flowers, sites }, None);
        }
        Some(())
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
