//! The [`Outcomes`] of all the cells that one site ties for.

use fearless_simd::{prelude::*, u32x16};

use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::outcomes::Outcomes;
use crate::bits::territory::{Distances, NEVER};

/// A cell that the site ties for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contest<const W: usize> {
    pub(super) cell: u32,
    pub(super) rivals: Lanes<W>,
    /// The rivals that come to it straight from land of their own.
    flanking: Lanes<W>,
    pub(super) outcomes: Outcomes<W>,
}

#[derive(Debug)]
pub(super) struct Duels<const W: usize> {
    /// The first is a stand-in for every cell without a tie.
    contests: Vec<Contest<W>>,
    /// For each cell, its place in `contests`.
    places: Vec<u32>,
    /// The distance and the place of each contest, in order.
    order: Vec<u64>,
}

impl<const W: usize> Duels<W> {
    const NO_CONTEST: Contest<W> =
        Contest { cell: 0, rivals: Lanes::NONE, flanking: Lanes::NONE, outcomes: Outcomes::UNCONTESTED };

    /// The most that it takes beyond a thread's own allowance for each cell.
    pub(super) fn bytes(land: &Land) -> usize {
        land.cells() * (size_of::<Contest<W>>() - size_of::<Contest<2>>())
    }

    pub(super) fn new(land: &Land) -> Self {
        Self { contests: vec![Self::NO_CONTEST], places: vec![0; land.table_len()], order: Vec::new() }
    }

    /// The contests, nearest first.
    #[inline(always)]
    pub(super) fn contests(&self) -> impl Iterator<Item = &Contest<W>> {
        self.order.iter().map(|&key| &self.contests[key as u32 as usize])
    }

    #[inline(always)]
    pub(super) fn at(&self, cell: u32) -> &Contest<W> {
        &self.contests[self.places[cell as usize] as usize]
    }

    /// Sets `site` against the sites from `first_rival` on.
    pub(super) fn fight<S: Simd>(
        &mut self,
        simd: S,
        land: &Land,
        distances: &Distances,
        site: usize,
        first_rival: usize,
    ) {
        simd.vectorize(
            #[inline(always)]
            || self.fight_inline(simd, land, distances, site, first_rival),
        );
    }

    #[inline(always)]
    fn fight_inline<S: Simd>(&mut self, simd: S, land: &Land, distances: &Distances, site: usize, first_rival: usize) {
        self.contests.drain(1..).for_each(|contest| self.places[contest.cell as usize] = 0);
        let own = distances.of(site).as_flattened();
        for rival in (first_rival..land.sites.len()).filter(|&rival| land.can_tie(site, rival)) {
            self.find_ties(simd, land, distances, site, rival);
        }
        self.order.clear();
        let key = |(contest, place): (&Contest<W>, u64)| u64::from(own[contest.cell as usize]) << 32 | place;
        self.order.extend(self.contests.iter().zip(0..).skip(1).map(key));
        self.order.sort_unstable();
        for at in 0..self.order.len() {
            let place = self.order[at] as u32 as usize;
            self.contests[place].outcomes = self.decide(land, own, &self.contests[place]);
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
                    self.places[cell] = self.contests.len() as u32;
                    self.contests.push(Contest { cell: cell as u32, ..Self::NO_CONTEST });
                }
                let is_theirs = |next: u32| theirs.as_flattened()[next as usize] < ours.as_flattened()[next as usize];
                let is_flanking = land.neighbours[cell].into_iter().fold(false, |any, next| any | is_theirs(next));
                let contest = &mut self.contests[self.places[cell] as usize];
                contest.rivals.flip(rival);
                contest.flanking.flip_if(rival, is_flanking);
            }
        }
    }

    #[inline(always)]
    fn decide(&self, land: &Land, own: &[u32], contest: &Contest<W>) -> Outcomes<W> {
        let Contest { cell, rivals, flanking, .. } = *contest;
        let before = land.neighbours[cell as usize].into_iter().filter(|&next| own[next as usize] < own[cell as usize]);
        Outcomes::after(before.map(|before| &self.at(before).outcomes), rivals, flanking)
    }
}
