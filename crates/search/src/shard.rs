//! Dividing a search between independent jobs. Parts are stored in these terms, so they can never change.
//!
//! Bounds make some stretches of the order far cheaper than others. So the steps are cut into
//! 1024 * N blocks, and dealt out in turn: block `b` starts at step `steps * b / (1024 * N)`,
//! rounded down, and belongs to shard `b % N + 1`.

use std::fmt;
use std::ops::Range;

use gridwave_base::scale;

use crate::order::Order;

const BLOCKS_PER_SHARD: usize = 1024;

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

    /// Its steps, in order.
    pub(crate) fn blocks(self, order: &Order) -> impl DoubleEndedIterator<Item = Range<u128>> {
        let (steps, blocks) = (order.steps(), if self == Self::WHOLE { 1 } else { BLOCKS_PER_SHARD * self.count });
        let start = move |block| scale(steps, block, blocks).expect("a share of the steps fits");
        let own = (self.index - 1..blocks).step_by(self.count).map(move |block| start(block)..start(block + 1));
        own.filter(|steps| !steps.is_empty())
    }

    /// The number of its steps.
    pub(crate) fn len(self, order: &Order) -> u128 {
        self.blocks(order).map(|steps| steps.end - steps.start).sum()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
