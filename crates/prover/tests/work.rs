//! A bound that has become weaker still gives right answers, so only the work shows it. These counts are the same on
//! every machine, and however many threads make the tables. Lower them when the search improves.

use std::time::Duration;

use gridwave_core::{InstructionSet, Kind, Problem, Recipe, Settings, Shape};
use gridwave_prover::{Best, Pace, Plan, Task, Work};

/// The shape, the sites, green and red; then the flowers, the nodes and the subsets simulated.
const HELD: [(&str, [usize; 3], [u64; 3]); 7] = [
    ("open", [30, 4, 4], [193, 2817, 83]),
    ("lakes", [28, 5, 5], [93, 24989, 691]),
    ("maze", [26, 3, 3], [5, 5323, 2767]),
    ("cut-off", [30, 2, 6], [80, 21850, 13151]),
    ("lakes", [22, 8, 8], [99, 11823, 261]),
    ("lakes", [90, 2, 2], [73, 4534, 2869]),
    ("lakes", [150, 2, 1], [54, 0, 1067]),
];

#[test]
fn the_work_of_some_searches_is_held() {
    for (instructions, threads) in InstructionSet::available().flat_map(|set| [(set, 1), (set, 16)]) {
        let work = HELD.map(|(shape, amounts @ [sites, green, red], _)| {
            let recipe =
                Recipe::new(Shape::named(Kind::Garden, shape).unwrap(), 1).size(36, 36).amounts(sites, green, red);
            let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
            let settings = Settings::default().with_instructions(instructions);
            let (plan, mut best) = (Plan::new(&garden, &settings, Plan::AMPLE_MEMORY), Best::default());
            plan.prepare(threads, &settings.stop);
            let (mut tasks, mut pace) = (vec![Task::whole(&plan.sizes)], Pace::lasting(Duration::from_secs(86_400)));
            let Work { nodes, simulated } = plan.prove(&mut tasks, &mut best, &mut pace);
            assert_eq!(tasks, []);
            (shape, amounts, [best.flowers.into(), nodes, simulated])
        });
        assert_eq!(work, HELD, "with {} and tables by {threads} threads", instructions.name());
    }
}
