//! Adding up the progress of many threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const PARTS_PER_SOURCE: f64 = 1e9;

/// The sources done, counting the share that is done of those in flight.
#[derive(Debug, Default)]
pub(crate) struct Total(AtomicU64);

impl Total {
    /// A meter for work that is `share` of one source.
    pub(crate) fn meter(&self, share: f64) -> Meter<'_> {
        Meter { total: self, parts: (share * PARTS_PER_SOURCE) as u64, reported: 0 }
    }

    pub(crate) fn done(&self) -> f64 {
        self.0.load(Relaxed) as f64 / PARTS_PER_SOURCE
    }
}

/// Where one piece of work reports its progress. It counts as done when dropped.
#[derive(Debug)]
pub struct Meter<'a> {
    total: &'a Total,
    parts: u64,
    reported: u64,
}

impl Meter<'_> {
    /// Notes that `share` of the work, from 0 to 1, is done.
    pub fn set(&mut self, share: f64) {
        let reported = ((self.parts as f64 * share) as u64).max(self.reported);
        self.total.0.fetch_add(reported - self.reported, Relaxed);
        self.reported = reported;
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.set(1.0);
    }
}
