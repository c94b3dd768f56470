//! How far one run of a search has come.

use std::sync::Arc;
use std::time::Duration;

use gridwave_core::{Count, Engine, Garden};
use gridwave_prover::{Best, Goal, Sizes, Split, Task, ceiling};

use crate::history::History;
use crate::probe::Probe;
use crate::record::{Pass, Record};
use crate::scope::Scope;
use crate::shard::Shard;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Partial {
    pub(crate) scope: Arc<Scope>,
    /// The work that is not done. The last is taken first.
    pub(crate) left: Vec<Task>,
    /// The placements of its scope that are not left.
    pub(crate) decided: Count,
    pub(crate) best: Best,
    /// What no placement of the garden exceeds: at first its ceiling, and then what a probe has shown. A small search ends
    /// without one.
    pub(crate) upper_bound: Option<u32>,
    pub(crate) probe: Option<Probe>,
    /// The count of the optima, where it was set aside so that the maximum is proved sooner.
    pub(crate) uncounted: Option<Pass>,
    pub(crate) history: History,
    /// What it went on from. That may have passes for other goals too.
    pub(crate) resumed: Option<Arc<Record>>,
    /// That of the run, once it has begun.
    pub(crate) engine: Option<Engine>,
}

impl Partial {
    /// A search of `shard` that has not started, and knows only `best`.
    pub(crate) fn start(garden: &Garden, shard: Shard, best: Best) -> Self {
        let scope = Arc::new(Scope::uncut(garden, shard, None));
        let (decided, upper_bound, probe, uncounted, history, resumed, engine) = Default::default();
        Self {
            left: scope.undivided(garden),
            scope,
            decided,
            best,
            upper_bound,
            probe,
            uncounted,
            history,
            resumed,
            engine,
        }
    }

    /// The furthest pass of `record`, with the count beside it if that has none.
    pub(crate) fn standing(garden: &Garden, record: &Arc<Record>) -> Self {
        let uncounted = record.pass_for(Goal::default()).filter(|_| record.best().goal < Goal::default());
        Self::at(garden, record, record.passes[0].clone(), uncounted)
    }

    /// Goes on from `record` to `goal`. If that takes a new pass, it has the goal `anew`.
    pub(crate) fn resuming(garden: &Garden, record: &Arc<Record>, goal: Goal, anew: Goal) -> Self {
        let Some(full) = record.pass_for(goal).or_else(|| record.new_pass(garden, anew)) else {
            return Self::standing(garden, record);
        };
        // A pass that counts too would be no quicker to finish than the full one is to catch up.
        let is_quicker = |pass: &Pass| pass.best.goal == Goal::FirstPlacement || pass.left.is_empty();
        let quicker = record.pass_for(Goal::FirstPlacement).filter(|pass| pass.left != full.left && is_quicker(pass));
        // A shard is of no use until it has its count.
        match quicker.filter(|_| goal >= Goal::default() && record.scope.shard == Shard::WHOLE) {
            Some(quicker) => Self::at(garden, record, quicker, Some(full)),
            None => Self::at(garden, record, full, None),
        }
    }

    fn at(garden: &Garden, record: &Arc<Record>, Pass { best, left }: Pass, uncounted: Option<Pass>) -> Self {
        Self {
            scope: record.scope.clone(),
            decided: &record.scope.placements - &Task::count(&Sizes::of(garden), &left),
            left,
            best,
            upper_bound: Some(record.upper_bound),
            probe: record.probes.first().cloned(),
            uncounted,
            history: record.history.clone(),
            resumed: Some(record.clone()),
            engine: None,
        }
    }

    /// All that it knows, with what it went on from.
    pub(crate) fn record(&self, garden: &Garden) -> Record {
        let (ceiling, mut history) = (self.upper_bound.unwrap_or_else(|| ceiling(garden)), self.history.clone());
        history
            .trace
            .iter_mut()
            .filter(|then| then.upper_bound == u32::MAX)
            .for_each(|then| then.upper_bound = ceiling);
        if history.millis > self.millis_before() {
            history.note_change();
        }
        let main = Pass { best: self.best.clone(), left: self.left.clone() };
        let mut own = Record {
            scope: self.scope.clone(),
            passes: [main].into_iter().chain(self.uncounted.clone()).collect(),
            upper_bound: self.upper_bound(|| ceiling),
            probes: self.probe.iter().cloned().collect(),
            history,
        };
        let resumed = self.resumed.as_deref();
        if own.is_proved() && !resumed.is_some_and(Record::is_proved) {
            own.history.proved_by.extend(self.engine.map(|engine| engine.name().into()));
        }
        Record::combined(garden, &own, resumed.as_slice())
    }

    /// The time that earlier runs took.
    fn millis_before(&self) -> u64 {
        self.resumed.as_ref().map_or(0, |record| record.history.millis)
    }

    /// Notes that this run has now `taken` so long.
    pub(crate) fn note_time(&mut self, taken: Duration) {
        // Rounded up, so that any work shows.
        self.history.millis = self.millis_before().saturating_add(taken.as_millis() as u64 + 1);
        if self.history.wants_a_moment() {
            self.history.note(self.best.flowers, self.upper_bound(|| u32::MAX), self.share_decided());
        }
    }

    /// `of_shape` gives what the shape of the land allows.
    pub(crate) fn upper_bound(&self, of_shape: impl FnOnce() -> u32) -> u32 {
        if self.is_all_decided() {
            self.best.flowers
        } else {
            self.upper_bound.unwrap_or_else(of_shape).max(self.best.flowers)
        }
    }

    pub(crate) fn is_all_decided(&self) -> bool {
        self.decided == self.scope.placements && self.scope.is_all
    }

    /// Whether the best is known to be the maximum, though tasks may be left.
    pub(crate) fn is_at_upper_bound(&self) -> bool {
        self.upper_bound.is_some_and(|bound| bound <= self.best.flowers)
    }

    /// Narrows a search that has not started to its shard's tasks of `split`, unless that is no split of it.
    pub(crate) fn cut_by(&mut self, garden: &Garden, split: Split) -> Option<()> {
        let (scope, left) = self.scope.split_by(garden, split)?;
        (self.scope, self.left, self.uncounted) = (scope.into(), left, None);
        Some(())
    }

    /// Makes `left` all that is not done, unless those cannot be tasks of its scope.
    pub(crate) fn leave_only(&mut self, sizes: &Sizes, left: Vec<Task>) -> Option<()> {
        (self.decided, self.left) = (self.scope.decided_without(sizes, &left)?, left);
        Some(())
    }

    /// How much of its scope is decided, from 0 to 1.
    pub(crate) fn share_decided(&self) -> f64 {
        if self.decided == self.scope.placements { 1.0 } else { self.decided.share_of(&self.scope.placements) }
    }
}
