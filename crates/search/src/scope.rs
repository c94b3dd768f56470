//! The placements that a search is to decide.

use gridwave_core::{Count, Garden};
use gridwave_prover::{Best, Sizes, Split, Task};
use serde::{Deserialize, Serialize};

use crate::saved::steps;
use crate::shard::Shard;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Scope {
    pub(crate) shard: Shard,
    /// Absent unless the shards divide only what a checkpoint had left.
    pub(crate) start: Option<Start>,
    /// Absent for a whole search, and for a shard that has not started. Their scope is all that there is to divide.
    pub(crate) cut: Option<Cut>,
    pub(crate) placements: Count,
    /// Whether that is all of the garden's.
    pub(crate) is_all: bool,
}

/// Where a search stood when it was cut into shards. Each part has it, so that the parts alone make the whole result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub(crate) best: Best,
    pub(crate) left: Vec<Task>,
    pub(crate) millis: u64,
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

impl Scope {
    pub(crate) fn uncut(garden: &Garden, shard: Shard, start: Option<Start>) -> Self {
        let all = garden.placements();
        let placements = start.as_ref().map(|start| Task::count(&Sizes::of(garden), &start.left));
        let is_all = placements.as_ref().is_none_or(|placements| *placements == all);
        Self { shard, start, cut: None, placements: placements.unwrap_or(all), is_all }
    }

    /// What its shard gets of it, unless that is no `cut` of it.
    pub(crate) fn cut_by(&self, garden: &Garden, cut: Cut) -> Option<Self> {
        match cut {
            Cut::Split(split) => Some(self.split_by(garden, split)?.0),
            Cut::Steps => {
                let placements = steps::placements_of(garden, self.shard).filter(|_| self.start.is_none())?;
                Some(self.narrowed(garden, cut, placements))
            }
        }
    }

    /// The same for a `split`, with the shard's tasks.
    pub(crate) fn split_by(&self, garden: &Garden, split: Split) -> Option<(Self, Vec<Task>)> {
        let tasks = self.dealt(garden, &split, |index| index == self.shard.index)?;
        Some((self.narrowed(garden, Cut::Split(split), Task::count(&Sizes::of(garden), &tasks)), tasks))
    }

    fn narrowed(&self, garden: &Garden, cut: Cut, placements: Count) -> Self {
        let is_all = placements == garden.placements();
        Self { shard: self.shard, start: self.start.clone(), cut: Some(cut), placements, is_all }
    }

    /// Whether it is of a shard that does not know its tasks yet.
    pub(crate) fn is_uncut(&self) -> bool {
        self.shard != Shard::WHOLE && self.cut.is_none()
    }

    /// Whether the two divide the same work in the same way, as far as both know.
    pub(crate) fn is_cut_like(&self, other: &Self) -> bool {
        self.start == other.start && self.cut.as_ref().zip(other.cut.as_ref()).is_none_or(|(own, other)| own == other)
    }

    /// The tasks that all the shards divide.
    pub(crate) fn undivided(&self, garden: &Garden) -> Vec<Task> {
        self.start.as_ref().map_or_else(|| vec![Task::whole(&Sizes::of(garden))], |start| start.left.clone())
    }

    /// All its own work.
    pub(crate) fn tasks(&self, garden: &Garden) -> Option<Vec<Task>> {
        self.tasks_of_shards(garden, |index| index == self.shard.index)
    }

    /// All the work of the shards that are wanted, with the next last, unless that would not fit in a checkpoint.
    pub(crate) fn tasks_of_shards(&self, garden: &Garden, is_wanted: impl Fn(usize) -> bool) -> Option<Vec<Task>> {
        match &self.cut {
            None => Some(self.undivided(garden)),
            Some(Cut::Steps) => steps::tasks_of_shards(garden, self.shard.count, is_wanted).ok(),
            Some(Cut::Split(split)) => self.dealt(garden, split, is_wanted),
        }
    }

    fn dealt(&self, garden: &Garden, split: &Split, is_wanted: impl Fn(usize) -> bool) -> Option<Vec<Task>> {
        let parts = split.parts(&Sizes::of(garden), &self.undivided(garden))?.into_iter().enumerate().rev();
        Some(parts.filter(|(at, _)| is_wanted(at % self.shard.count + 1)).map(|(_, task)| task).collect())
    }

    /// Its placements that are not in `tasks`, unless those cannot be its own, as tasks from outside may not.
    pub(crate) fn decided_without(&self, sizes: &Sizes, tasks: &[Task]) -> Option<Count> {
        tasks.iter().all(|task| task.fits(sizes)).then_some(())?;
        let undecided = Task::count(sizes, tasks);
        (undecided <= self.placements).then(|| &self.placements - &undecided)
    }

    pub(crate) fn could_have(&self, sizes: &Sizes, tasks: &[Task]) -> bool {
        self.decided_without(sizes, tasks).is_some()
    }

    /// The share of it that is not in `tasks`.
    pub(crate) fn share_without(&self, sizes: &Sizes, tasks: &[Task]) -> f64 {
        if tasks.is_empty() { 1.0 } else { (&self.placements - &Task::count(sizes, tasks)).share_of(&self.placements) }
    }
}
