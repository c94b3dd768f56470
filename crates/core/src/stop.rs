//! Ending work early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Tells running work to end early, on request or at a deadline. Clones share the request.
///
/// ```
/// use gridwave_core::{Stop, Stopped};
///
/// let stop = Stop::default();
/// stop.clone().cancel();
/// assert_eq!(stop.check(), Err(Stopped::Cancelled));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

/// Why work ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stopped {
    /// [`Stop::cancel`] was called.
    #[error("interrupted")]
    Cancelled,
    /// The deadline passed.
    #[error("out of time")]
    OutOfTime,
}

impl Stop {
    /// A clone that also stops `limit` from now, if there is a limit.
    #[must_use]
    pub fn within(&self, limit: Option<Duration>) -> Self {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { deadline: deadline.into_iter().chain(self.deadline).min(), ..self.clone() }
    }

    /// Asks the work that holds any clone to stop.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Fails once work should stop.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled() {
            Err(Stopped::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stopped::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// Checks on one `step` in 65,536, for loops too tight to read the clock each time.
    #[inline]
    pub(crate) fn check_rarely(&self, step: usize) -> Result<(), Stopped> {
        if step as u16 == u16::MAX { self.check() } else { Ok(()) }
    }
}

impl From<Arc<AtomicBool>> for Stop {
    /// A stop that is cancelled once `flag` is set, as a signal handler can do.
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, deadline: None }
    }
}
