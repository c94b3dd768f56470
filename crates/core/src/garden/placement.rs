//! Where the fluids go.

use crate::{Cell, Garden, Invalid, Soil};

/// All of a garden's fluids, on distinct sites.
///
/// Placements compare by their sorted green sites, then by their sorted red sites, in reading order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    green: Vec<Cell>,
    red: Vec<Cell>,
}

impl Placement {
    /// Checks that `green` and `red`, in any order, are a placement in `garden`.
    pub fn new(garden: &Garden, mut green: Vec<Cell>, mut red: Vec<Cell>) -> Result<Self, Invalid> {
        for (colour, cells, wanted) in [("green", &green, garden.green()), ("red", &red, garden.red())] {
            if cells.len() != wanted {
                return Err(Invalid::FluidCount { colour, wanted, given: cells.len() });
            }
        }
        let is_site =
            |cell: Cell| cell.row < garden.rows() && cell.col < garden.cols() && garden.soil(cell) == Soil::Site;
        let mut all = [green.as_slice(), &red].concat();
        all.sort_unstable();
        if let Some(cell) = all.iter().find(|&&cell| !is_site(cell)) {
            return Err(Invalid::NotASite(*cell));
        }
        if let Some(pair) = all.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Invalid::SiteUsedTwice(pair[0]));
        }
        green.sort_unstable();
        red.sort_unstable();
        Ok(Self { green, red })
    }

    /// One that has been checked before, and is in order.
    #[doc(hidden)]
    pub fn unchecked(green: Vec<Cell>, red: Vec<Cell>) -> Self {
        Self { green, red }
    }

    /// The sites of the green fluids, in reading order.
    pub fn green(&self) -> &[Cell] {
        &self.green
    }

    /// The sites of the red fluids, in reading order.
    pub fn red(&self) -> &[Cell] {
        &self.red
    }
}
