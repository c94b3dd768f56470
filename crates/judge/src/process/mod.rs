//! Running one child process within its quota, and leaving nothing of it behind.

#[cfg(unix)]
mod disk;
#[cfg(unix)]
mod family;
#[cfg(windows)]
mod job_object;
#[cfg(unix)]
mod launch;
#[cfg(unix)]
mod reaper;
#[cfg_attr(not(target_os = "linux"), path = "no_sandbox.rs")]
mod sandbox;
mod scratch;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::time::Duration;

pub(crate) use sandbox::{Confinement, Sandbox};
pub(crate) use scratch::{Scratch, open_to_owner};
#[cfg(windows)]
pub(crate) use windows::{Reaper, run};
#[cfg(unix)]
pub(crate) use {reaper::Reaper, unix::run};

/// What cannot be done on this platform, if anything.
pub(crate) const SHORTCOMINGS: Option<&str> = if cfg!(any(target_os = "linux", windows)) {
    None
} else {
    Some(
        "on this platform, memory and CPU time are checked only after a run, and a process that leaves its group is not ended",
    )
};

/// Bytes kept from each end of standard error. A compiler's first words matter, and a traceback's last.
const STDERR_KEPT: usize = 4000;
/// How often a running program is looked at.
const LOOK_EVERY: Duration = Duration::from_millis(10);

pub(crate) const OUTPUT_LIMIT: usize = 8 << 20;
/// For a run that gives no verdict, such as a build.
pub(crate) const TOOL_MEMORY_KB: u64 = 2 << 20;

/// What one run may use.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    /// Its time.
    pub time: Option<Duration>,
    /// Whether that is CPU time, as for a source.
    pub counts_cpu: bool,
    /// Whether a limit on the clock stops it at once.
    pub(crate) is_prompt: bool,
    /// Its resident memory.
    pub memory_kb: Option<u64>,
    /// By default twice the memory, so that endless recursion meets the memory limit first.
    #[cfg_attr(windows, expect(dead_code, reason = "there a program's stack is set when it is linked"))]
    pub(crate) stack_kb: Option<u64>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum RunEnd {
    Exited(i32),
    #[cfg_attr(not(unix), expect(dead_code))]
    Signalled(i32),
    /// At the cap on time or on memory.
    Stopped,
    TooMuchOutput,
    /// With the words for that limit.
    #[cfg_attr(not(unix), expect(dead_code))]
    OverSandboxLimit(String),
    Interrupted,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) ending: RunEnd,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
    /// The bytes of both, before any were cut out.
    pub(crate) printed: u64,
    /// On the clock, as far as it was watched.
    pub(crate) time: Duration,
    /// The rest: while gridwave itself was stopped, the program may have run, or waited, or been stopped too.
    pub(crate) unwatched: Duration,
    pub(crate) cpu: Duration,
    /// Its peak memory, or for a brief, small program a bound on it.
    pub(crate) memory_kb: u64,
    /// The memory that it is known to have reached.
    pub(crate) own_memory_kb: u64,
}

/// What a program that is still running has used.
#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    cpu: Duration,
    /// How long it has been ready to run while others had the CPUs.
    held_up: Duration,
    resident_kb: u64,
}

impl Quota {
    /// That of a run that gives no verdict, and may take so many `seconds` of CPU time.
    pub(crate) fn of_a_tool(seconds: u64) -> Self {
        let time = Some(Duration::from_secs(seconds));
        Self { time, counts_cpu: true, is_prompt: true, memory_kb: Some(TOOL_MEMORY_KB), stack_kb: None }
    }

    /// Why a program that is still running must stop, if it must.
    fn reached(&self, time: Duration, usage: Usage, output: usize, stop: &gridwave_core::Stop) -> Option<RunEnd> {
        // Waiting for a CPU does not count, but even a very busy machine must come to an end.
        let own_time = time.saturating_sub(usage.held_up).max(time / 20);
        let is_late = |limit: Duration| match (self.counts_cpu, self.is_prompt) {
            // The clock is for a program that sleeps or waits.
            (true, _) => usage.cpu > limit || own_time > limit.saturating_mul(2).saturating_add(Duration::from_secs(1)),
            (false, true) => time > limit,
            (false, false) => time > limit.saturating_add(limit / 2),
        };
        let is_over = self.time.is_some_and(is_late) || self.memory_kb.is_some_and(|most| usage.resident_kb > most);
        if stop.is_cancelled() {
            Some(RunEnd::Interrupted)
        } else if output > OUTPUT_LIMIT {
            Some(RunEnd::TooMuchOutput)
        } else {
            is_over.then_some(RunEnd::Stopped)
        }
    }
}

/// Cuts the middle out of a long standard error.
fn shorten(stderr: &mut Vec<u8>) {
    if stderr.len() > 2 * STDERR_KEPT + 8 {
        stderr.splice(STDERR_KEPT..stderr.len() - STDERR_KEPT, "\n…\n".bytes());
    }
}
