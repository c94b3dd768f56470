//! Dividing a search between independent jobs.
//!
//! Bounds make some tasks far cheaper than others. So each shard cuts what is to be searched into the same many
//! tasks, where the search itself would branch, and takes every Nth of them.

use std::fmt;

/// One of N shares of a search, which take about equally long. It displays as `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    /// The most shards that a search can have.
    pub const MAX_COUNT: usize = 1_000_000;

    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Shard `index` of `count`, if `1 <= index <= count <= MAX_COUNT`.
    pub fn new(index: usize, count: usize) -> Option<Self> {
        (1 <= index && index <= count && count <= Self::MAX_COUNT).then_some(Self { index, count })
    }

    /// Its number, from 1.
    pub fn index(self) -> usize {
        self.index
    }

    /// The number of shards in all.
    pub fn count(self) -> usize {
        self.count
    }

    /// About how many tasks all the shards of this count divide.
    pub(crate) fn parts(self) -> usize {
        256 + 64 * self.count.min(15_000)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
