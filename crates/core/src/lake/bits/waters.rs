//! The water, in its two parts.

use std::ops::Range;

use crate::lake::bit_grid::BitGrid;

/// Some of the water. Passes skip the rows that it has not come to, whose memory is then never touched.
pub(super) struct Reach<'w> {
    pub(super) bits: BitGrid<&'w mut [u64]>,
    /// No other row has water.
    pub(super) wet_rows: Range<usize>,
}

impl Reach<'_> {
    /// The wet rows and `more` on each side.
    pub(super) fn rows_within(&self, more: usize) -> Range<usize> {
        self.wet_rows.start.saturating_sub(more)..(self.wet_rows.end + more).min(self.bits.rows())
    }

    pub(super) fn trim(&mut self) {
        let is_wet = |&row: &usize| {
            self.bits.words[self.bits.row_start(row)..self.bits.row_start(row + 1)]
                .iter()
                .fold(0, |all, word| all | word)
                != 0
        };
        let start = self.wet_rows.clone().find(is_wet).unwrap_or(0);
        self.wet_rows = start..self.wet_rows.clone().rfind(is_wet).map_or(0, |last| last + 1);
    }
}

/// The water on one day.
pub(super) struct Waters<'w> {
    /// Where the first swan can swim.
    pub(super) reached: Reach<'w>,
    /// All other water.
    pub(super) beyond: Reach<'w>,
}
