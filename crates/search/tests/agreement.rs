//! Nothing but the garden decides a result: not the engine, the threads, the instructions or the shards.

use std::num::NonZeroUsize;
use std::time::Duration;

use gridwave_core::{
    Bloom, Cell, Engine, Garden, InstructionSet, Kind, Placement, Problem, Question, Recipe, Settings, Shape, Soil,
    Stop,
};
use gridwave_search::{Findings, Goal, Saved, Search, Shard};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(18809), failure_persistence: None, ..ProptestConfig::default() }
}

fn make(shape: Shape, seed: u64, [rows, cols, sites, green, red]: [usize; 5]) -> Garden {
    let recipe = Recipe::new(shape, seed).size(rows, cols).amounts(sites, green, red);
    let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
    garden
}

fn gardens(side: usize, fluids: usize, spare_sites: usize) -> impl Strategy<Value = Garden> {
    let shapes = prop::sample::select(Shape::all(Kind::Garden));
    (shapes, any::<u64>(), 1..=side, 1..=side, 1..=fluids, 1..=fluids, 0..=spare_sites).prop_map(
        |(shape, seed, rows, cols, green, red, spare)| {
            let sites = green + red + spare;
            make(shape, seed, [rows, cols.max(sites.div_ceil(rows)), sites, green, red])
        },
    )
}

fn result(findings: &Findings) -> (u32, Option<u128>, Placement) {
    (findings.flowers(), findings.optimal(), findings.placement())
}

fn search(garden: &Garden, engine: Engine, threads: usize) -> Search<'_> {
    Search::new(garden).settings(Settings::default().with_engine(engine)).threads(NonZeroUsize::new(threads))
}

/// Every placement with its flowers, listed without the search's order.
fn all_grown(garden: &Garden) -> Vec<(u32, Placement)> {
    let sites = garden.sites();
    let with_digit = |code: usize, digit| -> Vec<Cell> {
        (0..sites.len()).filter(|&site| code / 3usize.pow(site as u32) % 3 == digit).map(|site| sites[site]).collect()
    };
    let codes = 0..3usize.pow(sites.len() as u32);
    let placements = codes.filter_map(|code| Placement::new(garden, with_digit(code, 1), with_digit(code, 2)).ok());
    let scored: Vec<_> = placements.map(|placement| (Bloom::new(garden, &placement).flowers(), placement)).collect();
    assert_eq!(garden.placements(), scored.len() as u128);
    scored
}

/// The most flowers, and the placements that grow them, in order.
fn optima_of(scored: &[(u32, Placement)]) -> (u32, Vec<Placement>) {
    let most = scored.iter().map(|(flowers, _)| *flowers).max().unwrap();
    let mut optima = Vec::from_iter(scored.iter().filter(|one| one.0 == most).map(|one| one.1.clone()));
    optima.sort();
    (most, optima)
}

fn by_the_rules(garden: &Garden) -> (u32, Option<u128>, Placement) {
    let (most, optima) = optima_of(&all_grown(garden));
    (most, Some(optima.len() as u128), optima[0].clone())
}

/// A garden that was asked a question, and those placements of the plain garden which obey that.
fn questions() -> impl Strategy<Value = (Garden, Vec<(u32, Placement)>)> {
    let open = (1..=3usize, 1..=3usize).prop_map(|(green, red)| redrawn(3, 3, green, red, |_| Soil::Site));
    let all = (prop_oneof![3 => gardens(9, 3, 3), 1 => open], prop::collection::vec(0..7, 9));
    all.prop_filter_map("no placement obeys it", |(garden, marks)| {
        let marked =
            |mark| Vec::from_iter(garden.sites().iter().zip(&marks).filter(|one| *one.1 == mark).map(|one| *one.0));
        let [green, red, barred] = [0, 1, 2].map(marked);
        let mut scored = all_grown(&garden);
        scored.retain(|(_, own)| {
            green.iter().all(|site| own.green().contains(site))
                && red.iter().all(|site| own.red().contains(site))
                && barred.iter().all(|site| !own.green().contains(site) && !own.red().contains(site))
        });
        let asked = garden.ask(&Question::default().green(green).red(red).without(barred));
        assert_eq!(asked.is_err(), scored.is_empty());
        Some((asked.ok()?, scored))
    })
}

