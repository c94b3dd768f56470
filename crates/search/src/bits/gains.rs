//! The branch bound: what the sites still to be chosen can add.
//!
//! Let S be chosen, and let Q be the rest of a subset. A counted cell of the whole subset is one of:
//!
//! - a counted cell of S;
//! - a counted tie of a site in Q with S, or with another site in Q;
//! - tied three ways with every tie quiet. It is then in three sets of quiet ties, each of a site in Q
//!   with S or with another in Q, so a third of each such set covers it.
//!
//! Only the sizes of those sets are needed, so a branch is judged without touching a bitset. The
//! bound forgets that new sites take cells away, so it acts only on the last few levels.

use fearless_simd::{prelude::*, u64x8};

use super::pairs::{PairTable, Standing};

/// The numbers of a newcomer's ties with some sites.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gain {
    counted: u32,
    quiet: u32,
}

impl Gain {
    #[inline(always)]
    pub(super) fn of<S: Simd>(simd: S, standings: &[Standing]) -> Self {
        let mut both = u64x8::splat(simd, 0);
        for standing in standings {
            both +=
                standing.load(simd).counted_ties().count_ones() | standing.load(simd).quiet_ties().count_ones() << 32;
        }
        let both = both.reduce_sum();
        Self { counted: both as u32, quiet: (both >> 32) as u32 }
    }

    #[inline(always)]
    fn thirds(self) -> u32 {
        3 * self.counted + self.quiet
    }
}

#[derive(Debug)]
pub(super) struct BranchBound {
    /// `after[a]` holds the gain of each site after a, with a alone.
    after: Vec<Vec<Gain>>,
    /// `richest[a]` holds for each site after a its largest gain, in thirds, with another after a.
    richest: Vec<Vec<u32>>,
}

impl BranchBound {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, pairs: &PairTable) -> Self {
        let sites = pairs.on_dark_square.len();
        let mut after = vec![Vec::new(); sites];
        for (site, gains) in after.iter_mut().enumerate() {
            for standings in pairs.after(site).chunks_exact(pairs.chunks) {
                gains.push(Gain::of(simd, standings));
            }
        }
        let mut richest = vec![Vec::new(); sites];
        for site in (1..sites).rev() {
            let with_site = after[site].iter().map(|gain| gain.thirds());
            let others = with_site.clone().zip(&richest[site]).map(|(new, &old)| new.max(old));
            richest[site - 1] = [with_site.max().unwrap_or(0)].into_iter().chain(others).collect();
        }
        Self { after, richest }
    }

    /// The most cells that `last` can add after `site`. `gains` has the gains with the sites before `site`.
    #[inline(always)]
    pub(super) fn of_last(&self, gains: &[Gain], site: usize, last: usize) -> u32 {
        let pair = self.after[site][last - site - 1];
        gains[last].counted + pair.counted + pair.quiet.min(gains[last].quiet).min(gains[site].quiet)
    }

    /// The most cells that `count` more sites can add after `site`, for a `count` up to [`MOST_AHEAD`].
    #[inline(always)]
    pub(super) fn of_rest(&self, gains: &[Gain], site: usize, count: usize) -> u32 {
        let mut largest = [0; MOST_AHEAD];
        for ((gain, pair), richest) in gains[site + 1..].iter().zip(&self.after[site]).zip(&self.richest[site]) {
            // In sixths: each pair among the newcomers is shared between its two.
            let mut sixths = 2 * (gain.thirds() + pair.thirds()) + (count as u32 - 1) * richest;
            for kept in &mut largest {
                (*kept, sixths) = (sixths.max(*kept), sixths.min(*kept));
            }
        }
        (2 * gains[site].quiet + largest[..count].iter().sum::<u32>()) / 6
    }
}

/// How many sites ahead the bound looks. Farther off, it is too loose to act.
pub(super) const MOST_AHEAD: usize = 3;
