//! The garden: green and red fluids spread from sites, and bloom where they meet.

mod bloom;
mod placement;
mod queue;

use std::fmt;
use std::sync::Arc;

use crate::{Cell, Invalid, Kind};
pub use bloom::{Bloom, Growth};
use gridwave_base::{Choice, Count};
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

/// A garden with enough sites for its fluids. Clones share its grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Garden {
    rows: usize,
    cols: usize,
    green: usize,
    red: usize,
    soil: Arc<Vec<Soil>>,
    sites: Arc<Vec<Cell>>,
}

impl Garden {
    /// The most fluids that gridwave accepts, of both colours together.
    pub const MAX_FLUIDS: usize = crate::kind::MAX_FLUIDS;

    pub(crate) const CONTEST_FLUIDS: usize = 5;
    pub(crate) const CONTEST_SITES: usize = 10;

    /// A garden of `rows` by `cols` cells of `soil` in reading order, with `green` and `red` fluids to place.
    pub fn new(rows: usize, cols: usize, green: usize, red: usize, soil: Vec<Soil>) -> Result<Self, Invalid> {
        Kind::Garden.check_size(rows, cols)?;
        if soil.len() != rows * cols {
            return Err(Invalid::CellCount { cells: soil.len(), rows, cols });
        }
        if green == 0 || red == 0 {
            return Err(Invalid::NoFluid);
        }
        let mut sites = Vec::with_capacity(soil.iter().filter(|&&soil| soil == Soil::Site).count());
        sites.extend(Cell::all(rows, cols).zip(&soil).filter(|&(_, &soil)| soil == Soil::Site).map(|(cell, _)| cell));
        let fluids = green.saturating_add(red);
        if fluids > sites.len() {
            return Err(Invalid::TooFewSites { fluids, sites: sites.len() });
        }
        if fluids > Self::MAX_FLUIDS {
            return Err(Invalid::TooManyFluids(fluids));
        }
        Ok(Self { rows, cols, green, red, soil: soil.into(), sites: sites.into() })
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
    pub fn placements(&self) -> Count {
        let fluids = self.green + self.red;
        Choice::sum([Choice { sites: [fluids, self.sites.len() - fluids], colours: [self.green, self.red] }])
    }
}

impl fmt::Display for Garden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {} {} {}", self.rows, self.cols, self.green, self.red)?;
        let mut line = vec![b' '; 2 * self.cols];
        line[2 * self.cols - 1] = b'\n';
        for row in self.soil.chunks(self.cols) {
            line.as_chunks_mut().0.iter_mut().zip(row).for_each(|([digit, _], &soil)| *digit = b'0' + soil as u8);
            f.write_str(str::from_utf8(&line).expect("digits and spaces are text"))?;
        }
        Ok(())
    }
}
