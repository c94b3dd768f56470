//! Running one child process within cutoffs, and leaving nothing of it behind.

#[cfg(unix)]
mod family;
#[cfg(unix)]
mod launch;
#[cfg(any(not(unix), test))]
mod portable;
#[cfg(unix)]
mod reaper;
#[cfg(unix)]
mod unix;

use std::time::Duration;

#[cfg(not(unix))]
pub(crate) use portable::{Reaper, run};
#[cfg(unix)]
pub(crate) use {reaper::Reaper, unix::run};

/// What cannot be done on this platform, if anything.
pub const SHORTCOMINGS: Option<&str> = if cfg!(target_os = "linux") {
    None
} else if cfg!(unix) {
    Some("on this platform, memory is checked only after a run, and a process that leaves its group is not ended")
} else {
    Some("on this platform, memory is neither measured nor limited, and a program's own child processes are not ended")
};

/// Bytes kept from the end of standard error.
const STDERR_KEPT: usize = 2000;
/// How often a running program is looked at.
const LOOK_EVERY: Duration = Duration::from_millis(5);

/// When a program is stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cutoffs {
    pub(crate) time: Option<Duration>,
    pub(crate) memory_kb: Option<u64>,
    pub(crate) output: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    #[cfg_attr(not(unix), expect(dead_code))]
    Signalled(i32),
    /// At the cap on time or on memory.
    Stopped,
    TooMuchOutput,
    Interrupted,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) ending: Ending,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
    pub(crate) time: Duration,
    pub(crate) cpu: Duration,
    /// Its peak memory, or for a brief, small program a bound on it.
    pub(crate) memory_kb: Option<u64>,
    /// The memory that it is known to have reached.
    pub(crate) own_memory_kb: u64,
}

impl Cutoffs {
    /// Why a program that is still running must stop, if it must.
    fn reached(&self, time: Duration, memory_kb: u64, output: usize, stop: &gridwave_core::Stop) -> Option<Ending> {
        if stop.is_cancelled() {
            Some(Ending::Interrupted)
        } else if output > self.output {
            Some(Ending::TooMuchOutput)
        } else {
            (self.time.is_some_and(|cap| time > cap) || self.memory_kb.is_some_and(|cap| memory_kb > cap))
                .then_some(Ending::Stopped)
        }
    }
}
