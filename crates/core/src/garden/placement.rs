//! Where the fluids go.

use crate::{Cell, Garden, Invalid, Soil};
use gridwave_base::plural;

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
                let fluids = plural(wanted, &format!("{colour} fluid"));
                return Err(Invalid(format!("the garden has {fluids}, not {}", cells.len())));
            }
        }
        let is_site =
            |cell: Cell| cell.row < garden.rows() && cell.col < garden.cols() && garden.soil(cell) == Soil::Site;
        let mut all = [green.as_slice(), &red].concat();
        all.sort_unstable();
        if let Some(cell) = all.iter().find(|&&cell| !is_site(cell)) {
            return Err(Invalid(format!("{cell} is not a site")));
        }
        if let Some(pair) = all.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Invalid(format!("{} is used twice", pair[0])));
        }
        green.sort_unstable();
        red.sort_unstable();
        Ok(Self { green, red })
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
