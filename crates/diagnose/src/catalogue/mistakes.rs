//! The list of mistakes. To add one, add it here, make a solver act on it, and put a tiny input
//! that catches it in `datasets`.

use gridwave_core::Kind;

/// A mistake that solvers of one problem make.
#[derive(Debug)]
pub struct Mistake {
    pub(super) slip: Slip,
    /// The name of its input in `datasets/*/mistakes`.
    pub id: &'static str,
    /// Follows "a solver that".
    pub sentence: &'static str,
    /// The number of ways to make it. The solver that acts on it says what they are.
    pub(super) ways: u8,
    /// Those that it can be made in.
    pub(super) approaches: &'static [Approach],
}

/// By what the solvers know a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slip {
    MeltsBeforeLooking,
    SilentWithoutIce,
    SwanCellIsNotWater,
    OtherPondsMeltNothing,
    OneSwanMelts,
    HalvesTheIce,
    MeltsInPlace,
    MovesDiagonally,
    MeltsDiagonally,
    CapsTheDays,
    ResumesFromOneCell,
    LooksAfterEachCell,
    JoinsThroughIce,
    LakeSwapsRowsAndColumns,
    LakeMissesAnEdge,
    SeparateSearches,
    FlowersKeepSpreading,
    CountsAFlowerTwice,
    IgnoresArrivalTime,
    ColoursOutOfStep,
    BloomsWithItself,
    UnusedSitesBlock,
    SpreadsThroughLakes,
    GivesUpEarly,
    LeavesFluidUnused,
    SkipsPlacements,
    UnsortedPermutation,
    SkipsFirstPermutation,
    TriesOneColouring,
    KeepsLastCount,
    KeepsState,
    GardenSwapsRowsAndColumns,
    GardenMissesAnEdge,
}

/// A usual way to solve a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Approach {
    /// Melt, and search from a swan over what is water now.
    Rescan,
    /// One queue melts. Another carries a swan, and trusts that the ice it met yesterday has melted.
    TwoQueues,
    /// Find the day on which each cell melts, and then search.
    MeltTimes,
    UnionFind,
    /// A garden's fluids enter one queue in this order. A queue for each colour gives one of the first two.
    GreenFirst,
    RedFirst,
    InReadingOrder,
}

pub(super) const ANY: &[Approach] = &[Approach::Rescan, Approach::TwoQueues, Approach::MeltTimes, Approach::UnionFind];
const RESCAN: &[Approach] = &[Approach::Rescan];
pub(super) const QUEUES: &[Approach] = &[Approach::GreenFirst, Approach::RedFirst, Approach::InReadingOrder];

const fn entry(
    slip: Slip,
    id: &'static str,
    ways: u8,
    approaches: &'static [Approach],
    sentence: &'static str,
) -> Mistake {
    Mistake { slip, id, sentence, ways, approaches }
}

#[rustfmt::skip]
static OF_LAKES: &[Mistake] = &[
    entry(Slip::MeltsBeforeLooking, "melts-before-looking", 1, ANY, "melts before looking whether the swans can meet, and so never answers 0"),
    entry(Slip::SilentWithoutIce, "silent-without-ice", 1, ANY, "prints nothing when there is no ice"),
    entry(Slip::SwanCellIsNotWater, "swan-cell-is-not-water", 5, ANY, "does not take a swan's own cell for water, so that it melts no ice"),
    entry(Slip::OtherPondsMeltNothing, "other-ponds-melt-nothing", 1, ANY, "melts ice only from the swans' own water, and not from other ponds"),
    entry(Slip::OneSwanMelts, "melts-from-one-swan", 2, RESCAN, "melts ice only from the water that one swan has reached, and so counts the ice on a path between the swans"),
    entry(Slip::HalvesTheIce, "halves-the-ice-on-a-path", 1, RESCAN, "halves the ice on a path between the swans, as if other ponds melted nothing until a swan reached them"),
    entry(Slip::MeltsInPlace, "melts-in-place", 2, RESCAN, "melts the grid in place, so that new water melts more ice on the same day"),
    entry(Slip::MovesDiagonally, "moves-diagonally", 1, ANY, "lets the swans move diagonally"),
    entry(Slip::MeltsDiagonally, "melts-diagonally", 1, ANY, "melts ice diagonally"),
    entry(Slip::CapsTheDays, "caps-the-days", 1, ANY, "caps the days"),
    entry(Slip::ResumesFromOneCell, "resumes-from-one-cell", 2, &[Approach::TwoQueues], "resumes a swan's search from one cell of yesterday's frontier, and not from all"),
    entry(Slip::LooksAfterEachCell, "looks-after-each-cell", 2, &[Approach::UnionFind, Approach::TwoQueues], "looks for a meeting after each cell, and not after each whole day"),
    entry(Slip::JoinsThroughIce, "joins-through-ice", 2, &[Approach::UnionFind], "joins two ponds through ice that has not melted yet"),
    entry(Slip::LakeSwapsRowsAndColumns, "swaps-rows-and-columns", 3, ANY, "takes the rows for columns"),
    entry(Slip::LakeMissesAnEdge, "misses-an-edge", 18, ANY, "never steps onto one edge of the grid, or two: a bound is off by one"),
];

