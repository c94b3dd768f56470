//! The tasks that are left, those that are out with a worker, and what has been found.

use std::collections::BTreeMap;

use gridwave_core::Count;
use gridwave_prover::{Best, Goal, Sizes, Task};

use crate::partial::Partial;
use crate::probe::Probe;
use crate::record::Pass;

/// One of the three lists of tasks. Each goes through all the placements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum List {
    /// For the maximum.
    Proof,
    /// For a lower upper bound.
    Probe,
    /// For the number of the optima, where that is left until the maximum is proved.
    Count,
}

/// Stands for some tasks while they are out.
#[derive(Debug)]
pub(super) struct InFlight {
    pub(super) list: List,
    number: u64,
}

#[derive(Debug)]
pub(super) struct Frontier {
    /// Without the tasks that are out.
    pub(super) partial: Partial,
    /// Those, by their list and their number.
    out: [BTreeMap<u64, Vec<Task>>; 3],
    taken: u64,
}

impl Frontier {
    pub(super) fn new(partial: Partial) -> Self {
        Self { partial, out: Default::default(), taken: 0 }
    }

    pub(super) fn has_waiting(&self, list: List) -> bool {
        match (list, &self.partial) {
            (List::Proof, Partial { left, .. })
            | (List::Probe, Partial { probe: Some(Probe { left, .. }), .. })
            | (List::Count, Partial { uncounted: Some(Pass { left, .. }), .. }) => !left.is_empty(),
            _ => false,
        }
    }

    pub(super) fn pieces_out(&self, list: List) -> usize {
        self.out[list as usize].len()
    }

    pub(super) fn is_done(&self, list: List) -> bool {
        !self.has_waiting(list) && self.pieces_out(list) == 0
    }

    /// Takes the next tasks of `list`, with what they have to match or beat. `count` says how many of those that wait.
    pub(super) fn take(&mut self, list: List, count: impl Fn(usize) -> usize) -> (InFlight, Vec<Task>, Best) {
        let Partial { best, probe, uncounted, .. } = &mut self.partial;
        let best = match (list, probe, uncounted) {
            (List::Probe, Some(probe), _) => Best::to_beat(probe.aim.max(best.flowers)),
            (List::Count, _, Some(uncounted)) => {
                uncounted.best.merge(&best.uncounted());
                uncounted.best.uncounted()
            }
            _ => best.uncounted(),
        };
        let last = |left: &mut Vec<Task>| left.split_off(left.len() - count(left.len()));
        let tasks = waiting(&mut self.partial, list).map(last).unwrap_or_default();
        self.taken += 1;
        self.out[list as usize].insert(self.taken, tasks.clone());
        (InFlight { list, number: self.taken }, tasks, best)
    }

    /// Takes back what is `left` of some tasks, after so many of their placements were `decided` with this `best`.
    pub(super) fn give_back(
        &mut self,
        InFlight { list, number }: InFlight,
        left: Vec<Task>,
        decided: &Count,
        best: &Best,
    ) {
        self.out[list as usize].remove(&number);
        match list {
            List::Proof => {
                self.partial.decided += decided;
                self.partial.best.merge(best);
            }
            List::Probe => {}
            List::Count => self.partial.uncounted.iter_mut().for_each(|uncounted| uncounted.best.merge(best)),
        }
        if let Some(waiting) = waiting(&mut self.partial, list) {
            waiting.extend(left);
        }
        self.offer(best);
        let (is_probed, is_counted) = (self.is_done(List::Probe), self.is_done(List::Count));
        let Partial { best, upper_bound, probe, uncounted, .. } = &mut self.partial;
        if let Some(Probe { aim, .. }) = probe.take_if(|_| is_probed) {
            *upper_bound = upper_bound.iter().copied().chain([aim.max(best.flowers)]).min();
        }
        if let Some(counted) = uncounted.take_if(|_| is_counted) {
            *best = counted.best;
        }
    }

    /// Takes in a placement that was found out of turn. It is counted when its turn comes.
    pub(super) fn offer(&mut self, found: &Best) {
        let Partial { best, upper_bound, .. } = &mut self.partial;
        found.firsts.iter().take(1).for_each(|first| best.offer(found.flowers, 0, &first.green, &first.red));
        // Only an edited record has a bound that a placement beats.
        upper_bound.take_if(|bound| *bound < best.flowers);
    }

    /// Goes on with a `lesser` goal, and leaves what that passes over to the count.
    pub(super) fn pass_ties(&mut self, sizes: &Sizes, lesser: Goal) {
        let Partial { best, left, .. } = self.with_all_tasks();
        self.partial.best = Best { goal: lesser, ..best.uncounted() };
        if self.partial.is_at_upper_bound() {
            // Only an earlier placement is still of use.
            self.partial.left.sort_by_cached_key(|task| std::cmp::Reverse(task.earliest(sizes)));
        }
        self.partial.uncounted = Some(Pass { best, left });
    }

    /// Where the search stands, with the tasks that are out as not done.
    pub(super) fn with_all_tasks(&self) -> Partial {
        let mut partial = self.partial.clone();
        for (list, out) in [List::Proof, List::Probe, List::Count].into_iter().zip(&self.out) {
            waiting(&mut partial, list).into_iter().for_each(|waiting| waiting.extend(out.values().flatten().cloned()));
        }
        partial
    }
}

fn waiting(partial: &mut Partial, list: List) -> Option<&mut Vec<Task>> {
    match list {
        List::Proof => Some(&mut partial.left),
        List::Probe => partial.probe.as_mut().map(|probe| &mut probe.left),
        List::Count => partial.uncounted.as_mut().map(|uncounted| &mut uncounted.left),
    }
}
