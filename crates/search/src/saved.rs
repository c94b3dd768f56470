//! The stored form of a search, for checkpoints and shard parts alike. `docs/large-searches.md` gives the format.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use gridwave_base::missing_shards;
use gridwave_core::QueueEngine;
use gridwave_core::{Garden, Problem};
use gridwave_host::{Heading, seal, unseal};
use rangemap::RangeSet;
use serde::{Deserialize, Serialize};

use crate::best::{Best, Coloured, Goal};
use crate::effort::Effort;
use crate::findings::Findings;
use crate::order::Order;
use crate::partial::Partial;
use crate::shard::Shard;
use crate::task::{self, Task};

const HEADING: Heading = Heading { kind: "search", version: 2 };

/// A search at rest. `Display` and `FromStr` give its stored form, which every later release reads.
///
/// ```
/// use gridwave_core::Problem;
/// use gridwave_search::{Saved, Search, Shard};
///
/// let Problem::Garden(garden) = "2 3 1 1\n2 1 2\n1 2 1\n".parse()? else { unreachable!() };
/// let part = |index| Search::new(&garden).shard(Shard::new(index, 2).unwrap()).run().save().to_string();
/// let whole = Saved::merge([("a", part(1).parse()?), ("b", part(2).parse()?)])?;
/// assert_eq!(whole.findings().optimal(), Some(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    pub(crate) garden: Garden,
    pub(crate) shard: Shard,
    pub(crate) partial: Partial,
}

/// Why a stored search cannot be read, resumed or merged. It displays each cause on a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unusable(pub(crate) String);

#[derive(Serialize, Deserialize)]
struct Version2 {
    shard: [usize; 2],
    best: Best,
    upper_bound: Option<u32>,
    left: Vec<Task>,
    garden: String,
}

#[derive(Deserialize)]
struct Version1 {
    shard: [usize; 2],
    best: Version1Best,
    done: Vec<[u128; 2]>,
    garden: String,
}

#[derive(Deserialize)]
struct Version1Best {
    flowers: u32,
    count: u128,
    green: Vec<usize>,
    red: Vec<usize>,
}

impl Findings<'_> {
    /// These findings in a form that can be stored, resumed and merged.
    pub fn save(&self) -> Saved {
        Saved { garden: self.garden.clone(), shard: self.shard, partial: self.partial.clone() }
    }
}

