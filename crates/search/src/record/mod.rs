//! All that is known of a garden, and the one rule for saved work: **two records combine into one that is at least as
//! good as each.** Every load and every save goes through [`Record::combined`].
//!
//! A *pass* goes once through the placements, for one goal. Two passes cannot be added up, since they may have done the
//! same tasks. So the further one stays, and takes the better placement of the other:
//!
//! ```text
//!     one       462 flowers, which 3 decided placements grow     60% decided     at most 900
//!     other     623 flowers, which 1 decided placement grows      5% decided     at most 1200
//!     both      623 flowers, which 0 decided placements grow     60% decided     at most 900
//! ```
//!
//! The count of 0 is right: nothing in the 60% grows more than 462, so the better placement lies in a task that is left.
//! A pass that is behind stays too if its goal is greater, as when a proof has not counted the optima. The count is
//! then work that is left.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::sync::Arc;

use gridwave_core::Garden;
use gridwave_prover::{Best, Goal, Sizes, Task};
use serde::{Deserialize, Serialize};

use crate::history::History;
use crate::probe::Probe;
use crate::scope::Scope;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) scope: Arc<Scope>,
    /// At least one, with the furthest first. Each later one has a greater goal. All have the same best placement.
    pub(crate) passes: Vec<Pass>,
    /// No placement of the garden exceeds it.
    pub(crate) upper_bound: u32,
    /// The furthest first. Each later one has a lower aim.
    pub(crate) probes: Vec<Probe>,
    pub(crate) history: History,
}

/// Outside of the tasks that are `left`, `best` has all that its goal asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub(crate) best: Best,
    pub(crate) left: Vec<Task>,
}

impl Record {
    /// One with the best placement of `first` and the `others`, their tightest upper bound, and their furthest proofs. It
    /// is of the shard of `first`. A record of other placements, such as another shard's, adds no proof.
    pub(crate) fn combined(garden: &Garden, first: &Self, others: &[&Self]) -> Self {
        let (sizes, all) = (Sizes::of(garden), || others.iter().copied().chain([first]));
        let bests = all().flat_map(|record| &record.passes).map(|pass| &pass.best);
        let best = bests.max_by_key(|best| (best.flowers, Reverse(best.firsts.first()))).unwrap_or(first.best());
        // A placement is grown when it is read, and a proof is only believed. Where they disagree, the proof is wrong.
        let sound = all().filter(|record| record.upper_bound >= best.flowers);
        let upper_bound = sound.clone().map(|record| record.upper_bound).min().unwrap_or(best.flowers);

        let is_same_shard = |scope: &&Arc<Scope>| scope.shard == first.scope.shard && scope.is_cut_like(&first.scope);
        let mut scopes = all().map(|record| &record.scope).filter(is_same_shard);
        let scope = scopes.find(|scope| !scope.is_uncut()).unwrap_or(&first.scope).clone();
        let alike = sound.clone().filter(|record| record.scope == scope);

        let passes = alike.clone().flat_map(|record| &record.passes).map(|pass| (&*pass.left, pass.best.goal, pass));
        let mut passes: Vec<_> = furthest(&sizes, passes).map(|pass| pass.knowing(best)).collect();
        if passes.is_empty() {
            let left = scope.tasks(garden).unwrap_or_else(|| scope.undivided(garden));
            passes.push(Pass { best: Best { goal: first.best().goal, ..best.uncounted() }, left });
        }
        let probes = alike.clone().flat_map(|record| &record.probes);
        let probes = probes.filter(|probe| probe.aim.max(best.flowers) < upper_bound);
        let probes = furthest(&sizes, probes.map(|probe| (&*probe.left, Reverse(probe.aim), probe)));

        let history = History::combined(sound.filter(|record| is_same_shard(&&record.scope)).map(|one| &one.history));
        let mut record = Self { probes: probes.cloned().collect(), scope, passes, upper_bound, history };
        record.history.close(best.flowers, upper_bound, record.share_decided(&sizes));
        record
    }

    pub(crate) fn best(&self) -> &Best {
        &self.passes[0].best
    }

    /// Whether its placements are known to grow no more than its best.
    pub(crate) fn is_proved(&self) -> bool {
        self.upper_bound == self.best().flowers || self.passes[0].left.is_empty()
    }

    pub(crate) fn share_decided(&self, sizes: &Sizes) -> f64 {
        self.scope.share_without(sizes, &self.passes[0].left)
    }

    /// The furthest pass that has passed over nothing which `goal` needs, with at least that goal.
    pub(crate) fn pass_for(&self, goal: Goal) -> Option<Pass> {
        let serves = |Pass { best, left }: &&Pass| {
            let (kept, is_complete) = (best.firsts.len(), left.is_empty() && self.scope.is_all);
            let has_every_optimum = kept < best.goal.kept() || is_complete && best.count <= kept as u128;
            best.goal >= goal || best.goal >= Goal::default() && has_every_optimum
        };
        let mut pass = self.passes.iter().find(serves)?.clone();
        pass.best.goal = pass.best.goal.max(goal);
        Some(pass)
    }

    /// A pass for `goal` that has not begun.
    pub(crate) fn new_pass(&self, garden: &Garden, goal: Goal) -> Option<Pass> {
        Some(Pass { best: Best { goal, ..self.best().uncounted() }, left: self.scope.tasks(garden)? })
    }
}

impl Pass {
    fn knowing(&self, best: &Best) -> Self {
        let mut pass = self.clone();
        match pass.best.goal {
            // It would keep its own of two equal placements.
            goal @ Goal::Flowers => pass.best = Best { goal, ..best.uncounted() },
            _ => pass.best.merge(&best.uncounted()),
        }
        pass
    }
}

/// Takes things with the tasks that they have left, and with how much they will show when those are done. Gives, with
/// the furthest first, each that no other equals or beats in both.
fn furthest<'r, Shows: Ord + Copy, T>(
    sizes: &Sizes,
    all: impl Iterator<Item = (&'r [Task], Shows, T)>,
) -> impl Iterator<Item = T> {
    let mut all: Vec<_> = all.collect();
    // Cutting tasks up is headway too.
    all.sort_by_cached_key(|&(left, shows, _)| (Task::count(sizes, left), Reverse((shows, left.len()))));
    let mut most = None;
    all.into_iter().filter_map(move |(_, shows, thing)| {
        let is_more = Some(shows) > most;
        most = most.max(Some(shows));
        is_more.then_some(thing)
    })
}
