//! What a run may use, as the user asked and as that comes out for one program on one case.

use std::time::Duration;

use gridwave_core::Kind;

use crate::process::Quota;
use crate::workshop::Program;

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

impl RunLimits {
    /// Those of `program` on a case of this `kind`.
    pub fn quota(&self, kind: Kind, program: &Program) -> Quota {
        let (mut time, mut memory_kb) = match kind {
            Kind::Lake => (Duration::from_secs(1), 256 << 10),
            Kind::Garden => (Duration::from_secs(2), 512 << 10),
        };
        if let Some(language) = program.language() {
            (time, memory_kb) = (language.allowed_time(time), language.allowed_kb(memory_kb));
        }
        Quota {
            time: self.time.unwrap_or(Some(time)),
            counts_cpu: program.language().is_some(),
            is_prompt: self.is_prompt,
            memory_kb: self.memory_kb.unwrap_or(Some(memory_kb)),
            stack_kb: None,
        }
    }
}
