//! Running a program in a process group of its own.
//!
//! Memory is watched, not limited by address space: Java reserves gigabytes that it never touches,
//! and a refused allocation would look like a crash.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gridwave_core::Stop;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use wait4::Wait4;

use super::family::{self, Family};
use super::reaper::Reaper;
use super::{Confinement, LOOK_EVERY, OUTPUT_LIMIT, Quota, Run, RunEnd, launch, shorten};

/// The most that one wait for a program adds to its time. A longer one means that gridwave was stopped, as by Ctrl-Z.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Runs `command`. If it is `confined`, that gives its rules and the folder in which it may write.
pub(crate) fn run(
    reaper: &Reaper,
    mut command: Command,
    confined: Option<(Confinement, &Path)>,
    input: File,
    quota: &Quota,
    stop: &Stop,
) -> io::Result<Run> {
    let (confinement, folder) = confined.unzip();
    launch::prepare(&mut command, quota, confinement);
    // Until it starts its program, a child is a copy of this process, and that counts towards its peak.
    let inherited_kb = family::own_resident_kb();
    let started = Instant::now();
    let mut child = reaper.spawn(command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let (number, pid) = (child.id(), Pid::from_child(&child));
    #[cfg(target_os = "linux")]
    let _ending = launch::end_with_this_process(number);
    let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut output = Pipes { pipes: pipes.map(|pipe| pipe.map(File::from)), bytes: Default::default(), printed: 0 };

    let (mut looked, mut family) = (started, Family::default());
    let (mut time, mut counted) = (Duration::ZERO, started);
    let stopped = loop {
        output.read(LOOK_EVERY);
        let (is_over, now) = (has_ended(pid), Instant::now());
        (time, counted) = (time + (now - counted).min(LONGEST_WAIT), now);
        if is_over {
            break None;
        }
        if output.pipes.iter().all(Option::is_none) {
            // It has closed both pipes, so it is nearly always about to end.
            std::thread::sleep((time / 50).min(LOOK_EVERY));
        }
        if looked.elapsed() >= LOOK_EVERY {
            if let Err(ending) = family.look(number, folder) {
                break Some(ending);
            }
            looked = Instant::now();
        }
        if let Some(ending) = quota.reached(time, family.usage, output.bytes[0].len(), stop) {
            break Some(ending);
        }
    };
    let (unwatched, seen) = (counted - started - time, family.usage);

    let _ = (kill_process_group(pid, Signal::KILL), child.kill());
    let waited = child.wait4();
    reaper.sweep(number);
    let (status, usage) = waited.map(|ended| (ended.status, ended.rusage))?;
    // A process that left the group may hold a pipe open, or fill it, for ever.
    for _ in 0..64 {
        if !output.read(Duration::ZERO) {
            break;
        }
    }

    let Pipes { bytes: [stdout, stderr], printed, .. } = output;
    let ended = status.code().map_or(RunEnd::Signalled(status.signal().unwrap_or(0)), RunEnd::Exited);
    let ending = stopped.unwrap_or(if stdout.len() > OUTPUT_LIMIT { RunEnd::TooMuchOutput } else { ended });
    let peak_kb = usage.maxrss >> 10;
    let own_memory_kb = seen.resident_kb.max(if peak_kb > inherited_kb { peak_kb } else { 0 });
    let (stderr, cpu) = (String::from_utf8_lossy(&stderr).trim().into(), (usage.utime + usage.stime).max(seen.cpu));
    let memory_kb = peak_kb.max(seen.resident_kb);
    Ok(Run { ending, stdout, stderr, printed, time, unwatched, cpu, memory_kb, own_memory_kb })
}

/// It is not reaped, so its number cannot yet pass to another process.
fn has_ended(child: Pid) -> bool {
    !matches!(
        waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT),
        Ok(None)
    )
}

/// Standard output, then standard error.
struct Pipes {
    pipes: [Option<File>; 2],
    bytes: [Vec<u8>; 2],
    printed: u64,
}

impl Pipes {
    /// Waits up to `time` for more, and says whether any came.
    fn read(&mut self, time: Duration) -> bool {
        if self.pipes.iter().all(Option::is_none) {
            return false;
        }
        let mut polled: Vec<PollFd> =
            self.pipes.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        // On failure, as after a signal, none is ready.
        let _ = poll(&mut polled, Timespec::try_from(time).ok().as_ref());
        let mut answers = polled.iter().map(|pipe| !pipe.revents().is_empty());
        let ready = self.pipes.each_ref().map(|pipe| pipe.is_some() && answers.next() == Some(true));
        let mut buffer = [0; 16 << 10];
        for ((pipe, bytes), is_ready) in self.pipes.iter_mut().zip(&mut self.bytes).zip(ready) {
            match pipe.as_mut().filter(|_| is_ready).map(|pipe| pipe.read(&mut buffer)) {
                Some(Ok(0) | Err(_)) => *pipe = None,
                Some(Ok(count)) => {
                    bytes.extend_from_slice(&buffer[..count]);
                    self.printed += count as u64;
                }
                None => {}
            }
        }
        shorten(&mut self.bytes[1]);
        ready.contains(&true)
    }
}
