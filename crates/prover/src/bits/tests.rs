//! Each way through the engine against `queue`, and gardens for the bounds' own tests.

use std::time::Duration;

use gridwave_base::Random;
use gridwave_core::internal::QueueEngine;
use gridwave_core::{Bloom, Cell, Garden, InstructionSet, Settings, Soil, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::land::Land;
use super::territory::Distances;
use super::{Tables, Tuning};
use crate::best::{Best, Coloured, Goal};
use crate::pace::Pace;
use crate::plain::Plain;
use crate::prover::Prover;
use crate::sizes::Sizes;
use crate::split::Split;
use crate::task::Task;

/// Uses every part of the tree, however small the garden.
pub(super) const EVERY_TABLE: Tuning = Tuning {
    distance_bytes: 1 << 30,
    table_bytes: 1 << 30,
    thread_bytes: 1 << 30,
    has_trios: false,
    least_trios: 0,
    most_in_palette: 256,
    most_without_patches: 2,
    has_cut: true,
    has_ceiling: true,
    ranks_ties: true,
    least_pocket: 3,
    least_let_through: 0,
    least_tried: 2,
    most_trials: [30, usize::MAX, usize::MAX],
};

/// Made on several threads.
pub(super) fn tables(garden: &Garden, settings: &Settings, tuning: Tuning) -> Tables {
    Tables::new(garden, settings, tuning, || crate::ceiling(garden), 3).unwrap()
}

pub(super) fn seeded(cases: u32) -> ProptestConfig {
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
    Coloured::all(Sizes::of(garden)).map(move |sites| {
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

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_way_through_agrees_with_queue(garden in gardens((1..=3usize, 1..=3usize)), parts in 1..400usize, kept in 1..6usize) {
        let (sizes, goal) = (Sizes::of(&garden), Goal::Optima(kept.try_into().unwrap()));
        let mut expected = Best { goal, ..Best::default() };
        grown(&garden).for_each(|(sites, flowers)| expected.offer(flowers, 1, &sites.green, &sites.red));
        let (whole, stop) = (Task::whole(&sizes), Stop::default());
        let mut engine = QueueEngine::new(&garden);
        let mut queue = Plain::new(&garden, |sites: &Coloured| engine.flowers(&sites.green, &sites.red));
        let in_order = Split::of(&sizes, &whole, parts, &stop, |_, _| None).unwrap().parts(&sizes, std::slice::from_ref(&whole)).unwrap();
        let tunings = [EVERY_TABLE, Tuning { has_trios: true, ..EVERY_TABLE }, Tuning { table_bytes: 20_000, ..EVERY_TABLE }, Tuning { distance_bytes: 0, ..EVERY_TABLE }];
        for (instructions, tuning) in InstructionSet::available().flat_map(|set| tunings.map(|tuning| (set, tuning))) {
            let mut tables = tables(&garden, &Settings::default().with_instructions(instructions), tuning);
            tables.waves.take_if(|_| parts % 2 == 0);
            let by_the_tree = tables.split(&whole, parts, &stop).unwrap().parts(&sizes, std::slice::from_ref(&whole)).unwrap();
            prop_assert_eq!(Task::count(&sizes, &by_the_tree), garden.placements());
            let prover = &mut *tables.prover();
            prop_assert_eq!(&search(&sizes, &mut [prover], goal, vec![whole.clone()]), &expected, "{:?}", tuning);
            prop_assert_eq!(&search(&sizes, &mut [prover], goal, in_order.clone()), &expected, "{:?} in order", tuning);
            prop_assert_eq!(&search(&sizes, &mut [prover, &mut queue], goal, by_the_tree), &expected, "{:?} in parts", tuning);
            prop_assert_eq!(search(&sizes, &mut [prover], Goal::FirstPlacement, vec![whole.clone()]).firsts.pop(), expected.firsts.first().cloned());
            prop_assert_eq!(search(&sizes, &mut [prover], Goal::Flowers, vec![whole.clone()]).flowers, expected.flowers);
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_placement_grows_more_than_the_shape_allows(garden in gardens((1..=2usize, 1..=2usize))) {
        let (ceiling, square) = (crate::ceiling(&garden), |&site: &usize| (garden.sites()[site].row + garden.sites()[site].col) % 2);
        for (Coloured { green, red }, flowers) in grown(&garden) {
            let is_mixed = green.iter().chain(&red).any(|site| square(site) != square(&green[0]));
            prop_assert!(flowers + u32::from(is_mixed) <= ceiling, "{:?} {:?}", green, red);
        }
    }
}
