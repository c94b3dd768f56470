//! The shapes of lakes.

use super::draft::{Draft, maze, spiral};
use crate::{Cell, Invalid, Lake};

pub(super) type Made = Result<Lake, Invalid>;

impl Draft {
    fn corners(&self) -> [Cell; 2] {
        [Cell::new(0, 0), Cell::new(self.rows - 1, self.cols - 1)]
    }

    fn two_cells(&mut self) -> [Cell; 2] {
        let cells = self.rows * self.cols;
        let first = self.random.below(cells);
        let second = (first + self.random.between(1, cells - 1)) % cells;
        [first, second].map(|index| Cell::new(index / self.cols, index % self.cols))
    }

    fn scatter(&mut self, swans: [Cell; 2], water: usize, out_of: usize) -> Made {
        Lake::new(self.rows, self.cols, swans, |_| self.random.chance(water, out_of))
    }
}

pub(super) fn random(draft: &mut Draft) -> Made {
    let (swans, water) = (draft.two_cells(), draft.random.below(25).pow(2));
    draft.scatter(swans, water, 1000)
}

pub(super) fn most_days(draft: &mut Draft) -> Made {
    Lake::new(draft.rows, draft.cols, draft.corners(), |_| false)
}

pub(super) fn zero(draft: &mut Draft) -> Made {
    let swans @ [from, to] = draft.two_cells();
    let on_channel = |cell: Cell| cell.row == from.row || cell.col == to.col;
    Lake::new(draft.rows, draft.cols, swans, |cell| draft.random.chance(1, 3) || on_channel(cell))
}

pub(super) fn row(draft: &mut Draft) -> Made {
    (draft.rows, draft.cols) = (1, draft.cols.max(2));
    ponds(draft)
}

pub(super) fn column(draft: &mut Draft) -> Made {
    (draft.rows, draft.cols) = (draft.rows.max(2), 1);
    ponds(draft)
}

pub(super) fn plugged_maze(draft: &mut Draft) -> Made {
    let (floor, cols) = (maze(draft), draft.cols);
    let spacing = draft.rows + cols;
    Lake::new(draft.rows, cols, draft.corners(), |cell| {
        floor[cell.row * cols + cell.col] && !draft.random.chance(1, spacing)
    })
}

pub(super) fn winding(draft: &mut Draft) -> Made {
    let path = spiral(draft.rows, draft.cols);
    let mut water = vec![false; draft.rows * draft.cols];
    for (step, cell) in path.iter().enumerate() {
        water[cell.row * draft.cols + cell.col] = step + 2 != path.len();
    }
    Lake::new(draft.rows, draft.cols, [path[0], path[path.len() - 1]], |cell| water[cell.row * draft.cols + cell.col])
}

pub(super) fn ponds(draft: &mut Draft) -> Made {
    let cells = draft.rows * draft.cols;
    let ponds = draft.random.between(1, cells.isqrt().div_ceil(4));
    draft.scatter(draft.corners(), ponds, cells)
}

pub(super) fn rescan(draft: &mut Draft) -> Made {
    let [near, far] = draft.corners();
    let shore = near.steps_to(far) * 2 / 5;
    Lake::new(draft.rows, draft.cols, [near, far], |cell| near.steps_to(cell) <= shore)
}

pub(super) fn checkerboard(draft: &mut Draft) -> Made {
    Lake::new(draft.rows, draft.cols, draft.corners(), |cell| (cell.row + cell.col) % 2 == 0)
}
