//! Claims as bits, so that choosing a site is one operation on 64 of them.

use super::allowance::WORD_BYTES;
use super::{Allowance, Sites};

/// Asking more candidates than this which claims they wake costs more than it saves.
const MOST_ASKED: usize = 48;

/// A claim before it is packed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub(super) stolen_by: Sites,
    /// Absent for a sure claim.
    pub(super) woken_by: Option<Sites>,
}

/// Up to 64 claims of one pair, a bit each.
#[derive(Clone, Copy, Debug)]
pub(in crate::bits) struct Word<'t> {
    /// The sites that must be chosen.
    pub(in crate::bits) pair: [u16; 2],
    /// The sites that must have opposite colours: the pair, or else that of the pocket in which it lies.
    pub(in crate::bits) rivals: [u16; 2],
    /// The claims that are not stolen.
    pub(in crate::bits) claims: u64,
    /// Those of them that are asleep.
    pub(in crate::bits) asleep: u64,
    /// For each site, the claims that it steals. If some are asleep, then for each site those that it
    /// wakes, and last the most that any one wakes.
    effects: &'t [u64],
}

const _: () = assert!(size_of::<Word>() <= WORD_BYTES);

impl<'t> Word<'t> {
    /// The same, with its sites in the order of `pair`.
    #[inline(always)]
    pub(in crate::bits) fn of(self, pair: [u16; 2]) -> Self {
        Self { pair, ..self }
    }

    #[inline(always)]
    pub(in crate::bits) fn awake(&self) -> u64 {
        self.claims & !self.asleep
    }

    #[inline(always)]
    pub(in crate::bits) fn steals(&self) -> &'t [u64] {
        self.effects
    }

    /// Only for a word with claims asleep.
    #[inline(always)]
    pub(in crate::bits) fn wakes(&self) -> &'t [u64] {
        &self.effects[self.effects.len() / 2..]
    }

    /// Forgets the sleeping claims that none of `sites` wakes, and returns the most claims that can be
    /// awake once `count` of them are chosen.
    #[inline(always)]
    pub(in crate::bits) fn most_awake(&mut self, sites: &[usize], count: usize) -> u32 {
        let awake = self.awake();
        if self.asleep == 0 || count == 0 {
            return awake.count_ones();
        }
        if sites.len() > MOST_ASKED {
            return awake.count_ones()
                + self.asleep.count_ones().min(self.effects[self.effects.len() - 1] as u32 * count as u32);
        }
        let (wakes, mut by_any, mut by_one) = (self.wakes(), 0, 0);
        for &site in sites {
            let woken = self.asleep & wakes[site];
            (by_any, by_one) = (by_any | woken, by_one.max(woken.count_ones()));
        }
        (self.claims, self.asleep) = (awake | by_any, by_any);
        awake.count_ones() + by_any.count_ones().min(by_one * count as u32)
    }

    /// What is left once `site` is chosen.
    #[inline(always)]
    pub(in crate::bits) fn after(mut self, site: usize) -> Self {
        self.claims &= !self.steals()[site];
        if self.asleep != 0 {
            self.asleep &= self.claims & !self.wakes()[site];
        }
        self
    }
}

/// Words, and the tables that they point into.
#[derive(Debug, Default)]
pub(in crate::bits) struct Words(Vec<(Word<'static>, Box<[u64]>)>);

impl Words {
    /// Packs the claims of `pair`, unless the allowance runs out.
    pub(super) fn add(
        &mut self,
        claims: &[Claim],
        [pair, rivals]: [[usize; 2]; 2],
        allowance: &Allowance,
    ) -> Option<()> {
        let [pair, rivals] = [pair, rivals].map(|sites| sites.map(|site| site as u16));
        for claims in claims.chunks(64) {
            let mut word = Word { pair, rivals, claims: 0, asleep: 0, effects: &[] };
            let has_sleepers = claims.iter().any(|claim| claim.woken_by.is_some());
            let mut effects: Box<[u64]> =
                vec![0; if has_sleepers { 2 * allowance.sites + 1 } else { allowance.sites }].into();
            allowance.take_for_word(size_of_val(&*effects))?;
            for (claim, bit) in claims.iter().zip((0..).map(|at| 1 << at)) {
                word.claims |= bit;
                claim.stolen_by.each().for_each(|site| effects[site] |= bit);
                if let Some(woken_by) = claim.woken_by {
                    word.asleep |= bit;
                    woken_by.each().for_each(|site| effects[allowance.sites + site] |= bit);
                }
            }
            if let [wakes @ .., most] = &mut effects[allowance.sites..] {
                *most = wakes.iter().map(|woken| woken.count_ones()).max().unwrap_or(0).into();
            }
            self.0.push((word, effects));
        }
        Some(())
    }

    pub(super) fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }

    #[inline(always)]
    pub(in crate::bits) fn iter(&self) -> impl Iterator<Item = Word<'_>> {
        self.0.iter().map(|(word, effects)| Word { effects, ..*word })
    }
}
