//! The most flowers that a garden's shape allows, whatever its sites.
//!
//! Fluid crosses one edge to each cell that it reaches, and two to a flower. So each flower
//! either joins two fluids' land for the first time, or closes a cycle: the flowers are at most the
//! fluids, less one, plus the land's independent cycles. A maze soon reaches that. It takes every fluid
//! to be joined to the others, so all their sites then lie on squares of one colour.

use gridwave_core::{Cell, Garden, Soil};

/// No placement in `garden` grows more flowers than this.
pub fn ceiling(garden: &Garden) -> u32 {
    let (rows, cols) = (garden.rows(), garden.cols());
    let is_land = |cell: &Cell| garden.soil(*cell) != Soil::Lake;
    // Each cell is joined to those above it and on its left. An edge within one piece closes a cycle.
    let mut leaders: Vec<u32> = (0..(rows * cols) as u32).collect();
    let mut cycles = 0;
    for cell in Cell::all(rows, cols).filter(is_land) {
        let above = cell.row.checked_sub(1).map(|row| Cell::new(row, cell.col));
        let left = cell.col.checked_sub(1).map(|col| Cell::new(cell.row, col));
        for other in above.into_iter().chain(left).filter(is_land) {
            let [ours, theirs] = [cell, other].map(|cell| leader(&mut leaders, cell.row * cols + cell.col));
            cycles += usize::from(ours == theirs);
            leaders[ours.max(theirs)] = ours.min(theirs) as u32;
        }
    }
    (cycles + garden.green() + garden.red() - 1) as u32
}

fn leader(leaders: &mut [u32], mut cell: usize) -> usize {
    while leaders[cell] as usize != cell {
        leaders[cell] = leaders[leaders[cell] as usize];
        cell = leaders[cell] as usize;
    }
    cell
}
