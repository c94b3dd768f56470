//! What the standard library alone can do, for platforms without process groups.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::Command;
use std::time::{Duration, Instant};

use gridwave_core::Stop;

use super::{Cutoffs, Ending, LOOK_EVERY, Run, Usage, shorten};

#[cfg(not(unix))]
#[derive(Debug)]
pub(crate) struct Reaper;

#[cfg(not(unix))]
impl Reaper {
    pub(crate) fn start() -> Self {
        Self
    }
}

/// Output goes to files, which never fill up and which a stray child cannot hold open against us.
#[cfg(not(unix))]
pub(crate) fn run(
    _: &Reaper,
    command: Command,
    _: Option<super::Confinement>,
    input: File,
    cutoffs: &Cutoffs,
    stop: &Stop,
) -> io::Result<Run> {
    run_plainly(command, input, cutoffs, stop)
}

fn run_plainly(mut command: Command, input: File, cutoffs: &Cutoffs, stop: &Stop) -> io::Result<Run> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = command.stdin(input).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let started = Instant::now();
    let ending = loop {
        let status = child.try_wait()?;
        if let Some(ending) =
            cutoffs.reached(started.elapsed(), Usage::default(), stdout.metadata()?.len() as usize, stop)
        {
            let _ = child.kill();
            child.wait()?;
            break ending;
        }
        match status {
            Some(status) => break Ending::Exited(status.code().unwrap_or(-1)),
            None => std::thread::sleep(LOOK_EVERY),
        }
    };
    let (time, stdout, mut stderr) =
        (started.elapsed(), end_of(&stdout, cutoffs.output)?, end_of(&stderr, cutoffs.output)?);
    shorten(&mut stderr);
    let stderr = String::from_utf8_lossy(&stderr).trim().into();
    Ok(Run { ending, stdout, stderr, time, cpu: Duration::ZERO, memory_kb: None, own_memory_kb: 0 })
}

fn end_of(mut file: &File, len: usize) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(len as u64)))?;
    let mut bytes = Vec::new();
    file.take(len as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::CommandLine;

    #[test]
    fn programs_are_run_and_capped() {
        let cutoffs =
            Cutoffs { time: Some(Duration::from_secs(30)), cpu: None, memory_kb: None, stack_kb: None, output: 100 };
        let run = |text: &str| {
            run_plainly(CommandLine::new(text).command(), tempfile::tempfile().unwrap(), &cutoffs, &Stop::default())
                .unwrap()
        };
        assert_eq!(run("echo 7").stdout.trim_ascii(), b"7");
        assert_eq!(run("exit 3").ending, Ending::Exited(3));
        assert_eq!(run(&format!("echo {}", "7".repeat(200))).ending, Ending::TooMuchOutput);
    }
}
