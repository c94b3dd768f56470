//! One placement on rows of bits, a second at a time: the lanes are cells, not colourings.
//!
//! This needs no setting up for a subset, so it wins when few colourings are to be tried. Each second
//! costs a pass over the whole garden, so it is only for gardens of one word a row that fill quickly.

use fearless_simd::{prelude::*, u64x8};
use gridwave_core::{Cell, Garden, Soil};

/// Up to this many colourings of a subset, waves are quicker than finding its ties.
pub(super) const FEW_COLOURINGS: usize = 8;
const MOST_ROWS: usize = 64;
/// Seconds after which a garden is too winding for this.
const PATIENCE: usize = 160;

/// A word for each row, with a vector of empty ones above and below.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Rows([u64; MOST_ROWS + 16]);

impl Rows {
    const EMPTY: Self = Self([0; MOST_ROWS + 16]);

    fn set(&mut self, cell: Cell) {
        self.0[8 + cell.row] |= 1 << cell.col;
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> u64x8<S> {
        u64x8::from_slice(simd, &self.0[at..at + 8])
    }

    #[inline(always)]
    fn around<S: Simd>(&self, simd: S, at: usize) -> u64x8<S> {
        self.load(simd, at - 1) | self.load(simd, at + 1) | self.load(simd, at) << 1 | self.load(simd, at) >> 1
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, rows: u64x8<S>) {
        rows.store_slice(&mut self.0[at..at + 8]);
    }
}

/// A garden's land, as bits.
#[derive(Debug)]
pub(super) struct Waves {
    land: Rows,
    rows: usize,
    sites: Vec<Cell>,
}

impl Waves {
    pub(super) fn of(garden: &Garden) -> Option<Self> {
        (garden.rows() <= MOST_ROWS && garden.cols() <= 64).then(|| {
            let mut land = Rows::EMPTY;
            Cell::all(garden.rows(), garden.cols())
                .filter(|&cell| garden.soil(cell) != Soil::Lake)
                .for_each(|cell| land.set(cell));
            Self { land, rows: garden.rows(), sites: garden.sites().to_vec() }
        })
    }

    /// The flowers that these sites grow, unless that takes too many seconds.
    #[inline(always)]
    pub(super) fn flowers<S: Simd>(&self, simd: S, green: &[usize], red: &[usize]) -> Option<u32> {
        let (mut free, mut flowers) = (self.land, Rows::EMPTY);
        let mut fronts = [[Rows::EMPTY; 2]; 2];
        let [mut fronts, mut next] = fronts.each_mut();
        for (front, sites) in fronts.iter_mut().zip([green, red]) {
            for cell in sites.iter().map(|&site| self.sites[site]) {
                front.set(cell);
                free.0[8 + cell.row] ^= 1 << cell.col;
            }
        }
        let vectors = (1..=self.rows.div_ceil(8).min(MOST_ROWS / 8)).map(|vector| 8 * vector);
        for _ in 0..PATIENCE {
            let [mut any_green, mut any_red] = [u64x8::splat(simd, 0); 2];
            for at in vectors.clone() {
                let open = free.load(simd, at);
                let (green, red) = (fronts[0].around(simd, at) & open, fronts[1].around(simd, at) & open);
                free.store(at, open ^ (green | red));
                flowers.store(at, flowers.load(simd, at) | green & red);
                next[0].store(at, green & !red);
                next[1].store(at, red & !green);
                (any_green, any_red) = (any_green | green, any_red | red);
            }
            // One colour alone grows nothing.
            if !any_green.simd_ne(0).any_true() || !any_red.simd_ne(0).any_true() {
                return Some(flowers.0.iter().map(|row| row.count_ones()).sum());
            }
            std::mem::swap(&mut fronts, &mut next);
        }
        None
    }
}
