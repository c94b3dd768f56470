//! What happens on time to the cells that one site ties for, against every rival at once.
//!
//! The site is green, and each lane holds one rival, in red. What reaches a cell at its distance has
//! come along shortest paths, so one pass in order of distance decides it.
//!
//! A site that beats two rivals one at a time may still lose to both, if each cuts off one of its
//! ways. So the pass also keeps a set of rivals that it beats *firmly*: all together, and therefore in
//! any company and any colours, since less red or more green never takes a cell from green.

use fearless_simd::{prelude::*, u32x16};

use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::territory::{Distances, NEVER};

/// The rivals against which a cell ends so, on time. One that is farther off counts as beaten.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcomes<const W: usize> {
    pub(super) green: Lanes<W>,
    pub(super) red: Lanes<W>,
    pub(super) flower: Lanes<W>,
    /// Against all of these together, the cell is green.
    pub(super) firm: Lanes<W>,
    /// Against all of these together, it is not red.
    never_red: Lanes<W>,
}

impl<const W: usize> Outcomes<W> {
    const UNCONTESTED: Self =
        Self { green: Lanes::ALL, red: Lanes::NONE, flower: Lanes::NONE, firm: Lanes::ALL, never_red: Lanes::ALL };
}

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
        let (mut green, mut red) = (Lanes::NONE, flanking);
        // Green is sure to come by any one way, but red must be kept off all of them.
        let (mut green_comes, mut no_red_comes) = (Lanes::NONE, rivals & !flanking);
        for before in land.neighbours[cell as usize] {
            if own[before as usize] < own[cell as usize] {
                let before = &self.at(before).outcomes;
                (green, red) = (green | before.green, red | before.red);
                green_comes = larger(green_comes, before.firm & rivals);
                no_red_comes = no_red_comes & before.never_red;
            }
        }
        Outcomes {
            green: green & !red | !rivals,
            red: red & !green & rivals,
            flower: green & red & rivals,
            firm: green_comes & no_red_comes | !rivals,
            never_red: larger(green_comes, no_red_comes) | !rivals,
        }
    }
}

#[inline(always)]
fn larger<const W: usize>(one: Lanes<W>, other: Lanes<W>) -> Lanes<W> {
    if one.count() >= other.count() { one } else { other }
}
