//! Lake solvers that have one rule wrong. Most give each cell a day on which it melts, and then find
//! the first day with a way between the swans.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridwave_core::{Cell, Lake};

#[derive(Clone, Copy, Debug)]
pub(super) struct Model {
    /// Follows "a solver".
    pub(super) description: &'static str,
    /// `None` where the solver would never end.
    pub(super) answer: fn(&Lake) -> Option<u32>,
}

const fn model(description: &'static str, answer: fn(&Lake) -> Option<u32>) -> Model {
    Model { description, answer }
}

const SWAN_CELLS: &str = "in which the swans' own cells melt no ice";
const OTHER_PONDS: &str = "in which other ponds melt no ice, only the swans' own water";
const DIAGONALLY: &str = "in which the swans move diagonally";

pub(super) const MODELS: [Model; 10] = [
    model("that melts before looking whether the swans can meet, and so never answers 0", |lake| {
        Some(meeting(lake, &EDGES, &thaw(lake, &EDGES, water(lake)))?.max(1))
    }),
    // The same as melting outwards from the water that each swan has reached.
    model(
        "that halves the ice on a path between the swans, as if other ponds melt no ice until a swan reaches them",
        |lake| Some(ice_crossed(lake, &lake.swans()[..1]).at(lake.swans()[1])?.div_ceil(2)),
    ),
    model(SWAN_CELLS, |lake| meeting(lake, &EDGES, &thaw(lake, &EDGES, open_water(lake)))),
    model(SWAN_CELLS, |lake| meeting(lake, &EDGES, &thaw_through_ice(lake, open_water(lake)))),
    model(OTHER_PONDS, |lake| meeting(lake, &EDGES, &thaw(lake, &EDGES, swans_water(lake)))),
    model(OTHER_PONDS, |lake| meeting(lake, &EDGES, &thaw_through_ice(lake, swans_water(lake)))),
    // In one scan each swan's water runs to the right and the bottom edges, and those runs always cross.
    model("that melts the grid in place, so that new water melts more ice on the same day", |lake| {
        Some(ice_crossed(lake, &lake.swans()[..1]).at(lake.swans()[1])?.min(1))
    }),
    model(DIAGONALLY, |lake| meeting(lake, &EDGES_AND_CORNERS, &thaw(lake, &EDGES, water(lake)))),
    model("in which the swans move diagonally, and the ice melts diagonally too", |lake| {
        meeting(lake, &EDGES_AND_CORNERS, &thaw(lake, &EDGES_AND_CORNERS, water(lake)))
    }),
    model("in which the ice melts diagonally", |lake| {
        meeting(lake, &EDGES, &thaw(lake, &EDGES_AND_CORNERS, water(lake)))
    }),
];

type Moves = [(isize, isize)];
const EDGES: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const EDGES_AND_CORNERS: [(isize, isize); 8] = [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
const NEVER: u32 = u32::MAX;

struct Days {
    cols: usize,
    days: Vec<u32>,
}

impl Days {
    fn at(&self, cell: Cell) -> Option<u32> {
        Some(self.days[cell.row * self.cols + cell.col]).filter(|&day| day != NEVER)
    }
}

fn water(lake: &Lake) -> impl Iterator<Item = Cell> {
    Cell::all(lake.rows(), lake.cols()).filter(|&cell| lake.is_water(cell))
}

fn open_water(lake: &Lake) -> impl Iterator<Item = Cell> {
    water(lake).filter(|cell| !lake.swans().contains(cell))
}

fn swans_water(lake: &Lake) -> impl Iterator<Item = Cell> {
    let ice = ice_crossed(lake, &lake.swans());
    water(lake).filter(move |&cell| ice.at(cell) == Some(0))
}

fn thaw(lake: &Lake, moves: &Moves, sources: impl Iterator<Item = Cell>) -> Days {
    spread(lake, moves, sources, |_, day| Some(day + 1))
}

/// Water that is no source stops the thaw.
fn thaw_through_ice(lake: &Lake, sources: impl Iterator<Item = Cell>) -> Days {
    spread(lake, &EDGES, sources, |to, day| (!lake.is_water(to)).then_some(day + 1))
}

/// The fewest ice cells on a way to each cell.
fn ice_crossed(lake: &Lake, from: &[Cell]) -> Days {
    spread(lake, &EDGES, from.iter().copied(), |to, ice| Some(ice + u32::from(!lake.is_water(to))))
}

/// The first day with a way between the swans, when the ice `melts` on these days.
fn meeting(lake: &Lake, moves: &Moves, melts: &Days) -> Option<u32> {
    let [swan, partner] = lake.swans();
    let step = |to, day: u32| Some(if lake.is_water(to) { day } else { day.max(melts.at(to)?) });
    spread(lake, moves, [swan].into_iter(), step).at(partner)
}

/// Dijkstra's search from `sources`, where `step` gives the day of the next cell.
fn spread(
    lake: &Lake,
    moves: &Moves,
    sources: impl Iterator<Item = Cell>,
    step: impl Fn(Cell, u32) -> Option<u32>,
) -> Days {
    let (rows, cols) = (lake.rows(), lake.cols());
    let mut days = vec![NEVER; rows * cols];
    let mut ahead: BinaryHeap<_> = sources.map(|cell| Reverse((0, (cell.row * cols + cell.col) as u32))).collect();
    ahead.iter().for_each(|&Reverse((_, index))| days[index as usize] = 0);
    while let Some(Reverse((day, index))) = ahead.pop() {
        let from = Cell::new(index as usize / cols, index as usize % cols);
        let around = moves
            .iter()
            .map(|&(down, across)| Cell::new(from.row.wrapping_add_signed(down), from.col.wrapping_add_signed(across)));
        for to in around.filter(|to| to.row < rows && to.col < cols) {
            let index = to.row * cols + to.col;
            if let Some(day) = step(to, day).filter(|&day| day < days[index]) {
                days[index] = day;
                ahead.push(Reverse((day, index as u32)));
            }
        }
    }
    Days { cols, days }
}
