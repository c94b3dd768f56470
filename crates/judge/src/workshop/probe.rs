//! Runs that look into a program, and give no verdict.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use gridwave_core::Problem;

use super::Workshop;
use super::program::Program;
use crate::limits::RunLimits;
use crate::process::{Quota, RunEnd};
use crate::trial::Trial;

/// Short frames, and nothing but the first error. Leaks are no fault in a contest.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:handle_abort=1:print_legend=0:print_summary=0:malloc_context_size=0:print_stacktrace=1:stack_trace_format='@%s:%l'";

/// Whether a program takes anything from its standard input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputUse {
    /// It does, or there is no telling.
    Perhaps,
    /// It ends without doing so.
    Never,
    /// It had not by the time that it was stopped.
    NotYet,
}

impl Workshop {
    /// A C or C++ source under the sanitizers, if they can be had.
    pub fn checked<'p>(&self, program: &'p Program) -> Option<&'p Program> {
        let built = program.built()?;
        let build = || {
            let mut checked =
                self.try_to_build(built.blueprint.clone(), built.blueprint.language.checked_build?).ok()?;
            checked.variables = ["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(|name| (name, SANITIZER_OPTIONS.into())).into();
            Some(Box::new(checked.into()))
        };
        built.checked.get_or_init(build).as_deref()
    }

    /// How the `checked` form of a program does on `problem`. What the sanitizers find is on its standard error.
    pub fn sanitize(&self, checked: &Program, problem: &Problem, is_tiny: bool) -> io::Result<Trial> {
        // On a tiny case, only endless recursion fills this stack.
        let quota =
            if is_tiny { Quota { stack_kb: Some(64 << 10), ..Quota::of_a_tool(1) } } else { Quota::of_a_tool(4) };
        let exercise = self.exercise(problem, 0)?;
        let mut trial = exercise.judge(self.run(checked, &exercise, None, &quota)?, quota);
        // The sanitizers make frames larger, so on a large case a full stack may be their doing.
        if !is_tiny && trial.stderr.contains("stack-overflow") {
            trial.stderr.clear();
        }
        Ok(trial)
    }

    /// What `program` does with a tiny `problem`.
    ///
    /// Opening `/dev/stdin` does not move a file's position, and a pipe cannot be mapped, so both are tried.
    pub fn reading(&self, program: &Program, problem: &Problem, limits: &RunLimits) -> io::Result<InputUse> {
        let (exercise, quota) = (self.exercise(problem, 0)?, limits.quota(problem.kind(), program));
        let has_ended = |input: File| {
            let run = self.run(program, &exercise, Some(input), &quota);
            run.map(|run| matches!(run.ending, RunEnd::Exited(_) | RunEnd::Signalled(_)))
        };
        let mut file = File::open(exercise.path())?;
        let ended_on_a_file = has_ended(file.try_clone()?)?;
        if file.stream_position()? > 0 {
            return Ok(InputUse::Perhaps);
        }
        let (text, (mut reader, mut writer), mut left) = (problem.to_string(), io::pipe()?, String::new());
        writer.write_all(text.as_bytes())?;
        drop(writer);
        #[cfg(unix)]
        let end = std::os::fd::OwnedFd::from(reader.try_clone()?);
        #[cfg(windows)]
        let end = std::os::windows::io::OwnedHandle::from(reader.try_clone()?);
        Ok(match (ended_on_a_file, has_ended(end.into())?) {
            _ if reader.read_to_string(&mut left)? < text.len() || self.stop.is_cancelled() => InputUse::Perhaps,
            (true, true) => InputUse::Never,
            (false, false) => InputUse::NotYet,
            _ => InputUse::Perhaps,
        })
    }
}
