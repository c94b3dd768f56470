//! Many days of melting in one pass.
//!
//! For j <= max(1, d), a diamond of radius d + j is a diamond of radius d together with its four
//! shifts by j:
//!
//! ```text
//!                      u
//!       #            l u r
//!     # # #   ->   l l # r r        d = 1, j = 1
//!       #            l d r
//!                      d
//! ```
//!
//! The shore cuts diamonds off, and a shift may need the part that was cut. That part lies within j
//! of the shore and is never wider than the row or column at the shore itself. So a shift repeats
//! the edge row or column, where one might expect it to bring in zeros.

use fearless_simd::{prelude::*, u64x8};

use crate::lake::bit_grid::{BitGrid, VECTOR_WORDS};

/// The shifts for one number of days on one size of lake.
pub(super) struct Leap {
    days: usize,
    /// The sideways shift. Any longer one gives the same: all edge.
    sideways: usize,
    columns: Vec<Columns>,
}

/// Masks for one vector of a row.
struct Columns {
    in_lake: [u64; VECTOR_WORDS],
    /// Columns whose source on the left lies in the lake.
    fed_from_left: [u64; VECTOR_WORDS],
    fed_from_right: [u64; VECTOR_WORDS],
}

impl Leap {
    pub(super) fn new(lake: &BitGrid, days: usize) -> Self {
        let sideways = days.min(lake.cols() - 1);
        let columns = (0..lake.stride()).step_by(VECTOR_WORDS).map(|word| Columns {
            in_lake: columns_before(lake.cols(), word),
            fed_from_left: columns_before(sideways, word).map(|bits| !bits),
            fed_from_right: columns_before(lake.cols() - sideways, word),
        });
        Self { days, sideways, columns: columns.collect() }
    }

    #[inline(always)]
    pub(super) fn grow<S: Simd>(&self, simd: S, from: &BitGrid, to: &mut BitGrid) {
        let (words, bits) = (self.sideways / 64, (self.sideways % 64) as u32);
        for row in 0..from.rows() {
            let start = from.row_start(row);
            let above = from.row_start(row.saturating_sub(self.days));
            let below = from.row_start((row + self.days).min(from.rows() - 1));
            let left_edge = edge(simd, from, row, 0);
            let right_edge = edge(simd, from, row, from.cols() - 1);
            for (vector, columns) in self.columns.iter().enumerate() {
                let offset = vector * VECTOR_WORDS;
                let at = start + offset;
                // Shifting in two steps keeps each below 64 when `bits` is 0.
                let left = load(simd, from, at - words) << bits | load(simd, from, at - words - 1) >> 1 >> (63 - bits);
                let right = load(simd, from, at + words) >> bits | load(simd, from, at + words + 1) << 1 << (63 - bits);
                let grown = load(simd, from, at)
                    | load(simd, from, above + offset)
                    | load(simd, from, below + offset)
                    | blend(u64x8::load_array_ref(simd, &columns.fed_from_left), left, left_edge)
                    | blend(u64x8::load_array_ref(simd, &columns.fed_from_right), right, right_edge);
                (grown & u64x8::load_array_ref(simd, &columns.in_lake))
                    .store_slice(&mut to.words[at..at + VECTOR_WORDS]);
            }
        }
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, grid: &BitGrid, word: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &grid.words[word..word + VECTOR_WORDS])
}

/// One cell's bit, in every bit of a vector.
#[inline(always)]
fn edge<S: Simd>(simd: S, grid: &BitGrid, row: usize, col: usize) -> u64x8<S> {
    u64x8::splat(simd, u64::from(grid.get(crate::Cell::new(row, col))).wrapping_neg())
}

#[inline(always)]
fn blend<S: Simd>(mask: u64x8<S>, inside: u64x8<S>, outside: u64x8<S>) -> u64x8<S> {
    inside & mask | outside & !mask
}

/// The columns before `end`, within the vector that starts at `first_word` of a row.
fn columns_before(end: usize, first_word: usize) -> [u64; VECTOR_WORDS] {
    std::array::from_fn(|word| match end.saturating_sub((first_word + word) * 64) {
        64.. => u64::MAX,
        count => (1 << count) - 1,
    })
}
