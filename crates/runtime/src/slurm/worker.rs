//! The worker's end: it reads briefings and requests, and writes replies.

use std::io::{self, BufRead, Write};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gridwave_host::unseal;
use serde::de::DeserializeOwned;

use super::wire::{GREETING, HEARTBEAT, PROTOCOL, SHARE_OF_CPUS, THREADS};
use crate::briefing::BRIEFING;
use crate::machine::memory_budget;

const BEAT_EVERY: Duration = Duration::from_secs(2);

/// A worker's line to its driver.
#[derive(Debug)]
pub struct Post<R> {
    lines: io::Lines<R>,
    /// A briefing that has been read but not taken.
    held: Option<String>,
}

impl<R: BufRead> Post<R> {
    /// Greets the driver, which writes to `input` and reads this process's standard output.
    pub fn open(input: R) -> io::Result<Self> {
        say(&format!("{GREETING}{PROTOCOL}\n{THREADS}{}\n", cpus()))?;
        remove_broadcast_copy();
        Ok(Self { lines: input.lines(), held: None })
    }

    /// The next briefing, unless the driver has hung up.
    pub fn briefing<B: DeserializeOwned>(&mut self) -> io::Result<Option<B>> {
        let line = self.held.take().map(Ok).or_else(|| self.lines.next()).transpose()?;
        line.map(|line| line.strip_prefix(BRIEFING).and_then(unseal).ok_or_else(garbled)).transpose()
    }

    /// Gives each request's line to `work`, until the next briefing. That gives the line of its reply, or nothing if it makes
    /// no sense.
    pub fn serve(&mut self, mut work: impl FnMut(&str) -> Option<String>) -> io::Result<()> {
        while let Some(line) = self.lines.next().transpose()? {
            if line.starts_with(BRIEFING) {
                self.held = Some(line);
                break;
            }
            say(&with_heartbeat(|| work(&line))?.ok_or_else(garbled)?)?;
        }
        Ok(())
    }
}

fn with_heartbeat<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, move || {
            while done.recv_timeout(BEAT_EVERY) == Err(RecvTimeoutError::Timeout)
                && say(&format!("{HEARTBEAT}\n")).is_ok()
            {}
        })?;
        let _until_the_work_ends = working;
        Ok(work())
    })
}

fn say(line: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(line.as_bytes()).and_then(|()| output.flush())
}

fn garbled() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the worker got a garbled message")
}

/// The CPUs that this worker may keep busy. It may share them or not be pinned to them, so the machine cannot be asked.
pub fn cpus() -> NonZeroUsize {
    // The last may be left over from the job that started `srun`; the one before is set for each step.
    let names = [SHARE_OF_CPUS, "SLURM_CPUS_ON_NODE", "SLURM_CPUS_PER_TASK"];
    names.into_iter().find_map(|name| std::env::var(name).ok()?.parse().ok()).unwrap_or(NonZeroUsize::MIN)
}

/// This worker's share of the [`memory_budget`]. The workers of a node share their job's memory as they do its CPUs.
pub fn worker_memory() -> usize {
    let on_node = std::env::var("SLURM_CPUS_ON_NODE").ok().and_then(|cpus| cpus.parse().ok()).unwrap_or(1);
    memory_budget() / cpus().get().max(on_node) * cpus().get()
}

/// Slurm leaves the copy that `--bcast` makes, and a running program does not need its file.
fn remove_broadcast_copy() {
    let is_copy = |path: &std::path::PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("slurm_bcast_"))
    };
    if let Some(copy) = std::env::current_exe().ok().filter(is_copy) {
        let _ = std::fs::remove_file(copy);
    }
}