fn redrawn(rows: usize, cols: usize, green: usize, red: usize, soil: impl Fn(Cell) -> Soil) -> Garden {
    Garden::new(rows, cols, green, red, Cell::all(rows, cols).map(soil).collect()).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_target_is_reached_or_ruled_out(garden in gardens(40, 4, 5), above in 0..=2u32, engine in 0..2usize) {
        let whole = search(&garden, Engine::Bits, 1).run();
        let engine = if garden.placements() > 2000 { Engine::Bits } else { [Engine::Bits, Engine::Queue][engine] };
        for target in [0, (whole.flowers() + above).saturating_sub(1)] {
            let found = search(&garden, engine, 1).target(target).run();
            prop_assert!(found.flowers() >= target || found.upper_bound() < target, "it gave up on {}", target);
            prop_assert!((found.flowers()..=found.upper_bound()).contains(&whole.flowers()));
            prop_assert_eq!(Bloom::new(&garden, &found.placement()).flowers(), found.flowers());
            prop_assert!(!found.is_first() || found.placement() == whole.placement());
        }
    }

    #[test]
    fn every_engine_follows_the_rules(garden in gardens(7, 2, 3)) {
        let expected = by_the_rules(&garden);
        for &engine in Engine::ALL {
            prop_assert_eq!(&result(&search(&garden, engine, 1).run()), &expected, "{:?}", engine);
        }
    }

    #[test]
    fn a_question_counts_only_the_placements_that_obey_it((garden, scored) in questions(), shards in 2..5usize) {
        let (most, optima) = optima_of(&scored);
        let expected = (most, Some(optima.len() as u128), optima[0].clone());
        prop_assert_eq!(garden.placements(), scored.len() as u128);
        for &engine in Engine::ALL {
            prop_assert_eq!(&result(&search(&garden, engine, 2).run()), &expected, "{:?}", engine);
            let [reached, ruled_out] = [most, most + 1].map(|target| search(&garden, engine, 1).target(target).run());
            prop_assert_eq!([reached.flowers(), ruled_out.upper_bound()], [most; 2]);
        }
        let listed = Search::with_goal(&garden, Goal::Optima(10_000.try_into().unwrap())).run().optima();
        prop_assert_eq!(listed, Some(optima));

        let part = |index| Search::new(&garden).shard(Shard::new(index, shards).unwrap()).run().save().to_string();
        let whole = Saved::merge((1..=shards).map(|index| (index, part(index).parse().unwrap()))).unwrap();
        prop_assert_eq!(result(&whole.findings()), expected);
        let plain = garden.ask(&Question::default()).unwrap();
        prop_assert_eq!(Search::new(&plain).resume(whole).is_ok(), garden.question().is_empty());

        let settings = Settings::default().with_stop(Stop::default().within(Some(Duration::from_millis(2))));
        let found = Search::new(&garden).settings(settings).heuristic().run();
        prop_assert!(scored.contains(&(found.flowers(), found.placement())) && found.upper_bound() >= most);
    }

    #[test]
    fn lesser_goals_claim_no_count_and_greater_ones_list_every_optimum(garden in gardens(7, 2, 3)) {
        let (flowers, optimal, first) = by_the_rules(&garden);
        prop_assert_eq!(result(&Search::with_goal(&garden, Goal::FirstPlacement).run()), (flowers, None, first.clone()));
        let bare = Search::with_goal(&garden, Goal::Flowers).run();
        prop_assert_eq!((bare.flowers(), bare.optimal(), bare.upper_bound()), (flowers, None, flowers));
        prop_assert_eq!(result(&Search::new(&garden).resume(bare.save()).unwrap().run()), (flowers, optimal, first.clone()));

        let optima = Search::with_goal(&garden, Goal::Optima(10_000.try_into().unwrap())).run().optima().unwrap();
        prop_assert_eq!((Some(optima.len() as u128), &optima[0]), (optimal, &first));
        prop_assert!(optima.is_sorted_by(|one, next| one < next));
        prop_assert!(optima.iter().all(|best| Bloom::new(&garden, best).flowers() == flowers));
    }

    #[test]
    fn answers_survive_mirroring_transposing_and_swapping_colours(garden in gardens(20, 4, 5)) {
        let (rows, cols, green, red) = (garden.rows(), garden.cols(), garden.green(), garden.red());
        let answer = |garden: &Garden| {
            let findings = Search::new(garden).run();
            (findings.flowers(), findings.optimal())
        };
        let images = [
            redrawn(rows, cols, green, red, |cell| garden.soil(Cell::new(cell.row, cols - 1 - cell.col))),
            redrawn(cols, rows, green, red, |cell| garden.soil(Cell::new(cell.col, cell.row))),
            redrawn(rows, cols, red, green, |cell| garden.soil(cell)),
        ];
        for image in &images {
            prop_assert_eq!(answer(image), answer(&garden));
        }
    }

    #[test]
    fn shards_merge_into_the_whole(garden in gardens(12, 3, 6), count in 1..6usize) {
        let part = |index| Search::new(&garden).shard(Shard::new(index, count).unwrap()).run().save().to_string();
        let whole = Saved::merge((1..=count).rev().map(|index| (index, part(index).parse().unwrap()))).unwrap();
        let expected = result(&Search::new(&garden).run());
        prop_assert_eq!(&result(&whole.findings()), &expected);
        let some = Saved::gather((1..=count).step_by(2).map(|index| (index, part(index).parse().unwrap()))).unwrap();
        prop_assert_eq!(result(&Search::new(&garden).resume(some).unwrap().run()), expected);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn bits_agrees_with_queue_where_bounds_act(garden in gardens(26, 3, 8)) {
        let expected = result(&search(&garden, Engine::Queue, 8).run());
        prop_assert_eq!(Bloom::new(&garden, &expected.2).flowers(), expected.0);
        for instructions in InstructionSet::available() {
            for threads in [1, 8] {
                let search = search(&garden, Engine::Bits, threads).settings(Settings::default().with_instructions(instructions));
                prop_assert_eq!(&result(&search.run()), &expected, "{} on {}", instructions.name(), threads);
            }
        }
    }
}

#[test]
fn many_blocks_of_colourings_agree_with_queue() {
    for (seed, [sites, green, red]) in
        [[14, 7, 6], [15, 7, 7], [16, 8, 8], [70, 68, 1], [300, 1, 299]].into_iter().enumerate()
    {
        let garden = make(Shape::all(Kind::Garden)[0], seed as u64, [sites / 10 + 7, 12, sites, green, red]);
        assert_eq!(result(&Search::new(&garden).run()), result(&search(&garden, Engine::Queue, 2).run()), "{garden}");
    }
}

#[test]
fn many_sites_agree_with_queue() {
    for (seed, sizes) in [[12, 12, 52, 2, 2], [14, 14, 140, 2, 1], [9, 9, 66, 1, 2]].into_iter().enumerate() {
        let garden = make(Shape::all(Kind::Garden)[0], seed as u64, sizes);
        assert_eq!(result(&Search::new(&garden).run()), result(&search(&garden, Engine::Queue, 2).run()), "{garden}");
    }
}

#[test]
fn distances_beyond_sixteen_bits_are_exact() {
    let is_site = |cell: Cell| [0, 1, 3, 5, 7, 9, 140_000].contains(&cell.col);
    let garden = redrawn(1, 140_001, 1, 1, |cell| if is_site(cell) { Soil::Site } else { Soil::Land });
    assert_eq!(result(&Search::new(&garden).run()), result(&search(&garden, Engine::Queue, 2).run()));
}

#[test]
fn a_search_stopped_again_and_again_ends_the_same_on_any_engine() {
    let garden = make(Shape::all(Kind::Garden)[0], 5, [30, 30, 20, 4, 4]);
    let mut stored = Search::new(&garden).so_far().save().to_string();
    for (round, &engine) in Engine::ALL.iter().cycle().enumerate() {
        let stop = Stop::default().within(Some(Duration::from_micros(300 * round as u64)));
        let search =
            search(&garden, engine, 1 + round % 3).settings(Settings::default().with_engine(engine).with_stop(stop));
        let findings = search.resume(stored.parse().unwrap()).unwrap().run();
        assert_eq!(Bloom::new(&garden, &findings.placement()).flowers(), findings.flowers());
        if findings.is_complete() {
            assert!(round > 0);
            return assert_eq!(result(&findings), result(&Search::new(&garden).run()));
        }
        assert_eq!(findings.optimal(), None);
        stored = findings.save().to_string();
    }
}

#[test]
fn the_local_search_reports_a_real_placement_and_proves_nothing() {
    for sizes in [[20, 20, 40, 5, 5], [20, 20, 60, 20, 19], [5, 5, 4, 2, 2], [2, 2, 2, 1, 1]] {
        let garden = make(Shape::all(Kind::Garden)[0], 1, sizes);
        let settings = Settings::default().with_stop(Stop::default().within(Some(Duration::from_millis(20))));
        let findings = Search::new(&garden).settings(settings).heuristic().run();
        assert_eq!(Bloom::new(&garden, &findings.placement()).flowers(), findings.flowers());
        assert_eq!((findings.optimal(), findings.share_decided()), (None, 0.0));
        if garden.placements() < 100 {
            let most = by_the_rules(&garden).0;
            assert!((findings.flowers()..=findings.upper_bound()).contains(&most), "{garden}");
        } else {
            assert!(!findings.is_complete(), "open land has no placement that reaches its ceiling:\n{garden}");
        }
    }
}

#[test]
fn the_instruction_sets_are_those_of_this_cpu_and_the_others_are_named() {
    #[cfg(target_arch = "x86_64")]
    assert_eq!(
        InstructionSet::named("avx2").is_some(),
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
    );
    assert_eq!(InstructionSet::named("neon").is_some(), cfg!(target_arch = "aarch64"));
    for name in InstructionSet::NAMES.iter().filter(|name| InstructionSet::named(name).is_none()) {
        // Written past the test harness, which would swallow it.
        let line = format!("skipped: this CPU cannot run the {name} kernels\n");
        std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    }
}

#[test]
fn a_garden_too_winding_for_waves_agrees_with_queue() {
    for (seed, shape) in ["spiral", "maze"].into_iter().cycle().take(6).enumerate() {
        let garden = make(Shape::named(Kind::Garden, shape).unwrap(), seed as u64, [64, 64, 9, 2, 1 + seed % 3]);
        assert_eq!(result(&Search::new(&garden).run()), result(&search(&garden, Engine::Queue, 2).run()));
    }
}

#[test]
fn a_small_garden_that_gets_bounds_does_not_give_up_on_a_target() {
    for seed in 0..20 {
        let garden = make(Shape::all(Kind::Garden)[0], seed, [3, 127, 13, 6, 3]);
        let most = Search::new(&garden).run().flowers();
        let [reached, ruled_out] = [most, most + 1].map(|target| search(&garden, Engine::Bits, 1).target(target).run());
        assert_eq!([reached.flowers(), ruled_out.upper_bound()], [most; 2], "seed {seed}");
    }
}
