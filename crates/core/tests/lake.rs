//! The lake's engines agree with the literal one, on every instruction set.

use gridwave_core::{Cell, Engine, InstructionSet, Kind, Lake, Problem, Reader, Settings, Stop, Stopped};
use gridwave_core::{Recipe, Shape, Thaw};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Sides that are small, or near the width of a word or a vector.
fn sizes() -> impl Strategy<Value = (usize, usize)> {
    let awkward = || prop_oneof![62..67usize, 126..131usize, 255..258usize, 510..515usize, 1023..1026usize];
    prop_oneof![3 => (1..24usize, 2..24usize), 1 => (1..6usize, awkward()), 1 => (awkward(), 1..6usize), 1 => (30..70usize, 60..140usize)]
}

fn lakes() -> impl Strategy<Value = Lake> {
    (prop::sample::select(Shape::all(Kind::Lake)), any::<u64>(), sizes()).prop_map(|(shape, seed, (rows, cols))| {
        let mut recipe = Recipe::new(shape, seed);
        (recipe.rows, recipe.cols) = (Some(rows), Some(cols));
        let Ok(Problem::Lake(lake)) = recipe.make() else { panic!("{recipe:?} makes no lake") };
        lake
    })
}

fn day(lake: &Lake, engine: Engine) -> u32 {
    lake.meeting_day(&Settings::default().with_engine(engine)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(3197), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn engines_agree(lake in lakes()) {
        let expected = day(&lake, Engine::Naive);
        for &engine in Engine::ALL {
            prop_assert_eq!(day(&lake, engine), expected, "{:?}", engine);
        }
        for instructions in InstructionSet::available() {
            prop_assert_eq!(lake.meeting_day(&Settings::default().with_instructions(instructions)), Ok(expected));
        }
    }

    #[test]
    fn answers_survive_mirroring_and_transposing(lake in lakes()) {
        let mirror = |cell: Cell| Cell::new(cell.row, lake.cols() - 1 - cell.col);
        let transpose = |cell: Cell| Cell::new(cell.col, cell.row);
        let mirrored = Lake::new(lake.rows(), lake.cols(), lake.swans().map(mirror), |cell| lake.is_water(mirror(cell)));
        let transposed = Lake::new(lake.cols(), lake.rows(), lake.swans().map(transpose), |cell| lake.is_water(transpose(cell)));
        prop_assert_eq!(day(&mirrored?, Engine::Bits), day(&lake, Engine::Bits));
        prop_assert_eq!(day(&transposed?, Engine::Bits), day(&lake, Engine::Bits));
    }

    #[test]
    fn both_readers_give_back_the_lake_that_was_written(lake in lakes(), crlf: bool) {
        let text = lake.to_string().replace('\n', if crlf { "\r\n" } else { "\n" });
        for instructions in InstructionSet::available() {
            let reader = Reader::default().instructions(instructions);
            prop_assert_eq!(reader.stream_lake(text.as_bytes(), text.len() as u64)?, Some(lake.clone()));
            prop_assert_eq!(reader.read(&text).remove(0).problem, Ok(Problem::Lake(lake.clone())));
        }
    }

    #[test]
    fn a_route_opens_on_the_answers_day_and_is_all_water(lake in lakes()) {
        let (thaw, answer) = (Thaw::new(&lake), day(&lake, Engine::Queue));
        prop_assert!(answer == 0 || thaw.route(answer - 1).is_none());
        let route = thaw.route(answer).unwrap();
        prop_assert_eq!([route[0], route[route.len() - 1]], lake.swans());
        prop_assert!(route.windows(2).all(|step| step[0].neighbours(lake.rows(), lake.cols()).any(|next| next == step[1])));
        let first_water: Vec<Cell> = Cell::all(lake.rows(), lake.cols()).filter(|&cell| lake.is_water(cell)).collect();
        let has_melted = |cell: &Cell| first_water.iter().any(|water| water.row.abs_diff(cell.row) + water.col.abs_diff(cell.col) <= answer as usize);
        prop_assert!(route.iter().all(has_melted));
    }
}

#[test]
fn sparse_lakes_with_swans_anywhere_agree() {
    let mut random = gridwave_base::Random::new(1);
    for _ in 0..300 {
        let (rows, cols) = (random.between(2, 200), random.between(2, 700));
        let swans = [0, 1].map(|half| Cell::new(random.below(rows / 2) * 2 + half, random.below(cols)));
        let ponds = random.below(30);
        let lake = Lake::new(rows, cols, swans, |_| random.chance(ponds, rows * cols)).unwrap();
        assert_eq!(day(&lake, Engine::Bits), day(&lake, Engine::Queue), "{lake}");
    }
}

#[test]
fn mazes_that_are_flooded_in_squares_agree() {
    let mut random = gridwave_base::Random::new(2);
    for seed in 0..120 {
        let (rows, cols) = (random.between(20, 300), [random.between(20, 600), 511, 512][seed as usize % 3]);
        let Ok(Problem::Lake(maze)) =
            Recipe::new(Shape::named(Kind::Lake, "maze").unwrap(), seed).size(rows, cols).make()
        else {
            panic!("no maze")
        };
        // With a few more gaps and fewer plugs, the flood goes far.
        let is_room = |cell: Cell| cell.row.is_multiple_of(2) && cell.col.is_multiple_of(2);
        let swans = [0, 1].map(|half| Cell::new(random.below(rows / 2) * 2 + half, random.below(cols)));
        let lake =
            Lake::new(rows, cols, swans, |cell| maze.is_water(cell) || is_room(cell) || random.chance(1, 200)).unwrap();
        assert_eq!(day(&lake, Engine::Bits), day(&lake, Engine::Queue), "seed {seed}");
    }
}

#[test]
fn every_engine_stops_when_told_to() {
    let lake = Lake::new(400, 400, [Cell::new(0, 0), Cell::new(399, 399)], |_| false).unwrap();
    let stop = Stop::default().within(Some(std::time::Duration::ZERO));
    for &engine in Engine::ALL {
        assert_eq!(
            lake.meeting_day(&Settings::default().with_engine(engine).with_stop(stop.clone())),
            Err(Stopped::OutOfTime)
        );
    }
}
