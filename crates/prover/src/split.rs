//! Cutting a task into parts, by one site after another.

use gridwave_core::Stop;
use serde::{Deserialize, Serialize};

use crate::sizes::Sizes;
use crate::task::Task;

/// A tree of [`Task::halves`] for each of a task's openings, in preorder: 0 for a part, or else one more than the site that
/// divides it. Before the trees of a whole task, the highest number says that its parts are folded.
///
/// Whatever engine chose the sites, its parts hold each placement of the task exactly once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split(Vec<u32>);

const FOLD: u32 = u32::MAX;

impl Split {
    /// Cuts `task` into parts of about one in `parts` of it. A whole task is folded first, if its garden has more than one
    /// of `symmetries`. `pick` is asked, in preorder, for the candidate to divide by, and is told whether the task is an
    /// opening. If it gives none, that task stays whole. Nothing, if the work is stopped.
    pub(crate) fn of(
        sizes: &Sizes,
        task: &Task,
        (parts, symmetries): (usize, usize),
        stop: &Stop,
        mut pick: impl FnMut(&Task, bool) -> Option<usize>,
    ) -> Option<Self> {
        let is_folded = task.folds(sizes, symmetries);
        let (folds, openings) = (is_folded && task.is_whole(sizes), task.clone().folded(is_folded).openings(sizes));
        // Most parts of a folded task hold no leader.
        let parts = if folds && parts > 1 { parts * symmetries } else { parts };
        let size = parts as f64 / openings.len() as f64;
        let mut nodes = Vec::from_iter(folds.then_some(FOLD));
        let mut waiting: Vec<_> = openings.into_iter().map(|task| (task, size, true)).collect();
        while let Some((task, size, is_opening)) = waiting.pop() {
            stop.check().ok()?;
            // A task with many candidates only loses a crumb to each cut, so it may stay larger.
            let is_worth_cutting = size * size * task.smaller_half(sizes) > 0.5 && nodes.len() < 64 * parts;
            let first = task.first_undecided(sizes).filter(|_| is_worth_cutting);
            let site = if first.is_some() && task.wanted(sizes) > 0 { pick(&task, is_opening) } else { first };
            nodes.push(site.map_or(0, |site| site as u32 + 1));
            let halves = site.and_then(|site| task.halves(sizes, site)).into_iter().flatten();
            waiting.extend(halves.rev().map(|(half, share)| (half, size * share, false)));
        }
        Some(Self(nodes))
    }

    /// The same, by one site after another in reading order.
    pub(crate) fn in_order(sizes: &Sizes, task: &Task, parts: (usize, usize), stop: &Stop) -> Option<Self> {
        Self::of(sizes, task, parts, stop, |task, _| task.first_undecided(sizes))
    }

    /// The parts that it cuts `tasks` into, in order, unless it is no split of those.
    pub fn parts(&self, sizes: &Sizes, tasks: &[Task]) -> Option<Vec<Task>> {
        let (mut parts, mut nodes) = (Vec::new(), self.0.iter().copied().peekable());
        for task in tasks {
            let is_folded = task.is_whole(sizes) && nodes.next_if_eq(&FOLD).is_some() || task.is_folded();
            let mut waiting = task.clone().folded(is_folded).openings(sizes);
            while let Some(task) = waiting.pop() {
                match nodes.next()?.checked_sub(1) {
                    None => parts.push(task),
                    Some(site) => {
                        waiting.extend(task.halves(sizes, site as usize)?.into_iter().rev().map(|(half, _)| half))
                    }
                }
            }
        }
        nodes.next().is_none().then_some(parts)
    }
}

/// The split of several tasks, from that of each.
impl FromIterator<Self> for Split {
    fn from_iter<I: IntoIterator<Item = Self>>(splits: I) -> Self {
        Self(splits.into_iter().flat_map(|split| split.0).collect())
    }
}
