//! The stored form of a search, for checkpoints and shard parts alike. `docs/large-searches.md` gives the format.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use gridwave_core::{Garden, Problem};
use serde::{Deserialize, Serialize};

use crate::findings::Effort;
use crate::order::Order;
use crate::partial::{Best, Partial, Steps};
use crate::seal::{seal, unseal};
use crate::{Findings, Shard};

const HEADING: &str = "gridwave search, format ";
const VERSION: &str = "1";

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
pub struct Unusable(String);

#[derive(Serialize, Deserialize)]
struct Version1 {
    shard: [usize; 2],
    best: Best,
    done: Vec<[u128; 2]>,
    garden: String,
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
        let (mut whole, mut names, mut faults) = (Partial::default(), BTreeMap::new(), Vec::new());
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
            } else if part.partial.done != shard.steps(&Order::of(&garden)) {
                let (decided, assigned) = (part.findings().decided(), part.findings().assigned());
                faults.push(format!(
                    "{name} is unfinished: shard {shard} has decided {decided} of {assigned} placements"
                ));
            } else {
                whole.merge(&part.partial);
            }
        }
        faults.extend(missing(&names, count));
        if faults.is_empty() {
            Ok(Self { garden, shard: Shard::WHOLE, partial: whole })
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

    fn from_version_1(stored: Version1) -> Option<Self> {
        let Ok(Problem::Garden(garden)) = stored.garden.parse() else { return None };
        let (order, shard) = (Order::of(&garden), Shard::new(stored.shard[0], stored.shard[1])?);
        let own = shard.steps(&order);
        let is_own = |&[start, end]: &[u128; 2]| start < end && own.get(&start).is_some_and(|steps| end <= steps.end);
        (stored.best.fits(&order) && stored.done.iter().all(is_own)).then(|| {
            let done: Steps = stored.done.iter().map(|&[start, end]| start..end).collect();
            Self { garden, shard, partial: Partial { done, best: stored.best } }
        })
    }
}

/// Names the shards that are not `present`, as a job array would: `2,5-8`.
fn missing(present: &BTreeMap<usize, String>, count: usize) -> Option<String> {
    let present: rangemap::RangeSet<usize> = present.keys().map(|&index| index..index + 1).collect();
    let all = 1..count + 1;
    let in_words = |gap: std::ops::Range<usize>| match gap.len() {
        1 => gap.start.to_string(),
        _ => format!("{}-{}", gap.start, gap.end - 1),
    };
    let gaps: Vec<String> = present.gaps(&all).map(in_words).collect();
    (!gaps.is_empty()).then(|| format!("missing from the {count} shards: {}", gaps.join(",")))
}

fn describe(garden: &Garden) -> String {
    let (rows, cols, sites) = (garden.rows(), garden.cols(), garden.sites().len());
    format!("{rows} x {cols}, {sites} sites, {} green, {} red", garden.green(), garden.red())
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stored = Version1 {
            shard: [self.shard.index, self.shard.count],
            best: self.partial.best.clone(),
            done: self.partial.done.iter().map(|steps| [steps.start, steps.end]).collect(),
            garden: self.garden.to_string(),
        };
        write!(f, "{HEADING}{VERSION}\n{}", seal(&stored))
    }
}

impl FromStr for Saved {
    type Err = Unusable;

    fn from_str(text: &str) -> Result<Self, Unusable> {
        let (heading, body) = text.split_once('\n').unwrap_or((text, ""));
        let cause = match heading.trim_start_matches('\u{feff}').trim_end().strip_prefix(HEADING) {
            Some(VERSION) => match unseal(body) {
                Some(stored) => {
                    return Self::from_version_1(stored)
                        .ok_or(Unusable("it is damaged: line 2 contradicts itself".into()));
                }
                None => "it is damaged: line 2 does not match its checksum".into(),
            },
            Some(other) if other.parse::<u32>().is_ok() => {
                format!("it has format {other}, which needs a newer gridwave")
            }
            _ => format!("it is not a checkpoint or a part: line 1 should be `{HEADING}{VERSION}`"),
        };
        Err(Unusable(cause))
    }
}
