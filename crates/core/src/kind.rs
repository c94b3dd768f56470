//! The two problems, and their limits.

use std::fmt;

pub(crate) const MAX_FLUIDS: usize = 20_000;

/// Which of the two problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Swan Lake, Baekjoon 3197.
    Lake,
    /// The garden, Baekjoon 18809.
    Garden,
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
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lake => "lake",
            Self::Garden => "garden",
        })
    }
}
