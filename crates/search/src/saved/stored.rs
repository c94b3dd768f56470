//! A record as text. `docs/stored-formats.md` gives the outline of the format.
//!
//! | Field | Details |
//! |---|---|
//! | `start` | For the shards of a checkpoint, its `best`, the tasks that it had `left`, and its `millis`. |
//! | `cut` | A tree in preorder, from the task of the whole garden, or one for each task of the `start`. A 0 is a leaf. Any other number, less one, is the site that divides the task: a `.` into `+` and then `-`, or a `+` into `g` and then `r`. Leaf `k`, from 0, belongs to shard `k % N + 1`. After 4294967295, a tree's tasks are folded. |
//! | `left` | [`Task`]s. When G = R and no site is fixed, one that names a colour also holds its placements with the colours swapped. One that starts with `*` is folded by the garden's symmetries. |
//! | `best` | Its `goal` is such as `{"optima":1}`, and each of its `firsts` has `green` and `red` sites. The others are 0 or empty until something blooms. |
//! | `behind` | Passes that have a greater goal and have come less far, each with its `best` and `left`. |
//! | `surveys` | Probes. Outside of the tasks that one has `left`, nothing grows more than its `aim` or the best. |
//! | `history` | Its `date` is in seconds since 1970, and its `trace` has `[millis, best, upper_bound, millionths decided]`. |
//!
//! Format 3 has no `start`, `history`, question or folded task, and its `upper_bound` may be `null`. In place of the two
//! lists it has `uncounted` and `survey`, each of which is one item or `null`. Formats 1 and 2 numbered the placements, and
//! [`steps`] converts them. Their `cut` becomes `"steps"`, and such parts merge only with each other.

use std::fmt;
use std::str::FromStr;

use gridwave_core::Garden;
use gridwave_core::internal::QueueEngine;
use gridwave_host::{Heading, seal, unseal};
use gridwave_prover::{Best, Coloured, Sizes, Task, ceiling};
use serde::{Deserialize, Serialize};

use super::error::HEADING;
use super::{Saved, Unusable, steps};
use crate::history::History;
use crate::probe::Probe;
use crate::record::{Pass, Record};
use crate::scope::{Cut, Scope, Start};
use crate::shard::Shard;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    shard: [usize; 2],
    start: Option<Start>,
    cut: Option<Cut>,
    best: Best,
    upper_bound: Option<u32>,
    left: Vec<Task>,
    behind: Vec<Pass>,
    #[serde(rename = "surveys")]
    probes: Vec<Probe>,
    history: History,
    garden: String,
}

#[derive(Deserialize)]
struct Format3 {
    shard: [usize; 2],
    cut: Option<Cut>,
    best: Best,
    upper_bound: Option<u32>,
    left: Vec<Task>,
    #[serde(rename = "survey")]
    probe: Option<Probe>,
    uncounted: Option<Pass>,
    garden: String,
}

impl From<Format3> for Stored {
    fn from(Format3 { shard, cut, best, upper_bound, left, probe, uncounted, garden }: Format3) -> Self {
        let (behind, probes) = (uncounted.into_iter().collect(), probe.into_iter().collect());
        Self { shard, cut, best, upper_bound, left, behind, probes, garden, ..Self::default() }
    }
}

impl From<steps::Migrated> for Stored {
    fn from(steps::Migrated { shard, best, upper_bound, left, garden }: steps::Migrated) -> Self {
        Self { shard, cut: (shard[1] > 1).then_some(Cut::Steps), best, upper_bound, left, garden, ..Self::default() }
    }
}

impl Saved {
    /// Whether `text` starts as a stored search does, of whatever format.
    #[doc(hidden)]
    pub fn is_start_of(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').starts_with("gridwave search, format ")
    }
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Record { scope, mut passes, upper_bound, probes, history } = (*self.record).clone();
        let Pass { best, left } = passes.remove(0);
        let stored = Stored {
            shard: [scope.shard.index, scope.shard.count],
            start: scope.start.clone(),
            cut: scope.cut.clone(),
            best,
            upper_bound: Some(upper_bound),
            left,
            behind: passes,
            probes,
            history,
            garden: self.garden.to_string(),
        };
        write!(f, "{HEADING}\n{}", seal(&stored))
    }
}

