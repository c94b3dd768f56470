//! The error of the constructors.

use gridwave_base::plural;

use crate::kind::MAX_FLUIDS;
use crate::{Cell, Kind};

/// Why values do not make a lake, a garden, a question or a placement.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its case and its fields are")]
pub enum Invalid {
    #[error("a {0} needs at least one row and one column")]
    NoCells(Kind),
    #[error("a {0} needs at least two cells")]
    OneCell(Kind),
    #[error("{rows} x {cols} is over the limit of {} million cells for a {kind}", kind.max_cells() / 1_000_000)]
    TooManyCells { kind: Kind, rows: usize, cols: usize },
    #[error("{} do not fill {rows} x {cols}", plural(*cells, "cell"))]
    CellCount { cells: usize, rows: usize, cols: usize },
    #[error("the swans need two different cells of the lake")]
    Swans,
    #[error("a garden needs at least one green and one red fluid")]
    NoFluid,
    #[error("{0} fluids are over the limit of {MAX_FLUIDS}")]
    TooManyFluids(usize),
    #[error("{fluids} fluids but {}", plural(*sites, "site"))]
    TooFewSites { fluids: usize, sites: usize },
    #[error("{rows} x {cols} has no room for {}", plural(*sites, "site"))]
    TooManySites { sites: usize, rows: usize, cols: usize },
    #[error("the garden has {}, not {given}", plural(*wanted, &format!("{colour} fluid")))]
    FluidCount { colour: &'static str, wanted: usize, given: usize },
    #[error("{0} is not a site")]
    NotASite(Cell),
    #[error("{0} is used twice")]
    SiteUsedTwice(Cell),
    #[error("{site} must be {colour}")]
    Disobeyed { site: Cell, colour: &'static str },
}

impl Kind {
    pub(crate) fn check_size(self, rows: usize, cols: usize) -> Result<(), Invalid> {
        match rows.saturating_mul(cols) {
            0 => Err(Invalid::NoCells(self)),
            cells if cells > self.max_cells() => Err(Invalid::TooManyCells { kind: self, rows, cols }),
            _ => Ok(()),
        }
    }
}
