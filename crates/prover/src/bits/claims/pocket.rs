//! A region that a pair's flowers seal off, or keep it from for long.
//!
//! The pair is nearest to all of it, but other sites get there first, and bloom with each other. Its
//! *coarse* claims only say that such a site wakes them, so a few sites wake them all. Once the pair is chosen,
//! the pocket can be *opened*: the first and second other site in each cell's line are grown with the pair,
//! and the claim is theirs, for any site before them to steal.
//!
//! That takes a simulation for each two sites, so a pocket is opened only after its coarse claims have
//! let about as many subsets through, and while there is credit for it.
//!
//! ```text
//!     A * B # # #      A and B are nearest to the cells p, but their flower * seals those off. C and D get there, and
//!     # p # # # #      grow a flower on the lowest. The coarse claims count every cell that C and D can wake.
//!     # p . . . C      Those of the opened pocket count only what they make bloom.
//!     # p . . . .
//!     # . . . . D
//! ```

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use fearless_simd::prelude::*;
use gridwave_base::dispatch;

use super::trials::{MOST_IN_A_TRIAL, Sleeper, Trials};
use super::words::{Claim, Words};
use super::{Allowance, Context};

/// The claims of one site with all the later ones, or those on one pocket.
#[derive(Debug, Default)]
pub(in crate::bits) struct Claims {
    pub(in crate::bits) words: Words,
    pub(in crate::bits) pockets: Vec<Pocket>,
}

#[derive(Debug)]
pub(in crate::bits) struct Pocket {
    pub(in crate::bits) pair: [u16; 2],
    pub(in crate::bits) coarse: Words,
    /// The pair, after those of any pockets around this one.
    sites: Vec<usize>,
    /// Each cell, with the second by which those sites alone settle it.
    cells: Vec<(u32, u32)>,
    let_through: AtomicUsize,
    is_being_opened: AtomicBool,
    own: OnceLock<Option<Claims>>,
}

impl Claims {
    /// Adds the `sure` and `sleeping` claims of the last two of `sites`. The latter come from `sleepers`.
    pub(super) fn add(
        &mut self,
        sites: &[usize],
        mut sure: Vec<Claim>,
        sleeping: &[Claim],
        sleepers: &[Sleeper],
        allowance: &Allowance,
    ) -> Option<()> {
        let (pair, rivals) = (*sites.last_chunk()?, *sites.first_chunk()?);
        if sleeping.len() >= allowance.tuning.least_pocket && sites.len() + 2 <= MOST_IN_A_TRIAL.min(allowance.fluids) {
            let cells: Vec<_> = sleepers
                .iter()
                .filter(|sleeper| sleeper.woken_by.any())
                .map(|sleeper| (sleeper.cell, sleeper.settled))
                .collect();
            allowance.take(size_of_val(&*cells))?;
            let mut coarse = Words::default();
            coarse.add(sleeping, [pair, rivals], allowance)?;
            let (pair, sites) = (pair.map(|site| site as u16), sites.into());
            let (let_through, is_being_opened, own) = Default::default();
            self.pockets.push(Pocket { pair, coarse, sites, cells, let_through, is_being_opened, own });
        } else {
            sure.extend(sleeping);
        }
        self.words.add(&sure, [pair, rivals], allowance)
    }

    /// Notes that no bound ruled out `subset`, against each pocket that had much to do with that.
    pub(super) fn note_let_through(&self, subset: &[usize], context: Context) {
        let allowance = context.allowance;
        for pocket in self.pockets.iter().filter(|pocket| pocket.pair.iter().all(|&site| subset.contains(&site.into())))
        {
            let awake = |word| {
                subset
                    .iter()
                    .fold(word, |word: super::Word, &site| word.after(context.newcomer(site)))
                    .awake()
                    .count_ones()
            };
            match pocket.own.get() {
                Some(own) => own.iter().for_each(|own| own.note_let_through(subset, context)),
                None if 2 * pocket.coarse.iter().map(awake).sum::<u32>() as usize >= allowance.tuning.least_pocket => {
                    pocket.let_through.fetch_add(allowance.tuning.noted_one_in, Ordering::Relaxed);
                }
                None => {}
            }
        }
    }
}

