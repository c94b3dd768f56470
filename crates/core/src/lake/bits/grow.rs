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

use super::waters::Reach;
use crate::Cell;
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
    in_lake: Vector,
    /// Columns of the lake whose source on the left lies in it too.
    fed_from_left: Vector,
    fed_from_right: Vector,
}

type Vector = [u64; VECTOR_WORDS];

impl Leap {
    pub(super) fn new(lake: &BitGrid, days: usize) -> Self {
        let sideways = days.min(lake.cols() - 1);
        let columns = (0..lake.stride()).step_by(VECTOR_WORDS).map(|word| {
            let (in_lake, cut_off) = (columns_before(lake.cols(), word), columns_before(sideways, word));
            let fed_from_left = std::array::from_fn(|at| in_lake[at] & !cut_off[at]);
            Columns { in_lake, fed_from_left, fed_from_right: columns_before(lake.cols() - sideways, word) }
        });
        Self { days, sideways, columns: columns.collect() }
    }

    #[inline(always)]
    pub(super) fn grow<S: Simd>(&self, simd: S, from: &Reach, to: &mut Reach) {
        let rows = from.rows_within(self.days);
        for stale in std::mem::replace(&mut to.wet_rows, rows.clone()).filter(|row| !rows.contains(row)) {
            to.bits.words[from.bits.row_start(stale)..from.bits.row_start(stale + 1)].fill(0);
        }
        let (wet_rows, from, to) = (&from.wet_rows, &from.bits, &mut to.bits);
        // A shift is by whole words and then by 0 to 63 bits, which a second word makes up.
        let (words, bits) = (self.sideways / 64, (self.sideways % 64) as u32);
        let (second_word, rest) = if bits == 0 { (0, 0) } else { (1, 64 - bits) };
        let (load, len) = (|vector: &Vector| u64x8::load_array_ref(simd, vector), self.columns.len());
        for row in rows {
            let start = from.row_start(row);
            let here = from.vectors(start, len);
            let above = from.vectors(from.row_start(row.saturating_sub(self.days)), len);
            let below = from.vectors(from.row_start((row + self.days).min(from.rows() - 1)), len);
            let left = [from.vectors(start - words, len), from.vectors(start - words - second_word, len)];
            let right = [from.vectors(start + words, len), from.vectors(start + words + second_word, len)];
            let grown = &mut to.words[start..].as_chunks_mut::<VECTOR_WORDS>().0[..len];
            // A row that is still dry has nothing to shift sideways.
            if !wet_rows.contains(&row) {
                (0..len).for_each(|at| grown[at] = std::array::from_fn(|word| above[at][word] | below[at][word]));
                continue;
            }
            for (at, columns) in self.columns.iter().enumerate() {
                let left = (load(&left[0][at]) << bits | load(&left[1][at]) >> rest) & load(&columns.fed_from_left);
                let right = (load(&right[0][at]) >> bits | load(&right[1][at]) << rest) & load(&columns.fed_from_right);
                grown[at] = (load(&here[at]) | load(&above[at]) | load(&below[at]) | left | right).to_array();
            }
            for (col, is_left) in [(0, true), (from.cols() - 1, false)] {
                if from.get(Cell::new(row, col)) {
                    for (grown, columns) in grown.iter_mut().zip(&self.columns) {
                        let fed = if is_left { &columns.fed_from_left } else { &columns.fed_from_right };
                        *grown = (load(grown) | load(&columns.in_lake) & !load(fed)).to_array();
                    }
                }
            }
        }
    }
}

/// The columns before `end`, within the vector that starts at `first_word` of a row.
fn columns_before(end: usize, first_word: usize) -> Vector {
    std::array::from_fn(|word| match end.saturating_sub((first_word + word) * 64) {
        64.. => u64::MAX,
        count => (1 << count) - 1,
    })
}
