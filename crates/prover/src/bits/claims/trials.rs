//! Trying out the sites that would wake many claims.
//!
//! On a grid, one site can be a second or two behind a pair across a whole region, and so wake all of
//! it, though at most a line of it blooms. So such a site is grown with the pair, in each colour, and wakes
//! only what blooms. The other cells now settle at a new second. The sites within that which come later in
//! the cell's line are tried in turn, on top of it, or else wake them.
//!
//! ```text
//!     C A . * . B      With A and B alone, the cell a takes a colour in second 5. C is 4 away, so it would wake the
//!     # . # a # #      claim. But A stands in its way. The trial shows that a blooms with C in neither colour, and so C
//!     # . . . # #      does not wake it.
//! ```

use fearless_simd::prelude::*;

use super::words::Claim;
use super::{Context, Sites};
use crate::bits::lanes::Lanes;
use crate::bits::territory::{NEVER, Territory};
use crate::bits::ties::Simulation;
use crate::bits::tuning::Care;

/// A pair and every colouring of the others fill one word of lanes.
pub(super) const MOST_IN_A_TRIAL: usize = 8;

/// A cell that some sites claim, but that does not bloom with them alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sleeper {
    pub(super) cell: u32,
    /// The second by which it has a colour, or [`NEVER`].
    pub(super) settled: u32,
    pub(super) stolen_by: Sites,
    pub(super) woken_by: Sites,
}

impl Sleeper {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, context: Context, sites: &[usize], cell: u32, settled: u32) -> Self {
        let stolen_by = context.precedence.stolen_by(simd, cell, sites);
        let woken_by = context.precedence.within(simd, cell, settled) & !stolen_by & !Sites::of(sites.iter().copied());
        Self { cell, settled, stolen_by, woken_by }
    }

    /// Its claim, if anything wakes it.
    pub(super) fn claim(&self) -> Option<Claim> {
        self.woken_by.any().then_some(Claim { stolen_by: self.stolen_by, woken_by: Some(self.woken_by) })
    }
}

/// A sleeper within one trial.
#[derive(Clone, Copy)]
struct Open {
    sleeper: usize,
    /// The sites to try next.
    near: Sites,
    /// Those that could not wake it at first, and so were not tried in their turn.
    passed_over: Sites,
}

pub(super) struct Trials<'a> {
    context: Context<'a>,
    care: Care,
    territory: Territory,
    simulation: Simulation<1>,
    /// For the sites at hand.
    trials_left: usize,
    /// What it has done, in very rough nanoseconds.
    pub(super) work: usize,
}

impl<'a> Trials<'a> {
    pub(super) fn new(context: Context<'a>, care: Care) -> Self {
        let (territory, simulation) = (Territory::new(context.land), Simulation::default());
        Self { context, care, territory, simulation, trials_left: 0, work: 0 }
    }

    /// Leaves the `sleepers` of `sites` fewer sites that wake them.
    pub(super) fn thin_out<S: Simd>(&mut self, simd: S, sites: &[usize], sleepers: &mut [Sleeper]) {
        if sleepers.len() >= self.care.least_woken && self.care.most_trials > 0 {
            let open = |(at, sleeper): (usize, &mut Sleeper)| Open {
                sleeper: at,
                passed_over: !(sleeper.stolen_by | sleeper.woken_by),
                near: std::mem::replace(&mut sleeper.woken_by, Sites::NONE),
            };
            let open = sleepers.iter_mut().enumerate().map(open).collect();
            self.trials_left = self.care.most_trials;
            self.try_each(simd, &mut sites.to_vec(), open, sleepers);
        }
    }

    fn try_each<S: Simd>(&mut self, simd: S, sites: &mut Vec<usize>, mut open: Vec<Open>, sleepers: &mut [Sleeper]) {
        let Context { precedence, allowance, .. } = self.context;
        if open.is_empty() || sites.len() >= allowance.fluids {
            return;
        }
        self.work += 100 + 30 * open.len();
        let mut counts = vec![0; allowance.sites];
        for open in &mut open {
            open.near = open.near & !sleepers[open.sleeper].woken_by;
            open.near.each().for_each(|site| counts[site] += 1);
        }
        let to_try = Sites::of(
            (0..counts.len()).filter(|&site| sites.len() < MOST_IN_A_TRIAL && counts[site] >= self.care.least_woken),
        );
        for open in &open {
            sleepers[open.sleeper].woken_by = sleepers[open.sleeper].woken_by | open.near & !to_try;
        }
        for site in to_try.each() {
            let is_near = |open: &&Open| open.near.has(site) && !sleepers[open.sleeper].woken_by.has(site);
            let mut woken: Vec<Open> = open.iter().filter(is_near).copied().collect();
            self.work += 3 * open.len() + 50 * woken.len();
            sites.push(site);
            let is_tried = self.trials_left > 0 && !woken.is_empty();
            if is_tried {
                self.trials_left -= 1;
                self.grow(simd, sites);
            }
            woken.retain_mut(|open| {
                let Sleeper { cell, woken_by, .. } = &mut sleepers[open.sleeper];
                match is_tried.then(|| self.settled(*cell)).flatten() {
                    None | Some(NEVER) => woken_by.flip(site),
                    Some(second) => {
                        let later = !precedence.stolen_by(simd, *cell, sites) | open.passed_over;
                        open.near = precedence.within(simd, *cell, second) & later & !Sites::of(sites.iter().copied());
                    }
                }
                !woken_by.has(site)
            });
            self.try_each(simd, sites, woken, sleepers);
            sites.pop();
        }
    }

    /// Grows `sites` alone: the first green, the second red, and the others in every colouring.
    pub(super) fn grow<S: Simd>(&mut self, simd: S, sites: &[usize]) {
        let mut green = [Lanes::NONE; MOST_IN_A_TRIAL];
        green[0] = Lanes::ALL;
        for (bit, lanes) in green[2..sites.len()].iter_mut().enumerate() {
            *lanes = Lanes::with_bit(0, bit);
        }
        simd.vectorize(
            #[inline(always)]
            || self.territory.look_up(simd, self.context.distances, sites),
        );
        self.work += self.context.land.cells() / 2 + 40 * self.territory.tied.len();
        self.territory.sort(sites.len());
        self.simulate(&green[..sites.len()]);
    }

    #[inline(never)]
    fn simulate(&mut self, green: &[Lanes<1>]) {
        self.simulation.load(self.context.land, &self.territory, green.len());
        self.simulation.most_flowers(green, Lanes::ALL);
    }

    /// The second by which a cell that the pair ties for has a colour in all that was last grown, or
    /// [`NEVER`]. Nothing, if it blooms in some colouring.
    pub(super) fn settled(&self, cell: u32) -> Option<u32> {
        self.simulation.settled(self.territory.owners[cell as usize])
    }
}

#[cfg(test)]
mod tests {
    use crate::bits::Tuning;
    use crate::bits::tests::{ALL_TRIALS, EVERY_TABLE, NO_TRIALS};
    use crate::bits::tree::tests::claimed;

    #[test]
    fn a_site_that_makes_nothing_bloom_in_a_trial_wakes_nothing() {
        let garden = "3 6 2 1\n221112\n010100\n011100".parse().unwrap();
        let claimed = |care| claimed(&garden, Tuning { grades: [care; 3], ..EVERY_TABLE });
        // The first placement has C and A green, and grows one flower.
        assert_eq!((claimed(NO_TRIALS)[0], claimed(ALL_TRIALS)[0]), (2, 1));
    }
}
