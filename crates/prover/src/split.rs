//! Cutting a task into parts, by one site after another.

use gridwave_core::Stop;
use serde::{Deserialize, Serialize};

use crate::sizes::Sizes;
use crate::task::Task;

/// A tree of [`Task::halves`] for each of a task's openings, in preorder: 0 for a part, or else one more than the site that divides it.
///
/// Whatever engine chose the sites, its parts hold each placement of the task exactly once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split(Vec<u32>);

impl Split {
    /// Cuts `task` into parts of about one in `parts` of it. `pick` is asked, in preorder, for the candidate to divide
    /// by, and is told whether the task is an opening. Nothing, if the work is stopped.
    pub(crate) fn of(
        sizes: &Sizes,
        task: &Task,
        parts: usize,
        stop: &Stop,
        mut pick: impl FnMut(&Task, bool) -> Option<usize>,
    ) -> Option<Self> {
        let openings = task.openings(sizes);
        let size = parts as f64 / openings.len() as f64;
        let (mut nodes, mut waiting) =
            (Vec::new(), openings.into_iter().map(|task| (task, size, true)).collect::<Vec<_>>());
        while let Some((task, size, is_opening)) = waiting.pop() {
            stop.check().ok()?;
            // A task with many candidates only loses a crumb to each cut, so it may stay larger.
            let is_worth_cutting = size * size * task.smaller_half(sizes) > 0.5 && nodes.len() < 64 * parts;
            let first = task.first_undecided(sizes).filter(|_| is_worth_cutting);
            let site =
                first.map(|first| (task.wanted(sizes) > 0).then(|| pick(&task, is_opening)).flatten().unwrap_or(first));
            nodes.push(site.map_or(0, |site| site as u32 + 1));
            let halves = site.and_then(|site| task.halves(sizes, site)).into_iter().flatten();
            waiting.extend(halves.rev().map(|(half, share)| (half, size * share, false)));
        }
        Some(Self(nodes))
    }

    /// The parts that it cuts `tasks` into, in order, unless it is no split of those.
    pub fn parts(&self, sizes: &Sizes, tasks: &[Task]) -> Option<Vec<Task>> {
        let mut parts = Vec::new();
        let mut waiting: Vec<_> = tasks.iter().rev().flat_map(|task| task.openings(sizes)).collect();
        for node in &self.0 {
            let task = waiting.pop()?;
            match node.checked_sub(1) {
                None => parts.push(task),
                Some(site) => {
                    waiting.extend(task.halves(sizes, site as usize)?.into_iter().rev().map(|(half, _)| half))
                }
            }
        }
        waiting.is_empty().then_some(parts)
    }
}

/// The split of several tasks, from that of each.
impl FromIterator<Self> for Split {
    fn from_iter<I: IntoIterator<Item = Self>>(splits: I) -> Self {
        Self(splits.into_iter().flat_map(|split| split.0).collect())
    }
}
