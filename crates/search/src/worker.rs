//! What one thread's engine can be asked to do.

use crate::best::Best;
use crate::pace::Pace;
use crate::task::Task;

/// One thread's engine, with its buffers.
pub(crate) trait Worker {
    /// Searches `task` until `pace` is over, and returns what is left of it. It always makes headway.
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task>;

    /// Cuts `tasks` into parts of at most `largest` steps, where the engine's bounds would. It says
    /// whether it has any: without them, all steps take about as long, and nothing needs cutting.
    fn divide(&mut self, _tasks: &mut Vec<Task>, _best: &Best, _largest: u128) -> bool {
        false
    }

    /// Makes between one and `moves` moves of the local search, and returns how many.
    /// The first move tries step 0.
    fn climb(&mut self, moves: u64, best: &mut Best, pace: &mut Pace) -> u64;

    /// The subsets simulated since this was last asked.
    fn take_simulated(&mut self) -> u64;
}
