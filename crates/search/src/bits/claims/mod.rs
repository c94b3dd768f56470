//! Which cells can bloom, judged two sites at a time.
//!
//! What has happened to a cell by second t depends only on the chosen sites within t of it. So let
//! each pair of sites grow alone, in opposite colours, and see what becomes of the cells that it ties for:
//!
//! | Alone, the cell | The pair's *claim* on it is |
//! |---|---|
//! | blooms, on time or late | *sure* |
//! | takes a colour late, at second T | *asleep*, until a third site within T is chosen |
//! | is never reached | asleep, until a site can disturb a flower that seals it off, or two lie inside the seal |
//! | takes a colour on time | none, if no further ties can change that ([`duels`]); else asleep until one comes |
//!
//! A chosen site that goes before the pair ([`precedence`]) *steals* the claim. Every flower of a
//! placement then has a claim that is awake, is not stolen, and whose pair has opposite colours.
//!
//! ```text
//!     A . 1 . B      A and B claim 1, 2 and 3, all sure.
//!     . . 2 . .      C is nearer to 3, and steals it.
//!     . . 3 . C      With C chosen, A and B grow at most two flowers between them.
//! ```
//!
//! A corridor is entered only at its ends, so a late stretch of one holds at most one flower, and
//! is one claim.
//!
//! Two sites in a nook can seal off most of the garden, and nearly any two others would wake all of
//! it. But while the seal holds, such a *pocket* is a garden of its own. So once both are chosen, the
//! pocket's own claims take the place of those rough ones.

mod draft;
mod duels;
mod means;
mod precedence;
mod trials;

use std::sync::OnceLock;

use fearless_simd::dispatch;

use super::land::Land;
use super::lanes::Lanes;
use super::territory::Distances;
pub(super) use means::Means;

/// A set of sites.
type Sites = Lanes<8>;
pub(super) const MOST_SITES: usize = Sites::COUNT;

/// Up to 64 claims of one pair, a bit each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'t> {
    pub(super) pair: [u32; 2],
    /// The claims that are not stolen.
    pub(super) claims: u64,
    /// Those of them that are asleep.
    pub(super) asleep: u64,
    /// For each site, the claims that it steals. If some are asleep, then for each site those that it wakes.
    effects: &'t [u64],
}

impl<'t> Word<'t> {
    pub(super) const EMPTY: Self = Self { pair: [0; 2], claims: 0, asleep: 0, effects: &[] };

    /// The same, with its sites in the order of `pair`.
    #[inline(always)]
    pub(super) fn of(self, pair: [u32; 2]) -> Self {
        Self { pair, ..self }
    }

    #[inline(always)]
    pub(super) fn awake(&self) -> u64 {
        self.claims & !self.asleep
    }

    #[inline(always)]
    pub(super) fn steals(&self) -> &'t [u64] {
        self.effects
    }

    /// Only for a word with claims asleep.
    #[inline(always)]
    pub(super) fn wakes(&self) -> &'t [u64] {
        &self.effects[self.effects.len() / 2..]
    }

    /// Forgets the sleeping claims that none of `sites` wakes, and returns the most claims that can be
    /// awake once `count` of them are chosen.
    #[inline(always)]
    pub(super) fn most_awake(&mut self, sites: &[usize], count: usize) -> u32 {
        let awake = self.awake();
        if self.asleep == 0 || count == 0 {
            return awake.count_ones();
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
    pub(super) fn after(mut self, site: usize) -> Self {
        self.claims &= !self.steals()[site];
        if self.asleep != 0 {
            self.asleep &= self.claims & !self.wakes()[site];
        }
        self
    }
}

/// Words, and the tables that they point into.
#[derive(Debug, Default)]
pub(super) struct Words(Vec<(Word<'static>, Box<[u64]>)>);

impl Words {
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = Word<'_>> {
        self.0.iter().map(|(word, effects)| Word { effects, ..*word })
    }
}

/// All the claims on some land.
#[derive(Debug, Default)]
pub(super) struct Claims {
    pub(super) words: Words,
    pub(super) pockets: Vec<Pocket>,
}

/// Much land that one pair seals off, with sites in it.
#[derive(Debug)]
pub(super) struct Pocket {
    pub(super) pair: [u32; 2],
    /// The pair's claims on it, which the sites inside wake.
    pub(super) rough: Words,
    land: Land,
    /// For each of its cells, the sites that steal it from the pair.
    thieves: Vec<Sites>,
    own: OnceLock<Option<Claims>>,
}

impl Claims {
    /// Nothing, if the means run out or the work is stopped.
    pub(super) fn new(land: &Land, distances: &Distances, means: &Means) -> Option<Self> {
        Self::except(&[], land, distances, means)
    }

    /// `thieves` has for each cell, or for none, more sites that steal its claims.
    fn except(thieves: &[Sites], land: &Land, distances: &Distances, means: &Means) -> Option<Self> {
        if land.sites.len() <= Lanes::<2>::COUNT {
            dispatch!(means.level, simd => draft::claims::<_, 2>(simd, land, distances, thieves, means))
        } else {
            dispatch!(means.level, simd => draft::claims::<_, 8>(simd, land, distances, thieves, means))
        }
    }
}

impl Pocket {
    /// The claims of the sites inside, as if the rest of the garden were lake. They are made on first use.
    pub(super) fn open(&self, means: &Means) -> Option<&Claims> {
        let make = || {
            means.take(Distances::bytes(&self.land))?;
            let distances = Distances::new(&self.land, &means.stop)?;
            let claims = Claims::except(&self.thieves, &self.land, &distances, means);
            means.give_back(Distances::bytes(&self.land));
            claims
        };
        self.own.get_or_init(make).as_ref()
    }
}
