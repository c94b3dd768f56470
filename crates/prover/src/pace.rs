//! Cutting work into short slices of time without reading the clock at every step.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// One slice of time.
#[derive(Debug)]
pub struct Pace {
    ends: Instant,
    spent: usize,
    /// What will have been spent when the clock is next read.
    next_check: usize,
}

impl Pace {
    const WORK_PER_CHECK: usize = 50_000;

    /// One that starts now.
    pub fn lasting(slice: Duration) -> Self {
        Self { ends: Instant::now() + slice, spent: 0, next_check: Self::WORK_PER_CHECK }
    }

    /// Does `set_up`, and makes the slice long enough for that to be a small part of it.
    pub(crate) fn after<T>(&mut self, set_up: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = set_up();
        // A slice that is over from the start stays so.
        if started < self.ends {
            self.ends = self.ends.max(started + (started.elapsed() * 30).min(Duration::from_millis(200)));
        }
        result
    }

    /// Notes `work`, in very rough nanoseconds.
    #[inline]
    pub(crate) fn spend(&mut self, work: usize) {
        self.spent = self.spent.saturating_add(work);
    }

    /// All the work that has been noted.
    pub(crate) fn spent(&self) -> usize {
        self.spent
    }

    /// Breaks once the slice is over.
    #[inline]
    pub(crate) fn flow(&mut self) -> ControlFlow<()> {
        if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    #[inline]
    pub(crate) fn is_over(&mut self) -> bool {
        if self.spent >= self.next_check && Instant::now() < self.ends {
            self.next_check = self.spent.saturating_add(Self::WORK_PER_CHECK);
        }
        self.spent >= self.next_check
    }
}
