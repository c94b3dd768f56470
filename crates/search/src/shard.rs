//! Dividing a search between independent jobs. Parts are stored in these terms, so they can never change.
//!
//! Bounds make some stretches of the order far cheaper than others. So the steps are cut into
//! 1024 * N blocks, and dealt out in turn: block `b` starts at step `steps * b / (1024 * N)`,
//! rounded down, and belongs to shard `b % N + 1`.

use std::fmt;

use gridwave_core::internal::scale;

use crate::order::Order;
use crate::partial::Steps;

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

    pub(crate) fn steps(self, order: &Order) -> Steps {
        if self == Self::WHOLE {
            return std::iter::once(0..order.steps()).collect();
        }
        let blocks = BLOCKS_PER_SHARD * self.count;
        let start = |block| scale(order.steps(), block, blocks).expect("a share of the steps fits");
        let own = (self.index - 1..blocks).step_by(self.count).map(|block| start(block)..start(block + 1));
        own.filter(|steps| !steps.is_empty()).collect()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
