//! The numbers that make a search small or large.

use gridwave_base::binomial;
use gridwave_core::Garden;

/// The sizes of a garden's search.
///
/// A *subset* is the sites that get a fluid, and a *colouring* says which of those are green. With as many green
/// fluids as red, each colouring stands for its *mirror* too, which has the colours swapped.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub(crate) sites: usize,
    pub(crate) fluids: usize,
    pub(crate) green: usize,
    /// This and the next stop at the most that fits. They guide choices, and are never reported.
    pub(crate) subsets: u128,
    /// For one subset, without mirrors.
    pub(crate) colourings: u128,
}

impl Sizes {
    /// Those of `garden`.
    pub fn of(garden: &Garden) -> Self {
        let (sites, green, fluids) = (garden.sites().len(), garden.green(), garden.green() + garden.red());
        let ways = |of, take| binomial(of, take).unwrap_or(u128::MAX);
        let colourings = ways(fluids, green) / if green == garden.red() { 2 } else { 1 };
        Self { sites, fluids, green, subsets: ways(sites, fluids), colourings }
    }

    pub(crate) fn red(&self) -> usize {
        self.fluids - self.green
    }

    /// The colourings of all subsets, or the most that fits.
    pub fn all_colourings(&self) -> u128 {
        self.subsets.saturating_mul(self.colourings)
    }

    /// Whether one colour has so few fluids that the search starts by placing those. Stored shards and folded tasks depend
    /// on this rule, so its numbers cannot change.
    pub(crate) fn has_rare_colour(&self) -> bool {
        let rare = self.green.min(self.red());
        (rare == 1 && self.fluids > 2 || 4 * rare <= self.fluids)
            && self.subsets >= 2000
            && binomial(self.sites, rare).is_some_and(|ways| ways <= 5000)
    }

    pub(crate) fn is_mirrored(&self) -> bool {
        2 * self.green == self.fluids
    }

    /// Two if a colouring stands for its mirror, and else one.
    pub fn placements_per_colouring(&self) -> u128 {
        if self.is_mirrored() { 2 } else { 1 }
    }
}
