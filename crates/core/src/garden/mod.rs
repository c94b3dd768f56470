//! The garden: green and red fluids spread from sites, and bloom where they meet.

mod bloom;
mod placement;
mod question;
mod queue;

use std::fmt;
use std::sync::Arc;

use crate::{Cell, Invalid, Kind};
pub use bloom::{Bloom, Growth};
use gridwave_base::{Choice, Count};
pub use placement::Placement;
pub use question::Question;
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
///
/// It displays in the contest's format. If it was [asked](Self::ask) a question, one more line has that, which `FromStr`
/// reads back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Garden {
    rows: usize,
    cols: usize,
    green: usize,
    red: usize,
    soil: Arc<Vec<Soil>>,
    sites: Arc<Vec<Cell>>,
    /// Absent if it asks nothing. It has no numbers of fluids.
    question: Option<Arc<Question>>,
}

impl Garden {
    /// The most fluids that gridwave accepts, of both colours together.
    pub const MAX_FLUIDS: usize = crate::kind::MAX_FLUIDS;

    /// How the line with its question starts.
    pub(crate) const QUESTION: &str = "question: ";
    pub(crate) const CONTEST_FLUIDS: usize = 5;
    pub(crate) const CONTEST_SITES: usize = 10;

    /// A garden of `rows` by `cols` cells of `soil` in reading order, with `green` and `red` fluids to place.
    pub fn new(rows: usize, cols: usize, green: usize, red: usize, soil: Vec<Soil>) -> Result<Self, Invalid> {
        Kind::Garden.check_size(rows, cols)?;
        if soil.len() != rows * cols {
            return Err(Invalid::CellCount { cells: soil.len(), rows, cols });
        }
        let sites = sites_in(cols, &soil).into();
        Self { rows, cols, green, red, soil: soil.into(), sites, question: None }.checked()
    }

    /// The same garden, with only the placements that obey `question`. That replaces any question that it has.
    ///
    /// Every search takes such a garden like any other, and its saved work is its own.
    pub fn ask(&self, question: &Question) -> Result<Self, Invalid> {
        let ([green, red], barred) = (question.fluids.unwrap_or([self.green, self.red]), question.barred());
        let mut sites = match self.question().barred() {
            [] => self.sites.clone(),
            _ => sites_in(self.cols, &self.soil).into(),
        };
        check_sites(&sites, [question.fixed()[0], question.fixed()[1], barred].concat())?;
        if !barred.is_empty() {
            Arc::make_mut(&mut sites).retain(|site| barred.binary_search(site).is_err());
        }
        let mut own = question.clone();
        own.fluids = None;
        Self { green, red, sites, question: (!own.is_empty()).then(|| own.into()), ..self.clone() }.checked()
    }

    /// The same garden without its question.
    #[doc(hidden)]
    pub fn unasked(&self) -> Self {
        self.ask(Question::NONE).expect("a question leaves no more sites than there are")
    }

    fn checked(self) -> Result<Self, Invalid> {
        let (fluids, sites) = (self.green.saturating_add(self.red), self.sites.len());
        if self.green == 0 || self.red == 0 {
            return Err(Invalid::NoFluid);
        }
        if let Some((colour, wanted, fixed)) = self.colours().into_iter().find(|(_, all, fixed)| fixed.len() > *all) {
            return Err(Invalid::FluidCount { colour, wanted, given: fixed.len() });
        }
        match fluids {
            _ if fluids > sites => Err(Invalid::TooFewSites { fluids, sites }),
            ..=Self::MAX_FLUIDS => Ok(self),
            _ => Err(Invalid::TooManyFluids(fluids)),
        }
    }

    /// For each colour, its name, its number of fluids, and the sites that must have it.
    fn colours(&self) -> [(&'static str, usize, &[Cell]); 2] {
        let [green, red] = self.question().fixed();
        [("green", self.green, green), ("red", self.red, red)]
    }

    /// What it was asked, without the numbers of fluids, which are now its own.
    pub fn question(&self) -> &Question {
        self.question.as_deref().unwrap_or(Question::NONE)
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

    /// The sites that may have a fluid, in reading order.
    pub fn sites(&self) -> &[Cell] {
        &self.sites
    }

    /// The places among its [`sites`](Self::sites) of `cells`, which must be there.
    #[doc(hidden)]
    pub fn numbers_of(&self, cells: &[Cell]) -> Vec<usize> {
        cells.iter().map(|cell| self.sites.partition_point(|site| site < cell)).collect()
    }

    /// The [numbers](Self::numbers_of) of the sites that must be green, and of those that must be red.
    #[doc(hidden)]
    pub fn fixed_sites(&self) -> [Vec<usize>; 2] {
        self.question().fixed().map(|cells| self.numbers_of(cells))
    }

    /// The green fluids and the red ones that its question leaves to be placed.
    #[doc(hidden)]
    pub fn free_fluids(&self) -> [usize; 2] {
        self.colours().map(|(_, all, fixed)| all - fixed.len())
    }

    /// Whether its question gives every fluid a site.
    #[doc(hidden)]
    pub fn is_placed(&self) -> bool {
        self.free_fluids() == [0, 0]
    }

    /// The number of ways to place the fluids.
    pub fn placements(&self) -> Count {
        let (colours, unused) = (self.free_fluids(), self.sites.len() - self.green - self.red);
        Choice::sum([Choice { sites: [colours[0] + colours[1], unused], colours }])
    }
}

fn sites_in(cols: usize, soil: &[Soil]) -> Vec<Cell> {
    let mut sites = Vec::with_capacity(soil.iter().filter(|&&soil| soil == Soil::Site).count());
    let cells = Cell::all(soil.len() / cols, cols).zip(soil);
    sites.extend(cells.filter(|&(_, &soil)| soil == Soil::Site).map(|(cell, _)| cell));
    sites
}

/// Fails unless `cells` are different ones of the `sites`.
fn check_sites(sites: &[Cell], mut cells: Vec<Cell>) -> Result<(), Invalid> {
    cells.sort_unstable();
    if let Some(&cell) = cells.iter().find(|cell| sites.binary_search(cell).is_err()) {
        return Err(Invalid::NotASite(cell));
    }
    cells.windows(2).find(|pair| pair[0] == pair[1]).map_or(Ok(()), |pair| Err(Invalid::SiteUsedTwice(pair[0])))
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
        self.question.iter().try_for_each(|question| writeln!(f, "{}{question}", Self::QUESTION))
    }
}
