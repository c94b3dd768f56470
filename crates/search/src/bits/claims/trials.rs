//! Trying out the sites that would wake many claims.
//!
//! On a grid, one site can be a second or two behind a pair across a whole region, and so wake all of
//! it, though at most a line of it blooms. So such a site is grown with the pair, in each colour, and wakes
//! only what blooms. The other cells now settle at a new second. The sites within that are tried in
//! turn, on top of it, or else wake them. A pocket whose seal still blooms stays as it was.

use fearless_simd::prelude::*;

use super::precedence::Precedence;
use super::{Means, Sites};
use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::late::{Late, Sealed};
use crate::bits::territory::{Distances, Territory};
use crate::bits::ties::Simulation;

/// With the pair, in every colouring of the others, these fill one word of lanes.
const MOST_SITES: usize = 8;

/// A cell that a pair claims, but that does not bloom with the pair alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Doubt {
    pub(super) cell: u32,
    pub(super) thieves: Sites,
    pub(super) wakers: Sites,
}

/// A doubt within one trial.
#[derive(Clone, Copy)]
struct Open {
    doubt: usize,
    /// The sites that could change its fate.
    near: Sites,
    /// Sites that are in the trial, or whose company is dealt with elsewhere.
    passed: Sites,
    /// The pocket that it has been sealed in all along.
    pocket: Option<usize>,
}

pub(super) struct Trials<'a> {
    land: &'a Land,
    distances: &'a Distances,
    means: &'a Means,
    territory: Territory,
    simulation: Simulation<1>,
    /// The pair, and the sites on trial.
    sites: Vec<usize>,
    trials_left: usize,
}

impl<'a> Trials<'a> {
    pub(super) fn new(land: &'a Land, distances: &'a Distances, means: &'a Means) -> Self {
        let (territory, simulation) = (Territory::new(land), Simulation::default());
        Self { land, distances, means, territory, simulation, sites: Vec::new(), trials_left: 0 }
    }

    /// Replaces the wakers of `doubts` with fewer.
    pub(super) fn thin_out<S: Simd>(
        &mut self,
        simd: S,
        (precedence, late): (&Precedence, &Late),
        pair: [usize; 2],
        doubts: &mut [Doubt],
    ) {
        if doubts.len() >= self.means.least_tried {
            let open = |(at, doubt): (usize, &mut Doubt)| {
                let near = std::mem::replace(&mut doubt.wakers, Sites::NONE);
                Open { doubt: at, near, passed: doubt.thieves | Sites::of(pair), pocket: late.pocket_of(doubt.cell) }
            };
            let open: Vec<Open> = doubts.iter_mut().enumerate().map(open).collect();
            (self.sites, self.trials_left) = (pair.into(), self.means.most_trials);
            self.try_each(simd, (precedence, late), open, doubts);
        }
    }

    fn try_each<S: Simd>(
        &mut self,
        simd: S,
        (precedence, late): (&Precedence, &Late),
        mut open: Vec<Open>,
        doubts: &mut [Doubt],
    ) {
        let mut counts = vec![0; self.land.sites.len()];
        for open in &mut open {
            open.near = open.near & !open.passed & !doubts[open.doubt].wakers;
            open.near.each().for_each(|site| counts[site] += 1);
        }
        let can_try = self.sites.len() < MOST_SITES;
        let to_try = Sites::of((0..counts.len()).filter(|&site| can_try && counts[site] >= self.means.least_tried));
        for open in &open {
            doubts[open.doubt].wakers = doubts[open.doubt].wakers | open.near & !to_try;
        }
        for site in to_try.each() {
            let mut woken = Vec::new();
            for open in open.iter_mut().filter(|open| open.near.has(site) && !doubts[open.doubt].wakers.has(site)) {
                open.passed.flip(site);
                woken.push(*open);
            }
            self.sites.push(site);
            let is_tried = self.trials_left > 0 && !woken.is_empty();
            if is_tried {
                self.trials_left -= 1;
                simd.vectorize(
                    #[inline(always)]
                    || self.grow(simd),
                );
            }
            let holds = |(number, pocket): (usize, &Sealed)| {
                let blooms = |&(cell, second)| self.simulation.blooms_by(self.territory.owners[cell as usize], second);
                late.pocket_of(self.land.sites[site]) != Some(number) && pocket.seals.iter().all(blooms)
            };
            let seal_holds: Vec<bool> =
                late.pockets.iter().enumerate().map(|pocket| is_tried && holds(pocket)).collect();
            woken.retain_mut(|open| {
                let Doubt { cell, wakers, .. } = &mut doubts[open.doubt];
                let number = self.territory.owners[*cell as usize];
                if let Some(second) = is_tried.then(|| self.simulation.coloured_by(number)).flatten() {
                    (open.near, open.pocket) = (precedence.within(simd, *cell, second), None);
                } else if open.pocket.is_none_or(|pocket| !seal_holds[pocket]) {
                    wakers.flip(site);
                }
                !wakers.has(site)
            });
            if !woken.is_empty() && self.sites.len() < self.means.fluids {
                self.try_each(simd, (precedence, late), woken, doubts);
            }
            self.sites.pop();
        }
    }

    #[inline(always)]
    fn grow<S: Simd>(&mut self, simd: S) {
        let mut green = [Lanes::NONE; MOST_SITES];
        green[0] = Lanes::ALL;
        for (bit, lanes) in green[2..self.sites.len()].iter_mut().enumerate() {
            // The lanes whose number has this bit set.
            *lanes = Lanes([!(u64::MAX / ((1 << (1 << bit)) + 1))]);
        }
        self.territory.look_up(simd, self.distances, &self.sites);
        self.territory.sort(self.sites.len());
        self.simulation.load(self.land, &self.territory, self.sites.len());
        self.simulation.most_flowers(&green[..self.sites.len()], Lanes::ALL);
    }
}
