//! A grid of bits, laid out for whole-vector passes.

use std::ops::Deref;

use crate::Cell;

/// Words in the widest vector.
pub(super) const VECTOR_WORDS: usize = 8;

/// Rows of bits, with column 0 in the lowest bit of a row's first word.
///
/// Each row is a whole number of vectors and ends in at least one clear bit, and a clear row lies
/// above and below the grid. So every word of the grid has four neighbours, and nothing leaks from
/// one row into the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct BitGrid<Words = Vec<u64>> {
    rows: usize,
    cols: usize,
    stride: usize,
    pub(super) words: Words,
}

impl BitGrid {
    pub(super) fn new(rows: usize, cols: usize) -> Self {
        let stride = (cols / 64 + 1).next_multiple_of(VECTOR_WORDS);
        Self { rows, cols, stride, words: vec![0; (rows + 2) * stride] }
    }

    /// A grid of the same size in as many other `words`.
    pub(super) fn alike<'w>(&self, words: &'w mut [u64]) -> BitGrid<&'w mut [u64]> {
        BitGrid { rows: self.rows, cols: self.cols, stride: self.stride, words }
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell) {
        let (word, bit) = self.locate(cell);
        self.words[word] |= bit;
    }
}

impl<Words: Deref<Target = [u64]>> BitGrid<Words> {
    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn cols(&self) -> usize {
        self.cols
    }

    /// Words from one row to the next.
    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    /// The index of the first word of `row`.
    #[inline]
    pub(super) fn row_start(&self, row: usize) -> usize {
        (row + 1) * self.stride
    }

    /// `count` vectors from the word at `start`, which need not start a row.
    #[inline(always)]
    pub(super) fn vectors(&self, start: usize, count: usize) -> &[[u64; VECTOR_WORDS]] {
        &self.words[start..].as_chunks().0[..count]
    }

    /// The index of the word that holds `cell`, and its bit there.
    #[inline]
    pub(super) fn locate(&self, cell: Cell) -> (usize, u64) {
        (self.row_start(cell.row) + cell.col / 64, 1 << (cell.col % 64))
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> bool {
        let (word, bit) = self.locate(cell);
        self.words[word] & bit != 0
    }
}
