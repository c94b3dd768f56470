//! A clock that stands still while the process is stopped, as by Ctrl-Z.
//!
//! No system tells a process for how long it was stopped. But work that is timed reads this clock many times a second. So
//! a long gap between two readings is either a stop or one long step of work, and the processor time tells which.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use crate::mutex::locked;

/// A shorter gap counts in full. This is several times the longest that a watching thread sleeps.
const LONG_GAP: Duration = Duration::from_millis(250);
/// Asking for the processor time takes a system call, so most readings go without.
const CHECK_EVERY: Duration = Duration::from_millis(10);

/// The time for which this process has run since it first asked.
pub fn running_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    static CLOCK: Clock = Clock::new();
    CLOCK.read(|| START.elapsed(), processor_time)
}

/// Its times are in nanoseconds.
struct Clock {
    /// The time of the last check, and how much of that the process was stopped for.
    checked: AtomicU64,
    stopped: AtomicU64,
    /// The processor time at the last check.
    used: Mutex<Duration>,
}

impl Clock {
    const fn new() -> Self {
        Self { checked: AtomicU64::new(0), stopped: AtomicU64::new(0), used: Mutex::new(Duration::ZERO) }
    }

    fn read(&self, wall: impl Fn() -> Duration, processor: impl Fn() -> Duration) -> Duration {
        // In this order, a stop between any two of these steps leads to a check.
        let last_check = || [&self.checked, &self.stopped].map(|time| Duration::from_nanos(time.load(SeqCst)));
        let ([checked, stopped], now) = (last_check(), wall());
        if now.saturating_sub(checked) < CHECK_EVERY {
            return now.saturating_sub(stopped);
        }
        // Outside the lock, since the system often takes the core from a thread that asks for this.
        let used_now = processor();
        let mut used = locked(&self.used);
        let [checked, mut stopped] = last_check();
        let Some(gap) = now.checked_sub(checked) else { return checked - stopped };
        if gap > LONG_GAP {
            stopped += gap.saturating_sub(used_now.saturating_sub(*used) + CHECK_EVERY);
        }
        *used = used_now;
        self.stopped.store(stopped.as_nanos() as u64, SeqCst);
        self.checked.store(now.as_nanos() as u64, SeqCst);
        now.saturating_sub(stopped)
    }
}

/// That of all the threads together.
#[cfg(unix)]
fn processor_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

/// Windows has no Ctrl-Z, so this makes every gap count.
#[cfg(not(unix))]
fn processor_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    2 * START.elapsed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_counts_only_for_the_work_in_it() {
        let clock = Clock::new();
        let read =
            |(wall, used)| clock.read(|| Duration::from_millis(wall), || Duration::from_millis(used)).as_millis();
        // Short waits, a stop of 6 s, a step of 2 s on one thread, and one of 2 s on four.
        let readings = [(5, 0), (100, 0), (300, 50), (6300, 90), (6305, 95), (8300, 2090), (10_300, 10_090)];
        assert_eq!(readings.map(read), [5, 100, 300, 350, 355, 2350, 4350]);
    }
}
