//! The whole course of a thaw, for showing it.

use std::collections::VecDeque;

use crate::{Cell, Lake};

/// The day on which each cell of a lake becomes water. It takes four bytes a cell.
#[derive(Clone, Debug)]
pub struct Thaw {
    rows: usize,
    cols: usize,
    swans: [Cell; 2],
    days: Vec<u32>,
}

impl Thaw {
    /// Thaws `lake` to the end.
    pub fn new(lake: &Lake) -> Self {
        let (rows, cols) = (lake.rows(), lake.cols());
        let mut days: Vec<u32> =
            Cell::all(rows, cols).map(|cell| if lake.is_water(cell) { 0 } else { u32::MAX - 1 }).collect();
        // A cell melts after as many days as it is steps from water. One sweep finds the steps
        // that lead down and right; the same sweep on the lake turned round finds the rest.
        for _ in 0..2 {
            for Cell { row, col } in Cell::all(rows, cols) {
                let at = row * cols + col;
                let above = if row > 0 { days[at - cols] + 1 } else { u32::MAX };
                let left = if col > 0 { days[at - 1] + 1 } else { u32::MAX };
                days[at] = days[at].min(above).min(left);
            }
            days.reverse();
        }
        Self { rows, cols, swans: lake.swans(), days }
    }

    /// The first day on which `cell`, which must lie in the lake, is water.
    #[inline]
    pub fn melts_on(&self, cell: Cell) -> u32 {
        self.days[self.index(cell)]
    }

    /// A shortest swim from the first swan to the second on `day`, if they can meet by then.
    pub fn route(&self, day: u32) -> Option<Vec<Cell>> {
        const UNSEEN: u8 = 3;
        let [swan, partner] = self.swans;
        // Neighbours are at most a step apart, so steps modulo 3 are enough to retrace the way.
        let mut steps = vec![UNSEEN; self.days.len()];
        steps[self.index(partner)] = 0;
        let mut ahead = VecDeque::from([partner]);
        while steps[self.index(swan)] == UNSEEN {
            let cell = ahead.pop_front()?;
            for next in cell.neighbours(self.rows, self.cols) {
                if steps[self.index(next)] == UNSEEN && self.melts_on(next) <= day {
                    steps[self.index(next)] = (steps[self.index(cell)] + 1) % 3;
                    ahead.push_back(next);
                }
            }
        }
        let onwards = |&cell: &Cell| {
            let nearer = (steps[self.index(cell)] + 2) % 3;
            let ways = cell.neighbours(self.rows, self.cols).filter(|&next| steps[self.index(next)] == nearer);
            // Of equal ways, the one nearest to a straight line looks like a swim.
            ways.min_by_key(|next| next.row.abs_diff(partner.row).pow(2) + next.col.abs_diff(partner.col).pow(2))
        };
        Some(std::iter::successors(Some(swan), onwards).collect())
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        cell.row * self.cols + cell.col
    }
}
