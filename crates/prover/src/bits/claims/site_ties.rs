//! The [`Outcomes`] of all the cells that one site ties for.

use fearless_simd::{prelude::*, u32x16};

use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::outcomes::Outcomes;
use crate::bits::territory::{Distances, NEVER};

/// The most sites that a garden with claims can have. Each needs a lane.
pub(in crate::bits) const MOST_SITES: usize = Lanes::<64>::COUNT;

/// Evaluates `$body` with `$words` as a constant: enough words of lanes for the sites of `$land`.
macro_rules! with_lanes {
    ($land:expr, $words:ident => $body:expr) => {
        with_lanes!($land, $words => $body; 0..=2 => 2, 3..=12 => 12, _ => 64)
    };
    ($land:expr, $words:ident => $body:expr; $($needed:pat => $count:literal),*) => {
        match $land.sites.len().div_ceil(64) {
            $($needed => {
                const $words: usize = $count;
                $body
            })*
        }
    };
}
pub(super) use with_lanes;

/// A cell that the site ties for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tie<const W: usize> {
    pub(super) cell: u32,
    pub(super) rivals: Lanes<W>,
    /// The rivals that come to it straight from land of their own.
    direct: Lanes<W>,
    pub(super) outcomes: Outcomes<W>,
}

#[derive(Debug)]
pub(super) struct SiteTies<const W: usize> {
    /// The first is a stand-in for every cell without a tie.
    ties: Vec<Tie<W>>,
    /// For each cell, its place in `ties`.
    places: Vec<u32>,
    /// The distance and the place of each tie, in order.
    order: Vec<u64>,
}

impl<const W: usize> SiteTies<W> {
    const NO_TIE: Tie<W> = Tie { cell: 0, rivals: Lanes::NONE, direct: Lanes::NONE, outcomes: Outcomes::UNTIED };

    pub(super) fn new(land: &Land) -> Self {
        Self { ties: vec![Self::NO_TIE], places: vec![0; land.table_len()], order: Vec::new() }
    }

    /// The ties, nearest first.
    #[inline(always)]
    pub(super) fn ties(&self) -> impl Iterator<Item = &Tie<W>> {
        self.order.iter().map(|&key| &self.ties[key as u32 as usize])
    }

    #[inline(always)]
    pub(super) fn at(&self, cell: u32) -> &Tie<W> {
        &self.ties[self.places[cell as usize] as usize]
    }

    /// Sets `site` against the sites from `first_rival` on.
    pub(super) fn find<S: Simd>(
        &mut self,
        simd: S,
        land: &Land,
        distances: &Distances,
        site: usize,
        first_rival: usize,
    ) {
        simd.vectorize(
            #[inline(always)]
            || self.find_inline(simd, land, distances, site, first_rival),
        );
    }

    #[inline(always)]
    fn find_inline<S: Simd>(&mut self, simd: S, land: &Land, distances: &Distances, site: usize, first_rival: usize) {
        self.ties.drain(1..).for_each(|tie| self.places[tie.cell as usize] = 0);
        let own = distances.of(site).as_flattened();
        for rival in (first_rival..land.sites.len()).filter(|&rival| land.can_tie(site, rival)) {
            self.find_ties(simd, land, distances, site, rival);
        }
        self.order.clear();
        let key = |(tie, place): (&Tie<W>, u64)| u64::from(own[tie.cell as usize]) << 32 | place;
        self.order.extend(self.ties.iter().zip(0..).skip(1).map(key));
        self.order.sort_unstable();
        for at in 0..self.order.len() {
            let place = self.order[at] as u32 as usize;
            self.ties[place].outcomes = self.decide(land, own, &self.ties[place]);
        }
    }

    #[inline(always)]
    fn find_ties<S: Simd>(&mut self, simd: S, land: &Land, distances: &Distances, site: usize, rival: usize) {
        let (ours, theirs) = (distances.of(site), distances.of(rival));
        for (word, (our_word, their_word)) in ours.as_chunks::<4>().0.iter().zip(theirs.as_chunks::<4>().0).enumerate()
        {
            let mut tied = 0;
            for quarter in 0..4 {
                let ours = u32x16::load_array_ref(simd, &our_word[quarter]).min(u32x16::splat(simd, NEVER - 1));
                tied |= ours.simd_eq(u32x16::load_array_ref(simd, &their_word[quarter])).to_bitmask() << (16 * quarter);
            }
            while tied != 0 {
                let cell = 64 * word + tied.trailing_zeros() as usize;
                tied &= tied - 1;
                if self.places[cell] == 0 {
                    self.places[cell] = self.ties.len() as u32;
                    self.ties.push(Tie { cell: cell as u32, ..Self::NO_TIE });
                }
                let is_theirs = |next: u32| theirs.as_flattened()[next as usize] < ours.as_flattened()[next as usize];
                let is_direct = land.neighbours[cell].into_iter().fold(false, |any, next| any | is_theirs(next));
                let tie = &mut self.ties[self.places[cell] as usize];
                tie.rivals.flip(rival);
                tie.direct.flip_if(rival, is_direct);
            }
        }
    }

    #[inline(always)]
    fn decide(&self, land: &Land, own: &[u32], tie: &Tie<W>) -> Outcomes<W> {
        let Tie { cell, rivals, direct, .. } = *tie;
        let before = land.neighbours[cell as usize].into_iter().filter(|&next| own[next as usize] < own[cell as usize]);
        Outcomes::after(before.map(|before| &self.at(before).outcomes), rivals, direct)
    }
}
