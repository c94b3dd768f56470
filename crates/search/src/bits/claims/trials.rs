//! Trying out the sites that would wake many claims.
//!
//! On a grid, one site can be a second or two behind a pair across a whole region, and so wake all of
//! it, though at most a line of it blooms. So such a site is grown with the pair, in each colour, and wakes
//! only what blooms. The other cells now settle at a new second. The sites within that are tried in
//! turn, on top of it, or else wake them.

use fearless_simd::prelude::*;

use super::words::Claim;
use super::{Ground, Sites};
use crate::bits::lanes::Lanes;
use crate::bits::territory::{NEVER, Territory};
use crate::bits::ties::Simulation;

/// A pair and every colouring of the others fill one word of lanes.
pub(super) const MOST_SITES: usize = 8;

/// A cell that some sites claim, but that does not bloom with them alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Doubt {
    pub(super) cell: u32,
    /// The second by which it has a colour, or [`NEVER`].
    pub(super) settled: u32,
    pub(super) thieves: Sites,
    pub(super) wakers: Sites,
}

impl Doubt {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, ground: Ground, sites: &[usize], cell: u32, settled: u32) -> Self {
        let thieves = ground.precedence.thieves(simd, cell, sites);
        let wakers = ground.precedence.within(simd, cell, settled) & !thieves & !Sites::of(sites.iter().copied());
        Self { cell, settled, thieves, wakers }
    }

    /// Its claim, if anything wakes it.
    pub(super) fn claim(&self) -> Option<Claim> {
        self.wakers.any().then_some(Claim { thieves: self.thieves, wakers: Some(self.wakers) })
    }
}

/// A doubt within one trial.
#[derive(Clone, Copy)]
struct Open {
    doubt: usize,
    /// The sites that could change its fate.
    near: Sites,
    /// Sites that are in the trial, or whose company is dealt with elsewhere.
    passed: Sites,
}

pub(super) struct Trials<'a> {
    ground: Ground<'a>,
    territory: Territory,
    simulation: Simulation<1>,
    /// For the sites at hand, and for all.
    trials_left: [usize; 2],
}

impl<'a> Trials<'a> {
    pub(super) fn new(ground: Ground<'a>) -> Self {
        Self {
            ground,
            territory: Territory::new(ground.land),
            simulation: Simulation::default(),
            trials_left: ground.means.most_trials,
        }
    }

    /// Replaces the wakers of the `doubts` of `sites` with fewer.
    pub(super) fn thin_out<S: Simd>(&mut self, simd: S, sites: &[usize], doubts: &mut [Doubt]) {
        if doubts.len() >= self.ground.means.least_tried {
            let own = Sites::of(sites.iter().copied());
            let open = |(at, doubt): (usize, &mut Doubt)| Open {
                doubt: at,
                near: std::mem::replace(&mut doubt.wakers, Sites::NONE),
                passed: doubt.thieves | own,
            };
            let open = doubts.iter_mut().enumerate().map(open).collect();
            // A pocket has a claim for each two sites, and so must be thriftier with each.
            self.trials_left[0] = self.ground.means.most_trials[0] / if sites.len() > 2 { 16 } else { 1 };
            self.try_each(simd, &mut sites.to_vec(), open, doubts);
        }
    }

    fn try_each<S: Simd>(&mut self, simd: S, sites: &mut Vec<usize>, mut open: Vec<Open>, doubts: &mut [Doubt]) {
        let Ground { precedence, means, .. } = self.ground;
        if open.is_empty() || sites.len() >= means.fluids {
            return;
        }
        let mut counts = vec![0; means.sites];
        for open in &mut open {
            open.near = open.near & !open.passed & !doubts[open.doubt].wakers;
            open.near.each().for_each(|site| counts[site] += 1);
        }
        let to_try =
            Sites::of((0..counts.len()).filter(|&site| sites.len() < MOST_SITES && counts[site] >= means.least_tried));
        for open in &open {
            doubts[open.doubt].wakers = doubts[open.doubt].wakers | open.near & !to_try;
        }
        for site in to_try.each() {
            let mut woken = Vec::new();
            for open in open.iter_mut().filter(|open| open.near.has(site) && !doubts[open.doubt].wakers.has(site)) {
                open.passed.flip(site);
                woken.push(*open);
            }
            sites.push(site);
            let is_tried = !self.trials_left.contains(&0) && !woken.is_empty();
            if is_tried {
                self.trials_left = self.trials_left.map(|left| left - 1);
                self.grow(simd, sites);
            }
            woken.retain_mut(|open| {
                let Doubt { cell, wakers, .. } = &mut doubts[open.doubt];
                match is_tried.then(|| self.settled(*cell)).flatten() {
                    None | Some(NEVER) => wakers.flip(site),
                    Some(second) => open.near = precedence.within(simd, *cell, second),
                }
                !wakers.has(site)
            });
            self.try_each(simd, sites, woken, doubts);
            sites.pop();
        }
    }

    /// Grows `sites` alone: the first green, the second red, and the others in every colouring.
    pub(super) fn grow<S: Simd>(&mut self, simd: S, sites: &[usize]) {
        let mut green = [Lanes::NONE; MOST_SITES];
        green[0] = Lanes::ALL;
        for (bit, lanes) in green[2..sites.len()].iter_mut().enumerate() {
            // The lanes whose number has this bit set.
            *lanes = Lanes([!(u64::MAX / ((1 << (1 << bit)) + 1))]);
        }
        simd.vectorize(
            #[inline(always)]
            || self.territory.look_up(simd, self.ground.distances, sites),
        );
        self.territory.sort(sites.len());
        self.simulate(&green[..sites.len()]);
    }

    #[inline(never)]
    fn simulate(&mut self, green: &[Lanes<1>]) {
        self.simulation.load(self.ground.land, &self.territory, green.len());
        self.simulation.most_flowers(green, Lanes::ALL);
    }

    /// The second by which a cell that the pair ties for has a colour in all that was last grown, or
    /// [`NEVER`]. Nothing, if it blooms in some colouring.
    pub(super) fn settled(&self, cell: u32) -> Option<u32> {
        self.simulation.settled(self.territory.owners[cell as usize])
    }
}
