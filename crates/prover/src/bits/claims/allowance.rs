//! How much memory and care the claims of one garden may take.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use fearless_simd::Level;
use gridwave_base::locked;
use gridwave_core::{Settings, Stop};

use crate::bits::{Tuning, level_of};
use crate::sizes::Sizes;

/// The size of one word of claims, without its effects.
pub(super) const WORD_BYTES: usize = 40;

#[derive(Debug)]
pub(in crate::bits) struct Allowance {
    pub(super) level: Level,
    /// It changes with each turn of a search.
    stop: Mutex<Stop>,
    pub(super) sites: usize,
    pub(super) fluids: usize,
    pub(in crate::bits) tuning: Tuning,
    pub(super) bytes: usize,
    bytes_left: AtomicUsize,
    /// What one word is charged at least, for its copies in a thread's walk of the tree.
    least_word_bytes: usize,
}

impl Allowance {
    pub(in crate::bits) fn new(sizes: &Sizes, settings: &Settings, bytes: usize, tuning: Tuning) -> Self {
        Self {
            level: level_of(settings),
            stop: settings.stop.clone().into(),
            sites: sizes.sites,
            fluids: sizes.fluids,
            tuning,
            bytes,
            bytes_left: bytes.into(),
            least_word_bytes: bytes / (tuning.thread_bytes / (WORD_BYTES * sizes.fluids)).max(1),
        }
    }

    pub(in crate::bits) fn stop(&self) -> MutexGuard<'_, Stop> {
        locked(&self.stop)
    }

    /// Nothing is given back, so whether all the claims fit does not depend on the order in which they are made.
    pub(super) fn take(&self, bytes: usize) -> Option<()> {
        self.bytes_left.try_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes)).ok().map(drop)
    }

    /// Takes what a word costs, whose effects have so many `bytes`.
    pub(super) fn take_for_word(&self, bytes: usize) -> Option<()> {
        self.take((bytes + 3 * WORD_BYTES).max(self.least_word_bytes))
    }

    pub(in crate::bits) fn taken(&self) -> usize {
        self.bytes - self.bytes_left.load(Ordering::Relaxed)
    }

    /// The most that a thread's copies of the words take.
    pub(in crate::bits) fn thread_bytes(&self) -> usize {
        self.taken() / self.least_word_bytes.max(1) * WORD_BYTES * self.fluids
    }
}
