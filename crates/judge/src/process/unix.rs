//! Running a program in a process group of its own.
//!
//! Memory is watched, not limited by address space: Java reserves gigabytes that it never touches,
//! and a refused allocation would look like a crash.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gridwave_core::Stop;

use super::system::{self, Pid};
use super::{Caps, Ending, LOOK_EVERY, Run, STDERR_KEPT, procfs};

pub(crate) fn run(mut command: Command, input: File, caps: &Caps, stop: &Stop) -> io::Result<Run> {
    system::confine(&mut command, caps.memory_kb);
    // Until it starts its program, a child is a copy of this process, and that counts towards its peak.
    let inherited_kb = procfs::process(std::process::id() as Pid).map_or(0, |own| own.resident_kb);
    let started = Instant::now();
    let mut child = command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pid = child.id() as Pid;
    let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut output = Output { pipes: pipes.map(|pipe| pipe.map(File::from)), bytes: Default::default() };

    let (mut looked, mut seen_kb, mut seen_cpu) = (started, 0, Duration::ZERO);
    let stopped = loop {
        output.read(LOOK_EVERY);
        if system::has_ended(pid) {
            break None;
        }
        if output.pipes.iter().all(Option::is_none) {
            // It has closed both pipes, so it is nearly always about to end.
            std::thread::sleep((started.elapsed() / 50).min(LOOK_EVERY));
        }
        if looked.elapsed() >= LOOK_EVERY {
            let group: Vec<_> = procfs::processes(pid).filter(|process| process.group == pid).collect();
            seen_kb = group.iter().map(|process| process.resident_kb).sum::<u64>().max(seen_kb);
            seen_cpu = group.iter().map(|process| process.cpu).sum::<Duration>().max(seen_cpu);
            looked = Instant::now();
        }
        if let Some(ending) = caps.reached(started.elapsed(), seen_kb, output.bytes[0].len(), stop) {
            break Some(ending);
        }
    };
    let time = started.elapsed();

    system::kill(-pid);
    system::kill(pid);
    let usage = system::reap(pid)?;
    while system::reap(-pid).is_ok() {}
    // A process that left the group may hold a pipe open, or fill it, for ever.
    for _ in 0..64 {
        if !output.read(Duration::ZERO) {
            break;
        }
    }

    let [stdout, stderr] = output.bytes;
    let ended = usage.status.code().map_or(Ending::Signalled(usage.status.signal().unwrap_or(0)), Ending::Exited);
    let ending = stopped.unwrap_or(if stdout.len() > caps.output { Ending::TooMuchOutput } else { ended });
    let own_memory_kb = seen_kb.max(if usage.peak_kb > inherited_kb { usage.peak_kb } else { 0 });
    Ok(Run {
        ending,
        stdout,
        stderr,
        time,
        cpu: usage.cpu.max(seen_cpu),
        memory_kb: Some(usage.peak_kb.max(seen_kb)),
        own_memory_kb,
    })
}

/// Standard output, then standard error.
struct Output {
    pipes: [Option<File>; 2],
    bytes: [Vec<u8>; 2],
}

impl Output {
    /// Waits up to `time` for more, and says whether any came.
    fn read(&mut self, time: Duration) -> bool {
        if self.pipes.iter().all(Option::is_none) {
            return false;
        }
        let ready = system::ready(self.pipes.each_ref().map(|pipe| pipe.as_ref().map_or(-1, File::as_raw_fd)), time);
        let mut buffer = [0; 16 << 10];
        for ((pipe, bytes), is_ready) in self.pipes.iter_mut().zip(&mut self.bytes).zip(ready) {
            match pipe.as_mut().filter(|_| is_ready).map(|pipe| pipe.read(&mut buffer)) {
                Some(Ok(0) | Err(_)) => *pipe = None,
                Some(Ok(count)) => bytes.extend_from_slice(&buffer[..count]),
                None => {}
            }
        }
        let stderr = &mut self.bytes[1];
        stderr.drain(..stderr.len().saturating_sub(STDERR_KEPT));
        ready.contains(&true)
    }
}

/// When dropped, ends the processes that slipped out of their groups while it lived.
pub(crate) struct Reaper {
    /// Children that this process had before, such as a shell's `>(command)`.
    spared: Vec<Pid>,
}

impl Reaper {
    pub(crate) fn start() -> Self {
        system::adopt_orphans();
        Self { spared: children().collect() }
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        // Each one's own children pass to this process when it dies.
        while let Some(orphan) = children().find(|child| !self.spared.contains(child)) {
            system::kill(orphan);
            if system::reap(orphan).is_err() {
                self.spared.push(orphan);
            }
        }
    }
}

fn children() -> impl Iterator<Item = Pid> {
    procfs::processes(0).filter(|process| process.parent == std::process::id() as Pid).map(|process| process.pid)
}

pub(crate) fn signal_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGSEGV => "SIGSEGV (a bad memory access: is an array too short?)",
        libc::SIGABRT => "SIGABRT (it aborted)",
        libc::SIGFPE => "SIGFPE (a division by zero?)",
        libc::SIGBUS => "SIGBUS",
        libc::SIGILL => "SIGILL",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        _ => return format!("signal {signal}"),
    };
    format!("signal {signal}, {name}")
}
