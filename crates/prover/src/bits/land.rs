//! The part of a garden that matters, as a graph.
//!
//! A flower needs two neighbours, and what enters a dead end never comes out. So dead ends without
//! a site are peeled away, which leaves half of a maze.

use gridwave_core::{Cell, Garden, Soil};

/// The cells that are left, numbered in reading order.
#[derive(Debug)]
pub(super) struct Land {
    /// For each cell, the four cells around it, with [`outside`](Self::outside) for those that are missing.
    pub(super) neighbours: Vec<[u32; 4]>,
    /// The cell of each site.
    pub(super) sites: Vec<u32>,
    /// Whether each site is on a dark square of the chessboard. Only sites that agree can tie.
    pub(super) on_dark_square: Vec<bool>,
}

impl Land {
    pub(super) fn of(garden: &Garden) -> Self {
        let stride = garden.cols() + 1;
        let index = |cell: Cell| (cell.row + 1) * stride + cell.col;
        let around = |at: usize| [at - stride, at - 1, at + 1, at + stride];
        let mut soil = vec![Soil::Lake; (garden.rows() + 2) * stride];
        Cell::all(garden.rows(), garden.cols()).for_each(|cell| soil[index(cell)] = garden.soil(cell));

        for start in stride..soil.len() - stride {
            let mut at = start;
            while (soil[at] == Soil::Land) & (around(at).iter().filter(|&&next| soil[next] != Soil::Lake).count() < 2) {
                soil[at] = Soil::Lake;
                at = around(at).into_iter().find(|&next| soil[next] != Soil::Lake).unwrap_or(at);
            }
        }

        let cells = soil.iter().filter(|&&soil| soil != Soil::Lake).count() as u32;
        let mut next = 0;
        let number = |&soil: &Soil| {
            next += u32::from(soil != Soil::Lake);
            if soil == Soil::Lake { cells } else { next - 1 }
        };
        let numbers: Vec<u32> = soil.iter().map(number).collect();
        // Lakes write to one place past the end, which spares a branch that would be a coin toss.
        let mut neighbours = vec![[0; 4]; cells as usize + 1];
        for at in stride..soil.len() - stride {
            neighbours[numbers[at] as usize] = around(at).map(|next| numbers[next]);
        }
        neighbours.pop();
        Self {
            neighbours,
            sites: garden.sites().iter().map(|&site| numbers[index(site)]).collect(),
            on_dark_square: garden.sites().iter().map(|site| (site.row + site.col) % 2 == 1).collect(),
        }
    }

    pub(super) fn can_tie(&self, site: usize, other: usize) -> bool {
        site != other && self.on_dark_square[site] == self.on_dark_square[other]
    }

    pub(super) fn cells(&self) -> usize {
        self.neighbours.len()
    }

    /// A number that stands for lakes and the border. Nothing ever reaches it.
    pub(super) fn outside(&self) -> u32 {
        self.cells() as u32
    }

    /// The length of a table that has an entry for every cell and the outside, in whole words of a bitset.
    pub(super) fn table_len(&self) -> usize {
        (self.cells() + 1).next_multiple_of(64)
    }

    pub(super) fn degree(&self, cell: u32) -> usize {
        self.neighbours[cell as usize].iter().filter(|&&next| next != self.outside()).count()
    }
}
