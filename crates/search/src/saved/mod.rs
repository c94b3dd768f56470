//! The stored form of a search, for checkpoints and shard parts alike. `docs/large-searches.md` gives the format.

mod error;
mod merge;
mod steps;

use std::fmt;
use std::str::FromStr;

use gridwave_core::Garden;
use gridwave_core::internal::QueueEngine;
use gridwave_host::{Heading, seal, unseal};
use gridwave_prover::{Best, Coloured, Goal, Sizes, Task};
use serde::{Deserialize, Serialize};

use crate::effort::Effort;
use crate::findings::Findings;
use crate::partial::{Cut, Partial, Uncounted};
use crate::shard::Shard;
use crate::survey::Survey;
pub use error::{PartFault, Unusable};

const HEADING: Heading = Heading { kind: "search", version: 3 };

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
    pub(crate) partial: Partial,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    shard: [usize; 2],
    cut: Option<Cut>,
    best: Best,
    upper_bound: Option<u32>,
    left: Vec<Task>,
    survey: Option<Survey>,
    uncounted: Option<Uncounted>,
    garden: String,
}

impl Findings<'_> {
    /// These findings in a form that can be stored, resumed and merged.
    pub fn save(&self) -> Saved {
        Saved { garden: self.garden.clone(), partial: self.partial.clone() }
    }
}

impl Saved {
    /// What the search had found.
    pub fn findings(&self) -> Findings<'_> {
        Findings { garden: &self.garden, partial: self.partial.clone(), effort: Effort::default() }
    }

    fn shard(&self) -> Shard {
        self.partial.scope.shard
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

    /// Makes its goal at least `goal`, unless the search has passed over something that this needs.
    pub fn raise_goal(&mut self, goal: Goal) -> Result<(), Unusable> {
        let Partial { best, uncounted, left, scope, .. } = &mut self.partial;
        let is_complete = left.is_empty() && uncounted.is_none() && scope.is_all;
        let best = uncounted.as_mut().map_or(best, |uncounted| &mut uncounted.best);
        let has_all = best.firsts.len() < best.goal.kept() || is_complete && best.count <= best.firsts.len() as u128;
        match best.goal {
            own if own >= goal => return Ok(()),
            Goal::Optima(_) if has_all => best.goal = goal,
            own => return Err(Unusable::LesserGoal(own)),
        }
        Ok(())
    }

    /// Checks all that can be checked of a search from outside, whose `garden` has been read.
    fn checked(garden: Garden, stored: Stored) -> Result<Self, Unusable> {
        let sizes = Sizes::of(&garden);
        let mut partial = stored.partial(&garden, &sizes).ok_or(Unusable::Contradictory)?;
        let (mut engine, claimed) = (QueueEngine::new(&garden), partial.best.flowers);
        let mut grown = partial.best.firsts.iter().map(|first| engine.flowers(&first.green, &first.red));
        if let Some(grown) = grown.find(|&grown| grown != claimed) {
            return Err(Unusable::WrongFlowers { claimed, grown });
        }
        // Findings without a flower show the first placement, which a shard may not have tried.
        if claimed == 0 {
            let Coloured { green, red } = Coloured::first(&sizes);
            partial.best.offer(engine.flowers(&green, &red), 0, &green, &red);
        }
        Ok(Self { garden, partial })
    }
}

impl Stored {
    fn partial(self, garden: &Garden, sizes: &Sizes) -> Option<Partial> {
        let Self { shard: [index, count], cut, best, upper_bound, left, survey, uncounted, .. } = self;
        let other_tasks = survey.iter().map(|survey| &survey.left).chain(uncounted.iter().map(|count| &count.left));
        other_tasks.flatten().all(|task| task.fits(sizes)).then_some(())?;
        uncounted
            .iter()
            .all(|count| count.best.fits(sizes) && count.best.flowers <= best.flowers && !count.left.is_empty())
            .then_some(())?;
        let shard = Shard::new(index, count).filter(|_| best.fits(sizes))?;
        let mut partial = Partial { ceiling: upper_bound, survey, uncounted, ..Partial::start(garden, shard, best) };
        match cut {
            Some(Cut::Split(split)) => partial.cut_by(sizes, split)?,
            Some(Cut::Steps) => partial.narrow_scope(Cut::Steps, steps::placements_of(garden, shard)?),
            None => {}
        }
        partial.leave_only(sizes, left)?;
        (!partial.is_uncut() || partial.decided == 0).then_some(partial)
    }
}

fn read_garden(text: &str) -> Result<Garden, Unusable> {
    text.parse().map_err(|_| Unusable::Contradictory)
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stored = Stored {
            shard: [self.shard().index, self.shard().count],
            cut: self.partial.scope.cut.clone(),
            best: self.partial.best.clone(),
            upper_bound: self.partial.ceiling,
            left: self.partial.left.clone(),
            survey: self.partial.survey.clone(),
            uncounted: self.partial.uncounted.clone(),
            garden: self.garden.to_string(),
        };
        write!(f, "{HEADING}\n{}", seal(&stored))
    }
}

impl FromStr for Saved {
    type Err = Unusable;

    fn from_str(text: &str) -> Result<Self, Unusable> {
        let body = text.split_once('\n').unwrap_or_default().1;
        let heading = Heading::of(text).filter(|found| found.kind == HEADING.kind && found.version > 0);
        let (garden, stored) = match heading.ok_or(Unusable::NotASearch)?.version {
            version @ (1 | 2) => steps::migrated(version, body)?,
            3 => {
                let stored: Stored = unseal(body).ok_or(Unusable::Checksum)?;
                (read_garden(&stored.garden)?, stored)
            }
            newer => return Err(Unusable::NewerFormat(newer)),
        };
        Self::checked(garden, stored)
    }
}
