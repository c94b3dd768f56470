//! The best placements of some tasks. They merge in any order, which is what threads, time
//! limits, checkpoints, shards and the cluster all stand on.

use std::num::NonZeroUsize;

use gridwave_core::{Garden, Placement};
use serde::{Deserialize, Serialize};

use crate::combination::{Combination, is_within};
use crate::sizes::Sizes;

/// What a search is to find out. Each goal includes those before it, and may take longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Goal {
    /// The most flowers, and some placement that grows them.
    Flowers,
    /// The first placement that grows them.
    FirstPlacement,
    /// The number of such placements, and this many of the first. The default is one.
    Optima(NonZeroUsize),
}

impl Goal {
    /// The number of placements to keep.
    #[doc(hidden)]
    pub fn kept(self) -> usize {
        if let Self::Optima(count) = self { count.get() } else { 1 }
    }
}

impl Default for Goal {
    fn default() -> Self {
        Self::Optima(NonZeroUsize::MIN)
    }
}

/// The most flowers seen so far.
///
/// Placements without a flower are never recorded, so that a bound of 0 always rules a subset out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Best {
    /// What the search is for.
    pub goal: Goal,
    /// The most that any placement has grown.
    pub flowers: u32,
    /// The placements that grow as many, among those decided, if the goal is to count them. One found
    /// out of turn, by the local search or a probe, is not counted until its turn comes.
    pub count: u128,
    /// The first such placements seen, in order.
    pub firsts: Vec<Coloured>,
}

impl Best {
    /// A start from which only more than `flowers` matter.
    pub fn to_beat(flowers: u32) -> Self {
        Self { goal: Goal::Flowers, flowers, ..Self::default() }
    }

    /// The fewest flowers that can still matter.
    #[inline]
    pub(crate) fn cutoff(&self) -> u32 {
        if self.goal == Goal::Flowers { self.flowers + 1 } else { self.flowers.max(1) }
    }

    /// Whether a search that passed over its ties would be much quicker: one flower is a large part of the best, or
    /// the ties are many.
    pub fn is_costly_to_count(&self) -> bool {
        self.flowers < 30 || self.count > 100_000
    }

    /// The first placement with nothing counted: the start for other tasks.
    pub fn uncounted(&self) -> Self {
        Self { count: 0, firsts: self.firsts.iter().take(1).cloned().collect(), ..*self }
    }

    /// Takes in what other tasks gave.
    pub fn merge(&mut self, other: &Self) {
        for (at, Coloured { green, red }) in other.firsts.iter().enumerate() {
            self.offer(other.flowers, if at == 0 { other.count } else { 0 }, green, red);
        }
    }

    /// Records `count` more placements with `flowers`, and that `green` and `red` grows as many.
    pub fn offer(&mut self, flowers: u32, count: u128, green: &[usize], red: &[usize]) {
        if flowers < self.cutoff() {
            return;
        }
        if flowers > self.flowers {
            (self.flowers, self.count) = (flowers, 0);
            self.firsts.clear();
        }
        self.count = self.count.saturating_add(count);
        let place = self.firsts.binary_search_by(|kept| (&*kept.green, &*kept.red).cmp(&(green, red)));
        if let Some(place) = place.err().filter(|&place| place < self.goal.kept()) {
            self.firsts.truncate(self.goal.kept() - 1);
            self.firsts.insert(place, Coloured { green: green.into(), red: red.into() });
        }
    }

    /// Whether placements on `sites` that grow so many `flowers` would add to the count, and could not be among the first.
    #[inline]
    pub(crate) fn only_counts(&self, flowers: u32, mut sites: impl Iterator<Item = usize>) -> bool {
        let last =
            self.firsts.get(self.goal.kept() - 1).filter(|_| flowers == self.flowers && flowers >= self.cutoff());
        last.is_some_and(|last| sites.all(|site| site > last.green[0]))
    }

    /// Whether this could have come from a search of these `sizes`, as one read from outside may not.
    pub fn fits(&self, sizes: &Sizes) -> bool {
        self.firsts.iter().all(|first| first.fits(sizes))
            && self.firsts.is_sorted_by(|one, next| one < next)
            && self.firsts.len() <= self.goal.kept()
            && self.flowers < u32::MAX
            && if self.firsts.is_empty() { (self.flowers, self.count) == (0, 0) } else { self.flowers > 0 }
    }
}

/// One placement, as site numbers in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Coloured {
    /// The sites of the green fluids.
    pub green: Vec<usize>,
    /// The sites of the red fluids.
    pub red: Vec<usize>,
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

    /// The same as cells of `garden`.
    pub fn placement(&self, garden: &Garden) -> Placement {
        let cells = |sites: &[usize]| sites.iter().map(|&site| garden.sites()[site]).collect();
        Placement::new(garden, cells(&self.green), cells(&self.red)).expect("each fluid has a site of its own")
    }

    /// The first of [`all`](Self::all), without the passes over every site that those take.
    pub fn first(sizes: &Sizes) -> Self {
        let mut free =
            (0..sizes.sites).filter(|site| sizes.fixed.iter().all(|fixed| fixed.binary_search(site).is_err()));
        let [green, red] = [(&sizes.fixed[0], sizes.green), (&sizes.fixed[1], sizes.red())].map(|(fixed, all)| {
            let mut sites = Vec::from_iter(fixed.iter().copied().chain(free.by_ref().take(all - fixed.len())));
            sites.sort_unstable();
            sites
        });
        Self { green, red }
    }

    /// Every placement of a garden, in order.
    pub fn all(sizes: &Sizes) -> impl Iterator<Item = Self> + use<> {
        let (sites, reds, [green, red]) = (sizes.sites, sizes.red(), sizes.fixed.clone());
        let but = move |taken: [&[usize]; 2]| {
            Vec::from_iter((0..sites).filter(|site| taken.iter().all(|sites| sites.binary_search(site).is_err())))
        };
        filled_up(green.clone(), sizes.green, but([&green, &red])).flat_map(move |green| {
            filled_up(red.clone(), reds, but([&green, &red])).map(move |red| Self { green: green.clone(), red })
        })
    }

    fn fits(&self, sizes: &Sizes) -> bool {
        let mut sites = [self.green.as_slice(), &self.red].concat();
        sites.sort_unstable();
        sites.dedup();
        self.green.len() == sizes.green
            && self.red.len() == sizes.fluids - sizes.green
            && sites.len() == sizes.fluids
            && sites.iter().all(|&site| site < sizes.sites)
            && sizes
                .fixed
                .iter()
                .zip([&self.green, &self.red])
                .all(|(fixed, own)| is_within(fixed, own.iter().copied()))
    }
}

/// Every way to add some `others` to the `fixed` sites, so that they are so many in `all`. Each is in order, and so are they.
fn filled_up(fixed: Vec<usize>, all: usize, others: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
    Combination::all(others.len(), all - fixed.len()).map(move |taken| {
        let mut sites = Vec::from_iter(taken.iter().map(|&at| others[at]).chain(fixed.iter().copied()));
        sites.sort_unstable();
        sites
    })
}
