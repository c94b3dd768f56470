//! The result of searching some of the steps. Partial results merge in any order, which is what
//! threads, time limits, checkpoints, shards and the cluster all stand on.

use rangemap::RangeSet;
use serde::{Deserialize, Serialize};

use crate::order::Order;

/// Steps of a garden's [`Order`].
pub(crate) type Steps = RangeSet<u128>;

pub(crate) fn count(steps: &Steps) -> u128 {
    steps.iter().map(|range| range.end - range.start).sum()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Partial {
    pub(crate) done: Steps,
    pub(crate) best: Best,
}

impl Partial {
    /// Adds a result that shares no step with this one.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.done.extend(other.done.iter().cloned());
        self.best.merge(&other.best);
    }
}

/// The most flowers seen so far.
///
/// Placements without a flower are never recorded, so that a bound of 0 always rules a subset out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Best {
    pub(crate) flowers: u32,
    /// The placements that grow as many, among the steps done. One found out of turn, by the local
    /// search, is not counted until its step is done.
    pub(crate) count: u128,
    /// The first such placement seen, as sorted site numbers.
    pub(crate) green: Vec<usize>,
    pub(crate) red: Vec<usize>,
}

impl Best {
    /// The fewest flowers that can still matter.
    pub(crate) fn floor(&self) -> u32 {
        self.flowers.max(1)
    }

    /// The same placement with nothing counted: the start for other steps.
    pub(crate) fn uncounted(&self) -> Self {
        Self { count: 0, ..self.clone() }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.offer(other.flowers, other.count, &other.green, &other.red);
    }

    /// Records `count` placements with `flowers`, of which `green` and `red` is the first.
    pub(crate) fn offer(&mut self, flowers: u32, count: u128, green: &[usize], red: &[usize]) {
        if flowers < self.floor() {
            return;
        }
        if flowers > self.flowers || (green, red) < (&self.green, &self.red) {
            green.clone_into(&mut self.green);
            red.clone_into(&mut self.red);
        }
        self.count = if flowers > self.flowers { count } else { self.count.saturating_add(count) };
        self.flowers = flowers;
    }

    /// Whether this could have come from a search in `order`, as one read from outside may not.
    pub(crate) fn fits(&self, order: &Order) -> bool {
        let mut sites = [self.green.as_slice(), &self.red].concat();
        sites.sort_unstable();
        sites.dedup();
        let is_placement = self.green.len() == order.green
            && self.red.len() == order.fluids - order.green
            && sites.len() == order.fluids
            && sites.iter().all(|&site| site < order.sites);
        is_placement && self.flowers > 0 || *self == Self::default()
    }
}

/// The sites of one placement, by colour. Kept between placements to spare allocations.
#[derive(Debug, Default)]
pub(crate) struct Coloured {
    pub(crate) green: Vec<usize>,
    pub(crate) red: Vec<usize>,
}

impl Coloured {
    /// Splits `subset` by the colour of each position in it.
    pub(crate) fn split(&mut self, subset: &[usize], is_green: impl Fn(usize) -> bool) -> &mut Self {
        self.green.clear();
        self.red.clear();
        for (position, &site) in subset.iter().enumerate() {
            if is_green(position) { self.green.push(site) } else { self.red.push(site) }
        }
        self
    }
}
