//! The cut bound: only pairs of opposite colours bloom.
//!
//! A cell tied between two sites of one colour takes that colour on time. So a colouring grows at
//! most the counted cells of the pairs that it sets against each other, and those tied three ways.
//! The best colouring for that sum is a maximum cut, found by trying them all, 32 to a vector.

use fearless_simd::{prelude::*, u16x32, u64x8};

use super::pairs::{Chunk, PairTable};
use crate::order::Order;

/// Beyond this many colourings, simulating them costs little more than bounding them.
const MOST_COLOURINGS: u128 = 4096;

#[derive(Debug)]
pub(super) struct CutBound {
    /// For each 32 colourings and each position, all ones where that position is green.
    green: Vec<[u16; 32]>,
    /// For each position, the counted cells that it is nearest to.
    shares: Vec<Chunk>,
    /// Two positions, and the counted cells between them.
    borders: Vec<(usize, usize, u16)>,
}

impl CutBound {
    pub(super) fn new(pairs: &PairTable, order: &Order) -> Option<Self> {
        let blocks = (order.colourings <= MOST_COLOURINGS).then(|| (order.colourings as usize).div_ceil(32))?;
        // Spare lanes are all red, which cuts nothing.
        let mut green = vec![[0; 32]; blocks * order.fluids];
        let mut colouring = order.colouring(0);
        for rank in 0..order.colourings as usize {
            colouring
                .members
                .iter()
                .for_each(|position| green[rank / 32 * order.fluids + position][rank % 32] = u16::MAX);
            colouring.advance();
        }
        Some(Self { green, shares: vec![Chunk::default(); order.fluids * pairs.chunks], borders: Vec::new() })
    }

    /// At least the flowers of any colouring of `subset`, which has `total` cells in `counted`.
    #[inline(always)]
    pub(super) fn bound<S: Simd>(
        &mut self,
        simd: S,
        pairs: &PairTable,
        subset: &[usize],
        counted: &[Chunk],
        total: u32,
    ) -> u32 {
        if total > u16::MAX.into() {
            return total;
        }
        self.share_out(simd, pairs, subset, counted);
        let two_way = self.measure_borders(simd, pairs, subset);
        let mut largest_cut = u16x32::splat(simd, 0);
        for green in self.green.chunks_exact(subset.len()) {
            let mut cut = u16x32::splat(simd, 0);
            for &(first, second, cells) in &self.borders {
                cut += (u16x32::load_array_ref(simd, &green[first]) ^ u16x32::load_array_ref(simd, &green[second]))
                    & cells;
            }
            largest_cut = largest_cut.max(cut);
        }
        total - two_way + u32::from(largest_cut.reduce_max())
    }

    /// Gives each position the counted cells that it ties for with one other.
    #[inline(always)]
    fn share_out<S: Simd>(&mut self, simd: S, pairs: &PairTable, subset: &[usize], counted: &[Chunk]) {
        let chunks = pairs.chunks;
        self.shares.chunks_exact_mut(chunks).for_each(|share| share.copy_from_slice(counted));
        for (first, &site) in subset.iter().enumerate() {
            let (own, later) = self.shares[first * chunks..].split_at_mut(chunks);
            for (&newcomer, theirs) in subset[first + 1..].iter().zip(later.chunks_exact_mut(chunks)) {
                for ((standing, own), theirs) in pairs.standing(site, newcomer).iter().zip(&mut *own).zip(theirs) {
                    *own = Chunk::of(own.load(simd) & !standing.load(simd).nearer());
                    *theirs = Chunk::of(theirs.load(simd) & !standing.load(simd).farther());
                }
            }
        }
        for chunk in 0..chunks {
            let [mut once, mut twice, mut thrice] = [u64x8::splat(simd, 0); 3];
            for share in self.shares[chunk..].iter().step_by(chunks) {
                let share = share.load(simd);
                (once, twice, thrice) = (once | share, twice | once & share, thrice | twice & share);
            }
            for share in self.shares[chunk..].iter_mut().step_by(chunks) {
                *share = Chunk::of(share.load(simd) & !thrice);
            }
        }
    }

    /// Returns the cells of all the borders together.
    #[inline(always)]
    fn measure_borders<S: Simd>(&mut self, simd: S, pairs: &PairTable, subset: &[usize]) -> u32 {
        self.borders.clear();
        let share = |position: usize| &self.shares[position * pairs.chunks..][..pairs.chunks];
        let mut all = 0;
        for first in 0..subset.len() {
            for second in first + 1..subset.len() {
                if pairs.on_dark_square[subset[first]] == pairs.on_dark_square[subset[second]] {
                    let mut cells = u64x8::splat(simd, 0);
                    for (one, other) in share(first).iter().zip(share(second)) {
                        cells += (one.load(simd) & other.load(simd)).count_ones();
                    }
                    let cells = cells.reduce_sum() as u32;
                    all += cells;
                    self.borders.push((first, second, cells as u16));
                }
            }
        }
        all
    }
}
