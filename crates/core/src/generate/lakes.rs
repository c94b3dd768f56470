//! The shapes of lakes.

use super::draft::{Canvas, maze, spiral};
use crate::{Cell, Invalid, Lake};

pub(super) type Made = Result<Lake, Invalid>;

impl Canvas {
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

pub(super) fn random(canvas: &mut Canvas) -> Made {
    let (swans, water) = (canvas.two_cells(), canvas.random.below(25).pow(2));
    canvas.scatter(swans, water, 1000)
}

pub(super) fn most_days(canvas: &mut Canvas) -> Made {
    Lake::new(canvas.rows, canvas.cols, canvas.corners(), |_| false)
}

pub(super) fn zero(canvas: &mut Canvas) -> Made {
    let swans @ [from, to] = canvas.two_cells();
    let on_channel = |cell: Cell| cell.row == from.row || cell.col == to.col;
    Lake::new(canvas.rows, canvas.cols, swans, |cell| canvas.random.chance(1, 3) || on_channel(cell))
}

pub(super) fn row(canvas: &mut Canvas) -> Made {
    (canvas.rows, canvas.cols) = (1, canvas.cols.max(2));
    ponds(canvas)
}

pub(super) fn column(canvas: &mut Canvas) -> Made {
    (canvas.rows, canvas.cols) = (canvas.rows.max(2), 1);
    ponds(canvas)
}

pub(super) fn plugged_maze(canvas: &mut Canvas) -> Made {
    let (floor, cols) = (maze(canvas), canvas.cols);
    let spacing = canvas.rows + cols;
    Lake::new(canvas.rows, cols, canvas.corners(), |cell| {
        floor[cell.row * cols + cell.col] && !canvas.random.chance(1, spacing)
    })
}

pub(super) fn winding(canvas: &mut Canvas) -> Made {
    let path = spiral(canvas.rows, canvas.cols);
    let mut water = vec![false; canvas.rows * canvas.cols];
    for (step, cell) in path.iter().enumerate() {
        water[cell.row * canvas.cols + cell.col] = step + 2 != path.len();
    }
    Lake::new(canvas.rows, canvas.cols, [path[0], path[path.len() - 1]], |cell| {
        water[cell.row * canvas.cols + cell.col]
    })
}

pub(super) fn ponds(canvas: &mut Canvas) -> Made {
    let cells = canvas.rows * canvas.cols;
    let ponds = canvas.random.between(1, cells.isqrt().div_ceil(4));
    canvas.scatter(canvas.corners(), ponds, cells)
}

pub(super) fn rescan(canvas: &mut Canvas) -> Made {
    let [near, far] = canvas.corners();
    let shore = near.steps_to(far) * 2 / 5;
    Lake::new(canvas.rows, canvas.cols, [near, far], |cell| near.steps_to(cell) <= shore)
}

pub(super) fn checkerboard(canvas: &mut Canvas) -> Made {
    Lake::new(canvas.rows, canvas.cols, canvas.corners(), |cell| (cell.row + cell.col) % 2 == 0)
}
