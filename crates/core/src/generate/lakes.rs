//! The shapes of lakes.

use super::maze::{maze, spiral};
use super::{Canvas, Shape};
use crate::{Cell, Invalid, Lake};

pub(super) type Maker = fn(&mut Canvas) -> Made;
type Made = Result<Lake, Invalid>;

const fn shape(name: &'static str, maker: Maker, about: &'static str) -> Shape {
    Shape { name, about, maker: super::Maker::Lake(maker) }
}

pub(super) const SHAPES: &[Shape] = &[
    shape("random", random, "any share of water, with the swans anywhere"),
    shape("most-days", most_days, "solid ice, with the swans in opposite corners"),
    shape("zero", zero, "the swans can meet at once"),
    shape("row", row, "one row"),
    shape("column", column, "one column"),
    shape("maze", plugged_maze, "a maze of water with a few plugs of ice"),
    shape("spiral", winding, "one channel that winds to the middle, with one plug of ice"),
    shape("ponds", ponds, "ice with small scattered ponds"),
    shape("rescan", rescan, "open water and a long wait: the worst for searching afresh each day"),
    shape("checkerboard", checkerboard, "the most ice melting on one day: the worst for small queues"),
];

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

fn random(canvas: &mut Canvas) -> Made {
    let (swans, water) = (canvas.two_cells(), canvas.random.below(25).pow(2));
    canvas.scatter(swans, water, 1000)
}

fn most_days(canvas: &mut Canvas) -> Made {
    Lake::new(canvas.rows, canvas.cols, canvas.corners(), |_| false)
}

fn zero(canvas: &mut Canvas) -> Made {
    let swans @ [from, to] = canvas.two_cells();
    let on_channel = |cell: Cell| cell.row == from.row || cell.col == to.col;
    Lake::new(canvas.rows, canvas.cols, swans, |cell| canvas.random.chance(1, 3) || on_channel(cell))
}

fn row(canvas: &mut Canvas) -> Made {
    (canvas.rows, canvas.cols) = (1, canvas.cols.max(2));
    ponds(canvas)
}

fn column(canvas: &mut Canvas) -> Made {
    (canvas.rows, canvas.cols) = (canvas.rows.max(2), 1);
    ponds(canvas)
}

fn plugged_maze(canvas: &mut Canvas) -> Made {
    let (floor, cols) = (maze(canvas), canvas.cols);
    let spacing = canvas.rows + cols;
    Lake::new(canvas.rows, cols, canvas.corners(), |cell| {
        floor[cell.row * cols + cell.col] && !canvas.random.chance(1, spacing)
    })
}

fn winding(canvas: &mut Canvas) -> Made {
    let path = spiral(canvas.rows, canvas.cols);
    let mut water = vec![false; canvas.rows * canvas.cols];
    for (step, cell) in path.iter().enumerate() {
        water[cell.row * canvas.cols + cell.col] = step + 2 != path.len();
    }
    Lake::new(canvas.rows, canvas.cols, [path[0], path[path.len() - 1]], |cell| {
        water[cell.row * canvas.cols + cell.col]
    })
}

fn ponds(canvas: &mut Canvas) -> Made {
    let cells = canvas.rows * canvas.cols;
    let ponds = canvas.random.between(1, cells.isqrt().div_ceil(4));
    canvas.scatter(canvas.corners(), ponds, cells)
}

fn rescan(canvas: &mut Canvas) -> Made {
    let [near, far] = canvas.corners();
    let shore = near.steps_to(far) * 2 / 5;
    Lake::new(canvas.rows, canvas.cols, [near, far], |cell| near.steps_to(cell) <= shore)
}

fn checkerboard(canvas: &mut Canvas) -> Made {
    Lake::new(canvas.rows, canvas.cols, canvas.corners(), |cell| (cell.row + cell.col) % 2 == 0)
}
