//! One program on one case: `Run -> Verdict`.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use gridwave_batch::Verdict;
use gridwave_core::{Kind, Problem};
use tempfile::NamedTempFile;

use crate::process::{OUTPUT_LIMIT, Quota, Run, RunEnd};

/// Characters of a program's output that are kept for reports.
const SHOWN: usize = 60;
/// What C++, Python, Java, Rust and Node say when an allocation fails.
const OUT_OF_MEMORY: [&str; 5] =
    ["bad_alloc", "MemoryError", "OutOfMemoryError", "memory allocation of", "out of memory"];

/// How a program did on a case.
#[derive(Clone, Debug)]
pub struct Trial {
    /// `SKIPPED` if the run was interrupted.
    pub verdict: Verdict,
    /// What it printed, on one line and cut short.
    pub output: String,
    /// The number that ends its output, if other things come before that.
    pub last_number: Option<u64>,
    /// Its standard error, without the middle if that is long.
    pub stderr: String,
    /// Why the verdict is what it is, where that needs saying.
    pub cause: Option<String>,
    /// A source's CPU time, and a command's on the wall clock.
    pub time: Duration,
    /// Its peak resident memory.
    pub memory_kb: u64,
    /// Its CPU time.
    pub cpu: Duration,
    /// Its time on the wall clock, without any for which gridwave was stopped.
    pub wall: Duration,
    /// The limit that it ran under.
    pub time_limit: Option<Duration>,
    /// Whether it was stopped before it ended.
    pub was_cut_off: bool,
    /// Whether another run may well fall on the other side of the time limit.
    pub is_in_doubt: bool,
}

impl Trial {
    /// The number that it printed, if it ended well and printed nothing else.
    pub fn number(&self) -> Option<u64> {
        self.output.parse().ok().filter(|_| matches!(self.verdict, Verdict::Accepted | Verdict::WrongAnswer))
    }
}

/// A case in the contest's exact format, in a temporary file. A program reads that at its own
/// pace, as on a judge, and none can stall on a full pipe.
#[derive(Debug)]
pub(crate) struct Exercise {
    input: NamedTempFile,
    pub(crate) kind: Kind,
    answer: u64,
}

impl Exercise {
    pub(crate) fn new(folder: &Path, problem: &Problem, answer: u64) -> io::Result<Self> {
        let write = || {
            let mut input = NamedTempFile::new_in(folder)?;
            input.write_all(problem.to_string().as_bytes()).map(|()| input)
        };
        let input = write().map_err(|error| io::Error::other(format!("cannot write a temporary file: {error}")))?;
        Ok(Self { input, kind: problem.kind(), answer })
    }

    pub(crate) fn path(&self) -> &Path {
        self.input.path()
    }

    pub(crate) fn judge(&self, run: Run, quota: Quota) -> Trial {
        let Quota { time: time_limit, memory_kb: memory_limit, counts_cpu, .. } = quota;
        let (time, was_cut_off) = (if counts_cpu { run.cpu } else { run.time }, run.ending == RunEnd::Stopped);
        // Only a byte-order mark makes output UTF-16: a stray zero is a mistake.
        let stdout = encoding_rs::UTF_8.decode(&run.stdout).0;
        let stderr = &run.stderr;
        let tokens = || stdout.split_whitespace();
        let answer = self.answer.to_string();
        let late = time_limit.filter(|&limit| time > limit || was_cut_off);
        let ran_out = run.ending != RunEnd::Exited(0) && OUT_OF_MEMORY.iter().any(|words| stderr.contains(words));

        let (verdict, cause) = match run.ending {
            RunEnd::Interrupted => (Verdict::Skipped, None),
            RunEnd::TooMuchOutput => (Verdict::OutputLimit, Some(format!("printed over {} MB", OUTPUT_LIMIT >> 20))),
            RunEnd::OverSandboxLimit(ref limit) => {
                (Verdict::RuntimeError, Some(format!("the sandbox stopped it{limit}")))
            }
            _ if let Some(limit) = memory_limit.filter(|&limit| run.own_memory_kb > limit) => {
                (Verdict::MemoryLimit, Some(format!("over the limit of {} MB", limit as f64 / 1024.0)))
            }
            _ if ran_out => (Verdict::MemoryLimit, Some("it could not get the memory that it asked for".into())),
            _ if let Some(limit) = late => (Verdict::TimeLimit, Some(too_slow(&run, limit, counts_cpu))),
            RunEnd::Exited(0) if tokens().eq([answer.as_str()]) => (Verdict::Accepted, None),
            RunEnd::Exited(0) if tokens().next_back() == Some(&answer) => {
                (Verdict::WrongAnswer, Some("the output ends in the right answer: are debug prints left in?".into()))
            }
            RunEnd::Exited(0) => (Verdict::WrongAnswer, tokens().next().is_none().then(|| "it printed nothing".into())),
            RunEnd::Exited(code) => (Verdict::RuntimeError, Some(format!("exit code {code}"))),
            RunEnd::Signalled(signal) => {
                (Verdict::RuntimeError, Some(format!("killed by {}", signal_in_words(signal))))
            }
            RunEnd::Stopped => (Verdict::TimeLimit, None),
        };
        let spaced = tokens().flat_map(|token| " ".chars().chain(token.chars())).skip(1);
        let mut output: String = spaced.flat_map(visibly).take(SHOWN + 1).collect();
        if output.chars().count() > SHOWN {
            output.pop();
            output.push('…');
        }
        let last_number = tokens().skip(1).last().and_then(|token| token.parse().ok());
        let is_in_doubt = is_in_doubt(&run, quota, verdict);
        let Run { stderr, time: wall, memory_kb, cpu, .. } = run;
        Trial {
            verdict,
            output,
            last_number,
            stderr,
            cause,
            time,
            wall,
            memory_kb,
            cpu,
            time_limit,
            was_cut_off,
            is_in_doubt,
        }
    }
}