#[rustfmt::skip]
static OF_GARDENS: &[Mistake] = &[
    entry(Slip::SeparateSearches, "compares-two-separate-searches", 1, QUEUES, "compares two separate searches, one for each colour, as if flowers kept spreading both"),
    entry(Slip::FlowersKeepSpreading, "flowers-keep-spreading", 2, QUEUES, "lets flowers keep spreading"),
    entry(Slip::CountsAFlowerTwice, "counts-a-flower-twice", 2, QUEUES, "counts a flower twice when a third stream reaches it"),
    entry(Slip::IgnoresArrivalTime, "ignores-arrival-time", 1, QUEUES, "ignores arrival time, and grows a flower wherever the colours touch"),
    entry(Slip::ColoursOutOfStep, "colours-out-of-step", 4, QUEUES, "counts one colour's seconds from 0 and the other's from 1"),
    entry(Slip::BloomsWithItself, "blooms-with-itself", 1, QUEUES, "grows a flower where a colour meets itself"),
    entry(Slip::UnusedSitesBlock, "unused-sites-block", 1, QUEUES, "lets unused sites block the fluids"),
    entry(Slip::SpreadsThroughLakes, "spreads-through-lakes", 1, QUEUES, "lets the fluids spread through lakes"),
    entry(Slip::GivesUpEarly, "gives-up-early", 3, QUEUES, "stops the spread after about as many seconds as the garden has rows and columns"),
    entry(Slip::LeavesFluidUnused, "leaves-fluid-unused", 1, QUEUES, "may leave some fluid unused"),
    entry(Slip::SkipsPlacements, "skips-placements", 1, QUEUES, "uses only the first G+R sites"),
    entry(Slip::UnsortedPermutation, "unsorted-permutation", 10, QUEUES, "calls next_permutation on an array that is not sorted, and so skips placements"),
    entry(Slip::SkipsFirstPermutation, "skips-the-first-permutation", 2, QUEUES, "skips the first placement, as `while (next_permutation(…))` does"),
    entry(Slip::TriesOneColouring, "tries-one-colouring", 2, QUEUES, "gives the first of the chosen sites one colour and the rest the other, and tries no other colouring"),
    entry(Slip::KeepsLastCount, "keeps-the-last-count", 6, QUEUES, "prints the flowers of its last placement, and not the most"),
    entry(Slip::KeepsState, "keeps-state-between-placements", 6, QUEUES, "does not clear its state between placements"),
    entry(Slip::GardenSwapsRowsAndColumns, "swaps-rows-and-columns", 2, QUEUES, "takes the rows for columns"),
    entry(Slip::GardenMissesAnEdge, "misses-an-edge", 6, QUEUES, "never steps onto one edge of the grid, or two: a bound is off by one"),
];

impl Mistake {
    /// Those of one problem.
    pub fn all(kind: Kind) -> &'static [Self] {
        if kind == Kind::Lake { OF_LAKES } else { OF_GARDENS }
    }
}
