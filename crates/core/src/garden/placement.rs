//! Where the fluids go.

use super::check_sites;
use crate::{Cell, Garden, Invalid};

/// All of a garden's fluids, on distinct sites.
///
/// Placements compare by their sorted green sites, then by their sorted red sites, in reading order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    green: Vec<Cell>,
    red: Vec<Cell>,
}

impl Placement {
    /// Checks that `green` and `red`, in any order, are a placement in `garden`, and obey its question.
    pub fn new(garden: &Garden, mut green: Vec<Cell>, mut red: Vec<Cell>) -> Result<Self, Invalid> {
        green.sort_unstable();
        red.sort_unstable();
        for ((colour, wanted, fixed), cells) in garden.colours().into_iter().zip([&green, &red]) {
            if cells.len() != wanted {
                return Err(Invalid::FluidCount { colour, wanted, given: cells.len() });
            }
            if let Some(&site) = fixed.iter().find(|site| cells.binary_search(site).is_err()) {
                return Err(Invalid::Disobeyed { site, colour });
            }
        }
        check_sites(garden.sites(), [green.as_slice(), &red].concat()).map(|()| Self { green, red })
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
