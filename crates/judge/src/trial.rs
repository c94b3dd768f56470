//! One program on one case: `Run -> Verdict`.

use std::io::{self, Write};
use std::time::Duration;

use gridwave_batch::Verdict;
use gridwave_core::{Kind, Problem, Stop};
use tempfile::NamedTempFile;

use crate::process::{self, Cutoffs, Ending, Reaper, Run};
use crate::program::Program;

const OUTPUT_LIMIT: usize = 8 << 20;
/// Characters of a program's output that are kept for reports.
const SHOWN: usize = 60;
/// What C++, Python, Java, Rust and Node say when an allocation fails.
const OUT_OF_MEMORY: [&str; 5] =
    ["bad_alloc", "MemoryError", "OutOfMemoryError", "memory allocation of", "out of memory"];

/// Limits for one run. The outer `None` is the contest's limit, and the inner one is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunLimits {
    /// On the wall clock.
    pub time: Option<Option<Duration>>,
    /// On resident memory, in kilobytes.
    pub memory_kb: Option<Option<u64>>,
    /// Whether a program is stopped right at its time limit. Otherwise it may run over by half, to show
    /// whether it was close.
    pub is_prompt: bool,
}

impl RunLimits {
    pub(crate) fn time_for(&self, kind: Kind) -> Option<Duration> {
        self.time.unwrap_or(Some(Duration::from_secs(if kind == Kind::Lake { 1 } else { 2 })))
    }

    fn memory_for(&self, kind: Kind) -> Option<u64> {
        self.memory_kb.unwrap_or(Some(if kind == Kind::Lake { 256 << 10 } else { 512 << 10 }))
    }
}

/// How a program did on a case.
#[derive(Clone, Debug)]
pub struct Trial {
    /// `SKIPPED` if the run was interrupted.
    pub verdict: Verdict,
    /// What it printed, on one line and cut short.
    pub output: String,
    /// The end of its standard error.
    pub stderr: String,
    /// Why the verdict is what it is, where that needs saying.
    pub cause: Option<String>,
    /// On the wall clock.
    pub time: Duration,
    /// Its peak resident memory.
    pub memory_kb: Option<u64>,
    pub(crate) cpu: Duration,
    pub(crate) time_limit: Option<Duration>,
    /// Whether it was stopped before it ended.
    pub(crate) was_cut_off: bool,
}

impl Trial {
    /// The number that it printed, if it ended well and printed nothing else.
    pub(crate) fn number(&self) -> Option<u64> {
        self.output.parse().ok().filter(|_| matches!(self.verdict, Verdict::Accepted | Verdict::WrongAnswer))
    }
}

/// Whether `problem` is too small for any solver that ends to need a second.
pub(crate) fn is_tiny(problem: &Problem) -> bool {
    let placements = if let Problem::Garden(garden) = problem { garden.placements() } else { 1 };
    placements.saturating_mul((problem.size().0 * problem.size().1) as u128) <= 2500
}

/// A case in the contest's exact format, in a temporary file. A program reads that at its own
/// pace, as on a judge, and none can stall on a full pipe.
#[derive(Debug)]
pub(crate) struct Question {
    input: NamedTempFile,
    kind: Kind,
    answer: u64,
}

impl Question {
    pub(crate) fn new(problem: &Problem, answer: u64) -> io::Result<Self> {
        let write = || {
            let mut input = NamedTempFile::with_prefix("gridwave-")?;
            input.write_all(problem.to_string().as_bytes()).map(|()| input)
        };
        let input = write().map_err(|error| io::Error::other(format!("cannot write a temporary file: {error}")))?;
        Ok(Self { input, kind: problem.kind(), answer })
    }

    /// Runs `program`. It fails only if that cannot start.
    pub(crate) fn ask(&self, reaper: &Reaper, program: &Program, limits: &RunLimits, stop: &Stop) -> io::Result<Trial> {
        let (time, memory_kb) = (limits.time_for(self.kind), limits.memory_for(self.kind));
        let with_grace = |limit: Duration| if limits.is_prompt { limit } else { limit.saturating_add(limit / 2) };
        let cutoffs = Cutoffs { time: time.map(with_grace), memory_kb, output: OUTPUT_LIMIT };
        let run = program.started(process::run(
            reaper,
            program.command(),
            std::fs::File::open(&self.input)?,
            &cutoffs,
            stop,
        ))?;
        Ok(self.judge(run, time, memory_kb))
    }

    fn judge(&self, run: Run, time_limit: Option<Duration>, memory_limit: Option<u64>) -> Trial {
        // Only a byte-order mark makes output UTF-16: a stray zero is a mistake.
        let stdout = encoding_rs::UTF_8.decode(&run.stdout).0;
        let stderr = String::from_utf8_lossy(&run.stderr).trim().to_owned();
        let tokens = || stdout.split_whitespace();
        let answer = self.answer.to_string();
        let late = time_limit.filter(|&limit| run.time > limit);
        let ran_out = run.ending != Ending::Exited(0) && OUT_OF_MEMORY.iter().any(|words| stderr.contains(words));

        let (verdict, cause) = match run.ending {
            Ending::Interrupted => (Verdict::Skipped, None),
            Ending::TooMuchOutput => (Verdict::OutputLimit, Some(format!("printed over {} MB", OUTPUT_LIMIT >> 20))),
            _ if let Some(limit) = memory_limit.filter(|&limit| run.own_memory_kb > limit) => {
                (Verdict::MemoryLimit, Some(format!("over the limit of {} MB", limit as f64 / 1024.0)))
            }
            _ if ran_out => (Verdict::MemoryLimit, Some("it could not get the memory that it asked for".into())),
            _ if let Some(limit) = late => (Verdict::TimeLimit, Some(format!("over the limit of {limit:?}"))),
            Ending::Exited(0) if tokens().eq([answer.as_str()]) => (Verdict::Accepted, None),
            Ending::Exited(0) if tokens().next_back() == Some(&answer) => {
                (Verdict::WrongAnswer, Some("the output ends in the right answer: are debug prints left in?".into()))
            }
            Ending::Exited(0) => (Verdict::WrongAnswer, tokens().next().is_none().then(|| "it printed nothing".into())),
            Ending::Exited(code) => (Verdict::RuntimeError, Some(format!("exit code {code}"))),
            Ending::Signalled(signal) => {
                (Verdict::RuntimeError, Some(format!("killed by {}", signal_in_words(signal))))
            }
            Ending::Stopped => (Verdict::TimeLimit, None),
        };
        let mut output: String =
            tokens().flat_map(|token| " ".chars().chain(token.chars())).skip(1).take(SHOWN + 1).collect();
        if output.chars().count() > SHOWN {
            output.pop();
            output.push('…');
        }
        let (Run { time, memory_kb, cpu, .. }, was_cut_off) = (&run, run.ending == Ending::Stopped);
        Trial { verdict, output, stderr, cause, time: *time, memory_kb: *memory_kb, cpu: *cpu, time_limit, was_cut_off }
    }
}

fn signal_in_words(signal: i32) -> String {
    let Some(name) = signal_hook::low_level::signal_name(signal) else { return format!("signal {signal}") };
    let hint = match name {
        "SIGSEGV" => " (a bad memory access: is an array too short?)",
        "SIGABRT" => " (it aborted)",
        "SIGFPE" => " (a division by zero?)",
        _ => "",
    };
    format!("signal {signal}, {name}{hint}")
}
