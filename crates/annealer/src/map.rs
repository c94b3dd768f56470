//! Finding a site near a place.

use gridwave_base::Random;
use gridwave_core::{Cell, Garden};

/// The sites on squares of one colour of the chessboard. Only they can grow flowers with each other.
#[derive(Debug)]
pub(crate) struct Map {
    /// About the distance between neighbouring sites.
    pub(crate) spacing: usize,
    /// The corners of the smallest rectangle that holds them.
    pub(crate) corners: [Cell; 2],
    /// The column and the number of each, in bands of `spacing` rows, and where each band starts.
    sites: Vec<(u32, u32)>,
    bands: Vec<usize>,
}

pub(crate) fn square(cell: Cell) -> usize {
    (cell.row + cell.col) % 2
}

/// The maps of both colours.
#[derive(Debug)]
pub(crate) struct Maps(Vec<Map>);

impl Maps {
    pub(crate) fn of(garden: &Garden) -> Self {
        Self((0..2).filter_map(|square| Map::of(garden, square)).collect())
    }

    /// That of this `square`, or else the only one.
    pub(crate) fn on(&self, square: usize) -> &Map {
        &self.0[square.min(self.0.len() - 1)]
    }
}

impl Map {
    /// Nothing, if no site is on such a square.
    fn of(garden: &Garden, colour: usize) -> Option<Self> {
        let mut sites: Vec<(Cell, u32)> =
            garden.sites().iter().copied().zip(0..).filter(|&(cell, _)| square(cell) == colour).collect();
        let cols = sites.iter().map(|(cell, _)| cell.col);
        let corners =
            [Cell::new(sites.first()?.0.row, cols.clone().min()?), Cell::new(sites.last()?.0.row, cols.max()?)];
        let (rows, cols) = (corners[1].row - corners[0].row + 1, corners[1].col - corners[0].col + 1);
        let spacing = (rows * cols / sites.len()).isqrt().max(rows.max(cols) / sites.len()).max(1);
        let band = |cell: &Cell| (cell.row - corners[0].row) / spacing;
        sites.sort_by_key(|(cell, _)| (band(cell), cell.col));
        let bands = (0..=rows.div_ceil(spacing)).map(|at| sites.partition_point(|(cell, _)| band(cell) < at)).collect();
        Some(Self {
            spacing,
            corners,
            sites: sites.iter().map(|&(cell, site)| (cell.col as u32, site)).collect(),
            bands,
        })
    }

    pub(crate) fn sites(&self) -> impl Iterator<Item = usize> {
        self.sites.iter().map(|&(_, site)| site as usize)
    }

    pub(crate) fn any(&self, random: &mut Random) -> usize {
        self.sites[random.below(self.sites.len())].1 as usize
    }

    /// A random site within about `reach` rows and columns of `cell`.
    pub(crate) fn near(&self, cell: Cell, reach: usize, random: &mut Random) -> usize {
        let [first, last] = self.corners;
        let mut around = |middle: usize, low: usize, high: usize| {
            random.between(middle.saturating_sub(reach).clamp(low, high), (middle + reach).clamp(low, high))
        };
        let (row, col) = (around(cell.row, first.row, last.row), around(cell.col, first.col, last.col));
        let band = (row - first.row) / self.spacing;
        let (start, end) = (self.bands[band], self.bands[band + 1]);
        let after = start + self.sites[start..end].partition_point(|&(other, _)| (other as usize) < col);
        let at = after.saturating_sub(random.below(2)).min(end.saturating_sub(1)).max(start);
        self.sites[at].1 as usize
    }
}
