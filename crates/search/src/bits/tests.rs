//! Each way through the engine against `queue`, and gardens for the bounds' own tests.

use std::time::Duration;

use gridwave_base::Random;
use gridwave_core::QueueEngine;
use gridwave_core::{Cell, Engine, Garden, InstructionSet, Problem, Settings, Soil};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Budget, Tables};
use crate::best::{Best, Coloured, Goal};
use crate::order::Order;
use crate::pace::Pace;
use crate::plan::Plan;
use crate::task::{self, Task};
use crate::worker::Worker;

pub(super) const EVERY_TABLE: Budget =
    Budget { distances: 1 << 30, tables: 1 << 30, thread: 1 << 30, trios: false, must_pay: false };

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

/// Every placement, with its flowers.
pub(super) fn grown(garden: &Garden) -> impl Iterator<Item = (Coloured, u32)> {
    let mut queue = QueueEngine::new(garden);
    Coloured::all(Order::of(garden)).map(move |sites| {
        let flowers = queue.flowers(&sites.green, &sites.red);
        (sites, flowers)
    })
}

/// Searches `tasks` in pieces as short as their pace allows, with each of `workers` in turn.
fn search(workers: &mut [&mut dyn Worker], goal: Goal, mut tasks: Vec<Task>) -> Best {
    let (mut best, mut turns) = (Best { goal, ..Best::default() }, (0..workers.len()).cycle());
    while let Some(task) = tasks.pop() {
        let left = workers[turns.next().unwrap()].search(&task, &mut best, &mut Pace::lasting(Duration::ZERO));
        assert!(task::count(&left) < task.len());
        tasks.extend(left);
    }
    best
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_way_through_agrees_with_queue(garden in gardens((1..=3usize, 1..=3usize)), size in 1..400u128, kept in 1..6usize) {
        let (order, goal) = (Order::of(&garden), Goal::Optima(kept.try_into().unwrap()));
        let mut expected = Best { goal, ..Best::default() };
        grown(&garden).for_each(|(sites, flowers)| expected.offer(flowers, 1, &sites.green, &sites.red));
        let whole = || vec![Task::of_steps(0..order.steps())];
        let ranges = || (0..order.steps()).step_by(size as usize).map(|start| Task::of_steps(start..order.steps().min(start + size))).collect();
        let queue = Plan::new(&garden, &Settings::default().with_engine(Engine::Queue));
        let budgets = [EVERY_TABLE, Budget { trios: true, ..EVERY_TABLE }, Budget { tables: 20_000, ..EVERY_TABLE }, Budget { distances: 0, ..EVERY_TABLE }];
        for (instructions, budget) in InstructionSet::available().flat_map(|set| budgets.map(|budget| (set, budget))) {
            let mut tables = Tables::new(&garden, &Settings::default().with_instructions(instructions), budget);
            tables.waves.take_if(|_| size % 2 == 0);
            let (worker, mut parts) = (&mut *tables.worker(0), whole());
            prop_assert_eq!(&search(&mut [worker], goal, whole()), &expected, "{:?}", budget);
            prop_assert_eq!(&search(&mut [worker], goal, ranges()), &expected, "{:?} in ranges", budget);
            worker.divide(&mut parts, &expected, size);
            prop_assert_eq!(task::count(&parts), order.steps());
            prop_assert_eq!(&search(&mut [worker, &mut *queue.worker(0)], goal, parts), &expected, "{:?} in parts", budget);
            prop_assert_eq!(search(&mut [worker], Goal::FirstPlacement, whole()).firsts.pop(), expected.firsts.first().cloned());
            prop_assert_eq!(search(&mut [worker], Goal::Flowers, whole()).flowers, expected.flowers);
        }
    }
}

fn check_trios(garden: &Garden, placements: impl Iterator<Item = (Coloured, u32)>) {
    let tables = Tables::new(garden, &Settings::default(), Budget { trios: true, ..EVERY_TABLE });
    let trios = tables.trios().unwrap();
    for (Coloured { green, red }, flowers) in placements {
        let mut trio: [usize; 3] = [&*green, &red].concat().try_into().unwrap();
        let alone = if green.len() == 1 { green[0] } else { red[0] };
        trio.sort_unstable();
        assert!(flowers <= trios.bounds(trio)[trio.binary_search(&alone).unwrap()], "{green:?} {red:?}\n{garden}");
        assert_eq!(trios.hopeless(trio, flowers), 0);
    }
}

/// Random gardens hardly ever need the count of a cell that a site wins against each of two rivals, but not both.
#[test]
fn a_win_that_is_not_firm_may_bloom() {
    let text = "11 14 1 2
        11111111111111
        01111011111011
        01001110102021
        11110102111111
        01011020011121
        11111210111001
        11110111111100
        11111201001100
        10111101110111
        10001101111100
        10101111011101";
    let Ok(Problem::Garden(garden)) = text.parse() else { unreachable!() };
    check_trios(&garden, grown(&garden));
}

#[test]
fn trios_are_bounded_among_more_rivals_than_two_words_hold() {
    let mut random = Random::new(1);
    let mut soil = |at| {
        if at % 2 == 0 {
            Soil::Site
        } else if random.chance(1, 5) {
            Soil::Lake
        } else {
            Soil::Land
        }
    };
    let garden = Garden::new(15, 19, 2, 1, (0..15 * 19).map(&mut soil).collect()).unwrap();
    let (mut queue, mut sites) = (QueueEngine::new(&garden), (0..garden.sites().len()).collect::<Vec<_>>());
    let placements = (0..50_000).map(|_| {
        random.draw(&mut sites, 3);
        let (green, red) = sites[..3].split_at(2);
        (Coloured { green: green.into(), red: red.into() }, queue.flowers(green, red))
    });
    check_trios(&garden, placements);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_trio_grows_more_than_its_bound(garden in gardens(prop_oneof![Just((1, 2)), Just((2, 1))])) {
        check_trios(&garden, grown(&garden));
    }

    #[test]
    fn no_placement_grows_more_than_the_shape_allows(garden in gardens((1..=2usize, 1..=2usize))) {
        let (ceiling, square) = (crate::ceiling::of_shape(&garden), |&site: &usize| (garden.sites()[site].row + garden.sites()[site].col) % 2);
        for (Coloured { green, red }, flowers) in grown(&garden) {
            let is_mixed = green.iter().chain(&red).any(|site| square(site) != square(&green[0]));
            prop_assert!(flowers + u32::from(is_mixed) <= ceiling, "{:?} {:?}", green, red);
        }
    }
}
