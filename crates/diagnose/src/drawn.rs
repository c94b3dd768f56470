//! Cases that are drawn by a rule, and that no shape of the generator gives.

use gridwave_core::{Cell, Garden, Lake, Problem, Soil};

/// A lake with water wherever `is_water` says.
pub(crate) fn lake((rows, cols): (usize, usize), swans: [Cell; 2], is_water: impl FnMut(Cell) -> bool) -> Problem {
    Problem::Lake(Lake::new(rows, cols, swans, is_water).expect("the swans are apart, and on the lake"))
}

/// A square garden. The `sites` count along a path that goes to and fro in every other row. The rest is lake if it `winds`.
pub(crate) fn garden(
    side: usize,
    winds: bool,
    sites: impl IntoIterator<Item = usize>,
    [green, red]: [usize; 2],
) -> Problem {
    let (path, mut soil) = (path(side), vec![if winds { Soil::Lake } else { Soil::Land }; side * side]);
    path.iter().for_each(|&cell| soil[cell] = Soil::Land);
    sites.into_iter().for_each(|step| soil[path[step.min(path.len() - 1)]] = Soil::Site);
    Problem::Garden(Garden::new(side, side, green, red, soil).expect("there are sites for the fluids"))
}

fn path(side: usize) -> Vec<usize> {
    let in_row = |row: usize| {
        let cols = match row % 4 {
            0 | 2 => 0..side,
            1 => side - 1..side,
            _ => 0..1,
        };
        cols.map(move |col| row * side + if row % 4 == 2 { side - 1 - col } else { col })
    };
    (0..side).flat_map(in_row).collect()
}

/// The garden in which every placement spreads for as long as any can, and that has the most placements.
pub fn longest_spreading() -> Problem {
    garden(50, true, 0..10, [4, 3])
}

/// The same for a solver that stops once one colour has: some sites are at each end of the path.
pub(crate) fn longest_meeting() -> Problem {
    garden(50, true, (0..5).chain(1270..1275), [4, 3])
}