fn is_in_doubt(run: &Run, Quota { time, counts_cpu, .. }: Quota, verdict: Verdict) -> bool {
    let Some(limit) = time else { return false };
    // A program that got a little of a CPU, but less than the limit's worth, was starved, not asleep.
    let was_starved = run.time / 20 < run.cpu && run.cpu < limit;
    let was_close = !counts_cpu && run.ending != RunEnd::Stopped;
    let may_have_run_on = !counts_cpu && !run.unwatched.is_zero() && run.time + run.unwatched > limit;
    verdict == Verdict::TimeLimit && (was_close || was_starved) || may_have_run_on
}

/// A character that would not show, as an escape.
fn visibly(char: char) -> Vec<char> {
    let escaped = char.escape_debug();
    if escaped.len() > 2 || gridwave_base::is_invisible(char) || matches!(char, '\u{3164}' | '\u{2800}') {
        char.escape_unicode().collect()
    } else {
        vec![char]
    }
}

fn too_slow(run: &Run, limit: Duration, counts_cpu: bool) -> String {
    let (wall, cpu) = (run.time.as_secs_f64(), run.cpu.as_secs_f64());
    let how = if run.ending == RunEnd::Stopped { "stopped after" } else { "it took" };
    let measured = match counts_cpu {
        true if run.cpu > limit => format!("{cpu:.2} s of CPU time"),
        true => format!("{wall:.2} s on the clock, with only {cpu:.2} s of CPU time"),
        false => format!("{wall:.2} s on the clock"),
    };
    format!("{how} {measured}; the limit is {limit:?}; --time-limit changes it")
}

fn signal_in_words(signal: i32) -> String {
    let Some(name) = signal_hook::low_level::signal_name(signal) else { return format!("signal {signal}") };
    let hint = match name {
        "SIGSEGV" => " (a bad memory access: is an array too short?)",
        "SIGABRT" => " (it aborted)",
        "SIGXFSZ" => " (a file grew past the limit of the sandbox)",
        "SIGFPE" => " (a division by zero?)",
        _ => "",
    };
    format!("signal {signal}, {name}{hint}")
}

/// The last line of `stderr`. Java, Node and Rust name an error first, and then list the frames of the stack.
pub fn last_words(stderr: &str) -> Option<&str> {
    // Python quotes the source, which may set a variable called `at`.
    let is_frame = |line: &str| {
        line.starts_with(char::is_whitespace) && line.trim_start().starts_with("at ") && !line.contains("= ")
    };
    let before = || stderr.lines().take_while(|line| !is_frame(line) && !line.starts_with("note: run with `RUST_"));
    let is_error = |line: &&str| line.contains("Error") || line.contains("Exception");
    before().filter(is_error).last().filter(|_| stderr.lines().any(is_frame)).or(before().last())
}
