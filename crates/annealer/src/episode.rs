//! One *episode* of annealing: some fluids move at random, and are less and less ready to lose flowers.

use gridwave_base::Random;
use gridwave_core::Stop;

use crate::chance::{fraction, log_uniform};
use crate::map::square;
use crate::regrow::Growth;
use crate::team::Team;

/// The temperature at the end, as a share of that at the start.
const COOLED: f64 = 0.45;

/// Some fluids, each with the site that it is to go to.
type Move = Vec<(usize, usize)>;

/// The flowers, and the site of each fluid, with the green ones first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// What the placement grows.
    pub flowers: u32,
    /// The green sites and then the red ones, in any order.
    pub sites: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct Episode {
    /// The fluids that may move.
    movers: Vec<usize>,
    /// A move that loses this many flowers is taken one time in e. It is multiplied by `cooling` after each move.
    temperature: f64,
    cooling: f64,
    pub(crate) moves: usize,
    pub(crate) moves_left: usize,
    pub(crate) start: Found,
    pub(crate) peak: Found,
    proposal: Move,
}

impl Episode {
    pub(crate) fn new(growth: &Growth, movers: Vec<usize>, moves: usize, temperature: f64) -> Self {
        let start = Found { flowers: growth.flowers, sites: growth.sites.clone() };
        let cooling = COOLED.powf(1.0 / moves as f64);
        Self {
            movers,
            temperature,
            cooling,
            moves,
            moves_left: moves,
            peak: start.clone(),
            start,
            proposal: Vec::new(),
        }
    }

    /// Thinks of a move, and tries it unless it is known to lose too much. Nothing, if the work is stopped.
    pub(crate) fn step(
        &mut self,
        growth: &mut Growth,
        team: &Team,
        losses: &mut Losses,
        random: &mut Random,
        stop: &Stop,
    ) -> Option<()> {
        self.propose(growth, team, random);
        let (before, bearable) = (growth.flowers, (self.temperature * -fraction(random).ln()) as u32);
        let loss = losses.of(growth, &self.proposal);
        // The land around a move may have changed since, the more so with few fluids. So only a part of its loss counts,
        // and it is tried again now and then.
        let doubt = 2 + 20 / growth.sites.len() as u32;
        if self.proposal.is_empty() || *loss / doubt > bearable && !random.chance(1, 32) {
            return Some(());
        }
        *loss = before.saturating_sub(growth.try_move(&self.proposal, before.saturating_sub(bearable), stop)?);
        (self.moves_left, self.temperature) = (self.moves_left - 1, self.temperature * self.cooling);
        if growth.flowers > self.peak.flowers {
            self.peak.flowers = growth.flowers;
            self.peak.sites.clone_from(&growth.sites);
        }
        Some(())
    }

    /// Mostly a fluid goes to a site nearby, on the same colour of square. It changes places with any that is there.
    fn propose(&mut self, growth: &Growth, Team { maps, fixed, .. }: &Team, random: &mut Random) {
        let [fluid, other] = [(); 2].map(|()| self.movers[random.below(self.movers.len())]);
        let (garden, from) = (&growth.garden, growth.sites[fluid]);
        let (cell, differs) = (garden.sites()[from], |other| (other < garden.green()) != (fluid < garden.green()));
        let map = maps.on(square(cell) ^ usize::from(random.chance(1, 30)));
        let to = match random.below(32) {
            0 => growth.sites[other],
            // With few fluids, any site is near.
            _ if random.chance(2, growth.sites.len() + 4) => map.any(random),
            _ => {
                let territory = ((garden.rows() * garden.cols() / growth.sites.len()) as f64).sqrt();
                let spacing = map.spacing as f64;
                map.near(cell, log_uniform(random, spacing, (0.6 * territory).max(1.5 * spacing)) as usize, random)
            }
        };
        self.proposal.clear();
        match growth.fluid_on(to) {
            Some(there) if differs(there) && !fixed.has(to) => self.proposal.extend([(fluid, to), (there, from)]),
            Some(_) => {}
            // The new site gets the other colour, and so some old site must too.
            None if differs(other) && random.chance(1, 12) => {
                self.proposal.extend([(other, to), (fluid, growth.sites[other])])
            }
            None => self.proposal.push((fluid, to)),
        }
    }
}

/// What each move lost when it was last tried. Nearly all moves lose, and go on losing while distant fluids move.
#[derive(Debug)]
pub(crate) struct Losses(Vec<(u32, u32)>);

impl Losses {
    const BITS: u32 = 14;

    pub(crate) fn new() -> Self {
        Self(vec![(0, 0); 1 << Self::BITS])
    }

    /// 0 for a move that is not remembered.
    fn of(&mut self, growth: &Growth, proposal: &Move) -> &mut u32 {
        let mix = |hash: u64, &(fluid, to): &(usize, usize)| {
            let word = (growth.sites[fluid] as u64) << 25 | (to as u64) << 1 | u64::from(fluid < growth.garden.green());
            (hash.rotate_left(20) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = (proposal.iter().fold(0, mix) >> 32) as u32;
        let entry = &mut self.0[(hash >> (32 - Self::BITS)) as usize];
        if entry.0 != hash {
            *entry = (hash, 0);
        }
        &mut entry.1
    }
}
