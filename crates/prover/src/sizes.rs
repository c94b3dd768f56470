//! The numbers that make a search small or large.

use gridwave_base::binomial;
use gridwave_core::Garden;

/// The sizes of a garden's search, with the sites that its question gives a colour. Those that it bars are no sites here.
///
/// A *subset* is the sites that get a fluid, and a *colouring* says which of those are green. With as many green
/// fluids as red and no site fixed, each colouring stands for its *mirror* too, which has the colours swapped.
#[derive(Clone, Debug)]
pub struct Sizes {
    pub(crate) sites: usize,
    pub(crate) fluids: usize,
    pub(crate) green: usize,
    /// The sites that must be green, and those that must be red, in order.
    pub(crate) fixed: [Vec<usize>; 2],
    /// This and the next stop at the most that fits. They guide choices, and are never reported.
    pub(crate) subsets: u128,
    /// For one subset, without mirrors.
    pub(crate) colourings: u128,
    is_mirrored: bool,
}

impl Sizes {
    /// Those of `garden`.
    pub fn of(garden: &Garden) -> Self {
        let (sites, green, fluids) = (garden.sites().len(), garden.green(), garden.green() + garden.red());
        let ([free_green, free_red], ways) = (garden.free_fluids(), |of, take| binomial(of, take).unwrap_or(u128::MAX));
        let free = free_green + free_red;
        let is_mirrored = green == garden.red() && free == fluids;
        Self {
            sites,
            fluids,
            green,
            fixed: garden.fixed_sites(),
            subsets: ways(sites - fluids + free, free),
            colourings: ways(free, free_green) / if is_mirrored { 2 } else { 1 },
            is_mirrored,
        }
    }

    pub(crate) fn red(&self) -> usize {
        self.fluids - self.green
    }

    pub(crate) fn fixed_count(&self) -> usize {
        self.fixed[0].len() + self.fixed[1].len()
    }

    /// The colourings of all subsets, or the most that fits.
    pub fn all_colourings(&self) -> u128 {
        self.subsets.saturating_mul(self.colourings)
    }

    /// Whether one colour has so few fluids that the search starts by placing those. Stored shards and folded tasks depend
    /// on this rule, so its numbers cannot change.
    pub(crate) fn has_rare_colour(&self) -> bool {
        let (rare, fixed) = (self.green.min(self.red()), &self.fixed[usize::from(self.green >= self.red())]);
        (rare == 1 && self.fluids > 2 || 4 * rare <= self.fluids)
            && self.subsets >= 2000
            && binomial(self.sites - self.fixed_count(), rare - fixed.len()).is_some_and(|ways| ways <= 5000)
    }

    #[inline]
    pub(crate) fn is_mirrored(&self) -> bool {
        self.is_mirrored
    }

    /// Two if a colouring stands for its mirror, and else one.
    pub fn placements_per_colouring(&self) -> u128 {
        if self.is_mirrored { 2 } else { 1 }
    }
}
