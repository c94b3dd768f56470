//! Three fluids on many sites. Pairs are then so many, and each is used so little, that [`claims`](super::claims)
//! would cost more than they save. But one fluid has a colour to itself, and every flower borders it.
//!
//! So the search takes one such *lone* site at a time. The *count* of a rival with a third site is the claims of the lone
//! site and that rival which are awake, and not stolen, once the third is there. The third has the rival's colour, and so
//! cannot make a cell of that colour bloom. A placement grows at most the counts of its two rivals with each other.
//!
//! ```text
//!     A . 1 . B      A is alone. A and B claim 1, 2 and 3. C is nearer to 3, so the count of B with C is 2.
//!     . . 2 . .      The flowers are at most that, plus the count of C with B.
//!     . . 3 . C
//! ```

mod counts;
mod races;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;

use super::land::Land;
use super::lanes::Lanes;
use super::territory::Distances;
use crate::parallel;
pub(super) use counts::Counts;

/// The sites in each row of distances or counts.
type Vector = [u16; 32];

/// What the threads share.
#[derive(Debug)]
pub(super) struct Trios {
    /// The sites on light squares, and those on dark ones.
    kinds: [Vec<usize>; 2],
    /// Each site's column. Each kind starts a vector.
    columns: Vec<usize>,
    vectors: usize,
    /// For each cell, a row with its distance from the site of each column.
    from_cell: Vec<Vector>,
}

impl Trios {
    /// The widest lanes, in words. Each rival of a lone site needs one.
    const WIDEST: usize = 32;

    /// What it takes, if the land is small enough for 16-bit counts and distances, and each rival has a lane.
    pub(super) fn bytes(land: &Land) -> Option<usize> {
        let (sites, dark) = (land.sites.len(), land.on_dark_square.iter().filter(|&&is_dark| is_dark).count());
        let fits = land.cells() < u16::MAX.into() && dark.max(sites - dark) <= Lanes::<{ Self::WIDEST }>::COUNT;
        fits.then(|| land.cells() * (sites + 64) * size_of::<u16>())
    }

    /// About what the [`Counts`] of one thread take: some lanes for each cell, and a count for each two sites.
    pub(super) fn thread_bytes(land: &Land) -> usize {
        2 * land.sites.len() * (land.cells() + land.sites.len())
    }

    pub(super) fn new(land: &Land, distances: &Distances, threads: usize) -> Self {
        let sites = 0..land.sites.len();
        let kinds = [false, true]
            .map(|dark| sites.clone().filter(|&site| land.on_dark_square[site] == dark).collect::<Vec<_>>());
        let (mut columns, mut vectors) = (vec![0; sites.len()], 0);
        for kind in &kinds {
            kind.iter().zip(32 * vectors..).for_each(|(&site, column)| columns[site] = column);
            vectors += kind.len().div_ceil(32);
        }
        // With room to read all the lanes from the last column.
        let mut from_cell = vec![[0; 32]; land.cells() * vectors + 2 * Self::WIDEST];
        let (of_cells, room) = from_cell.split_at_mut(land.cells() * vectors);
        room.fill([u16::MAX; 32]);
        parallel::fill_rows(threads, of_cells, vectors, |rows, first| {
            rows.fill([u16::MAX; 32]);
            for (site, column) in columns.iter().enumerate() {
                for (row, &second) in rows.chunks_exact_mut(vectors).zip(&distances.of(site).as_flattened()[first..]) {
                    row[column / 32][column % 32] = second.min(u16::MAX.into()) as u16;
                }
            }
        });
        Self { kinds, columns, vectors, from_cell }
    }

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, cell: u32, vector: usize) -> fearless_simd::u16x32<S> {
        fearless_simd::u16x32::load_array_ref(simd, &self.from_cell[cell as usize * self.vectors + vector])
    }
}
