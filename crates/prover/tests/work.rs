//! A bound that has become weaker still gives right answers, so only the work shows it. These counts are the same on
//! every machine, and however many threads make the tables. Lower them when the search improves.

use std::time::Duration;

use gridwave_core::{Garden, InstructionSet, Kind, Problem, Recipe, Settings, Shape, Soil};
use gridwave_prover::{Best, Pace, Plan, Task, Work};

/// The shape, the sites, green and red; then the flowers, the nodes and the subsets simulated.
const HELD: [(&str, [usize; 3], [u64; 3]); 7] = [
    ("open", [30, 4, 4], [193, 1919, 116]),
    ("lakes", [28, 5, 5], [93, 17759, 1031]),
    ("maze", [26, 3, 3], [5, 5104, 2780]),
    ("cut-off", [30, 2, 6], [80, 19144, 12226]),
    ("lakes", [22, 8, 8], [99, 10921, 579]),
    ("lakes", [90, 2, 2], [73, 4947, 3655]),
    ("lakes", [150, 2, 1], [54, 0, 1067]),
];

/// The flowers, the nodes and the subsets simulated.
fn work(garden: &Garden, settings: &Settings, threads: usize, memory: usize) -> [u64; 3] {
    let (plan, mut best) = (Plan::new(garden, settings, memory), Best::default());
    plan.prepare(threads, &settings.stop);
    let (mut tasks, mut work) = (vec![Task::whole(&plan.sizes)], Work::default());
    // A slice that lasts no time ends after a fixed amount of work. Between slices, the claims get better.
    while !tasks.is_empty() {
        work += plan.prove(&mut tasks, &mut best, &mut Pace::lasting(Duration::ZERO));
    }
    [best.flowers.into(), work.nodes, work.simulated]
}

fn garden(shape: &str, [sites, green, red]: [usize; 3]) -> Garden {
    let recipe = Recipe::new(Shape::named(Kind::Garden, shape).unwrap(), 1).size(36, 36).amounts(sites, green, red);
    let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
    garden
}

#[test]
fn an_open_board_is_searched_in_one_of_its_eight_positions() {
    let garden = Garden::new(7, 7, 3, 3, vec![Soil::Site; 49]).unwrap();
    assert_eq!(work(&garden, &Settings::default(), 1, Plan::AMPLE_MEMORY), [21, 41741, 31211]);
}

#[test]
fn a_search_whose_tables_do_not_fit_keeps_its_bounds() {
    assert_eq!(work(&garden("lakes", [90, 2, 2]), &Settings::default(), 1, 7 << 20), [73, 6665, 4697]);
}

#[test]
fn the_work_of_some_searches_is_held() {
    for (instructions, threads) in InstructionSet::available().flat_map(|set| [(set, 1), (set, 16)]) {
        let settings = Settings::default().with_instructions(instructions);
        let work = HELD.map(|(shape, amounts, _)| {
            (shape, amounts, work(&garden(shape, amounts), &settings, threads, Plan::AMPLE_MEMORY))
        });
        assert_eq!(work, HELD, "with {} and tables by {threads} threads", instructions.name());
    }
}
