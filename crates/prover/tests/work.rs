//! A bound that has become weaker still gives right answers, so only the work shows it. These counts are the same on
//! every machine. Lower them when the search improves.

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
    for instructions in InstructionSet::available() {
        let work = HELD.map(|(shape, amounts @ [sites, green, red], _)| {
            let recipe =
                Recipe::new(Shape::named(Kind::Garden, shape).unwrap(), 1).size(36, 36).amounts(sites, green, red);
            let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
            let (plan, mut best) =
                (Plan::new(&garden, &Settings::default().with_instructions(instructions)), Best::default());
            let mut worker = plan.worker();
            assert_eq!(
                worker.search(&Task::whole(&plan.sizes), &mut best, &mut Pace::lasting(Duration::from_secs(86_400))),
                []
            );
            let Work { nodes, simulated } = worker.take_work();
            (shape, amounts, [best.flowers.into(), nodes, simulated])
        });
        assert_eq!(work, HELD, "with {}", instructions.name());
    }
}
