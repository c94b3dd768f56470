//! How a search came to where it is, over all its runs. No result depends on it.

use std::collections::BTreeSet;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// Moments are at least so many milliseconds apart, but for the last of a run.
const TRACE_EVERY: u64 = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct History {
    /// What its garden was last called.
    pub(crate) name: Option<String>,
    /// When it last changed, in seconds since 1970, or 0 if that is unknown.
    pub(crate) date: u32,
    /// The time that its runs have taken.
    pub(crate) millis: u64,
    /// The engines that have finished its proof.
    pub(crate) proved_by: BTreeSet<String>,
    pub(crate) trace: Vec<Moment>,
}

/// Where a search stood at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(u64, u32, u32, u32)", into = "(u64, u32, u32, u32)")]
pub struct Moment {
    /// The time that its runs had taken.
    pub millis: u64,
    /// The most flowers found.
    pub best: u32,
    /// What no placement exceeds.
    pub upper_bound: u32,
    /// The share of its placements that was decided.
    pub millionths: u32,
}

impl From<(u64, u32, u32, u32)> for Moment {
    fn from((millis, best, upper_bound, millionths): (u64, u32, u32, u32)) -> Self {
        Self { millis, best, upper_bound, millionths }
    }
}

impl From<Moment> for (u64, u32, u32, u32) {
    fn from(moment: Moment) -> Self {
        (moment.millis, moment.best, moment.upper_bound, moment.millionths)
    }
}

impl History {
    /// The latest name, and the time and the trace of the one that took longest. Times are not added, since one
    /// usually includes the other.
    pub(crate) fn combined<'h>(all: impl Iterator<Item = &'h Self> + Clone) -> Self {
        let longest = all.clone().max_by_key(|history| (history.millis, history.trace.len(), &history.trace));
        let named = all.clone().filter_map(|history| Some((history.date, history.name.as_ref()?))).max();
        Self {
            name: named.map(|(_, name)| name.clone()),
            date: all.clone().map(|history| history.date).max().unwrap_or(0),
            proved_by: all.flat_map(|history| history.proved_by.iter().cloned()).collect(),
            ..longest.cloned().unwrap_or_default()
        }
    }

    pub(crate) fn rename(&mut self, name: &str) {
        if self.name.as_deref() != Some(name) {
            // A second later than the old name, even if the clock says otherwise.
            (self.name, self.date) = (Some(name.into()), now().max(self.date.saturating_add(1)));
        }
    }

    pub(crate) fn note_change(&mut self) {
        self.date = self.date.max(now());
    }

    pub(crate) fn wants_a_moment(&self) -> bool {
        self.millis.saturating_sub(self.trace.last().map_or(0, |last| last.millis)) >= TRACE_EVERY
    }

    /// Keeps the present moment if a bound has moved, or another thousandth of the search is decided.
    pub(crate) fn note(&mut self, best: u32, upper_bound: u32, share: f64) {
        let state = |moment: &Moment| (moment.best, moment.upper_bound, moment.millionths / 1000);
        let now = self.moment(best, upper_bound, share);
        self.trace.extend(self.trace.last().is_none_or(|last| state(last) != state(&now)).then_some(now));
    }

    /// Makes the trace end at the present moment.
    pub(crate) fn close(&mut self, best: u32, upper_bound: u32, share: f64) {
        let now = self.moment(best, upper_bound, share);
        self.trace.extend((self.trace.last() != Some(&now)).then_some(now));
    }

    fn moment(&self, best: u32, upper_bound: u32, share: f64) -> Moment {
        // A run with a greater goal goes over placements again that were decided for a lesser one.
        let millionths = ((share * 1e6) as u32).max(self.trace.last().map_or(0, |last| last.millionths));
        Moment { millis: self.millis, best, upper_bound, millionths }
    }
}

fn now() -> u32 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs().try_into().unwrap_or(u32::MAX))
}