impl Pocket {
    pub(in crate::bits) fn is_worth_opening(&self, context: Context) -> bool {
        let allowance = context.allowance;
        self.let_through.load(Ordering::Relaxed) >= allowance.tuning.least_let_through
            && (self.own.get().is_some() || allowance.can_afford(likely_work(context)))
    }

    /// The claims that replace the coarse ones, unless the allowance runs out. One thread makes them, and until it has,
    /// the others go on with the coarse ones.
    pub(in crate::bits) fn open(&self, context: Context) -> Option<&Claims> {
        let take_apart = || {
            let mut trials = Trials::new(context, context.allowance.tuning.pocket_care);
            if !self.is_being_opened.swap(true, Ordering::Relaxed) {
                let _ = self
                    .own
                    .set(dispatch!(context.allowance.level, simd => self.take_apart(simd, context, &mut trials)));
            }
            trials.work
        };
        if !self.is_being_opened.load(Ordering::Relaxed) {
            context.allowance.afford(likely_work(context), take_apart);
        }
        self.own.get()?.as_ref()
    }

    fn take_apart<S: Simd>(&self, simd: S, context: Context, trials: &mut Trials) -> Option<Claims> {
        let (mut claims, mut sites) = (Claims::default(), self.sites.clone());
        let stop = context.allowance.stop().clone();
        let sleeper = |&(cell, settled)| Sleeper::new(simd, context, &self.sites, cell, settled);
        let sleepers: Vec<Sleeper> = self.cells.iter().map(sleeper).collect();
        for first in (0..context.allowance.sites).filter(|site| !self.sites.contains(site)) {
            sites.push(first);
            let (sure, sleepers) = follow(simd, context, trials, &sites, &sleepers);
            claims.words.add(&sure, [[first, sites[0]], [sites[0], sites[1]]], context.allowance)?;
            for second in (0..context.allowance.sites).filter(|site| !self.sites.contains(site) && *site != first) {
                stop.check().ok()?;
                sites.push(second);
                let (sure, mut sleepers) = follow(simd, context, trials, &sites, &sleepers);
                trials.thin_out(simd, &sites, &mut sleepers);
                claims.add(
                    &sites,
                    sure,
                    &sleepers.iter().filter_map(Sleeper::claim).collect::<Vec<_>>(),
                    &sleepers,
                    context.allowance,
                )?;
                sites.pop();
            }
            sites.pop();
        }
        Some(claims)
    }
}

/// About the least that opening a pocket takes: a simulation for each two sites.
fn likely_work(context: Context) -> usize {
    context.allowance.sites.pow(2) * context.land.cells() / 2
}

/// What becomes of `sleepers` where the last of `sites` is the next in line: sure claims, and new sleepers.
fn follow<S: Simd>(
    simd: S,
    context: Context,
    trials: &mut Trials,
    sites: &[usize],
    sleepers: &[Sleeper],
) -> (Vec<Claim>, Vec<Sleeper>) {
    let (next, mut sure, mut left) = (sites[sites.len() - 1], Vec::new(), Vec::new());
    for (at, sleeper) in sleepers.iter().filter(|sleeper| sleeper.woken_by.has(next)).enumerate() {
        if at == 0 {
            trials.grow(simd, sites);
        }
        match trials.settled(sleeper.cell) {
            Some(settled) => left.push(Sleeper::new(simd, context, sites, sleeper.cell, settled)),
            None => {
                sure.push(Claim { stolen_by: context.precedence.stolen_by(simd, sleeper.cell, sites), woken_by: None })
            }
        }
    }
    (sure, left)
}

#[cfg(test)]
mod tests {
    use crate::bits::Tuning;
    use crate::bits::tests::{EVERY_TABLE, NO_TRIALS};
    use crate::bits::tree::tests::claimed;

    #[test]
    fn an_opened_pocket_claims_only_what_blooms() {
        let garden = "5 6 2 2\n212000\n010000\n011112\n011111\n011112".parse().unwrap();
        let claimed = |least_let_through| {
            claimed(&garden, Tuning { least_let_through, least_pocket: 1, grades: [NO_TRIALS; 3], ..EVERY_TABLE })
        };
        // The second placement has A and C green, and grows six flowers.
        assert_eq!((claimed(usize::MAX)[1], claimed(0)[1]), (8, 6));
    }
}
