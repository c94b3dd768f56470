//! A place in a grid.

use std::fmt;

/// A place in a grid. Indices count from 0; the displayed form, `r1c4`, counts from 1.
///
/// Cells compare in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub col: usize,
}

impl Cell {
    /// The cell at `row` and `col`, both counted from 0.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// Reads rows and columns in turn, from 1: `r1c4 r7c2` as in the CSV, or `[[1,4],[7,2]]` as in the JSON.
    #[doc(hidden)]
    pub fn parse_list(text: &str) -> Option<Vec<Self>> {
        let words = text.split(|char: char| "rcRC,;[]()".contains(char) || char.is_whitespace());
        let number = |word: &str| word.parse::<usize>().ok()?.checked_sub(1);
        let numbers: Vec<usize> = words.filter(|word| !word.is_empty()).map(number).collect::<Option<_>>()?;
        let (pairs @ [_, ..], []) = numbers.as_chunks() else { return None };
        Some(pairs.iter().map(|&[row, col]| Self::new(row, col)).collect())
    }

    /// Every cell of a grid, in reading order.
    pub fn all(rows: usize, cols: usize) -> impl Iterator<Item = Self> {
        (0..rows).flat_map(move |row| (0..cols).map(move |col| Self::new(row, col)))
    }

    /// The cells that share an edge with this one, in a grid of the given size.
    pub fn neighbours(self, rows: usize, cols: usize) -> impl Iterator<Item = Self> {
        let Self { row, col } = self;
        [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)]
            .into_iter()
            .filter(move |&(row, col)| row < rows && col < cols)
            .map(|(row, col)| Self::new(row, col))
    }

    pub(crate) fn steps_to(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }

    pub(crate) fn transposed(self) -> Self {
        Self::new(self.col, self.row)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row + 1, self.col + 1)
    }
}
