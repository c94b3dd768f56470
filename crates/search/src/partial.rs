//! How far a search has come.

use std::sync::Arc;

use gridwave_core::{Count, Garden};
use gridwave_prover::{Best, Goal, Sizes, Split, Task};
use serde::{Deserialize, Serialize};

use crate::shard::Shard;
use crate::survey::Survey;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Partial {
    pub(crate) scope: Arc<Scope>,
    /// The work that is not done. The last is taken first.
    pub(crate) left: Vec<Task>,
    /// The placements of its scope that are not left.
    pub(crate) decided: Count,
    pub(crate) best: Best,
    /// What a survey has shown that no placement of the garden exceeds.
    pub(crate) ceiling: Option<u32>,
    pub(crate) survey: Option<Survey>,
    pub(crate) uncounted: Option<Uncounted>,
}

/// The count of the optima, where it was set aside so that the maximum is proved sooner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Uncounted {
    pub(crate) best: Best,
    pub(crate) left: Vec<Task>,
}

/// The placements that a search is to decide.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Scope {
    pub(crate) shard: Shard,
    /// Absent for a whole search, and for a shard that has not started. Their scope is every placement.
    pub(crate) cut: Option<Cut>,
    pub(crate) placements: Count,
    /// Whether that is all of the garden's.
    pub(crate) is_all: bool,
}

/// How a search was cut into shards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cut {
    /// As in formats 1 and 2.
    Steps,
    #[serde(untagged)]
    Split(Split),
}

impl Partial {
    /// A search of `shard` that has not started, and knows only `best`.
    pub(crate) fn start(garden: &Garden, shard: Shard, best: Best) -> Self {
        let scope = Arc::new(Scope { shard, cut: None, placements: garden.placements(), is_all: true });
        let left = vec![Task::whole(&Sizes::of(garden))];
        Self { scope, left, decided: Count::default(), best, ceiling: None, survey: None, uncounted: None }
    }

    /// What it finds out, if it is run to its very end.
    pub(crate) fn goal(&self) -> Goal {
        self.uncounted.as_ref().map_or(self.best.goal, |uncounted| uncounted.best.goal)
    }

    /// Whether the best is known to be the maximum, though tasks may be left.
    pub(crate) fn is_at_ceiling(&self) -> bool {
        self.ceiling.is_some_and(|ceiling| ceiling <= self.best.flowers)
    }

    /// The share of its scope that is not in `tasks`.
    pub(crate) fn share_without(&self, sizes: &Sizes, tasks: &[Task]) -> f64 {
        1.0 - Task::count(sizes, tasks).share_of(&self.scope.placements)
    }

    /// Whether it is of a shard that does not know its tasks yet.
    pub(crate) fn is_uncut(&self) -> bool {
        self.scope.shard != Shard::WHOLE && self.scope.cut.is_none()
    }

    /// Narrows a search that has not started to its shard's tasks of `split`, unless that is no split of it.
    pub(crate) fn cut_by(&mut self, sizes: &Sizes, split: Split) -> Option<()> {
        let shard = self.scope.shard;
        self.left = shard.dealt(sizes, &split, |index| index == shard.index)?;
        self.narrow_scope(Cut::Split(split), Task::count(sizes, &self.left));
        Some(())
    }

    pub(crate) fn narrow_scope(&mut self, cut: Cut, placements: Count) {
        let is_all = placements == self.scope.placements;
        self.scope = Arc::new(Scope { shard: self.scope.shard, cut: Some(cut), placements, is_all });
    }

    /// Makes `left` all that is not done, unless those cannot be tasks of its scope.
    pub(crate) fn leave_only(&mut self, sizes: &Sizes, left: Vec<Task>) -> Option<()> {
        left.iter().all(|task| task.fits(sizes)).then_some(())?;
        let undecided = Some(Task::count(sizes, &left)).filter(|undecided| *undecided <= self.scope.placements)?;
        (self.left, self.decided) = (left, &self.scope.placements - &undecided);
        Some(())
    }

    /// How much of its scope is decided, from 0 to 1.
    pub(crate) fn share_decided(&self) -> f64 {
        if self.left.is_empty() { 1.0 } else { self.decided.share_of(&self.scope.placements) }
    }
}
