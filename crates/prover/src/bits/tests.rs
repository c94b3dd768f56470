//! Each way through the engine against `queue`, and gardens for the bounds' own tests.

use std::time::Duration;

use gridwave_base::Random;
use gridwave_core::internal::QueueEngine;
use gridwave_core::{Bloom, Cell, Garden, InstructionSet, Question, Settings, Soil, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::claims::MOST_TABLED;
use super::land::Land;
use super::territory::Distances;
use super::tuning::Care;
use super::{Tables, Tuning};
use crate::best::{Best, Coloured, Goal};
use crate::ceiling::Ceiling;
use crate::pace::Pace;
use crate::plain::Plain;
use crate::prover::Prover;
use crate::sizes::Sizes;
use crate::split::Split;
use crate::symmetry::Symmetries;
use crate::task::Task;

/// Uses every part of the tree, however small the garden.
pub(super) const EVERY_TABLE: Tuning = Tuning {
    table_bytes: 1 << 30,
    spare_bytes: 1 << 30,
    backs_up_waves: true,
    has_bounds: true,
    ranks_ties: true,
    has_trios: false,
    least_trios: 0,
    most_tabled: MOST_TABLED,
    has_cut: true,
    most_in_palette: 256,
    most_without_patches: 2,
    theft_depths: 2,
    grades: [Care { least_woken: 2, most_trials: 30 }, NO_TRIALS, ALL_TRIALS],
    noted_one_in: 1,
    cost_of_next_grade: 1,
    least_pocket: 3,
    least_let_through: 0,
    pocket_care: Care { least_woken: 2, most_trials: 2 },
};
pub(super) const LISTED: Tuning = Tuning { most_tabled: 0, has_cut: false, ..EVERY_TABLE };
pub(super) const NO_TRIALS: Care = Care { least_woken: usize::MAX, most_trials: 0 };
pub(super) const ALL_TRIALS: Care = Care { least_woken: 1, most_trials: usize::MAX };

/// Made on several threads, and with credit for everything.
pub(super) fn tables(garden: &Garden, settings: &Settings, tuning: Tuning) -> Tables {
    let tables = Tables::new(garden, settings, tuning, || Ceiling::of(garden), 3).unwrap();
    tables.tree().inspect(|tree| tree.context.allowance.earn(isize::MAX / 2));
    tables
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Crowded, mostly on squares of one colour, and with sites in nooks, so that ties of three, late cells
/// and pockets are common. Some are too wide for waves.
pub(super) fn gardens(fluids: impl Strategy<Value = (usize, usize)>) -> impl Strategy<Value = Garden> {
    let cols = prop_oneof![6 => 5..15usize, 1 => 65..70usize];
    (any::<u64>(), 4..13usize, cols, fluids, 0..=5usize, 0..4usize).prop_map(
        |(seed, rows, cols, (green, red), spare, lakes)| {
            let (mut random, mut soil) = (Random::new(seed), vec![Soil::Land; rows * cols]);
            soil.iter_mut().filter(|_| random.chance(lakes, 10)).for_each(|soil| *soil = Soil::Lake);
            let sites = |soil: &[Soil]| soil.iter().filter(|&&soil| soil == Soil::Site).count();
            while random.chance(1, 2) && sites(&soil) + 2 <= green + red + spare {
                let (top, left) = (random.below(rows - 2), random.below(cols - 4));
                for (Cell { row, col }, kind) in Cell::all(3, 5).zip("000000212000100".bytes()) {
                    soil[(top + row) * cols + left + col] =
                        [Soil::Lake, Soil::Land, Soil::Site][usize::from(kind - b'0')];
                }
            }
            while sites(&soil) < green + red + spare {
                let (row, col) = (random.below(rows), random.below(cols));
                if (row + col) % 2 == 0 || random.chance(1, 8) {
                    soil[row * cols + col] = Soil::Site;
                }
            }
            Garden::new(rows, cols, green, red, soil).unwrap()
        },
    )
}

/// With each kind of symmetry. Some have a shore on two sides, so that their middle is not that of the grid.
pub(crate) fn symmetric_gardens(most_fluids: usize) -> impl Strategy<Value = Garden> {
    let made = |(seed, rows, cols, green, red, turns): (u64, usize, usize, usize, usize, usize)| {
        let (mut random, rows) = (Random::new(seed), if turns >= 8 { cols } else { rows });
        let (shore, lakes) = (random.below(2), random.below(4));
        let turned = |Cell { row, col }: Cell| {
            let [up, back] = [rows - 1 - row, cols - 1 - col];
            let all = [(up, col), (row, back), (up, back), (col, row), (col, up)].into_iter().enumerate();
            all.filter(|(at, _)| turns >> at & 1 == 1).map(|(_, (row, col))| Cell::new(row, col)).collect::<Vec<_>>()
        };
        let mut soil = vec![Soil::Lake; (rows + shore) * (cols + shore)];
        let mut paint = |cell: Cell, kind: Soil| {
            let mut orbit = std::collections::BTreeSet::from([cell]);
            (0..4).for_each(|_| orbit.extend(orbit.iter().copied().flat_map(turned).collect::<Vec<_>>()));
            orbit.iter().for_each(|cell| soil[cell.row * (cols + shore) + cell.col] = kind);
            soil.iter().filter(|&&soil| soil == Soil::Site).count()
        };
        Cell::all(rows, cols)
            .for_each(|cell| _ = paint(cell, if random.chance(lakes, 10) { Soil::Lake } else { Soil::Land }));
        let wanted = (green + red + 1).min(rows * cols);
        while paint(Cell::new(random.below(rows), random.below(cols)), Soil::Site) < wanted {}
        Garden::new(rows + shore, cols + shore, green, red, soil).unwrap()
    };
    let turns = prop::sample::select(vec![1, 2, 3, 4, 8, 12, 16, 31]);
    (any::<u64>(), 2..9usize, 4..9usize, 1..=most_fluids, 1..=most_fluids, turns).prop_map(made)
}

/// `garden` with some sites fixed, so that at most so many fluids are `free`. Often, they are the first and the last few
/// sites, which a symmetry may keep.
fn with_fixed_sites(garden: &Garden, free: usize, seed: u64) -> Garden {
    let (mut random, mut sites) = (Random::new(seed), garden.sites().to_vec());
    let (all, fluids) = (sites.len(), garden.green() + garden.red());
    if random.chance(1, 2) {
        random.draw(&mut sites, all);
    } else {
        sites = (0..all).map(|at| sites[if at % 2 == 0 { at / 2 } else { all - 1 - at / 2 }]).collect();
        sites.rotate_right(random.below(2));
    }
    let fixed = random.between(fluids.saturating_sub(free).max(1), fluids);
    let green = random.between(fixed.saturating_sub(garden.red()), fixed.min(garden.green()));
    garden.ask(&Question::default().green(sites[..green].to_vec()).red(sites[green..fixed].to_vec())).unwrap()
}

/// Small gardens in which all land is sites, so that a site's number is its cell's. Each comes with its tables.
pub(super) fn all_sites(count: u64) -> impl Iterator<Item = (Garden, Land, Distances, Random)> {
    (0..count).map(|seed| {
        let mut random = Random::new(seed);
        let soil = (0..11 * 11).map(|_| if random.chance(1, 4) { Soil::Lake } else { Soil::Site }).collect();
        let garden = Garden::new(11, 11, 1, 1, soil).unwrap();
        let land = Land::of(&garden);
        let distances = Distances::new(&land, 1, &Stop::default()).unwrap();
        (garden, land, distances, random)
    })
}

/// What the rules make of these sites of `garden`, however many they are.
pub(super) fn bloom(garden: &Garden, green: &[usize], red: &[usize]) -> Bloom {
    let soil = Cell::all(garden.rows(), garden.cols()).map(|cell| garden.soil(cell)).collect();
    let garden = Garden::new(garden.rows(), garden.cols(), green.len(), red.len(), soil).unwrap();
    Bloom::new(&garden, &Coloured { green: green.into(), red: red.into() }.placement(&garden))
}

/// Every placement, with its flowers.
pub(super) fn grown(garden: &Garden) -> impl Iterator<Item = (Coloured, u32)> {
    let mut queue = QueueEngine::new(garden);
    Coloured::all(&Sizes::of(garden)).map(move |sites| {
        let flowers = queue.flowers(&sites.green, &sites.red);
        (sites, flowers)
    })
}

/// Searches `tasks` in pieces as short as their pace allows, with each of `provers` in turn.
fn search(sizes: &Sizes, provers: &mut [&mut dyn Prover], goal: Goal, mut tasks: Vec<Task>) -> Best {
    let (mut best, mut turns) = (Best { goal, ..Best::default() }, (0..provers.len()).cycle());
    while let Some(task) = tasks.pop() {
        let left = provers[turns.next().unwrap()].search(&task, &mut best, &mut Pace::lasting(Duration::ZERO));
        assert!(Task::count(sizes, &left) < Task::count(sizes, [&task]));
        tasks.extend(left);
    }
    best
}

/// Searches `garden` in every way, in about so many `parts`, for so many optima.
fn check_every_way(garden: &Garden, parts: usize, kept: usize) {
    let (sizes, goal) = (Sizes::of(garden), Goal::Optima(kept.try_into().unwrap()));
    let mut expected = Best { goal, ..Best::default() };
    grown(garden).for_each(|(sites, flowers)| expected.offer(flowers, 1, &sites.green, &sites.red));
    let (whole, stop) = ([Task::whole(&sizes)], Stop::default());
    let mut engine = QueueEngine::new(garden);
    let mut queue = Plain::new(garden, |sites: &Coloured| engine.flowers(&sites.green, &sites.red));
    let in_order = Split::in_order(&sizes, &whole[0], (parts.max(2), 1), &stop).unwrap().parts(&sizes, &whole).unwrap();
    let tunings = [
        EVERY_TABLE,
        LISTED,
        Tuning { has_trios: true, has_cut: false, ..EVERY_TABLE },
        Tuning { table_bytes: 30_000, ranks_ties: false, ..EVERY_TABLE },
        Tuning { table_bytes: 0, ..EVERY_TABLE },
    ];
    for (instructions, tuning) in InstructionSet::available().flat_map(|set| tunings.map(|tuning| (set, tuning))) {
        let mut tables = tables(garden, &Settings::default().with_instructions(instructions), tuning);
        tables.waves.take_if(|_| parts.is_multiple_of(2));
        let by_the_tree = tables.split(&whole[0], parts, &stop).unwrap().parts(&sizes, &whole).unwrap();
        assert_eq!(Task::count(&sizes, &by_the_tree), garden.placements());
        let prover = &mut *tables.prover();
        assert_eq!(search(&sizes, &mut [prover], goal, whole.to_vec()), expected, "{tuning:?}");
        assert_eq!(search(&sizes, &mut [prover], goal, in_order.clone()), expected, "{tuning:?} in order");
        assert_eq!(search(&sizes, &mut [prover, &mut queue], goal, by_the_tree), expected, "{tuning:?} in parts");
        let first = search(&sizes, &mut [prover], Goal::FirstPlacement, whole.to_vec()).firsts.pop();
        assert_eq!(first.as_ref(), expected.firsts.first());
        assert_eq!(search(&sizes, &mut [prover], Goal::Flowers, whole.to_vec()).flowers, expected.flowers);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_way_through_agrees_with_queue(garden in gardens((1..=3usize, 1..=3usize)), parts in 1..400usize, kept in 1..6usize) {
        check_every_way(&garden, parts, kept);
    }

    #[test]
    fn so_it_does_with_symmetries(garden in symmetric_gardens(3), parts in 1..100usize, kept in 1..30usize) {
        check_every_way(&garden, parts, kept);
    }

    #[test]
    fn so_it_does_with_fixed_sites(
        garden in prop_oneof![gardens((1..=4usize, 1..=4usize)), symmetric_gardens(3), gardens((5..=11usize, 5..=11usize))],
        seed: u64,
        parts in 1..100usize,
        kept in 1..30usize,
    ) {
        check_every_way(&with_fixed_sites(&garden, 5, seed), parts, kept);
    }

    #[test]
    fn fixed_sites_leave_the_placements_that_have_them_in_the_same_order(garden in gardens((1..=3usize, 1..=3usize)), seed: u64) {
        let asked = with_fixed_sites(&garden, 6, seed);
        let (sizes, [green, red]) = (Sizes::of(&asked), asked.question().fixed());
        let obeys = |sites: &Coloured| {
            let placement = sites.placement(&garden);
            green.iter().all(|site| placement.green().contains(site)) && red.iter().all(|site| placement.red().contains(site))
        };
        prop_assert_eq!(Coloured::all(&sizes).next(), Some(Coloured::first(&sizes)));
        prop_assert!(Coloured::all(&sizes).eq(Coloured::all(&Sizes::of(&garden)).filter(obeys)));
    }
}

#[test]
fn so_it_does_where_symmetries_keep_the_fixed_sites() {
    for (at, ([side, green, red], fixed)) in [
        ([5, 2, 2], ["r3c3", ""]),
        ([5, 1, 3], ["", "r3c3"]),
        ([5, 1, 3], ["r1c1", ""]),
        ([5, 2, 1], ["r1c3", ""]),
        ([5, 3, 3], ["r1c1 r5c5", "r1c5 r5c1"]),
        ([4, 2, 6], ["r2c2", "r1c1"]),
    ]
    .into_iter()
    .enumerate()
    {
        let [fixed_green, fixed_red] = fixed.map(|cells| Cell::parse_list(cells).unwrap_or_default());
        let garden = Garden::new(side, side, green, red, vec![Soil::Site; side * side]).unwrap();
        let garden = garden.ask(&Question::default().green(fixed_green).red(fixed_red)).unwrap();
        assert!(Symmetries::of(&garden).count() > 1);
        check_every_way(&garden, 50 + at, 20);
    }
}

#[test]
fn so_it_does_on_open_boards_where_a_rare_colour_is_placed_first() {
    for (at, [rows, cols, green, red]) in
        [[5, 5, 1, 2], [5, 5, 3, 1], [4, 5, 1, 3], [3, 5, 2, 6]].into_iter().enumerate()
    {
        let garden = Garden::new(rows, cols, green, red, vec![Soil::Site; rows * cols]).unwrap();
        assert!(Sizes::of(&garden).has_rare_colour());
        check_every_way(&garden, 50 + at, 20);
    }
}

#[test]
fn claims_that_outgrow_their_memory_are_listed() {
    let garden = Garden::new(14, 14, 2, 2, vec![Soil::Site; 14 * 14]).unwrap();
    let is_tabled = |table_bytes| {
        let tables = tables(&garden, &Settings::default(), Tuning { table_bytes, ..EVERY_TABLE });
        assert!(tables.bytes() <= table_bytes);
        tables.tree().map(|tree| tree.context.is_tabled())
    };
    assert_eq!([100 << 20, 10 << 20, 1 << 20].map(is_tabled), [Some(true), Some(false), None]);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_placement_grows_more_than_the_shape_allows(garden in prop_oneof![gardens((1..=2usize, 1..=2usize)), tiny_gardens()]) {
        let (ceiling, square) = (Ceiling::of(&garden), |&site: &usize| (garden.sites()[site].row + garden.sites()[site].col) % 2);
        for (Coloured { green, red }, flowers) in grown(&garden) {
            let is_mixed = green.iter().chain(&red).any(|site| square(site) != square(&green[0]));
            prop_assert!(flowers + u32::from(is_mixed) <= ceiling.by_cycles && flowers <= ceiling.least, "{:?} {:?}", green, red);
        }
    }
}

/// So crowded that some placements reach the ceiling by edges.
fn tiny_gardens() -> impl Strategy<Value = Garden> {
    let soil = prop::collection::vec(prop_oneof![5 => Just(Soil::Site), 1 => Just(Soil::Lake)], 12);
    (soil, 1..=3usize, 1..=3usize, 1..=3usize).prop_filter_map("too few sites", |(soil, rows, green, red)| {
        Garden::new(rows, 12 / rows, green, red, soil).ok()
    })
}

#[test]
fn on_open_boards_the_ceiling_is_about_half_of_the_cells() {
    let ceiling =
        |side, each| crate::ceiling(&Garden::new(side, side, each, each, vec![Soil::Site; side * side]).unwrap());
    assert_eq!([ceiling(2, 1), ceiling(7, 6), ceiling(8, 4)], [2, 30, 36]);
}
