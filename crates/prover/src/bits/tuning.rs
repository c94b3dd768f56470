//! What each part of the engine may spend on a garden. No number here changes a result.

use fearless_simd::Level;
use gridwave_core::Settings;

use crate::sizes::Sizes;

pub(crate) fn level_of(settings: &Settings) -> Level {
    gridwave_base::simd_level(settings.instructions.name()).expect("an instruction set is one that this CPU has")
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The most bytes for the distances, and for all tables together. With 0, there are no such tables.
    pub(super) distance_bytes: usize,
    pub(super) table_bytes: usize,
    /// For each thread's walk of the tree, and again for its simulation.
    pub(super) thread_bytes: usize,
    /// Whether three fluids get a table of their own.
    pub(super) has_trios: bool,
    /// The fewest of their placements that are tried before a task is left. To take it up again costs about as much.
    pub(super) least_trios: usize,
    /// Whether the colourings of a subset are bounded before they are simulated.
    pub(super) has_cut: bool,
    /// The most colourings that a node doubles to give its next site a colour.
    pub(super) most_in_palette: usize,
    /// The most colourings of a subset that get no tables of their own.
    pub(super) most_without_patches: usize,
    /// Whether the tree knows the most that the garden's shape allows.
    pub(super) has_ceiling: bool,
    /// Whether sites that tie for a cell line up by who beats whom. Else the lowest goes first, and is compared with
    /// only the higher ones, which is a quarter of the work.
    pub(super) ranks_ties: bool,
    /// The fewest sleeping claims of one pair that make a pocket.
    pub(super) least_pocket: usize,
    /// The subsets that a pocket lets through before it is opened.
    pub(super) least_let_through: usize,
    /// The fewest claims that a site must wake to be put to a trial.
    pub(super) least_tried: usize,
    /// The most trials for one pair, for all the pairs of one site, and for those of one pocket.
    pub(super) most_trials: [usize; 3],
}

impl Tuning {
    pub(crate) const MOST_TABLE_BYTES: usize = 240 << 20;

    /// Makes only what will save more time than it takes, and leaves half of the `memory` to the threads.
    pub(crate) fn of(sizes: &Sizes, memory: usize) -> Self {
        let bytes = Self::MOST_TABLE_BYTES.min(memory / 2);
        let Sizes { sites, fluids, subsets, colourings, .. } = *sizes;
        // Distances cost a flood a site, and save one a subset.
        let distances_pay = subsets.saturating_mul(colourings.div_ceil(4096)) > sites as u128;
        // A pair's claims cost about as much as simulating a subset.
        let bounds_pay = fluids > 2 && subsets.saturating_mul(colourings.div_ceil(512)) > (sites * sites) as u128;
        // A tree has some tens of nodes for each of these, and a trial costs as much as a few nodes.
        let size = subsets.isqrt().min(1 << 20) as usize;
        Self {
            distance_bytes: if distances_pay { bytes / 15 * 8 } else { 0 },
            table_bytes: if bounds_pay { bytes } else { 0 },
            thread_bytes: bytes / 6,
            has_trios: true,
            least_trios: 500,
            most_in_palette: if colourings > 20_000 { 8 } else { 256 },
            most_without_patches: 1 << 20,
            has_cut: colourings > 512,
            has_ceiling: !sizes.is_small(),
            ranks_ties: !sizes.is_small(),
            least_pocket: 24,
            least_let_through: 2 * sites.pow(2),
            least_tried: (256 * sites.pow(2) / size).isqrt().clamp(4, 32),
            most_trials: [(size / 100).clamp(30, 3000), (4 * size.min(100_000) / sites), size.min(100_000)],
        }
    }

    /// The most that the tables take.
    pub(crate) fn most_bytes(&self) -> usize {
        self.table_bytes.max(self.distance_bytes)
    }
}
