//! Swan Lake: on which day can two swans meet on a thawing lake?

mod bit_grid;
mod bits;
mod builder;
mod meeting;
mod naive;
mod queue;
mod thaw;

use std::fmt;
use std::sync::LazyLock;

use crate::{Cell, Invalid, Kind};
use bit_grid::{BitGrid, VECTOR_WORDS};
pub(crate) use builder::LakeBuilder;
pub use thaw::Thaw;

/// A lake of water and ice with two swans on it, at one bit a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lake {
    water: BitGrid,
    /// A tall, narrow lake is stored on its side, so that its rows fill whole vectors.
    on_its_side: bool,
    swans: [Cell; 2],
}

impl Lake {
    /// A lake that has water under the swans and wherever `is_water` says so, asked in reading order.
    pub fn new(
        rows: usize,
        cols: usize,
        mut swans: [Cell; 2],
        mut is_water: impl FnMut(Cell) -> bool,
    ) -> Result<Self, Invalid> {
        Kind::Lake.check_size(rows, cols)?;
        if swans[0] == swans[1] || swans.iter().any(|swan| swan.row >= rows || swan.col >= cols) {
            return Err(Invalid::Swans);
        }
        swans.sort();
        let mut lake = Self { swans, ..Self::frozen(rows, cols) };
        Cell::all(rows, cols).filter(|&cell| is_water(cell)).chain(swans).for_each(|cell| lake.add_water(cell));
        Ok(lake)
    }

    /// One that has no water yet, and whose swans are still to be placed.
    fn frozen(rows: usize, cols: usize) -> Self {
        let on_its_side = cols < 32 * VECTOR_WORDS && rows > 2 * cols;
        let water = if on_its_side { BitGrid::new(cols, rows) } else { BitGrid::new(rows, cols) };
        Self { water, on_its_side, swans: [Cell::new(0, 0); 2] }
    }

    #[inline]
    fn add_water(&mut self, cell: Cell) {
        self.water.set(self.stored(cell));
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        if self.on_its_side { self.water.cols() } else { self.water.rows() }
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        if self.on_its_side { self.water.rows() } else { self.water.cols() }
    }

    /// The swans, in reading order.
    pub fn swans(&self) -> [Cell; 2] {
        self.swans
    }

    /// Whether `cell`, which must lie in the lake, is water on day 0. A swan's cell is.
    #[inline]
    pub fn is_water(&self, cell: Cell) -> bool {
        self.water.get(self.stored(cell))
    }

    #[inline]
    fn stored(&self, cell: Cell) -> Cell {
        if self.on_its_side { cell.transposed() } else { cell }
    }
}

impl fmt::Display for Lake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.rows(), self.cols())?;
        let (mut line, eight_cells) = (Vec::new(), &*EIGHT_CELLS);
        for row in 0..self.rows() {
            line.clear();
            if self.on_its_side {
                line.extend((0..self.cols()).map(|col| if self.is_water(Cell::new(row, col)) { b'.' } else { b'X' }));
            } else {
                let words = &self.water.words[self.water.row_start(row)..][..self.cols().div_ceil(64)];
                line.resize(64 * words.len(), 0);
                for (cells, word) in line.as_chunks_mut::<64>().0.iter_mut().zip(words) {
                    cells.copy_from_slice(word.to_le_bytes().map(|byte| eight_cells[usize::from(byte)]).as_flattened());
                }
                line.truncate(self.cols());
            }
            for swan in self.swans.iter().filter(|swan| swan.row == row) {
                line[swan.col] = b'L';
            }
            line.push(b'\n');
            f.write_str(str::from_utf8(&line).map_err(|_| fmt::Error)?)?;
        }
        Ok(())
    }
}

/// The text of eight cells, by their bits of water. The first is the lowest. A lake is printed for its fingerprint.
static EIGHT_CELLS: LazyLock<[[u8; 8]; 256]> =
    LazyLock::new(|| std::array::from_fn(|water| std::array::from_fn(|cell| [b'X', b'.'][water >> cell & 1])));
