//! Ending work early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gridwave_base::running_time;

/// Tells running work to end early, on request or at a deadline. Clones share the request.
///
/// ```
/// use gridwave_core::{Stop, Stopped};
///
/// let stop = Stop::default();
/// stop.child().cancel();
/// assert_eq!(stop.check(), Ok(()));
/// stop.clone().cancel();
/// assert_eq!(stop.child().check(), Err(Stopped::Cancelled));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop {
    cancelled: Arc<AtomicBool>,
    /// What it is the child of.
    parent: Option<Arc<Self>>,
    deadline: Option<Instant>,
    /// By the clock that stands still while the process is stopped.
    running_deadline: Option<Duration>,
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

    /// The same, but time for which the process is stopped, as by Ctrl-Z, does not count.
    #[must_use]
    pub fn within_running(&self, limit: Option<Duration>) -> Self {
        let deadline = limit.and_then(|limit| running_time().checked_add(limit));
        Self { running_deadline: deadline.into_iter().chain(self.running_deadline).min(), ..self.clone() }
    }

    /// One that stops whenever this does, and can also be cancelled by itself.
    #[must_use]
    pub fn child(&self) -> Self {
        Self { cancelled: Arc::default(), parent: Some(self.clone().into()), ..*self }
    }

    /// The time until its nearest deadline, if it has one.
    pub fn time_left(&self) -> Option<Duration> {
        let by_the_clock = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let running = self.running_deadline.map(|deadline| deadline.saturating_sub(running_time()));
        by_the_clock.into_iter().chain(running).min()
    }

    /// Asks the work that holds any clone to stop.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }

    /// Fails once work should stop.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled() {
            Err(Stopped::Cancelled)
        } else if self.time_left() == Some(Duration::ZERO) {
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
        Self { cancelled: flag, parent: None, deadline: None, running_deadline: None }
    }
}
