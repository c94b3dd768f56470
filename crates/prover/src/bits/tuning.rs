//! What each part of the engine may spend on a garden. No number here changes a result.
//!
//! One rule decides what is made: a table is made once the work without it is as large as its cost. For the distances and
//! the claims, that work is known beforehand. For trials and pockets it is not, so they wait until it has been done.

use fearless_simd::Level;
use gridwave_core::Settings;

use super::claims::MOST_TABLED;
use super::territory::MOST_LOOKED_UP;
use crate::sizes::Sizes;

pub(crate) fn level_of(settings: &Settings) -> Level {
    gridwave_base::simd_level(settings.instructions.name()).expect("an instruction set is one that this CPU has")
}

/// How often a site's claims are made.
pub(super) const GRADES: usize = 3;

/// How many trials some claims get.
#[derive(Clone, Copy, Debug)]
pub(super) struct Care {
    /// The fewest claims that a site must wake to be put to a trial.
    pub(super) least_woken: usize,
    /// For one pair.
    pub(super) most_trials: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The most bytes for all tables together.
    pub(crate) table_bytes: usize,
    /// What is left for the threads.
    pub(super) spare_bytes: usize,
    /// Whether the distances are made even where waves can grow every placement.
    pub(super) backs_up_waves: bool,
    pub(super) has_bounds: bool,
    /// Whether sites that tie for a cell line up by who beats whom. Else the lowest goes first, and is compared with
    /// only the higher ones.
    pub(super) ranks_ties: bool,
    /// Whether three fluids get a table of their own.
    pub(super) has_trios: bool,
    /// The fewest of their placements that are tried before a task is left.
    pub(super) least_trios: usize,
    /// The most sites whose words get tables.
    pub(super) most_tabled: usize,
    /// Whether the colourings of a subset are bounded before they are simulated.
    pub(super) has_cut: bool,
    /// The most colourings that a node doubles to give its next site a colour.
    pub(super) most_in_palette: usize,
    /// The most colourings of a subset that get no tables of their own.
    pub(super) most_without_patches: usize,
    /// The depths of the tree at which a node counts what its candidates steal.
    pub(super) theft_depths: usize,
    /// For each time that a site's claims are made.
    pub(super) grades: [Care; GRADES],
    /// Of so many subsets that are let through, one is noted.
    pub(super) noted_one_in: usize,
    /// What a site's claims are likely to cost in the next grade, against the last.
    pub(super) cost_of_next_grade: usize,
    /// The fewest sleeping claims of one pair that make a pocket.
    pub(super) least_pocket: usize,
    /// The subsets that a pocket lets through before it is opened.
    pub(super) least_let_through: usize,
    pub(super) pocket_care: Care,
}

impl Tuning {
    /// What the tables of most gardens may take. They need a few megabytes, and the rest is for their pockets.
    pub(crate) const USUAL_TABLE_BYTES: usize = 240 << 20;

    /// For a garden of so many `cells`. Half of the `memory` is left to the threads.
    pub(crate) fn of(sizes: &Sizes, cells: usize, memory: usize) -> Self {
        let Sizes { sites, fluids, subsets, colourings, .. } = *sizes;
        // Without tables, the work is known beforehand: a simulation for each group of colourings, which fills 512 lanes.
        let simulations = subsets.saturating_mul(colourings.div_ceil(512));
        // A site's distance to a cell costs a step of a flood, and each subset would need one flood.
        let has_distances = fluids <= MOST_LOOKED_UP && simulations > sites as u128;
        // Each site has nine bytes for each cell. A pair's claims are about as many as the cells along one side of the
        // garden, and eight times as much room is left for gardens with many sleepers.
        let needed = 9 * sites * cells + (64 * cells.isqrt()).saturating_mul(sites * sites);
        // Even a tree with good bounds has some tens of nodes for each root of the simulations, and a trial costs about as
        // much as a node. So many are sure to be earned, and are made at once.
        let first_trials = (32 * simulations.isqrt() / (sites * sites) as u128).min(300) as usize;
        let care = |least_woken, most_trials| Care { least_woken, most_trials };
        Self {
            table_bytes: if has_distances { Self::USUAL_TABLE_BYTES.max(needed).min(memory / 2) } else { 0 },
            spare_bytes: memory / 2,
            // Waves may give up in a winding garden. Until then, about 16 of them take as long as one flood.
            backs_up_waves: simulations > 16 * sites as u128,
            // The claims of a pair cost about as much as a few simulations. Two fluids have nothing to bound.
            has_bounds: has_distances && fluids > 2 && simulations > (2 * sites * sites) as u128,
            // That makes the claims a few times as dear.
            ranks_ties: simulations > (4 * sites * sites) as u128,
            has_trios: true,
            // To take a lone site up again costs about as much as so many placements.
            least_trios: 500,
            // Tables are about twice as quick as lists, for as many sites as their sets hold.
            most_tabled: MOST_TABLED,
            // Up to 512 colourings take one simulation, which is cheaper than a cut.
            has_cut: colourings > 512,
            // Up to 8 + 8 fluids, a node bounds as many as 32 groups of colourings. With more, they would be too many at
            // every depth, so one group is kept and the cut does the rest.
            most_in_palette: if colourings > 20_000 { 8 } else { 256 },
            // Patches cost up to some thousand simulations, which is what so many colourings take without them.
            most_without_patches: 1 << 20,
            // The first four choices give nearly all of the gain. Further down, counting costs more than it saves, and so
            // it does for the last three sites.
            theft_depths: (sizes.fixed_count() + 4).min(fluids.saturating_sub(3)),
            // On most land, few sites wake eight claims, so the first grade costs little. Each later one costs several times
            // as much as the one before, so that little is lost by making claims again. The last leaves few sites untried.
            grades: [care(8, first_trials), care(2, 1000), care(1, 10_000)],
            // Noting one can cost as much as a few simulations.
            noted_one_in: 16,
            // Where much land is tied, it grows as the trials do. A guess that is too low would be paid in one go.
            cost_of_next_grade: 8,
            // Each pocket has words of its own, which slow every node. With 8, `streets` of the atlas took much longer.
            least_pocket: 24,
            // Opening one takes at least a simulation for each two sites.
            least_let_through: sites * sites,
            // A pocket has claims for each two sites, so it must be thrifty with each.
            pocket_care: care(4, 30),
        }
    }
}
