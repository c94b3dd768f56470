//! Three fluids on many sites. Pairs are then so many, and each is used so little, that [`claims`](super::claims)
//! would cost more than they save. But with only one more site to come, a count for each will do.
//!
//! A pair's *count* with a third site is the claims that it then holds awake. One of the three has a colour to
//! itself, so a placement grows at most the counts of the two pairs that this site is in.
//!
//! The third site then has the colour of the other, and cannot make a cell of that colour bloom. So a pair with many
//! late cells keeps its counts both ways round.

mod counter;

use fearless_simd::{prelude::*, u16x16};
use gridwave_core::Stop;

use super::land::Land;
use super::lanes::Lanes;
use super::territory::Distances;
use counter::Counter;

#[derive(Debug)]
pub(super) struct Trios {
    sites: usize,
    /// Each site's column. Those on dark squares come after the others, and each kind starts a vector.
    columns: Vec<usize>,
    vectors: usize,
    /// For two sites, where their row of counts starts, if the first is to have a colour to itself. Most pairs have one
    /// row for both ways round, and those that cannot tie share a row of zeros.
    rows: Vec<u32>,
    counts: Vec<[u16; 16]>,
    /// For two sites, their highest count.
    highest: Vec<u16>,
}

impl Trios {
    /// The most that it takes, if the land is small enough for 16-bit counts and distances, and each rival has a lane.
    pub(super) fn bytes(land: &Land) -> Option<usize> {
        let (sites, dark) = (land.sites.len(), land.on_dark_square.iter().filter(|&&is_dark| is_dark).count());
        let rows = (dark.pow(2) + (sites - dark).pow(2)) * 5 / 8 + land.table_len() + 3 * sites;
        let fits = land.cells() < u16::MAX.into() && dark.max(sites - dark) <= Lanes::<8>::COUNT;
        fits.then(|| rows * (sites + 32) * size_of::<u16>())
    }

    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, land: &Land, distances: &Distances, stop: &Stop) -> Option<Self> {
        let sites = land.sites.len();
        let kinds =
            [false, true].map(|dark| (0..sites).filter(|&site| land.on_dark_square[site] == dark).collect::<Vec<_>>());
        let starts = [0, kinds[0].len().div_ceil(16), kinds[0].len().div_ceil(16) + kinds[1].len().div_ceil(16)];
        let (mut columns, vectors) = (vec![0; sites], starts[2]);
        for (kind, start) in kinds.iter().zip(starts) {
            kind.iter().zip(16 * start..).for_each(|(&site, column)| columns[site] = column);
        }
        let (mut rows, mut next_row) = (vec![0; sites * sites], vectors);
        for kind in &kinds {
            for (at, site) in kind.iter().enumerate() {
                for rival in &kind[at + 1..] {
                    (rows[site * sites + rival], rows[rival * sites + site]) = (next_row as u32, next_row as u32);
                    next_row += vectors;
                }
            }
        }
        // With room to split a quarter of the rows.
        let mut counts = Vec::with_capacity(next_row + next_row / 4);
        counts.resize(next_row, [0; 16]);
        let trios = Self { sites, columns, vectors, rows, counts, highest: vec![0; sites * sites] };
        if kinds.iter().all(|kind| kind.len() <= Lanes::<2>::COUNT) {
            let counter = Counter::<2>::new(land, distances, &trios);
            trios.filled(simd, counter, &kinds, stop)
        } else {
            let counter = Counter::<8>::new(land, distances, &trios);
            trios.filled(simd, counter, &kinds, stop)
        }
    }

    #[inline(always)]
    fn filled<S: Simd, const W: usize>(
        mut self,
        simd: S,
        mut counter: Counter<W>,
        kinds: &[Vec<usize>],
        stop: &Stop,
    ) -> Option<Self> {
        let spare: Vec<usize> = (0..16 * self.vectors).filter(|column| !self.columns.contains(column)).collect();
        for kind in kinds {
            // A pair's row is whole once its earlier site has had its turn.
            for (at, &site) in kind.iter().enumerate().rev() {
                stop.check().ok()?;
                counter.count(simd, kind, at, &mut self);
                for &rival in &kind[at + 1..] {
                    let mut highest = self.tidy_row(simd, [site, rival], &spare);
                    if self.rows[site * self.sites + rival] != self.rows[rival * self.sites + site] {
                        highest = highest.max(self.tidy_row(simd, [rival, site], &spare));
                    }
                    (self.highest[site * self.sites + rival], self.highest[rival * self.sites + site]) =
                        (highest, highest);
                }
            }
        }
        Some(self)
    }

    /// Clears the columns that stand for no third site, and returns the highest count.
    #[inline(always)]
    fn tidy_row<S: Simd>(&mut self, simd: S, pair: [usize; 2], spare: &[usize]) -> u16 {
        let own = pair.map(|site| self.columns[site]);
        let counts = self.row_mut(pair[0], pair[1]);
        own.iter().chain(spare).for_each(|&column| counts.as_flattened_mut()[column] = 0);
        let mut highest = u16x16::splat(simd, 0);
        for counts in counts {
            highest = highest.max(u16x16::load_array_ref(simd, counts));
        }
        highest.reduce_max()
    }

    /// Gives `other` its own copy of their row, and says whether there was room.
    fn split(&mut self, one: usize, other: usize) -> bool {
        let (row, end) = (self.rows[one * self.sites + other] as usize, self.counts.len());
        let has_room = end + self.vectors <= self.counts.capacity();
        if has_room {
            self.counts.extend_from_within(row..row + self.vectors);
            self.rows[other * self.sites + one] = end as u32;
        }
        has_room
    }

    #[inline(always)]
    fn row_mut(&mut self, one: usize, other: usize) -> &mut [[u16; 16]] {
        &mut self.counts[self.rows[one * self.sites + other] as usize..][..self.vectors]
    }

    #[inline(always)]
    fn row(&self, alone: usize, other: usize) -> &[u16] {
        self.counts[self.rows[alone * self.sites + other] as usize..].as_flattened()
    }

    #[inline(always)]
    fn count(&self, alone: usize, other: usize, third: usize) -> u32 {
        self.row(alone, other)[self.columns[third]].into()
    }

    /// For each of the three, the most flowers if it has a colour to itself.
    #[inline(always)]
    pub(super) fn bounds(&self, [first, second, third]: [usize; 3]) -> [u32; 3] {
        [[first, second, third], [second, first, third], [third, first, second]]
            .map(|[alone, one, other]| self.count(alone, one, other) + self.count(alone, other, one))
    }

    /// How many sites in a row, from the third on, cannot grow `floor` flowers with the first two.
    pub(super) fn hopeless(&self, [first, second, from]: [usize; 3], floor: u32) -> usize {
        let [with_first, with_second] = [first, second].map(|site| &self.highest[site * self.sites..][..self.sites]);
        let (of_first, of_second) = (self.row(first, second), self.row(second, first));
        let is_hopeless = |&third: &usize| {
            let [of_first, of_second] = [of_first, of_second].map(|row| u32::from(row[self.columns[third]]));
            let [one, other] = [with_first[third], with_second[third]].map(u32::from);
            // The highest counts mostly spare looking up the true ones, which lie far apart.
            (of_first + one).max(of_second + other).max(one + other) < floor
                || (of_first + one < floor || of_first + self.count(first, third, second) < floor)
                    && (of_second + other < floor || of_second + self.count(second, third, first) < floor)
                    && (one + other < floor || {
                        let one = self.count(third, first, second);
                        one + other < floor || one + self.count(third, second, first) < floor
                    })
        };
        (from..self.sites).take_while(is_hopeless).count()
    }
}
