//! Runs that look into a program, and give no verdict.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::time::Duration;

use gridwave_core::Problem;

use super::{Program, Workshop};
use crate::limits::{OUTPUT_LIMIT, RunLimits};
use crate::process::{Cutoffs, Ending};

/// Short frames, and nothing but the first error. Leaks are no fault in a contest.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:handle_abort=1:print_legend=0:print_summary=0:malloc_context_size=0:print_stacktrace=1:stack_trace_format='@%s:%l'";

/// Whether a program takes anything from its standard input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Perhaps,
    Never,
    /// It had not by the time that it was stopped.
    NotYet,
}

impl Workshop {
    /// What the sanitizers print as a C or C++ source runs on `problem`, if they can be had.
    pub(crate) fn sanitize(&self, program: &Program, problem: &Problem, is_tiny: bool) -> io::Result<Option<String>> {
        let Program::Built(built) = program else { return Ok(None) };
        let build = || {
            self.build(built.language, &built.toolchain, &built.files, built.language.checked_build?).ok().map(Box::new)
        };
        let Some(checked) = built.checked.get_or_init(build) else { return Ok(None) };
        let (question, own) = (self.question(problem, 0)?, tempfile::tempdir_in(self.scratch.path())?);
        let mut command = checked.command(built.language.run, None);
        command.env("ASAN_OPTIONS", SANITIZER_OPTIONS).env("UBSAN_OPTIONS", SANITIZER_OPTIONS);
        // On a tiny case, only endless recursion fills this stack.
        let (cpu, stack_kb) =
            if is_tiny { (Duration::from_secs(1), Some(64 << 10)) } else { (Duration::from_secs(4), None) };
        let cutoffs =
            Cutoffs { time: Some(2 * cpu), cpu: Some(cpu), memory_kb: Some(2 << 20), stack_kb, output: OUTPUT_LIMIT };
        let run = self.run_confined(
            checked,
            command,
            own.path(),
            Some(question.path()),
            File::open(question.path())?,
            &cutoffs,
        )?;
        // The sanitizers make frames larger, so on a large case a full stack may be their doing.
        Ok(Some(checked.in_own_terms(&run.stderr)).filter(|report| is_tiny || !report.contains("stack-overflow")))
    }

    /// What `program` does with a tiny `problem`.
    ///
    /// Opening `/dev/stdin` does not move a file's position, and a pipe cannot be mapped, so both are tried.
    pub(crate) fn reading(&self, program: &Program, problem: &Problem, limits: &RunLimits) -> io::Result<Reading> {
        let (question, allowance) = (self.question(problem, 0)?, limits.allowance(problem.kind(), program.language()));
        let has_ended = |input: File| {
            Ok::<_, io::Error>(matches!(
                self.run(program, input, question.path(), allowance)?.ending,
                Ending::Exited(_) | Ending::Signalled(_)
            ))
        };
        let mut file = File::open(question.path())?;
        let ended_on_a_file = has_ended(file.try_clone()?)?;
        if file.stream_position()? > 0 {
            return Ok(Reading::Perhaps);
        }
        let (text, (mut reader, mut writer), mut left) = (problem.to_string(), io::pipe()?, String::new());
        writer.write_all(text.as_bytes())?;
        drop(writer);
        #[cfg(unix)]
        let end = std::os::fd::OwnedFd::from(reader.try_clone()?);
        #[cfg(windows)]
        let end = std::os::windows::io::OwnedHandle::from(reader.try_clone()?);
        Ok(match (ended_on_a_file, has_ended(end.into())?) {
            _ if reader.read_to_string(&mut left)? < text.len() || self.stop.is_cancelled() => Reading::Perhaps,
            (true, true) => Reading::Never,
            (false, false) => Reading::NotYet,
            _ => Reading::Perhaps,
        })
    }
}
