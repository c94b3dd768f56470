//! The most flowers that a garden's shape allows, whatever its sites.
//!
//! Fluid crosses one edge to each cell that it reaches, and two to a flower. That gives two ceilings:
//!
//! 1. Each flower either joins two fluids' land for the first time, or closes a cycle. So the flowers are at most the
//!    fluids, less one, plus the land's independent cycles. A maze soon reaches that. It takes every fluid to be joined to
//!    the others, so all their sites then lie on squares of one colour.
//! 2. Only coloured cells pass fluid on. Unless it is a site, each uses up one of its own edges to be reached, and one of
//!    the cell before it. The edges that are left can feed flowers, and a flower needs two. This ceiling is the lower one
//!    on open land, where it is about half of the cells.

use gridwave_core::{Cell, Garden, Soil};

/// No placement in `garden` grows more flowers than this.
pub fn ceiling(garden: &Garden) -> u32 {
    Ceiling::of(garden).least
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ceiling {
    pub(crate) by_cycles: u32,
    /// The lower of the two.
    pub(crate) least: u32,
}

impl Ceiling {
    pub(crate) fn of(garden: &Garden) -> Self {
        let (fluids, (cycles, by_neighbours)) = (garden.green() + garden.red(), survey(garden));
        let mut spare = 2 * fluids + by_neighbours[3] + 2 * by_neighbours[4];
        // A flower takes two edges, and gives up those that its own cell had to spare.
        let mut by_edges = 0;
        for (neighbours, cells) in by_neighbours.into_iter().enumerate().skip(2) {
            let flowers = cells.min(spare / neighbours);
            (by_edges, spare) = (by_edges + flowers, spare - flowers * neighbours);
        }
        let by_cycles = cycles + fluids - 1;
        Self { by_cycles: by_cycles as u32, least: by_cycles.min(by_edges) as u32 }
    }
}

/// The land's independent cycles, and its cells by their number of neighbours.
fn survey(garden: &Garden) -> (usize, [usize; 5]) {
    let (rows, cols) = (garden.rows(), garden.cols());
    let is_land = |row: usize, col: usize| row < rows && col < cols && garden.soil(Cell::new(row, col)) != Soil::Lake;
    // Each cell is joined to those on its left and above it. An edge within one piece closes a cycle.
    let (mut leaders, mut cycles, mut by_neighbours) = (vec![0; rows * cols], 0, [0; 5]);
    for row in 0..rows {
        for col in (0..cols).filter(|&col| is_land(row, col)) {
            let (at, has_left) = (row * cols + col, col > 0 && is_land(row, col - 1));
            let has_above = row > 0 && is_land(row - 1, col);
            let around = [has_left, has_above, is_land(row, col + 1), is_land(row + 1, col)];
            by_neighbours[around.into_iter().map(usize::from).sum::<usize>()] += 1;
            leaders[at] = if has_left { leaders[at - 1] } else { at as u32 };
            if !has_above {
                continue;
            }
            if has_left && is_land(row - 1, col - 1) {
                cycles += 1;
            } else {
                let [ours, theirs] = [at, at - cols].map(|cell| leader(&mut leaders, cell));
                cycles += usize::from(ours == theirs);
                leaders[ours.max(theirs)] = ours.min(theirs) as u32;
            }
        }
    }
    (cycles, by_neighbours)
}

fn leader(leaders: &mut [u32], mut cell: usize) -> usize {
    while leaders[cell] as usize != cell {
        leaders[cell] = leaders[leaders[cell] as usize];
        cell = leaders[cell] as usize;
    }
    cell
}
