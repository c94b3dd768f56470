//! The cut bound: only pairs of opposite colours bloom.
//!
//! A cell tied between two sites of one colour takes that colour on time. So a colouring grows at
//! most the counted cells of the pairs that it sets against each other, and those tied three ways.
//! The best colouring for that sum is a maximum cut, found by trying them all, 32 to a vector.

use fearless_simd::{prelude::*, u16x32, u64x8};

use super::pairs::{Chunk, PairTable, Standing};
use crate::order::Order;

/// Beyond this many colourings, simulating them costs little more than bounding them.
const MOST_COLOURINGS: u128 = 4096;

#[derive(Debug)]
pub(super) struct CutBound {
    /// For each 32 colourings and each position, all ones where that position is green.
    green: Vec<[u16; 32]>,
    colourings: usize,
    /// For each position, the counted cells that it ties for with one other.
    shares: Vec<Chunk>,
    /// Two positions, and the counted cells between them.
    borders: Vec<(usize, usize, u16)>,
    hopeful: Vec<usize>,
}

impl CutBound {
    pub(super) fn new(pairs: &PairTable, order: &Order) -> Option<Self> {
        let colourings = (order.colourings <= MOST_COLOURINGS).then_some(order.colourings as usize)?;
        let mut green = vec![[0; 32]; colourings.div_ceil(32) * order.fluids];
        let mut colouring = order.colouring(0);
        for rank in 0..colourings {
            colouring
                .members
                .iter()
                .for_each(|position| green[rank / 32 * order.fluids + position][rank % 32] = u16::MAX);
            colouring.advance();
        }
        let shares = vec![Chunk::default(); order.fluids * pairs.chunks];
        Some(Self { green, colourings, shares, borders: Vec::new(), hopeful: Vec::new() })
    }

    /// Gives each position of a subset its share of the `counted` cells. `standings` has each site's
    /// standing to those before it.
    #[inline(always)]
    pub(super) fn share_out<S: Simd>(&mut self, simd: S, standings: &[&[Standing]], counted: &[Chunk]) {
        let chunks = counted.len();
        for (chunk, counted) in counted.iter().enumerate() {
            // A site is nearest where no earlier one is nearer, and no later one took the cell.
            let mut untaken = counted.load(simd);
            let [mut once, mut twice, mut thrice] = [u64x8::splat(simd, 0); 3];
            for (position, standing) in standings.iter().enumerate().rev() {
                let standing = standing[chunk].load(simd);
                let share = untaken & !standing.farther();
                untaken &= !standing.nearer();
                (once, twice, thrice) = (once | share, twice | once & share, thrice | twice & share);
                self.shares[position * chunks + chunk] = Chunk::of(share);
            }
            for position in 0..standings.len() {
                let share = &mut self.shares[position * chunks + chunk];
                *share = Chunk::of(share.load(simd) & !thrice);
            }
        }
    }

    /// The colourings of `subset` that may lose no more than `spare` of its counted cells, in order.
    #[inline(always)]
    pub(super) fn hopeful<S: Simd>(&mut self, simd: S, pairs: &PairTable, subset: &[usize], spare: u32) -> &[usize] {
        self.measure_borders(simd, pairs, subset);
        self.hopeful.clear();
        for (block, green) in self.green.chunks_exact(subset.len()).enumerate() {
            // Sums that saturate only understate a loss.
            let mut lost = u16x32::splat(simd, 0);
            for &(first, second, cells) in &self.borders {
                let differ = u16x32::load_array_ref(simd, &green[first]) ^ u16x32::load_array_ref(simd, &green[second]);
                lost = lost.saturating_add(!differ & cells);
            }
            let within = lost.simd_le(spare.min(u16::MAX.into()) as u16).to_bitmask();
            if within != 0 {
                let ranks = (32 * block..self.colourings).take(32);
                self.hopeful.extend(ranks.filter(|rank| within >> (rank % 32) & 1 == 1));
            }
        }
        &self.hopeful
    }

    #[inline(always)]
    fn measure_borders<S: Simd>(&mut self, simd: S, pairs: &PairTable, subset: &[usize]) {
        self.borders.clear();
        let share = |position: usize| &self.shares[position * pairs.chunks..][..pairs.chunks];
        for first in 0..subset.len() {
            for second in first + 1..subset.len() {
                if pairs.on_dark_square[subset[first]] == pairs.on_dark_square[subset[second]] {
                    let mut cells = u64x8::splat(simd, 0);
                    for (one, other) in share(first).iter().zip(share(second)) {
                        cells += (one.load(simd) & other.load(simd)).count_ones();
                    }
                    let cells = cells.reduce_sum().min(u16::MAX.into()) as u16;
                    self.borders.push((first, second, cells));
                    // Cheaper than a branch that would be a coin toss.
                    self.borders.truncate(self.borders.len() - usize::from(cells == 0));
                }
            }
        }
    }
}
