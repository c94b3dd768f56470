//! What a run may use, as the user asked and as that comes out for one program on one case.

use std::time::Duration;

use gridwave_core::Kind;

use crate::process::Cutoffs;
use crate::workshop::Program;

pub(crate) const OUTPUT_LIMIT: usize = 8 << 20;
/// For a run that gives no verdict, such as a build.
pub(crate) const TOOL_MEMORY_KB: u64 = 2 << 20;

/// Limits for one run. The outer `None` is the contest's limit, with a source's allowance for its
/// language, and the inner one is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunLimits {
    /// On a source's CPU time, and for a command on the wall clock.
    pub time: Option<Option<Duration>>,
    /// On resident memory, in kilobytes.
    pub memory_kb: Option<Option<u64>>,
    /// Whether a command is stopped right at its time limit. Otherwise it may run over by half, to show
    /// whether it was close.
    pub is_prompt: bool,
}

/// The limits of one run.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// On its time.
    pub time: Option<Duration>,
    /// Whether that is CPU time, as for a source.
    pub counts_cpu: bool,
    /// On its resident memory.
    pub memory_kb: Option<u64>,
    is_prompt: bool,
}

impl RunLimits {
    /// Those of `program` on a case of this `kind`.
    pub fn allowance(&self, kind: Kind, program: &Program) -> Allowance {
        let language = program.language();
        let (time, memory_kb) = match kind {
            Kind::Lake => (Duration::from_secs(1), 256 << 10),
            Kind::Garden => (Duration::from_secs(2), 512 << 10),
        };
        Allowance {
            time: self.time.unwrap_or(Some(language.map_or(time, |language| language.allowed_time(time)))),
            counts_cpu: language.is_some(),
            memory_kb: self
                .memory_kb
                .unwrap_or(Some(language.map_or(memory_kb, |language| language.allowed_kb(memory_kb)))),
            is_prompt: self.is_prompt,
        }
    }
}

impl Allowance {
    pub(crate) fn cutoffs(&self) -> Cutoffs {
        let wall = |limit: Duration| match (self.counts_cpu, self.is_prompt) {
            // For a program that sleeps or waits.
            (true, _) => limit.saturating_mul(2).saturating_add(Duration::from_secs(1)),
            (false, true) => limit,
            (false, false) => limit.saturating_add(limit / 2),
        };
        Cutoffs {
            time: self.time.map(wall),
            cpu: self.time.filter(|_| self.counts_cpu),
            memory_kb: self.memory_kb,
            stack_kb: None,
            output: OUTPUT_LIMIT,
        }
    }
}

impl Cutoffs {
    /// Those of a run that gives no verdict, and may take so many `seconds` of CPU time.
    pub(crate) fn of_a_tool(seconds: u64) -> Self {
        let cpu = Duration::from_secs(seconds);
        Self {
            time: Some(2 * cpu),
            cpu: Some(cpu),
            memory_kb: Some(TOOL_MEMORY_KB),
            stack_kb: None,
            output: OUTPUT_LIMIT,
        }
    }
}
