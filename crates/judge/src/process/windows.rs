//! Running a program in a job object.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use gridwave_core::Stop;

use super::job_object::JobObject;
use super::{Confinement, LOOK_EVERY, OUTPUT_LIMIT, Quota, Run, RunEnd, shorten};

/// A job leaves nothing behind.
#[derive(Debug)]
pub(crate) struct Reaper;

impl Reaper {
    pub(crate) fn start() -> Self {
        Self
    }
}

/// Output goes to files, which never fill up.
pub(crate) fn run(
    _: &Reaper,
    mut command: Command,
    _: Option<(Confinement, &Path)>,
    input: File,
    quota: &Quota,
    stop: &Stop,
) -> io::Result<Run> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let (job, mut child) =
        JobObject::spawn(command.stdin(input).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?))?;
    let started = Instant::now();
    let (ending, time, usage) = loop {
        let (status, time, usage) = (child.try_wait()?, started.elapsed(), job.usage(&child));
        let output = stdout.metadata()?.len().max(stderr.metadata()?.len() / 32) as usize;
        match (quota.reached(time, usage, output, stop), status) {
            (Some(RunEnd::Stopped) | None, Some(status)) => {
                break (RunEnd::Exited(status.code().unwrap_or(-1)), time, usage);
            }
            (Some(ending), _) => break (ending, time, usage),
            (None, None) => std::thread::sleep((time / 8).clamp(Duration::from_millis(1), LOOK_EVERY)),
        }
    };
    drop(job);
    child.wait()?;
    let printed = stdout.metadata()?.len() + stderr.metadata()?.len();
    let (stdout, mut stderr) = (end_of(&stdout, OUTPUT_LIMIT)?, end_of(&stderr, OUTPUT_LIMIT)?);
    shorten(&mut stderr);
    let (stderr, memory_kb) = (String::from_utf8_lossy(&stderr).trim().into(), usage.resident_kb);
    let (unwatched, cpu) = (Duration::ZERO, usage.cpu);
    Ok(Run { ending, stdout, stderr, printed, time, unwatched, cpu, memory_kb, own_memory_kb: memory_kb })
}

fn end_of(mut file: &File, len: usize) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(len as u64)))?;
    let mut bytes = Vec::new();
    file.take(len as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
