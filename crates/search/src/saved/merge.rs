//! Joining the parts of a search.

use std::collections::BTreeMap;
use std::fmt::Display;

use gridwave_core::Garden;
use gridwave_prover::{Best, Sizes, Task};

use super::{PartFault, Saved, Unusable, steps};
use crate::partial::{Cut, Partial};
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
    /// That of the first part that has started, with its name.
    cut: Option<(Cut, String)>,
    /// By shard.
    names: BTreeMap<usize, String>,
    /// The shards that have started, whose work is done unless it is `left`.
    started: Vec<bool>,
    left: Vec<Task>,
    bests: Vec<Best>,
    faults: Vec<PartFault>,
    unfinished: Vec<PartFault>,
}

impl Pile {
    fn of<N: Display>(parts: impl IntoIterator<Item = (N, Saved)>) -> Result<Self, Unusable> {
        let mut parts = parts.into_iter().map(|(name, part)| (name.to_string(), part)).peekable();
        let (first, part) = parts.peek().ok_or(Unusable::NoParts)?;
        let (first, garden, shard) = (first.clone(), part.garden.clone(), part.shard());
        let (cut, names, left, bests, faults, unfinished) = Default::default();
        let started = vec![false; shard.count + 1];
        let mut pile = Self { first, garden, shard, cut, names, started, left, bests, faults, unfinished };
        for (name, part) in parts {
            let fault = pile.add(name, part).err();
            pile.faults.extend(fault);
        }
        Ok(pile)
    }

    fn add(&mut self, name: String, Saved { garden, partial }: Saved) -> Result<(), PartFault> {
        let (shard, first) = (partial.scope.shard, self.first.clone());
        if garden != self.garden {
            return Err(PartFault::OtherGarden { name, garden: garden.into(), first });
        } else if shard.count != self.shard.count {
            return Err(PartFault::OtherCount { name, shard, first, count: self.shard.count });
        } else if let Some(other) = self.names.insert(shard.index, name.clone()) {
            return Err(PartFault::Repeated { name, shard, other });
        }
        if let Some(own) = &partial.scope.cut {
            let (cut, other) = self.cut.get_or_insert_with(|| (own.clone(), name.clone()));
            if cut != own {
                return Err(PartFault::OtherCut { name, other: other.clone() });
            }
        }
        if !partial.left.is_empty() {
            self.unfinished.push(PartFault::Unfinished { name, shard, share: partial.share_decided() });
        }
        if !partial.is_uncut() {
            self.started[shard.index] = true;
            self.left.extend(partial.left);
        }
        self.bests.push(partial.best);
        Ok(())
    }

    fn joined(mut self) -> Result<Saved, Unusable> {
        if !self.faults.is_empty() {
            return Err(Unusable::Parts(self.faults));
        }
        let (sizes, is_missing) = (Sizes::of(&self.garden), |index: usize| !self.started[index]);
        let missing = match &self.cut {
            _ if !(1..=self.shard.count).any(is_missing) => Vec::new(),
            Some((Cut::Split(split), _)) => {
                self.shard.dealt(&sizes, split, is_missing).ok_or(Unusable::Contradictory)?
            }
            Some((Cut::Steps, _)) => steps::tasks_of_shards(&self.garden, self.shard.count, is_missing)?,
            None => vec![Task::whole(&sizes)],
        };
        self.left.extend(missing);
        let mut best =
            Best { goal: self.bests.iter().map(|best| best.goal).min().unwrap_or_default(), ..Best::default() };
        self.bests.iter().for_each(|part| best.merge(part));
        let mut partial = Partial::start(&self.garden, Shard::WHOLE, best);
        partial.leave_only(&sizes, self.left).ok_or(Unusable::Contradictory)?;
        Ok(Saved { garden: self.garden, partial })
    }
}
