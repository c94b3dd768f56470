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
    let is_land = |row: usize, col: usize| garden.soil(Cell::new(row, col)) != Soil::Lake;
    // Each cell is joined to those on its left and above it. An edge within one piece closes a cycle.
    let (mut leaders, mut cycles) = (vec![0; rows * cols], 0);
    for row in 0..rows {
        for col in (0..cols).filter(|&col| is_land(row, col)) {
            let (at, has_left) = (row * cols + col, col > 0 && is_land(row, col - 1));
            leaders[at] = if has_left { leaders[at - 1] } else { at as u32 };
            if row == 0 || !is_land(row - 1, col) {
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
    (cycles + garden.green() + garden.red() - 1) as u32
}

fn leader(leaders: &mut [u32], mut cell: usize) -> usize {
    while leaders[cell] as usize != cell {
        leaders[cell] = leaders[leaders[cell] as usize];
        cell = leaders[cell] as usize;
    }
    cell
}
