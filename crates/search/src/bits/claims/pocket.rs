//! A region that a pair's flowers seal off, or keep it from for long.
//!
//! The pair is nearest to all of it, but other sites get there first, and bloom with each other. Its
//! *rough* claims only say that such a site wakes them, so a few sites wake them all. Once the pair is chosen,
//! the pocket can be *opened*: the first and second other site in each cell's line are grown with the pair,
//! and the claim is theirs, for any site before them to steal.
//!
//! That takes a simulation for each two sites, so a pocket is opened only after its rough claims have
//! let about as many subsets through.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{dispatch, prelude::*};

use super::trials::{Doubt, MOST_SITES, Trials};
use super::words::{Claim, Words};
use super::{Claims, Ground, Means};

#[derive(Debug)]
pub(in crate::bits) struct Pocket {
    pub(in crate::bits) pair: [u16; 2],
    pub(in crate::bits) rough: Words,
    /// The pair, after those of any pockets around this one.
    sites: Vec<usize>,
    /// Each cell, with the second by which those sites alone settle it.
    cells: Vec<(u32, u32)>,
    blame: AtomicUsize,
    own: OnceLock<Option<Claims>>,
}

impl Claims {
    /// Adds the `sure` and `sleeping` claims of the last two of `sites`. The latter come from `doubts`.
    pub(super) fn add(
        &mut self,
        sites: &[usize],
        mut sure: Vec<Claim>,
        sleeping: &[Claim],
        doubts: &[Doubt],
        means: &Means,
    ) -> Option<()> {
        let (pair, rivals) = (*sites.last_chunk()?, *sites.first_chunk()?);
        if sleeping.len() >= means.least_pocket && sites.len() + 2 <= MOST_SITES.min(means.fluids) {
            let cells: Vec<_> =
                doubts.iter().filter(|doubt| doubt.wakers.any()).map(|doubt| (doubt.cell, doubt.settled)).collect();
            means.take(size_of_val(&*cells))?;
            let mut rough = Words::default();
            rough.add(sleeping, [pair, rivals], means)?;
            let (pair, sites) = (pair.map(|site| site as u16), sites.into());
            self.pockets.push(Pocket { pair, rough, sites, cells, blame: 0.into(), own: OnceLock::new() });
        } else {
            sure.extend(sleeping);
        }
        self.words.add(&sure, [pair, rivals], means)
    }

    /// Notes that no bound ruled out `subset`, against each pocket that had much to do with that.
    pub(in crate::bits) fn blame(&self, subset: &[usize], means: &Means) {
        for pocket in self.pockets.iter().filter(|pocket| pocket.pair.iter().all(|&site| subset.contains(&site.into())))
        {
            let awake =
                |word| subset.iter().fold(word, |word: super::Word, &site| word.after(site)).awake().count_ones();
            match pocket.own.get() {
                Some(own) => own.iter().for_each(|own| own.blame(subset, means)),
                None if 2 * pocket.rough.iter().map(awake).sum::<u32>() as usize >= means.least_pocket => {
                    pocket.blame.fetch_add(1, Ordering::Relaxed);
                }
                None => {}
            }
        }
    }
}

impl Pocket {
    pub(in crate::bits) fn is_worth_opening(&self, means: &Means) -> bool {
        self.blame.load(Ordering::Relaxed) >= means.least_blame
    }

    /// The claims that replace the rough ones, unless the means have run out.
    pub(in crate::bits) fn open(&self, ground: Ground) -> Option<&Claims> {
        self.own.get_or_init(|| dispatch!(ground.means.level, simd => self.take_apart(simd, ground))).as_ref()
    }

    fn take_apart<S: Simd>(&self, simd: S, ground: Ground) -> Option<Claims> {
        let (mut claims, mut trials, mut sites) = (Claims::default(), Trials::new(ground), self.sites.clone());
        let doubt = |&(cell, settled)| Doubt::new(simd, ground, &self.sites, cell, settled);
        let doubts: Vec<Doubt> = self.cells.iter().map(doubt).collect();
        for first in (0..ground.means.sites).filter(|site| !self.sites.contains(site)) {
            sites.push(first);
            let (sure, doubts) = follow(simd, ground, &mut trials, &sites, &doubts);
            claims.words.add(&sure, [[first, sites[0]], [sites[0], sites[1]]], ground.means)?;
            for second in (0..ground.means.sites).filter(|site| !self.sites.contains(site) && *site != first) {
                ground.means.stop.check().ok()?;
                sites.push(second);
                let (sure, mut doubts) = follow(simd, ground, &mut trials, &sites, &doubts);
                trials.thin_out(simd, &sites, &mut doubts);
                claims.add(
                    &sites,
                    sure,
                    &doubts.iter().filter_map(Doubt::claim).collect::<Vec<_>>(),
                    &doubts,
                    ground.means,
                )?;
                sites.pop();
            }
            sites.pop();
        }
        Some(claims)
    }
}

/// What becomes of `doubts` where the last of `sites` is the next in line: sure claims, and new doubts.
fn follow<S: Simd>(
    simd: S,
    ground: Ground,
    trials: &mut Trials,
    sites: &[usize],
    doubts: &[Doubt],
) -> (Vec<Claim>, Vec<Doubt>) {
    let (next, mut sure, mut left) = (sites[sites.len() - 1], Vec::new(), Vec::new());
    for (at, doubt) in doubts.iter().filter(|doubt| doubt.wakers.has(next)).enumerate() {
        if at == 0 {
            trials.grow(simd, sites);
        }
        match trials.settled(doubt.cell) {
            Some(settled) => left.push(Doubt::new(simd, ground, sites, doubt.cell, settled)),
            None => sure.push(Claim { thieves: ground.precedence.thieves(simd, doubt.cell, sites), wakers: None }),
        }
    }
    (sure, left)
}
