//! A search at rest: a garden with its record. Checkpoints, parts, the store and journals all hold these.

mod error;
mod merge;
pub(crate) mod steps;
mod stored;

use std::sync::Arc;
use std::time::Duration;

use gridwave_core::Garden;
use gridwave_prover::{Best, Goal};

use crate::effort::Effort;
use crate::findings::Findings;
use crate::history::History;
use crate::partial::Partial;
use crate::record::{Pass, Record};
use crate::scope::{Scope, Start};
use crate::shard::Shard;
pub use error::{PartFault, Unusable};

/// A search at rest. `Display` and `FromStr` give its stored form, which every later release reads.
///
/// ```
/// use gridwave_core::Garden;
/// use gridwave_search::{Saved, Search, Shard};
///
/// let garden: Garden = "2 3 1 1\n2 1 2\n1 2 1\n".parse()?;
/// let part = |index| Search::new(&garden).shard(Shard::new(index, 2).unwrap()).run().save().to_string();
/// let whole = Saved::merge([("a", part(1).parse()?), ("b", part(2).parse()?)])?;
/// assert_eq!(whole.findings().optimal(), Some(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    pub(crate) garden: Garden,
    pub(crate) record: Arc<Record>,
}

impl Findings<'_> {
    /// These findings, and all that they went on from, in a form that can be stored, resumed and merged.
    pub fn save(&self) -> Saved {
        Saved { garden: self.garden.clone(), record: self.partial.record(self.garden).into() }
    }
}

impl Saved {
    pub(crate) fn new(garden: Garden, record: &Record) -> Self {
        Self { record: Record::combined(&garden, record, &[]).into(), garden }
    }

    /// A finished search of `garden`, whose first best placement has these `sites` and grows so many `flowers`.
    #[doc(hidden)]
    pub fn proved(garden: &Garden, flowers: u32, sites: &[usize]) -> Self {
        let (mut best, (green, red)) =
            (Best { goal: Goal::FirstPlacement, ..Best::default() }, sites.split_at(garden.green()));
        best.offer(flowers, 0, green, red);
        let (scope, passes) = (Scope::uncut(garden, Shard::WHOLE, None).into(), vec![Pass { best, left: Vec::new() }]);
        let record = Record { scope, passes, upper_bound: flowers, probes: Vec::new(), history: History::default() };
        Self { garden: garden.clone(), record: record.into() }
    }

    /// The garden that was searched.
    pub fn garden(&self) -> &Garden {
        &self.garden
    }

    /// What the search had found.
    pub fn findings(&self) -> Findings<'_> {
        let partial = Partial::standing(&self.garden, &self.record);
        Findings { garden: &self.garden, partial, effort: Effort::default() }
    }

    /// A search that is at least as good as this one and as `other`, which must be of the same garden. It has the better
    /// placement, the tighter upper bound, and the further proof. Another shard adds no proof.
    ///
    /// ```
    /// use gridwave_core::Garden;
    /// use gridwave_search::Search;
    ///
    /// let garden: Garden = "2 3 1 1\n2 1 2\n1 2 1\n".parse()?;
    /// let (unbegun, proved) = (Search::new(&garden).so_far().save(), Search::new(&garden).run().save());
    /// assert_eq!(unbegun.combine(&proved)?.findings().optimal(), Some(6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn combine(self, other: &Self) -> Result<Self, Unusable> {
        other.check_is_of(&self.garden, other.shard())?;
        Ok(self.with(other))
    }

    /// The same for two that are known to be of one garden.
    pub(crate) fn with(self, other: &Self) -> Self {
        Self { record: Record::combined(&self.garden, &self.record, &[&other.record]).into(), ..self }
    }

    /// What `shard`, or else the whole search, can go on from. The shards of a whole search divide what it has left to do
    /// for `goal`, and their parts merge to the whole result. A part gives any other only its placement and its bound.
    #[must_use]
    pub fn for_shard(self, shard: Option<Shard>, goal: Goal) -> Self {
        let (shard, Self { garden, record }) = (shard.unwrap_or(Shard::WHOLE), &self);
        if shard == self.shard() {
            return self;
        }
        let pass = record.pass_for(goal).filter(|_| self.shard() == Shard::WHOLE);
        let start = pass.map(|Pass { best, left }| Start { best, left, millis: record.history.millis });
        let scope = Scope::uncut(garden, shard, start);
        let best = Best { goal, ..record.best().uncounted() };
        let (passes, history) = (vec![Pass { best, left: scope.undivided(garden) }], History::default());
        let record =
            Record { scope: scope.into(), passes, upper_bound: record.upper_bound, probes: Vec::new(), history };
        Self::new(self.garden, &record)
    }

    /// Makes its goal at least `goal`, unless the search has passed over something that this needs.
    pub fn raise_goal(&mut self, goal: Goal) -> Result<(), Unusable> {
        let greatest = self.record.passes.last().map_or(goal, |pass| pass.best.goal);
        let mut record = (*self.record).clone();
        record.passes.push(self.record.pass_for(goal).ok_or(Unusable::LesserGoal(greatest))?);
        self.record = Record::combined(&self.garden, &record, &[]).into();
        Ok(())
    }

    /// The same, with what its garden is now called.
    #[doc(hidden)]
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        Arc::make_mut(&mut self.record).history.rename(name);
        self
    }

    /// The time that its runs have taken.
    #[doc(hidden)]
    pub fn time(&self) -> Duration {
        Duration::from_millis(self.record.history.millis)
    }

    /// The same, where its runs are known to have taken at least `time`.
    #[doc(hidden)]
    #[must_use]
    pub fn having_taken(mut self, time: Duration) -> Self {
        Arc::make_mut(&mut self.record).history.millis = self.time().max(time).as_millis() as u64;
        self
    }

    /// Its shard, unless it is a whole search.
    #[doc(hidden)]
    pub fn shard_of_part(&self) -> Option<Shard> {
        Some(self.shard()).filter(|&shard| shard != Shard::WHOLE)
    }

    pub(crate) fn shard(&self) -> Shard {
        self.record.scope.shard
    }

    pub(crate) fn check_is_of(&self, garden: &Garden, shard: Shard) -> Result<(), Unusable> {
        if self.garden != *garden {
            Err(Unusable::OtherGarden(Box::new(self.garden.clone())))
        } else if self.shard() != shard {
            Err(Unusable::OtherShard { own: self.shard(), wanted: shard })
        } else {
            Ok(())
        }
    }

    /// Fails unless it is a search of this `scope` of `garden`.
    pub(crate) fn check_has_scope(&self, garden: &Garden, scope: &Scope) -> Result<(), Unusable> {
        self.check_is_of(garden, scope.shard)?;
        self.record.scope.is_cut_like(scope).then_some(()).ok_or(Unusable::OtherCut)
    }

    pub(crate) fn check_is_like(&self, other: &Self) -> Result<(), Unusable> {
        self.check_has_scope(&other.garden, &other.record.scope)
    }
}
