//! What one thread's engine can be asked to do.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::best::Best;
use crate::pace::Pace;
use crate::task::Task;

/// One thread's engine, with its buffers.
pub(crate) trait Prover: Send {
    /// Searches `task` until `pace` is over, and returns what is left of it, with the next last. It always makes
    /// headway.
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task>;

    /// What it has done since this was last asked.
    fn take_work(&mut self) -> Work;

    /// Searches `tasks` until `pace` is over, and leaves what is left of them, with the next last.
    fn search_all(&mut self, tasks: &mut Vec<Task>, best: &mut Best, pace: &mut Pace) -> Work {
        while let Some(task) = tasks.pop() {
            tasks.extend(self.search(&task, best, pace));
            if pace.is_over() {
                break;
            }
        }
        self.take_work()
    }
}

/// Work, in counts that do not depend on the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    /// The nodes of the tree that were built.
    pub nodes: u64,
    /// The groups of colourings that no bound ruled out, and the moves of the local search.
    pub simulated: u64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.simulated += other.simulated;
    }
}
