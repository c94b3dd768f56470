//! The garden: green and red fluids spread from sites, and bloom where they meet.

mod bloom;
mod placement;
mod queue;

use std::fmt;

use crate::{Cell, Invalid, Kind};
pub use bloom::{Bloom, Growth};
use gridwave_base::{binomial, plural};
pub use placement::Placement;
pub use queue::QueueEngine;

/// What one cell of a garden is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Soil {
    /// `0`: nothing spreads here.
    Lake = 0,
    /// `1`: fluids spread here.
    Land = 1,
    /// `2`: land on which a fluid may be placed.
    Site = 2,
}

/// A garden with enough sites for its fluids, and a count of placements that fits in a `u128`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Garden {
    rows: usize,
    cols: usize,
    green: usize,
    red: usize,
    soil: Vec<Soil>,
    sites: Vec<Cell>,
    placements: u128,
}

impl Garden {
    pub(crate) const CONTEST_FLUIDS: usize = 5;
    pub(crate) const CONTEST_SITES: usize = 10;

    /// A garden of `rows` by `cols` cells of `soil` in reading order, with `green` and `red` fluids to place.
    pub fn new(rows: usize, cols: usize, green: usize, red: usize, soil: Vec<Soil>) -> Result<Self, Invalid> {
        Kind::Garden.check_size(rows, cols)?;
        if soil.len() != rows * cols {
            return Err(Invalid(format!("{} do not fill {rows} x {cols}", plural(soil.len(), "cell"))));
        }
        if green == 0 || red == 0 {
            return Err(Invalid("a garden needs at least one green and one red fluid".into()));
        }
        let at_sites = soil.iter().enumerate().filter(|&(_, &soil)| soil == Soil::Site);
        let sites: Vec<Cell> = at_sites.map(|(index, _)| Cell::new(index / cols, index % cols)).collect();
        let fluids = green.saturating_add(red);
        if fluids > sites.len() {
            return Err(Invalid(format!("{fluids} fluids but {}", plural(sites.len(), "site"))));
        }
        let count = || binomial(sites.len(), fluids)?.checked_mul(binomial(fluids, green)?);
        let placements = count().ok_or_else(|| {
            let sites = sites.len();
            Invalid(format!("{fluids} fluids on {sites} sites are over the limit of 2^128 - 1 placements"))
        })?;
        Ok(Self { rows, cols, green, red, soil, sites, placements })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The number of green fluids.
    pub fn green(&self) -> usize {
        self.green
    }

    /// The number of red fluids.
    pub fn red(&self) -> usize {
        self.red
    }

    /// The soil at `cell`, which must lie in the garden.
    #[inline]
    pub fn soil(&self, cell: Cell) -> Soil {
        self.soil[cell.row * self.cols + cell.col]
    }

    /// The sites, in reading order.
    pub fn sites(&self) -> &[Cell] {
        &self.sites
    }

    /// The number of ways to place the fluids.
    pub fn placements(&self) -> u128 {
        self.placements
    }
}

impl fmt::Display for Garden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {} {} {}", self.rows, self.cols, self.green, self.red)?;
        let mut line = String::with_capacity(2 * self.cols);
        for row in self.soil.chunks(self.cols) {
            line.clear();
            line.extend(row.iter().flat_map(|&soil| [char::from(b'0' + soil as u8), ' ']));
            line.replace_range(line.len() - 1.., "\n");
            f.write_str(&line)?;
        }
        Ok(())
    }
}