impl FromStr for Saved {
    type Err = Unusable;

    /// Checks all that can be checked of a search from outside.
    fn from_str(text: &str) -> Result<Self, Unusable> {
        let body = text.split_once('\n').unwrap_or_default().1;
        let heading = Heading::of(text).filter(|found| found.kind == HEADING.kind && found.version > 0);
        let stored: Stored = match heading.ok_or(Unusable::NotASearch)?.version {
            version @ (1 | 2) => steps::migrated(version, body)?.into(),
            3 => unseal::<Format3>(body).ok_or(Unusable::Checksum)?.into(),
            4 => unseal(body).ok_or(Unusable::Checksum)?,
            newer => return Err(Unusable::NewerFormat(newer)),
        };
        let garden = stored.garden.parse().map_err(|_| Unusable::Contradictory)?;
        let mut record = stored.record(&garden).ok_or(Unusable::Contradictory)?;
        grow_again(&garden, &mut record)?;
        (record.best().flowers <= record.upper_bound).then(|| Self::new(garden, &record)).ok_or(Unusable::Contradictory)
    }
}

impl Stored {
    /// Nothing, if it contradicts itself.
    fn record(self, garden: &Garden) -> Option<Record> {
        let Self { shard: [index, count], start, cut, best, upper_bound, left, behind, probes, history, .. } = self;
        let (sizes, shard) = (Sizes::of(garden), Shard::new(index, count)?);
        let whole = Scope::uncut(garden, Shard::WHOLE, None);
        let is_start = |start: &Start| count > 1 && start.best.fits(&sizes) && whole.could_have(&sizes, &start.left);
        start.iter().all(is_start).then_some(())?;
        let uncut = Scope::uncut(garden, shard, start);
        let scope = if let Some(cut) = cut { uncut.cut_by(garden, cut)? } else { uncut };

        let (flowers, is_all_decided) = (best.flowers, left.is_empty() && scope.is_all);
        let upper_bound = if is_all_decided { flowers } else { upper_bound.unwrap_or_else(|| ceiling(garden)) };
        let passes: Vec<_> = [Pass { best, left }].into_iter().chain(behind).collect();
        let is_pass = |Pass { best, left }: &Pass| {
            best.fits(&sizes)
                && best.flowers <= flowers
                && scope.decided_without(&sizes, left).is_some_and(|decided| !scope.is_uncut() || decided == 0)
        };
        let is_sound = passes.iter().all(is_pass)
            && passes[1..].iter().all(|pass| !pass.left.is_empty())
            && probes.iter().all(|probe| scope.could_have(&sizes, &probe.left))
            && history.trace.iter().all(|moment| moment.best <= moment.upper_bound);
        is_sound.then(|| Record { scope: scope.into(), passes, upper_bound, probes, history })
    }
}

/// No placement is believed until it has been grown.
fn grow_again(garden: &Garden, record: &mut Record) -> Result<(), Unusable> {
    let mut engine = QueueEngine::new(garden);
    let of_start = record.scope.start.as_ref().map(|start| &start.best);
    for Best { flowers, firsts, .. } in record.passes.iter().map(|pass| &pass.best).chain(of_start) {
        let mut grown = firsts.iter().map(|first| engine.flowers(&first.green, &first.red));
        if let Some(grown) = grown.find(|grown| grown != flowers) {
            return Err(Unusable::WrongFlowers { claimed: *flowers, grown });
        }
    }
    // Findings without a flower show the first placement, which a shard may not have tried.
    if record.best().flowers == 0 {
        let Coloured { green, red } = Coloured::first(&Sizes::of(garden));
        let grown = engine.flowers(&green, &red);
        if grown > record.upper_bound {
            return Err(Unusable::WrongFlowers { claimed: 0, grown });
        }
        record.passes[0].best.offer(grown, 0, &green, &red);
    }
    Ok(())
}
