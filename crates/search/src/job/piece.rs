//! One piece of a search, and how it is done.

use std::sync::Arc;
use std::time::Duration;

use gridwave_core::{Count, Engine, Stop};
use gridwave_prover::{Anneal, Best, Pace, Plan, Split, Task, Work};
use gridwave_runtime::Piece;
use serde::{Deserialize, Serialize};

use super::frontier::InFlight;
use crate::shard::Shard;

/// The parts that a search's tasks are cut into at first. The rest of the cutting is shared among threads.
const FIRST_PARTS: usize = 30;
/// With so many, a hundredth of the search is a fair sample of it.
const MOST_PARTS: usize = 1000;

/// Some of the work of a [`SearchJob`](crate::SearchJob).
pub struct SearchPiece {
    pub(super) plan: Arc<Plan>,
    pub(super) stop: Stop,
    /// Those that its tables may be made on.
    pub(super) threads: usize,
    /// How long it searches.
    pub(super) slice: Duration,
    pub(super) order: Order,
    /// Absent for a step that takes no tasks of a list.
    pub(super) in_flight: Option<InFlight>,
    /// The placements that it has decided.
    pub(super) decided: Count,
}

/// What a piece is to do, and afterwards what is left of that. This is the part of it that travels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) step: Step,
    pub(super) tasks: Vec<Task>,
    /// What has to be matched or beaten.
    pub(super) best: Best,
    pub(super) work: Work,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Step {
    /// Finds how all the shards divide the tasks.
    #[serde(skip)]
    Cut(Shard, Option<Split>),
    /// Makes the tables, and says whether they give bounds. It may `spread` the tasks too.
    Prepare { spreads: bool, has_bounds: Option<bool> },
    /// Does some of the local search that comes before the exact one.
    WarmUp(Anneal),
    /// Does local search beside the exact one.
    Anneal(Anneal),
    /// Searches the tasks.
    Search,
    /// Searches them with `queue`, and says how many placements that has `grown`.
    #[serde(skip)]
    SearchPlainly { grown: u64 },
}

impl SearchPiece {
    pub(super) fn new(
        plan: &Arc<Plan>,
        stop: &Stop,
        threads: usize,
        order: Order,
        in_flight: Option<InFlight>,
    ) -> Self {
        let (slice, decided) = (plan.slice(), Count::default());
        Self { plan: plan.clone(), stop: stop.clone(), threads, slice, order, in_flight, decided }
    }
}

impl Piece for SearchPiece {
    fn run(&mut self) {
        let Self { plan, stop, threads, order: Order { step, tasks, best, work }, .. } = self;
        let pace = || Pace::lasting(self.slice);
        match step {
            Step::Cut(shard, split) => *split = cut(plan, *shard, tasks, *threads, stop),
            Step::Prepare { spreads, has_bounds } => {
                *has_bounds = plan.prepare(*threads, stop);
                if let Some(parts) = has_bounds.filter(|_| *spreads).and_then(|_| spread(plan, tasks, *threads, stop)) {
                    *tasks = parts;
                }
            }
            Step::WarmUp(anneal) | Step::Anneal(anneal) => *work = plan.anneal(anneal, best, &mut pace(), stop),
            Step::Search | Step::SearchPlainly { .. } => {
                let before = Task::count(&plan.sizes, &*tasks);
                *work = match step {
                    Step::SearchPlainly { grown } => plan.prove_by_queue(tasks, best, &mut pace(), grown),
                    _ => plan.prove(tasks, best, &mut pace()),
                };
                self.decided = &before - &Task::count(&plan.sizes, &*tasks);
            }
        }
    }
}

/// Whatever engine searches the shards, and with whatever memory, `bits` cuts them with ample memory. So all agree.
fn cut(own: &Plan, shard: Shard, tasks: &[Task], threads: usize, stop: &Stop) -> Option<Split> {
    let ample = Plan::new(&own.garden, &own.settings.clone().with_engine(Engine::Bits), Plan::AMPLE_MEMORY);
    let plan = if own.has_tables_of(&ample) { own } else { &ample };
    plan.prepare(threads, stop)?;
    Some(plan.splits(tasks, shard.parts(), threads, stop)?.into_iter().collect())
}

/// Bounds make some tasks a million times cheaper than others. Once they are small and shuffled, any run of them is a
/// fair sample, so the share of the placements that is decided is the share of the time. Nothing, if `tasks` are small
/// already, or the work is stopped.
fn spread(plan: &Plan, tasks: &[Task], threads: usize, stop: &Stop) -> Option<Vec<Task>> {
    let parts = Some(plan.most_parts(tasks).min(MOST_PARTS)).filter(|&parts| parts > 1)?;
    let large = plan.parts(tasks, parts.min(FIRST_PARTS), threads, stop)?;
    let small = plan.parts(&large, parts, threads, stop)?;
    // Multiples of the golden ratio take neighbours far apart.
    let mut keyed: Vec<_> = (0u32..).map(|at| at.wrapping_mul(0x9e37_79b9)).zip(small).collect();
    keyed.sort_unstable_by_key(|&(key, _)| std::cmp::Reverse(key));
    Some(keyed.into_iter().map(|(_, task)| task).collect())
}
