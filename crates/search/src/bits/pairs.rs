//! The pair bound: which cells can bloom, judged two sites at a time.
//!
//! Take a cell whose nearest chosen sites are exactly a and b. Every cell on a shortest path to it is
//! nearest to a or b too, so what reaches it on time depends on those two alone. If they have one
//! colour, it takes that colour. If not, it does what it does when they are alone in the garden:
//!
//! - it takes a colour on time, and so never blooms: the tie is *quiet*;
//! - it blooms, or flowers keep both away and it may bloom later: the tie is *counted*.
//!
//! Cells tied three ways or more are always counted. So the counted cells bound a subset's flowers.
//!
//! One refinement matters in mazes. A corridor, whose cells have two neighbours, is entered only at
//! its ends, so a late stretch of one holds at most one flower, and none if a flower seals an end.
//! Only the first cell of such a stretch is counted, and none behind a flower. That first cell lies
//! on the shortest path to the others, so it is tied between a and b whenever one of them is.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{prelude::*, u32x16, u64x8};
use gridwave_core::Stop;

use super::land::Land;
use super::territory::{Distances, NEVER, Territory};

/// One bit for each of 512 cells.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Chunk([u64; 8]);

impl Chunk {
    const CELLS: usize = 512;

    pub(super) fn needed_for(land: &Land) -> usize {
        land.table_len().div_ceil(Self::CELLS)
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(super) fn of<S: Simd>(bits: u64x8<S>) -> Self {
        Self(bits.to_array())
    }
}

/// How a newcomer, a site that might be chosen, stands to some chosen sites, in two bits a cell:
///
/// | The newcomer is | `high` | `low` |
/// |---|---|---|
/// | nearer than them all | 0 | 0 |
/// | in a quiet tie | 0 | 1 |
/// | in a counted tie | 1 | 0 |
/// | farther than one of them | 1 | 1 |
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing<T = Chunk> {
    high: T,
    low: T,
}

impl Standing {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> Standing<u64x8<S>> {
        Standing { high: self.high.load(simd), low: self.low.load(simd) }
    }

    #[inline(always)]
    pub(super) fn of<S: Simd>(standing: Standing<u64x8<S>>) -> Self {
        Self { high: Chunk::of(standing.high), low: Chunk::of(standing.low) }
    }
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>> Standing<T> {
    /// The standing to two groups of sites together. Two ties make a three-way tie, which is counted.
    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        let high = self.high | other.high | self.low & other.low;
        Self { high, low: self.farther() | other.farther() | (self.low | other.low) & !high }
    }

    #[inline(always)]
    pub(super) fn farther(self) -> T {
        self.high & self.low
    }

    #[inline(always)]
    pub(super) fn nearer(self) -> T {
        !(self.high | self.low)
    }

    #[inline(always)]
    pub(super) fn counted_ties(self) -> T {
        self.high & !self.low
    }

    #[inline(always)]
    pub(super) fn quiet_ties(self) -> T {
        self.low & !self.high
    }

    /// The counted cells once the newcomer is chosen, given those `before`.
    #[inline(always)]
    pub(super) fn counted(self, before: T) -> T {
        self.high & (!self.low | before)
    }
}

/// The standing of each site to each site before it.
#[derive(Debug)]
pub(super) struct PairTable {
    pub(super) chunks: usize,
    pub(super) on_dark_square: Vec<bool>,
    /// `rows[a]` holds the chunks of site a + 1, then of a + 2, and so on.
    rows: Vec<Vec<Standing>>,
}

impl PairTable {
    pub(super) fn bytes(land: &Land) -> usize {
        (land.sites.len().saturating_pow(2) / 2).saturating_mul(Chunk::needed_for(land) * size_of::<Standing>())
    }

    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, land: &Land, distances: &Distances, stop: &Stop) -> Option<Self> {
        let (sites, chunks) = (land.sites.len(), Chunk::needed_for(land));
        let (mut territory, mut fates, mut rows) = (Territory::new(land), Vec::new(), Vec::new());
        for site in 0..sites {
            let mut row = vec![Standing::default(); (sites - site - 1) * chunks];
            for (newcomer, standings) in (site + 1..).zip(row.chunks_mut(chunks)) {
                stop.check().ok()?;
                mark_farther(simd, distances.of(site), distances.of(newcomer), standings);
                if land.on_dark_square[site] == land.on_dark_square[newcomer] {
                    territory.look_up(simd, distances, &[site, newcomer]);
                    territory.sort(2);
                    mark_ties(land, &territory, &mut fates, standings);
                }
            }
            rows.push(row);
        }
        Some(Self { chunks, on_dark_square: land.on_dark_square.clone(), rows })
    }

    /// The standings to `site` of all the sites after it.
    #[inline(always)]
    pub(super) fn after(&self, site: usize) -> &[Standing] {
        &self.rows[site]
    }
}

#[inline(always)]
fn mark_farther<S: Simd>(simd: S, site: &[[u32; 16]], newcomer: &[[u32; 16]], standings: &mut [Standing]) {
    for (word, (site, newcomer)) in site.as_chunks::<4>().0.iter().zip(newcomer.as_chunks::<4>().0).enumerate() {
        let mut farther = 0;
        for quarter in 0..4 {
            // A cell that neither reaches stays as it was, like one where the newcomer is farther.
            let site = u32x16::load_array_ref(simd, &site[quarter]).min(u32x16::splat(simd, NEVER - 1));
            farther |= site.simd_lt(u32x16::load_array_ref(simd, &newcomer[quarter])).to_bitmask() << (16 * quarter);
        }
        let standing = &mut standings[word / 8];
        (standing.high.0[word % 8], standing.low.0[word % 8]) = (farther, farther);
    }
}

/// What a cell of a pair's garden passes on at its distance, as bits.
mod fate {
    pub(super) const GREEN: u8 = 1;
    pub(super) const RED: u8 = 2;
    pub(super) const BOTH: u8 = GREEN | RED;
    /// A flower, or a late cell of a corridor: a corridor cell behind it needs no count of its own.
    pub(super) const COVERS_CORRIDOR: u8 = 4;
    /// Any other late cell.
    pub(super) const LATE: u8 = 8;
}

/// Marks the tied cells of the pair whose sorted `territory` this is.
fn mark_ties(land: &Land, territory: &Territory, fates: &mut Vec<u8>, standings: &mut [Standing]) {
    fates.clear();
    fates.extend([fate::GREEN, fate::RED]);
    for &cell in &territory.tied {
        let second = territory.seconds[cell as usize];
        let passed_on = |&next: &u32| {
            // Written without a branch, which would be a coin toss.
            let is_before = territory.seconds[next as usize] < second;
            fates[territory.owners[next as usize] as usize * usize::from(is_before)] * u8::from(is_before)
        };
        let arriving = land.neighbours[cell as usize].iter().map(passed_on).fold(0, |all, fate| all | fate);
        let (fate, is_counted) = match arriving & fate::BOTH {
            fate::BOTH => (fate::COVERS_CORRIDOR, true),
            0 if land.degree(cell) == 2 => (fate::COVERS_CORRIDOR, arriving != fate::COVERS_CORRIDOR),
            0 => (fate::LATE, true),
            colour => (colour, false),
        };
        fates.push(fate);
        let (standing, bit) = (&mut standings[cell as usize / Chunk::CELLS], cell as usize % Chunk::CELLS);
        let plane = if is_counted { &mut standing.high } else { &mut standing.low };
        plane.0[bit / 64] |= 1 << (bit % 64);
    }
}
