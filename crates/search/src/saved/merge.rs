//! Joining the parts of a search.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use gridwave_core::Garden;
use gridwave_prover::{Best, Sizes, Task};

use super::{PartFault, Saved, Unusable};
use crate::history::History;
use crate::record::{Pass, Record};
use crate::scope::Scope;
use crate::shard::Shard;

impl Saved {
    /// Joins named parts, if they are all the shards of one search, each once and each finished.
    pub fn merge<N: Display>(parts: impl IntoIterator<Item = (N, Self)>) -> Result<Self, Unusable> {
        let mut pile = Pile::of(parts)?;
        pile.faults.append(&mut pile.unfinished);
        if pile.names.len() < pile.shard.count {
            pile.faults
                .push(PartFault::Missing { present: pile.names.keys().copied().collect(), count: pile.shard.count });
        }
        pile.joined()
    }

    /// Like [`merge`](Self::merge), but shards may be missing or unfinished. The result is a search of the whole
    /// garden that has done all that the parts have, and can be resumed.
    pub fn gather<N: Display>(parts: impl IntoIterator<Item = (N, Self)>) -> Result<Self, Unusable> {
        Pile::of(parts)?.joined()
    }
}

/// What is needed of the parts, which may be too many to hold whole.
struct Pile {
    /// The name, the garden and the shard of the first part.
    first: String,
    garden: Garden,
    shard: Shard,
    /// That of the first part that has started, or else of the first part, with its name.
    scope: (Arc<Scope>, String),
    /// By shard.
    names: BTreeMap<usize, String>,
    /// The shards that have started, whose work is done unless it is `left`.
    started: Vec<bool>,
    left: Vec<Task>,
    bests: Vec<Best>,
    upper_bound: u32,
    /// With the time of all the parts together.
    history: History,
    faults: Vec<PartFault>,
    unfinished: Vec<PartFault>,
}

impl Pile {
    fn of<N: Display>(parts: impl IntoIterator<Item = (N, Saved)>) -> Result<Self, Unusable> {
        let mut parts = parts.into_iter().map(|(name, part)| (name.to_string(), part)).peekable();
        let (first, part) = parts.peek().ok_or(Unusable::NoParts)?;
        let (first, garden, shard) = (first.clone(), part.garden.clone(), part.shard());
        let (scope, started) = ((part.record.scope.clone(), first.clone()), vec![false; shard.count + 1]);
        let (names, left, bests, history, faults, unfinished) = Default::default();
        let upper_bound = u32::MAX;
        let mut pile =
            Self { first, garden, shard, scope, names, started, left, bests, upper_bound, history, faults, unfinished };
        for (name, part) in parts {
            let fault = pile.add(name, part).err();
            pile.faults.extend(fault);
        }
        Ok(pile)
    }

    fn add(&mut self, name: String, Saved { garden, record }: Saved) -> Result<(), PartFault> {
        let (shard, first) = (record.scope.shard, self.first.clone());
        if garden != self.garden {
            return Err(PartFault::OtherGarden { name, garden: garden.into(), first });
        } else if shard.count != self.shard.count {
            return Err(PartFault::OtherCount { name, shard, first, count: self.shard.count });
        } else if let Some(other) = self.names.insert(shard.index, name.clone()) {
            return Err(PartFault::Repeated { name, shard, other });
        }
        if !record.scope.is_cut_like(&self.scope.0) {
            return Err(PartFault::OtherCut { name, other: self.scope.1.clone() });
        } else if self.scope.0.is_uncut() {
            self.scope = (record.scope.clone(), name.clone());
        }
        let Pass { best, left } = record.passes[0].clone();
        if !left.is_empty() {
            let share = record.share_decided(&Sizes::of(&garden));
            self.unfinished.push(PartFault::Unfinished { name, shard, share });
        }
        if !record.scope.is_uncut() {
            self.started[shard.index] = true;
            self.left.extend(left);
        }
        self.bests.push(best);
        self.upper_bound = self.upper_bound.min(record.upper_bound);
        let millis = self.history.millis.saturating_add(record.history.millis);
        self.history =
            History { millis, trace: Vec::new(), ..History::combined([&self.history, &record.history].into_iter()) };
        Ok(())
    }

    fn joined(mut self) -> Result<Saved, Unusable> {
        if !self.faults.is_empty() {
            return Err(Unusable::Parts(self.faults));
        }
        let (scope, is_missing) = (&self.scope.0, |index: usize| !self.started[index]);
        if (1..=self.shard.count).any(is_missing) {
            self.left.extend(scope.tasks_of_shards(&self.garden, is_missing).ok_or(Unusable::TooScattered)?);
        }
        if let Some(start) = &scope.start {
            self.bests.push(start.best.clone());
            self.history.millis = self.history.millis.saturating_add(start.millis);
        }
        let mut best =
            Best { goal: self.bests.iter().map(|best| best.goal).min().unwrap_or_default(), ..Best::default() };
        self.bests.iter().for_each(|part| best.merge(part));
        let scope = Scope::uncut(&self.garden, Shard::WHOLE, None);
        if !scope.could_have(&Sizes::of(&self.garden), &self.left) || best.flowers > self.upper_bound {
            return Err(Unusable::Contradictory);
        }
        let upper_bound = if self.left.is_empty() { best.flowers } else { self.upper_bound };
        // An engine has proved only its shard.
        let history = History { proved_by: Default::default(), ..self.history };
        let passes = vec![Pass { best, left: self.left }];
        Ok(Saved::new(self.garden, &Record { scope: scope.into(), passes, upper_bound, probes: Vec::new(), history }))
    }
}
