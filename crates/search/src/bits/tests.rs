//! Each bound against the true counts, and each way through the engine against `queue`.

use std::time::Duration;

use fearless_simd::{dispatch, prelude::*};
use gridwave_core::internal::{QueueEngine, Recipe, Shape};
use gridwave_core::{Engine, Garden, InstructionSet, Kind, Problem, Settings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::cut::CutBound;
use super::gains::{Gain, MOST_AHEAD};
use super::pairs::{Chunk, PairTable, Standing};
use super::{Budget, Tables};
use crate::order::Order;
use crate::pace::Pace;
use crate::partial::{Best, Coloured};
use crate::plain::Plain;
use crate::plan::Worker;

const EVERY_TABLE: Budget = Budget { distances: usize::MAX, pairs: usize::MAX, thread: usize::MAX, must_pay: false };

/// Crowded, so that ties of three and late cells are common. Some are too wide for waves.
fn gardens() -> impl Strategy<Value = Garden> {
    let (shapes, cols) =
        (prop::sample::select(Shape::all(Kind::Garden)), prop_oneof![4 => 4..16usize, 1 => 60..80usize]);
    (shapes, any::<u64>(), 3..14usize, cols, 1..=3usize, 1..=3usize, 0..=5usize).prop_map(
        |(shape, seed, rows, cols, green, red, spare)| {
            let mut recipe = Recipe::new(shape, seed);
            (recipe.rows, recipe.cols, recipe.sites) = (Some(rows), Some(cols), Some(green + red + spare));
            (recipe.green, recipe.red) = (Some(green), Some(red));
            let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
            garden
        },
    )
}

/// Searches in pieces of `size` steps, each cut as short as its pace allows.
fn search(worker: &mut dyn Worker, order: &Order, size: u128) -> Best {
    let (mut best, mut step) = (Best::default(), 0);
    while step < order.steps() {
        step = worker.search(step..order.steps().min(step + size), &mut best, &mut Pace::lasting(Duration::ZERO));
    }
    best
}

/// The standing of `newcomer` to `chosen`, from the pairs alone.
fn standing<S: Simd>(simd: S, pairs: &PairTable, chosen: &[usize], newcomer: usize) -> Vec<Standing> {
    let to_site =
        |site: usize, chunk: usize| pairs.after(site)[(newcomer - site - 1) * pairs.chunks + chunk].load(simd);
    let to_all = |chunk| chosen.iter().fold(Standing::default().load(simd), |all, &site| all.and(to_site(site, chunk)));
    (0..pairs.chunks).map(|chunk| Standing::of(to_all(chunk))).collect()
}

fn counted<S: Simd>(simd: S, pairs: &PairTable, chosen: &[usize]) -> (Vec<Chunk>, u32) {
    let mut cells = vec![Chunk::default(); pairs.chunks];
    for (position, &site) in chosen.iter().enumerate() {
        for (cells, standing) in cells.iter_mut().zip(standing(simd, pairs, &chosen[..position], site)) {
            *cells = Chunk::of(standing.load(simd).counted(cells.load(simd)));
        }
    }
    let total = cells.iter().map(|cells| cells.load(simd).count_ones().reduce_sum() as u32).sum();
    (cells, total)
}

fn check_bounds<S: Simd>(simd: S, garden: &Garden, tables: &Tables) {
    let (order, (pairs, branches)) = (tables.order, tables.pairs().unwrap());
    let (mut queue, mut cut) = (QueueEngine::new(garden), CutBound::new(pairs, &order).unwrap());
    for subset in (0..order.subsets).map(|rank| order.subset(rank).members) {
        let (cells, total) = counted(simd, pairs, &subset);
        let standings: Vec<_> = (0..order.fluids).map(|at| standing(simd, pairs, &subset[..at], subset[at])).collect();
        cut.share_out(simd, &standings.iter().map(Vec::as_slice).collect::<Vec<_>>(), &cells);
        for rank in 0..order.colourings {
            let mut coloured = Coloured::default();
            coloured.split(&subset, |position| order.colouring(rank).contains(position));
            let flowers = queue.flowers(&coloured.green, &coloured.red);
            assert!(flowers <= total, "the pair bound of {coloured:?}");
            assert!(
                cut.hopeful(simd, pairs, &subset, total - flowers).contains(&(rank as usize)),
                "the cut bound of {coloured:?}"
            );
        }
        for ahead in 1..=MOST_AHEAD.min(order.fluids - 1) {
            let depth = order.fluids - ahead - 1;
            let (site, so_far) = (subset[depth], counted(simd, pairs, &subset[..=depth]).1);
            let gain = |newcomer| {
                if newcomer < site {
                    Gain::default()
                } else {
                    Gain::of(simd, &standing(simd, pairs, &subset[..depth], newcomer))
                }
            };
            let gains: Vec<Gain> = (0..order.sites).map(gain).collect();
            let more = if ahead == 1 {
                branches.of_last(&gains, site, subset[depth + 1])
            } else {
                branches.of_rest(&gains, site, ahead)
            };
            assert!(total <= so_far + more, "the branch bound of {subset:?}, {ahead} ahead");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_bound_falls_below_the_truth(garden in gardens()) {
        let tables = Tables::new(&garden, Order::of(&garden), &Settings::default(), EVERY_TABLE);
        dispatch!(tables.level, simd => check_bounds(simd, &garden, &tables));
    }

    #[test]
    fn every_way_through_agrees_with_queue(garden in gardens(), piece in 1..200u128) {
        let order = Order::of(&garden);
        let expected = search(&mut Plain::new(&garden, Engine::Queue), &order, order.steps());
        for instructions in InstructionSet::available() {
            for budget in [EVERY_TABLE, Budget { pairs: 0, ..EVERY_TABLE }, Budget { distances: 0, ..EVERY_TABLE }] {
                let mut tables = Tables::new(&garden, order, &Settings::default().with_instructions(instructions), budget);
                prop_assert_eq!(&search(&mut *tables.worker(0), &order, piece), &expected, "{:?}", budget);
                tables.waves = None;
                prop_assert_eq!(&search(&mut *tables.worker(0), &order, piece), &expected, "{:?} without waves", budget);
            }
        }
    }
}