impl Saved {
    /// What the search had found.
    pub fn findings(&self) -> Findings<'_> {
        Findings { garden: &self.garden, shard: self.shard, partial: self.partial.clone(), effort: Effort::default() }
    }

    /// Joins named parts, if they are all the shards of one search, each once and each finished.
    pub fn merge<N: fmt::Display>(parts: impl IntoIterator<Item = (N, Self)>) -> Result<Self, Unusable> {
        let mut parts = parts.into_iter().peekable();
        let (first_name, first) = parts.peek().ok_or_else(|| Unusable("there are no parts".into()))?;
        let (first_name, garden, count) = (first_name.to_string(), first.garden.clone(), first.shard.count);
        let (mut bests, mut names, mut faults) = (Vec::new(), BTreeMap::new(), Vec::new());
        for (name, part) in parts {
            let shard = part.shard;
            if part.garden != garden {
                faults.push(format!(
                    "{name} is foreign: its garden ({}) is not that of {first_name}",
                    describe(&part.garden)
                ));
            } else if shard.count != count {
                faults.push(format!("{name} is foreign: it is shard {shard}, but {first_name} is one of {count}"));
            } else if let Some(other) = names.insert(shard.index, name.to_string()) {
                faults.push(format!("{name} repeats shard {shard}, which {other} holds"));
            } else if !part.partial.left.is_empty() {
                let (decided, assigned) = (part.findings().decided(), part.findings().assigned());
                faults.push(format!(
                    "{name} is unfinished: shard {shard} has decided {decided} of {assigned} placements"
                ));
            } else {
                bests.push(part.partial.best);
            }
        }
        faults.extend(missing_shards(names.into_keys(), count));
        if faults.is_empty() {
            let mut best =
                Best { goal: bests.iter().map(|best| best.goal).min().unwrap_or_default(), ..Best::default() };
            bests.iter().for_each(|part| best.merge(part));
            Ok(Self { garden, shard: Shard::WHOLE, partial: Partial { left: Vec::new(), best, ceiling: None } })
        } else {
            Err(Unusable(faults.join("\n")))
        }
    }

    pub(crate) fn check_is_of(&self, garden: &Garden, shard: Shard) -> Result<(), Unusable> {
        let name = |shard| if shard == Shard::WHOLE { "the whole search".into() } else { format!("shard {shard}") };
        if self.garden != *garden {
            Err(Unusable(format!("it is of another garden ({})", describe(&self.garden))))
        } else if self.shard != shard {
            Err(Unusable(format!("it is of {}, not of {}", name(self.shard), name(shard))))
        } else {
            Ok(())
        }
    }

    /// Makes its goal at least `goal`, unless the search has passed over something that this needs.
    pub fn raise_goal(&mut self, goal: Goal) -> Result<(), Unusable> {
        let is_complete = self.findings().is_complete();
        let best = &mut self.partial.best;
        let has_all = best.firsts.len() < best.goal.kept() || is_complete && best.count <= best.firsts.len() as u128;
        match best.goal {
            own if own >= goal => return Ok(()),
            Goal::Optima(_) if has_all => best.goal = goal,
            Goal::Optima(kept) => {
                return Err(Unusable(format!("it keeps only the first {kept} of the best placements")));
            }
            _ => return Err(Unusable("it has passed over placements that equal its best".into())),
        }
        Ok(())
    }

    fn from_version_2(stored: Version2) -> Result<Self, Unusable> {
        let (garden, shard) = subject(&stored.garden, stored.shard).ok_or_else(contradiction)?;
        Self::checked(garden, shard, Partial { left: stored.left, best: stored.best, ceiling: stored.upper_bound })
    }

    fn from_version_1(stored: Version1) -> Result<Self, Unusable> {
        let (garden, shard) = subject(&stored.garden, stored.shard).ok_or_else(contradiction)?;
        let mut left: RangeSet<u128> = shard.blocks(&Order::of(&garden)).collect();
        for [start, end] in stored.done {
            let is_left = start < end && left.get(&start).is_some_and(|steps| end <= steps.end);
            is_left.then(|| left.remove(start..end)).ok_or_else(contradiction)?;
        }
        let Version1Best { flowers, count, green, red } = stored.best;
        let firsts = [Coloured { green, red }].into_iter().filter(|first| *first != Coloured::default()).collect();
        let best = Best { goal: Goal::default(), flowers, count, firsts };
        Self::checked(
            garden,
            shard,
            Partial { left: left.into_iter().rev().map(Task::of_steps).collect(), best, ceiling: None },
        )
    }

    fn checked(garden: Garden, shard: Shard, mut partial: Partial) -> Result<Self, Unusable> {
        let order = Order::of(&garden);
        let is_sound = partial.best.fits(&order)
            && partial.left.iter().all(|task| task.fits(&order))
            && task::count(&partial.left) <= shard.len(&order);
        is_sound.then_some(()).ok_or_else(contradiction)?;
        let (mut engine, claimed) = (QueueEngine::new(&garden), partial.best.flowers);
        let mut grown = partial.best.firsts.iter().map(|first| engine.flowers(&first.green, &first.red));
        if let Some(grown) = grown.find(|&grown| grown != claimed) {
            return Err(damaged(format_args!("claims {claimed} flowers, but its placement grows {grown}")));
        }
        // Findings without a flower show the first placement, which a shard may not have tried.
        if let Some(Coloured { green, red }) = (claimed == 0).then(|| Coloured::all(order).next()).flatten() {
            partial.best.offer(engine.flowers(&green, &red), 0, &green, &red);
        }
        Ok(Self { garden, shard, partial })
    }
}

fn damaged(how: impl fmt::Display) -> Unusable {
    Unusable(format!("it is damaged: line 2 {how}"))
}

fn contradiction() -> Unusable {
    damaged("contradicts itself")
}

fn subject(garden: &str, [index, count]: [usize; 2]) -> Option<(Garden, Shard)> {
    let Ok(Problem::Garden(garden)) = garden.parse() else { return None };
    Some((garden, Shard::new(index, count)?))
}

fn describe(garden: &Garden) -> String {
    let (rows, cols, sites) = (garden.rows(), garden.cols(), garden.sites().len());
    format!("{rows} x {cols}, {sites} sites, {} green, {} red", garden.green(), garden.red())
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stored = Version2 {
            shard: [self.shard.index, self.shard.count],
            best: self.partial.best.clone(),
            upper_bound: self.partial.ceiling,
            left: self.partial.left.clone(),
            garden: self.garden.to_string(),
        };
        write!(f, "{HEADING}\n{}", seal(&stored))
    }
}

impl FromStr for Saved {
    type Err = Unusable;

    fn from_str(text: &str) -> Result<Self, Unusable> {
        let body = text.split_once('\n').unwrap_or_default().1;
        let read = match HEADING.check(text, "a checkpoint or a part").map_err(Unusable)? {
            1 => unseal(body).map(Self::from_version_1),
            _ => unseal(body).map(Self::from_version_2),
        };
        read.ok_or_else(|| damaged("does not match its checksum"))?
    }
}
