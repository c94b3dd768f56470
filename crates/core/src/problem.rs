//! A case of either problem.

use std::fmt;

use crate::{Garden, Kind, Lake};

/// A valid case. Its `Display` form is the contest's exact input format, but for [a garden's question](Garden).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Swan Lake, Baekjoon 3197.
    Lake(Lake),
    /// The garden, Baekjoon 18809.
    Garden(Garden),
}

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

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lake(lake) => lake.fmt(f),
            Self::Garden(garden) => garden.fmt(f),
        }
    }
}
