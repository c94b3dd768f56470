//! Claims as bits, so that choosing a site is one operation on 64 of them.

use super::allowance::WORD_BYTES;
use super::listed::{self, Listed, Seconds};
use super::{Allowance, Sites};

/// A claim before it is put into a table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub(super) stolen_by: Sites,
    /// Absent for a sure claim.
    pub(super) woken_by: Option<Sites>,
}

/// Up to 64 claims of one pair, a bit each.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::bits) struct Word<'t> {
    /// The sites that must be chosen.
    pub(in crate::bits) pair: [u16; 2],
    /// The sites that must have opposite colours: the pair, or else that of the pocket in which it lies.
    pub(in crate::bits) rivals: [u16; 2],
    /// The claims that are not stolen.
    pub(in crate::bits) claims: u64,
    /// Those of them that are asleep.
    pub(in crate::bits) asleep: u64,
    /// A list has an entry for each claim. A table has, for each site, the claims that it steals. If some are asleep, it
    /// then has those that each site wakes.
    effects: &'t [u64],
}

const _: () = assert!(size_of::<Word>() <= WORD_BYTES);

/// A site, with what a word needs to look it up.
#[derive(Clone, Copy, Debug)]
pub(in crate::bits) struct Newcomer<'t> {
    pub(super) site: usize,
    /// How far its wakes are from the end of a table.
    pub(super) from_end: usize,
    /// Only for listed words.
    pub(super) seconds: Option<Seconds<'t>>,
}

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

    /// Only for a tabled word.
    #[inline(always)]
    pub(in crate::bits) fn steals(&self) -> &'t [u64] {
        self.effects
    }

    /// Only for a tabled word with claims asleep.
    #[inline(always)]
    pub(in crate::bits) fn wakes(&self) -> &'t [u64] {
        &self.effects[self.effects.len() / 2..]
    }

    /// Forgets the sleeping claims that none of `sites` wakes. A listed word can only be asked about no sites.
    #[inline(always)]
    pub(in crate::bits) fn keep_wakeable(&mut self, sites: &[usize]) {
        if self.asleep != 0 {
            let (wakes, awake) = (self.wakes(), self.awake());
            self.asleep &= sites.iter().fold(0, |all, &site| all | wakes[site]);
            self.claims = awake | self.asleep;
        }
    }

    /// The claims that `newcomer` steals, and the sleeping ones that it wakes.
    #[inline(always)]
    pub(in crate::bits) fn effects(&self, newcomer: Newcomer) -> [u64; 2] {
        let [steals, wakes] = match newcomer.seconds {
            // Where nothing sleeps, the second is the first again. That spares a branch which would be a coin toss.
            None => [self.effects[newcomer.site], self.effects[self.effects.len() - newcomer.from_end]],
            Some(seconds) => listed::effects(self.effects, self.claims, self.pair, newcomer.site, seconds),
        };
        [steals, wakes & self.asleep & !steals]
    }

    /// What is left once `newcomer` is chosen.
    #[inline(always)]
    pub(in crate::bits) fn after(self, newcomer: Newcomer) -> Self {
        let [steals, wakes] = self.effects(newcomer);
        Self { claims: self.claims & !steals, asleep: self.asleep & !(steals | wakes), ..self }
    }
}

/// Words, and the tables or lists that they point into.
#[derive(Debug, Default)]
pub(in crate::bits) struct Words(Vec<(Word<'static>, Box<[u64]>)>);

impl Words {
    /// Adds tabled words for the `claims` of `pair`, unless the allowance runs out.
    pub(super) fn add(&mut self, claims: &[Claim], sites: [[usize; 2]; 2], allowance: &Allowance) -> Option<()> {
        claims.chunks(64).try_for_each(|claims| {
            let has_sleepers = claims.iter().any(|claim| claim.woken_by.is_some());
            let (mut table, mut asleep) = (vec![0; allowance.sites << u8::from(has_sleepers)], 0);
            for (claim, bit) in claims.iter().zip((0..).map(|at| 1 << at)) {
                claim.stolen_by.each().for_each(|site| table[site] |= bit);
                if let Some(woken_by) = claim.woken_by {
                    asleep |= bit;
                    woken_by.each().for_each(|site| table[allowance.sites + site] |= bit);
                }
            }
            self.push(sites, claims.len(), asleep, table.into(), allowance)
        })
    }

    /// The same for listed words.
    pub(super) fn add_listed(&mut self, claims: &[Listed], pair: [usize; 2], allowance: &Allowance) -> Option<()> {
        claims.chunks(64).try_for_each(|claims| {
            let asleep = claims.iter().rfold(0, |bits, claim| bits << 1 | u64::from(claim.woken_within.is_some()));
            self.push([pair, pair], claims.len(), asleep, claims.iter().map(Listed::packed).collect(), allowance)
        })
    }

    /// Adds a word of `count` claims.
    fn push(
        &mut self,
        sites: [[usize; 2]; 2],
        count: usize,
        asleep: u64,
        effects: Box<[u64]>,
        allowance: &Allowance,
    ) -> Option<()> {
        // A vector may have twice the room that it needs.
        allowance.take_for_word(size_of_val(&*effects) + 2 * size_of::<(Word, Box<[u64]>)>())?;
        let [pair, rivals] = sites.map(|sites| sites.map(|site| site as u16));
        self.0.push((Word { pair, rivals, claims: u64::MAX >> (64 - count), asleep, effects: &[] }, effects));
        Some(())
    }

    #[inline(always)]
    pub(in crate::bits) fn iter(&self) -> impl Iterator<Item = Word<'_>> {
        self.0.iter().map(|(word, effects)| Word { effects, ..*word })
    }
}
