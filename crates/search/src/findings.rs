//! What a search has found, finished or not.

use std::time::Duration;

use gridwave_core::{Garden, Placement};

use crate::order::Order;
use crate::partial::{self, Coloured, Partial};
use crate::{Saved, Shard};

/// What a search has found. Until [`is_complete`](Self::is_complete), its flowers are only a lower bound.
#[derive(Clone, Debug)]
pub struct Findings<'g> {
    pub(crate) garden: &'g Garden,
    pub(crate) shard: Shard,
    pub(crate) partial: Partial,
    pub(crate) effort: Effort,
}

impl<'g> Findings<'g> {
    /// The garden that was searched.
    pub fn garden(&self) -> &'g Garden {
        self.garden
    }

    /// Whether every placement of the garden is decided, so that the maximum is proved.
    pub fn is_complete(&self) -> bool {
        self.decided() == self.garden.placements()
    }

    /// The most flowers found.
    pub fn flowers(&self) -> u32 {
        self.partial.best.flowers
    }

    /// A placement that grows [`flowers`](Self::flowers). Once the search is complete, it is the first.
    pub fn placement(&self) -> Placement {
        let best = &self.partial.best;
        if best.flowers > 0 {
            return placement(self.garden, &best.green, &best.red);
        }
        // Nothing tried has bloomed. Before any step is done, the local search has tried step 0.
        let (order, step) = (Order::of(self.garden), self.partial.done.first().map_or(0, |steps| steps.start));
        let (subset, colouring) = (order.subset(step / order.colourings), order.colouring(step % order.colourings));
        let mut coloured = Coloured::default();
        coloured.split(&subset.members, |position| colouring.contains(position));
        placement(self.garden, &coloured.green, &coloured.red)
    }

    /// The number of placements that reach the maximum, once it is proved.
    pub fn optimal(&self) -> Option<u128> {
        self.is_complete().then(|| if self.flowers() > 0 { self.partial.best.count } else { self.garden.placements() })
    }

    /// The placements that were simulated or ruled out by a bound, in this run and those it resumed.
    pub fn decided(&self) -> u128 {
        partial::count(&self.partial.done) * Order::of(self.garden).placements_per_step()
    }

    /// The placements that this search is to decide: those of its shard.
    pub fn assigned(&self) -> u128 {
        let order = Order::of(self.garden);
        partial::count(&self.shard.steps(&order)) * order.placements_per_step()
    }

    /// These findings in a form that can be stored, resumed and merged.
    pub fn save(&self) -> Saved {
        Saved { garden: self.garden.clone(), shard: self.shard, partial: self.partial.clone() }
    }

    #[doc(hidden)]
    pub fn effort(&self) -> Effort {
        self.effort
    }
}

/// The placement on the sites with these numbers.
pub(crate) fn placement(garden: &Garden, green: &[usize], red: &[usize]) -> Placement {
    let cells = |sites: &[usize]| sites.iter().map(|&site| garden.sites()[site]).collect();
    Placement::new(garden, cells(green), cells(red)).expect("the search places each fluid on a site of its own")
}

/// The work that one run did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Subsets that no bound ruled out, and moves of the local search.
    pub simulated: u64,
    /// Pieces of work.
    pub pieces: u64,
    /// The time of the longest piece.
    pub longest: Duration,
    /// The time of all pieces.
    pub busy: Duration,
    /// The time spent on one thread before any piece.
    pub preparing: Duration,
    /// From the start until the last piece was handed in.
    pub elapsed: Duration,
    pub(crate) finished: Option<std::time::Instant>,
}

impl Effort {
    pub(crate) fn add_piece(&mut self, took: Duration, simulated: u64) {
        self.simulated += simulated;
        self.pieces += 1;
        self.longest = self.longest.max(took);
        self.busy += took;
        self.finished = Some(std::time::Instant::now());
    }
}
