//! How much memory and care the claims of one garden may take.

use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use fearless_simd::Level;
use gridwave_base::locked;
use gridwave_core::{Settings, Stop};

use crate::bits::{Tuning, level_of};
use crate::sizes::Sizes;

/// The size of one word of claims, without its effects.
pub(super) const WORD_BYTES: usize = 40;

/// How words know what a site does to their claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Each has a table, with an entry for every site.
    Tabled,
    /// Each has a [list](super::listed) of its cells, and works it out when it is asked.
    Listed,
}

#[derive(Debug)]
pub(in crate::bits) struct Allowance {
    pub(super) level: Level,
    /// It changes with each turn of a search.
    stop: Mutex<Stop>,
    pub(super) sites: usize,
    pub(super) fluids: usize,
    pub(in crate::bits) tuning: Tuning,
    pub(super) form: Form,
    pub(super) bytes: usize,
    bytes_left: AtomicUsize,
    words: AtomicUsize,
    /// The work that may still go into better claims, in very rough nanoseconds.
    credit: AtomicIsize,
}

impl Allowance {
    pub(super) fn new(sizes: &Sizes, settings: &Settings, bytes: usize, tuning: Tuning, form: Form) -> Self {
        Self {
            level: level_of(settings),
            stop: settings.stop.clone().into(),
            sites: sizes.sites,
            fluids: sizes.fluids,
            tuning,
            form,
            bytes,
            bytes_left: bytes.into(),
            words: 0.into(),
            credit: 0.into(),
        }
    }

    pub(in crate::bits) fn stop(&self) -> MutexGuard<'_, Stop> {
        locked(&self.stop)
    }

    /// Adds `work` to the credit, or takes it away if it is negative.
    pub(in crate::bits) fn earn(&self, work: isize) {
        self.credit.fetch_add(work, Ordering::Relaxed);
    }

    /// Does `work`, which says what it has cost, if there is credit for its `likely` cost. That is set aside meanwhile, so
    /// that many threads do not all spend the same credit.
    pub(super) fn afford(&self, likely: usize, work: impl FnOnce() -> usize) {
        let pay = |credit: isize| (credit >= likely as isize).then_some(credit - likely as isize);
        if self.credit.try_update(Ordering::Relaxed, Ordering::Relaxed, pay).is_ok() {
            self.earn(likely as isize - work() as isize);
        }
    }

    pub(super) fn can_afford(&self, work: usize) -> bool {
        self.credit.load(Ordering::Relaxed) >= work as isize
    }

    pub(super) fn take(&self, bytes: usize) -> Option<()> {
        self.bytes_left.try_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes)).ok().map(drop)
    }

    /// Does `work`, if there is room for the `bytes` that it needs meanwhile.
    pub(super) fn lend<T>(&self, bytes: usize, work: impl FnOnce() -> Option<T>) -> Option<T> {
        self.take(bytes)?;
        let result = work();
        self.bytes_left.fetch_add(bytes, Ordering::Relaxed);
        result
    }

    /// Takes the `bytes` of a word, and room for one thread's copies of it.
    pub(super) fn take_for_word(&self, bytes: usize) -> Option<()> {
        self.words.fetch_add(1, Ordering::Relaxed);
        self.take(bytes + WORD_BYTES * self.fluids)
    }

    pub(in crate::bits) fn taken(&self) -> usize {
        self.bytes - self.bytes_left.load(Ordering::Relaxed)
    }

    /// The most that a thread takes for its path in the tree: at each depth, a copy of each word and a border for each pair.
    pub(in crate::bits) fn thread_bytes(&self) -> usize {
        self.fluids * (self.words.load(Ordering::Relaxed) * WORD_BYTES + self.sites.pow(2) * size_of::<u16>())
    }
}
