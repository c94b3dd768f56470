//! A case of either problem.

use std::fmt;

use crate::{Garden, Lake};

/// A valid case. Its `Display` form is the contest's exact input format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Swan Lake, Baekjoon 3197.
    Lake(Lake),
    /// The garden, Baekjoon 18809.
    Garden(Garden),
}

/// Which of the two problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Swan Lake, Baekjoon 3197.
    Lake,
    /// The garden, Baekjoon 18809.
    Garden,
}

/// Why values do not make a lake, a garden or a placement.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) String);

impl Problem {
    /// Which problem this is a case of.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Lake(_) => Kind::Lake,
            Self::Garden(_) => Kind::Garden,
        }
    }

    /// Rows and columns.
    pub fn size(&self) -> (usize, usize) {
        match self {
            Self::Lake(lake) => (lake.rows(), lake.cols()),
            Self::Garden(garden) => (garden.rows(), garden.cols()),
        }
    }

    /// Each of the contest's limits that this case breaks, in words.
    pub fn beyond_contest(&self) -> Vec<String> {
        let (rows, cols) = self.size();
        let sides = self.kind().contest_sides();
        let mut amounts = vec![("rows", rows, sides.clone()), ("columns", cols, sides)];
        if let Self::Garden(garden) = self {
            amounts.push(("green fluids", garden.green(), 1..=Garden::CONTEST_FLUIDS));
            amounts.push(("red fluids", garden.red(), 1..=Garden::CONTEST_FLUIDS));
            amounts.push(("sites", garden.sites().len(), 2..=Garden::CONTEST_SITES));
        }
        amounts.retain(|(_, amount, allowed)| !allowed.contains(amount));
        let in_words = amounts.iter().map(|(name, amount, allowed)| {
            format!("the contest allows {} to {} {name}, not {amount}", allowed.start(), allowed.end())
        });
        in_words.collect()
    }
}

impl Kind {
    /// The most cells that gridwave accepts.
    pub fn max_cells(self) -> usize {
        match self {
            Self::Lake => 400_000_000,
            Self::Garden => 4_000_000,
        }
    }

    /// The numbers of rows, and of columns, that the contest allows.
    pub fn contest_sides(self) -> std::ops::RangeInclusive<usize> {
        match self {
            Self::Lake => 1..=1500,
            Self::Garden => 2..=50,
        }
    }

    pub(crate) fn check_size(self, rows: usize, cols: usize) -> Result<(), Invalid> {
        let limit = self.max_cells();
        match rows.saturating_mul(cols) {
            0 => Err(Invalid(format!("a {self} needs at least one row and one column"))),
            cells if cells > limit => {
                let millions = limit / 1_000_000;
                Err(Invalid(format!("{rows} x {cols} is over the limit of {millions} million cells for a {self}")))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lake => "lake",
            Self::Garden => "garden",
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lake(lake) => lake.fmt(f),
            Self::Garden(garden) => garden.fmt(f),
        }
    }
}
